//! `user` and `pending`, over SQLite.

use serde_json::json;

use crate::shell::{NOW, Run, Shell, chat, holds, lacks};

fn stored(shell: &Shell, arguments: &[&str]) -> Run {
    shell.run(&[arguments, &["--store=sqlite:m.db", NOW]].concat())
}

fn after(log: &str) -> Shell {
    let shell = Shell::new().with("chat", log);
    stored(&shell, &["replay", "chat"]).text();
    shell
}

#[test]
fn a_user_is_shown_exported_forgotten_and_restored() {
    let other = chat(&["我喜欢猫"]).replace("u1", "u2");
    let shell = after(&(chat(&["我对花生过敏，预算5000元", "用英文回答"]) + &other));
    let shown = stored(&shell, &["user", "show", "u1"]).text();
    holds(&shown, &["Profile", "花生", "turn 1", "Session s1", "5000元", "英文"]);
    lacks(&shown, &["猫"]);
    shell.write("u1.json", stored(&shell, &["user", "export", "u1"]).text());

    stored(&shell, &["user", "forget", "u1"]).text();
    stored(&shell, &["user", "show", "u1"]).fails(1, &["nothing"]);
    lacks(&String::from_utf8_lossy(&std::fs::read(shell.path("m.db")).unwrap()), &["花生"]);
    holds(&stored(&shell, &["user", "show", "u2"]).text(), &["猫"]);

    let elsewhere = Shell::new().with("u1.json", shell.read("u1.json")).with("other.json", "{}");
    stored(&elsewhere, &["user", "restore", "u1", "other.json"]).fails(3, &["other.json"]);
    stored(&elsewhere, &["user", "restore", "u1", "u1.json"]).text();
    assert_eq!(stored(&elsewhere, &["user", "show", "u1"]).text(), shown);
}

#[test]
fn one_fact_is_forgotten_by_its_words_or_its_id() {
    let shell = after(&chat(&["我对花生过敏，预算5000元，我喜欢猫"]));
    stored(&shell, &["user", "forget", "u1", "--matching", "预算"]).text();
    stored(&shell, &["user", "forget", "u1", "--matching", "住址"]).fails(1, &["nothing"]);
    let shown = stored(&shell, &["user", "show", "u1"]).text();
    let id = shown.lines().find(|line| line.contains('猫')).unwrap().split_whitespace().next().unwrap();
    stored(&shell, &["user", "forget", "u1", "--id", id]).text();
    let shown = stored(&shell, &["user", "show", "u1"]).text();
    holds(&shown, &["花生"]);
    lacks(&shown, &["5000", "猫"]);
}

#[test]
fn a_mistyped_user_or_namespace_is_not_reported_as_forgotten() {
    let shell = after(&chat(&["我对花生过敏"]));
    stored(&shell, &["user", "forget", "u9"]).fails(1, &["nothing"]);
    stored(&shell, &["user", "export", "u9"]).fails(1, &["nothing"]);
    stored(&shell, &["user", "forget", "u1", "--namespace", "shop"]).fails(1, &["nothing"]);
    holds(&stored(&shell, &["user", "show", "u1"]).text(), &["花生"]);
}

#[test]
fn a_diagnosis_waits_until_it_is_approved_or_rejected() {
    let reply = |text| json!({"session": "s1", "user": "u1", "role": "assistant", "content": text});
    let shell = after(&format!("{}{}{}", chat(&["你好"]), reply("已确认您患有偏头痛"), reply("已确认您患有糖尿病")));
    holds(&stored(&shell, &["pending", "list"]).text(), &["偏头痛", "user u1", "2 facts waiting"]);
    let waiting = stored(&shell, &["pending", "list", "--jsonl"]).rows();
    let id = |index: usize| waiting[index]["id"].as_str().unwrap();
    stored(&shell, &["pending", "approve", id(0), "--user", "u2"]).fails(1, &["no fact"]);
    stored(&shell, &["pending", "approve", id(0), "--user", "u1"]).text();
    stored(&shell, &["pending", "reject", id(1), "--user", "u1"]).text();
    let shown = stored(&shell, &["user", "show", "u1"]).text();
    holds(&shown, &["Profile", "偏头痛", "reviewer"]);
    lacks(&shown, &["糖尿病", "Waiting"]);
}

#[test]
fn replay_writes_only_to_a_store_that_it_is_given_by_name() {
    let shell = Shell::new().with("app.toml", r#"store = "sqlite:m.db""#).with("chat", chat(&["我对花生过敏"]));
    holds(&shell.run(&["replay", "chat", "--config", "app.toml", NOW]).stderr, &["left alone", "--store"]);
    assert!(!shell.path("m.db").exists());
    stored(&shell, &["replay", "chat"]).text();
    holds(&shell.run(&["user", "show", "u1", "--config", "app.toml", NOW]).text(), &["花生"]);
}

#[test]
fn a_missing_or_broken_store_is_named() {
    let shell = Shell::new().with("m.db", "This is a page of text, and no database. ".repeat(20));
    shell.run(&["user", "show", "u1"]).fails(2, &["--store"]);
    shell.run(&["user", "show", "u1", "--store", "m.db"]).fails(2, &["sqlite:"]);
    stored(&shell, &["user", "show", "u1"]).fails(4, &["database"]);
}

#[test]
fn a_mistyped_path_makes_no_database() {
    let shell = Shell::new();
    for command in [&["user", "show", "u1"][..], &["user", "forget", "u1"], &["pending", "list"]] {
        stored(&shell, command).fails(2, &["no store at m.db"]);
    }
    assert!(!shell.path("m.db").exists());
}

#[test]
fn an_old_log_is_imported_and_then_searched() {
    let shell = Shell::new().with(
        "old.csv",
        "用户ID,会话ID,角色,内容,时间
u1,a,客户,我住在北京,2026/3/1 9:00
u1,a,客户,跟房东吵了一架,2026/3/1 9:01
u1,b,客户,我现在住在杭州,2026/9/1 9:00",
    );
    let totals = stored(&shell, &["replay", "old.csv", "--quiet"]).text();
    assert!(totals.starts_with("3 turns") && totals.lines().count() == 1, "{totals}");

    let found = stored(&shell, &["user", "search", "u1", "我住哪", "--limit=1", "--jsonl"]).rows();
    assert_eq!((found.len(), &found[0]["fact"]["object"]), (1, &json!("杭州")));
    let history = stored(&shell, &["user", "history", "u1", found[0]["fact"]["id"].as_str().unwrap()]).text();
    holds(&history, &["2026-03-01 to 2026-09-01", "北京", "2026-09-01 to now", "杭州"]);

    let notes = stored(&shell, &["user", "notes", "u1"]).text();
    let line = notes.lines().find(|line| line.contains("2026-03-01  跟房东吵了一架")).unwrap();
    holds(&stored(&shell, &["user", "search", "u1", "房东"]).text(), &["吵了一架"]);
    stored(&shell, &["user", "forget", "u1", "--id", line.split(' ').next().unwrap()]).text();
    stored(&shell, &["user", "search", "u1", "房东"]).fails(1, &["nothing"]);
}

#[test]
fn a_user_may_have_only_a_note_or_an_instruction() {
    let shell = after(&chat(&["你好"]));
    stored(&shell, &["user", "remember", "u2", "备用钥匙放在鞋柜第二层"]).text();
    holds(&stored(&shell, &["user", "show", "u2"]).text(), &["1 note"]);
    stored(&shell, &["user", "instruct", "u3", "用英文回答"]).text();
    holds(&stored(&shell, &["user", "show", "u3"]).text(), &["Profile", "英文"]);
    stored(&shell, &["user", "forget", "u3"]).text();
    stored(&shell, &["user", "show", "u3"]).fails(1, &["nothing"]);
}
