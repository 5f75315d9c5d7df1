//! Values that need no label, because the assistant has just asked for them.

use std::ops::Range;

use super::Find;
use super::detector::Detector;
use super::digits::digit;
use super::request::{Wanted, ends_clause};
use crate::PiiKind;
use crate::lexicon::Hit;
use crate::text::{MASK, is_han};

/// The longest password or security answer in Han characters.
const LONGEST_WORDS: usize = 16;

/// What is looked for, in order, and the kind that it is dropped as.
const KINDS: [(Wanted, PiiKind); 13] = [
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
];

impl Detector<'_> {
    /// Adds the values that answer the open request, unless `finds` knows them by their own form.
    pub(super) fn answers(&self, finds: &mut Vec<Find>) {
        let mut known: Vec<_> =
            finds.iter().filter(|find| find.kind != PiiKind::Digits).map(|find| find.range.clone()).collect();
        known.sort_unstable_by_key(|range| range.start);
        let mut known = known.into_iter().peekable();
        let mut answers = Vec::new();
        let mut at = 0;
        while at < self.text.len() {
            if let Some(range) = known.next_if(|range| range.start <= at) {
                at = at.max(range.end);
                continue;
            }
            let value = self.value(at);
            at = value.end.max(at + 1);
            let is_free =
                !value.is_empty() && known.peek().is_none_or(|next| value.end <= next.start || next.end < value.end);
            let fitting = || KINDS.iter().find(|(wanted, _)| wanted.by(self.asked) && self.fits(*wanted, &value));
            if let Some(&(_, kind)) = is_free.then(fitting).flatten().filter(|_| !self.is_something_else(&value)) {
                answers.push(Find { range: value, kind });
            }
        }
        if answers.is_empty() && finds.is_empty() {
            answers.extend(self.answer_in_words().map(|range| Find { range, kind: PiiKind::Password }));
        }
        finds.splice(..0, answers);
    }

    /// What is typed or dictated from `start`, with the gaps between its groups: 48 27, 四八二七, X 7 K 9.
    fn value(&self, start: usize) -> Range<usize> {
        let is_part = |at| self.is_typed(at) || digit(self.text.char_at(at)).is_some();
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
        stands_out
            && match wanted {
                Wanted::Password | Wanted::Answer => len >= 3 && chars.len() >= 4,
                Wanted::Code => digits >= 3 || (4..=24).contains(&len),
                Wanted::Key | Wanted::Biometric => len >= 8,
                Wanted::IdCard | Wanted::BankCard | Wanted::Phone | Wanted::Passport => digits >= 3 && len >= 4,
                Wanted::Plate => digits >= 2 && len >= 5,
                Wanted::Email | Wanted::Handle => len >= 4 && !Wanted::Allowed.by(self.asked) || letters >= 4,
                Wanted::Address => digits >= 3 && !self.is_round(value),
                Wanted::Digits | Wanted::Allowed => false,
            }
    }

    /// Whether the words around `value` make it an amount, a date, a model or a remark.
    pub(super) fn is_something_else(&self, value: &Range<usize>) -> bool {
        let is = self.is;
        let is_number = self.text.chars()[value.clone()].iter().all(|c| !c.is_ascii_lowercase());
        let is_remark = self.hits.longest(value.start, is.not_secret).is_some_and(|word| word.end == value.end);
        let is_label = self.hits.exact(value.start, value.end).is_some_and(|word| word.is_any(&self.redactor.labels));
        let named = [is.money_lead, is.measure_lead, is.date_label, is.label_lead, is.currency_sign, is.other_label];
        let is_named = named.iter().any(|&class| self.label(value.start, class).is_some());
        // 推荐iPhone15的壳 holds a value in the middle of a phrase, where an answer would end or start one.
        let (before, after) = (self.skip_back(value.start, 1, |c| c == ' '), self.past_space(value.end));
        let starts = !is_han(self.text.char_before(before)) || self.label(value.start, is.label_link).is_some();
        let ends = !is_han(self.text.char_at(after)) || self.hits.longest(after, is.answer_close).is_some();
        let is_inside = !starts && !ends && !is_number;
        is_remark || is_label || is_named || is_inside || is_number && self.is_measure(value)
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
        while start < end.min(4 * LONGEST_WORDS) {
            let clause = start..self.skip(start, |c| !ends_clause(c)).min(end);
            let links = self.hits.within(clause.clone()).iter().filter(|hit| hit.word.is(self.is.label_link));
            let announced = links.map(|hit: &Hit| hit.end).rfind(|&at| at < clause.end);
            let value = announced.unwrap_or(clause.start)..clause.end;
            let is_remark = says(value.clone(), self.is.not_secret) || self.text.char_at(clause.end) == '?';
            // Most Chinese after a request for a password is talk, so it must be bare, or be announced in an answer's words.
            let is_bare = || match announced {
                Some(at) => self.is_all(clause.start..at, self.is.answer_lead),
                None => clause == (0..end) && self.asked.since == 0 && !says(clause.clone(), self.is.talk),
            };
            let is_filler = self.is_all(value.clone(), self.is.answer_lead);
            if (1..=LONGEST_WORDS).contains(&value.len()) && !is_remark && !is_filler && (is_question || is_bare()) {
                return Some(value);
            }
            start = clause.end + 1;
        }
        None
    }
}
