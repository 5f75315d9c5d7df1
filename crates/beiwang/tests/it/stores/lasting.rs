//! How long facts and instructions last on every store, for users whose rows are in an index.

use beiwang::{Address, Arbitration, Fact, Kept, Message, Target};

use super::{DAY, at, bury, chat, injected, known, settings, workers};

on_every_store!(
    a_fact_has_a_past,
    an_imported_log_adds_to_newer_memory_and_undoes_none,
    marked_instructions_follow_the_user,
    plans_and_passing_states_end,
    a_turn_lists_the_facts_that_it_did_not_read,
    a_request_in_the_history_erases_once,
);

fn lines(facts: &[Kept<Fact>]) -> Vec<&str> {
    facts.iter().map(|fact| fact.text()).collect()
}

fn a_fact_has_a_past(store: &str) {
    let ([one, other], user) = (workers(settings(store)), Address::new().user("u"));
    let id = one.observe(chat("u", "a"), "我住在北京", &at(0)).unwrap().facts()[0].id().to_owned();
    bury(&one, "u", &at(0));
    other.observe(chat("u", "b"), "我现在住在杭州", &at(10 * DAY)).unwrap();
    bury(&one, "u", &at(10 * DAY));

    let (later, moved) = (at(50 * DAY), Some("2027-01-04T10:00:00+08:00"));
    let history = one.history(user, &id, &later).unwrap();
    let spans: Vec<_> = history.iter().map(|fact| (fact.source(), fact.since(), fact.until())).collect();
    assert_eq!(
        spans,
        [(Some("我住在北京"), Some("2026-12-25T10:00:00+08:00"), moved), (Some("我现在住在杭州"), moved, None)]
    );
    let [now, then] =
        ["我住哪", "我以前住哪"].map(|asked| injected(&one.preview(chat("u", "c"), asked, &later).unwrap()));
    assert!(now.contains("杭州") && !now.contains("北京") && then.contains("北京"), "{now} {then}");

    other.forget(user, Target::Id(&id), &later).unwrap();
    let state = one.export(user, &later).unwrap();
    assert!(!state.contains("北京") && !state.contains("杭州") && one.history(user, &id, &later).unwrap().is_empty());
}

fn marked_instructions_follow_the_user(store: &str) {
    let mut settings = settings(store);
    settings.arbitration = Arbitration::Hybrid;
    let ([one, other], user) = (workers(settings), Address::new().user("u"));
    for line in ["以后不要生成代码", "用英文回答", "叫我桃子", "现在可以生成代码了"] {
        one.observe(chat("u", "a"), line, &at(0)).unwrap();
    }
    one.instruct(user, "落款写小助手", &at(0)).unwrap();
    let (later, carried) = (at(400 * DAY), "不生成代码\n称呼用户为桃子\n落款写小助手");
    assert_eq!([chat("u", "b"), user].map(|address| known(&other, address, &later)), [carried; 2]);

    other.observe(chat("u", "b"), "现在可以生成代码了", &later).unwrap();
    other.observe(chat("u", "b"), "以后用日文回答", &later).unwrap();
    other.observe(chat("u", "c"), "用法文回答", &later).unwrap();
    let [passing, next] = ["c", "d"].map(|session| known(&one, chat("u", session), &later));
    assert!(passing.contains("法文") && !passing.contains("日文"), "{passing}");
    assert!(next.contains("日文") && !next.contains("法文") && !next.contains("代码"), "{next}");

    assert_eq!(one.forget(user, Target::Instructions, &later).unwrap(), 4);
    assert_eq!(known(&other, chat("u", "c"), &later), "");
}

fn plans_and_passing_states_end(store: &str) {
    let ([one, other], user) = (workers(settings(store)), Address::new().user("u"));
    for line in ["我预约了2027年3月8日下午三点的体检", "我感冒了", "我对花生过敏"] {
        one.observe(chat("u", "a"), line, &at(0)).unwrap();
    }
    bury(&one, "u", &at(0));
    let holding = |days| ["体检", "感冒", "花生"].map(|word| known(&other, user, &at(days * DAY)).contains(word));
    assert_eq!([1, 73, 74].map(holding), [[true, true, true], [true, false, true], [false, false, true]]);
    let asked = |question, days| injected(&other.preview(chat("u", "b"), question, &at(days * DAY)).unwrap());
    assert!(asked("我的体检是什么时候", 60).contains("3月8日"));
    assert!(!asked("最近适合做什么运动", 100).contains("- 用户感冒了\n"));
}

fn a_turn_lists_the_facts_that_it_did_not_read(store: &str) {
    let [one, other] = workers(settings(store));
    one.observe(chat("u", "a"), "我住在北京", &at(0)).unwrap();
    let hash = one.observe(chat("u", "a"), "我不吃辣", &at(0)).unwrap().memory_hash();
    bury(&one, "u", &at(0));
    let turn = one.observe(chat("u", "b"), "你好", &at(1)).unwrap();
    other.observe(chat("u", "c"), "我现在住在杭州", &at(2)).unwrap();
    assert_eq!((lines(&turn.facts()), turn.memory_hash()), (vec!["用户住在北京", "用户不吃辣"], hash));

    let draft = one.preview(chat("u", "b"), "忘掉我的住址", &at(3)).unwrap();
    assert_eq!(lines(&draft.facts()), ["用户不吃辣"]);
    assert_eq!(known(&other, chat("u", "b"), &at(3)), "用户不吃辣\n用户住在杭州");
}

fn a_request_in_the_history_erases_once(store: &str) {
    let [one, other] = workers(settings(store));
    let mut history = vec![Message::user("我有糖尿病")];
    history.extend(
        ["忘掉关于我的一切", "谢谢"].into_iter().flat_map(|line| [Message::assistant("好的"), Message::user(line)]),
    );
    for (user, days) in [("open", 0), ("lapsed", 40)] {
        one.prepare(chat(user, "a"), &history[..1], &at(0)).unwrap();
        bury(&one, user, &at(0));
        other.prepare(chat(user, "a"), &history, &at(days * DAY)).unwrap();
        let state = one.export(Address::new().user(user), &at(days * DAY)).unwrap();
        assert!(!state.contains("糖尿病") && !state.contains(super::FILLER), "{state}");

        one.observe(chat(user, "b"), "我对花生过敏", &at(41 * DAY)).unwrap();
        other.prepare(chat(user, "a"), &history, &at(80 * DAY)).unwrap();
        assert_eq!(known(&one, chat(user, "a"), &at(80 * DAY)), "用户对花生过敏", "{user}");
        // By now the markers have lapsed.
        other.prepare(chat(user, "a"), &history, &at(800 * DAY)).unwrap();
        assert_eq!(known(&one, chat(user, "a"), &at(800 * DAY)), "用户对花生过敏", "{user}");
    }
}

fn an_imported_log_adds_to_newer_memory_and_undoes_none(store: &str) {
    let ([memory, _], user, today) = (workers(settings(store)), Address::new().user("u"), at(100 * DAY));
    for text in ["我住在杭州，我养了一只猫", "以后用英文回答", "我对花生过敏", "忘掉我的过敏"]
    {
        memory.observe(chat("u", "new"), text, &today).unwrap();
    }
    let log =
        ["我住在北京", "以后用日文回答", "我对花生过敏", "我是护士", "我喜欢钓鱼", "忘掉我喜欢钓鱼", "忘掉我的猫"];
    for (text, second) in log.into_iter().zip(0..) {
        memory.observe(chat("u", "old"), text, &at(second)).unwrap();
    }
    let mut facts = memory.facts(user, &today).unwrap();
    facts.sort_by(|a, b| a.object().cmp(&b.object()));
    assert_eq!(facts.iter().map(|fact| fact.object().unwrap()).collect::<Vec<_>>(), ["护士", "杭州", "猫"]);
    assert_eq!(memory.instructions(user, &today).unwrap()[0].value(), "英文");
    let state = memory.export(user, &today).unwrap();
    assert!(!state.contains("花生") && !state.contains("钓鱼"), "{state}");

    let late = memory.observe(chat("u", "new"), "我现在住在成都", &at(100 * DAY - 60)).unwrap();
    assert!(lines(&late.facts()).iter().any(|line| line.contains("成都")), "a minute's disorder is still live");
}
