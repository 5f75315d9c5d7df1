//! One pass of the automaton over a message, which every stage then reads.

use super::automaton::NONE;
use super::gate::{Gate, Gates, Opened};
use super::{Class, ClassSet, Lexicon, Word};
use crate::text::Text;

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
}

#[derive(Clone, Copy, Debug)]
struct Position {
    /// The index of the first hit that starts here or later.
    first: u32,
    /// The row of gates that the words here open.
    row: u32,
}

impl Lexicon {
    pub fn scan(&self, text: &Text) -> Hits<'_> {
        let joined = |at| text.char_at(at).is_ascii_lowercase() && text.char_before(at).is_ascii_lowercase();
        let words = self.words();
        let mut hits = Vec::with_capacity(text.len() * 3 / 2 + 4);
        let mut classes = ClassSet::default();
        // Until the hits are counted, `first` holds the longest word that starts there.
        let mut positions = vec![Position { first: NONE, row: 0 }; text.len() + 2];
        self.automaton.find_longest(text.chars(), positions[..text.len()].iter_mut().map(|at| &mut at.first));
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
        Hits { hits, positions, gates: &self.gates, classes }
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
