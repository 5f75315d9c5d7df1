use unicode_width::UnicodeWidthStr;

use crate::shell::{NOW, Shell, holds, lacks};

#[test]
fn each_step_is_shown() {
    let text = Shell::new().run(&["explain", NOW, "请把张三的预约时间改成明天下午三点，以后用英文回答"]).text();
    holds(
        &text,
        &["Words", "张三/@person", "Entities", "from 2026-12-26 15:00", "Facts", "by the rule", "action modify"],
    );
    holds(&text, &["Instructions", "by the rule", "language 英文", "Intent", "command"]);
}

#[test]
fn underlines_stand_beneath_their_words() {
    let text = Shell::new().run(&["explain", NOW, "ok😀电话13812345678，iPhone预算5000元"]).text();
    let lines: Vec<_> = text.lines().collect();
    for (words, stroke, label) in [("[电话]", "x", "phone"), ("5000元", "^", "money")] {
        let column = lines[1][..lines[1].find(words).unwrap()].width();
        let underline = format!(" {} {label}", stroke.repeat(words.width()));
        assert_eq!(lines[2..].iter().find_map(|line| line.find(&underline)), Some(column - 1), "{text}");
    }
}

#[test]
fn it_says_why_nothing_was_kept() {
    let text =
        Shell::new().pipe("花生会过敏吗？如果我有钱。书上写着“用英文回答”。密码是abc12345\n", &["explain"]).text();
    holds(&text, &["No fact", "花生会过敏吗", "a question", "如果我有钱", "a supposition"]);
    holds(&text, &["No fact", "“用英文回答”", "own word", "[密码]", "a personal identifier"]);
    lacks(&text, &["abc12345", "Instructions", "Facts"]);
}

#[test]
fn classes_come_from_the_loaded_packs() {
    let shell = Shell::new().with("pets.toml", "[words.pet]\n\"猫\" = \"猫咪 喵星人\"");
    holds(
        &shell.run(&["explain", "--classes", "--pack", "pets.toml", "喵星人"]).text(),
        &["Words", "喵星人", "pet:猫"],
    );
}
