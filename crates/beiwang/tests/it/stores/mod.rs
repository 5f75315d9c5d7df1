//! One suite for every store, and what is particular to each durable one.

mod conformance;
#[cfg(all(feature = "redis", feature = "sqlite"))]
mod fixture;
#[cfg(feature = "redis")]
mod redis;
#[cfg(feature = "redis")]
mod redis_faults;
#[cfg(feature = "redis")]
mod server;
#[cfg(feature = "sqlite")]
mod sqlite;

use std::time::{Duration, SystemTime};

use beiwang::{Address, Memory, Options, Settings};

/// Long enough for a machine that is busy with other work.
const PATIENCE: Duration = Duration::from_secs(60);

fn settings(store: &str) -> Settings {
    let mut settings = Settings::default();
    settings.store = store.into();
    settings.store_timeout = PATIENCE.as_secs_f64();
    settings
}

#[cfg(any(feature = "redis", feature = "sqlite"))]
fn open(store: &str) -> Memory {
    Memory::new(settings(store)).unwrap()
}

/// For a store that the test makes unreachable.
#[cfg(any(feature = "redis", feature = "sqlite"))]
fn open_impatient(store: &str) -> Memory {
    let mut settings = settings(store);
    (settings.store_timeout, settings.pin) = (1.0, vec!["不生成代码".into()]);
    Memory::new(settings).unwrap()
}

/// Seconds after 10:00 on Friday 2026-12-25, in China.
pub fn at(seconds: u64) -> Options {
    Options::at((SystemTime::UNIX_EPOCH + Duration::from_secs(1_798_164_000 + seconds)).into())
}

pub fn chat<'a>(user: &'a str, session: &'a str) -> Address<'a> {
    Address::new().user(user).session(session)
}

/// The lines of the facts and then of the instructions.
pub fn known<'a>(memory: &Memory, address: impl Into<Address<'a>>, options: &Options) -> String {
    let address = address.into();
    let (facts, instructions) =
        (memory.facts(address, options).unwrap(), memory.instructions(address, options).unwrap());
    let lines = facts.iter().map(|fact| fact.text()).chain(instructions.iter().map(|instruction| instruction.text()));
    lines.collect::<Vec<_>>().join("\n")
}

/// What must hold while the record of `address` cannot be read or written.
#[cfg(any(feature = "redis", feature = "sqlite"))]
fn assert_degrades(memory: &Memory, address: Address, kind: beiwang::ErrorKind) {
    use beiwang::{Message, Status, Target};

    let mut history = vec![Message::user("用英文回答"), Message::assistant("OK"), Message::user("推荐一本书")];
    let turn = memory.prepare(address, &history, &at(60)).unwrap();
    assert_eq!(turn.status(), Status::Degraded);
    let injected = turn.injected().unwrap();
    assert!(injected.contains("不生成代码") && injected.contains("英文"), "{injected}");

    history.extend([Message::assistant("OK"), Message::user("忘记刚才的内容")]);
    assert_eq!(memory.prepare(address, &history, &at(60)).unwrap_err().kind(), kind);
    assert_eq!(memory.forget(address, Target::All, &at(60)).unwrap_err().kind(), kind);
    assert_eq!(memory.remember(address, "我的预算是1元", &at(60)).unwrap_err().kind(), kind);
}
