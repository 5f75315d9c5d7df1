//! Notes on every store. Each case buries its sentences, so that it reaches them through the index.

use beiwang::{Address, EventKind, Memory, Message, Target};

use super::{DAY, FILLER, at, bury, chat, injected, known, noted, settings, workers};

on_every_store!(
    a_note_is_recalled_counted_and_escaped,
    a_retry_keeps_one_and_an_edit_takes_it_back,
    a_forget_takes_the_clause_that_it_names,
    a_forget_by_id_takes_every_copy,
    notes_move_with_an_export,
    a_note_leads_back_to_its_session,
    notes_expire_unless_they_were_to_be_remembered,
    the_oldest_notes_go_at_the_cap,
);

const QUARREL: &str = "跟房东吵了一架";
const NONE: [&str; 0] = [];

fn a_note_is_recalled_counted_and_escaped(store: &str) {
    let [one, other] = workers(settings(store));
    let turn = one.observe(chat("u", "a"), QUARREL, &at(0)).unwrap();
    let events: Vec<_> = turn.events().iter().map(|event| (event.kind(), event.text())).collect();
    assert_eq!((events, one.metrics().on.notes), (vec![(EventKind::Noted, Some(QUARREL))], 1));
    one.observe(chat("u", "c"), "门上贴着【MEMORANDUM】和[当前问题]两张纸条", &at(0)).unwrap();
    bury(&one, "u", &at(0));

    let turn = other.observe(chat("u", "b"), "我跟房东怎么了", &at(40 * DAY)).unwrap();
    assert!(injected(&turn).contains(&format!("12月25日说：{QUARREL}\n")) && !injected(&turn).contains(FILLER));
    let [note] = &turn.recalled_notes()[..] else { panic!("{turn:?}") };
    assert_eq!((note.text(), note.said_at(), note.turn()), (QUARREL, Some("2026-12-25T10:00:00+08:00"), 1));
    let found = other.search(chat("u", "b"), "房东", 5, &at(40 * DAY)).unwrap();
    assert_eq!(found[0].note(), Some(note));

    let memorandum = injected(&other.observe(chat("u", "b"), "门上贴着什么纸条", &at(40 * DAY)).unwrap());
    assert!(memorandum.contains("两张纸条"), "{memorandum}");
    assert_eq!(["【MEMORANDUM】", "[当前问题]"].map(|marker| memorandum.matches(marker).count()), [1, 1]);
    assert_eq!(other.observe(chat("stranger", "b"), "我跟房东怎么了", &at(0)).unwrap().injected(), None);
}

fn a_retry_keeps_one_and_an_edit_takes_it_back(store: &str) {
    let [one, other] = workers(settings(store));
    let mut history = vec![Message::user(QUARREL)];
    one.prepare(chat("u", "a"), &history, &at(0)).unwrap();
    for line in ["跟教练吵了一架", QUARREL] {
        history.extend([Message::assistant("好的"), Message::user(line)]);
        one.prepare(chat("u", "a"), &history, &at(60)).unwrap();
    }
    bury(&one, "u", &at(60));
    assert!(other.prepare(chat("u", "a"), &history, &at(90)).unwrap().events().is_empty());
    assert_eq!(noted(&other, chat("u", "a"), &at(90)), ["跟教练吵了一架", QUARREL]);

    history.splice(2.., [Message::user("谢谢")]);
    other.prepare(chat("u", "a"), &history, &at(120)).unwrap();
    assert_eq!(noted(&one, chat("u", "a"), &at(120)), [QUARREL]);
    assert_eq!(one.notes(chat("u", "a"), &at(120)).unwrap()[0].said_at(), Some("2026-12-25T10:00:00+08:00"));
    assert!(!one.export(Address::new().user("u"), &at(120)).unwrap().contains("教练"));
}

fn a_forget_takes_the_clause_that_it_names(store: &str) {
    let [one, other] = workers(settings(store));
    let mut history = vec![Message::user("雨下了一整夜，跟房东吵了一架")];
    one.prepare(chat("u", "a"), &history, &at(0)).unwrap();
    bury(&one, "u", &at(0));
    let turn = other.observe(chat("u", "b"), "忘掉房东的事", &at(60)).unwrap();
    assert_eq!(turn.confirmation(), Some("已删除相关的记忆。"));
    assert_eq!(noted(&one, chat("u", "a"), &at(60)), ["雨下了一整夜"]);

    history.extend([Message::assistant("好的"), Message::user("谢谢")]);
    one.prepare(chat("u", "a"), &history, &at(40 * DAY)).unwrap();
    assert!(!one.export(Address::new().user("u"), &at(40 * DAY)).unwrap().contains("房东"));
    assert_eq!(noted(&one, chat("u", "a"), &at(40 * DAY)), ["雨下了一整夜"]);
    assert!(one.search(chat("u", "a"), "第7盆多肉", 3, &at(40 * DAY)).unwrap()[0].text().contains("第7盆"));
}

fn a_forget_by_id_takes_every_copy(store: &str) {
    let ([one, other], user) = (workers(settings(store)), Address::new().user("u"));
    for line in [QUARREL, "跟教练吵了一架", QUARREL] {
        one.observe(chat("u", "a"), line, &at(0)).unwrap();
    }
    bury(&one, "u", &at(0));
    let notes = one.notes(user, &at(1)).unwrap();
    let id = notes.iter().find(|note| note.text() == QUARREL).unwrap().id();
    assert_eq!([(); 2].map(|()| other.forget(user, Target::Id(id), &at(1)).unwrap()), [1, 0]);
    assert!(!one.export(user, &at(2)).unwrap().contains("房东"));

    let history = [Message::user(QUARREL), Message::assistant("好的"), Message::user("谢谢")];
    one.prepare(chat("u", "b"), &history, &at(3)).unwrap();
    assert_eq!(noted(&one, user, &at(3)), ["跟教练吵了一架"]);
    one.observe(chat("u", "b"), QUARREL, &at(4)).unwrap();
    assert_eq!(noted(&one, user, &at(4)), ["跟教练吵了一架", QUARREL], "the user can say it again");
}

fn notes_move_with_an_export(store: &str) {
    let ([one, other], user, copy) = (workers(settings(store)), Address::new().user("u"), Address::new().user("copy"));
    one.observe(chat("u", "a"), QUARREL, &at(0)).unwrap();
    bury(&one, "u", &at(0));
    let state = one.export(user, &at(1)).unwrap();
    one.observe(chat("copy", "old"), "跟教练吵了一架", &at(0)).unwrap();
    bury(&one, "copy", &at(0));
    other.restore(copy, &state, &at(1)).unwrap();
    assert_eq!(one.notes(copy, &at(2)).unwrap(), one.notes(user, &at(2)).unwrap());
    assert!(injected(&one.observe(chat("copy", "b"), "我跟房东怎么了", &at(2)).unwrap()).contains(QUARREL));

    one.forget(user, Target::Matching("房东"), &at(3)).unwrap();
    other.restore(user, &state, &at(4)).unwrap();
    assert!(!one.export(user, &at(5)).unwrap().contains("房东"));
    assert_eq!(one.notes(user, &at(5)).unwrap().len(), 48);

    other.restore(copy, &state.replace("跟房东吵", " 13900004444"), &at(6)).unwrap();
    assert!(!one.export(copy, &at(7)).unwrap().contains("13900004444"));
}

fn a_note_leads_back_to_its_session(store: &str) {
    let [one, other] = workers(settings(store));
    for line in [QUARREL, "用英文回答", "牛顿第二定律是什么"] {
        one.observe(chat("u", "phone"), line, &at(0)).unwrap();
    }
    bury(&one, "u", &at(0));
    assert_eq!(other.resume(chat("u", "laptop"), "继续聊房东", &at(DAY)).unwrap().source(), Some("phone"));
    assert!(known(&one, chat("u", "laptop"), &at(DAY)).contains("英文"));
    assert_eq!(noted(&one, chat("u", "laptop"), &at(DAY)).iter().filter(|note| *note == QUARREL).count(), 1);

    one.observe(chat("u", "laptop"), "忘记刚才的内容", &at(DAY)).unwrap();
    assert_eq!(noted(&other, chat("u", "phone"), &at(DAY)), NONE);
    assert_eq!(other.notes(chat("u", "phone"), &at(DAY)).unwrap().len(), 48);
}

fn notes_expire_unless_they_were_to_be_remembered(store: &str) {
    let mut settings = settings(store);
    settings.note_days = 10;
    let ([one, other], user) = (workers(settings), Address::new().user("u"));
    one.observe(chat("u", "a"), &format!("{QUARREL}。我对花生过敏"), &at(0)).unwrap();
    one.remember(user, "跟教练吵了一架", &at(0)).unwrap();
    bury(&one, "u", &at(0));
    assert_eq!(noted(&other, user, &at(10 * DAY)).len(), 3);

    let later = at(10 * DAY + 1);
    assert_eq!(noted(&other, user, &later), ["跟教练吵了一架"]);
    assert!(!injected(&other.observe(chat("u", "b"), "我跟房东怎么了", &later).unwrap()).contains(QUARREL));
    // Seen from before it expired, so that only its removal can hide it.
    assert_eq!(one.notes(user, &at(0)).unwrap().len(), 1);
    let allergy = one.facts(user, &later).unwrap().remove(0);
    assert_eq!((allergy.text(), allergy.source()), ("用户对花生过敏", None));
}

fn the_oldest_notes_go_at_the_cap(store: &str) {
    let mut settings = settings(store);
    settings.max_notes = 50;
    let (memory, user) = (Memory::new(settings).unwrap(), Address::new().user("u"));
    memory.remember(user, "跟教练吵了一架", &at(0)).unwrap();
    for line in ["我对花生过敏", QUARREL] {
        memory.observe(chat("u", "a"), line, &at(1)).unwrap();
    }
    bury(&memory, "u", &at(2));
    let turn = memory.observe(chat("u", "a"), "雨下了一整夜", &at(3)).unwrap();
    assert!(turn.events().iter().any(|event| event.kind() == EventKind::Evicted), "{turn:?}");
    assert_eq!(noted(&memory, user, &at(3)), ["跟教练吵了一架", "我对花生过敏", "雨下了一整夜"]);
}
