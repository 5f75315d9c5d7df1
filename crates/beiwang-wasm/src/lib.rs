//! The engine as WebAssembly. Only `js/src` calls it, which gives it JavaScript's names, types and errors.
//!
//! Arguments and results are JSON text, and a failure is thrown as the text of `{code, message}`.

mod host;
mod request;
mod turn;

use beiwang::{Memory, Prepared, TokenCounter, api};
use wasm_bindgen::prelude::*;

use request::Value;
use turn::Turn;

#[wasm_bindgen(start)]
fn start() {
    // A panic's own message may quote a user.
    std::panic::set_hook(Box::new(|panic| host::panicked(panic.location().map(ToString::to_string))));
}

#[wasm_bindgen]
pub struct Engine(Memory);

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &str, packs: Vec<String>) -> Result<Self, String> {
        api::host::open(settings, packs).map(Self).map_err(thrown)
    }

    pub fn call(&self, name: &str, fields: &str) -> Result<String, String> {
        api::run(&self.0, name, fields).map_err(thrown)
    }

    pub fn observe(&self, text: &str, fields: &str) -> Result<Turn, String> {
        api::host::observe(&self.0, text, fields).map(Turn::from).map_err(thrown)
    }

    pub fn preview(&self, text: &str, fields: &str) -> Result<Turn, String> {
        api::host::preview(&self.0, text, fields).map(Turn::from).map_err(thrown)
    }

    pub fn prepare(&self, messages: JsValue, fields: &str, counter: JsValue) -> Result<Turn, String> {
        let counter = (!counter.is_null_or_undefined()).then(|| TokenCounter::new(move |it| host::count(&counter, it)));
        let Prepared { request, trimmed, turn, .. } =
            api::host::prepare(&self.0, Value(messages), fields, counter).map_err(thrown)?;
        Ok(Turn { turn, request: request::edited(request), trimmed })
    }

    pub fn inject(&self, messages: JsValue, instructions: Vec<String>) -> Result<JsValue, String> {
        self.0.inject_node(Value(messages), &instructions).map(request::edited).map_err(thrown)
    }
}

fn thrown(error: beiwang::Error) -> String {
    api::describe(&error)
}
