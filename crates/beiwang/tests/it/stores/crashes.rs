//! A process that writes to SQLite is killed. It is this test program, started again to run [`writer`].

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::{env, fs, io};

use beiwang::{Address, Memory};
use sha2::{Digest, Sha256};

use super::sqlite::File;
use super::{at, chat, filler, known, settings};

const PATH: &str = "BEIWANG_TEST_WRITER";
const DONE: &str = "writer: done";

fn open(path: &str) -> Memory {
    let mut settings = settings(&format!("sqlite:{path}"));
    settings.idle_seconds = 0;
    Memory::new(settings).unwrap()
}

/// Carries out each line of its input, and says when it has.
#[test]
#[ignore = "the other tests here run it as a process of its own"]
fn writer() {
    let Ok(path) = env::var(PATH) else { return };
    let memory = open(&path);
    for order in io::stdin().lines().map(Result::unwrap) {
        match order.split_once(' ') {
            Some((user, text)) => drop(memory.observe(chat(user, "a"), text, &at(120)).unwrap()),
            // What another copy of SQLite in the process does, or a backup.
            None => ["", "-shm"].into_iter().for_each(|end| drop(fs::read(format!("{path}{end}")).unwrap())),
        }
        println!("\n{DONE}");
    }
}

struct Writer {
    process: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Writer {
    fn on(file: &File) -> Self {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--exact", "stores::crashes::writer", "--ignored", "--nocapture"]).env(PATH, file.path());
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { replies: BufReader::new(process.stdout.take().unwrap()).lines(), process }
    }

    /// Gives all the orders, and waits only until `awaited` of them are done.
    fn order(&mut self, orders: impl IntoIterator<Item = String>, awaited: usize) {
        orders.into_iter().for_each(|order| writeln!(self.process.stdin.as_ref().unwrap(), "{order}").unwrap());
        let done = self.replies.by_ref().filter(|line| line.as_deref().unwrap() == DONE);
        assert_eq!(done.take(awaited).count(), awaited, "the writer failed");
    }
}

impl Drop for Writer {
    /// As `kill -9`.
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn assert_is_sound(file: &File) {
    let verdict: String = file.connect().query_row("PRAGMA integrity_check", [], |row| row.get(0)).unwrap();
    assert_eq!(verdict, "ok");
}

#[test]
fn every_note_that_was_acknowledged_is_kept_and_can_be_found() {
    let (file, user) = (File::new(), Address::new().user("u"));
    let mut kept = 0;
    // The kills come as the index is first made, merged, and moved up a level.
    for goal in [39, 71, 295] {
        Writer::on(&file).order((kept..goal + 20).map(|number| format!("u {}", filler(number))), goal - kept);
        let memory = open(file.path().to_str().unwrap());
        let notes: Vec<_> = memory.notes(user, &at(120)).unwrap().iter().map(|note| note.text().to_owned()).collect();
        kept = notes.len();
        assert!(kept >= goal && notes.into_iter().eq((0..kept).map(filler)), "{kept} of {goal}");
        for number in (0..kept).step_by(13) {
            let found = memory.search(user, &format!("第{number}盆多肉"), 3, &at(120)).unwrap();
            assert!(found.iter().any(|it| it.text().ends_with(&filler(number))), "{number}: {found:?}");
        }
    }
    assert_is_sound(&file);
}

/// Closing the file drops a process's POSIX locks. The next to close it would take itself for the last, and delete the
/// log that the writer goes on using.
#[cfg(target_os = "linux")]
#[test]
fn no_write_is_lost_when_other_code_in_the_process_closes_the_file() {
    let file = File::new();
    let mut writer = Writer::on(&file);
    writer.order([format!("u {}", filler(0)), "peek".to_owned()], 2);
    assert_eq!(file.select::<u32>("count(*)"), 1);
    writer.order((1..=20).map(|number| format!("u {}", filler(number))), 20);
    drop(writer);
    assert_eq!(open(file.path().to_str().unwrap()).notes(Address::new().user("u"), &at(120)).unwrap().len(), 21);
    assert_is_sound(&file);
}

#[test]
fn a_migration_that_is_cut_short_loses_nothing() {
    const USERS: usize = 300;
    let file = File::new();
    fs::write(file.path(), include_bytes!("../../fixtures/format-1/memory.db")).unwrap();
    let db = file.connect();
    let copy = "INSERT INTO records SELECT ?1, stamp, expires, queue, ?2, state FROM records WHERE owner = ?3";
    for owner in (0..USERS).map(|number| format!("\u{1f}ucopy{number}")) {
        let id: String = Sha256::digest(&owner)[..16].iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(db.execute(copy, [&id, &owner, "\u{1f}uu42"]).unwrap(), 1);
    }
    drop(db);

    for (first, awaited) in [(0, 1), (100, 9), (200, 30)] {
        Writer::on(&file).order((first..first + 100).map(|number| format!("copy{number} 你好")), awaited);
        assert_is_sound(&file);
    }
    assert!(file.select::<u32>("sum(state ->> 'format' = 2)") >= 40);
    let memory = open(file.path().to_str().unwrap());
    let expected = known(&memory, chat("u42", "phone"), &at(120));
    assert!(expected.contains("花生") && expected.contains("体检"), "{expected}");
    for user in (0..USERS).map(|number| format!("copy{number}")) {
        assert_eq!(known(&memory, chat(&user, "phone"), &at(120)), expected, "{user}");
    }
}
