use serde_json::json;

use crate::shell::{NOW, Shell, chat, example, holds, lacks};

#[test]
fn the_page_shows_spans_changes_and_memoranda_and_fetches_nothing() {
    let shell = Shell::new();
    holds(
        &shell.run(&["replay", &example("tutoring.jsonl"), "--html", "review.html"]).text(),
        &["12 turns", "review.html"],
    );
    let page = shell.read("review.html");
    holds(
        &page,
        &[
            "<b>12</b> turns",
            r#"<mark class="fact""#,
            ">learnt<",
            "【MEMORANDUM】",
            ">conflict<",
            ">replaced<",
            "</html>",
        ],
    );
    assert_eq!(page.matches(r#"<article class="turn "#).count(), 12);
    lacks(&page, &["<script", "src=", "href=", "url(", "@import", "110101190001011236"]);
}

#[test]
fn text_stays_text_and_identifiers_are_nowhere() {
    let markup = r#""><img src=x onerror=f()></pre>"#;
    let line = |role, text: String| json!({"session": markup, "user": "13812345678", "role": role, "content": text});
    let log = json!([
        line("user", format!("以后叫我<b>老板。{markup} 我的邮箱是a.b@example.com")),
        line("assistant", format!("{markup} 已记录您的电话13900001111")),
        line("system", "密码是abc12345".to_owned()),
    ]);
    let shell = Shell::new().with("13812345678.json", log.to_string());
    shell.run(&["replay", "13812345678.json", "--html", "review.html", NOW]).text();
    let page = shell.read("review.html");
    assert_eq!(page.matches("&lt;img src=x").count(), 3, "{page}");
    lacks(&page, &["<img", "<b>老板", "13812345678", "a.b@example.com", "13900001111", "abc12345"]);
}

#[test]
fn a_sample_says_that_it_is_one() {
    let shell = Shell::new();
    shell.run(&["replay", &example("tutoring.jsonl"), "--html", "review.html", "--sample", "3"]).text();
    let page = shell.read("review.html");
    holds(&page, &["<b>12</b> turns", "A sample of 3 turns", "tutoring.jsonl, line "]);
    assert_eq!(page.matches("<article").count(), 3);
}

#[test]
fn neither_a_slip_nor_a_bad_log_overwrites_anything() {
    let log = chat(&["你好"]);
    let shell = Shell::new().with("chat.jsonl", &log).with("review.html", "earlier");
    shell.run(&["replay", "--html", "chat.jsonl"]).fails(2, &["chat.jsonl", "replay LOG --html"]);
    shell.pipe(format!("{log}oops"), &["replay", "--html", "review.html"]).fails(3, &["line 2"]);
    shell.run(&["replay", "chat.jsonl", "--html", "absent/review.html"]).fails(2, &["folder does not exist"]);
    assert_eq!((shell.read("chat.jsonl"), shell.read("review.html")), (log, "earlier".to_owned()));
}
