//! What any good command does.

use std::io::Read;

use crate::shell::{NOW, Run, Shell, chat, each, holds};

#[test]
fn help_has_examples() {
    let shell = Shell::new();
    for command in ["", "replay", "extract", "explain", "lint", "lexicon check", "lexicon mine", "user", "pending"] {
        let arguments: Vec<_> = command.split_whitespace().chain(["--help"]).collect();
        holds(&shell.run(&arguments).text(), &["Usage:", "Examples:", &format!("beiwang {command}")]);
    }
    assert_eq!(shell.run(&["--version"]).text().trim(), concat!("beiwang ", env!("CARGO_PKG_VERSION")));
}

#[test]
fn exit_codes_tell_usage_from_input() {
    let shell = Shell::new().with("typo.toml", "\narbitraton = \"strict\"");
    shell.run(&[]).fails(2, &["Usage:"]);
    shell.run(&["replay", "--arbitration", "newest"]).fails(2, &["latest", "hybrid", "strict"]);
    shell.run(&["replay", "--now", "tomorrow"]).fails(2, &["--now", "not a time"]);
    shell.run(&["replay", "--timezone", "Beijing"]).fails(2, &["Beijing", "Asia/Shanghai"]);
    shell.run(&["replay", "--config", "typo.toml"]).fails(2, &["typo.toml", "2", "arbitraton"]);
    shell.run(&["replay", "absent.jsonl"]).fails(3, &["absent.jsonl"]);
}

#[test]
fn files_and_standard_input_are_read_in_order() {
    let shell = Shell::new().with("first", "一").with("last", "三");
    let rows = shell.pipe("二", &["extract", "--plain", "--jsonl", "first", "-", "last"]).rows();
    assert_eq!(each(&rows.into(), "redacted"), ["一", "二", "三"]);
}

#[test]
fn each_message_is_answered_before_the_next_arrives() {
    let mut extract = Shell::new().converse(&["extract", "--jsonl"]);
    assert_eq!(extract.say(r#"{"text": "一"}"#)["redacted"], "一");
    assert_eq!(extract.say(r#"[{"text": "二"},"#)["redacted"], "二");
    assert_eq!(extract.say(r#"{"text": "三"}]"#)["redacted"], "三");
    extract.end().text();
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let shell = Shell::new().with("log", "我的预算是5000元\n我的预算是6000元\n".repeat(5000));
    for command in [&["extract"][..], &["replay"], &["replay", "--jsonl"]] {
        let mut child = shell.command(&[command, &["--plain", "log"]].concat()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let run = Run::of(child);
        assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let shell = Shell::new();
    let full = std::fs::File::create("/dev/full").unwrap();
    Run::of(shell.command(&["explain", "你好"]).stdout(full).spawn().unwrap()).fails(4, &["cannot write"]);
}

#[test]
fn no_escape_from_a_message_an_id_or_a_file_name_is_printed() {
    let escapes = "\u{1b}]0;x\u{7}\u{9b}2J\u{202e}\u{8}\u{7f}";
    let log = chat(&[&format!("以后叫我{escapes}老板，我要寄养{escapes}小猫")]).replace("s1", r"s\u001b[2J");
    let shell = Shell::new().with("log", log).with("memo", format!("1. 请{escapes}回答"));
    for arguments in [
        &["replay", "log", "--verbose"][..],
        &["replay", "log", "--jsonl", "--state"],
        &["extract", "log"],
        &["extract", "log", "--jsonl"],
        &["explain", escapes],
        &["lexicon", "mine", "log", "--min-count", "1"],
        &["lint", "memo"],
        &["replay", escapes],
        &["replay", "--now", escapes],
    ] {
        // With colour forced nothing is stripped on the way out, as on a terminal.
        let run = Run::of(shell.command(&[arguments, &[NOW]].concat()).env("CLICOLOR_FORCE", "1").spawn().unwrap());
        let printed = without_colour(&(run.stdout + &run.stderr));
        assert!(
            !printed.is_empty()
                && !printed.contains(|c: char| c != '\n'
                    && (c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'))),
            "{arguments:?}: {printed:?}"
        );
    }
}

fn without_colour(text: &str) -> String {
    let mut pieces = text.split("\u{1b}[");
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |plain, piece| match piece.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('m') {
        Some(rest) => plain + rest,
        None => plain + "\u{1b}[" + piece,
    })
}

#[test]
fn the_licences_of_what_is_linked_are_printed() {
    let text = Shell::new().run(&["licenses"]).text();
    for part in ["- ring v", "- encoding_rs v", "UNICODE LICENSE", "Redistribution and use", "Sun Junyi"] {
        holds(&text, &[part]);
    }
}
