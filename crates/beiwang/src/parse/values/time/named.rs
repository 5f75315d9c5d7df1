//! Reads the dates that are given in words: 中秋, 月底, 明天, 下周三, 最后一天.

use super::super::scanner::Scanner;
use super::super::vocabulary::Table;
use super::calendar::{Cycle, Step};
use super::phrase::Phrase;
use crate::lexicon::Hit;
use crate::text::{is_han, numeral};

impl Scanner<'_> {
    /// A holiday, or a named part of a year or a month.
    pub(super) fn named(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
        let words = self.words;
        if phrase.admits(Cycle::YEAR) {
            if let Some((&feast, end)) = self.look_up(at, &words.feast).filter(|&(_, end)| self.means_feast(at, end)) {
                // 十一 and 五一 may be plain numbers.
                let in_figures = numeral::opens(self.char(end - 1));
                let counts = numeral::place(self.char(end)).is_some()
                    || numeral::han_digit(self.char(end)) == Some(2)
                    || self.char(end).is_ascii_alphanumeric()
                    || self.eat(end, "了号").is_some()
                    || self.word(end, words.label_noun).is_some_and(|last| !self.opens_longer_word(end, last))
                    || self.hint(at).is_some();
                return (!in_figures || !counts).then(|| phrase.push(Step::Feast(feast), end))?;
            }
            let season = || self.look_up(at, &words.season).filter(|_| !phrase.steps.is_empty());
            if let Some((&(first, last), end)) = self.part(at, phrase, &words.year_part).or_else(season) {
                return phrase.push(Step::Months(first, last), end);
            }
        }
        if phrase.last().and_then(Step::fills) == Some(Cycle::Months(3)) {
            let (&month, end) = self.look_up(at, &words.quarter_part).filter(|&(_, end)| !self.opens_word(at, end))?;
            return phrase.push(Step::Slice(Cycle::MONTH, month, 1), end);
        }
        let (&(first, last), end) = self.part(at, phrase, &words.month_part).filter(|_| phrase.admits(Cycle::MONTH))?;
        phrase.push(Step::Days(first, last), end)
    }

    /// 元宵 is also eaten, 618 is also a number, and 赵国庆 is a person.
    fn means_feast(&self, at: usize, end: usize) -> bool {
        let words = self.words;
        let surname = self.ending(at, words.surname).filter(|hit| !hit.word.is(words.surname_verb));
        let bears = |hit: Hit| !hit.word.is(words.surname_noun) || !is_han(self.text.char_before(hit.start));
        if self.word(at, words.given_name) == Some(end)
            && surname.is_some_and(|hit| bears(hit) && !self.splits_word(hit.start))
        {
            return false;
        }
        let led = self.ending(at, words.feast_lead).is_some() && !self.unit_at(end) && !self.noun_at(end);
        let dated = |end| self.char(at).is_ascii() && self.word(end, words.amount_close).is_some();
        let followed = self.side(end).is_some() || self.word(end, words.time_about).is_some() && !dated(end);
        self.word(at, words.feast_or_thing) != Some(end) || led || followed
    }

    /// A word such as 月底, which may share its first character with the step before: 下个月底.
    fn part<'t>(&self, at: usize, phrase: &Phrase, table: &'t Table<(i8, i8)>) -> Option<(&'t (i8, i8), usize)> {
        let shared = || self.look_up(at - 1, table).filter(|&(_, end)| end > at);
        let (part, end) = self.look_up(at, table).or_else(|| phrase.last().and_then(|_| shared()))?;
        self.word_across(end)
            .is_none_or(|word| word.range.start + 1 < end && !phrase.steps.is_empty())
            .then_some((part, end))
    }

    /// 明天, 去年, 这周, 上上个月.
    pub(super) fn near(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
        // 去年的今天.
        if let Some(Step::Near(cycle @ (Cycle::YEAR | Cycle::MONTH), _)) = phrase.last() {
            let (_, end) =
                self.look_up(at, &self.words.near_day).filter(|&(&offset, end)| offset == 0 && end > at + 1)?;
            phrase.steps.extend((cycle == Cycle::YEAR).then(|| Step::Months(self.now.month(), self.now.month())));
            return phrase.push(Step::Days(self.now.day(), self.now.day()), end);
        }
        phrase.steps.is_empty().then_some(())?;
        if let Some((&offset, end)) = self.look_up(at, &self.words.near_year) {
            return phrase.push(Step::Near(Cycle::YEAR, offset), end);
        }
        if let Some((&offset, end)) = self.look_up(at, &self.words.near_day) {
            if end > at + 1 {
                return phrase.push(Step::Near(Cycle::Day, offset), end);
            }
            // 今, 明 and 昨 stand only before a part of the day.
            let (&(from, to), end) = self.look_up(end, &self.words.day_part)?;
            phrase.push(Step::Near(Cycle::Day, offset), at + 1);
            return phrase.push(Step::DayPart(from, to), end);
        }
        let lead = self.char(at);
        let sign = match lead {
            '上' => -1,
            '下' => 1,
            '这' | '本' => 0,
            _ => return None,
        };
        let repeats = (at..at + 3).take_while(|&at| self.char(at) == lead).count();
        let unit_at = self.skip(self.skip(at + repeats, "一"), "个");
        let (&cycle, end) = self.look_up(unit_at, &self.words.cycle)?;
        // 这一年 and 这半年 look back from today; 下半年 is a part of this year.
        let loose = matches!(cycle, Cycle::Months(6 | 12)) && (lead == '这' || (unit_at == at + 1 && end == at + 2));
        let runs_on = self.word_across(end).is_some_and(|word| word.range.start > at)
            && !numeral::opens(self.char(end))
            && self.eat(end, "日天末初中底份").is_none();
        let grade = cycle == Cycle::YEAR && self.word(unit_at, self.words.not_unit) > Some(end);
        (!loose && !runs_on && !grade).then(|| phrase.push(Step::Near(cycle, sign * repeats as i8), end))?
    }

    /// 周三 or 周末, alone or after a week. After a date it only repeats it.
    pub(super) fn weekday(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
        if phrase.admits(Cycle::Week) {
            let shared = || {
                let weekend = self.word(at - 1, self.words.weekend).filter(|&end| end > at);
                weekend.map(|end| ((5, 6), end)).or_else(|| self.weekday_digit(at).map(|day| ((day, day), at + 1)))
            };
            let shares = matches!(phrase.last(), Some(Step::Near(..))) && at == phrase.end;
            let ((first, last), end) = self.weekday_name(at).or_else(|| shares.then(shared).flatten())?;
            return phrase.push(Step::Weekdays(first, last), end);
        }
        matches!(phrase.last()?, Step::Days(..) | Step::Near(Cycle::Day, _)).then_some(())?;
        let (_, end) = self.weekday_name(self.skip(at, "(,"))?;
        phrase.end = match self.char(at) {
            '(' => self.eat(end, ")")?,
            ',' => Some(end).filter(|&end| self.ends_clause(end))?,
            _ => end,
        };
        Some(())
    }

    /// The first and the last day that 周三, 礼拜天 or 周末 names.
    pub(in super::super) fn weekday_name(&self, at: usize) -> Option<((i8, i8), usize)> {
        if let Some(end) = self.word(at, self.words.weekend) {
            return Some(((5, 6), end));
        }
        let (Cycle::Week, end) = self.look_up(at, &self.words.cycle)? else { return None };
        self.weekday_digit(end).map(|day| ((day, day), end + 1))
    }

    /// The 三 of 周三, but not of 每周三次, and not the 一 of 这周一直.
    pub(super) fn weekday_digit(&self, at: usize) -> Option<i8> {
        let day = match self.char(at) {
            '日' | '天' => 7,
            '两' => return None,
            c => numeral::digit(c).filter(|day| (1..=7).contains(day))?,
        };
        let opens_word =
            |end: usize| self.word_across(end).is_some_and(|word| word.range.start + 1 == end && word.tag != 'm');
        let counts = self.word(at + 1, self.words.tally_unit).is_some_and(|end| !opens_word(end));
        let in_number = self.char(at).is_ascii() && self.eat(at + 1, "0123456789.kw").is_some();
        let idiom = self.word(at, self.words.not_weekday).is_some();
        (!counts && !in_number && !idiom).then_some(day as i8 - 1)
    }

    /// 第二个周日, 第三个月, 最后一天, 前10天, within the year or the month before it.
    pub(super) fn ordinal(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
        let outer = phrase.last()?.fills().filter(|cycle| matches!(cycle, Cycle::Months(_)))?;
        let last = self.word(at, self.words.from_the_end);
        let (from_end, number_at) = (last.is_some(), last.or_else(|| self.eat(at, "第前头"))?);
        let (number, end) = numeral::small(self.text, self.skip_spaces(number_at)).filter(|&(number, _)| number > 0)?;
        let unit_at = self.skip(self.skip_spaces(end), "个");
        if let Some(((day, _), end)) = self.weekday_name(unit_at).filter(|_| outer == Cycle::MONTH) {
            return phrase.push(Step::NthWeekday(if from_end { -number } else { number }, day), end);
        }
        let day = self.eat(unit_at, "天").map(|end| (&Cycle::Day, end));
        let (&cycle, end) = day.or_else(|| self.look_up(unit_at, &self.words.cycle))?;
        let (skip, count) = match self.char(at) {
            '第' => (number - 1, 1),
            _ => (if from_end { -number } else { 0 }, number),
        };
        phrase.push(Step::Slice(cycle, skip, count), end)
    }
}
