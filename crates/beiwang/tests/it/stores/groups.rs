//! Group chats on every store: one memory for the session, in which each line says whose it is.

use beiwang::{Address, Options};
use serde_json::json;

use super::{DAY, at, chat, filler, injected, known, noted, settings, workers};

on_every_store!(each_speaker_has_their_own_lines, names_in_a_request_make_a_group);

fn by(speaker: &str, seconds: u64) -> Options {
    let mut options = at(seconds);
    options.speaker = Some(speaker.into());
    options
}

fn each_speaker_has_their_own_lines(store: &str) {
    let [one, other] = workers(settings(store));
    one.observe(chat("小王", "private"), "我对青霉素过敏", &at(0)).unwrap();
    for (speaker, line) in
        [("小王", "我住在北京"), ("小李", "我住在杭州"), ("小王", "跟房东吵了一架"), ("小李", "跟房东吵了一架")]
    {
        one.observe(chat(speaker, "group"), line, &by(speaker, 0)).unwrap();
    }
    (0..48).for_each(|number| drop(one.observe("group", &filler(number), &by("小张", 0)).unwrap()));
    assert_eq!(known(&other, "group", &at(DAY)), "小王住在北京\n小李住在杭州");
    assert_eq!(known(&other, Address::new().user("小王"), &at(DAY)), "用户对青霉素过敏");
    let asked = |question| injected(&other.preview(chat("小王", "group"), question, &by("小王", DAY)).unwrap());
    let (home, quarrel) = (asked("我住哪"), asked("小李跟房东怎么了"));
    assert!(home.contains("小王住在北京") && !home.contains("用户") && !home.contains("青霉素"), "{home}");
    assert!(quarrel.lines().any(|line| line.contains("小李") && line.contains("跟房东吵了一架")), "{quarrel}");

    other.observe("group", "忘掉房东的事", &by("小王", DAY)).unwrap();
    let notes = one.notes("group", &at(DAY)).unwrap();
    let quarrels: Vec<_> =
        notes.iter().filter(|note| note.text().contains("房东")).map(|note| note.speaker()).collect();
    assert_eq!(quarrels, [Some("小李")]);

    other.observe("group", "忘掉关于我的一切", &at(DAY)).unwrap();
    assert_eq!(known(&one, "group", &at(DAY)), "小王住在北京\n小李住在杭州", "someone with no name erases nobody's");
    other.observe("group", "忘掉关于我的一切", &by("小李", DAY)).unwrap();
    assert_eq!(
        (known(&one, "group", &at(DAY)), noted(&one, "group", &at(DAY))),
        ("小王住在北京".into(), vec!["我住在北京".into()])
    );

    one.remember("notice", "我不吃辣", &by("小王", 0)).unwrap();
    assert_eq!(known(&other, "notice", &at(DAY)), "小王不吃辣");
}

fn names_in_a_request_make_a_group(store: &str) {
    let [one, other] = workers(settings(store));
    one.observe(chat("u", "private"), "我对青霉素过敏", &at(0)).unwrap();
    let send = |session, names: [&str; 3]| {
        let lines = names.into_iter().zip(["我住在北京", "我不吃辣", "我住哪"]);
        let messages: Vec<_> =
            lines.map(|(name, line)| json!({"role": "user", "name": name, "content": line})).collect();
        injected(&other.prepare_json(chat("u", session), &json!({"messages": messages}).to_string(), &at(1)).unwrap())
    };
    let memorandum = send("group", ["wang", "li", "wang"]);
    assert!(memorandum.contains("wang住在北京") && !memorandum.contains("青霉素"), "{memorandum}");
    assert_eq!(known(&one, "group", &at(2)), "wang住在北京\nli不吃辣");
    assert_eq!(known(&one, Address::new().user("u"), &at(2)), "用户对青霉素过敏");

    let memorandum = send("alone", ["wang"; 3]);
    assert!(memorandum.contains("用户住在北京") && memorandum.contains("青霉素"), "{memorandum}");
}
