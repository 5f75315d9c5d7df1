//! One pass over a message, which calls each detector only where its kind could start.

use std::ops::Range;

use super::digits::digit;
use super::{Find, Redactor};
use crate::PiiKind;
use crate::lexicon::{Class, Hit, Hits, classes};
use crate::model::Asked;
use crate::text::{Text, is_han};

classes! {
    pub(super) struct Classes {
        label_link, label_filler, identifier_label, date_label, weak_unit,
        handle_label, latin_street, latin_door,
        secret_label, key_label, key_prefix, key_block, not_secret, not_label, biometric_label, biometric_data,
        email_at, email_at_loose, email_dot, email_provider,
        plate_region, plate_ending,
        address_part, address_street, address_estate, address_lead, not_door, region, region_suffix,
        currency, currency_sign, measure_unit, counter, duration_unit, not_unit, label_lead, label_noun,
        ask_for, ask_polite, ask_which, ask_sent, ask_again, ask_never, ask_settled, asked_label,
        answer_lead, answer_close, other_label, talk,
        money_lead, measure_lead, value_link, bound_before, bound_after,
    }
}

/// The fewest digits that make an identifier with no label.
pub(super) const FEWEST_DIGITS: usize = 6;
/// How many links, fillers and spaces may part a label from its value.
pub(super) const LONGEST_GAP: usize = 6;

pub(super) struct Detector<'a> {
    pub redactor: &'a Redactor,
    pub is: &'a Classes,
    pub text: &'a Text<'a>,
    pub hits: &'a Hits<'a>,
    pub asked: Asked,
}

impl<'a> Detector<'a> {
    /// Every identifier. They may overlap; of two with the same range, the first is the better named.
    pub fn run(&self) -> Vec<Find> {
        let (mut digits, mut latin) = (0, false);
        for &c in self.text.chars().iter().filter(|&&c| self.redactor.typed.passes(c)) {
            digits += usize::from(digit(c).is_some());
            latin |= c.is_ascii_alphanumeric();
        }
        let mut finds = Vec::new();
        self.secrets(&mut finds);
        if self.hits.any(self.is.address_part) {
            self.addresses(&mut finds);
        }
        if latin {
            self.latin_words(&mut finds);
        }
        if digits >= FEWEST_DIGITS {
            self.numbers(&mut finds);
        }
        if self.asked.wanted != 0 {
            self.answers(&mut finds);
        }
        finds
    }

    /// Tries each run of letters and digits as the start of an identifier.
    fn latin_words(&self, finds: &mut Vec<Find>) {
        let mut at = 0;
        loop {
            at = self.skip(at, |c| !c.is_ascii_alphanumeric());
            let end = self.skip(at, |c| c.is_ascii_alphanumeric());
            if end == at {
                return;
            }
            let find = (self.url_password(end).or_else(|| self.email(at..end)).or_else(|| self.key(at..end)))
                .or_else(|| self.plate(at))
                .or_else(|| self.numbered_door(at))
                .or_else(|| self.latin_address(at))
                .or_else(|| self.handle(at))
                .or_else(|| self.strong_password(at));
            at = find.as_ref().map_or(end, |find| find.range.end.max(end));
            finds.extend(find);
        }
    }

    /// The first position from `at` on whose character fails `test`.
    pub fn skip(&self, at: usize, test: impl Fn(char) -> bool) -> usize {
        at + self.text.chars().iter().skip(at).take_while(|&&c| test(c)).count()
    }

    /// The start of the run of at most `most` characters before `at` that pass `test`.
    pub fn skip_back(&self, at: usize, most: usize, test: impl Fn(char) -> bool) -> usize {
        at - self.text.chars()[..at].iter().rev().take(most).take_while(|&&c| test(c)).count()
    }

    /// `at`, or the position after it if a space stands there.
    pub fn past_space(&self, at: usize) -> usize {
        at + usize::from(self.text.char_at(at) == ' ')
    }

    /// The first answer of `label`, asked at each position where a label of the value at `at` could end.
    pub fn before_value<T>(&self, mut at: usize, label: impl Fn(usize) -> Option<T>) -> Option<T> {
        for _ in 0..LONGEST_GAP {
            if let Some(found) = label(at) {
                return Some(found);
            }
            let word =
                || self.hits.ending(at, self.is.label_link).or_else(|| self.hits.ending(at, self.is.label_filler));
            at = if matches!(self.text.char_before(at), ' ' | '\n' | '#' | '"' | '“') {
                at - 1
            } else {
                word()?.start
            };
        }
        None
    }

    /// The word of `class` that labels the value at `at`.
    pub fn label(&self, at: usize, class: Class) -> Option<Hit<'a>> {
        self.before_value(at, |end| self.hits.ending(end, class))
    }

    /// The kind that a label gives to the value at `at`.
    pub fn labelled_kind(&self, at: usize) -> Option<PiiKind> {
        let class = self.is.identifier_label;
        // 银行卡号 and 会员卡号 both end in 卡号; the longest label decides.
        let name = self.label(at, class)?.word.value(class)?;
        Some(serde_json::from_value(name.into()).unwrap_or(PiiKind::Digits))
    }

    /// Whether `range` holds nothing but spaces and words of `class`.
    pub fn is_all(&self, range: Range<usize>, class: Class) -> bool {
        let word = |at| self.hits.at(at).iter().find(|hit| hit.end <= range.end && hit.word.is(class));
        let next = |&at: &usize| if self.text.char_at(at) == ' ' { Some(at + 1) } else { word(at).map(|hit| hit.end) };
        std::iter::successors(Some(range.start), next).any(|at| at >= range.end)
    }

    /// Whether `value` ends in 00, as a price does.
    pub fn is_round(&self, value: &Range<usize>) -> bool {
        self.text.folded(value.clone()).ends_with("00")
    }

    /// Whether the number `value` is a quantity, a decimal or a reading of the clock.
    pub fn is_measure(&self, value: &Range<usize>) -> bool {
        let number = self.text.folded(value.clone());
        let has_fraction = number.split_once(['.', ':']).is_some_and(|(_, rest)| rest.len() <= 2);
        has_fraction || self.has_unit(value.end) || crate::text::numeral::place(self.text.char_at(value.end)).is_some()
    }

    /// Whether the number that ends at `end` counts or measures something.
    pub fn has_unit(&self, end: usize) -> bool {
        let at = self.past_space(end);
        let at = at + usize::from(matches!(self.text.char_at(at), '多' | '余'));
        let is = self.is;
        let measures = |hit: &Hit| {
            let units = [is.currency, is.measure_unit, is.counter, is.duration_unit];
            let whole = is_han(self.text.char_at(at)) || !self.text.char_at(hit.end).is_ascii_alphanumeric();
            units.iter().any(|&class| hit.word.is(class)) && !hit.word.is(is.weak_unit) && whole
        };
        let scaled = matches!(self.text.char_at(at), '万' | '亿' | '点');
        self.hits.longest(at, is.not_unit).is_none() && (scaled || self.hits.at(at).iter().any(measures))
    }
}
