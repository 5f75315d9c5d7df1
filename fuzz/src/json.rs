//! Damage to valid JSON, which gets further into a reader than random JSON does.

use arbitrary::Unstructured;
use serde_json::{Value, json};

use crate::text::{below, message, pick};

/// Up to three changes to the tree, and now and then one to its text.
pub(crate) fn damaged(bytes: &mut Unstructured, mut root: Value) -> String {
    for _ in 0..below(bytes, 4) {
        let graft = node(bytes, &mut root).clone();
        let target = node(bytes, &mut root);
        match (below(bytes, 4), target) {
            (0, target) => *target = graft,
            (1, Value::Array(items)) if !items.is_empty() => drop(items.remove(below(bytes, items.len()))),
            (1, Value::Object(fields)) => fields.retain(|_, _| below(bytes, 4) < 3),
            (_, Value::Array(items)) => items.insert(below(bytes, items.len() + 1), graft),
            (1 | 2, Value::String(text)) => *text = message(bytes),
            (1 | 2, target @ Value::Number(_)) => *target = pick(bytes, &[0, 1, 7, 65_535, 1 << 30, u32::MAX]).into(),
            (_, target) => *target = leaf(bytes),
        }
    }
    let mut text = root.to_string();
    if below(bytes, 16) == 15 {
        let (at, _) = text.char_indices().nth(below(bytes, text.chars().count())).unwrap_or_default();
        text.insert_str(at, pick(bytes, &["[", "{", "\"", "\\ud800", ",", "1e999", "\u{feff}"]));
    }
    text
}

fn leaf(bytes: &mut Unstructured) -> Value {
    let leaves = [json!(null), json!(true), json!(-1), json!(1e300), json!(i64::MAX), json!([]), json!({})];
    match below(bytes, 2) {
        0 => pick(bytes, &["", "user", "assistant", "system", "tool", "text", "thinking", "tool_use", "pin", "api"])
            .into(),
        _ => leaves[below(bytes, leaves.len())].clone(),
    }
}

fn node<'v>(bytes: &mut Unstructured, value: &'v mut Value) -> &'v mut Value {
    let children = value.as_array().map(Vec::len).or(value.as_object().map(|fields| fields.len())).unwrap_or(0);
    if children == 0 || below(bytes, 8) == 7 {
        return value;
    }
    let index = below(bytes, children);
    let child = match value {
        Value::Array(items) => items.get_mut(index),
        value => value.as_object_mut().and_then(|fields| fields.values_mut().nth(index)),
    };
    node(bytes, child.expect("the index is below the count"))
}
