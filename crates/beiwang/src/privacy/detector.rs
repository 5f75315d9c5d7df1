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
        handle_label, handle_prefix, personal_label, known_name, lock_label, keying, memorising, way_in, unlocking,
        other_code, secret_verb, payee_lead, latin_street, latin_door,
        secret_joint, secret_label, expiry_label, key_label, key_prefix, key_block, not_secret, not_label,
        biometric_label, biometric_data,
        email_at, email_at_loose, email_dot, email_provider,
        plate_region, plate_ending, plate_force,
        account_label, account_word, account_verb, number_part, version_label, coordinate_label, address_part,
        address_street, address_estate, address_lead, door_cue, not_door, region, region_suffix,
        currency, currency_sign, measure_unit, counter, duration_unit, not_unit, label_lead, label_noun,
        ask_for, ask_polite, ask_which, ask_sent, ask_again, ask_close, ask_never, ask_settled, asked_label,
        self_lead, addressee, restating, command, mailbox_label, answer_lead, answer_close, particle, other_label, talk,
        money_lead, measure_lead, value_link, bound_before, bound_after,
    }
}

/// The fewest digits that make an identifier with no label.
pub(super) const FEWEST_DIGITS: usize = 6;
/// How many links, fillers and spaces may part a label from its value.
pub(super) const LONGEST_GAP: usize = 6;

/// What may follow a product's name: the 15pro of iPhone15Pro.
const LONGEST_MODEL: usize = 5;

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
        let mut guesses = self.secrets(&mut finds);
        self.lock_codes(&mut guesses);
        if latin {
            self.command_passwords(&mut finds);
            self.keyed_codes(&mut guesses);
            self.made_up_words(&mut guesses);
        }
        if self.hits.any(self.is.address_part) {
            self.addresses(&mut finds);
        }
        let mut names = Vec::new();
        self.han_handles(&mut names);
        if latin {
            self.latin_words(&mut finds, &mut names);
        }
        if digits >= FEWEST_DIGITS {
            self.coordinates(&mut finds);
            self.numbers(&mut finds);
            self.card_expiries(&mut finds);
        }
        if self.asked.wanted != 0 {
            self.answers(&mut guesses, finds.is_empty() && names.is_empty());
        }
        guesses.append(&mut names);
        // What is known by its own form or label is not named by a guess.
        let mut is_known = vec![false; if guesses.is_empty() { 0 } else { self.text.len() }];
        for find in finds.iter().filter(|find| find.kind != PiiKind::Digits) {
            is_known.get_mut(find.range.clone()).unwrap_or_default().fill(true);
        }
        guesses.retain(|guess| is_known[guess.range.clone()].contains(&false));
        guesses.extend(finds);
        guesses
    }

    /// Tries each run of letters and digits as the start of an identifier.
    fn latin_words(&self, finds: &mut Vec<Find>, names: &mut Vec<Find>) {
        let (mut at, mut is_begun) = (0, false);
        loop {
            at = self.skip(at, |c| !c.is_ascii_alphanumeric());
            let end = self.skip(at, |c| c.is_ascii_alphanumeric());
            if end == at {
                return;
            }
            let find = (self.url_password(end).or_else(|| self.email(at..end)).or_else(|| self.key(at..end)))
                .or_else(|| self.force_plate(at).or_else(|| self.plate(at)))
                .or_else(|| self.numbered_door(at))
                .or_else(|| self.latin_address(at))
                .or_else(|| self.handle(at).or_else(|| self.joined_handle(at..end)))
                .or_else(|| self.personal_number(at..end))
                .or_else(|| {
                    self.piece_of_a_number(at..end, is_begun).inspect(|it| is_begun |= it.kind != PiiKind::Digits)
                })
                .or_else(|| self.ip_address(at))
                .or_else(|| self.strong_password(at).or_else(|| self.password_of_an_account(at)));
            names.extend(find.is_none().then(|| self.pinyin_name(at..end)).flatten());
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

    /// Whether `value` names a product or a technique, with or without a model number: iPhone15, bcrypt.
    pub fn is_known_name(&self, value: &Range<usize>) -> bool {
        let letters =
            value.start + self.text.chars()[value.clone()].iter().take_while(|c| c.is_ascii_lowercase()).count();
        let model = self.text.folded(letters..value.end);
        let is_listed = |end| self.redactor.known_names.contains(self.text.folded(value.start..end));
        is_listed(value.end) || is_listed(letters) && model.len() <= LONGEST_MODEL && !model.contains(['@', '#', '!'])
    }

    /// Whether `label` is only a part of another word: the start of 密码学, or the end of 尺码.
    pub fn names_a_subject(&self, label: &Hit) -> bool {
        let is_longer = |word: Option<Hit>| word.is_some_and(|word| word.word.len > label.word.len);
        let is_a_size = self.text.char_before(label.start).is_ascii_alphanumeric();
        is_longer(self.hits.longest(label.start, self.is.not_label))
            || is_longer(self.hits.ending(label.end, self.is.other_code))
            || label.word.len == 1 && (is_a_size || self.hits.ending(label.end, self.is.secret_label).is_some())
    }

    /// Whether the phrase ends at `end`, or goes on only as talk about a value does.
    pub fn closes(&self, end: usize) -> bool {
        let next = self.past_space(end);
        !self.text.char_at(next).is_alphabetic() || self.hits.longest(next, self.is.answer_close).is_some()
    }

    /// Whether `value` ends in 00, as a price does.
    pub fn is_round(&self, value: &Range<usize>) -> bool {
        self.text.folded(value.clone()).ends_with("00")
    }

    /// Whether the number `value` is a quantity, a decimal or a reading of the clock.
    pub fn is_measure(&self, value: &Range<usize>) -> bool {
        let number = self.text.folded(value.clone());
        let has_fraction = number.split_once(['.', ':']).is_some_and(|(_, rest)| rest.len() <= 2);
        // No hour has three digits, so this 点 is a tap.
        let has_unit = self.has_unit(value.end) && (value.len() < 3 || self.text.char_at(value.end) != '点');
        has_fraction || has_unit || crate::text::numeral::place(self.text.char_at(value.end)).is_some()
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
