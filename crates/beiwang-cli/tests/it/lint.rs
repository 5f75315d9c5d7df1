use crate::shell::{NOW, Shell, chat, holds};

#[test]
fn faults_are_listed_by_file_and_line_and_fail_the_run() {
    let shell = Shell::new().with("memo.txt", "\u{feff}【MEMORANDUM】\r\n1. 请用中文回答\r\n3. 不生成代码\r\n");
    let run = shell.run(&["lint", "memo.txt"]).fails(1, &[]);
    holds(&run.stdout, &["memo.txt:2: error:", "[weak_word]", "memo.txt:3: error:", "[numbering]", "2 errors"]);
    let run = shell.run(&["lint", "memo.txt", "--jsonl"]).fails(1, &[]);
    holds(&run.stdout, &[r#"{"problem":"weak_word""#, "\n", r#"{"problem":"numbering""#]);
}

#[test]
fn our_own_memorandum_passes() {
    let shell = Shell::new();
    let rows = shell.pipe(chat(&["请务必用中文回答，不要生成代码，我是高中生"]), &["replay", "--jsonl"]).rows();
    holds(&shell.pipe(rows[0]["injected"].as_str().unwrap(), &["lint"]).text(), &["0 errors"]);
}

#[test]
fn a_system_prompt_is_checked_against_pins_and_a_stored_session() {
    let shell = Shell::new().with("prompt.txt", "你是物理老师。\n用专业术语回答。");
    let lint = |options: &[&str]| shell.run(&[&["lint", "--system", "prompt.txt", NOW], options].concat());
    holds(&lint(&[]).text(), &["prompt.txt:2: warning:", "[changeable_rule]", "0 errors"]);
    holds(&lint(&["--pin", "用通俗语言回答"]).fails(1, &[]).stdout, &["prompt.txt:2: error:", "[contradiction]"]);
    shell.pipe(chat(&["以后用通俗语言回答"]), &["replay", "--store=sqlite:m.db", NOW]).text();
    holds(&lint(&["--store=sqlite:m.db", "--user=u1", "--session=s1"]).fails(1, &[]).stdout, &["[contradiction]"]);
}
