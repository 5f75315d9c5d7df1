//! Values that need no label, because the assistant has just asked for them.

use std::ops::Range;

use super::Find;
use super::detector::Detector;
use super::digits::digit;
use super::request::{Wanted, ends_clause};
use super::secret::LONGEST_READ;
use crate::PiiKind;
use crate::lexicon::Hit;
use crate::text::{MASK, is_han};

/// The longest password or security answer in words, in bytes.
const LONGEST_WORDS: usize = 56;

/// What is looked for, in order, and the kind that it is dropped as.
const KINDS: [(Wanted, PiiKind); 14] = [
    (Wanted::Password, PiiKind::Password),
    (Wanted::Answer, PiiKind::Password),
    (Wanted::Code, PiiKind::Password),
    (Wanted::Key, PiiKind::Password),
    (Wanted::Biometric, PiiKind::Biometric),
    (Wanted::IdCard, PiiKind::IdCard),
    (Wanted::BankCard, PiiKind::BankCard),
    (Wanted::Phone, PiiKind::Phone),
    (Wanted::Passport, PiiKind::Passport),
    (Wanted::Plate, PiiKind::Plate),
    (Wanted::Email, PiiKind::Email),
    (Wanted::Address, PiiKind::Address),
    (Wanted::Handle, PiiKind::Digits),
    (Wanted::Restated, PiiKind::Password),
];

impl Detector<'_> {
    /// Adds the values that answer the open request. Plain words can, if the message `has_no_other` identifier.
    pub(super) fn answers(&self, finds: &mut Vec<Find>, has_no_other: bool) {
        for value in self.values(0..self.text.len()) {
            let fitting = KINDS.iter().find(|(wanted, _)| wanted.by(self.asked) && self.fits(*wanted, &value));
            let is_bare = || !self.text.char_before(value.start).is_alphabetic() && self.has_digit(value.clone());
            let is_other = || self.is_something_else(&value) || self.is_known_name(&value) && !is_bare();
            if let Some(&(_, kind)) = fitting.filter(|_| !is_other()) {
                finds.push(Find { range: value, kind });
            }
        }
        if finds.is_empty() && has_no_other {
            finds.extend(self.answer_in_words().map(|range| Find { range, kind: PiiKind::Password }));
        }
    }

    /// The values that start within `range`.
    pub(super) fn values(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut at = range.start;
        std::iter::from_fn(move || {
            let value =
                (at..range.end.min(self.text.len())).map(|at| self.value(at)).find(|value| !value.is_empty())?;
            at = value.end;
            Some(value)
        })
    }

    /// What is typed or dictated from `start`, with the gaps between its groups: 48 27, 四八二七, X 7 K 9.
    pub(super) fn value(&self, start: usize) -> Range<usize> {
        let is_part = |at| at < start + LONGEST_READ && (self.is_typed(at) || digit(self.text.char_at(at)).is_some());
        let is_mark = |c| matches!(c, ',' | '.' | ';' | '?' | ':' | '"' | '\'' | '(' | ')');
        if !is_part(start) || is_mark(self.text.char_at(start)) {
            return start..start;
        }
        let mut end = start;
        loop {
            let group = end;
            end += (end..).take_while(|&at| is_part(at)).count();
            let next = (end + 1..).take(5).take_while(|&at| is_part(at)).count();
            let digits = digit(self.text.char_before(end)).is_some() && digit(self.text.char_at(end + 1)).is_some();
            let joins = match self.text.char_at(end) {
                ' ' => digits && (1..=4).contains(&next) || end - group == 1 && next == 1,
                ',' | '、' => digits && end - group <= 2 && next == end - group,
                _ => false,
            };
            if !joins || next > 1 && self.has_unit(end + 1 + next) {
                break;
            }
            end += 1;
        }
        // The 一 of 4827一直不对 is a word's.
        let is_stray =
            end - start > 1 && is_han(self.text.char_before(end)) && self.text.char_before(end - 1).is_ascii();
        end -= usize::from(is_stray && is_han(self.text.char_at(end)));
        start..self.skip_back(end, end - start, is_mark)
    }

    fn fits(&self, wanted: Wanted, value: &Range<usize>) -> bool {
        let chars = &self.text.chars()[value.clone()];
        let digits = chars.iter().filter(|&&c| digit(c).is_some()).count();
        let letters = chars.iter().filter(|c| c.is_ascii_lowercase()).count();
        let len = digits + letters;
        // A word with no digit is taken only from Chinese text, or when it is all that its clause holds.
        let is_set_off = |c: char| !c.is_ascii_alphanumeric();
        let stands_out = digits > 0
            || is_set_off(self.text.char_before(self.skip_back(value.start, 1, |c| c == ' ')))
                && is_set_off(self.text.char_at(self.past_space(value.end)))
            || self.label(value.start, self.is.label_link).is_some();
        // Only a secret is worth dropping from the middle of a phrase, or when it is as round as a price.
        let is_led =
            !is_han(self.text.char_before(value.start)) || self.label(value.start, self.is.label_link).is_some();
        stands_out
            && (wanted.is_secret() || is_led || !self.is_round(value))
            && (digits > 0 || is_led || self.closes(value.end))
            && match wanted {
                Wanted::Password | Wanted::Answer => len >= 3 && chars.len() >= 4,
                Wanted::Code => digits >= 3 || (4..=24).contains(&len),
                Wanted::Key | Wanted::Biometric => len >= 8,
                Wanted::IdCard | Wanted::BankCard | Wanted::Phone | Wanted::Passport => digits >= 3 && len >= 4,
                Wanted::Plate => digits >= 2 && len >= 5,
                Wanted::Email | Wanted::Handle => len >= 4 && !Wanted::Allowed.by(self.asked) || letters >= 4,
                Wanted::Address => digits >= 3 && !self.is_round(value),
                Wanted::Restated => len >= 4 && !self.is_round(value) && self.is_restated(value),
                Wanted::Digits | Wanted::Allowed => false,
            }
    }

    /// Whether `value` takes the place of an earlier one, and nothing says of what: 说错了，应该是7319.
    fn is_restated(&self, value: &Range<usize>) -> bool {
        self.hits.any(self.is.restating) && self.names_nothing_before(value.start) && self.closes(value.end)
    }

    /// Whether the clause names no thing before `end`, as 航班改成 does.
    pub(super) fn names_nothing_before(&self, end: usize) -> bool {
        let clause = self.skip_back(end, LONGEST_READ, |c| !ends_clause(c));
        let classes = [self.is.answer_lead, self.is.restating, self.is.label_filler, self.is.addressee];
        let is_slight = |hit: &&Hit| hit.end <= end && classes.iter().any(|&class| hit.word.is(class));
        let next = |&at: &usize| self.hits.at(at).iter().find(is_slight).map(|hit| hit.end);
        std::iter::successors(Some(clause), next).any(|at| at == end)
    }

    /// Whether `value` is a remark or a label.
    pub(super) fn is_word(&self, value: &Range<usize>) -> bool {
        let word = self.hits.exact(value.start, value.end);
        word.is_some_and(|word| word.is(self.is.not_secret) || word.is_any(&self.redactor.labels))
    }

    /// Whether the words around `value` make it an amount, a model, an error or the like.
    pub(super) fn is_something_else(&self, value: &Range<usize>) -> bool {
        let is = self.is;
        let is_number = self.text.chars()[value.clone()].iter().all(|c| !c.is_ascii_lowercase());
        let named = [is.money_lead, is.measure_lead, is.label_lead, is.currency_sign, is.other_label];
        // 设成 leads to a password as well as to a temperature.
        let mut labels = named.iter().filter_map(|&class| self.label(value.start, class));
        let is_named = labels.any(|label| !label.word.is(is.label_link));
        self.is_word(value) || is_named || is_number && self.is_measure(value)
    }

    /// The reply to a security question, or a password in Han characters. Only the first reply can be one.
    fn answer_in_words(&self) -> Option<Range<usize>> {
        let is_question = Wanted::Answer.by(self.asked);
        if self.asked.answered || !is_question && !Wanted::Password.by(self.asked) || self.text.chars().contains(&MASK)
        {
            return None;
        }
        let end = self.skip_back(self.text.len(), self.text.len(), |c| !c.is_alphanumeric());
        let says = |range: Range<usize>, class| self.hits.within(range).iter().any(|hit| hit.word.is(class));
        let mut start = 0;
        while start < end.min(LONGEST_WORDS) {
            let clause = start..self.skip(start, |c| !ends_clause(c)).min(end);
            let links = self.hits.within(clause.clone()).iter().filter(|hit| hit.word.is(self.is.label_link));
            let announced = links.map(|hit: &Hit| hit.end).rfind(|&at| at < clause.end);
            let value = announced.unwrap_or(clause.start)..clause.end;
            let is_remark = says(value.clone(), self.is.not_secret)
                || self.is_known_name(&value)
                || self.text.char_at(clause.end) == '?';
            // Most Chinese after a request for a password is talk, so it must be bare, or be announced in an answer's words.
            let is_bare = || match announced {
                Some(at) => self.is_all(clause.start..at, self.is.answer_lead),
                None => clause == (0..end) && self.asked.since == 0 && !says(clause.clone(), self.is.talk),
            };
            let is_filler = self.is_all(value.clone(), self.is.answer_lead);
            if (1..=LONGEST_WORDS).contains(&self.text.folded(value.clone()).len())
                && !is_remark
                && !is_filler
                && (is_question || is_bare())
            {
                return Some(value);
            }
            start = clause.end + 1;
        }
        None
    }
}
