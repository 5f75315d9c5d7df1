//! One pass of the automaton over a message, which every stage then reads.

use super::automaton::NONE;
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
    /// For each position, the index of the first hit that starts there or later.
    first: Vec<u32>,
    classes: ClassSet,
}

impl Lexicon {
    pub fn scan(&self, text: &Text) -> Hits<'_> {
        let joined = |at| text.char_at(at).is_ascii_lowercase() && text.char_before(at).is_ascii_lowercase();
        let words = self.words();
        let mut hits = Vec::with_capacity(text.len() * 3 / 2 + 4);
        let mut classes = ClassSet::default();
        // Each entry holds the longest word at its position, until that word's hit takes its place.
        let mut first = vec![NONE; text.len() + 2];
        self.automaton.find_longest(text.chars(), &mut first);
        for (start, entry) in first.iter_mut().enumerate() {
            let mut id = std::mem::replace(entry, hits.len() as u32);
            while let Some(word) = words.get(id as usize) {
                if !joined(start) && !joined(start + word.len) {
                    classes.extend(&word.classes);
                    hits.push(Hit { start, end: start + word.len, word });
                }
                id = word.shorter;
            }
        }
        Hits { hits, first, classes }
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

    /// The hits that start within `range`.
    #[inline]
    pub fn within(&self, range: std::ops::Range<usize>) -> &[Hit<'l>] {
        match (self.first.get(range.start), self.first.get(range.end)) {
            (Some(&from), Some(&to)) if from <= to => &self.hits[from as usize..to as usize],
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
