//! What is particular to SQLite: the bytes in its files, its locks and its header.

use std::fs;
use std::path::PathBuf;

use beiwang::{Address, ErrorKind, Memory, Message, Status, Target};
use rusqlite::Connection;
use tempfile::TempDir;

use super::{assert_degrades, at, chat, known, open, open_impatient, settings};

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

    fn connect(&self) -> Connection {
        Connection::open(self.path()).unwrap()
    }

    fn select<T: rusqlite::types::FromSql>(&self, column: &str) -> T {
        self.connect().query_row(&format!("SELECT {column} FROM records"), [], |row| row.get(0)).unwrap()
    }

    /// The file and its log. Another process reads them, since closing a file drops this one's locks on it.
    fn bytes(&self) -> String {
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
        "state = json_set(state, '$.format', 2)",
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
    newer.connect().pragma_update(None, "user_version", 2).unwrap();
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
    file.connect().execute("UPDATE records SET expires = expires - 1000", []).unwrap();
    for turn in 0..40 {
        memory.observe("live", &format!("第{turn}个问题"), &at(1000)).unwrap();
    }
    assert_eq!(file.select::<i64>("count(*)"), 2);
    assert_eq!(known(&memory, chat("u", "a"), &at(1000)), "用户对花生过敏");
}
