//! Random strings of the words that values, names, identifiers and clauses are read with.

use beiwang::{Analyzer, Settings, Time};
use once_cell::sync::Lazy;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const PACKS: [&str; 5] = [
    include_str!("../../../../lexicons/numbers.toml"),
    include_str!("../../../../lexicons/times.toml"),
    include_str!("../../../../lexicons/names.toml"),
    include_str!("../../../../lexicons/privacy.toml"),
    include_str!("../../../../lexicons/grammar.toml"),
];
/// What the readers look for by the character.
const CHARACTERS: &str = "0123456789零一二两三五九十百千万亿半几多廿初第每隔差上下这的个年月日号点分周天块米到之小老叫·-~/.:,@#*+( \n\"《kwq";
const NUMBERS: &[&str] =
    &["12", "24", "29", "31", "99", "127", "2027", "9999", "20270229", "999999999999999", "13800138000"];
const CLOCKS: &[&str] =
    &["2026-12-25T10:00:00+08:00", "2028-02-29T23:59:59-11:00", "1970-01-01T00:00:00Z", "9998-12-30T00:00:00Z"];

static ANALYZER: Lazy<Analyzer> = Lazy::new(|| Analyzer::new(&Settings::default()).unwrap());

fn piece() -> impl Strategy<Value = String> {
    let words = |pack: &'static str| {
        let lines = pack.lines().filter(|line| !line.starts_with('#'));
        select(lines.flat_map(|line| line.split([' ', '"'])).filter(|word| !word.is_ascii()).collect::<Vec<_>>())
            .prop_map(String::from)
    };
    prop_oneof![
        8 => select(CHARACTERS.chars().collect::<Vec<_>>()).prop_map(String::from),
        1 => select(NUMBERS).prop_map(String::from),
        1 => words(PACKS[0]),
        3 => words(PACKS[1]),
        1 => words(PACKS[2]),
        1 => words(PACKS[3]),
        4 => words(PACKS[4]),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(20_000) })]

    #[test]
    fn entities_are_in_order_and_hold_the_users_words(pieces in prop::collection::vec(piece(), 1..10), now in select(CLOCKS)) {
        let message = pieces.concat();
        let analysis = ANALYZER.analyze(&message, now.parse::<Time>().unwrap()).unwrap();
        let mut reached = 0;
        for entity in &analysis.entities {
            let (start, end) = (entity.span().start(), entity.span().end());
            prop_assert!(reached <= start && start < end);
            prop_assert_eq!(message.chars().take(end).skip(start).collect::<String>(), entity.text());
            prop_assert!(entity.min().zip(entity.max()).is_none_or(|(min, max)| min <= max));
            reached = end;
        }
    }
}

/// A reader that looks before or after its word meets the edge of the message here.
#[test]
fn every_word_is_read_alone_and_before_a_particle() {
    let packs = beiwang_lexicons::CORE.iter().chain(beiwang_lexicons::DOMAINS);
    let words =
        packs.flat_map(|pack| pack.toml.split([' ', '"', '\n'])).filter(|word| word.len() <= 6 && !word.is_ascii());
    for word in std::collections::BTreeSet::from_iter(words) {
        for message in ["", "吗", "了"].map(|particle| format!("{word}{particle}")) {
            let facts = ANALYZER.analyze(&message, Time::now()).unwrap().facts;
            assert!(facts.iter().all(|fact| fact.span().end() <= message.chars().count()), "{message}");
        }
    }
}
