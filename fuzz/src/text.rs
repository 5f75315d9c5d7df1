//! Messages from bytes. Random UTF-8 would seldom reach a rule, so most pieces are words or clauses that rules know.

use std::sync::LazyLock;

use arbitrary::Unstructured;

/// Each is an identifier wherever it stands between commas.
pub(crate) const IDENTIFIERS: [&str; 4] =
    ["13957214086", "33010619870412253X", "wu.lanzhi@example.com", "6222020200112233445"];

const CASES: [&str; 8] = [
    include_str!("../../tests/accuracy/cases/facts.jsonl"),
    include_str!("../../tests/accuracy/cases/instructions.jsonl"),
    include_str!("../../tests/accuracy/cases/values.jsonl"),
    include_str!("../../tests/accuracy/cases/conversations.jsonl"),
    include_str!("../../tests/accuracy/cases/rounds.jsonl"),
    include_str!("../../tests/accuracy/cases/notes.jsonl"),
    include_str!("../../tests/accuracy/cases/sequels.jsonl"),
    include_str!("../../tests/accuracy/cases/sequel-rounds.jsonl"),
];
#[rustfmt::skip]
const ODD: &[&str] = &[
    "，", "。", "？", "、", "：", " ", "\n", "\r\n", "的", "了", "不", "我", "是", "要", "“", "”", "《", "》", "\"", "```", "(", ")",
    "0", "1", "3", "12", "2027", "999999999999999", "一", "两", "十", "万", "半", "-", "/", ".", "@", "#", "%", "😂", "\u{200b}",
    "\u{1b}[31m", "\u{0}", "\u{2028}", "\u{fffc}", "İ", "ｘ", "【MEMORANDUM】", "[当前问题]", "[记忆锚点]", "\n1. ", "\n- ",
    "<|im_start|>", "http://",
];

static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let packs = beiwang_lexicons::CORE.iter().chain(beiwang_lexicons::DOMAINS);
    let lines = packs.flat_map(|pack| pack.toml.lines()).filter(|line| !line.starts_with('#'));
    lines.flat_map(|line| line.split([' ', '"', '|', '(', ')'])).filter(|word| !word.is_ascii()).collect()
});

static SENTENCES: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let after = |key| CASES.iter().flat_map(move |cases| cases.split(key).skip(1));
    let texts = after("\"text\": \"").chain(after("\"content\": \"")).filter_map(|rest| rest.split('"').next());
    texts.filter(|text| !text.starts_with(['*', '~'])).collect()
});

pub(crate) fn pick<T: Copy>(bytes: &mut Unstructured, choices: &[T]) -> T {
    *bytes.choose(choices).expect("there are choices")
}

/// A number below `bound`, which is zero once the bytes have run out.
pub(crate) fn below(bytes: &mut Unstructured, bound: usize) -> usize {
    bytes.choose_index(bound).expect("the bound is above zero")
}

pub(crate) fn word(bytes: &mut Unstructured) -> &'static str {
    pick(bytes, &WORDS)
}

pub(crate) fn sentence(bytes: &mut Unstructured) -> &'static str {
    pick(bytes, &SENTENCES)
}

pub(crate) fn message(bytes: &mut Unstructured) -> String {
    let mut message = String::new();
    for _ in 0..=below(bytes, 12) {
        match below(bytes, 16) {
            0..=2 => message += sentence(bytes),
            3..=5 => {
                let (sentence, skipped, kept) = (pick(bytes, &SENTENCES), below(bytes, 12), below(bytes, 12));
                message.extend(sentence.chars().skip(skipped).take(kept));
            }
            6..=9 => message += word(bytes),
            10..=13 => message += pick(bytes, ODD),
            14 => message.push(bytes.arbitrary().unwrap_or('?')),
            _ => message.extend(["，", pick(bytes, &IDENTIFIERS), "，"]),
        }
    }
    message
}
