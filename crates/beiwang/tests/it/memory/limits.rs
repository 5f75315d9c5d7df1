//! Caps and threads.

use beiwang::ErrorKind;

use super::*;

#[test]
fn many_threads_on_one_session_lose_no_update() {
    let chat = Chat::new();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| (0..100).for_each(|_| drop(chat.say("我不吃辣"))));
        }
    });
    let turn = chat.say("嗯");
    assert_eq!((turn.number(), turn.facts()[0].count()), (801, 800));
}

#[test]
fn the_session_used_least_recently_is_evicted() {
    let memory = memory_with("max_sessions = 2");
    let chat = Chat::on(&memory).anonymous();
    let evictions =
        ["a", "b", "a", "c"].map(|id| kinds(&chat.in_session(id).say("我不吃辣")).contains(&EventKind::Evicted));
    assert_eq!(evictions, [false, false, false, true]);
    assert_eq!(["a", "b", "c"].map(|id| chat.in_session(id).facts().len()), [1, 0, 1]);

    let named = Chat::on(&memory);
    named.say("我对花生过敏，用英文回答");
    for id in ["d", "e"] {
        chat.in_session(id).say("你好");
    }
    assert_eq!((named.facts().len(), named.instructions().len()), (1, 0), "the profile outlives the eviction");
}

#[test]
fn past_a_cap_allergies_and_bans_stay() {
    let memory = memory_with("max_facts = 2\nmax_instructions = 2");
    let chat = Chat::on(&memory).anonymous();
    chat.say("我对花生过敏，不要生成代码");
    chat.say("我住在长沙，用英文回答");
    let turn = chat.say("我不吃辣，以后回答都用表格");
    assert_eq!(kinds(&turn).iter().filter(|&&kind| kind == EventKind::Evicted).count(), 2);
    assert_eq!(chat.facts(), ["用户对花生过敏", "用户住在长沙"]);
    assert_eq!(chat.instructions(), ["生成代码", "表格"]);
}

#[test]
fn past_a_cap_identity_and_health_go_last() {
    let memory = memory_with("max_facts = 6");
    let chat = Chat::on(&memory);
    let likes = "苹果 香蕉 西瓜 葡萄 草莓 橙子 荔枝 樱桃".split(' ').map(|fruit| format!("我喜欢吃{fruit}"));
    for line in ["我叫张伟", "我住在杭州", "我有糖尿病"].map(String::from).into_iter().chain(likes) {
        chat.say(&line);
    }
    let objects: Vec<_> = chat.say("你好").facts().iter().map(|fact| fact.object().unwrap().to_owned()).collect();
    assert_eq!(objects, ["张伟", "杭州", "糖尿病", "橙子", "荔枝", "樱桃"]);
}

#[test]
fn an_id_has_1_to_256_bytes_and_no_control_character() {
    let memory = memory_with("");
    let refusal = |id: &str| memory.observe(id, "你好", &Options::default()).err().map(|error| error.kind());
    assert_eq!(refusal(&"a".repeat(256)), None);
    for id in ["", "a\u{1f}b", &"a".repeat(257)] {
        assert_eq!(refusal(id), Some(ErrorKind::InvalidInput));
    }
}

#[test]
fn a_session_that_was_packed_away_goes_on_as_it_was() {
    let memory = memory_with("");
    let chat = Chat::on(&memory).anonymous();
    chat.say("用英文回答，我的预算是5000元");
    chat.say("跟房东吵了一架");
    let export = || memory.export(chat.address(), &chat.options).unwrap();
    let before = export();
    // More owners than the store keeps ready.
    (0..8000).for_each(|number| drop(memory.observe(&number.to_string(), "", &chat.options).unwrap()));
    assert_eq!(export(), before);
    let turn = chat.say("预算改成8000元");
    assert_eq!((turn.number(), lines(&turn)), (3, vec!["用户的预算是8000元".to_owned()]));
    assert!(chat.say("房东那事怎么办").injected().unwrap().contains("吵了一架"));
}
