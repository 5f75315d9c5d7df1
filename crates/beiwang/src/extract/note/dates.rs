//! Finds the words that count from today, and the dates that they mean.
//!
//! Only those words are replaced. In 明天三点 the hour stays as typed, and so does a date that has no year.

use std::ops::Range;

use jiff::ToSpan;
use jiff::civil::Date;

use super::Classes;
use crate::lexicon::Class;
use crate::parse::grammar::Role;
use crate::parse::token::Pos;
use crate::parse::{Found, Parsed};
use crate::render::note::Dated;

pub(super) struct Calendar<'a> {
    pub parsed: &'a Parsed<'a>,
    pub is: &'a Classes,
    pub today: Date,
}

impl<'a> Calendar<'a> {
    /// The times among `tokens` that happen once. One in quotation marks is not a token, and so is left alone.
    fn times(&self, tokens: Range<usize>) -> impl Iterator<Item = (usize, &'a Found)> {
        let parsed = self.parsed;
        tokens.filter_map(move |at| {
            let Pos::Entity(_, index) = parsed.tokens[at].pos else { return None };
            let found = &parsed.entities[index as usize];
            found.entity.period().filter(|period| !period.recurs()).map(|_| (at, found))
        })
    }

    /// The first and the last day of each time among `tokens`.
    pub fn days(&self, tokens: Range<usize>) -> impl Iterator<Item = [Date; 2]> {
        self.times(tokens).filter_map(|(_, found)| days_of(found))
    }

    /// The characters to replace among `tokens`, in order.
    pub fn replacements(&self, tokens: Range<usize>) -> Vec<(Range<usize>, Dated)> {
        let (mut replacements, mut past) = (Vec::new(), None);
        for (token, found) in self.times(tokens) {
            // In 他昨天说明天来 the second day may count from the first.
            if past.is_some_and(|past| self.parsed.roles[past..token].contains(&Role::Say)) {
                break;
            }
            // 我今年39 would run into 我2026年39. The note's own date says which year it is.
            let words = self.parsed.words(0..self.parsed.tokens.len());
            if words.is(token, words.classes.this_year)
                && (words.is_number(token + 1)
                    || words.entity(token + 1).is_some_and(|it| {
                        it.min().is_some()
                            && it.kind == crate::EntityKind::Quantity
                            && it.unit().is_none_or(str::is_empty)
                    }))
            {
                continue;
            }
            past = days_of(found).is_some_and(|[_, last]| last < self.today).then_some(token);
            replacements.extend(self.within(found).unwrap_or_default());
        }
        replacements
    }

    /// Nothing, if a date would disagree with the time as a whole: 去年的今天.
    fn within(&self, found: &Found) -> Option<Vec<(Range<usize>, Dated)>> {
        let Range { start: mut at, end: limit } = found.range;
        let [first, last] = days_of(found)?;
        let mut replacements = Vec::new();
        while at < limit {
            let Some((end, dated)) = self.near(at, limit).or_else(|| self.shifted(at, limit)) else {
                at += 1;
                continue;
            };
            if matches!(dated, Dated::Day(day) if day.tomorrow().ok()? < first || day.yesterday().ok()? > last) {
                return None;
            }
            replacements.push((at..end, dated));
            at = end;
        }
        Some(replacements)
    }

    fn word(&self, at: usize, limit: usize, class: Class) -> Option<(&'a str, usize)> {
        let hit = self.parsed.hits.at(at).iter().find(|hit| hit.word.is(class) && hit.end <= limit)?;
        Some((hit.word.value(class)?, hit.end))
    }

    fn distance(&self, at: usize, limit: usize, class: Class) -> Option<(i8, usize)> {
        self.word(at, limit, class).and_then(|(value, end)| Some((value.parse().ok()?, end)))
    }

    /// 明天, 今晚, 明后两天, 去年.
    fn near(&self, at: usize, limit: usize) -> Option<(usize, Dated)> {
        if let Some((years, end)) = self.distance(at, limit, self.is.near_year) {
            return Some((end, Dated::Year(self.today.checked_add(years.years()).ok()?)));
        }
        if let Some((days, end)) = self.distance(at, limit, self.is.day_pair) {
            return Some((end, Dated::TwoDays(self.today.checked_add(days.days()).ok()?)));
        }
        let (days, end) = self.distance(at, limit, self.is.near_day)?;
        (end > at + 1 || self.word(end, limit, self.is.day_part).is_some()).then_some(())?;
        Some((end, Dated::Day(self.today.checked_add(days.days()).ok()?)))
    }

    /// 上个月, 下周, 这周五.
    fn shifted(&self, at: usize, limit: usize) -> Option<(usize, Dated)> {
        let (shift, unit_at) = self.distance(at, limit, self.is.note_shift)?;
        let (cycle, end) = self.word(unit_at, limit, self.is.cycle)?;
        if cycle == "month" {
            return Some((end, Dated::Month(self.today.checked_add(shift.months()).ok()?)));
        }
        (cycle == "week").then_some(())?;
        let monday = self.today.checked_add((7 * shift - self.today.weekday().to_monday_zero_offset()).days()).ok()?;
        let weekday_at = self.word(end, limit, self.is.cycle).map_or(end, |(_, again)| again);
        let Some((weekday, end)) = self.word(weekday_at, limit, self.is.note_weekday) else {
            // 下周3 has its day in figures.
            return (!self.parsed.text.char_at(end).is_ascii_digit()).then_some((end, Dated::Week(monday)));
        };
        let day = |offset: i8| monday.checked_add(offset.days()).ok();
        Some((end, weekday.parse().map_or(day(5).map(Dated::TwoDays), |offset| day(offset).map(Dated::Day))?))
    }
}

fn days_of(found: &Found) -> Option<[Date; 2]> {
    let period = found.entity.period()?;
    let last = period.end.and_then(|end| end.checked_sub(1.second()).ok());
    Some([period.start.or(last)?.date(), last.or(period.start)?.date()])
}
