//! Reads the steps of a time expression, from years down to days.

use smallvec::SmallVec;

use super::super::scanner::Scanner;
use super::super::vocabulary::Table;
use super::calendar::{Cycle, Step};
use crate::text::{is_han, numeral};

const YEARS: std::ops::RangeInclusive<u32> = 1800..=2200;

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
            let at = if phrase.steps.is_empty() { phrase.end } else { self.skip_spaces(self.skip(phrase.end, "的")) };
            if self.step(at, phrase).is_none() {
                return;
            }
        }
    }

    fn step(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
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

    /// One of `units` after the number that ends at `end`, or after the number that closes its range.
    pub(super) fn suffix(&self, end: usize, units: &str) -> Option<Suffix> {
        if let Some(end) = self.eat(self.skip(end, " "), units) {
            return Some(Suffix { end, borrowed: false });
        }
        let next = self.range_link(end)?;
        let ends = [
            numeral::small(self.text, next).map(|(_, end)| end),
            numeral::spelled(self.text, next).map(|(_, end)| end),
        ];
        Some(Suffix { end: self.eat(ends.into_iter().flatten().max()?, units)?, borrowed: true })
    }

    /// 2027-04-30, 2027/4, 20270430, and with care 4/30 and 4.30.
    fn numeric_date(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
        (phrase.admits(Cycle::YEAR) && self.char(at).is_ascii_digit()).then_some(())?;
        let (first, end) = numeral::spelled(self.text, at)?;
        let mark = self.char(end);
        let field = |at: usize| {
            (self.char(at) == mark && matches!(mark, '-' | '/' | '.') && self.char(at + 1).is_ascii_digit())
                .then_some(())?;
            numeral::small(self.text, at + 1)
        };
        let (year, month, day, end) = match end - at {
            8 => (Some(first / 10_000), (first / 100 % 100) as i8, Some((first % 100) as i8), end),
            4 => {
                let (month, month_end) = field(end)?;
                let day = field(month_end);
                (day.is_some() || (mark != '.' && !self.unit_at(month_end))).then_some(())?;
                (Some(first), month, day.map(|(day, _)| day), day.map_or(month_end, |(_, end)| end))
            }
            1 | 2 => {
                let (day, day_end) = field(end)?;
                let padded = self.char(at) == '0' || (self.char(end + 1) == '0' && mark != '.');
                let named = self.eat(day_end, "号日").is_some() && mark != '-';
                let after = self.skip(day_end, " ");
                let timed = self.word(after, self.words.day_part.class).is_some()
                    || numeral::small(self.text, after).is_some_and(|(_, end)| self.eat(end, ":点").is_some());
                let plain = (padded || (mark == '/' && day > 12)) && !self.unit_at(day_end);
                (named || timed || plain).then_some(())?;
                (None, first as i8, Some(day), day_end)
            }
            _ => return None,
        };
        let runs_on =
            field(end).is_some() && mark != '-' || (self.char(end).is_ascii_alphanumeric() && self.char(end) != 't');
        let valid = year.is_none_or(|year| YEARS.contains(&year) && phrase.steps.is_empty())
            && (1..=12).contains(&month)
            && day.is_none_or(|day| (1..=31).contains(&day));
        (valid && !runs_on).then_some(())?;
        phrase.steps.extend(year.map(|year| Step::Years(year as i16, 1)));
        phrase.steps.push(Step::Months(month, month));
        phrase.steps.extend(day.map(|day| Step::Days(day, day)));
        let iso = self.char(end) == 't' && self.char(end + 1).is_ascii_digit();
        phrase.end = if iso { end + 1 } else { self.skip(end, "号日") };
        Some(())
    }

    fn year(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
        if let Some((count, end)) = numeral::small(self.text, at) {
            let pair = [self.char(end), self.char(end + 1)];
            if pair == ['世', '纪'] && phrase.steps.is_empty() && count > 0 {
                return phrase.push(Step::Years((i16::from(count) - 1) * 100, 100), end + 2);
            }
            if pair == ['年', '代'] && count % 10 == 0 && matches!(phrase.last(), None | Some(Step::Years(_, 100))) {
                let first = match phrase.steps.pop() {
                    Some(Step::Years(century, _)) => century + i16::from(count),
                    _ => self.full_year(count, 0),
                };
                return phrase.push(Step::Years(first, 10), end + 2);
            }
        }
        phrase.steps.is_empty().then_some(())?;
        let (digits, end) = numeral::spelled(self.text, at)?;
        if end - at == 4 && YEARS.contains(&digits) {
            let quarter = (self.char(self.skip(end, " ")) == 'q').then_some(Suffix { end, borrowed: false });
            let unit = quarter.or_else(|| self.suffix(end, "年"))?;
            let unit = Suffix {
                end: if self.splits_word(unit.end + 1) { unit.end } else { self.skip(unit.end, "度") },
                ..unit
            };
            return phrase.push_number(Step::Years(digits as i16, 1), end, unit);
        }
        // 18年 is a length of time, unless something makes a date of it.
        let after = self.eat(self.skip(end, " "), "年").filter(|_| end - at == 2)?;
        let mut rest = Phrase::new(after);
        rest.steps.push(Step::Years(0, 1));
        let dated = digits < 10
            || self.month(after, &mut rest).or_else(|| self.named(after, &mut rest)).is_some()
            || self.word(after, self.words.year_event).is_some()
            || (digits > 80 && digits % 10 != 0 && self.text.char_before(at) != '了');
        dated.then(|| phrase.push(Step::Years(self.full_year(digits as i8, 10), 1), after))?
    }

    /// The latest year with these last digits that is at most `ahead` years away.
    fn full_year(&self, digits: i8, ahead: i16) -> i16 {
        let latest = self.now.year() + ahead;
        latest - (latest - i16::from(digits)).rem_euclid(100)
    }

    /// 农历八月十五, 腊月廿三, 闰二月, 七月初七.
    fn lunar(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
        phrase.admits(Cycle::YEAR).then_some(())?;
        let lead = self.word(at, self.words.lunar_lead);
        let mut month_at = lead.map_or(at, |end| self.skip(end, "的是"));
        let mut year = Phrase::new(month_at);
        if lead.is_some() && phrase.steps.is_empty() && self.year(month_at, &mut year).is_some() {
            month_at = year.end;
        }
        let leap = self.eat(month_at, "闰");
        let month_at = leap.unwrap_or(month_at);
        let (month, end) = match self.look_up(month_at, &self.words.lunar_month) {
            // 大年 is a month only in 大年初二.
            Some((&month, end)) => {
                (month, Some(end).filter(|&end| self.char(end - 1) == '月' || self.char(end) == '初')?)
            }
            None => {
                let (month, end) = numeral::small(self.text, month_at).filter(|(month, _)| (1..=12).contains(month))?;
                let end = self.eat(end, "月")?;
                let lunar_day = self.char(end) == '廿' || (self.char(end) == '初' && self.bare_day(end + 1).is_some());
                (lead.is_some() || leap.is_some() || (lunar_day && is_han(self.char(at)))).then_some((month, end))?
            }
        };
        phrase.steps.extend(year.steps);
        phrase.push(Step::LunarMonth(if leap.is_some() { -month } else { month }), end);
        if let Some((day, end)) = self.bare_day(self.skip(end, "初")) {
            phrase.push(Step::Days(day, day), end);
        }
        Some(())
    }

    fn month(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
        phrase.admits(Cycle::YEAR).then_some(())?;
        if self.char(at) == 'q' {
            let (quarter, end) = numeral::small(self.text, at + 1).filter(|(quarter, _)| (1..=4).contains(quarter))?;
            let alone = !self.text.char_before(at).is_ascii_lowercase() && !self.char(end).is_ascii_lowercase();
            // Alone, Q3 is as often a car or a numbered question.
            let dated = !phrase.steps.is_empty() || self.eat(end, "的末初底前").is_some();
            return (alone && dated).then(|| phrase.push(Step::Months(quarter * 3 - 2, quarter * 3), end))?;
        }
        let (number, end) = numeral::small(self.text, self.skip(at, "第"))?;
        if let Some((Cycle::Months(3), end)) = self.look_up(end, &self.words.cycle) {
            return (1..=4).contains(&number).then(|| phrase.push(Step::Months(number * 3 - 2, number * 3), end))?;
        }
        let unit = self.suffix(end, "月").filter(|_| (1..=12).contains(&number) && self.eat(at, "第两").is_none())?;
        (self.word(unit.end - 1, self.words.not_unit).is_none()).then_some(())?;
        phrase.push_number(Step::Months(number, number), end, Suffix { end: self.skip(unit.end, "份"), ..unit })
    }

    fn day(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
        phrase.admits(Cycle::MONTH).then_some(())?;
        let (day, end) = numeral::small(self.text, at).filter(|(day, _)| (1..=31).contains(day))?;
        let Some(unit) = self.suffix(end, "号日").filter(|_| self.char(at) != '两') else {
            let follows_month = matches!(phrase.last(), Some(Step::Months(..))) && at == phrase.end;
            let (day, end) = self.bare_day(at).filter(|_| follows_month)?;
            return phrase.push(Step::Days(day, day), end);
        };
        if phrase.steps.is_empty() {
            let labels =
                self.word(unit.end, self.words.label_noun).is_some_and(|end| !self.opens_longer_word(unit.end, end));
            let address =
                at > self.floor && self.eat(at - 1, "路街巷弄道排栋座").is_some() && self.char(unit.end - 1) == '号';
            // 3日内 and 一日三餐 count days.
            let counts = self.char(unit.end - 1) == '日'
                && (self.word(unit.end, self.words.bound_after.class).is_some()
                    || self.eat(unit.end, "游").is_some()
                    || (day < 10 && (is_han(self.char(at)) || self.counts_at(unit.end))));
            (!labels && !address && !counts).then_some(())?;
        }
        phrase.push_number(Step::Days(day, day), end, unit)
    }

    /// Whether the word in `start..end` is only the head of a longer one, like 线 in 5号线上开会.
    fn opens_longer_word(&self, start: usize, end: usize) -> bool {
        self.char(start) != '线'
            && self.word_across(end).is_some_and(|word| word.range.start == start && word.tag != 's')
    }

    fn counts_at(&self, at: usize) -> bool {
        numeral::small(self.text, at).is_some_and(|(_, end)| self.word(end, self.words.counter).is_some())
    }

    /// A day of the month that may lack its 号: the 8 of 3月8, but not of 3月8个人.
    fn bare_day(&self, at: usize) -> Option<(i8, usize)> {
        let (day, end) = numeral::small(self.text, at).filter(|(day, _)| (1..=31).contains(day))?;
        if let Some(end) = self.eat(end, "号日") {
            return Some((day, end));
        }
        let counted = (self.unit_at(end) && !self.splits_word(end + 1))
            || self.eat(end, "百千万点.:kw").is_some()
            || (self.char(at) == '一' && self.text.char_before(at) != '初' && is_han(self.char(end)));
        (!counted && self.char(at) != '两').then_some((day, end))
    }

    /// A holiday, or a named part of a year or a month.
    fn named(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
        let words = self.words;
        if phrase.admits(Cycle::YEAR) {
            if let Some((&feast, end)) = self.look_up(at, &words.feast) {
                // 十一 and 五一 may be plain numbers.
                let in_figures = numeral::opens(self.char(end - 1));
                let counts = numeral::place(self.char(end)).is_some()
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
        let (&(first, last), end) = self.part(at, phrase, &words.month_part).filter(|_| phrase.admits(Cycle::MONTH))?;
        phrase.push(Step::Days(first, last), end)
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
    fn near(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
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
            phrase.steps.push(Step::Near(Cycle::Day, offset));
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
        let runs_on = self.word_across(end).is_some_and(|word| word.range.start == end - 1)
            && !numeral::opens(self.char(end))
            && self.eat(end, "日天末初中底份").is_none();
        (!loose && !runs_on).then(|| phrase.push(Step::Near(cycle, sign * repeats as i8), end))?
    }

    /// 周三 or 周末, alone or after a week. After a date it only repeats it.
    fn weekday(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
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
    pub(super) fn weekday_name(&self, at: usize) -> Option<((i8, i8), usize)> {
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
    fn ordinal(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
        let outer = phrase.last()?.fills().filter(|cycle| matches!(cycle, Cycle::Months(_)))?;
        let from_end = [self.char(at), self.char(at + 1)] == ['最', '后'];
        let number_at = if from_end { at + 2 } else { self.eat(at, "第前头")? };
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
