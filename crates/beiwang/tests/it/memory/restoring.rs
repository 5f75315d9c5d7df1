//! A state that the client held is not trusted.

use beiwang::{ErrorKind, Result, Target};

use super::*;

fn restore(chat: &Chat, state: &str) -> Result<()> {
    chat.memory.restore(chat.address(), state, &chat.options)
}

fn exported() -> String {
    let mut chat = Chat::new();
    chat.options.pin = vec!["落款写小助手".into()];
    chat.send(&["用英文回答，我对花生过敏，预算是150000元"]);
    chat.state()
}

#[test]
fn a_state_moves_to_another_address_and_time() {
    let state = exported();
    assert!(!state.contains("小助手"));
    for chat in [Chat::new().in_session("other").at(6000), Chat::new().anonymous()] {
        restore(&chat, &state).unwrap();
        assert_eq!((chat.facts().len(), chat.instructions()), (2, vec!["英文".to_owned()]));
        chat.say("忘记刚才的内容");
        assert!(chat.facts().is_empty());
    }
}

#[test]
fn a_session_does_not_roll_back_the_profile() {
    let chat = Chat::new();
    chat.say("我住在武汉，预算是5000元");
    let state = chat.state();
    chat.say("我现在住在长沙，预算改成8000元");
    restore(&chat, &state).unwrap();
    assert_eq!(chat.facts(), ["用户住在长沙", "用户的预算是5000元"]);
}

#[test]
fn what_was_forgotten_since_stays_forgotten() {
    let chat = Chat::new();
    chat.say("我对花生过敏，预算是5000元");
    let state = chat.state();
    for (target, left) in [(Target::Matching("花生"), 1), (Target::All, 0)] {
        chat.memory.forget(chat.address(), target, &chat.options).unwrap();
        restore(&chat, &state).unwrap();
        assert!(chat.facts().len() == left && !chat.state().contains("花生"), "{}", chat.state());
    }
}

#[test]
fn an_item_with_an_identifier_is_dropped() {
    let (source, chat) = (Chat::new(), Chat::new());
    source.say("我喜欢吃芒果蛋糕，预算是150000元");
    // As many bytes, so that the clauses of the note still fit it.
    restore(&chat, &source.state().replace("芒果蛋糕", " 13900004444")).unwrap();
    assert!(chat.facts().len() == 1 && !chat.state().contains("13900004444"));
}

#[test]
fn a_note_loses_only_its_identifier() {
    let (source, chat) = (Chat::new(), Chat::new());
    source.say("跟领导吵了一架，他说芒果蛋糕，然后摔门走了");
    restore(&chat, &source.state().replace("芒果蛋糕", " 13900004444")).unwrap();
    let state = chat.state();
    assert!(state.contains("跟领导吵了一架，他说 [电话]，然后摔门走了"), "{state}");
    restore(&Chat::new(), &state).expect("its clauses still fit it");
}

#[test]
fn an_answer_keeps_its_number_only_where_that_is_allowed() {
    let shop = memory_with("privacy.allow_after = ['订单号']");
    let (source, moved, strict) = (Chat::on(&shop), Chat::on(&shop), Chat::new());
    source.reply("请提供订单号");
    source.say("202612250098761");
    restore(&moved, &source.state()).unwrap();
    assert!(moved.state().contains("？）202612250098761"), "{}", moved.state());
    restore(&strict, &source.state()).unwrap();
    assert!(!strict.state().contains("202612250098761"));
}

#[test]
fn the_question_of_an_answer_loses_its_identifier() {
    let (source, chat) = (Chat::new(), Chat::new());
    source.reply("芒果蛋糕送到了吗？");
    source.say("还没呢");
    restore(&chat, &source.state().replace("芒果蛋糕", " 13900004444")).unwrap();
    assert!(chat.state().contains("（问： [电话]送到了吗？）还没呢"), "{}", chat.state());
    restore(&Chat::new(), &chat.state()).expect("its clauses still fit it");
}

#[test]
fn a_bad_state_is_refused_with_its_cause_and_nothing_is_lost() {
    let (chat, state) = (Chat::new(), exported());
    chat.say("我不吃辣");
    for (bad, kind, cause) in [
        (state.replace(r#""role":"user""#, r#""role":"pin""#), ErrorKind::InvalidInput, "cannot carry a pin"),
        (state.replace(r#""format":2"#, r#""format":3,"new":0"#), ErrorKind::InvalidInput, "has format 3"),
        (state.replace(r#""version":1"#, r#""version":0"#), ErrorKind::InvalidInput, "stamp out of range"),
        (state.replace(r#""turn":1"#, r#""turn":"花生""#), ErrorKind::InvalidInput, "mistyped field"),
        (state[..20].to_owned(), ErrorKind::InvalidInput, "is not JSON"),
        (state.replace(r#""ends":["#, r#""ends":[1,"#), ErrorKind::InvalidInput, "do not fit its text"),
        (" ".repeat(65 << 20), ErrorKind::TooLarge, "64 MiB"),
    ] {
        let error = restore(&chat, &bad).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(cause) && error.to_string().is_ascii(), "{error}");
    }
    assert_eq!(chat.facts(), ["用户不吃辣"]);
}

#[test]
fn a_state_past_the_caps_is_refused() {
    let memory = memory_with("max_instructions = 1");
    let chat = Chat::new();
    chat.say("用英文回答，不要生成代码");
    assert_eq!(restore(&Chat::on(&memory), &chat.state()).unwrap_err().kind(), ErrorKind::TooLarge);
}
