//! The message as the readers of values see it, and the small steps that they all take.

use std::ops::Range;

use jiff::civil::DateTime;

use super::vocabulary::{Table, Vocabulary};
use crate::lexicon::{Class, Hit, Hits};
use crate::parse::Found;
use crate::parse::segment::JIEBA;
use crate::text::{Text, is_han};

/// How many characters on each side the dictionary is shown.
const WINDOW: usize = 4;

pub(super) struct Scanner<'a> {
    pub words: &'a Vocabulary,
    pub text: &'a Text<'a>,
    pub hits: &'a Hits<'a>,
    pub now: DateTime,
    /// The end of the last value or idiom. No reading reaches back past it.
    pub floor: usize,
    pub found: Vec<Found>,
}

/// A word as the dictionary cuts it.
pub(super) struct Piece {
    pub range: Range<usize>,
    /// The first letter of its tag: `n` for a noun, `m` for a number.
    pub tag: char,
}

impl Scanner<'_> {
    pub fn char(&self, at: usize) -> char {
        self.text.char_at(at)
    }

    /// The position after `at`, if one of `chars` stands there.
    #[inline]
    pub fn eat(&self, at: usize, chars: &str) -> Option<usize> {
        let c = self.char(at);
        chars.chars().any(|wanted| wanted == c).then(|| at + 1)
    }

    /// Steps over one of `chars`, if it is there.
    #[inline]
    pub fn skip(&self, at: usize, chars: &str) -> usize {
        self.eat(at, chars).unwrap_or(at)
    }

    #[inline]
    pub fn skip_spaces(&self, at: usize) -> usize {
        self.skip(self.skip(at, " "), " ")
    }

    pub fn skip_spaces_back(&self, at: usize) -> usize {
        at - (self.floor..at).rev().take(2).take_while(|&at| self.char(at) == ' ').count()
    }

    /// The end of the longest word of `class` at `at`.
    #[inline]
    pub fn word(&self, at: usize, class: Class) -> Option<usize> {
        self.hits.longest(at, class).map(|hit| hit.end)
    }

    /// The meaning and the end of the longest word of `table` at `at`.
    #[inline]
    pub fn look_up<'t, T>(&self, at: usize, table: &'t Table<T>) -> Option<(&'t T, usize)> {
        let hit = self.hits.longest(at, table.class)?;
        Some((table.get(hit.word)?, hit.end))
    }

    /// The longest word of `class` that ends at `end`.
    pub fn ending(&self, end: usize, class: Class) -> Option<Hit<'_>> {
        self.hits.ending(end, class)
    }

    /// The start of a word of `class` that ends at `end` and may join a value.
    pub fn word_before(&self, end: usize, class: Class) -> Option<usize> {
        let start = self.ending(end, class)?.start;
        (start >= self.floor && !self.splits_word(start)).then_some(start)
    }

    /// As [`word_before`](Self::word_before), with the word's meaning.
    pub fn look_back<'t, T>(&self, end: usize, table: &'t Table<T>) -> Option<(&'t T, usize)> {
        let start = self.word_before(end, table.class)?;
        Some((table.get(self.hits.exact(start, end)?)?, start))
    }

    /// The position after the 到 or the dash of a range.
    pub fn range_link(&self, at: usize) -> Option<usize> {
        let end = self.eat(self.skip_spaces(at), "到至-~")?;
        Some(self.skip_spaces(self.skip(end, "-")))
    }

    /// Whether a cut before `at` would go through a word, as it would at 明天 in 说明天气.
    pub fn splits_word(&self, at: usize) -> bool {
        self.word_across(at).is_some()
    }

    /// Whether `start..end` is only the head of a word, as 前 is in 三点前台见.
    pub fn opens_word(&self, start: usize, end: usize) -> bool {
        self.word_across(end).is_some_and(|word| word.range.start >= start)
    }

    /// The dictionary word that a cut before `at` would go through.
    pub fn word_across(&self, at: usize) -> Option<Piece> {
        if at <= self.floor || !is_han(self.char(at)) || !is_han(self.text.char_before(at)) {
            return None;
        }
        if self.hits.exact(at - 1, at + 1).is_some_and(|word| word.is(self.words.not_a_word)) {
            return None;
        }
        let window = at.saturating_sub(WINDOW).max(self.floor)..(at + WINDOW).min(self.text.len());
        // A few look-ups settle most boundaries for less than cutting the window costs.
        let mut near = [(1, 1), (2, 1), (1, 2), (2, 2), (3, 1)].into_iter();
        let listed = near.any(|(left, right)| {
            at >= window.start + left
                && at + right <= window.end
                && JIEBA.has_word(self.text.folded(at - left..at + right))
        });
        listed.then(|| self.piece(window, at)).flatten().filter(|piece| piece.range.start < at)
    }

    /// Whether a noun starts at `at`.
    pub fn noun_at(&self, at: usize) -> bool {
        is_han(self.char(at))
            && self.piece(at..(at + WINDOW).min(self.text.len()), at).is_some_and(|piece| piece.tag == 'n')
    }

    fn piece(&self, window: Range<usize>, at: usize) -> Option<Piece> {
        let tags = JIEBA.tag(self.text.folded(window.clone()), false);
        let tag = tags.iter().find(|tag| window.start + tag.end > at)?;
        Some(Piece { range: window.start + tag.start..window.start + tag.end, tag: tag.tag.chars().next()? })
    }

    /// Whether `range` is only a part of some pack's term, as 二次 is of 二次函数.
    pub fn within_term(&self, range: &Range<usize>) -> bool {
        let near = self.hits.within(range.start.saturating_sub(WINDOW).max(self.floor)..range.start + 1);
        near.iter().any(|hit| hit.word.whole && hit.end >= range.end && hit.word.len > range.len())
    }
}
