//! What is particular to SQLite: the bytes in its files, its locks and its header.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use beiwang::{Address, ErrorKind, Memory, Message, Options, Status, Target};
use rusqlite::Connection;
use tempfile::TempDir;

use super::{
    DAY, FILLER, PATIENCE, assert_damage_is_contained, assert_degrades, at, bury, chat, known, noted, open,
    open_impatient, settings,
};

pub struct File(TempDir);

impl File {
    pub fn new() -> Self {
        Self(TempDir::with_prefix("备忘 ?#").unwrap())
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join("memory.db")
    }

    pub fn url(&self) -> String {
        format!("sqlite:{}", self.path().display())
    }

    pub fn connect(&self) -> Connection {
        Connection::open(self.path()).unwrap()
    }

    /// Makes the store believe that so many seconds have passed.
    fn age(&self, seconds: u64) {
        let update = format!("UPDATE records SET expires = expires - {seconds}, due = due - {seconds}");
        self.connect().execute(&update, []).unwrap();
    }

    /// Writes for another session, as the traffic of other users does, until `holds`.
    fn sweep_until(&self, memory: &Memory, seconds: u64, holds: impl Fn() -> bool) {
        let start = Instant::now();
        while !holds() {
            assert!(start.elapsed() < PATIENCE, "the sweep never came");
            memory.observe("live", "你好", &at(seconds)).unwrap();
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub fn select<T: rusqlite::types::FromSql>(&self, column: &str) -> T {
        self.connect().query_row(&format!("SELECT {column} FROM records"), [], |row| row.get(0)).unwrap()
    }

    /// The file and its log. Another process reads them, since closing a file drops this one's locks on it.
    pub fn bytes(&self) -> String {
        let files = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().path());
        String::from_utf8_lossy(&std::process::Command::new("cat").args(files).output().unwrap().stdout).into_owned()
    }
}

#[test]
fn memory_outlives_its_handle_in_one_private_file() {
    let file = File::new();
    open(&file.url()).observe(chat("u", "a"), "我的预算是5000元", &at(0)).unwrap();
    assert_eq!(fs::read_dir(file.0.path()).unwrap().count(), 1);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.path().metadata().unwrap()) & 0o777, 0o600);
    assert_eq!(known(&open(&file.url()), chat("u", "a"), &at(1)), "用户的预算是5000元");
}

/// Small records that grow unevenly make SQLite move them about, which is what leaves stray copies.
#[test]
fn forgotten_words_are_in_neither_the_file_nor_its_log() {
    let file = File::new();
    let (memory, other) = (open(&file.url()), open(&file.url()));
    let users: Vec<(String, String)> = (1000..1200).map(|n| (format!("u{n}"), format!("{n}元"))).collect();
    let shuffled = |stride: usize| users.iter().cycle().step_by(stride).take(users.len());
    for (user, _) in &users {
        other.observe(chat(user, "a"), "你好", &at(0)).unwrap();
    }
    for (user, budget) in shuffled(37) {
        other.observe(chat(user, "a"), &format!("我的预算是{budget}"), &at(0)).unwrap();
    }
    for (line, stride) in [("用英文回答", 71), ("我住在杭州", 113), ("我的预算是多少", 29)] {
        for (user, _) in shuffled(stride).step_by(2) {
            other.prepare(chat(user, "a"), &[Message::user(line)], &at(0)).unwrap();
        }
    }
    let before = file.bytes();
    for (way, (user, budget)) in shuffled(53).enumerate() {
        assert!(before.contains(budget));
        match way % 4 {
            0 => memory.forget_user(Address::new().user(user), &at(1)).unwrap(),
            1 => assert!(memory.forget(chat(user, "a"), Target::All, &at(1)).unwrap() > 0),
            2 => assert_eq!(memory.forget(chat(user, "b"), Target::Matching("预算"), &at(1)).unwrap(), 1),
            _ => assert!(memory.observe(chat(user, "a"), "忘掉我的预算", &at(1)).unwrap().confirmation().is_some()),
        }
        assert!(!file.bytes().contains(budget), "{budget}");
    }
}

/// The index holds hashes of words, so it must be that of a user who never said them.
#[test]
fn a_forgotten_note_is_in_neither_the_file_nor_the_index() {
    let forgetting = |secret: &str, way: usize| {
        let file = File::new();
        let (memory, user) = (open(&file.url()), Address::new().user("u"));
        memory.prepare(chat("u", "a"), &[Message::user(format!("跟{secret}吵了一架"))], &at(0)).unwrap();
        memory.prepare(chat("u", "b"), &[Message::user(format!("跟{secret}吵了一架"))], &at(0)).unwrap();
        bury(&memory, "u", &at(0));
        let index = || {
            let select = "SELECT group_concat(hex(body), ' ' ORDER BY name) FROM cells WHERE name LIKE 'x%'";
            file.connect().query_row(select, [], |row| row.get::<_, String>(0)).unwrap()
        };
        let (id, before) = (memory.notes(user, &at(1)).unwrap()[0].id().to_owned(), index());
        assert!(file.bytes().contains(secret));
        assert_eq!(memory.forget(user, [Target::Id(&id), Target::Matching(secret)][way], &at(1)).unwrap(), 1);
        assert!(!file.bytes().contains(secret) && file.bytes().contains(FILLER), "{way}");
        (before, index())
    };
    for way in 0..2 {
        let [one, other] = ["房东", "教练"].map(|secret| forgetting(secret, way));
        assert!(one.0 != other.0 && one.1 == other.1, "{way}");
    }
}

#[test]
fn a_forget_is_not_confirmed_while_a_reader_holds_the_old_pages() {
    let file = File::new();
    let memory = open_impatient(&file.url());
    let history = [Message::user("我的预算是5000元"), Message::assistant("好的"), Message::user("忘掉我的预算")];
    memory.prepare("a", &history[..1], &at(0)).unwrap();

    let reader = file.connect();
    reader.execute_batch("BEGIN; CREATE TEMP TABLE seen AS SELECT id FROM records").unwrap();
    for _retry in 0..2 {
        assert_eq!(memory.prepare("a", &history, &at(1)).unwrap_err().kind(), ErrorKind::StoreUnavailable);
    }
    reader.execute_batch("COMMIT").unwrap();
    assert!(memory.prepare("a", &history, &at(2)).unwrap().confirmation().is_some());
    assert!(!file.bytes().contains("5000元"));
}

#[test]
fn a_worker_that_died_with_a_hold_on_a_record_stops_nobody() {
    let file = File::new();
    let memory = open(&file.url());
    memory.observe("a", "我的预算是5000元", &at(0)).unwrap();
    file.connect().execute_batch("UPDATE records SET stamp = stamp || '+dead'").unwrap();
    assert_eq!(memory.facts("a", &at(1)).unwrap().len(), 1);
    assert_eq!(memory.observe("a", "我住在长沙", &at(2)).unwrap().facts().len(), 2);
    assert!(!file.select::<String>("stamp").contains('+'));
}

#[test]
fn a_locked_file_degrades_until_it_is_free() {
    let file = File::new();
    let memory = open_impatient(&file.url());
    memory.observe("a", "我的预算是5000元", &at(0)).unwrap();
    let writer = file.connect();
    writer.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_degrades(&memory, "a".into(), ErrorKind::StoreUnavailable);

    writer.execute_batch("ROLLBACK").unwrap();
    let turn = memory.prepare("a", &[Message::user("我的预算是多少")], &at(61)).unwrap();
    assert_eq!(turn.status(), Status::Continued);
    assert!(turn.injected().unwrap().contains("5000元"));
}

#[test]
fn a_damaged_or_newer_record_is_reported_and_kept() {
    for damage in [
        "state = substr(state, 1, 40)",
        "state = json_set(state, '$.format', 3)",
        "state = x'ff00'",
        "owner = owner || 'x'",
    ] {
        let file = File::new();
        let memory = open_impatient(&file.url());
        memory.observe("a", "我的预算是5000元", &at(0)).unwrap();
        file.connect().execute(&format!("UPDATE records SET {damage}"), []).unwrap();
        let before: String = file.select("stamp || hex(state)");

        assert_degrades(&memory, "a".into(), ErrorKind::CorruptState);
        let error = memory.facts("a", &at(1)).unwrap_err().to_string();
        assert!(error.contains(&file.select::<String>("id")) && !error.contains("预算"), "{error}");
        assert_eq!(file.select::<String>("stamp || hex(state)"), before, "{damage}");
        assert_eq!(memory.observe("b", "你好", &at(1)).unwrap().status(), Status::New);
    }
}

#[test]
fn a_damaged_record_spares_the_queue_and_its_user_can_be_forgotten() {
    for damage in [
        "UPDATE records SET state = substr(state, 1, length(state) - 1)",
        "UPDATE records SET owner = x'ff'",
        "UPDATE cells SET body = '{\"花生'",
        "DELETE FROM cells",
    ] {
        let file = File::new();
        assert_damage_is_contained(&file.url(), || assert!(file.connect().execute(damage, []).unwrap() > 0));
        assert!(!file.bytes().contains("花生"), "{damage}");
    }
}

#[test]
fn a_record_of_a_later_release_is_not_taken_for_damaged() {
    let file = File::new();
    let memory = open(&file.url());
    memory.observe(chat("u", "a"), "我对花生过敏", &at(0)).unwrap();
    file.connect().execute("UPDATE records SET state = json_set(state, '$.format', 3)", []).unwrap();
    assert_eq!(memory.forget_user(Address::new().user("u"), &at(1)).unwrap_err().kind(), ErrorKind::CorruptState);
    assert!(file.bytes().contains("花生"));
}

#[test]
fn a_file_that_is_not_ours_is_refused_and_left_alone() {
    let refusal = |file: &File| {
        let before = fs::read(file.path()).unwrap();
        let error = Memory::new(settings(&file.url())).unwrap_err();
        assert!(fs::read(file.path()).unwrap() == before);
        error.to_string()
    };
    let (notes, foreign, newer) = (File::new(), File::new(), File::new());
    fs::write(notes.path(), "notes\n".repeat(100)).unwrap();
    assert!(refusal(&notes).contains("not a database"));

    foreign.connect().execute_batch("CREATE TABLE orders (id)").unwrap();
    assert!(refusal(&foreign).contains("another program's database"));

    drop(open(&newer.url()));
    newer.connect().pragma_update(None, "user_version", 3).unwrap();
    assert!(refusal(&newer).contains("newer release"));
}

#[test]
fn a_wrong_path_is_an_error_at_once() {
    let file = File::new();
    for (url, cause) in [
        ("sqlite:", "write sqlite:PATH"),
        ("sqlite::memory:", "write sqlite:PATH"),
        ("sqlite:///memory.db", "write sqlite:PATH"),
        (&format!("{}/missing/memory.db", file.url()), "cannot create"),
        (&format!("sqlite:{}", file.0.path().display()), "is a directory"),
    ] {
        let error = Memory::new(settings(url)).unwrap_err();
        assert!(error.kind() == ErrorKind::InvalidSettings && error.to_string().contains(cause), "{url}: {error}");
    }
}

#[test]
fn writes_sweep_out_lapsed_records_and_no_others() {
    let file = File::new();
    let memory = open(&file.url());
    memory.observe(chat("u", "a"), "我对花生过敏", &at(0)).unwrap();
    for session in 0..50 {
        memory.observe(session.to_string().as_str(), "你好", &at(0)).unwrap();
    }
    assert!((850..=902).contains(&file.select::<i64>("max(expires) - unixepoch()")));
    file.age(1000);
    for turn in 0..40 {
        memory.observe("live", &format!("第{turn}个问题"), &at(1000)).unwrap();
    }
    assert_eq!(file.select::<i64>("count(*)"), 2);
    assert_eq!(known(&memory, chat("u", "a"), &at(1000)), "用户对花生过敏");
}

#[test]
fn words_whose_time_is_up_leave_the_file_though_their_user_never_returns() {
    let file = File::new();
    let memory = open(&file.url());
    memory.observe("anonymous", "跟教练吵了一架", &at(0)).unwrap();
    for line in ["我对花生过敏", "用西班牙文回答", "跟房东吵了一架"] {
        memory.observe(chat("u", "a"), line, &at(0)).unwrap();
    }
    let mut clock = 0;
    for (seconds, gone, left) in [(1000, "教练", "西班牙"), (31 * DAY, "西班牙", "房东"), (340 * DAY, "房东", "花生")]
    {
        assert!(file.bytes().contains(gone), "{gone}");
        clock += seconds;
        file.age(seconds);
        file.sweep_until(&memory, clock, || !file.bytes().contains(gone));
        assert!(file.bytes().contains(left), "{left}");
    }
    assert_eq!(file.select::<i64>("count(*) - count(expires)"), 1, "the fact stays for ever");
    assert_eq!(known(&memory, chat("u", "b"), &at(clock)), "用户对花生过敏");
}

#[test]
fn a_record_that_is_wrongly_due_loses_nothing() {
    let file = File::new();
    let (memory, now) = (open(&file.url()), Options::default());
    memory.observe(chat("u", "a"), "用西班牙文回答。跟房东吵了一架", &now).unwrap();
    let stamp = || file.connect().query_row("SELECT stamp FROM records WHERE rowid = 1", [], |row| row.get(0));
    let before: String = stamp().unwrap();
    file.connect().execute("UPDATE records SET due = 0", []).unwrap();
    file.sweep_until(&memory, 0, || stamp().unwrap() != before);
    assert!(known(&memory, chat("u", "a"), &now).contains("西班牙"));
    assert_eq!(noted(&memory, chat("u", "a"), &now), ["跟房东吵了一架"]);
}
