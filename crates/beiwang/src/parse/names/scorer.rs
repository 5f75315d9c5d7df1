//! What it costs to read some characters as a name, or as ordinary words.
//!
//! A cost is -ln(probability), so costs add up and the cheaper reading is the likelier.

use foldhash::HashMap;
use once_cell::sync::Lazy;

use crate::parse::segment::JIEBA;

/// The cost of a character that no name in the dictionary has.
pub(super) const UNSEEN: f32 = 12.0;
/// The logarithm of the sum of the dictionary's frequencies.
const DICTIONARY_TOTAL: f32 = 17.9;

#[derive(Clone, Copy)]
struct Costs {
    given: f32,
    foreign: f32,
}

static CHARACTERS: Lazy<HashMap<char, Costs>> = Lazy::new(|| {
    let mut table = HashMap::default();
    for row in include_str!("characters.txt").lines().filter(|row| !row.starts_with('#')) {
        let [kind, cost, characters] = row.split(' ').collect::<Vec<_>>()[..] else {
            unreachable!("a row of the bundled table has three fields")
        };
        let cost = cost.parse().expect("a cost in the bundled table is a number");
        for c in characters.chars() {
            let costs = table.entry(c).or_insert(Costs { given: UNSEEN, foreign: UNSEEN });
            *(if kind == "given" { &mut costs.given } else { &mut costs.foreign }) = cost;
        }
    }
    table
});

/// Reads the table now, so that the first message does not wait for it.
pub(super) fn load() {
    Lazy::force(&CHARACTERS);
}

/// The cost of `c` in a given name.
pub(super) fn given(c: char) -> f32 {
    CHARACTERS.get(&c).map_or(UNSEEN, |costs| costs.given)
}

/// The cost of `c` in a transliterated name.
pub(super) fn foreign(c: char) -> f32 {
    CHARACTERS.get(&c).map_or(UNSEEN, |costs| costs.foreign)
}

/// The cost of `word` in running text.
pub(super) fn ordinary(word: &str) -> f32 {
    DICTIONARY_TOTAL - (JIEBA.suggest_freq(word) as f32).ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_is_cheapest_where_it_belongs() {
        assert!(given('婷') < ordinary("婷") && given('婷') < foreign('婷'));
        assert!(foreign('斯') < given('斯'));
        assert!(ordinary("的") < given('的'));
    }
}
