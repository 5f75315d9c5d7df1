//! Times, durations, money and quantities, read before segmentation can cut them.
//!
//! One pass from left to right. Where a value could start, a time and an amount are both tried and
//! the longer wins. Later stages cannot look inside a value, so in doubt nothing is read.

mod amount;
mod context;
mod scanner;
mod term;
mod time;
mod vocabulary;

use std::ops::Range;

use jiff::civil::DateTime;

use super::Found;
use crate::lexicon::Lexicon;
use crate::model::Value;
use crate::privacy::Redacted;
use crate::text::Sieve;
use crate::text::numeral::{self, Numeral};
use crate::{EntityKind, Result};
use context::Hint;
use scanner::Scanner;
pub(crate) use time::completed;
use vocabulary::Vocabulary;

/// How far a closing 》 is looked for.
const LONGEST_TITLE: usize = 30;
/// What stands before a cycle: 下周, 第三季度.
const POINTERS: [char; 5] = ['上', '下', '这', '本', '第'];

#[derive(Debug)]
pub(crate) struct Values {
    words: Vocabulary,
    /// The characters that a value or an idiom can start with.
    openers: Sieve,
}

/// A value that may yet lose to a longer one.
struct Reading {
    range: Range<usize>,
    value: Value,
}

impl Values {
    pub fn load(lexicon: &Lexicon) -> Result<Self> {
        let words = Vocabulary::load(lexicon)?;
        let mut openers = Sieve::of(|c| always_opens(c) || POINTERS.contains(&c));
        let opening = lexicon.words().iter().filter(|word| words.opens(word));
        opening.filter_map(|word| word.text.chars().next()).for_each(|c| openers.admit(c));
        Ok(Self { words, openers })
    }

    /// The values in `message`, in order and without overlap.
    pub fn find(&self, message: &Redacted, now: DateTime) -> Vec<Found> {
        let (text, hits) = (message.text(), message.hits());
        let mut scanner = Scanner { words: &self.words, text, hits, now, floor: 0, found: Vec::new() };
        let mut at = 0;
        while let Some(passed) = text.chars().iter().skip(at).position(|&c| self.openers.passes(c)) {
            at += passed;
            let c = text.char_at(at);
            let opens = always_opens(c)
                || (c == '上' && numeral::place(text.char_at(at + 1)).is_some())
                || (POINTERS.contains(&c) && hits.any(self.words.cycle.class))
                || hits.at(at).iter().any(|hit| self.words.opens(hit.word));
            at = if opens { scanner.take(at) } else { at + 1 };
        }
        scanner.found
    }
}

fn always_opens(c: char) -> bool {
    numeral::opens(c) || matches!(c, '半' | '俩' | '仨' | '每' | '隔' | '差' | '初' | '百' | '千' | '万' | '《' | 'q')
}

impl Scanner<'_> {
    /// Keeps the value at `at`, if there is one, and says where to go on.
    fn take(&mut self, at: usize) -> usize {
        if self.char(at) == '《' {
            return (at..at + LONGEST_TITLE).find(|&at| self.char(at) == '》').unwrap_or(at) + 1;
        }
        let reading = self.read(at).filter(|reading| !self.within_term(&reading.range));
        let idiom = self.word(at, self.words.not_value);
        let Some(Reading { range, value }) = reading.filter(|reading| Some(reading.range.end) > idiom) else {
            self.floor = idiom.unwrap_or(self.floor);
            return idiom.unwrap_or_else(|| self.pass_over(at));
        };
        if matches!(value, Value::Time(_)) && (self.is_blurred(&range) || self.counts_from_an_event(&range)) {
            self.floor = range.end;
            return self.floor;
        }
        let kind = match value {
            Value::Time(_) => EntityKind::Time,
            Value::Duration(_) => EntityKind::Duration,
            Value::Money { .. } => EntityKind::Money,
            _ => EntityKind::Quantity,
        };
        self.floor = range.end;
        self.found.push(Found::new(self.text, range, kind, value));
        self.floor
    }

    fn read(&self, at: usize) -> Option<Reading> {
        if self.is_label(at) {
            return None;
        }
        match (self.time(at), self.amount(at)) {
            (Some(time), Some(amount)) => {
                // 四点五分 is a time, unless it is a score.
                let tied = amount.range.end == time.range.end && amount.range.start >= time.range.start;
                let measured = tied && self.char(amount.range.end - 1) == '分' && self.hint(at) == Some(Hint::Measure);
                Some(if amount.range.end > time.range.end || measured { amount } else { time })
            }
            (time, amount) => time.or(amount),
        }
    }

    /// Skips all of a number that was no value, so that its tail is not taken for one.
    fn pass_over(&self, at: usize) -> usize {
        if !self.char(at).is_ascii_digit() {
            let numeral = Numeral::read(self.text, at, self.text.len()).filter(|_| !self.splits_word(at));
            return numeral.map_or(at + 1, |numeral| numeral.end);
        }
        let joins = |at| matches!(self.char(at), '.' | '/' | '-' | ':') && self.char(at + 1).is_ascii_digit();
        (at..).find(|&at| !self.char(at).is_ascii_alphanumeric() && !joins(at)).unwrap_or(at + 1)
    }
}
