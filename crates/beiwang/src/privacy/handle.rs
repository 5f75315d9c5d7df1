//! Account names, such as a WeChat id, and short numbers that stand for a person.

use std::ops::Range;

use super::Find;
use super::detector::{Detector, FEWEST_DIGITS};
use crate::PiiKind;
use crate::text::is_han;

const SHORTEST: usize = 5;
const LONGEST: usize = 64;
const LONGEST_IN_HAN: usize = 12;

impl Detector<'_> {
    /// The account name that starts at `at`, after its label.
    pub(super) fn handle(&self, at: usize) -> Option<Find> {
        (self.hits.any(self.is.handle_label) && self.text.char_at(at).is_ascii_lowercase()).then_some(())?;
        let start = self.skip_back(at, 1, |c| c == '@');
        let label = self.label(start, self.is.handle_label)?;
        let in_name = |c: &&char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.' | '#');
        let end = at + self.text.chars()[at..].iter().take(LONGEST).take_while(in_name).count();
        let end = self.skip_back(end, end - at, |c| c == '.');
        let name = self.text.folded(at..end);
        let announced = start < at || self.label(start, self.is.label_link).is_some_and(|link| link.start >= label.end);
        let coined = name.contains(|c: char| c.is_ascii_digit() || matches!(c, '_' | '.'));
        // A plain word could be English: 微信crash了, 这个账号是shutdown状态.
        let plain = self
            .hits
            .longest(self.past_space(end + usize::from(self.text.char_at(end) == ',')), self.is.secret_label)
            .is_some()
            || self.closes(end) && (announced || name.len() > SHORTEST);
        let phone = name.bytes().filter(u8::is_ascii_digit).count() >= 11;
        let is_other =
            phone || self.text.char_at(end) == '@' || self.is_word(&(at..end)) || self.is_known_name(&(at..end));
        (name.len() >= SHORTEST && (coined || plain) && !is_other)
            .then_some(Find { range: start..end, kind: PiiKind::Digits })
    }

    /// The account names in Han characters, each to the end of its clause: 用户名是暗夜小法师.
    pub(super) fn han_handles(&self, finds: &mut Vec<Find>) {
        let is = self.is;
        let labels =
            if self.hits.any(is.account_label) || self.hits.any(is.account_word) { self.hits.all() } else { &[] };
        for label in labels.iter().filter(|hit| hit.word.is(is.account_label) || hit.word.is(is.account_word)) {
            let link = self.hits.longest(label.end, is.label_link).filter(|_| label.word.is(is.account_label));
            let Some(link) = self.hits.longest(label.end, is.account_verb).or(link) else { continue };
            let name = link.end
                ..link.end
                    + self.text.chars()[link.end..]
                        .iter()
                        .take(LONGEST_IN_HAN + 1)
                        .take_while(|c| c.is_alphanumeric())
                        .count();
            let is_a_remark = self.hits.longest(name.start, is.talk).is_some()
                || self.text.char_before(name.end) == '的'
                || self.hits.within(name.clone()).iter().any(|hit| hit.word.is(is.not_secret));
            if is_han(self.text.char_at(name.start)) && (2..=LONGEST_IN_HAN).contains(&name.len()) && !is_a_remark {
                finds.push(Find { range: name, kind: PiiKind::Digits });
            }
        }
    }

    /// `word`, if it is an account name that has run into its label: vxlily2020.
    pub(super) fn joined_handle(&self, word: Range<usize>) -> Option<Find> {
        let text = self.text.folded(word.clone());
        let name = self.redactor.handle_prefixes.iter().find_map(|prefix| text.strip_prefix(prefix.as_str()))?;
        let is_name = name.starts_with(char::is_alphabetic) && name.bytes().filter(u8::is_ascii_digit).count() >= 2;
        (is_name && name.len() > SHORTEST)
            .then(|| Find { range: word.end - name.len()..word.end, kind: PiiKind::Digits })
    }

    /// `word`, if it is too short to go by its length and its label makes it a person's: 工号A1024.
    pub(super) fn personal_number(&self, word: Range<usize>) -> Option<Find> {
        self.hits.any(self.is.personal_label).then_some(())?;
        // In qq52013 the letters are the label.
        let word =
            self.hits.longest(word.start, self.is.personal_label).map_or(word.start, |label| label.end.min(word.end))
                ..word.end;
        let label = self.label(word.start, self.is.personal_label)?;
        let digits = self.text.chars()[word.clone()].iter().filter(|c| c.is_ascii_digit()).count();
        let goes_on = self.text.char_at(word.end + 1).is_ascii_digit() && self.text.char_at(word.end).is_ascii();
        let is_short = (3..FEWEST_DIGITS).contains(&digits) && word.len() >= 4 && !goes_on;
        let is_allowed = self.redactor.allow_after.iter().any(|word| self.text.chars()[..label.end].ends_with(word));
        let kind = self.labelled_kind(word.start).unwrap_or(PiiKind::Digits);
        (is_short && !is_allowed && !self.is_measure(&word)).then_some(Find { range: word, kind })
    }
}
