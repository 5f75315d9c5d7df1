//! A phone, card or identity number that is given a few digits at a time.

use std::ops::Range;

use super::Find;
use super::detector::{Detector, FEWEST_DIGITS};
use super::request::Wanted;
use crate::PiiKind;
use crate::text::MASK;

const SHORTEST_PIECE: usize = 3;

impl Detector<'_> {
    /// `word`, if it is the start of such a number (我手机号是138), or is called a part of one (中间四位0013).
    /// Once one `is_begun`, any short number may go on with it.
    pub(super) fn piece_of_a_number(&self, word: Range<usize>, is_begun: bool) -> Option<Find> {
        let digits = self.text.folded(word.clone());
        let is_short = (SHORTEST_PIECE..FEWEST_DIGITS).contains(&digits.len());
        (is_short && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(())?;
        let goes_on = self.text.char_at(word.end).is_ascii() && self.text.char_at(word.end + 1).is_ascii_digit();
        if goes_on || self.is_measure(&word) {
            return None;
        }
        let kind = match self.label(word.start, self.is.number_part) {
            Some(_) => self.number_begun(word.start).map_or(PiiKind::Digits, |(_, kind)| kind),
            None if is_begun && !self.is_something_else(&word) => PiiKind::Digits,
            // 电话是10086 and 卡号是001 are whole, and nobody's own.
            None => self.number_begun(word.start).map(|(_, kind)| kind).filter(|&kind| may_open(kind, digits))?,
        };
        Some(Find { range: word, kind })
    }

    /// The number of which this redacted message has given only a piece.
    pub(super) fn number_left_open(&self) -> Option<Wanted> {
        self.hits.any(self.is.identifier_label).then_some(())?;
        let typed = |at: usize| self.text.span(at..at + 1).end() - self.text.span(at..at + 1).start();
        let mut pieces = (0..self.text.len()).filter(|&at| self.text.char_at(at) == MASK && typed(at) < FEWEST_DIGITS);
        pieces.find_map(|at| self.number_begun(at)).map(|(wanted, _)| wanted)
    }

    /// The kind of number that a label before `at` names.
    fn number_begun(&self, at: usize) -> Option<(Wanted, PiiKind)> {
        let kind = self.labelled_kind(self.label(at, self.is.number_part).map_or(at, |part| part.start))?;
        let wanted = match kind {
            PiiKind::Phone => Wanted::Phone,
            PiiKind::BankCard => Wanted::BankCard,
            PiiKind::IdCard => Wanted::IdCard,
            _ => return None,
        };
        Some((wanted, kind))
    }
}

/// Whether a number of that kind can start with `digits`.
fn may_open(kind: PiiKind, digits: &str) -> bool {
    match kind {
        PiiKind::Phone => digits.len() <= 4 && matches!(digits.as_bytes(), [b'1', b'3'..=b'9', ..] | [b'0', ..]),
        PiiKind::BankCard => digits.len() == 4 && digits.starts_with(['4', '5', '6']) && !digits.ends_with("00"),
        _ => !digits.starts_with(['0', '9']),
    }
}
