//! The functions of `js/src/host.ts`. None throws, since an exception would pass through Rust with its locks held.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../dist/host.js")]
extern "C" {
    pub fn field(object: &JsValue, name: &JsValue) -> JsValue;
    pub fn entries(object: &JsValue) -> Option<Vec<JsValue>>;
    pub fn length(list: &JsValue) -> Option<usize>;
    pub fn item(list: &JsValue, index: usize) -> JsValue;

    pub fn list() -> JsValue;
    pub fn push(list: &JsValue, item: JsValue);
    pub fn copy(object: JsValue) -> JsValue;
    pub fn set(object: &JsValue, name: &str, value: JsValue);

    pub fn count(counter: &JsValue, text: &str) -> usize;
    pub fn panicked(place: Option<String>);
}
