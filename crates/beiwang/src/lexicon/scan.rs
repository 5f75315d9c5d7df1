//! One pass of the automaton over a message, which every stage then reads.

use std::cell::OnceCell;

use super::finder::Finder;
use super::gate::{Gate, Gates, Opened};
use super::rule::RuleSet;
use super::{Class, ClassSet, Lexicon, Vocabulary, Word};
use crate::Result;
use crate::text::Text;

/// The id of no word.
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit<'l> {
    pub start: usize,
    pub end: usize,
    pub word: &'l Word,
}

/// Every place where a word of the lexicon stands, overlaps included.
///
/// They are ordered by start, and the longest comes first. A Latin word never matches inside a
/// longer run of letters.
#[derive(Debug)]
pub(crate) struct Hits<'l> {
    hits: Vec<Hit<'l>>,
    /// One for each character, and two for the end.
    positions: Vec<Position>,
    gates: &'l Gates,
    classes: ClassSet,
    /// The rules that could match anywhere, once a stage has asked.
    pub(super) possible: OnceCell<RuleSet>,
}

#[derive(Clone, Copy, Debug)]
struct Position {
    /// The index of the first hit that starts here or later.
    first: u32,
    /// The row of gates that the words here open.
    row: u32,
}

impl Vocabulary {
    /// The finder of the words, by id. Also links each word to the longest one that it starts with.
    pub(super) fn finder(&mut self) -> Result<Finder> {
        for word in &mut self.words {
            let mut prefixes = word.text.char_indices().rev().map(|(end, _)| &word.text[..end]);
            word.shorter = prefixes.find_map(|prefix| self.ids.get(prefix).copied()).unwrap_or(NONE);
        }
        Finder::of(self.words.iter().map(|word| word.text.as_str()))
    }
}

impl Lexicon {
    pub fn scan(&self, text: &Text) -> Hits<'_> {
        let joined = |at| text.char_at(at).is_ascii_lowercase() && text.char_before(at).is_ascii_lowercase();
        let words = self.words();
        let mut hits = Vec::with_capacity(text.len() * 3 / 2 + 4);
        let mut classes = ClassSet::default();
        // Until the hits are counted, `first` holds the longest word that starts there.
        let mut positions = vec![Position { first: NONE, row: 0 }; text.len() + 2];
        // Matches come in the order of their ends, so the last one from each start is the longest.
        self.finder.each(text.chars().iter().copied(), |end, id| positions[end - words[id].len].first = id as u32);
        for (start, position) in positions.iter_mut().enumerate() {
            let longest = std::mem::replace(&mut position.first, hits.len() as u32);
            position.row = words.get(longest as usize).map_or(0, |word| word.row);
            for word in Word::with_shorter(words, longest) {
                if word.listed && !joined(start) && !joined(start + word.len) {
                    classes.extend(&word.classes);
                    hits.push(Hit { start, end: start + word.len, word });
                }
            }
        }
        Hits { hits, positions, gates: &self.gates, classes, possible: OnceCell::new() }
    }
}

impl<'l> Hits<'l> {
    pub fn all(&self) -> &[Hit<'l>] {
        &self.hits
    }

    /// Whether the message has any word of `class`, so that a stage can be skipped.
    #[inline]
    pub fn any(&self, class: Class) -> bool {
        self.classes.contains(class)
    }

    #[inline]
    pub fn any_of(&self, classes: &ClassSet) -> bool {
        self.classes.meets(classes)
    }

    /// The hits of `class`, in order.
    #[inline]
    pub fn of(&self, class: Class) -> impl DoubleEndedIterator<Item = &Hit<'l>> + Clone {
        let hits = if self.any(class) { self.all() } else { &[] };
        hits.iter().filter(move |hit| hit.word.is(class))
    }

    /// Every position of the message.
    pub(super) fn extent(&self) -> std::ops::Range<usize> {
        0..self.positions.len()
    }

    /// The gates that the words which start within `range` open.
    #[inline]
    pub(super) fn opened(&self, range: std::ops::Range<usize>) -> Opened {
        self.gates.opened_by(self.positions.get(range).unwrap_or_default().iter().map(|position| position.row))
    }

    #[inline]
    pub(super) fn opens(&self, at: usize, gate: Gate) -> bool {
        self.positions.get(at).is_some_and(|position| self.gates.opens(position.row, gate))
    }

    /// The hits that start within `range`.
    #[inline]
    pub fn within(&self, range: std::ops::Range<usize>) -> &[Hit<'l>] {
        match (self.positions.get(range.start), self.positions.get(range.end)) {
            (Some(from), Some(to)) => self.hits.get(from.first as usize..to.first as usize).unwrap_or_default(),
            _ => &[],
        }
    }

    /// The hits that start at `start`, longest first.
    #[inline]
    pub fn at(&self, start: usize) -> &[Hit<'l>] {
        self.within(start..start + 1)
    }

    /// The longest word of `class` that starts at `start`.
    #[inline]
    pub fn longest(&self, start: usize, class: Class) -> Option<Hit<'l>> {
        self.any(class).then(|| self.at(start))?.iter().find(|hit| hit.word.is(class)).copied()
    }

    /// The longest word of `class`, of up to eight characters, that ends at `end`.
    #[inline]
    pub fn ending(&self, end: usize, class: Class) -> Option<Hit<'l>> {
        let near = self.any(class).then(|| self.within(end.saturating_sub(8)..end))?;
        near.iter().find(|hit| hit.end == end && hit.word.is(class)).copied()
    }

    /// The word that covers exactly `start..end`.
    #[inline]
    pub fn exact(&self, start: usize, end: usize) -> Option<&'l Word> {
        self.at(start).iter().find(|hit| hit.end == end).map(|hit| hit.word)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::lexicon::Source;

    proptest! {
        #[test]
        fn finds_every_word_longest_first(words in prop::collection::btree_set("[1!é预算😂]{1,4}", 0..24), text in "[1!é预算😂 ]{0,24}") {
            let listed: Vec<&str> = words.iter().map(String::as_str).collect();
            let pack = Source::new("test".into(), format!("[cues]\nany = '{}'", listed.join(" ")));
            let lexicon = Lexicon::compile(&[pack]).unwrap();
            let hits = lexicon.scan(&Text::new(&text));
            for (at, (byte, _)) in text.char_indices().enumerate() {
                let expected = words.iter().rev().filter(|word| text[byte..].starts_with(*word));
                prop_assert!(hits.at(at).iter().map(|hit| hit.word.text.as_str()).eq(expected));
            }
        }
    }
}
