//! The simplified form of each Han character. A few have two, and their neighbours decide.

use std::ops::RangeInclusive;

use foldhash::HashMap;
use hanconv::RawDictionary;
use once_cell::sync::Lazy;

use super::Sieve;

const HAN: RangeInclusive<char> = '\u{3400}'..='\u{9fff}';
/// A constant, so that the crate's other dictionaries, of a megabyte, are not linked in.
const SIMPLIFIED: &str = RawDictionary::TSCharacters.text();

/// Whether `c` is a Han character in everyday use.
pub(crate) fn is_han(c: char) -> bool {
    HAN.contains(&c)
}

/// As [`char::is_alphanumeric`], which searches a table for each Han character.
#[inline]
pub(crate) fn is_alphanumeric(c: char) -> bool {
    matches!(c, '\u{4e00}'..='\u{9fff}') || c != '。' && c.is_alphanumeric()
}

pub(super) static SCRIPT: Lazy<Script> = Lazy::new(Script::load);

pub(super) struct Script {
    /// For every character in [`HAN`], its usual form, and whether it has another.
    forms: Vec<(char, bool)>,
    others: HashMap<char, Others>,
    /// Stops the characters that always fold to themselves. They are most, and this table stays in the cache.
    pub may_change: Sieve,
}

#[derive(Default)]
struct Others {
    /// Its form in each of these words.
    words: HashMap<[char; 2], char>,
    /// Its form elsewhere in traditional text.
    traditional: Option<char>,
}

fn index(c: char) -> usize {
    (c as usize).wrapping_sub(*HAN.start() as usize)
}

impl Script {
    fn load() -> Self {
        let first = |word: &str| word.chars().next().expect("no entry is empty");
        let may_change = Sieve::of(|c| !is_han(c) && !matches!(c, ' '..='@' | '['..='~' | '。' | '、'));
        let mut script = Self { forms: HAN.map(|c| (c, false)).collect(), others: HashMap::default(), may_change };
        let entries = SIMPLIFIED.lines().filter_map(|line| line.split_once('\t'));
        for (from, to) in entries.filter(|(from, _)| is_han(first(from))) {
            script.forms[index(first(from))].0 = first(to);
            script.may_change.admit(first(from));
        }
        for line in beiwang_lexicons::SCRIPT.lines().filter(|line| !line.starts_with('#')) {
            let [from, to, when, ref words @ ..] = line.split(' ').collect::<Vec<_>>()[..] else { continue };
            let (from, to) = (first(from), first(to));
            script.may_change.admit(from);
            if when == "always" {
                script.forms[index(from)].0 = to;
                continue;
            }
            script.forms[index(from)].1 = true;
            let others = script.others.entry(from).or_default();
            others.traditional = others.traditional.or((when == "traditional").then_some(to));
            others.words.extend(words.iter().map(|word| ([first(word), word.chars().last().unwrap_or(from)], to)));
        }
        script
    }

    /// The usual form of `c`, and whether it has another.
    #[inline]
    pub fn form(&self, c: char) -> (char, bool) {
        self.forms.get(index(c)).copied().unwrap_or((c, false))
    }

    pub fn is_traditional(&self, text: &str) -> bool {
        text.chars().any(|c| self.form(c).0 != c)
    }

    /// The other form of the character at `byte`, if it has that form there.
    pub fn other_form(&self, text: &str, byte: usize, is_traditional: impl FnOnce() -> bool) -> Option<char> {
        let mut rest = text[byte..].chars();
        let c = rest.next()?;
        let others = self.others.get(&c)?;
        let usual = |c: Option<char>| self.form(c.unwrap_or_default()).0;
        let pairs = [[usual(text[..byte].chars().next_back()), c], [c, usual(rest.next())]];
        let listed = pairs.iter().find_map(|pair| others.words.get(pair).copied());
        listed.or_else(|| others.traditional.filter(|_| is_traditional()))
    }
}
