//! Requests beyond the three providers' own: other spellings, other makers' models, and shapes that we do not know.

use super::*;

fn redacted(request: &Value) -> Result<Value> {
    let redact = |_, text: &str| Ok(text.contains("138").then(|| text.replace("138", "[电话]")));
    try_send(request, None, &Rules { redact: Some(&redact), ..Rules::default() })
}

#[test]
fn dashscope_and_langchain_messages_are_read_and_keep_their_spelling() {
    let request = json!([user([json!({"image": "a.png"}), json!({"text": "一"})])]);
    assert_eq!(Request::read(Json(&request), SignedThinking::Auto).unwrap().words(0), "一");
    assert_eq!(send(&request)[0]["content"], json!([{"text": NOTE}, {"image": "a.png"}, {"text": "一"}]));

    let request = json!([{"type": "ai", "content": "一"}, {"type": "human", "content": ["二"], "name": " 小王 "}]);
    let read = Request::read(Json(&request), SignedThinking::Auto).unwrap();
    assert_eq!((read.part(0), read.part(1), read.words(1)), (Part::Assistant, Part::User, "二".to_owned()));
    assert_eq!((read.speaker(0), read.speaker(1)), (None, Some("小王".to_owned())));
    assert_eq!(send(&request)[1]["content"], json!([text(NOTE), "二"]));
}

#[test]
fn text_is_redacted_under_any_role_and_in_any_block() {
    let request = |number: &str| {
        json!([
            {"role": "customer", "content": number},
            {"type": "human", "content": [number, {"text": number}, {"type": "text-plain", "text": number}]},
            {"type": "function_call", "call_id": "138", "arguments": "138"},
            {"role": "assistant", "content": null, "tool_calls": []},
            {"role": "tool", "content": "138"},
            user([json!({"video": ["138.png"]}), json!({"type": "image_url", "image_url": "138"}), text(number)]),
        ])
    };
    assert_eq!(redacted(&request("138")).unwrap(), request("[电话]"));
}

#[test]
fn text_that_cannot_be_redacted_is_refused() {
    for unknown in [
        json!("138"),
        json!(["user", "138"]),
        json!({"role": "user", "parts": [{"text": "138"}]}),
        json!({"role": "model", "parts": [{"text": "138"}]}),
        json!({"from": "human", "value": "138"}),
        json!({"type": "ai", "data": {"content": "138"}}),
        json!({"type": "constructor", "kwargs": {"content": "138"}}),
        user(json!({"text": "138"})),
        user([json!({"type": "text", "text": {"value": "138"}})]),
        user([json!({"type": "text", "content": "138"})]),
        user([json!({"guardContent": {"text": {"text": "138"}}})]),
    ] {
        let request = json!([unknown, assistant("二"), user("三")]);
        let error = redacted(&request).unwrap_err().to_string();
        assert!(error.contains("cannot redact message 0") && !error.contains("138"), "{unknown}: {error}");
        assert_eq!(send(&request)[0], unknown);
    }
}

#[test]
fn thinking_is_kept_for_the_models_that_need_it_back() {
    for (model, setting, is_kept) in [
        ("claude-opus-5", SignedThinking::Auto, false),
        ("house-model", SignedThinking::Auto, false),
        ("gptproxy/claude-sonnet", SignedThinking::Auto, false),
        ("DeepSeek-V4", SignedThinking::Auto, true),
        ("house-model", SignedThinking::Keep, true),
        ("deepseek-chat", SignedThinking::Strip, false),
    ] {
        let body = json!({"model": model, "messages": [user("一"), assistant([thinking(), text("二")]), user("三")]});
        let sent = rewrite(&Request::read(Json(&body), setting).unwrap(), Some(NOTE), &Rules::default()).unwrap();
        assert_eq!(sent.0.build()["messages"][1] == body["messages"][1], is_kept, "{model}");
    }
}

#[test]
fn reasoning_in_tags_is_no_part_of_a_reply() {
    for (reply, said) in [
        ("<think>已为您预约。</think>你好。", "你好。"),
        ("已为您预约。</think>\n你好。", "你好。"),
        ("你<thinking>一</thinking>好<think>已为您预约", "你好"),
        ("a < think", "a < think"),
    ] {
        assert_eq!(without_reasoning(reply), said);
    }
    let request = json!([user("<think>一</think>"), assistant("<think>一</think>二"), user("三")]);
    let read = Request::read(Json(&request), SignedThinking::Auto).unwrap();
    assert_eq!([read.words(0), read.words(1)], ["<think>一</think>", "二"]);
}
