//! Reads the years, months and days that are given in numbers.

use super::super::scanner::Scanner;
use super::calendar::{Cycle, Step};
use super::phrase::{Phrase, Suffix};
use crate::text::{is_han, numeral};

const YEARS: std::ops::RangeInclusive<u32> = 1800..=2200;

impl Scanner<'_> {
    /// 2027-04-30, 2027/4, 20270430, and with care 4/30 and 4.30.
    pub(super) fn numeric_date(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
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
                    || (day >= 10
                        && mark != '-'
                        && self.eat(day_end, "前之").is_some()
                        && self.side(day_end).is_some())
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

    pub(super) fn year(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
        if let Some((count, end)) = numeral::small(self.text, at) {
            if let Some(end) = self.word(end, self.words.century).filter(|_| phrase.steps.is_empty() && count > 0) {
                return phrase.push(Step::Years((i16::from(count) - 1) * 100, 100), end);
            }
            let opens = count % 10 == 0 && matches!(phrase.last(), None | Some(Step::Years(_, 100)));
            if let Some(end) = self.word(end, self.words.decade).filter(|_| opens) {
                let first = match phrase.steps.pop() {
                    Some(Step::Years(century, _)) => century + i16::from(count),
                    _ => self.full_year(count, 0),
                };
                return phrase.push(Step::Years(first, 10), end);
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
        // 19年上的牌.
        let done_then = self.char(at).is_ascii()
            && self.side(after).is_none()
            && self.word(after, self.words.amount_close).is_none()
            && (1..=2).any(|verb| self.char(after + verb) == '的')
            && self.full_year(digits as i8, 0) > 2000;
        let dated = digits < 10
            || self.month(after, &mut rest).or_else(|| self.named(after, &mut rest)).is_some()
            || self.word(after, self.words.year_event).is_some()
            || (digits % 10 != 0 && self.text.char_before(at) != '了' && (digits > 80 || digits > 12 && done_then));
        dated.then(|| phrase.push(Step::Years(self.full_year(digits as i8, 10), 1), after))?
    }

    /// The latest year with these last digits that is at most `ahead` years away.
    fn full_year(&self, digits: i8, ahead: i16) -> i16 {
        let latest = self.now.year() + ahead;
        latest - (latest - i16::from(digits)).rem_euclid(100)
    }

    /// 农历八月十五, 腊月廿三, 闰二月, 七月初七.
    pub(super) fn lunar(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
        phrase.admits(Cycle::YEAR).then_some(())?;
        // In winter a bare 初八 is in the New Year. 初一 to 初三 are as often years of school.
        if self.char(at) == '初' && phrase.steps.is_empty() && matches!(self.now.month(), 12 | 1 | 2) {
            let (day, end) = numeral::small(self.text, at + 1).filter(|(day, _)| (4..=10).contains(day))?;
            (is_han(self.char(at + 1)) && numeral::place(self.char(end)).is_none()).then_some(())?;
            phrase.steps.push(Step::LunarMonth(1));
            return phrase.push(Step::Days(day, day), end);
        }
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

    pub(super) fn month(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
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

    pub(super) fn day(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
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
                at > self.floor && self.ending(at, self.words.door_lead).is_some() && self.char(unit.end - 1) == '号';
            // 3日内 and 一日三餐 count days.
            let counts = self.char(unit.end - 1) == '日'
                && (self.word(unit.end, self.words.bound_after.class).is_some()
                    || self.eat(unit.end, "游").is_some()
                    || (day < 10 && (is_han(self.char(at)) || self.counts_at(unit.end))));
            // What is left of 2月30日.
            let stranded =
                at > self.floor && self.text.char_before(at) == '月' && at >= 2 && numeral::opens(self.char(at - 2));
            (!labels && !address && !counts && !stranded).then_some(())?;
        }
        phrase.push_number(Step::Days(day, day), end, unit)
    }

    /// Whether the word in `start..end` is only the head of a longer one, like 线 in 5号线上开会.
    pub(super) fn opens_longer_word(&self, start: usize, end: usize) -> bool {
        self.char(start) != '线'
            && self.word_across(end).is_some_and(|word| word.range.start == start && word.tag != 's')
    }

    fn counts_at(&self, at: usize) -> bool {
        numeral::small(self.text, at).is_some_and(|(_, end)| self.word(end, self.words.counter).is_some())
    }

    /// A day of the month that may lack its 号: the 8 of 3月8, but not of 3月8个人.
    pub(super) fn bare_day(&self, at: usize) -> Option<(i8, usize)> {
        let (day, end) = numeral::small(self.text, at).filter(|(day, _)| (1..=31).contains(day))?;
        if let Some(end) = self.eat(end, "号日") {
            return Some((day, end));
        }
        let counted = (self.unit_at(end) && !self.splits_word(end + 1))
            || self.eat(end, "百千万点.:kw").is_some()
            || (self.char(at) == '一' && self.text.char_before(at) != '初' && is_han(self.char(end)));
        (!counted && self.char(at) != '两').then_some((day, end))
    }
}
