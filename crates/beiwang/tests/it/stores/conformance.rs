//! What every store must do for workers who share it.

use std::thread;

use beiwang::{Address, Message, Sensitive, Status, Target};

use super::{DAY, at, chat, known, settings, workers};

on_every_store!(
    workers_share_a_conversation,
    addresses_never_mix,
    a_session_lapses_and_the_profile_stays,
    threads_lose_no_update,
    a_forget_holds_against_resent_history,
    the_review_queue_spans_users,
    another_device_resumes,
);

fn workers_share_a_conversation(store: &str) {
    let [one, other] = workers(settings(store));
    let mut history = vec![Message::user("用英文回答，我的预算是5000元")];
    let first = one.prepare("chat", &history, &at(0)).unwrap();
    assert_eq!(first.status(), Status::New);

    let retry = other.prepare("chat", &history, &at(1)).unwrap();
    assert_eq!((retry.number(), retry.version(), &retry.request), (1, first.version(), &first.request));

    other.preview("chat", "我的预算是1元", &at(2)).unwrap();
    history.extend([Message::assistant("OK"), Message::user("我的预算是多少")]);
    let second = other.prepare("chat", &history[1..], &at(30)).unwrap();
    assert_eq!((second.status(), second.number()), (Status::Continued, 2));
    assert!(second.injected().is_some_and(|text| text.contains("英文") && text.contains("5000元")));
}

fn addresses_never_mix(store: &str) {
    let [one, other] = workers(settings(store));
    let ids = ["a", "A", "a:a", "{a}", "a}{", "' OR 1 --", "a b*", "用户", &"长".repeat(80)];
    let roles = |id| [chat(id, "a1"), chat("a1", id), chat("a1", "a1").namespace(id), Address::new().session(id)];
    let addresses: Vec<Address> = ids.into_iter().flat_map(roles).collect();
    for (budget, &address) in (1000..).zip(&addresses) {
        one.observe(address, &format!("我的预算是{budget}元"), &at(0)).unwrap();
    }
    for (budget, &address) in (1000..).zip(&addresses) {
        assert_eq!(known(&other, address, &at(1)), format!("用户的预算是{budget}元"), "{address:?}");
    }
}

fn a_session_lapses_and_the_profile_stays(store: &str) {
    let [one, other] = workers(settings(store));
    one.observe(chat("u", "a"), "我对花生过敏，我的预算是5000元", &at(0)).unwrap();
    one.observe("anonymous", "我对花生过敏", &at(0)).unwrap();
    assert!(known(&other, chat("u", "a"), &at(30 * DAY)).contains("5000"));
    assert!(known(&other, "anonymous", &at(900)).contains("花生"));

    assert_eq!(known(&other, chat("u", "a"), &at(30 * DAY + 1)), "用户对花生过敏");
    assert_eq!(known(&other, chat("u", "b"), &at(1000 * DAY)), "用户对花生过敏");
    assert_eq!(known(&other, "anonymous", &at(901)), "");
}

fn threads_lose_no_update(store: &str) {
    let workers = workers(settings(store));
    thread::scope(|scope| {
        for (thread, memory) in workers.iter().cycle().take(8).enumerate() {
            scope.spawn(move || {
                for message in 0..25 {
                    let mut options = at(0);
                    options.id = Some(format!("{thread}-{message}"));
                    memory.observe(chat("u", "a"), "我对花生过敏", &options).unwrap();
                }
            });
        }
    });
    let turn = workers[0].observe(chat("u", "a"), "你好", &at(1)).unwrap();
    assert_eq!((turn.number(), turn.facts()[0].count()), (201, 200));
}

fn a_forget_holds_against_resent_history(store: &str) {
    let [one, other] = workers(settings(store));
    let mut history = vec![Message::user("我对花生过敏，我的预算是5000元")];
    one.prepare(chat("u", "a"), &history, &at(0)).unwrap();
    assert_eq!(other.forget(chat("u", "b"), Target::Matching("预算"), &at(10)).unwrap(), 1);

    history.extend([Message::assistant("好的"), Message::user("谢谢")]);
    let later = at(31 * DAY);
    assert_eq!(one.prepare(chat("u", "a"), &history, &later).unwrap().status(), Status::Rebuilt);
    assert_eq!(known(&other, chat("u", "a"), &later), "用户对花生过敏");

    other.forget_user(Address::new().user("u"), &later).unwrap();
    one.prepare(chat("u", "a"), &history, &later).unwrap();
    assert_eq!(known(&one, chat("u", "a"), &later), "");
}

fn the_review_queue_spans_users(store: &str) {
    let mut settings = settings(store);
    settings.sensitive = Sensitive::Hold;
    let [one, other] = workers(settings);
    let clinic = Address::new().namespace("clinic");
    for address in
        [clinic.user("u1").session("a"), clinic.user("u2").session("a"), clinic.session("b"), chat("u3", "a")]
    {
        one.observe(address, "我对花生过敏", &at(0)).unwrap();
        one.observe(address, "谢谢", &at(1)).unwrap();
    }
    let later = at(100_000);
    let mut queue = other.pending(clinic, &later).unwrap();
    queue.sort_by(|a, b| a.user().cmp(&b.user()));
    assert_eq!(queue.iter().map(|held| held.user()).collect::<Vec<_>>(), [None, Some("u1"), Some("u2")]);

    assert!(other.reject(queue[0].address(), queue[0].id(), &later).unwrap());
    assert!(other.approve(queue[1].address(), queue[1].id(), &later).unwrap());
    assert_eq!(one.pending(clinic, &later).unwrap(), queue[2..]);
    assert_eq!(known(&one, clinic.user("u1"), &later), "用户对花生过敏");
}

fn another_device_resumes(store: &str) {
    let [one, other] = workers(settings(store));
    one.observe(chat("u", "phone"), "用英文回答，我想买一台笔记本电脑", &at(0)).unwrap();
    let resumed = other.resume(chat("u", "laptop"), "继续聊笔记本电脑", &at(10)).unwrap();
    assert_eq!(resumed.source(), Some("phone"));
    assert_eq!(known(&one, chat("u", "laptop"), &at(10)), known(&one, chat("u", "phone"), &at(10)));
    assert_eq!(one.resume(chat("u", "laptop"), "继续聊笔记本电脑", &at(20)).unwrap().version(), resumed.version());
}
