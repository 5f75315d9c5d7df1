//! Stores in each format that was released, which every later release must open. The files never change.

use std::fs;

use beiwang::{Address, Arbitration, EventKind, Memory, Message, Origin, Role, Side, Status, Target};
use serde_json::Value;

use super::server::Server;
use super::sqlite::File;
use super::{at, bury, chat, known, noted, settings};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
const FORMATS: [u32; 2] = [1, 2];
const OPENING: &str = "用中文回答，不要生成代码，我对花生过敏，我的预算是5000元";
const BOOKING: &str = "帮我预约明天下午三点的体检";
const IDS: [&str; 6] =
    ["f476f0a35364e", "ff8d67e86d2ab", "f4f1571670c11", "i3ac8f5fbee6c", "ib8eb460a2dd5", "p07f0a4512014"];

fn open(store: &str) -> Memory {
    let mut settings = settings(store);
    // So that no record has a time at which the store deletes it.
    (settings.idle_seconds, settings.note_days) = (0, 0);
    settings.arbitration = Arbitration::Strict;
    Memory::new(settings).unwrap()
}

fn history() -> [Message; 3] {
    [Message::user(OPENING), Message::assistant("好的"), Message::user(BOOKING)]
}

fn fill(memory: &Memory) {
    memory.prepare(chat("u42", "phone"), &history()[..1], &at(0)).unwrap();
    memory.prepare(chat("u42", "phone"), &history(), &at(30)).unwrap();
    memory.resume(chat("u42", "desktop"), "继续说体检", &at(60)).unwrap();
    memory.observe(chat("u42", "desktop"), "改用英文回答", &at(90)).unwrap();

    let mut reply = at(0);
    reply.role = Role::Assistant;
    memory.observe(chat("u7", "visit").namespace("clinic"), "已确认您患有急性咽炎。", &reply).unwrap();

    for line in ["我是高中生，想学牛顿力学", "我的预算是300元", "预算改成两三千", "每周三晚上八点提醒我背单词"]
    {
        memory.observe("anonymous", line, &at(0)).unwrap();
    }
    memory.observe(chat("u9", "a"), OPENING, &at(0)).unwrap();
    memory.forget(chat("u9", "a"), Target::Matching("预算"), &at(30)).unwrap();
    memory.forget(chat("u9", "b"), Target::All, &at(30)).unwrap();

    for line in ["以后叫我桃子", "我住在北京", "跟房东吵了一架", "跟教练吵了一架", "忘掉教练的事"]
    {
        memory.observe(chat("u5", "a"), line, &at(0)).unwrap();
    }
    memory.observe(chat("u5", "b"), "我现在住在杭州", &at(60)).unwrap();
    reply.now = at(60).now;
    memory.observe(chat("u5", "b"), "请输入验证码", &reply).unwrap();
    bury(memory, "u5", &at(60));
    let mut member = at(0);
    member.speaker = Some("小王".into());
    memory.observe("group", "我住在北京", &member).unwrap();
}

/// What format 2 added. The stored index must find what it holds.
fn check_notes(memory: &Memory) {
    let (address, now) = (chat("u5", "c"), at(120));
    assert_eq!(noted(memory, address, &now), ["我住在北京", "跟房东吵了一架", "我现在住在杭州"]);
    assert_eq!(known(memory, address, &now), "用户住在杭州\n称呼用户为桃子");
    assert!(memory.search(address, "房东", 1, &now).unwrap()[0].text().ends_with("跟房东吵了一架"));
    let home = memory.observe(address, "我现在住在长沙", &now).unwrap().facts();
    let history = memory.history(address, home[0].id(), &now).unwrap();
    assert_eq!(history.iter().map(|fact| fact.object().unwrap()).collect::<Vec<_>>(), ["北京", "杭州", "长沙"]);
    assert_eq!(history[0].until(), Some("2026-12-25T10:01:00+08:00"));

    let resent = [Message::user("跟教练吵了一架"), Message::assistant("好的"), Message::user("谢谢")];
    memory.prepare(chat("u5", "d"), &resent, &now).unwrap();
    let answer = memory.observe(chat("u5", "b"), "4827", &now).unwrap();
    assert_eq!(answer.events()[0].kind(), EventKind::Redacted);
    assert!(!memory.export(address, &now).unwrap().contains("教练"));
    assert_eq!(memory.facts("group", &now).unwrap()[0].speaker(), Some("小王"));
}

fn check(memory: &Memory) {
    check_ids(memory);
    let (phone, desktop, now) = (chat("u42", "phone"), chat("u42", "desktop"), at(120));
    let both = known(memory, phone, &now);
    for words in ["用户对花生过敏", "用户的预算是5000元", "体检", "中文", "不生成代码"] {
        assert!(both.contains(words), "{words} is not in {both}");
    }
    assert_eq!(known(memory, desktop, &now), both);
    let facts: Value = serde_json::to_value(memory.facts(phone, &now).unwrap()).unwrap();
    assert_eq!(
        (&facts[1]["values"][0]["max"], &facts[2]["values"][0]["start"]),
        (&5000.into(), &"2026-12-26T15:00:00".into())
    );
    assert_eq!(memory.facts(Address::new().user("u42"), &now).unwrap()[0].sensitive(), Some("health"));

    // The log still knows its messages, the merge is not made again, and the conflict is still open.
    let retry = memory.prepare(phone, &history(), &now).unwrap();
    assert_eq!((retry.status(), retry.number(), retry.events()), (Status::Continued, 2, &[][..]));
    let resumed = memory.resume(desktop, "继续说体检", &now).unwrap();
    assert_eq!((resumed.source(), resumed.version()), (Some("phone"), retry.version()));
    assert!(memory.resolve(desktop, Side::New, &now).unwrap());
    assert!(known(memory, desktop, &now).contains("英文"));

    let [held] = &memory.pending(Address::new().namespace("clinic"), &now).unwrap()[..] else { panic!("one waits") };
    assert_eq!((held.user(), held.role(), held.object()), (Some("u7"), Origin::Assistant, Some("急性咽炎")));

    // A stored fact still gives way to a new one in its slot.
    let turn = memory.observe("anonymous", "我的预算是4000元", &now).unwrap();
    assert_eq!((turn.number(), turn.facts().iter().filter(|fact| fact.text().contains("预算")).count()), (5, 1));
    assert!(turn.topics().iter().any(|topic| topic.text() == "高中生"));

    // The markers still keep resent history from teaching what was forgotten.
    for session in ["b", "c"] {
        memory.prepare(chat("u9", session), &history(), &now).unwrap();
        let known = known(memory, chat("u9", session), &now);
        assert!(!known.contains("5000") && known.contains("中文") == (session == "c"), "{known}");
    }
}

/// The ids that the first release gave, which an application may hold.
fn check_ids(memory: &Memory) {
    let (phone, now) = (chat("u42", "phone"), at(120));
    let (facts, instructions) = (memory.facts(phone, &now).unwrap(), memory.instructions(phone, &now).unwrap());
    let pending = memory.pending(Address::new().namespace("clinic"), &now).unwrap();
    let ids = facts.iter().map(|it| it.id()).chain(instructions.iter().map(|it| it.id()));
    assert_eq!(ids.chain(pending.iter().map(|it| it.id())).collect::<Vec<_>>(), IDS);
}

/// A record of format 1 is in the shape that its `export` gave.
#[test]
fn exports_of_format_1_are_restored() {
    let memory = open("memory");
    for command in redis_commands(1).iter().filter(|command| command[0] == "HSET") {
        let field = |name| command[2..].chunks(2).find(|pair| pair[0] == name).unwrap()[1].as_str().unwrap();
        let (namespace, owner) = field("owner").split_once('\u{1f}').unwrap();
        let within = Address::new().namespace(namespace);
        let address = owner.strip_prefix('u').map_or(within.session(&owner[1..]), |user| within.user(user));
        memory.restore(address, field("state"), &at(100)).unwrap();
    }
    check(&memory);
}

/// A word of a command is text, or else a list of bytes.
fn redis_commands(format: u32) -> Vec<Vec<Value>> {
    let lines = fs::read_to_string(format!("{FIXTURES}/format-{format}/redis.jsonl")).unwrap();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn check_format(format: u32, memory: &Memory) {
    check(memory);
    if format >= 2 {
        check_notes(memory);
    }
}

#[test]
fn sqlite_of_every_format_opens() {
    for format in FORMATS {
        let file = File::new();
        fs::write(file.path(), fs::read(format!("{FIXTURES}/format-{format}/memory.db")).unwrap()).unwrap();
        check_format(format, &open(&file.url()));
    }
}

#[test]
fn redis_of_every_format_opens() {
    let bytes = |word: Value| match word {
        Value::String(text) => text.into_bytes(),
        list => serde_json::from_value(list).unwrap(),
    };
    for format in FORMATS {
        let Some(server) = Server::start() else { return };
        for command in redis_commands(format) {
            server.run::<()>(redis::Cmd::new().arg(command.into_iter().map(bytes).collect::<Vec<_>>()));
        }
        check_format(format, &open(&server.url()));
    }
}

#[test]
fn exports_of_format_2_are_restored() {
    let memory = open("memory");
    let exports = fs::read_to_string(format!("{FIXTURES}/format-2/exports.jsonl")).unwrap();
    for (address, state) in owners().into_iter().zip(exports.lines()) {
        memory.restore(address, state, &at(100)).unwrap();
    }
    check_format(2, &memory);
}

fn owners() -> [Address<'static>; 6] {
    let user = |id| Address::new().user(id);
    [user("u42"), user("u7").namespace("clinic"), user("u9"), user("u5"), "anonymous".into(), "group".into()]
}

#[test]
#[ignore = "writes tests/fixtures/new, to be renamed and kept when the format gets a new number"]
fn write_a_new_fixture() {
    let (directory, server) = (format!("{FIXTURES}/new"), Server::start().unwrap());
    fs::create_dir_all(&directory).unwrap();
    fill(&open(&format!("sqlite:{directory}/memory.db")));
    let memory = open(&server.url());
    fill(&memory);
    let exports = owners().map(|address| memory.export(address, &at(100)).unwrap() + "\n");
    fs::write(format!("{directory}/exports.jsonl"), exports.concat()).unwrap();

    let mut keys: Vec<String> = server.run(redis::cmd("KEYS").arg("*"));
    keys.sort();
    let command = |key: &String| {
        let (write, values): (_, Vec<Vec<u8>>) = if key.starts_with("beiwang:record:") {
            ("HSET", server.run(redis::cmd("HGETALL").arg(key)))
        } else {
            let entries: Vec<_> = server.run(redis::cmd("ZREVRANGE").arg(key).arg(0).arg(-1).arg("WITHSCORES"));
            ("ZADD", entries.into_iter().rev().collect())
        };
        let word = |bytes| String::from_utf8(bytes).map_or_else(|bytes| bytes.into_bytes().into(), Value::from);
        let words = [write.into(), key.as_str().into()].into_iter().chain(values.into_iter().map(word));
        format!("{}\n", words.collect::<Value>())
    };
    fs::write(format!("{directory}/redis.jsonl"), keys.iter().map(command).collect::<String>()).unwrap();
}
