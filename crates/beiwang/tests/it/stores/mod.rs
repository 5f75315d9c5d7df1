//! One suite for every store, and what is particular to each durable one.

/// Runs each case in process, on SQLite, on Redis and on a cluster.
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

mod conformance;
#[cfg(all(unix, feature = "sqlite"))]
mod crashes;
#[cfg(all(feature = "redis", feature = "sqlite"))]
mod fixture;
mod groups;
mod lasting;
mod notes;
#[cfg(any(feature = "redis", feature = "sqlite"))]
mod random;
#[cfg(feature = "redis")]
mod redis;
#[cfg(feature = "redis")]
mod redis_faults;
#[cfg(feature = "redis")]
mod server;
#[cfg(feature = "sqlite")]
mod sqlite;

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use beiwang::{Address, Memory, Options, Settings, Turn};

pub const DAY: u64 = 86_400;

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

/// Two memories on one store. The in-process store belongs to its memory, so there they are one.
fn workers(settings: Settings) -> [Arc<Memory>; 2] {
    let first = Arc::new(Memory::new(settings.clone()).unwrap());
    let second =
        if settings.store == "memory".into() { first.clone() } else { Arc::new(Memory::new(settings).unwrap()) };
    [first, second]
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

fn noted<'a>(memory: &Memory, address: impl Into<Address<'a>>, options: &Options) -> Vec<String> {
    let notes = memory.notes(address, options).unwrap();
    notes.iter().map(|note| note.text().to_owned()).filter(|text| !text.contains(FILLER)).collect()
}

fn injected(turn: &Turn) -> String {
    turn.injected().unwrap_or_default().to_owned()
}

const FILLER: &str = "多肉";

/// A sentence that is kept as a note, and that bears on no test's question.
fn filler(number: usize) -> String {
    format!("阳台上第{number}盆{FILLER}的叶子发黄了")
}

/// Says so much in another session that whatever came before can be found only through the index.
fn bury(memory: &Memory, user: &str, options: &Options) {
    let address = chat(user, "filler");
    let first = memory.notes(address, options).unwrap().len();
    for number in first..first + 48 {
        memory.observe(address, &filler(number), options).unwrap();
    }
    assert_eq!(memory.notes(address, options).unwrap().len(), first + 48);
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

/// `damage` spoils the only record that there is.
#[cfg(any(feature = "redis", feature = "sqlite"))]
fn assert_damage_is_contained(store: &str, damage: impl Fn()) {
    let mut settings = settings(store);
    settings.sensitive = beiwang::Sensitive::Hold;
    let (memory, damaged) = (Memory::new(settings).unwrap(), Address::new().user("damaged"));
    memory.observe(damaged.session("a"), "我对花生过敏", &at(0)).unwrap();
    damage();
    memory.observe(chat("sound", "a"), "我对芒果过敏", &at(0)).unwrap();
    assert_eq!(memory.facts(damaged, &at(1)).unwrap_err().kind(), beiwang::ErrorKind::CorruptState);
    let queue = memory.pending(Address::new(), &at(1)).unwrap();
    assert!(queue.iter().any(|held| held.user() == Some("sound")), "{queue:?}");

    memory.forget_user(damaged, &at(2)).unwrap();
    assert!(memory.export(damaged, &at(3)).unwrap().is_ascii());
    assert_eq!(memory.pending(Address::new(), &at(3)).unwrap().len(), 1);
}
