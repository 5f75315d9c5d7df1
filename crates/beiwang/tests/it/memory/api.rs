//! The application's own calls, and the settings that shape them.

use beiwang::{ErrorKind, Origin, Status};

use super::*;

#[test]
fn a_missing_session_is_minted_and_can_be_used_again() {
    let options = Options::at(minute(0));
    let first = MEMORY.observe(Address::new(), "我不吃辣", &options).unwrap();
    let second = MEMORY.observe(first.session(), "你好", &options).unwrap();
    assert_eq!((first.session().len(), first.status(), second.status()), (36, Status::New, Status::Continued));
    assert_eq!(second.facts().len(), 1);
    assert!(MEMORY.observe(Address::new(), "你好", &options).unwrap().facts().is_empty());
}

#[test]
fn a_malformed_address_is_refused() {
    let long = "x".repeat(257);
    for address in [Address::new(), "".into(), Address::new().user("a\u{1f}b"), Address::from(&long)] {
        assert_eq!(MEMORY.facts(address, &Options::default()).unwrap_err().kind(), ErrorKind::InvalidInput);
    }
}

#[test]
fn a_user_and_a_session_of_one_name_are_apart() {
    let chat = Chat::new();
    chat.say("我对花生过敏");
    assert!(chat.anonymous().in_session("u1").facts().is_empty());
}

#[test]
fn a_fact_says_where_it_came_from_and_keeps_its_id() {
    let chat = Chat::new();
    chat.say("你好");
    let first = chat.say("嗯，我的预算是5000元").facts().remove(0);
    assert_eq!((first.turn(), first.role(), first.span().start(), first.span().end()), (2, Origin::User, 2, 12));
    assert_eq!(chat.say("预算改成8000元").facts()[0].id(), first.id());
}

#[test]
fn weight_falls_each_turn_and_a_mention_restores_it() {
    let chat = Chat::new();
    let weights = ["我的预算是5000元", "嗯", "哦", "预算够吗"].map(|text| chat.say(text).facts()[0].weight());
    assert_eq!(weights, [1.0, 0.95, 0.95 * 0.95, 1.0]);
}

#[test]
fn the_hash_follows_what_is_remembered() {
    let chat = Chat::new();
    let [first, idle, repeated, changed] =
        ["我不吃辣", "嗯", "我不吃辣", "用英文回答"].map(|text| chat.say(text).memory_hash());
    assert!(first == idle && first == repeated && first != changed);
}

#[test]
fn a_pin_for_one_call_hides_the_users_instruction_for_that_call() {
    let chat = Chat::on(&STRICT);
    chat.say("用英文回答");
    let mut pinned = chat.clone();
    pinned.options.pin = vec!["只用中文回答".into(), "落款写小助手".into()];
    let memorandum = pinned.say("你好").injected().unwrap().to_owned();
    assert!(memorandum.contains("中文") && memorandum.contains("落款写小助手") && !memorandum.contains("英文"));
    assert_eq!(chat.instructions(), ["英文"]);
    assert!(!chat.state().contains("小助手"));
}

#[test]
fn instruct_wins_under_strict() {
    let chat = Chat::on(&STRICT);
    chat.say("用英文回答");
    let set = chat.memory.instruct(chat.address(), "用日文回答", &chat.options).unwrap();
    assert_eq!((set[0].role(), chat.instructions()), (Origin::Api, vec!["日文".to_owned()]));
}

#[test]
fn remember_keeps_any_sentence_and_refuses_what_it_cannot_keep() {
    let (chat, facts_only) = (Chat::new(), memory_with("notes = false"));
    assert!(MEMORY.remember(chat.address(), "哈哈", &chat.options).unwrap().is_empty());
    assert_eq!(MEMORY.notes(chat.owner(), &chat.at(1000 * DAY).options).unwrap()[0].text(), "哈哈");
    for (memory, text) in [(&*MEMORY, " "), (&facts_only, "哈哈")] {
        assert_eq!(memory.remember(chat.address(), text, &chat.options).unwrap_err().kind(), ErrorKind::InvalidInput);
    }
}

#[test]
fn a_reviewer_lists_approves_and_rejects_across_sessions() {
    let chat = Chat::new();
    chat.reply("已确认您患有急性咽炎。");
    chat.anonymous().reply("已确认您患有胃炎。");
    Chat::new().reply("已确认您患有鼻炎。");
    let (later, everyone) = (chat.at(600), Address::new().namespace(&chat.namespace));
    let [anonymous, named] = &MEMORY.pending(everyone, &later.options).unwrap()[..] else { panic!("two wait") };
    assert_eq!((anonymous.user(), named.user(), named.session()), (None, Some("u1"), "s1"));
    assert!(MEMORY.approve(named.address(), named.id(), &later.options).unwrap());
    assert!(MEMORY.reject(anonymous.address(), anonymous.id(), &later.options).unwrap());
    assert!(!MEMORY.approve(named.address(), named.id(), &later.options).unwrap());
    assert!(MEMORY.pending(everyone, &later.options).unwrap().is_empty());
    assert!(chat.at(6000).facts()[0].contains("咽炎") && !later.anonymous().state().contains("胃炎"));
}

#[test]
fn sensitive_facts_are_tagged_held_or_dropped() {
    const TEXT: &str = "我有高血压，我的预算是5000元";
    let tags: Vec<_> = Chat::new().say(TEXT).facts().iter().map(|fact| fact.sensitive()).collect();
    assert_eq!(tags, [Some("health"), None]);
    for (setting, waiting) in [("hold", 1), ("drop", 0)] {
        let memory = memory_with(&format!("sensitive = '{setting}'"));
        let chat = Chat::on(&memory);
        let turn = chat.say(TEXT);
        assert_eq!((turn.facts().len(), turn.pending().len()), (1, waiting));
        assert_eq!(chat.state().matches("高血压").count() > 0, waiting > 0);
        assert!(!chat.say("继续").injected().unwrap().contains("高血压"));
    }
}

#[test]
fn settings_change_how_long_things_last() {
    let memory = memory_with("idle_seconds = 0\nuser_fact_turns = 2");
    let chat = Chat::on(&memory).anonymous();
    chat.say("我的预算是5000元，我对花生过敏");
    let left = [10_000, 20_000, 30_000].map(|minutes| chat.at(minutes).say("嗯").facts().len());
    assert_eq!((left, chat.facts()), ([2, 2, 1], vec!["用户对花生过敏".to_owned()]));
}

#[test]
fn bad_settings_name_their_cause() {
    for (text, cause) in [
        ("decay = 0.9\narbitraton = 'strict'", "line 2: unknown field `arbitraton`"),
        ("arbitration = 'newest'", "line 1: unknown variant `newest`"),
        ("decay = 1.5", "decay: 1.5"),
        ("max_facts = 0", "max_facts: 0"),
    ] {
        let error = Settings::from_toml(text).unwrap_err();
        assert!(error.kind() == ErrorKind::InvalidSettings && error.to_string().starts_with(cause), "{error}");
    }
}

#[test]
fn reload_swaps_the_packs_and_keeps_the_old_ones_on_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("settings.toml", "\u{feff}packs = ['own.toml']\r\n");
    write("own.toml", "");
    let memory = Memory::new(Settings::from_file(folder.path().join("settings.toml")).unwrap()).unwrap();
    let chat = Chat::on(&memory);
    assert!(chat.say("我不吃辣，讲讲星象学").topics().is_empty());
    write("own.toml", "[words.topic]\n'学科' = '星象学'");
    memory.reload().unwrap();
    write("own.toml", "[words");
    assert_eq!(memory.reload().unwrap_err().kind(), ErrorKind::InvalidPack);
    let turn = chat.say("讲讲星象学");
    assert_eq!((turn.topics()[0].text(), lines(&turn)[0].as_str()), ("星象学", "用户不吃辣"));
}

#[test]
fn a_whole_user_has_the_facts_of_every_open_session() {
    let chat = Chat::new();
    chat.say("我对花生过敏，我的预算是5000元，想买台式机");
    chat.in_session("s2").at(10).say("我的预算是8000元");
    let objects = |minutes| -> Vec<_> {
        let facts = MEMORY.facts(chat.owner(), &Options::at(minute(minutes))).unwrap();
        facts.iter().map(|fact| fact.object().unwrap().to_owned()).collect()
    };
    assert_eq!(objects(11), ["花生", "台式机", "8000元"]);
    assert_eq!(objects(30 * DAY + 5), ["花生", "8000元"]);
}
