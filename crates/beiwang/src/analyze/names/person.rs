//! People. A false one becomes the subject of a fact, so a doubtful name is left alone.

use super::scorer::{self, UNSEEN};
use super::{Reader, is_word};
use crate::analyze::token::{Pos, Token};
use crate::lexicon::Hit;

// Costs, in the scorer's units.
/// That a word is a name at all.
const NAME: f32 = 6.5;
/// That a given name has one character rather than two.
const SHORT_GIVEN_NAME: f32 = 1.2;
/// That a surname which is nothing else stands with no name after it.
const STRAY_SURNAME: f32 = 12.5;
/// The third son and his like: 张三, 陈七.
const BIRTH_ORDER: f32 = 5.5;
/// A given name that a pack lists.
const LISTED_GIVEN_NAME: f32 = 6.5;
/// That the second character repeats the first: 王丽丽.
const REPEATED: f32 = 4.0;
/// That the last character is not the verb, or the next name's surname, which it looks like.
const OTHER_USE: f32 = 3.0;
/// A character that costs less than this is at home in a given name.
const LIKELY_GIVEN: f32 = 8.0;
/// A surname among the commonest ten, the next seventy or so, the next hundred, and the rest.
const LEADING: f32 = 3.2;
const COMMON: f32 = 5.0;
const UNCOMMON: f32 = 6.7;
const RARE: f32 = 8.5;
/// How much cheaper than the ordinary words a name must be.
pub(super) const MARGIN: f32 = 2.0;

// What the words around a name add to its case.
pub(super) const LABELLED: f32 = 4.0;
const HINTED: f32 = 1.25;

impl Reader<'_> {
    /// The end of the person who starts with token `index`; `listed` if another comes just before.
    pub(super) fn person(&self, index: usize, listed: bool) -> Option<usize> {
        let (is, token) = (self.is, &self.tokens[index]);
        let mut end = None;
        for hit in self.hits.at(token.start) {
            let whole = || self.boundary(index, hit.end);
            if hit.word.is(is.not_person) && whole().is_some() {
                return end;
            }
            let found = match () {
                () if hit.word.is(is.person) => whole().map(|_| hit.end),
                () if hit.word.is(is.nickname) => whole().filter(|&next| !self.is_noun(next)).map(|_| hit.end),
                () if hit.word.is(is.person_prefix) => self.prefixed(index, hit.end),
                () if hit.word.is(is.surname) => self.titled(index, hit).or_else(|| self.full_name(index, hit, listed)),
                () => None,
            };
            end = end.max(found);
        }
        end.max(self.transliterated(index, listed)).filter(|&end| !self.names_a_place(index, end))
    }

    fn is_noun(&self, index: usize) -> bool {
        self.tokens.get(index).is_some_and(|token| token.pos == Pos::Noun)
    }

    /// 张自忠路 is a street, and 金晖酒店 a hotel.
    fn names_a_place(&self, index: usize, end: usize) -> bool {
        let next = self.boundary(index, end).and_then(|next| self.tokens.get(next));
        next.is_some_and(|token| token.is(self.is.landmark_suffix) && token.pos != Pos::Verb)
            || self.hits.longest(end, self.is.venue).is_some()
    }

    fn surname_cost(&self, surname: &Hit) -> f32 {
        match surname.word.value(self.is.surname) {
            Some("leading") => LEADING,
            Some("common") => COMMON,
            Some("rare") => RARE,
            _ => UNCOMMON,
        }
    }

    fn is_everyday(&self, surname: &Hit) -> bool {
        surname.word.is(self.is.surname_noun) || surname.word.is(self.is.surname_verb)
    }

    /// What the word before token `index` says for a person there.
    pub(super) fn lead_in(&self, index: usize) -> f32 {
        let (is, start) = (self.is, self.tokens[index].start);
        let before = index.checked_sub(1).map(|index| &self.tokens[index]);
        let titled = before
            .is_some_and(|token| self.hits.ending(token.end, is.person_title).is_some_and(|title| title.word.len > 1));
        match before {
            _ if titled || self.follows(start, is.name_label) => LABELLED,
            Some(token) if token.is(is.before_person) || self.text.char_before(token.end) == '给' => HINTED,
            Some(token) if token.is(is.before_measure) || token.pos == Pos::Numeral => -LABELLED,
            _ => 0.0,
        }
    }

    fn lead_out(&self, end: usize) -> f32 {
        let hinted =
            self.hits.at(end).iter().any(|hit| hit.word.is(self.is.after_person) || hit.word.is(self.is.speaks));
        if hinted { HINTED } else { 0.0 }
    }

    /// 小李, 老周.
    fn prefixed(&self, index: usize, at: usize) -> Option<usize> {
        let surname = self.hits.longest(at, self.is.surname)?;
        let next = self.boundary(index, surname.end)?;
        let context = self.lead_in(index) + self.lead_out(surname.end);
        let sure = match surname.word.value(self.is.surname) {
            Some("rare") => false,
            Some("leading") if !self.is_noun(next) => true,
            _ if self.is_everyday(&surname) => context > 0.0 && !self.is_noun(next),
            _ => true,
        };
        let titled = || self.whole_at(index, surname.end, self.is.person_title);
        (sure && context >= 0.0).then(|| titled().unwrap_or(surname.end))
    }

    /// 王老师, 李总.
    fn titled(&self, index: usize, surname: &Hit) -> Option<usize> {
        let end = self.whole_at(index, surname.end, self.is.person_title)?;
        let (lead_in, short) = (self.lead_in(index), end - surname.end == 1);
        let doubtful = surname.word.is(self.is.surname_verb) || short && self.surname_cost(surname) > COMMON;
        let sure = match () {
            () if doubtful => lead_in > 0.0 || !short && index == 0 && self.lead_out(end) > 0.0,
            () => lead_in >= 0.0 || !self.is_everyday(surname),
        };
        sure.then_some(end)
    }

    /// A surname with the given name, of one character or two, that beats the ordinary words by most.
    fn full_name(&self, index: usize, surname: &Hit, listed: bool) -> Option<usize> {
        let first = &self.tokens[index];
        if first.end > surname.end && first.pos != Pos::PersonTag && first.len() > 2 {
            return None;
        }
        let lead_in = if listed { LABELLED } else { self.lead_in(index) };
        let margin = |end: usize| {
            let name = NAME + self.surname_cost(surname) + self.given_cost(index, surname, end, lead_in)?;
            let margin = self.as_words(index, surname, end)? + lead_in + self.lead_out(end) - name;
            (margin > MARGIN).then_some((end, margin))
        };
        let readings = [surname.end + 1, surname.end + 2].into_iter().filter_map(margin);
        readings.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(end, _)| end)
    }

    /// The cost of what lies between `surname` and `end` as a given name, if it could be one.
    fn given_cost(&self, index: usize, surname: &Hit, end: usize, lead_in: f32) -> Option<f32> {
        let is_one = |start, class| self.hits.exact(start, end).is_some_and(|word| word.is(class));
        if lead_in < LABELLED && is_one(end - 1, self.is.not_name_ending) {
            return None;
        }
        let cost = match *self.text.chars().get(surname.end..end)? {
            ['三' | '四' | '五' | '六' | '七' | '八' | '九'] if self.surname_cost(surname) <= COMMON => {
                BIRTH_ORDER
            }
            [only] => scorer::given(only) + SHORT_GIVEN_NAME,
            _ if is_one(surname.end, self.is.given_name) => LISTED_GIVEN_NAME,
            [first, second] => {
                let last = self.tokens[index..].iter().take(4).find(|token| token.range() == (end - 1..end));
                let acts = last.is_some_and(|token| matches!(token.pos, Pos::Verb | Pos::Adverb | Pos::Preposition));
                let next_name = self.hits.longest(end - 1, self.is.surname).is_some_and(|next| {
                    !self.is_everyday(&next) && scorer::given(self.text.char_at(end)) < LIKELY_GIVEN
                });
                let second = if first == second { REPEATED } else { scorer::given(second) };
                scorer::given(first) + second + if acts || next_name { OTHER_USE } else { 0.0 }
            }
            _ => return None,
        };
        let hopeless = self.is_everyday(surname) && scorer::given(self.text.char_at(surname.end)) >= UNSEEN;
        (!hopeless).then_some(cost)
    }

    /// The cost of reading from token `index` to `end` as the words that segmentation found.
    fn as_words(&self, index: usize, surname: &Hit, end: usize) -> Option<f32> {
        let mut cost = 0.0;
        let mut reached = 0;
        for token in self.tokens[index..].iter().take_while(|token| token.start < end) {
            if !is_word(token) || token.end > end + 1 {
                return None;
            }
            cost += if token.start == surname.start { self.opening(token, surname) } else { self.ordinary(token) };
            reached = token.end;
        }
        // A name that ends inside a word has to pay for the character that it leaves.
        let left_over = (reached > end).then(|| scorer::ordinary(self.text.folded(end..reached)) + HINTED);
        (reached >= end).then(|| cost - left_over.unwrap_or(0.0))
    }

    pub(super) fn ordinary(&self, token: &Token) -> f32 {
        scorer::ordinary(self.text.folded(token.range()))
    }

    /// The cost of the word that holds the surname, if it is no name.
    fn opening(&self, token: &Token, surname: &Hit) -> f32 {
        let everyday = self.is_everyday(surname);
        // Another pack's word is known to mean something else.
        let tagged = token.pos == Pos::PersonTag && !token.word.is_some_and(|word| word.whole);
        // The dictionary's frequency counts uses as a name too, and so says too much for the other side.
        let least = match token.end.saturating_sub(surname.end) {
            0 if !everyday => STRAY_SURNAME,
            0 if surname.word.value(self.is.surname) == Some("leading") => 10.0,
            1 if tagged && !everyday => 23.0,
            1 if tagged && surname.word.value(self.is.surname) == Some("leading") => 18.5,
            2 if tagged && !everyday => 31.0,
            2 if tagged => 27.0,
            _ => 0.0,
        };
        self.ordinary(token).max(least)
    }
}
