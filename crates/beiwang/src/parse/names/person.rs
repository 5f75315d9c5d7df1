//! People. A false one becomes the subject of a fact, so a doubtful name is left alone.

use super::scorer::{self, UNSEEN};
use super::{Reader, is_word};
use crate::EntityKind;
use crate::lexicon::Hit;
use crate::parse::token::{Pos, Token};

// Costs, in the scorer's units.
/// That a word is a name at all.
const NAME: f32 = 6.5;
/// That a given name has one character rather than two.
const SHORT_GIVEN_NAME: f32 = 1.2;
/// That a surname which is nothing else stands with no name after it.
const STRAY_SURNAME: f32 = 12.5;
/// A character that costs more than this is seldom a word by itself.
const SELDOM_ALONE: f32 = 8.5;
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
const LABELLED: f32 = 4.0;
pub(super) const HINTED: f32 = 1.25;

impl Reader<'_> {
    /// The end of the person who starts with token `index`; `listed` if another comes just before.
    pub(super) fn person(&self, index: usize, listed: bool) -> Option<usize> {
        let (is, token) = (self.is, &self.tokens[index]);
        // 叫啥名 asks for one.
        if token.is(is.interrogative) {
            return None;
        }
        let mut end = None;
        for hit in self.hits.at(token.start) {
            let whole = || self.boundary(index, hit.end);
            // 陈列柜 is a thing, but 王国维 and 王子涵 are people.
            let no_name = || token.end > hit.end && scorer::given(self.text.char_at(hit.end - 1)) > LIKELY_GIVEN;

            let ends_there = |next: usize| {
                hit.word.len > 2 || self.tokens.get(next).is_none_or(|next| !is_word(next) || self.stray(next) == 0.0)
            };
            if hit.word.is(is.not_person) && (whole().is_some_and(ends_there) || no_name()) {
                return end;
            }
            let found = match () {
                () if hit.word.is(is.person) => whole().map(|_| hit.end),
                () if hit.word.is(is.nickname) => whole().filter(|&next| !self.is_noun(next)).map(|_| hit.end),
                () if hit.word.is(is.person_prefix) => {
                    self.prefixed(index, hit.end).or_else(|| self.pet_name(index, hit.end))
                }
                () if hit.word.is(is.surname) => {
                    let scored = self.titled(index, hit).or_else(|| self.full_name(index, hit, listed));
                    scored.max(self.announced(index, hit))
                }
                () => None,
            };
            end = end.max(found);
        }
        end.filter(|&end| !self.inside_transliteration(index, end))
            .max(self.transliterated(index, listed))
            .or_else(|| self.given_alone(index))
            .filter(|&end| !self.names_a_place(index, end))
    }

    pub(super) fn is_noun(&self, index: usize) -> bool {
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

    pub(super) fn is_everyday(&self, surname: &Hit) -> bool {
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
            // 一下 counts nothing.
            Some(token) if token.len() > 1 && self.text.char_before(token.end) == '下' => 0.0,
            Some(token) if token.is(is.before_measure) || token.pos == Pos::Numeral => -LABELLED,
            Some(token) if self.is_calling(token) => 2.0 * HINTED,
            _ => 0.0,
        }
    }

    /// 航天员, 艺术家, 工程师: a name often stands in apposition.
    fn is_calling(&self, token: &Token) -> bool {
        token.len() > 2 && token.pos == Pos::Noun && self.hits.ending(token.end, self.is.calling_suffix).is_some()
    }

    /// Whether the words from token `index` to `end` open a clause, and a predicate follows them.
    pub(super) fn is_subject(&self, index: usize, end: usize) -> bool {
        let opens = index == 0 || matches!(self.tokens[index - 1].pos, Pos::Mark | Pos::Space | Pos::Conjunction);
        let next = self.boundary(index, end).and_then(|next| self.tokens.get(next));
        let leads_on = |token: &Token| {
            matches!(token.pos, Pos::Verb | Pos::Adverb | Pos::Preposition | Pos::Entity(EntityKind::Time, _))
        };
        opens && next.is_some_and(leads_on)
    }

    pub(super) fn lead_out(&self, end: usize) -> f32 {
        let weight = |hit: &Hit| match hit.word {
            word if word.is(self.is.person_title) && word.len > 1 => LABELLED,
            word if word.is(self.is.speaks) && word.len > 1 => 2.0 * HINTED,
            word if word.is(self.is.after_person) || word.is(self.is.speaks) => HINTED,
            _ => 0.0,
        };
        self.hits.at(end).iter().map(weight).fold(0.0, f32::max)
    }

    /// 王老师, 李总.
    fn titled(&self, index: usize, surname: &Hit) -> Option<usize> {
        let end = self.whole_at(index, surname.end, self.is.person_title)?;
        let first = &self.tokens[index];
        // 施工, 向导.
        (first.end != end || first.len() > 2 || first.pos == Pos::PersonTag || !self.is_everyday(surname))
            .then_some(())?;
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
            // 施工 and 古董 are words, whatever they look like.
            (first.end != end || first.pos == Pos::PersonTag || self.is_named(index) || end > surname.end + 1)
                .then_some(())?;
            let subject = if self.is_subject(index, end) { HINTED } else { 0.0 };
            let name = NAME + self.surname_cost(surname) + self.given_cost(index, surname, end, lead_in)?;
            // Beside another name, the dictionary's tag can be believed.
            let believed = if listed && first.end == end && first.pos == Pos::PersonTag { LABELLED } else { 0.0 };
            let margin =
                self.as_words(index, surname, end)? + believed + lead_in + self.lead_out(end).max(subject) - name;
            (margin > MARGIN).then_some((end, margin))
        };
        let readings = [surname.end + 1, surname.end + 2].into_iter().filter_map(margin);
        readings.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(end, _)| end)
    }

    /// The cost of what lies between `surname` and `end` as a given name, if it could be one.
    fn given_cost(&self, index: usize, surname: &Hit, end: usize, lead_in: f32) -> Option<f32> {
        let is_one = |start, class| self.hits.exact(start, end).is_some_and(|word| word.is(class));
        if lead_in < LABELLED && is_one(end - 1, self.is.not_name_ending)
            || [self.is.particle, self.is.never_name_ending].iter().any(|&class| is_one(end - 1, class))
        {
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
            cost += if token.start == surname.start {
                self.opening(token, surname)
            } else {
                self.ordinary(token) + self.stray(token)
            };
            reached = token.end;
        }
        // A name that ends inside a word has to pay for the character that it leaves.
        let left_over = (reached > end).then(|| scorer::ordinary(self.text.folded(end..reached)) + HINTED);
        (reached >= end).then(|| cost - left_over.unwrap_or(0.0))
    }

    pub(super) fn ordinary(&self, token: &Token) -> f32 {
        scorer::ordinary(self.text.folded(token.range()))
    }

    /// The dictionary counts 婷 as a word, though it has met it only in names.
    fn stray(&self, token: &Token) -> f32 {
        let name_like =
            token.len() == 1 && self.ordinary(token) - scorer::given(self.text.char_at(token.start)) > LABELLED;
        if name_like { MARGIN } else { 0.0 }
    }

    /// The cost of the word that holds the surname, if it is no name.
    fn opening(&self, token: &Token, surname: &Hit) -> f32 {
        let everyday = self.is_everyday(surname);
        // Another pack's word is known to mean something else.
        let tagged = token.pos == Pos::PersonTag && !token.word.is_some_and(|word| word.whole);
        // The dictionary's frequency counts uses as a name too, and so says too much for the other side.
        let least = match token.end.saturating_sub(surname.end) {
            0 if !everyday && surname.word.len > 1 => STRAY_SURNAME + LABELLED,
            0 if !everyday => STRAY_SURNAME,
            0 if surname.word.value(self.is.surname) == Some("leading") => 10.0,
            // 罗 is seldom a word by itself, but 钱 is.
            0 if self.surname_cost(surname) <= COMMON && self.ordinary(token) > SELDOM_ALONE => 10.0,
            1 if tagged && !everyday && surname.word.value(self.is.surname) != Some("rare") => 23.0,
            1 if tagged && surname.word.value(self.is.surname) == Some("leading") => 18.5,
            2 if tagged && !everyday => 31.0,
            2 if tagged => 27.0,
            _ => 0.0,
        };
        self.ordinary(token).max(least)
    }
}
