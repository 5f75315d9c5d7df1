//! Random conversations go in a database as they do in the process. Whatever the stored form leaves out, or a turn
//! fails to read, shows as a difference in some later turn. The seed is fixed; `PROPTEST_CASES` runs more of them.

use std::cell::Cell;

use beiwang::{Address, Arbitration, Memory, Message, Role, Target};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use super::{DAY, at, chat, filler, settings};

#[cfg(feature = "sqlite")]
#[test]
fn sqlite() {
    go_as_in_process(&super::sqlite::File::new().url());
}

#[cfg(feature = "redis")]
#[test]
fn redis() {
    super::server::Server::start().inspect(|server| go_as_in_process(&server.url()));
}

#[cfg(feature = "redis")]
#[test]
fn cluster() {
    super::server::Cluster::start().inspect(|cluster| go_as_in_process(&cluster.url()));
}

const LINES: &[&str] = &[
    "用中文回答，不要生成代码",
    "以后改用英文回答",
    "以英文为准",
    "这次可以写代码",
    "我的预算是5000.5元",
    "预算改成两三万",
    "我对花生过敏，我住在杭州",
    "我现在住在长沙",
    "我以前住哪",
    "帮我预约明天下午三点的体检",
    "改到周一上午",
    "取消预约",
    "我感冒了",
    "我是高中生，牛顿第二定律没懂",
    "跟房东吵了一架",
    "记住钥匙在鞋柜里",
    "我跟房东怎么了",
    "你都记得我什么",
    "继续",
    "我的手机号是13812345678",
    "请输入验证码",
    "482716",
    "已记录您的预算为3000元",
    "已确认您患有高血压",
    "忘掉我的预算",
    "忘掉房东的事",
    "忘记刚才的内容",
];

#[derive(Clone, Copy, Debug)]
enum Call {
    Send,
    Retry,
    Edit,
    Reply,
    Resume,
    /// So many sentences in another session.
    Fill(usize),
    ForgetNote(usize),
    Save,
    RestoreUser,
    RestoreSession,
}

/// A session, a call, a line, and the seconds before it.
type Step = (usize, Call, &'static str, u64);

fn step() -> impl Strategy<Value = Step> {
    let call = prop_oneof![
        14 => Just(Call::Send),
        2 => Just(Call::Retry),
        3 => Just(Call::Edit),
        3 => Just(Call::Reply),
        2 => Just(Call::Resume),
        3 => prop::sample::select(&[12, 40, 120][..]).prop_map(Call::Fill),
        1 => (0..200usize).prop_map(Call::ForgetNote),
        1 => Just(Call::Save),
        1 => Just(Call::RestoreUser),
        1 => Just(Call::RestoreSession),
    ];
    let pause = prop_oneof![40 => 0..60u64, 2 => Just(DAY), 2 => Just(31 * DAY), 1 => Just(200 * DAY)];
    (0..2usize, call, prop::sample::select(LINES), pause)
}

fn go_as_in_process(store: &str) {
    for (mode, arbitration) in [Arbitration::Latest, Arbitration::Hybrid, Arbitration::Strict].into_iter().enumerate() {
        let memories = [store, "memory"].map(|store| {
            let mut settings = settings(store);
            (settings.arbitration, settings.log_depth) = (arbitration, 8);
            if arbitration == Arbitration::Strict {
                (settings.max_facts, settings.max_notes) = (4, 100);
            }
            Memory::new(settings).unwrap()
        });
        let cases = std::env::var("PROPTEST_CASES").map_or(3, |cases| cases.parse().unwrap());
        let (rng_seed, users) = (RngSeed::Fixed(5 + mode as u64), Cell::new(0));
        let config = Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 0, ..Config::default() };
        let outcome = TestRunner::new(config).run(&prop::collection::vec(step(), 36), |steps| {
            let user = format!("{mode}-{}", users.replace(users.get() + 1));
            let mut talks = memories.each_ref().map(|memory| Talk { memory, user: &user, past: Past::default() });
            for step in steps {
                let [stored, expected] = talks.each_mut().map(|talk| talk.take(step));
                prop_assert_eq!(stored, expected, "{:?}", step);
            }
            Ok(())
        });
        outcome.unwrap();
    }
}

struct Talk<'a> {
    memory: &'a Memory,
    user: &'a str,
    past: Past,
}

#[derive(Default)]
struct Past {
    histories: [Vec<Message>; 2],
    clock: u64,
    fillers: usize,
    /// Exports of the user and of a session.
    saved: Option<[String; 2]>,
}

impl Talk<'_> {
    /// What the call gave, and all that is stored after it.
    fn take(&mut self, (session, call, line, pause): Step) -> (Value, String) {
        let Self { memory, user, past } = self;
        past.clock += pause;
        let (whole, address) = (Address::new().user(user), chat(user, ["a", "b"][session]));
        let (history, mut options) = (&mut past.histories[session], at(past.clock));
        let result = match call {
            Call::Send | Call::Retry | Call::Edit => {
                history.truncate(history.len().saturating_sub(if matches!(call, Call::Edit) { 2 } else { 0 }));
                if !matches!(call, Call::Retry) || history.is_empty() {
                    history.push(Message::user(line));
                }
                json!(memory.prepare(address, &history[history.len().saturating_sub(5)..], &options).unwrap().turn)
            }
            Call::Reply => {
                options.role = Role::Assistant;
                history.push(Message::assistant(line));
                json!(memory.observe(address, line, &options).unwrap())
            }
            Call::Resume => json!(memory.resume(address, line, &options).unwrap()),
            Call::Fill(count) => {
                past.fillers += count;
                let sentences: Vec<_> = (past.fillers - count..past.fillers).map(filler).map(Message::user).collect();
                json!(memory.prepare(chat(user, "filler"), &sentences, &options).unwrap().turn)
            }
            Call::ForgetNote(place) => {
                let notes = memory.notes(whole, &options).unwrap();
                let note = notes.iter().cycle().nth(place);
                json!(note.map(|note| memory.forget(whole, Target::Id(note.id()), &options).unwrap()))
            }
            Call::Save => {
                past.saved = Some([whole, address].map(|address| memory.export(address, &options).unwrap()));
                Value::Null
            }
            Call::RestoreUser | Call::RestoreSession => {
                let (address, which) = if matches!(call, Call::RestoreUser) { (whole, 0) } else { (address, 1) };
                let state = past.saved.as_ref().map(|saved| saved[which].clone());
                let state = state.unwrap_or_else(|| memory.export(address, &options).unwrap());
                memory.restore(address, &state, &options).unwrap();
                Value::Null
            }
        };
        (result, memory.export(whole, &options).unwrap())
    }
}
