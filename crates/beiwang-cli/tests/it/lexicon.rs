use encoding_rs::GBK;

use crate::shell::{NOW, Shell, each, holds, lacks};

const PACK: &str = r#"[words]
pet = "猫 狗"

[[rule]]
name = "pet.adopted"
pattern = "领养了 {object: <pet>}"
fact = { slot = "pet" }
match = ["我领养了猫"]
ignore = ["怎么领养猫"]
"#;

#[test]
fn check_runs_the_examples_of_a_pack_however_it_was_saved() {
    let shell =
        Shell::new().with("pets.toml", PACK).with("notepad.toml", format!("\u{feff}{}", PACK.replace('\n', "\r\n")));
    let examples = |packs: &[&str]| -> usize {
        let text = shell.run(&[&["lexicon", "check"], packs].concat()).text();
        text.split(' ').nth(1).unwrap().parse().unwrap()
    };
    let bundled = examples(&[]);
    assert_eq!([examples(&["pets.toml"]), examples(&["notepad.toml"])], [bundled + 2; 2]);
}

#[test]
fn check_names_the_file_the_line_and_the_cause() {
    for (right, wrong, words) in [
        ("我领养了猫", "我收留了猫", ["pets.toml:8", "does not match"]),
        ("怎么领养猫", "我领养了狗", ["pets.toml:9", "must ignore"]),
        ("<pet>", "<pets>", ["pets.toml:6", "pets"]),
        ("ignore =", "ignores =", ["pets.toml:9", "ignores"]),
        (r#""猫 狗""#, "“猫 狗”", ["pets.toml:2", "U+201C"]),
        ("pet = ", "pet =\u{a0}", ["pets.toml:2", "U+00A0"]),
        (r#"["我领养了猫"]"#, r#"["我领养了猫"，"我领养了狗"]"#, ["pets.toml:8", "U+FF0C"]),
    ] {
        Shell::new()
            .with("pets.toml", PACK.replace(right, wrong))
            .run(&["lexicon", "check", "pets.toml"])
            .fails(1, &words);
    }
    let shell = Shell::new().with("gbk.toml", GBK.encode(PACK).0);
    shell.run(&["lexicon", "check", "gbk.toml"]).fails(1, &["gbk.toml", "UTF-8"]);
    shell.run(&["extract", "--pack", "absent.toml"]).fails(2, &["absent.toml"]);
}

#[test]
fn packs_load_beside_or_instead_of_the_bundled_ones() {
    let shell = Shell::new().with("app/pets.toml", PACK).with("app/own.toml", "domains = []\npacks = [\"pets.toml\"]");
    let objects = |options: &[&str]| {
        let rows = shell.pipe("我领养了猫，头痛", &[&["extract", "--plain", "--jsonl"], options].concat()).rows();
        each(&rows[0]["facts"], "object").join(" ")
    };
    assert_eq!(objects(&["--pack", "app/pets.toml"]), "猫 头痛");
    assert_eq!(objects(&["--config", "app/own.toml"]), "猫");
}

#[test]
fn mine_prints_a_pack_that_loads_and_teaches_its_verbs() {
    let log = "我要寄养小猫13812345678\n我想寄养一只狗\n帮我购买猫粮\n我想购买狗粮\n我想寄养兔子\n帮我驯化鹦鹉\n";
    let shell = Shell::new().with("log", log);
    let pack = shell.run(&["lexicon", "mine", "--plain", "log"]).text();
    holds(&pack, &["6 messages", "# 寄养: 3 messages", "我要寄养小猫[电话]", "我想寄养一只狗"]);
    lacks(&pack, &["13812345678", "# 购买", "驯化"]);
    holds(
        &shell.run(&["lexicon", "mine", "--plain", "log", "--min-count", "1"]).text(),
        &["# 寄养", "# 驯化: 1 message"],
    );

    shell.write("mined.toml", pack);
    let rows = shell.run(&["extract", "--plain", "--jsonl", "--pack", "mined.toml", NOW, "log"]).rows();
    assert_eq!((each(&rows[4]["facts"], "action"), each(&rows[4]["facts"], "object")), (vec!["寄养"], vec!["兔子"]));
    lacks(&shell.run(&["lexicon", "mine", "--plain", "log", "--pack", "mined.toml"]).text(), &["寄养"]);
}
