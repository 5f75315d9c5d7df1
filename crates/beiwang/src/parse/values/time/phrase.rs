//! A time expression as a list of steps, each read where the one before it ends.

use smallvec::SmallVec;

use super::super::scanner::Scanner;
use super::calendar::{Cycle, Step};
use crate::text::numeral;

/// How far past a number its unit is looked for, before the number is taken to be no time.
const LONGEST_RANGE: usize = 16;

/// The steps read so far, and where they end.
#[derive(Clone, Debug)]
pub(super) struct Phrase {
    pub steps: SmallVec<[Step; 6]>,
    pub end: usize,
    /// Whether the last number took its unit from the end of a range, like the 3 of 3到5号.
    pub borrowed: bool,
}

impl Phrase {
    pub fn new(at: usize) -> Self {
        Self { steps: SmallVec::new(), end: at, borrowed: false }
    }

    pub fn last(&self) -> Option<Step> {
        self.steps.last().copied()
    }

    /// Whether a step that is counted within `frame` may come next.
    pub fn admits(&self, frame: Cycle) -> bool {
        self.last().is_none_or(|last| last.fills() == Some(frame))
    }

    pub fn push(&mut self, step: Step, end: usize) -> Option<()> {
        self.steps.push(step);
        self.end = end;
        Some(())
    }

    /// Adds a number whose unit ends at `unit_end`, or which borrows one.
    pub fn push_number(&mut self, step: Step, number_end: usize, unit: Suffix) -> Option<()> {
        self.borrowed = unit.borrowed;
        self.push(step, if unit.borrowed { number_end } else { unit.end })
    }
}

/// The 年, 月, 号 or 点 after a number.
#[derive(Clone, Copy)]
pub(super) struct Suffix {
    pub end: usize,
    pub borrowed: bool,
}

impl Scanner<'_> {
    pub(super) fn phrase(&self, at: usize) -> Option<Phrase> {
        let mut phrase = Phrase::new(at);
        self.extend(&mut phrase);
        (!phrase.steps.is_empty()).then_some(phrase)
    }

    pub(super) fn extend(&self, phrase: &mut Phrase) {
        while !phrase.borrowed && phrase.steps.len() < phrase.steps.inline_size() {
            // 元旦那天晚上.
            let that_day = self.eat(phrase.end, "那当这").and_then(|at| self.eat(at, "天"));
            let at = if phrase.steps.is_empty() {
                phrase.end
            } else {
                self.skip_spaces(self.skip(that_day.unwrap_or(phrase.end), "的"))
            };
            if self.step(at, phrase).is_none() {
                return;
            }
        }
    }

    fn step(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
        if phrase.steps.is_empty() && self.is_plain_number(at) {
            return self.numeric_date(at, phrase);
        }
        self.numeric_date(at, phrase)
            .or_else(|| self.year(at, phrase))
            .or_else(|| self.lunar(at, phrase))
            .or_else(|| self.month(at, phrase))
            .or_else(|| self.day(at, phrase))
            .or_else(|| self.clock(at, phrase))
            .or_else(|| self.named(at, phrase))
            .or_else(|| self.near(at, phrase))
            .or_else(|| self.weekday(at, phrase))
            .or_else(|| self.ordinal(at, phrase))
            .or_else(|| self.day_part(at, phrase))
    }

    /// Whether a number stands at `at` with no unit of time after it or its range, as most numbers do.
    fn is_plain_number(&self, at: usize) -> bool {
        let in_range = |c: char| numeral::opens(c) || matches!(c, '廿' | ' ' | '到' | '至' | '-' | '~' | '、');
        numeral::opens(self.char(at))
            && !self.hits.at(at).iter().any(|hit| self.words.opens(hit.word))
            && (at..at + LONGEST_RANGE).find(|&at| !in_range(self.char(at))).is_some_and(|end| {
                !matches!(self.char(end), '世' | '年' | '月' | '号' | '日' | '点' | '时' | ':' | 'q' | 'a' | 'p')
                    && self.word(end, self.words.cycle.class).is_none()
            })
    }

    /// One of `units` after the number that ends at `end`, or after the number that closes its range.
    pub(super) fn suffix(&self, end: usize, units: &str) -> Option<Suffix> {
        if let Some(end) = self.eat(self.skip(end, " "), units) {
            return Some(Suffix { end, borrowed: false });
        }
        let next = self.range_link(end).or_else(|| self.neighbour(end))?;
        let ends = [
            numeral::small(self.text, next).map(|(_, end)| end),
            numeral::spelled(self.text, next).map(|(_, end)| end),
        ];
        Some(Suffix { end: self.eat(ends.into_iter().flatten().max()?, units)?, borrowed: true })
    }

    /// Where the second number starts in 七八点 and 7、8号, given the end of the first.
    pub(super) fn neighbour(&self, end: usize) -> Option<usize> {
        let next = self.skip(end, "、");
        let first = (end.saturating_sub(2)..end)
            .find_map(|at| numeral::small(self.text, at).filter(|&(_, last)| last == end))?;
        (numeral::small(self.text, next)?.0 == first.0 + 1).then_some(next)
    }
}
