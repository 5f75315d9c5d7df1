//! A time expression as a list of steps, each read where the one before it ends.

use jiff::civil::DateTime;
use smallvec::SmallVec;

use super::super::scanner::Scanner;
use super::calendar::{Cycle, Step, Stretch};
use crate::model::Phrasing;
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
    /// Where the words for its day end, and where the clock starts, if it has an hour.
    pub day_end: Option<usize>,
    pub clock_start: Option<usize>,
}

impl Phrase {
    pub fn new(at: usize) -> Self {
        Self { steps: SmallVec::new(), end: at, borrowed: false, day_end: None, clock_start: None }
    }

    pub fn last(&self) -> Option<Step> {
        self.steps.last().copied()
    }

    /// Whether a step that is counted within `frame` may come next.
    pub fn admits(&self, frame: Cycle) -> bool {
        self.last().is_none_or(|last| last.fills() == Some(frame))
    }

    /// Where a period that runs to this phrase stops: at 三点, but after 三号.
    pub fn last_moment(&self, stretch: Stretch) -> DateTime {
        if matches!(self.last(), Some(Step::Clock(_))) { stretch.start } else { stretch.end }
    }

    pub fn is_absolute(&self) -> bool {
        matches!(self.steps[0], Step::Years(..))
    }

    pub fn ends_in_part(&self) -> bool {
        matches!(self.last(), Some(Step::DayPart(..)))
    }

    /// How many days its hour lies past the day that is named: 周五晚上十二点 is on Saturday.
    pub fn overrun(&self) -> i32 {
        match self.last() {
            Some(Step::DayPart(hour, _)) => i32::from(hour) / 24,
            Some(Step::Clock(clock)) => (i32::from(clock.hour) * 60 + i32::from(clock.minute)).div_euclid(24 * 60),
            _ => 0,
        }
    }

    pub fn has_bare_hour(&self) -> bool {
        matches!(self.last(), Some(Step::Clock(clock)) if clock.bare)
    }

    pub fn push(&mut self, step: Step, end: usize) -> Option<()> {
        if step.frame() == Some(Cycle::Day) {
            self.day_end.get_or_insert(self.end);
            self.clock_start = matches!(step, Step::Clock(_)).then_some(self.end);
        }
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

    /// What `phrase` leaves unsaid. The words of the whole time start at `start`, and those of its day at `day`.
    pub(super) fn phrasing(&self, phrase: &Phrase, start: usize, day: usize) -> Phrasing {
        let cuts = [day, phrase.day_end.unwrap_or(phrase.end), phrase.clock_start.unwrap_or(phrase.end)];
        Phrasing {
            unnamed: phrase.steps.first().and_then(|step| step.frame()).map(Cycle::grain),
            is_sooner: self.ending(start, self.words.sooner).is_some(),
            guessed_half: phrase.has_bare_hour(),
            past_midnight: phrase.overrun() > 0,
            cuts: cuts.map(|at| u8::try_from(self.text.said(start..at).len()).unwrap_or_default()),
            ..Phrasing::default()
        }
    }

    pub(super) fn extend(&self, phrase: &mut Phrase) {
        while !phrase.borrowed && phrase.steps.len() < phrase.steps.inline_size() {
            // 元旦那天晚上.
            let that_day = self.word(phrase.end, self.words.that_day);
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
