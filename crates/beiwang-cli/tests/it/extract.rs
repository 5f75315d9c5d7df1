use serde_json::json;

use crate::shell::{NOW, Shell, each, holds, lacks};

#[test]
fn json_lines_follow_the_contract() {
    let input = r#"{"text": "请把张三的预约时间改成明天下午三点", "now": "2026-12-25T10:00:00+08:00"}
{"text": "用英文回答，我的电话是13812345678"}
{"text": ""}"#;
    let rows = Shell::new().pipe(input, &["extract", "--jsonl"]).rows();
    assert_eq!(rows.len(), 3);
    let keys: Vec<_> = rows[2].as_object().unwrap().keys().collect();
    assert_eq!(keys, ["redacted", "pii", "entities", "facts", "instructions", "notes", "topics", "forget", "intent"]);
    assert_eq!(each(&rows[0]["entities"], "start"), ["", "2026-12-26T15:00:00"]);
    assert_eq!(each(&rows[0]["facts"], "subject"), ["张三"]);
    assert_eq!(each(&rows[1]["instructions"], "value"), ["英文"]);
    assert_eq!(rows[1]["pii"], json!([{"kind": "phone", "span": [11, 22]}]));
}

#[test]
fn a_person_gets_the_redacted_message_and_a_list() {
    let text = Shell::new().pipe("我对花生过敏，电话13812345678\n\n预算5000元\n", &["extract", "--plain", NOW]).text();
    holds(
        &text,
        &["我对花生过敏，电话[电话]", "dropped", "phone", "fact", "object 花生", "预算5000元", "money, 5000 CNY"],
    );
    lacks(&text, &["13812345678", "{"]);
}

#[test]
fn a_reply_keeps_its_line_and_instructs_nothing() {
    let input = r#"[{"role": "assistant", "content": "用英文回答"}, {"role": "user", "content": "用中文回答"}]"#;
    let rows = Shell::new().pipe(input, &["extract", "--jsonl"]).rows();
    assert_eq!(rows.iter().map(|row| each(&row["instructions"], "value")).collect::<Vec<_>>(), [vec![], vec!["中文"]]);
}

#[test]
fn now_and_timezone_say_which_day_tomorrow_is() {
    let shell = Shell::new().with("zone.toml", r#"timezone = "America/New_York""#);
    let tomorrow = |line: &str, options: &[&str]| {
        let rows =
            shell.pipe(line, &[&["extract", "--jsonl", "--now", "2026-12-25T20:00:00Z"], options].concat()).rows();
        rows[0]["entities"][0]["start"].as_str().unwrap()[..10].to_owned()
    };
    let undated = r#"{"text": "明天"}"#;
    assert_eq!(tomorrow(undated, &[]), "2026-12-27");
    assert_eq!(tomorrow(undated, &["--config", "zone.toml"]), "2026-12-26");
    assert_eq!(tomorrow(undated, &["--config", "zone.toml", "--timezone", "Asia/Tokyo"]), "2026-12-27");
    assert_eq!(tomorrow(r#"{"text": "明天", "now": "2026-03-01 23:30"}"#, &[]), "2026-03-02");
}
