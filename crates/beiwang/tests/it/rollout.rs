//! Rollout arms, and the metrics and logs that go with them.

use std::fmt::Write;
use std::sync::Arc;

use beiwang::{Address, Arm, ErrorKind, EventKind, Memory, Message, Options, PiiKind, Role, Settings, Target};
use parking_lot::Mutex;
use tracing::{Event, Metadata, Subscriber, field, span};

fn memory(settings: &str) -> Memory {
    Memory::new(Settings::from_toml(settings).unwrap()).unwrap()
}

fn user(name: &str) -> Address<'_> {
    Address::new().user(name).session("chat")
}

fn arm(memory: &Memory, address: Address) -> Arm {
    memory.preview(address, "", &Options::default()).unwrap().arm()
}

fn reply() -> Options {
    let mut options = Options::default();
    options.role = Role::Assistant;
    options
}

#[test]
fn each_mode_lets_in_whom_it_says() {
    for (mode, staff, other) in [
        ("off", Arm::Off, Arm::Off),
        ("allow_list", Arm::On, Arm::Off),
        ("percentage", Arm::On, Arm::Off),
        ("everyone", Arm::On, Arm::On),
    ] {
        let memory = memory(&format!("rollout = {{ mode = '{mode}', allow = ['staff'] }}"));
        assert_eq!((arm(&memory, user("staff")), arm(&memory, user("other"))), (staff, other), "{mode}");
        assert_eq!(arm(&memory, "staff".into()), other, "a session is not a user");
    }
}

/// The buckets were worked out with Python's hashlib, from the formula in the manual.
#[test]
fn a_user_enters_at_the_same_percentage_in_every_release() {
    for (salt, name, bucket) in [("", "u42", 8112), ("", "张三", 8366), ("trial-2", "u42", 1641)] {
        for (hundredths, expected) in [(bucket, Arm::Off), (bucket + 1, Arm::On)] {
            let percent = f64::from(hundredths) / 100.0;
            let memory = memory(&format!("rollout = {{ mode = 'percentage', percent = {percent}, salt = '{salt}' }}"));
            for address in [user(name), user(name).session("other").namespace("shop"), name.into()] {
                assert_eq!(arm(&memory, address), expected, "{name} at {percent}%");
            }
        }
    }
}

#[test]
fn a_rollout_names_its_mode_and_a_real_percentage() {
    for (table, cause) in [
        ("percent = 5", "missing field `mode`"),
        ("mode = 'percentage'\npercent = 101", "rollout.percent: 101 is not between 0 and 100"),
        ("mode = 'percentage'\npercent = nan", "rollout.percent: NaN"),
    ] {
        let error = Settings::from_toml(&format!("[rollout]\n{table}")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidSettings);
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn outside_the_rollout_the_request_is_untouched_and_nothing_is_stored() {
    let memory = memory("pin = ['只用中文回答']\nredact_requests = true\nrollout.mode = 'off'");
    let (address, options) = (user("u1"), Options::default());
    let before = memory.export(address, &options).unwrap();
    let history = [Message::user("我对花生过敏，电话13812345678")];
    let prepared = memory.prepare(address, &history, &options).unwrap();
    assert_eq!((&prepared.request[..], prepared.injected()), (&history[..], None));
    let body = r#"{"model":"m","messages":[{"role":"user","content":"以后不要生成代码"}]}"#;
    assert_eq!(memory.prepare_json(address, body, &options).unwrap().request, body);
    assert!(memory.observe(address, "我住在长沙", &options).unwrap().facts().is_empty());
    memory.observe(address, "已记录：您的预算是5000元", &reply()).unwrap();
    assert!(memory.remember(address, "我住在长沙", &options).unwrap().is_empty());
    assert!(memory.instruct(address, "用英文回答", &options).unwrap().is_empty());
    memory.resume(address, "长沙的天气", &options).unwrap();
    assert_eq!(memory.export(address, &options).unwrap(), before);
    let metrics = memory.metrics();
    assert_eq!((metrics.off.turns, metrics.off.replies, metrics.off.facts, metrics.on.turns), (3, 1, 0, 0));
}

#[test]
fn a_user_who_has_left_the_rollout_can_still_be_forgotten() {
    let (before, after, options) = (memory(""), memory("rollout.mode = 'off'"), Options::default());
    before.observe(user("u1"), "我对花生过敏", &options).unwrap();
    after.restore(user("u1"), &before.export(user("u1"), &options).unwrap(), &options).unwrap();
    assert_eq!(after.facts(user("u1"), &options).unwrap().len(), 1);
    after.forget_user(user("u1"), &options).unwrap();
    assert!(!after.export(user("u1"), &options).unwrap().contains("花生"));
}

#[test]
fn shadow_mode_learns_and_measures_but_shows_nothing() {
    let memory = memory("arbitration = 'strict'\nrollout = { mode = 'everyone', shadow = true }");
    let options = Options::default();
    let history = [Message::user("用中文回答，我的预算是5000元")];
    let prepared = memory.prepare("chat", &history, &options).unwrap();
    assert_eq!((&prepared.request[..], prepared.injected()), (&history[..], None));
    assert_eq!(prepared.facts()[0].text(), "用户的预算是5000元");

    let contradiction = memory.observe("chat", "用英文回答", &options).unwrap();
    assert_eq!((contradiction.events()[0].kind(), contradiction.conflict()), (EventKind::Conflict, None));
    let forget = memory.observe("chat", "忘掉我的预算", &options).unwrap();
    assert_eq!((forget.facts().len(), forget.confirmation()), (0, None));
    let (shadow, on) = (memory.metrics().shadow, memory.metrics().on);
    assert_eq!((shadow.turns, shadow.facts, shadow.conflicts, shadow.forgets, on.turns), (3, 1, 1, 1, 0));
}

#[test]
fn each_thing_is_counted_once_however_often_the_history_is_sent() {
    let (memory, options) = (memory("max_facts = 2"), Options::default());
    let mut history = Vec::new();
    for text in [
        "用中文回答，我的电话是13812345678",
        "改用英文吧，邮箱是a@example.com，备用电话13912345678",
        "我的预算是5000元",
        "预算改成8000元",
        "我想买电脑",
        "我想买耳机",
        "忘记刚才的内容",
    ] {
        history.push(Message::user(text));
        memory.preview(user("u1"), text, &options).unwrap();
        for _retry in 0..2 {
            memory.prepare(user("u1"), &history, &options).unwrap();
        }
        history.push(Message::assistant("好的。"));
    }
    memory.forget(user("u1"), Target::Instructions, &options).unwrap();
    memory.forget_user(user("u1"), &options).unwrap();
    let on = memory.metrics().on;
    assert_eq!((on.turns, on.facts, on.instructions, on.conflicts, on.evictions, on.forgets), (7, 4, 2, 1, 1, 3));
    assert_eq!((on.pii[&PiiKind::Phone], on.pii[&PiiKind::Email], on.pii.values().sum::<u64>()), (2, 1, 3));
    assert_eq!((on.latency.count, on.degraded_turns), (14, 0));
}

#[test]
fn forgetful_replies_are_counted_by_arm() {
    let memory = memory("rollout = { mode = 'allow_list', allow = ['staff'] }");
    for (name, text) in [
        ("staff", "您的预算是5000元。"),
        ("staff", "如果您不知道怎么选，可以问我。"),
        ("other", "抱歉，我不記得您說過預算。"),
        ("other", "我不知道您的名字。"),
        ("other", "好的。"),
        ("other", "可以。"),
    ] {
        memory.observe(user(name), text, &reply()).unwrap();
    }
    let metrics = memory.metrics();
    let shares = [metrics.on.forgetful_share, metrics.shadow.forgetful_share, metrics.off.forgetful_share];
    assert_eq!(shares, [Some(0.0), None, Some(0.5)]);
    assert!(metrics.to_prometheus().contains("beiwang_forgetful_replies_total{arm=\"off\"} 2\n"));
}

#[test]
fn no_count_is_lost_between_threads() {
    let memory = memory("");
    std::thread::scope(|scope| {
        for thread in 0..80 {
            let memory = &memory;
            scope.spawn(move || {
                for turn in 0..10 {
                    memory.observe(&*format!("{thread}-{turn}"), "我的预算是5000元", &Options::default()).unwrap();
                }
            });
        }
    });
    let on = memory.metrics().on;
    assert_eq!((on.turns, on.facts, on.latency.count), (800, 800, 800));
}

/// Writes down every field of every event.
struct Log(Arc<Mutex<String>>);

impl Subscriber for Log {
    fn event(&self, event: &Event) {
        let mut log = self.0.lock();
        event.record(&mut |name: &field::Field, value: &dyn std::fmt::Debug| write!(log, "{name}={value:?} ").unwrap());
    }

    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn new_span(&self, _: &span::Attributes) -> span::Id {
        unreachable!("the engine opens no span")
    }

    fn record(&self, _: &span::Id, _: &span::Record) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}

#[test]
fn logs_say_what_happened_and_hold_no_words_or_ids() {
    // A subscriber for one thread can miss events that other tests reach first.
    let log = Arc::default();
    tracing::subscriber::set_global_default(Log(Arc::clone(&log))).unwrap();
    let memory = memory("max_facts = 1");
    for text in ["我想买电脑，电话13812345678", "我想买耳机", "忘记刚才的内容"] {
        memory.observe(user("zhangsan").session("chat-77"), text, &Options::default()).unwrap();
    }
    memory.reload().unwrap();
    let log = log.lock().clone();
    for expected in ["events=[Redacted, Learned]", "something was evicted", "forget was carried out", "were reloaded"] {
        assert!(log.contains(expected), "no {expected}");
    }
    for secret in ["电脑", "耳机", "13812345678", "zhangsan", "chat-77"] {
        assert!(!log.contains(secret), "{secret} was logged");
    }
}
