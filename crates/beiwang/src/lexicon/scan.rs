//! One pass of the automaton over a message, which every stage then reads.

use aho_corasick::Anchored;
use aho_corasick::automaton::Automaton;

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
        let joined = |at| text.char_before(at).is_ascii_lowercase() && text.char_at(at).is_ascii_lowercase();
        let automaton = &self.automaton;
        let mut state = automaton.start_state(Anchored::No).expect("an NFA supports unanchored search");
        let mut hits = Vec::with_capacity(text.len() + 8);
        let mut classes = ClassSet::default();
        for end in 1..=text.len() {
            for byte in text.folded(end - 1..end).bytes() {
                state = automaton.next_state(Anchored::No, state, byte);
            }
            if !automaton.is_match(state) || joined(end) {
                continue;
            }
            for index in 0..automaton.match_len(state) {
                let word = &self.words()[automaton.match_pattern(state, index).as_usize()];
                let start = end - word.len;
                if !joined(start) {
                    classes.extend(&word.classes);
                    hits.push(Hit { start, end, word });
                }
            }
        }
        hits.sort_unstable_by_key(|hit| (hit.start, std::cmp::Reverse(hit.end)));
        let mut first = Vec::with_capacity(text.len() + 2);
        for (index, hit) in hits.iter().enumerate() {
            first.resize(hit.start + 1, index as u32);
        }
        first.resize(text.len() + 2, hits.len() as u32);
        Hits { hits, first, classes }
    }
}

impl<'l> Hits<'l> {
    pub fn all(&self) -> &[Hit<'l>] {
        &self.hits
    }

    /// Whether the message has any word of `class`, so that a stage can be skipped.
    pub fn any(&self, class: Class) -> bool {
        self.classes.contains(class)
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
        self.at(start).iter().find(|hit| hit.word.is(class)).copied()
    }

    /// The longest word of `class`, of up to eight characters, that ends at `end`.
    pub fn ending(&self, end: usize, class: Class) -> Option<Hit<'l>> {
        let near = self.within(end.saturating_sub(8)..end);
        near.iter().find(|hit| hit.end == end && hit.word.is(class)).copied()
    }

    /// The word that covers exactly `start..end`.
    pub fn exact(&self, start: usize, end: usize) -> Option<&'l Word> {
        self.at(start).iter().find(|hit| hit.end == end).map(|hit| hit.word)
    }
}
