mod conversations;
mod dialects;
mod providers;

use serde_json::{Value, json};

use super::*;
use crate::{ErrorKind, Result};

const NOTE: &str = "【MEMORANDUM】\n1. 不生成代码\n[当前问题]";

fn try_send(request: &Value, memorandum: Option<&str>, rules: &Rules) -> Result<Value> {
    Ok(rewrite(&Request::read(Json(request), SignedThinking::Auto)?, memorandum, rules)?.0.build())
}

fn send(request: &Value) -> Value {
    try_send(request, Some(NOTE), &Rules::default()).unwrap()
}

fn noted(text: &str) -> String {
    format!("{NOTE}\n{text}")
}

fn user(content: impl Into<Value>) -> Value {
    json!({"role": "user", "content": content.into()})
}

fn assistant(content: impl Into<Value>) -> Value {
    json!({"role": "assistant", "content": content.into()})
}

fn text(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

fn cached(words: &str) -> Value {
    json!({"type": "text", "text": words, "cache_control": {"type": "ephemeral"}})
}

fn thinking() -> Value {
    json!({"type": "thinking", "thinking": "嗯", "signature": "c2ln"})
}

fn call() -> Value {
    json!({"type": "tool_use", "id": "t", "name": "look", "input": {}})
}

fn result(content: &str) -> Value {
    user([json!({"type": "tool_result", "tool_use_id": "t", "content": content})])
}

fn characters(text: &str) -> usize {
    text.chars().count()
}

/// Leaves `room` tokens, one a character, for the messages.
fn with_room(room: usize) -> Rules<'static> {
    let budget = Budget { context_limit: Some(room + 512 + 256), answer_tokens: 0, ..Budget::default() };
    Rules { budget, counter: Some(&characters), ..Rules::default() }
}

#[test]
fn only_the_newest_user_message_changes_and_its_fields_keep_their_order() {
    let request = |last: &str| {
        json!({"model": "m", "messages": [
            {"role": "critic", "x": 1}, user("一"), assistant("二"), {"content": last, "role": "user", "name": "n"}
        ], "extra": [null]})
    };
    assert_eq!(send(&request("三")).to_string(), request(&noted("三")).to_string());
    assert_eq!(try_send(&request("三"), None, &Rules::default()).unwrap(), request("三"));
}

#[test]
fn a_new_block_is_spelt_as_its_neighbours_are() {
    for (neighbour, kind) in [("image", "text"), ("input_audio", "text"), ("input_image", "input_text")] {
        let sent = send(&json!([user([json!({"type": neighbour})])]));
        assert_eq!(sent[0]["content"], json!([{"type": kind, "text": NOTE}, {"type": neighbour}]));
    }
}

#[test]
fn a_separate_memorandum_goes_just_before_the_user_message() {
    let rules = Rules { placement: Placement::Separate, ..Rules::default() };
    let sent = try_send(&json!([user("一"), assistant([call()]), result("晴")]), Some(NOTE), &rules).unwrap();
    assert_eq!(sent, json!([user(NOTE), user("一"), assistant([call()]), result("晴")]));
    let sent = try_send(&json!({"input": "一"}), Some(NOTE), &rules).unwrap();
    assert_eq!(sent, json!({"input": [user(NOTE), user("一")]}));
}

#[test]
fn signed_thinking_goes_from_completed_turns_only() {
    let unsigned = json!({"type": "thinking", "thinking": "嗯"});
    let round = [assistant([thinking(), call()]), result("晴")];
    let sent = send(&json!([
        user("一"),
        assistant([thinking(), unsigned.clone(), text("二")]),
        user("三"),
        assistant([json!({"type": "redacted_thinking", "data": "x"})]),
        user("四"),
        round[0],
        round[1],
    ]));
    assert_eq!(
        sent,
        json!([user("一"), assistant([unsigned, text("二")]), user("三"), user(noted("四")), round[0], round[1]])
    );
}

#[test]
fn an_interjection_opens_a_turn_unless_the_round_is_signed() {
    let sent = send(&json!([user("一"), assistant([call()]), result("晴"), user("等等")]));
    assert_eq!((&sent[0], &sent[3]), (&user("一"), &user(noted("等等"))));
    let signed =
        |first: &str| json!([user(first), assistant([thinking(), call()]), result("晴"), user("等"), user("等")]);
    assert_eq!(send(&signed("一")), signed(&noted("一")));
}

#[test]
fn a_breakpoint_moves_to_the_last_stable_block() {
    let moved = json!([user("一"), assistant([cached("二")]), user([text(NOTE), text("三")])]);
    assert_eq!(send(&json!([user("一"), assistant("二"), user([cached("三")])])), moved);

    let automatic = json!({"cache_control": {"type": "ephemeral"}, "system": "你是老师", "messages": [user("一")]});
    assert_eq!(send(&automatic), json!({"system": [cached("你是老师")], "messages": [user(noted("一"))]}));

    let marked = |words: &str| json!({"type": "input_text", "text": words, "prompt_cache_breakpoint": {}});
    let sent = send(&json!({"input": [user("一"), assistant("二"), user([marked("三")])]}));
    assert_eq!(sent["input"][0], user([marked("一")]));
    assert_eq!(sent["input"][2]["content"][1], json!({"type": "input_text", "text": "三"}));
}

#[test]
fn a_breakpoint_stays_where_it_is_of_use_or_has_nowhere_to_go() {
    assert_eq!(send(&json!([user([cached("一")])])), json!([user([text(NOTE), cached("一")])]));
    let round =
        json!({"cache_control": {}, "system": "师", "messages": [user("一"), assistant([call()]), result("晴")]});
    assert_eq!((&send(&round)["cache_control"], &send(&round)["system"]), (&json!({}), &json!("师")));
    let thread = json!({"thread": {"type": "create"}, "system": "师", "messages": [user([cached("一")])]});
    assert_eq!(send(&thread)["messages"], json!([user([text(NOTE), cached("一")])]));
}

#[test]
fn a_history_on_openais_server_gets_the_memorandum_as_instructions() {
    let output = json!([{"type": "function_call_output", "call_id": "c", "output": "晴"}]);
    for (link, input) in [("previous_response_id", json!("一")), ("conversation", output)] {
        let sent = send(&json!({link: "r", "instructions": "你是老师", "input": input}));
        assert_eq!(
            sent,
            json!({link: "r", "instructions": "你是老师\n\n【MEMORANDUM】\n1. 不生成代码", "input": input})
        );
    }
}

#[test]
fn redaction_covers_what_the_user_and_the_assistant_said() {
    let redact = |_, text: &str| Ok(text.contains("138").then(|| text.replace("138", "[电话]")));
    let rules = Rules { redact: Some(&redact), ..Rules::default() };
    let request = |number: &str| {
        json!([
            {"role": "system", "content": "客服138"},
            user(number), assistant([text(number)]), user([text("一"), text(number)]),
            assistant([text("138"), call()]), result("138"),
        ])
    };
    assert_eq!(try_send(&request("138"), None, &rules).unwrap(), request("[电话]"));
    assert_eq!(try_send(&json!({"input": "138"}), None, &rules).unwrap(), json!({"input": "[电话]"}));
}

#[test]
fn history_gets_exactly_what_is_left() {
    // Each message takes 7 tokens beside its text.
    let system = json!({"role": "system", "content": "师师师"});
    let request = json!({"max_tokens": 100, "messages": [system, user("一一一"), assistant("二二二"), user("三三三")]});
    let sent = |room| try_send(&request, None, &with_room(room));
    assert_eq!(sent(140).unwrap(), request);
    assert_eq!(sent(139).unwrap()["messages"], json!([system, user("三三三")]));
    assert_eq!(sent(120).unwrap()["messages"], json!([system, user("三三三")]));
    let error = sent(119).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::ContextOverflow);
    assert!(error.to_string().starts_with("the current turn takes 10 tokens, and 9 are left"), "{error}");
}

#[test]
fn tools_count_as_text_and_an_image_does_not() {
    let image = json!([user([json!({"type": "image", "source": {"type": "base64", "data": "A".repeat(90_000)}})])]);
    assert!(try_send(&image, None, &with_room(4807)).is_ok());
    assert!(try_send(&image, None, &with_room(4806)).is_err());
    let tools = json!({"tools": [{"description": "长".repeat(300)}], "messages": [user("一")]});
    assert!(try_send(&tools, None, &with_room(400)).is_ok());
    assert!(try_send(&tools, None, &with_room(300)).is_err());
}

#[test]
fn a_growing_round_trims_more_unless_it_is_signed() {
    let request = |blocks: &[Value]| {
        json!([user("一".repeat(100)), assistant("二"), user("三"), assistant(blocks), result(&"晴".repeat(100))])
    };
    assert_eq!(try_send(&request(&[call()]), None, &with_room(200)).unwrap()[0], user("三"));
    let error = try_send(&request(&[thinking(), call()]), None, &with_room(200)).unwrap_err();
    assert!(error.to_string().contains("restart the turn"), "{error}");
}

#[test]
fn a_call_is_not_parted_from_its_output() {
    let input = json!([
        user("一".repeat(100)), {"type": "function_call", "call_id": "c"},
        user("二"), {"type": "function_call_output", "call_id": "c"}, assistant("三"), user("四"),
    ]);
    assert_eq!(try_send(&input, None, &with_room(100)).unwrap(), json!([user("四")]));
}

#[test]
fn bad_requests_are_refused_by_name() {
    let deep = (0..200).fold(json!(1), |inner, _| json!([inner]));
    for (request, kind, cause) in [
        (json!("你好"), ErrorKind::InvalidInput, "expected a list of messages"),
        (json!({"messages": "你好"}), ErrorKind::InvalidInput, "not a list"),
        (json!([user("一"), "你好"]), ErrorKind::InvalidInput, "message 1 is not an object"),
        (json!([user(7)]), ErrorKind::InvalidInput, "message 0: `content`"),
        (json!(vec![0; 100_001]), ErrorKind::TooLarge, "past the limit of 100000"),
        (json!({"tools": deep, "messages": [user("一")]}), ErrorKind::TooLarge, "more than 128 deep"),
    ] {
        let error = try_send(&request, Some(NOTE), &with_room(9000)).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(cause), "{error}");
    }
    assert_eq!(send(&json!([])), json!([]));
}
