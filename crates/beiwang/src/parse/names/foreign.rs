//! Transliterated names.

use super::person::{HINTED, MARGIN};
use super::{Reader, is_word, scorer};
use crate::parse::token::{Pos, Token};

/// These part a given name from a family name.
pub(super) const DOTS: [char; 3] = ['·', '•', '・'];
/// The most that the first character may cost, and one that is a word by itself.
pub(super) const FOREIGN_FIRST: f32 = 8.0;
const FOREIGN_ALONE: f32 = 7.0;
/// The mean cost of a character in a likely transliteration.
const FOREIGN_MEAN: f32 = 6.8;
const LONGEST_FOREIGN: usize = 20;
/// How many words after a subject its verb is looked for.
const LONGEST_CLAUSE: usize = 12;

impl Reader<'_> {
    /// 约翰·史密斯, or 史密斯 where a person is called for. Brands and drugs are spelt the same way.
    pub(super) fn transliterated(&self, index: usize, listed: bool) -> Option<usize> {
        let start = self.tokens[index].start;
        if !(listed || self.may_hold_foreign) || scorer::foreign(self.text.char_at(start)) > FOREIGN_FIRST {
            return None;
        }
        let mut end = start;
        let mut dotted = false;
        for token in self.tokens[index..].iter().take_while(|token| token.end - start <= LONGEST_FOREIGN) {
            if DOTS.contains(&self.text.char_at(token.start)) && token.start == end && end > start + 1 {
                continue;
            }
            // After a dot, any dictionary name will do.
            let after_dot = token.start > end && token.len() > 1 && token.pos == Pos::PersonTag;
            if !after_dot && !self.sounds_foreign(token) {
                break;
            }
            dotted |= token.start > end;
            end = token.end;
        }
        if end < start + 2 {
            return None;
        }
        let titled = self.whole_at(index, end, self.is.person_title).filter(|&title| title > end + 1);
        let patronymic = end - start > 3 && self.hits.ending(end, self.is.foreign_ending).is_some();
        let called_for = listed || patronymic || self.speaks(index, end) || self.lead_in(index) >= 2.0 * HINTED;
        let long = end - start > 2 || self.tokens[index].pos == Pos::PersonTag && self.tokens[index].end == end;
        (dotted || long && (called_for || titled.is_some())).then(|| titled.unwrap_or(end))
    }

    /// Whether the words from token `index` to `end` do what only people do, at once or later in their clause.
    fn speaks(&self, index: usize, end: usize) -> bool {
        let clause = self.tokens[index..].iter().take(LONGEST_CLAUSE).take_while(|token| token.pos != Pos::Mark);
        let later = || clause.filter(|token| token.start > end).any(|token| token.is(self.is.speaks));
        self.hits.longest(end, self.is.speaks).is_some()
            || end - self.tokens[index].start > 2 && self.is_subject(index, end) && later()
    }

    /// Whether what looks like a Chinese name is a piece of a longer foreign one: 冯德 of 冯德莱恩.
    pub(super) fn inside_transliteration(&self, index: usize, end: usize) -> bool {
        let foreign =
            self.text.chars()[self.tokens[index].start + 1..end].iter().all(|&c| scorer::foreign(c) <= FOREIGN_FIRST);
        let next = self.boundary(index, end).filter(|_| !self.tokens[index].is(self.is.person));
        let mut beside = [index.checked_sub(1), next].into_iter().flatten().filter_map(|at| self.tokens.get(at));
        foreign && beside.any(|token| token.pos != Pos::Verb && self.sounds_foreign(token))
    }

    fn sounds_foreign(&self, token: &Token) -> bool {
        let named = matches!(token.pos, Pos::PersonTag | Pos::PlaceTag) && !token.word.is_some_and(|word| word.whole);
        if !is_word(token) || token.len() > 1 && !named || token.is(self.is.region) {
            return false;
        }
        let cost: f32 = self.text.chars()[token.range()].iter().map(|&c| scorer::foreign(c)).sum();
        match token.len() {
            1 => cost < FOREIGN_ALONE && cost + MARGIN < self.ordinary(token),
            len => cost <= FOREIGN_MEAN * len as f32,
        }
    }
}
