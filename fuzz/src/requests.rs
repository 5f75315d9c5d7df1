//! Requests of each provider, whole or damaged, sent again and again to one session.

use std::sync::LazyLock;

use arbitrary::Unstructured;
use beiwang::{Address, Memory};
use serde_json::{Value, json};

use crate::json::damaged;
use crate::text::{below, message};
use crate::{Verdict, memory, new_user, options, promises};

static MEMORIES: LazyLock<[Memory; 2]> = LazyLock::new(|| {
    let tight = "placement = 'separate'\nredact_requests = true\narbitration = 'strict'\nlog_depth = 4\n\
                 [budget]\ncontext_limit = 1400\nanswer_tokens = 100";
    [memory(""), memory(tight)]
});

#[derive(Clone, Copy)]
enum Provider {
    Anthropic,
    Chat,
    Responses,
}

/// The next few messages of a conversation.
fn exchange(bytes: &mut Unstructured, provider: Provider) -> Vec<Value> {
    let (text, cache) = (message(bytes), json!({"type": "ephemeral"}));
    match (below(bytes, 5), provider) {
        (0 | 1, _) => vec![json!({"role": "user", "content": text})],
        (2, _) => vec![json!({"role": "assistant", "content": text})],
        (3, Provider::Responses) => vec![json!({"role": "user", "content": [{"type": "input_text", "text": text}]})],
        (3, _) => vec![json!({"role": "user", "content": [{"type": "text", "text": text, "cache_control": cache}]})],
        (_, Provider::Anthropic) => vec![
            json!({"role": "assistant", "content": [
                {"type": "thinking", "thinking": "…", "signature": "s"},
                {"type": "tool_use", "id": "t", "name": "f", "input": {}},
            ]}),
            json!({"role": "user", "content": [{"type": "tool_result", "tool_use_id": "t", "content": text}]}),
        ],
        (_, Provider::Chat) => vec![
            json!({"role": "assistant", "tool_calls": [{"id": "t", "function": {"name": "f", "arguments": "{}"}}]}),
            json!({"role": "tool", "tool_call_id": "t", "content": text}),
        ],
        (_, Provider::Responses) => vec![
            json!({"type": "reasoning", "encrypted_content": "s"}),
            json!({"type": "function_call", "call_id": "t", "name": "f", "arguments": "{}"}),
            json!({"type": "function_call_output", "call_id": "t", "output": text}),
        ],
    }
}

pub fn check(bytes: &[u8]) -> Verdict {
    let (bytes, user, options) = (&mut Unstructured::new(bytes), new_user(), options());
    let (memory, chat) = (&MEMORIES[below(bytes, 2)], Address::new().user(&user).session("chat"));
    let provider = [Provider::Anthropic, Provider::Chat, Provider::Responses][below(bytes, 3)];
    let (mut history, mut verdict) = (Vec::new(), Verdict::Refused);
    for _ in 0..=below(bytes, 8) {
        match below(bytes, 8) {
            6 => history.truncate(below(bytes, history.len() + 1)),
            7 => drop(history.drain(..below(bytes, history.len() + 1))),
            _ => {}
        }
        history.extend(exchange(bytes, provider));
        let body = match provider {
            Provider::Anthropic => json!({"system": "你是客服", "max_tokens": 64, "messages": history}),
            Provider::Chat => json!(history),
            Provider::Responses => json!({"instructions": "你是客服", "input": history}),
        };
        match memory.prepare_json(chat, &damaged(bytes, body), &options) {
            Ok(prepared) => {
                verdict = Verdict::Accepted;
                let sent: Value = serde_json::from_str(&prepared.request).expect("a rewritten request is JSON");
                if let Some(memorandum) = prepared.injected() {
                    promises::is_not_forged(memorandum);
                    assert!(sent.is_array() || sent.is_object());
                }
                promises::holds_no_identifier(&serde_json::to_string(&prepared.turn).expect("a turn is JSON"));
            }
            Err(error) => promises::holds_no_identifier(&error.to_string()),
        }
    }
    promises::holds_no_identifier(&memory.export(chat, &options).expect("a session exports"));
    memory.forget_user(chat, &options).expect("a user is forgotten");
    verdict
}
