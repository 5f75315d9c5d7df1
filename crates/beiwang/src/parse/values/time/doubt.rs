//! Times that may be no time, or not the one that they seem. They are left as typed.

use std::ops::Range;

use crate::EntityKind;
use crate::parse::segment::JIEBA;
use crate::parse::values::scanner::Scanner;
use crate::text::numeral;

/// How far back an event may stand from which 三天后 counts.
const EVENT_REACH: usize = 24;

impl Scanner<'_> {
    /// Whether the first or the last character of the time at `range` may belong to another word.
    pub(in crate::parse::values) fn is_blurred(&self, range: &Range<usize>) -> bool {
        let (words, Range { start, end }) = (self.words, range.clone());
        let is_shared_first = self.hits.ending(start + 1, words.blurs_start).is_some();
        // In 去年检查 the 检 has a word of its own.
        let goes_on = end + 2 <= self.text.len() && JIEBA.has_word(self.text.folded(end..end + 2));
        let crosses = |at| self.hits.longest(at, words.blurs_end).is_some_and(|word| word.end > end);
        let is_shared_last = !goes_on && (crosses(start) || crosses(end - 1));
        is_shared_first || is_shared_last || self.weekday_runs_on(end, goes_on)
    }

    /// 下周三十岁, 下周六日.
    fn weekday_runs_on(&self, end: usize, goes_on: bool) -> bool {
        let is_a_weekday = self
            .hits
            .ending(end - 1, self.words.cycle.class)
            .is_some_and(|unit| unit.word.value(self.words.cycle.class) == Some("week"));
        let Some(day) = numeral::han_digit(self.char(end - 1)).filter(|_| is_a_weekday) else { return false };
        let next = self.char(end);
        let is_a_later_day =
            numeral::han_digit(next).is_some_and(|later| (day + 1..=6).contains(&later)) || next == '日';
        next == '十' && (2..=4).contains(&day) || is_a_later_day && !goes_on && self.amount(end).is_none()
    }

    /// In 下个月手术，三天后拆线 the days count from the operation.
    pub(in crate::parse::values) fn counts_from_an_event(&self, range: &Range<usize>) -> bool {
        let Some(event) = self.found.iter().rev().take(2).find(|found| found.entity.kind == EntityKind::Time) else {
            return false;
        };
        let is_ahead = event.entity.period().and_then(|period| period.start).is_some_and(|start| start > self.now);
        let between = event.range.end..range.start;
        is_ahead
            && between.len() <= EVENT_REACH
            && numeral::opens(self.char(range.start))
            && self.char(range.end - 1) == '后'
            && !self.hits.within(between).iter().any(|hit| hit.word.is(self.words.revision_cue))
    }
}
