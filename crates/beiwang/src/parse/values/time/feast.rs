//! Holidays, the lunar calendar and the solar terms.

use std::ops::RangeInclusive;

use jiff::civil::{Date, Weekday, date};
use tyme4rs::tyme::jd::J2000;
use tyme4rs::tyme::lunar::LunarMonth;
use tyme4rs::tyme::solar::SolarTerm;

use super::calendar::{Cycle, Stretch};

/// The calendar library panics far outside these.
const LUNAR_YEARS: RangeInclusive<i16> = 1900..=2200;

/// A named day of the year, and how many days it lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in super::super) struct Feast {
    pub(super) rule: Rule,
    days: i8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rule {
    /// A month and a day.
    Solar(i8, i8),
    /// A lunar month and a day. Day 0 is the eve of that month.
    Lunar(i8, i8),
    /// One of the 24 terms, from 小寒 as 1 to 冬至 as 24.
    Term(i8),
    /// A month, which one of its weeks, and a weekday from Monday as 1.
    Weekday(i8, i8, i8),
}

impl Feast {
    /// Reads `solar 10 1`, `lunar 8 15`, `term 7` or `weekday 5 2 7`, with `x7` after it for seven days.
    pub fn parse(value: &str) -> Option<Self> {
        let (rule, days) = value.split_once(" x").unwrap_or((value, "1"));
        let (calendar, numbers) = rule.split_once(' ')?;
        let numbers: Vec<i8> = numbers.split(' ').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let rule = match (calendar, &numbers[..]) {
            ("solar", &[month @ 1..=12, day @ 1..=31]) => Rule::Solar(month, day),
            ("lunar", &[month @ 1..=12, day @ 0..=30]) => Rule::Lunar(month, day),
            ("term", &[index @ 1..=24]) => Rule::Term(index),
            ("weekday", &[month @ 1..=12, nth @ 1..=5, weekday @ 1..=7]) => Rule::Weekday(month, nth, weekday),
            _ => return None,
        };
        Some(Self { rule, days: days.parse().ok().filter(|&days| days > 0)? })
    }

    pub(super) fn in_year(self, year: i16) -> Option<Stretch> {
        let first = match self.rule {
            Rule::Solar(month, day) => Date::new(year, month, day).ok()?,
            Rule::Lunar(month, day) => Cycle::Day.add(lunar_month(year, month)?.start.date(), i32::from(day) - 1)?,
            Rule::Term(index) => {
                LUNAR_YEARS.contains(&year).then_some(())?;
                days_from_2000(SolarTerm::from_index(year.into(), index.into()).get_cursory_julian_day())?
            }
            Rule::Weekday(month, nth, weekday) => {
                let weekday = Weekday::from_monday_one_offset(weekday).ok()?;
                Date::new(year, month, 1).ok()?.nth_weekday_of_month(nth, weekday).ok()?
            }
        };
        Stretch::days(first, self.days.into())
    }
}

/// A month of the lunar year that starts in `year`. A leap month is negative.
pub(super) fn lunar_month(year: i16, month: i8) -> Option<Stretch> {
    LUNAR_YEARS.contains(&year).then_some(())?;
    let month = LunarMonth::new(year.into(), month.into()).ok()?;
    Stretch::days(days_from_2000(month.get_first_julian_day().get_day() - J2000)?, month.get_day_count() as i32)
}

/// The lunar months in order, leap months included, from one that is over by `date`.
pub(super) fn lunar_months(date: Date) -> impl Iterator<Item = Stretch> {
    let months = |year| (1..=12).flat_map(|month| [month, -month]).filter_map(move |month| lunar_month(year, month));
    (date.year() - 1..=date.year() + 1).flat_map(months)
}

fn days_from_2000(days: f64) -> Option<Date> {
    Cycle::Day.add(date(2000, 1, 1), days.round() as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day(value: &str, year: i16) -> Option<Date> {
        Some(Feast::parse(value)?.in_year(year)?.start.date())
    }

    #[test]
    fn finds_the_days_of_each_calendar() {
        assert_eq!(day("lunar 1 1", 2024), Some(date(2024, 2, 10)));
        assert_eq!(day("lunar 1 0", 2025), Some(date(2025, 1, 28)));
        assert_eq!(day("term 7", 2024), Some(date(2024, 4, 4)));
        assert_eq!(day("term 24", 2023), Some(date(2023, 12, 22)));
        assert_eq!(day("weekday 5 2 7", 2024), Some(date(2024, 5, 12)));
        assert_eq!(lunar_month(2023, -2).map(|month| month.start.date()), Some(date(2023, 3, 22)));
    }

    #[test]
    fn has_no_answer_outside_the_calendar() {
        assert_eq!([day("lunar 1 1", 9999), day("term 24", -9999), day("lunar 13 1", 2024)], [None; 3]);
        assert_eq!(lunar_month(2024, -2), None);
    }

    #[test]
    fn every_lunar_year_in_range_has_a_new_year_and_a_solstice() {
        for year in LUNAR_YEARS {
            assert!(day("lunar 1 1", year).is_some_and(|day| day.month() <= 2), "{year}");
            assert!(day("term 24", year).is_some_and(|day| (day.year(), day.month()) == (year, 12)), "{year}");
        }
    }
}
