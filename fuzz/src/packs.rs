//! A generated pack, whole or damaged. One that loads then reads messages made of its own words.

use std::fmt::Write;

use arbitrary::Unstructured;
use beiwang::{Analyzer, ErrorKind, Settings};

use crate::text::{below, message, pick, word};
use crate::{Verdict, options, promises};

/// Loading is slow beside reading, so each pack is given many messages.
const MESSAGES: usize = 200;
const WORDS: &[&str] = &["甲", "乙丙", "丁", "我", "的", "不", "用", "要", "abc", "7"];
#[rustfmt::skip]
const ATOMS: &[&str] = &[
    "<mine>", "<speaker>", "<negator>", "<@time>", "<@money>", "<@number>", "<@han>", "<@noun>", "<@quote>", "..3", "1..9",
    "!甲", "!<mine>", "^", "$",
];
#[rustfmt::skip]
const GIVES: &[&str] = &[
    "fact = { slot = 'mine' }", "fact = { slot = 'mine', attribute = '甲', denies = true }", "fact = { slot = 'budget' }",
    "instruction = { group = 'requirement', value = '{object}', needs = 'standing' }",
    "instruction = { group = 'length', value = '{object}', text = '用{object}', slot = '{object}' }",
    "instruction = { group = 'prohibition', value = '{object}', needs = 'task' }", "forget = { scope = 'all' }",
];
#[rustfmt::skip]
const TRAITS: &[&str] = &[
    "task = true", "single = true", "stative = true", "alone = true", "seeks = true", "placed = true", "counted = true",
    "terms = 'mine'", "after = 'be have'", "say = '是'", "expects = 'money'", "change = 'corrects'", "object = 'target'",
];
const CLASSES: &[&str] = &["mine", "kin", "negator", "particle", "want", "de", "belonging", "locative", "reply_thing"];

fn pattern(bytes: &mut Unstructured, depth: usize) -> String {
    match below(bytes, if depth == 0 { 2 } else { 5 }) {
        0 => pick(bytes, WORDS).into(),
        1 => pick(bytes, ATOMS).into(),
        2 => format!("{} {}", pattern(bytes, depth - 1), pattern(bytes, depth - 1)),
        3 => format!("({}|{})", pattern(bytes, depth - 1), pattern(bytes, depth - 1)),
        _ => format!("({} {}){}", pick(bytes, WORDS), pattern(bytes, depth - 1), pick(bytes, &["?", "*", "+"])),
    }
}

fn pack(bytes: &mut Unstructured) -> Result<String, std::fmt::Error> {
    let mut pack = String::from("[words]\n");
    for class in CLASSES {
        writeln!(pack, "{class} = {:?}", [pick(bytes, WORDS), word(bytes)])?;
    }
    writeln!(pack, "verb = {{ mine = '{}' }}\nattribute = {{ mine = '{}' }}", pick(bytes, WORDS), pick(bytes, WORDS))?;
    pack += "[slots.mine]\n";
    TRAITS.iter().filter(|_| below(bytes, 3) == 2).try_for_each(|line| writeln!(pack, "{line}"))?;
    for number in 0..=below(bytes, 6) {
        let parts = [pattern(bytes, 2), pick(bytes, WORDS).into(), pattern(bytes, 3), pattern(bytes, 1)];
        let [before, trigger, object, after] = parts;
        writeln!(
            pack,
            "[[rule]]\nname = 'r{number}'\npattern = '({before})? {trigger} {{object: {object}}} ({after})?'"
        )?;
        writeln!(pack, "{}\nmatch = ['甲']\nignore = ['乙']", pick(bytes, GIVES))?;
    }
    if below(bytes, 4) == 3 {
        let (at, _) = pack.char_indices().nth(below(bytes, pack.chars().count())).unwrap_or_default();
        pack.insert_str(
            at,
            pick(bytes, &["(", ")", "{", "}", "<", "|", "*", "\\", "'", "\n", "..999", "!", "\u{200b}"]),
        );
    }
    Ok(pack)
}

pub fn check(bytes: &[u8]) -> Verdict {
    let (whole, bytes) = (bytes, &mut Unstructured::new(bytes));
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    std::fs::write(&file, pack(bytes).expect("a string takes any text")).expect("a temporary file");
    let mut settings = Settings::from_toml("domains = []").expect("valid settings");
    settings.packs.push(file.path().into());
    let analyzer = match Analyzer::new(&settings) {
        Ok(analyzer) => analyzer,
        Err(error) => {
            assert_eq!(error.kind(), ErrorKind::InvalidPack, "{error}");
            return Verdict::Refused;
        }
    };
    for start in 0..MESSAGES.min(whole.len()) {
        let bytes = &mut Unstructured::new(&whole[start..]);
        let mut text: String = (0..=below(bytes, 8)).map(|_| pick(bytes, WORDS)).collect();
        text.extend((start % 4 == 0).then(|| message(bytes)));
        let now = options().now.expect("the clock is set");
        promises::fits_its_message(&analyzer.analyze(&text, now).expect("any text is read"), &text);
    }
    Verdict::Accepted
}
