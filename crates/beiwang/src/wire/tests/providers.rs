//! What each provider refuses, written apart from the code that has to satisfy it.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Provider {
    Anthropic,
    Chat,
    Responses,
}

impl Provider {
    pub fn field(self) -> &'static str {
        if self == Self::Responses { "input" } else { "messages" }
    }

    pub fn check(self, body: &Value) {
        let messages = body[self.field()].as_array().unwrap();
        assert_eq!(messages.iter().find(|message| message["role"] != "system").unwrap()["role"], "user");
        assert_ne!(messages.last().unwrap()["role"], "assistant");
        for message in messages.iter().filter(|message| !message["content"].is_null()) {
            let blocks = blocks(&message["content"]);
            assert!(!blocks.is_empty() && blocks.iter().all(|block| block["text"] != ""));
            let foreign = if self == Self::Responses { "text" } else { "input_text" };
            assert!(message["content"].is_string() || blocks.iter().all(|block| block["type"] != foreign));
        }
        match self {
            Self::Anthropic => anthropic(body, messages),
            Self::Chat => chat(messages),
            Self::Responses => responses(messages),
        }
    }
}

fn blocks(content: &Value) -> Vec<Value> {
    content.as_array().cloned().unwrap_or_else(|| vec![json!({"type": "text", "text": content})])
}

/// The messages as the model sees them: with no cache markers, and a string as one block.
pub fn shown(messages: &[Value]) -> Vec<Value> {
    let mut messages = messages.to_vec();
    for content in messages.iter_mut().filter_map(|message| message.get_mut("content")) {
        let mut blocks = blocks(content);
        for block in &mut blocks {
            block.as_object_mut().unwrap().shift_remove("cache_control");
        }
        *content = blocks.into();
    }
    messages
}

pub fn signature(before: &[Value]) -> String {
    let mut hasher = DefaultHasher::new();
    Value::from(shown(before)).to_string().hash(&mut hasher);
    hasher.finish().to_string()
}

fn anthropic(body: &Value, messages: &[Value]) {
    assert!(body.to_string().matches("cache_control").count() <= 4);
    let mut unanswered = Vec::new();
    for (index, message) in messages.iter().enumerate() {
        let blocks = blocks(&message["content"]);
        let of = |kind: &'static str| blocks.iter().filter(move |block| block["type"] == kind);
        let answers = blocks.iter().take_while(|block| block["type"] == "tool_result");
        assert_eq!(answers.map(|block| block["tool_use_id"].clone()).collect::<Vec<_>>(), unanswered);
        assert_eq!(of("tool_result").count(), unanswered.len());
        unanswered = of("tool_use").map(|block| block["id"].clone()).collect();
        for thinking in of("thinking") {
            assert_eq!(thinking["signature"], signature(&messages[..index]));
            assert!(thinking.get("cache_control").is_none());
        }
    }
    assert!(unanswered.is_empty());
}

fn chat(messages: &[Value]) {
    let mut unanswered = BTreeSet::new();
    for message in messages {
        if message["role"] == "tool" {
            assert!(unanswered.remove(&message["tool_call_id"].to_string()));
        } else {
            assert!(unanswered.is_empty());
            unanswered
                .extend(message["tool_calls"].as_array().into_iter().flatten().map(|call| call["id"].to_string()));
            assert!(unanswered.is_empty() || message["reasoning_content"] == "嗯");
        }
    }
    assert!(unanswered.is_empty());
}

fn responses(items: &[Value]) {
    let mut unanswered = BTreeSet::new();
    for (index, item) in items.iter().enumerate() {
        match item["type"].as_str() {
            Some("reasoning") => assert_eq!(items[index + 1]["id"], item["for"]),
            Some("function_call") => assert!(unanswered.insert(item["call_id"].to_string())),
            Some("function_call_output") => assert!(unanswered.remove(&item["call_id"].to_string())),
            _ => {}
        }
    }
    assert!(unanswered.is_empty());
}
