//! What rows are found by. Terms are stored, so their hashes never change.

use super::{Key, Row, Stamp, Tag, digest};
use crate::Analyzer;
use crate::text::{fold_char, is_han};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(pub(super) u32);

impl Term {
    /// Every row has it.
    pub const ROW: Self = Self::number(1);
    pub const FACTS: Self = Self::number(2);
    pub const CRITICAL: Self = Self::number(3);
    /// The rows that say who the user is, or that someone asked to have remembered.
    pub const PROFILE: Self = Self::number(4);

    const fn number(number: u64) -> Self {
        Self((number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32)
    }

    fn named(parts: &[&str]) -> Self {
        Self(digest(parts) as u32)
    }

    pub fn key(key: Key) -> Self {
        Self::named(&["key", key.subject, key.slot, key.item])
    }

    /// A slot of one subject, or with none of any.
    pub fn slot(subject: &str, slot: &str) -> Self {
        Self::named(&["slot", subject, slot])
    }

    pub fn item(item: &str) -> Self {
        Self::named(&["item", item])
    }

    /// Whoever a fact is about, by the one name of their relation.
    pub fn subject(subject: &str) -> Self {
        Self::named(&["subject", subject])
    }

    pub fn theme(id: &str) -> Self {
        Self::named(&["theme", id])
    }

    /// The whole text of a note.
    pub fn sentence(text: &str) -> Self {
        Self::named(&["sentence", text])
    }

    /// The session that a fact ends with.
    pub fn holder(tag: Tag) -> Self {
        Self::number(1 << 60 | u64::from(tag))
    }

    /// The session that a row was said in.
    pub fn source(tag: Tag) -> Self {
        Self::number(2 << 60 | u64::from(tag))
    }

    /// The message that told of a change.
    pub fn change(born: Stamp) -> Self {
        Self::number(4 << 60 | u64::from(born))
    }

    /// A month that a row names.
    pub fn month(day: jiff::civil::Date) -> Self {
        Self::number(3 << 60 | u64::from(day.year() as u16) << 8 | day.month() as u64)
    }

    /// Calls `found` with each Han character of folded text, each pair of them, and each run of letters or of digits.
    fn of_text(text: &str, mut found: impl FnMut(Self, bool)) {
        let (mut before, mut run) = ('\0', None);
        for (at, c) in text.char_indices().chain([(text.len(), '\0')]) {
            let goes_on = c.is_ascii_digit() && before.is_ascii_digit() || is_letter(c) && is_letter(before);
            if !goes_on && let Some(start) = run.take() {
                found(Self::named(&[&text[start..at]]), false);
            }
            if is_han(c) {
                found(Self::number(c.into()), true);
                if is_han(before) {
                    found(Self::number(u64::from(before) << 21 | u64::from(c)), false);
                }
            } else if !goes_on && (c.is_ascii_digit() || is_letter(c)) {
                run = Some(at);
            }
            before = c;
        }
    }

    /// The terms that any row with this folded word has. Lone characters count only where there is nothing better.
    pub fn of_word(word: &str) -> smallvec::SmallVec<[Self; 4]> {
        let (mut long, mut lone) = (smallvec::SmallVec::new(), smallvec::SmallVec::new());
        Self::of_text(word, |term, is_lone| if is_lone { lone.push(term) } else { long.push(term) });
        if long.is_empty() { lone } else { long }
    }

    pub(super) fn of_row(row: &Row, analyzer: &Analyzer) -> Vec<Self> {
        let (text, themes) = (row.folded(), analyzer.themes());
        let mut terms = vec![Self::ROW, Self::source(row.source)];
        Self::of_text(&text, |term, _| terms.push(term));
        // Recall reads the same words of most rows, and so need not scan them again.
        let gist = row.whole_gist(analyzer).filter(|gist| *gist.folded == *text.trim_end());
        let own = gist.map_or_else(|| themes.of(text.trim_end()), |gist| gist.wide_themes(analyzer).into());
        terms.extend(own.into_iter().map(|theme| Self::theme(themes.id(theme))));
        terms.extend(row.note.as_ref().map(|note| Self::sentence(&note.text)));
        terms.extend(row.days().into_iter().flatten().map(Self::month));
        terms.extend(row.turns().then(|| Self::change(row.born)));
        terms.extend(row.pinned.then_some(Self::PROFILE));
        for entry in &row.facts {
            let key = Key::of(&entry.fact);
            terms.extend([Self::FACTS, Self::key(key), Self::slot(key.subject, key.slot), Self::slot("", key.slot)]);
            terms.extend([Self::item(key.item), Self::subject(analyzer.relation(key.subject).unwrap_or(key.subject))]);
            terms.extend(themes.named(key.slot).map(|theme| Self::theme(themes.id(theme))));
            terms.extend(entry.holder.map(Self::holder));
            terms.extend(entry.is_critical().then_some(Self::CRITICAL));
            terms.extend(entry.is_vital().then_some(Self::PROFILE));
        }
        terms.sort_unstable();
        terms.dedup();
        terms
    }
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !is_han(c)
}

impl Row {
    /// All the words that it can be found by, folded.
    pub fn folded(&self) -> String {
        let mut text = String::with_capacity(128);
        let lines = self.facts.iter().map(|entry| entry.fact.predicate_line());
        for words in [self.speaker.as_deref(), self.note.as_ref().map(|note| &*note.text)].into_iter().flatten() {
            text.extend(words.chars().filter_map(fold_char).chain(['\n']));
        }
        lines.for_each(|line| text.extend(line.chars().filter_map(fold_char).chain(['\n'])));
        text
    }

    /// The first and the last day that it names.
    pub fn days(&self) -> Option<[jiff::civil::Date; 2]> {
        let of_facts = || self.facts.iter().find_map(|entry| entry.fact.days());
        self.note.as_ref().and_then(|note| note.days).or_else(of_facts)
    }
}
