use serde_json::{Value, json};

use crate::shell::{NOW, Shell, chat, each, example, holds, lacks};

const SWITCH: [&str; 2] = ["用中文回答，不要生成代码", "用英文回答"];

#[test]
fn the_first_command_of_the_readme_shows_the_main_job() {
    let text = Shell::new().run(&["replay", &example("tutoring.jsonl")]).text();
    holds(
        &text,
        &["+ learnt", "高中生", "~ conflict", "英文", "→", "中文", "x dropped", "an ID number", "【MEMORANDUM】"],
    );
    holds(&text, &["12 turns", "1 conflict settled", "1 identifier dropped"]);
    lacks(&text, &["110101190001011236", "\u{1b}"]);
    assert_eq!(text.matches("【MEMORANDUM】").count(), 1);
}

#[test]
fn verbose_shows_the_memorandum_of_every_turn() {
    let text = Shell::new().pipe(chat(&SWITCH), &["replay", "--verbose", NOW]).text();
    holds(
        &text,
        &["│ 【MEMORANDUM】", "中文", "│ 用中文回答，不要生成代码", "│ 【MEMORANDUM】", "英文", "│ 用英文回答"],
    );
}

#[test]
fn json_lines_follow_the_contract() {
    let log = chat(&["用中文回答，我的预算是5000元，电话13812345678", "我的预算是多少", "忘掉我的预算"]);
    let rows = Shell::new().pipe(&log, &["replay", "--jsonl", "--state", NOW]).rows();
    for key in
        ["injected", "instructions", "facts", "topics", "recalled", "pending", "conflict", "confirmation", "events"]
    {
        assert!(rows[0].get(key).is_some(), "{key}");
    }
    holds(rows[1]["injected"].as_str().unwrap(), &["【MEMORANDUM】", "中文", "5000元"]);
    assert_eq!(each(&rows[1]["recalled"], "attribute"), ["预算"]);
    holds(rows[1]["state"].as_str().unwrap(), &["预算"]);
    lacks(rows[1]["state"].as_str().unwrap(), &["13812345678"]);
    assert!(rows[2]["confirmation"].is_string());
    lacks(rows[2]["state"].as_str().unwrap(), &["5000元"]);
    assert_eq!(Shell::new().pipe(&log, &["replay", "--jsonl", NOW]).rows()[0].get("state"), None);
}

#[test]
fn options_outrank_the_settings_file() {
    let shell = Shell::new().with("chat", chat(&SWITCH)).with("strict.toml", r#"arbitration = "strict""#);
    let last = |options: &[&str]| shell.run(&[&["replay", "chat", "--jsonl", NOW], options].concat()).rows().remove(1);
    let refused = last(&["--config", "strict.toml"]);
    assert_eq!(refused["conflict"]["message"], "语言约束冲突：中文 vs 英文，请明确优先级");
    assert_eq!(refused["injected"], Value::Null);
    assert_eq!(last(&["--config", "strict.toml", "--arbitration", "latest"])["conflict"], Value::Null);
    assert_eq!(each(&last(&["--pin", "用日文回答"])["instructions"], "value"), ["日文", "生成代码"]);
    holds(
        &shell.run(&["replay", "chat", "--arbitration", "strict", NOW]).text(),
        &["! refused", "语言约束冲突", "1 turn refused"],
    );
}

#[test]
fn sessions_interleave_and_lapse_by_the_clock_of_the_log() {
    let line = |session, at, text| json!({"session": session, "role": "user", "content": text, "at": format!("2020-01-01T{at}+08:00")});
    let log = json!([
        line("a", "10:00", "用英文回答"),
        line("b", "10:01", "你好"),
        line("a", "10:02", "你好"),
        line("a", "11:00", "在吗")
    ]);
    let rows = Shell::new().pipe(log.to_string(), &["replay", "--jsonl"]).rows();
    assert_eq!(rows.iter().map(|row| each(&row["instructions"], "value").len()).collect::<Vec<_>>(), [1, 0, 1, 0]);
}

#[test]
fn a_sample_is_even_repeatable_and_in_order() {
    let messages: Vec<_> = (1..=200).map(|number| format!("第{number}句")).collect();
    let shell = Shell::new().with("chat", messages.join("\n"));
    let draw = |seed| -> Vec<usize> {
        let text = shell.run(&["replay", "--plain", "chat", "--sample", "20", "--seed", seed, NOW]).text();
        holds(&text, &["200 turns"]);
        text.lines().filter_map(|line| line.split_once(" user ")?.0.trim().parse().ok()).collect()
    };
    let drawn = draw("1");
    assert!(drawn.len() == 20 && drawn.is_sorted() && drawn[4] <= 100 && drawn[15] > 100, "{drawn:?}");
    assert_eq!(draw("1"), drawn);
    assert_ne!(draw("2"), drawn);
}

#[test]
fn watch_swaps_in_a_saved_pack_and_outlives_a_bad_one() {
    let shell = Shell::new().with("pets.toml", "");
    let mut replay = shell.converse(&["replay", "--plain", "--jsonl", "--watch", "--pack", "pets.toml", NOW]);
    replay.say("我对花生过敏");
    let mut actions = |text| each(&replay.say(text)["facts"], "action").join(" ");
    lacks(&actions("我要寄养小猫"), &["board"]);
    shell.write("pets.toml", "[words.verb]\nboard = \"寄养\"");
    holds(&actions("我要寄养小狗"), &["allergy", "board"]);
    shell.write("pets.toml", "[words.verb]\nboard = 寄养");
    holds(&actions("我要寄养兔子"), &["allergy", "board", "board"]);
    holds(&replay.end().stderr, &["reloaded", "pets.toml:2", "the old packs stay in use"]);
    shell.run(&["replay", "--watch"]).fails(2, &["--pack"]);
}

fn two_users() -> String {
    let reply = json!({"session": "s1", "user": "u2", "role": "assistant", "content": "抱歉，我不记得了"});
    let said = chat(&["用英文回答，我对花生过敏，电话13812345678"]);
    format!("{said}{}{reply}", said.replace("u1", "u2"))
}

#[test]
fn the_rollout_of_the_settings_decides_who_has_a_memory() {
    let staff = "[rollout]\nmode = 'allow_list'\nallow = ['u1']\n";
    let shell = Shell::new().with("chat", two_users()).with("staff.toml", staff);
    let rows = shell.run(&["replay", "chat", "--jsonl", "--state", "--config", "staff.toml", NOW]).rows();
    assert!(rows[0]["injected"].is_string() && rows[1]["injected"].is_null());
    lacks(rows[1]["state"].as_str().unwrap(), &["花生"]);

    shell.write("shadow.toml", format!("{staff}shadow = true"));
    let text = shell.run(&["replay", "chat", "--config", "shadow.toml", NOW]).text();
    holds(&text, &["user u1, in shadow", "+ learnt", "user u2, outside the rollout", "1 fact learnt"]);
    lacks(&text, &["【MEMORANDUM】", "13812345678"]);
}

#[test]
fn metrics_are_counted_by_arm_and_hold_no_message() {
    let shell = Shell::new().with("staff.toml", "rollout = { mode = 'allow_list', allow = ['u1'] }");
    let text = shell.pipe(two_users(), &["replay", "--metrics", "--config", "staff.toml", NOW]).text();
    for sample in [
        r#"beiwang_turns_total{arm="on"} 1"#,
        r#"beiwang_turns_total{arm="off"} 1"#,
        r#"beiwang_facts_total{arm="on"} 1"#,
        r#"beiwang_forgetful_replies_total{arm="off"} 1"#,
    ] {
        assert!(text.lines().any(|line| line == sample), "no {sample} in:\n{text}");
    }
    lacks(&text, &["花生", "13812345678", "u1"]);
}
