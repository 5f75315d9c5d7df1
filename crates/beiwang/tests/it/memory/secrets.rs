//! What must not be stored is in no part of the state.

use super::*;

const ASKING: &str = "请输入验证码";
const CODE: &str = "482716";

fn assert_hidden(chat: &Chat, turn: &Turn, secret: &str) {
    let (state, row) = (chat.state(), serde_json::to_string(turn).unwrap());
    assert!(!state.contains(secret) && !row.contains(secret), "{state} {row}");
}

#[test]
fn the_answer_to_a_request_for_a_secret_is_never_stored() {
    for (asking, answer, secret) in [(ASKING, CODE, CODE), ("请输入您的密码", "我用的是woaini1314", "woaini")]
    {
        let texts = ["帮我登录", asking, answer, "好的", "继续"];
        let observed = Chat::new();
        observed.reply(asking);
        let turn = observed.say(answer);
        assert!(kinds(&turn).contains(&EventKind::Redacted));
        assert_hidden(&observed, &turn, secret);

        // As it grows, with each turn retried, and then in ever shorter windows.
        let prepared = Chat::new();
        for range in [0..1, 0..3, 0..3, 2..3, 0..5, 0..5, 2..5] {
            assert_hidden(&prepared, &prepared.send(&texts[range]), secret);
        }
        let at_once = Chat::new().anonymous();
        assert_hidden(&at_once, &at_once.send(&texts), secret);

        let mixed = Chat::new();
        mixed.send(&texts[..1]);
        mixed.reply(asking);
        for _retry in 0..2 {
            assert_hidden(&mixed, &mixed.send(&[answer]), secret);
        }
    }
}

#[test]
fn not_even_a_fingerprint_tells_two_codes_apart() {
    let [one, other] = [CODE, "903155"].map(|code| {
        let mut chat = Chat::new();
        chat.play(&["帮我登录", ASKING, code]);
        chat.reply(ASKING);
        chat.options.id = Some("again".into());
        chat.say("118822");
        chat.say(code);
        chat.state()
    });
    assert_eq!(one, other);
}

#[test]
fn the_same_digits_are_kept_after_another_question() {
    let chat = Chat::new();
    chat.play(&["想买个电脑", "您的预算是多少？", "4827"]);
    assert!(chat.state().contains("4827"));
}

#[test]
fn a_redacted_request_holds_no_code_even_when_its_question_is_cut_off() {
    let memory = memory_with("redact_requests = true");
    let (chat, texts) = (Chat::on(&memory), ["帮我登录", ASKING, CODE, "好的", "继续"]);
    for range in [0..1, 0..3, 2..3, 0..5, 2..5] {
        let sent = memory.prepare(chat.address(), &history(&texts[range.clone()]), &chat.options).unwrap().request;
        assert!(sent.iter().all(|message| !message.content.contains(CODE)), "{range:?}: {sent:?}");
    }
}

/// Each would leave the word in another place: a note, the anchor, a topic, an instruction, the open question.
const SENSITIVE: &[&[&str]] = &[
    &["雨下了一整夜，隔壁说起糖尿病的事"],
    &["糖尿病怎么治"],
    &["我想学糖尿病护理"],
    &["以后回答要考虑我的糖尿病"],
    &["你好", "您的糖尿病多久了？", "三年了"],
    &["记住我有糖尿病"],
];

#[test]
fn dropped_words_are_nowhere_even_with_notes_on() {
    for notes in [false, true] {
        let memory = memory_with(&format!("sensitive = 'drop'\nnotes = {notes}"));
        for texts in SENSITIVE {
            let chat = Chat::on(&memory);
            for (index, text) in texts.iter().enumerate() {
                drop(if index % 2 == 0 { chat.say(text) } else { chat.reply(text) });
                assert!(!chat.state().contains("糖尿病"), "{texts:?}: {}", chat.state());
            }
        }
        let chat = Chat::on(&memory);
        chat.say(SENSITIVE[0][0]);
        assert_eq!(chat.state().contains("雨下了一整夜"), notes);
    }
}

#[test]
fn held_words_reach_no_memorandum_and_go_when_they_are_rejected() {
    let memory = memory_with("sensitive = 'hold'\nnotes = true");
    for texts in SENSITIVE {
        let chat = Chat::on(&memory);
        let held = chat.play(texts).pending();
        let turn = memory.preview(chat.address(), "继续说，你都记得我什么", &chat.options).unwrap();
        assert!(!turn.injected().unwrap_or_default().contains("糖尿病"), "{turn:?}");
        held.iter().for_each(|fact| assert!(memory.reject(fact.address(), fact.id(), &chat.options).unwrap()));
        // The assistant's question waits for an edit of its answer, until the next message.
        if held.is_empty() {
            chat.say("谢谢");
        }
        assert!(!chat.state().contains("糖尿病"), "{texts:?}: {}", chat.state());
    }
}

#[test]
fn notes_are_off_when_sensitive_words_are_held_or_dropped() {
    for (settings, notes) in [("", 1), ("sensitive = 'hold'", 0), ("sensitive = 'drop'", 0), ("notes = false", 0)] {
        let memory = memory_with(settings);
        let chat = Chat::on(&memory);
        chat.say("跟房东吵了一架");
        assert_eq!(memory.notes(chat.owner(), &chat.options).unwrap().len(), notes, "{settings}");
    }
}

#[test]
fn an_allowed_order_number_is_kept_with_its_order() {
    let shop = memory_with("privacy.allow_after = ['订单号']");
    let said = [
        "我买的耳机还没发货",
        "请提供订单号",
        "202612250098761",
        "好的",
        "键盘要退货",
        "请提供订单号",
        "202612250098999",
    ];
    let chat = Chat::on(&shop);
    chat.play(&said);
    let known = chat.in_session("later").at(3 * DAY).facts();
    assert_eq!(known, ["用户的订单号是202612250098761（耳机）", "用户的订单号是202612250098999（键盘）"]);
}
