//! A confirmation or a conflict, as a reply in the provider's shape.
//!
//! The provider never sees it, so its id ends with that of the reply before, which takes its place in a later request.

use std::time::SystemTime;

use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use uuid::Uuid;
use uuid::fmt::Simple;

use super::dialect::Dialect;

const MARK: &str = "beiwang";

pub struct OwnReply<'a> {
    pub id: String,
    dialect: Dialect,
    request: &'a Value,
    text: &'a str,
    created: u64,
}

fn new_id(prefix: &str) -> String {
    format!("{prefix}{MARK}{}", Uuid::new_v4().simple())
}

/// If the id is one of ours, the provider's own that it stands for, or else an empty one.
fn behind(id: &str) -> Option<&str> {
    id.split_once('_')?.1.strip_prefix(MARK)?.get(Simple::LENGTH..)
}

/// Takes the ids of our own replies out of a request, since the provider would look them up.
pub fn withdraw(dialect: Dialect, request: &mut Value) {
    let previous = dialect.previous().and_then(|pointer| request.pointer_mut(pointer));
    if let Some(previous) = previous
        && let Some(id) = previous.as_str().and_then(behind)
    {
        match (id, dialect) {
            ("", Dialect::Messages) => request["thread"] = json!({"type": "create"}),
            ("", _) => _ = request.as_object_mut().map(|fields| fields.shift_remove("previous_response_id")),
            _ => *previous = id.into(),
        }
    }
    if let Some(Value::Array(items)) = request.get_mut("input") {
        items.retain_mut(|item| {
            if item["id"].as_str().and_then(behind).is_none() {
                return true;
            }
            // A mere reference to it has no words to send.
            let Some(content) = item.get("content") else { return false };
            *item = json!({"role": "assistant", "content": content.pointer("/0/text").unwrap_or(content)});
            true
        });
    }
}

impl<'a> OwnReply<'a> {
    pub fn new(dialect: Dialect, request: &'a Value, text: &'a str) -> Self {
        let previous = dialect.previous().and_then(|pointer| request.pointer(pointer)?.as_str()).unwrap_or_default();
        let id = new_id(match dialect {
            Dialect::Chat => "chatcmpl-",
            Dialect::Responses => "resp_",
            Dialect::Messages => "msg_",
        });
        let created = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        Self { id: id + behind(previous).unwrap_or(previous), dialect, request, text, created }
    }

    pub fn respond(&self) -> Response {
        let (whole, events) = match self.dialect {
            Dialect::Chat => self.chat(),
            Dialect::Responses => self.responses(),
            Dialect::Messages => self.messages(),
        };
        if self.request["stream"] != true {
            return ([(CONTENT_TYPE, "application/json")], whole.to_string()).into_response();
        }
        let name = |event: &Value| event["type"].as_str().map(|name| format!("event: {name}\n")).unwrap_or_default();
        let mut stream: String = events.iter().map(|event| format!("{}data: {event}\n\n", name(event))).collect();
        if self.dialect == Dialect::Chat {
            stream += "data: [DONE]\n\n";
        }
        ([(CONTENT_TYPE, "text/event-stream; charset=utf-8"), (CACHE_CONTROL, "no-cache")], stream).into_response()
    }

    fn model(&self) -> &str {
        self.request["model"].as_str().unwrap_or(MARK)
    }

    fn chat(&self) -> (Value, Vec<Value>) {
        let with = |object, choices| json!({"id": self.id, "object": object, "created": self.created, "model": self.model(), "choices": choices});
        let usage = json!({"usage": {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}});
        let chunk = |choices| with("chat.completion.chunk", choices);
        let message = json!({"role": "assistant", "content": self.text});
        let mut events = vec![
            chunk(json!([{"index": 0, "delta": message, "finish_reason": null}])),
            chunk(json!([{"index": 0, "delta": {}, "finish_reason": "stop"}])),
        ];
        if self.request["stream_options"]["include_usage"] == true {
            events.push(changed(&chunk(json!([])), usage.clone()));
        }
        let whole = with(
            "chat.completion",
            json!([{"index": 0, "message": message, "logprobs": null, "finish_reason": "stop"}]),
        );
        (changed(&whole, usage), events)
    }

    fn messages(&self) -> (Value, Vec<Value>) {
        let usage = json!({"input_tokens": 0, "output_tokens": 0});
        let whole = json!({
            "id": self.id, "type": "message", "role": "assistant", "model": self.model(),
            "content": [{"type": "text", "text": self.text}], "stop_reason": "end_turn", "stop_sequence": null, "usage": usage,
        });
        let events = vec![
            json!({"type": "message_start", "message": changed(&whole, json!({"content": [], "stop_reason": null}))}),
            json!({"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}),
            json!({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": self.text}}),
            json!({"type": "content_block_stop", "index": 0}),
            json!({"type": "message_delta", "delta": {"stop_reason": "end_turn", "stop_sequence": null}, "usage": usage}),
            json!({"type": "message_stop"}),
        ];
        (whole, events)
    }

    fn responses(&self) -> (Value, Vec<Value>) {
        let part = json!({"type": "output_text", "text": self.text, "annotations": []});
        let item = json!({"id": new_id("msg_"), "type": "message", "role": "assistant", "status": "completed", "content": [part]});
        let whole = json!({
            "id": self.id, "object": "response", "created_at": self.created, "model": self.model(), "status": "completed",
            "output": [item], "error": null, "incomplete_details": null, "parallel_tool_calls": true, "tool_choice": "auto",
            "tools": [], "previous_response_id": self.request["previous_response_id"],
            "usage": {
                "input_tokens": 0, "output_tokens": 0, "total_tokens": 0,
                "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0},
            },
        });
        let begun = json!({"response": changed(&whole, json!({"status": "in_progress", "output": [], "usage": null}))});
        let in_part = |fields| changed(&json!({"item_id": item["id"], "output_index": 0, "content_index": 0}), fields);
        let events = [
            ("created", begun.clone()),
            ("in_progress", begun),
            (
                "output_item.added",
                json!({"output_index": 0, "item": changed(&item, json!({"status": "in_progress", "content": []}))}),
            ),
            ("content_part.added", in_part(json!({"part": changed(&part, json!({"text": ""}))}))),
            ("output_text.delta", in_part(json!({"delta": self.text, "logprobs": []}))),
            ("output_text.done", in_part(json!({"text": self.text, "logprobs": []}))),
            ("content_part.done", in_part(json!({"part": part}))),
            ("output_item.done", json!({"output_index": 0, "item": item})),
            ("completed", json!({"response": whole})),
        ];
        let numbered = |(number, (kind, fields))| {
            changed(&json!({"type": format!("response.{kind}"), "sequence_number": number}), fields)
        };
        let events = events.into_iter().enumerate().map(numbered).collect();
        (whole, events)
    }
}

/// A copy of an object, with these fields set.
fn changed(object: &Value, fields: Value) -> Value {
    let mut copy = object.clone();
    if let (Value::Object(copy), Value::Object(fields)) = (&mut copy, fields) {
        copy.extend(fields);
    }
    copy
}
