//! Reads parts of the day and readings of the clock.

use super::super::scanner::Scanner;
use super::calendar::{Clock, Cycle, Step};
use super::phrase::Phrase;
use crate::text::{is_han, numeral};

impl Scanner<'_> {
    pub(super) fn day_part(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
        let after_weekend = phrase.last() == Some(Step::Weekdays(5, 6));
        (phrase.admits(Cycle::Day) || after_weekend).then_some(())?;
        let (&(from, to), end) = self.look_up(at, &self.words.day_part)?;
        if let Some(Step::DayPart(evening, _)) = phrase.last() {
            // 昨晚凌晨 is the morning after.
            let next_day = if from < 5 { 24 } else { 0 };
            (evening >= 18 && (next_day > 0 || from > evening)).then(|| phrase.steps.pop())?;
            return phrase.push(Step::DayPart(from + next_day, to + next_day), end);
        }
        // A lone 早 or 晚 is a part of the day in 晚8点 and 周五晚, but not in 明天早一点.
        if end == at + 1 {
            let timed =
                numeral::small(self.text, end).is_some_and(|(hour, end)| hour > 4 && self.eat(end, "点:").is_some());
            let closes = !phrase.steps.is_empty() && (!is_han(self.char(end)) || self.char(end) == '的');
            (timed || closes).then_some(())?;
        }
        phrase.push(Step::DayPart(from, to), end)
    }

    pub(super) fn clock(&self, at: usize, phrase: &mut Phrase) -> Option<()> {
        (phrase.admits(Cycle::Day) || phrase.last() == Some(Step::Weekdays(5, 6))).then_some(())?;
        let (short_by, at) = self.minutes_to(at).unwrap_or((0, at));
        let (hour, hour_end) = numeral::small(self.text, at).filter(|&(hour, _)| hour <= 24)?;
        let twelve_hour = (1..12).contains(&hour);
        let mut clock = Clock { hour, minute: -short_by, second: None, twelve_hour, bare: false };
        let mut end = hour_end;
        if let Some((minute, minute_end)) = self.sixtieths(hour_end) {
            let second = self.sixtieths(minute_end);
            (clock.minute, clock.second) = (minute, second.map(|(second, _)| second));
            clock.twelve_hour &= self.char(at) != '0';
            end = second.map_or(minute_end, |(_, end)| end);
        } else if self.meridiem(hour_end).is_none() {
            let unit = self.suffix(hour_end, "点时")?;
            end = if unit.borrowed { hour_end } else { self.minutes(unit.end, &mut clock) };
            (end > unit.end || self.is_hour(at, unit.end, phrase)).then_some(())?;
            phrase.borrowed = unit.borrowed;
        }
        if let Some((afternoon, after)) = self.meridiem(end).filter(|_| hour <= 12) {
            (clock.hour, clock.twelve_hour, end) = (hour % 12 + if afternoon { 12 } else { 0 }, false, after);
        } else if let Some(Step::DayPart(from, _)) = phrase.last() {
            clock.twelve_hour = false;
            clock.hour = match (from, hour) {
                (0..=4, 12) => 0,
                (24.., 0..=12) => hour % 12 + 24,
                (17.., 0..=4 | 12) => hour % 12 + 24,
                (11, 1..=4) | (12.., 1..=11) => hour + 12,
                _ => hour,
            };
        }
        let has_part = matches!(phrase.last(), Some(Step::DayPart(..)));
        clock.twelve_hour &= !(hour > 6 && self.runs_past_noon(hour, end));
        // 12点 is as often midnight, but 12:00 is not.
        clock.bare = clock.twelve_hour || hour == 12 && !has_part && self.eat(hour_end, "点").is_some();
        phrase.push(Step::Clock(clock), end)?;
        if has_part {
            phrase.steps.remove(phrase.steps.len() - 2);
        }
        Some(())
    }

    /// Whether the `hour` that ends at `end` opens a range into the afternoon: 9点到18点, 9点到5点, 9点到晚上十点.
    fn runs_past_noon(&self, hour: i8, end: usize) -> bool {
        self.range_link(end).is_some_and(|next| match numeral::small(self.text, next) {
            Some((last, _)) => last > 12 || (3..hour).contains(&last),
            None => self.look_up(next, &self.words.day_part).is_some_and(|(&(from, _), _)| (11..22).contains(&from)),
        })
    }

    /// The 差五分 of 差五分三点.
    fn minutes_to(&self, at: usize) -> Option<(i8, usize)> {
        let (count, end) = numeral::small(self.text, self.eat(at, "差")?)?;
        match self.char(end) {
            '分' if count < 30 => Some((count, end + 1)),
            '刻' if count == 1 => Some((15, end + 1)),
            _ => None,
        }
    }

    /// A colon and two digits.
    fn sixtieths(&self, at: usize) -> Option<(i8, usize)> {
        let at = self.eat(at, ":").filter(|&at| self.char(at).is_ascii())?;
        numeral::small(self.text, at).filter(|&(value, end)| value < 60 && end == at + 2)
    }

    /// Whether am or pm says afternoon, and where it ends.
    fn meridiem(&self, at: usize) -> Option<(bool, usize)> {
        let letter = self.skip(at, " ");
        let dotted = self.char(letter + 1) == '.';
        let end = self.eat(self.skip(self.eat(letter, "ap")?, "."), "m")?;
        (!self.char(end).is_ascii_lowercase())
            .then(|| (self.char(letter) == 'p', if dotted { self.skip(end, ".") } else { end }))
    }

    /// Reads what follows 点 into `clock`, and says where that ends.
    fn minutes(&self, at: usize, clock: &mut Clock) -> usize {
        let opens_word = self.word_across(at + 1).is_some_and(|word| word.range.start == at);
        match self.char(at) {
            '半' if self.word(at + 1, self.words.duration_unit.class).is_none() || self.splits_word(at + 2) => {
                clock.minute = 30;
                return self.skip(at + 1, "钟");
            }
            '钟' | '整' if !opens_word => return at + 1,
            _ => {}
        }
        let number_at = self.skip(at, "差过");
        let Some((number, end)) = numeral::small(self.text, number_at).filter(|&(number, _)| number < 60) else {
            return at;
        };
        // The 把 of 六点四十把车热一下 counts nothing.
        let unit = self.unit_at(end) && self.word(end, self.words.weak_unit).is_none();
        let counts = unit && !self.splits_word(end + 1) || numeral::place(self.char(end)).is_some();
        let (minute, end) = match self.char(end) {
            '刻' if number < 4 => (number * 15, end + 1),
            '分' if self.char(end + 1) != '钟' => (number, end + 1),
            _ if !counts && (number >= 10 || end == number_at + 2) => (number, end),
            _ => return at,
        };
        clock.minute = if self.char(at) == '差' { -minute } else { minute };
        let second = numeral::small(self.text, end).filter(|&(second, end)| second < 60 && self.char(end) == '秒');
        clock.second = second.map(|(second, _)| second);
        second.map_or(end, |(_, end)| end + 1)
    }

    /// Whether the bare N点 in `start..end` is an hour, and not 一点都不 or 三点建议.
    fn is_hour(&self, start: usize, end: usize, phrase: &Phrase) -> bool {
        let dated = !phrase.steps.is_empty();
        if self.word(end - 1, self.words.not_unit).is_some() {
            return false;
        }
        if self.char(end - 1) == '时' {
            return dated || (self.char(start).is_ascii() && !self.splits_word(end));
        }
        if self.text.folded(start..end) == "一点" {
            let denied = self.mentions(end..end + 6, self.words.not_at_all);
            let likely = match phrase.last() {
                Some(Step::DayPart(from, _)) => !(5..11).contains(&from) && !(17..22).contains(&from),
                Some(_) => !self.noun_at(end),
                None => self
                    .range_link(end)
                    .and_then(|next| numeral::small(self.text, next))
                    .is_some_and(|(hour, end)| hour > 1 && self.char(end) == '点'),
            };
            return likely && !denied && self.eat(end, "儿点").is_none();
        }
        let listed = self.word(end, self.words.point_noun).is_some()
            || (self.ending(start, self.words.point_lead).is_some() && self.char(end) != '的');
        dated || !listed
    }
}
