//! What every store must do. Each case runs in process, on SQLite, on Redis and on a cluster.

use std::sync::Arc;
use std::thread;

use beiwang::{Address, Arbitration, Memory, Message, Role, Sensitive, Settings, Status, Target};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::{at, chat, known, settings};

macro_rules! on_every_store {
    ($($case:ident),+ $(,)?) => {$(
        mod $case {
            #[test]
            fn in_process() {
                super::$case("memory");
            }

            #[cfg(feature = "sqlite")]
            #[test]
            fn sqlite() {
                super::$case(&crate::stores::sqlite::File::new().url());
            }

            #[cfg(feature = "redis")]
            #[test]
            fn redis() {
                crate::stores::server::Server::start().inspect(|server| super::$case(&server.url()));
            }

            #[cfg(feature = "redis")]
            #[test]
            fn cluster() {
                crate::stores::server::Cluster::start().inspect(|cluster| super::$case(&cluster.url()));
            }
        }
    )+};
}

on_every_store!(
    workers_share_a_conversation,
    addresses_never_mix,
    a_session_lapses_and_the_profile_stays,
    threads_lose_no_update,
    a_forget_holds_against_resent_history,
    the_review_queue_spans_users,
    another_device_resumes,
    random_conversations_go_as_in_process,
);

/// Two memories on one store. The in-process store belongs to its memory, so there they are one.
fn workers(settings: Settings) -> [Arc<Memory>; 2] {
    let first = Arc::new(Memory::new(settings.clone()).unwrap());
    let second =
        if settings.store == "memory".into() { first.clone() } else { Arc::new(Memory::new(settings).unwrap()) };
    [first, second]
}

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
    assert!(known(&other, chat("u", "a"), &at(900)).contains("5000"));
    assert!(known(&other, "anonymous", &at(900)).contains("花生"));

    assert_eq!(known(&other, chat("u", "a"), &at(901)), "用户对花生过敏");
    assert_eq!(known(&other, chat("u", "b"), &at(1_000_000)), "用户对花生过敏");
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
    assert_eq!(one.prepare(chat("u", "a"), &history, &at(5000)).unwrap().status(), Status::Rebuilt);
    assert_eq!(known(&other, chat("u", "a"), &at(5000)), "用户对花生过敏");

    other.forget_user(Address::new().user("u"), &at(5010)).unwrap();
    one.prepare(chat("u", "a"), &history, &at(5020)).unwrap();
    assert_eq!(known(&one, chat("u", "a"), &at(5020)), "");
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

const LINES: &[&str] = &[
    "用中文回答，不要生成代码",
    "改用英文回答",
    "以英文为准",
    "这次可以写代码",
    "我的预算是5000.5元",
    "预算改成两三万",
    "我对花生过敏，我住在杭州",
    "帮我预约明天下午三点的体检",
    "改到周一上午",
    "取消预约",
    "我是高中生，牛顿第二定律没懂",
    "继续",
    "我的手机号是13812345678",
    "已记录您的预算为3000元",
    "已确认您患有高血压",
    "忘掉我的预算",
    "忘记刚才的内容",
];

/// Anything that the stored form leaves out shows as a difference in some later turn.
fn random_conversations_go_as_in_process(store: &str) {
    for (mode, arbitration) in [Arbitration::Latest, Arbitration::Hybrid, Arbitration::Strict].into_iter().enumerate() {
        let memories = [store, "memory"].map(|store| {
            let mut settings = settings(store);
            (settings.arbitration, settings.log_depth) = (arbitration, 8);
            Memory::new(settings).unwrap()
        });
        let step = (0..2usize, 0..10u8, prop::sample::select(LINES), prop_oneof![20 => 0..60u64, 1 => Just(1000)]);
        let config = Config { cases: 12, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() };
        let users = std::cell::Cell::new(0);
        let outcome = TestRunner::new(config).run(&prop::collection::vec(step, 30), |steps| {
            let user = format!("{mode}-{}", users.replace(users.get() + 1));
            let [stored, expected] = memories.each_ref().map(|memory| converse(memory, &user, &steps));
            for (stored, expected) in stored.iter().zip(&expected) {
                prop_assert_eq!(stored, expected);
            }
            Ok(())
        });
        outcome.unwrap();
    }
}

/// Each step names a session, a kind of call, a line and a pause.
fn converse(memory: &Memory, user: &str, steps: &[(usize, u8, &str, u64)]) -> Vec<String> {
    let (mut histories, mut clock) = ([Vec::new(), Vec::new()], 0);
    let mut call = |&(session, kind, line, pause): &(usize, u8, &str, u64)| {
        clock += pause;
        let (address, history, mut options) = (chat(user, ["a", "b"][session]), &mut histories[session], at(clock));
        let result = match kind {
            0 => serde_json::to_string(&memory.resume(address, line, &options).unwrap()),
            1 => {
                options.role = Role::Assistant;
                history.push(Message::assistant(line));
                serde_json::to_string(&memory.observe(address, line, &options).unwrap())
            }
            _ => {
                let (is_retry, is_edit) = (kind == 2, kind == 3);
                history.truncate(history.len().saturating_sub(if is_edit { 2 } else { 0 }));
                if !is_retry || history.is_empty() {
                    history.push(Message::user(line));
                }
                let window = &history[history.len().saturating_sub(5)..];
                serde_json::to_string(&memory.prepare(address, window, &options).unwrap().turn)
            }
        };
        result.unwrap() + &memory.export(Address::new().user(user), &options).unwrap()
    };
    steps.iter().map(&mut call).collect()
}
