//! A turn stays in Rust, and a field is worked out when it is asked for.

use serde_json::to_string;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Turn {
    pub(crate) turn: beiwang::Turn,
    pub(crate) request: JsValue,
    #[wasm_bindgen(readonly)]
    pub trimmed: usize,
}

impl From<beiwang::Turn> for Turn {
    fn from(turn: beiwang::Turn) -> Self {
        Self { turn, request: JsValue::UNDEFINED, trimmed: 0 }
    }
}

#[wasm_bindgen]
impl Turn {
    /// The JSON of the field with this name in JavaScript.
    pub fn field(&self, name: &str) -> Option<String> {
        let turn = &self.turn;
        let json = match name {
            "session" => to_string(turn.session()),
            "user" => to_string(&turn.user()),
            "arm" => to_string(&turn.arm()),
            "status" => to_string(&turn.status()),
            "number" => to_string(&turn.number()),
            "version" => to_string(&turn.version()),
            "memoryHash" => to_string(&turn.memory_hash()),
            "injected" => to_string(&turn.injected()),
            "instructions" => to_string(&turn.instructions()),
            "facts" => to_string(&turn.facts()),
            "topics" => to_string(&turn.topics()),
            "recalled" => to_string(&turn.recalled()),
            "recalledNotes" => to_string(&turn.recalled_notes()),
            "pending" => to_string(&turn.pending()),
            "conflict" => to_string(&turn.conflict()),
            "confirmation" => to_string(&turn.confirmation()),
            "events" => to_string(turn.events()),
            _ => return None,
        };
        json.ok()
    }

    #[wasm_bindgen(getter)]
    pub fn refused(&self) -> bool {
        self.turn.conflict().is_some()
    }

    /// What `prepare` gives to send. Rust lets go of it, so that it is collected with the caller's objects.
    #[wasm_bindgen(js_name = takeRequest)]
    pub fn take_request(&mut self) -> JsValue {
        std::mem::take(&mut self.request)
    }
}
