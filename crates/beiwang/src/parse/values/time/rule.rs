//! Writes a recurrence as a rule of RFC 5545, where there is one that gives the same dates.

use compact_str::format_compact;
use jiff::civil::{Date, DateTime};

use super::calendar::{Cycle, Step};
use super::recurrence::Recurrence;
use crate::Str;

pub(super) const WEEKDAYS: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
/// Enough months, or years, to meet every length of month and every weekday.
const SAMPLES: i32 = 26;

pub(super) fn frequency(name: &str, interval: i64) -> Str {
    if interval > 1 { format_compact!("FREQ={name};INTERVAL={interval}") } else { format_compact!("FREQ={name}") }
}

/// The ways in which a rule can place a day in its month.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Day(i8),
    Weekday(i8, usize),
}

fn places(date: Date) -> [Place; 4] {
    let (day, from_end) = (date.day(), date.day() - date.days_in_month() - 1);
    let weekday = date.weekday().to_monday_zero_offset() as usize;
    let (nth, nth_last) = ((day + 6) / 7, (from_end - 6) / 7);
    [Place::Day(day), Place::Day(from_end), Place::Weekday(nth, weekday), Place::Weekday(nth_last, weekday)]
}

impl Recurrence {
    /// The rule that gives its dates, counted from `start`, which is the first of them.
    pub(super) fn rule(&self, start: DateTime) -> Option<Str> {
        (!self.phrase.steps.iter().any(|step| step.is_lunar())).then_some(())?;
        let interval = i64::from(self.interval);
        let days = match self.cycle {
            Cycle::Day => frequency("DAILY", interval),
            Cycle::Week => frequency("WEEKLY", interval) + &self.by_weekday(),
            Cycle::YEAR => frequency("YEARLY", interval) + &self.by_date(start.date())?,
            Cycle::Months(months) => {
                frequency("MONTHLY", interval * i64::from(months)) + &self.by_date(start.date())?
            }
        };
        Some(match self.phrase.last() {
            Some(Step::DayPart(..)) => format_compact!("{days};BYHOUR={}", start.hour()),
            Some(Step::Clock(_)) => format_compact!("{days};BYHOUR={};BYMINUTE={}", start.hour(), start.minute()),
            _ => days,
        })
    }

    fn by_weekday(&self) -> Str {
        let name = |day: i8| WEEKDAYS[(i32::from(day) + self.phrase.overrun()).rem_euclid(7) as usize];
        let days: Vec<_> = match self.phrase.steps.first() {
            Some(&Step::Weekdays(first, last)) => (first..=last).map(name).collect(),
            _ => self.days().map(name).collect(),
        };
        match days.join(",") {
            list if list.is_empty() => Str::default(),
            // The week moves with its days, or every other week would part them.
            list if self.interval > 1 && self.phrase.overrun() != 0 => {
                format_compact!(";BYDAY={list};WKST={}", name(0))
            }
            list => format_compact!(";BYDAY={list}"),
        }
    }

    /// The place in the month that all its dates share with `start`, if they share one.
    fn by_date(&self, start: Date) -> Option<Str> {
        let month = |date: Date| i32::from(date.year()) * 12 + i32::from(date.month());
        let by_month =
            if self.cycle == Cycle::YEAR { format_compact!(";BYMONTH={}", start.month()) } else { "".into() };
        match self.phrase.steps[..] {
            [] => return Some(Str::default()),
            [Step::Months(..)] => return Some(by_month),
            _ => {}
        }
        let (mut shared, mut into_cycle) = (places(start).map(Some), None);
        for offset in 0..SAMPLES {
            let cycle = self.cycle.around(start, offset)?;
            let Some(date) = self.narrow(cycle).map(|stretch| stretch.start.date()) else {
                // A rule also skips a month that has no 31st, but not the 1st that follows that month.
                (self.phrase.overrun() == 0).then_some(())?;
                continue;
            };
            let months = month(date) - month(cycle.start.date());
            (*into_cycle.get_or_insert(months) == months).then_some(())?;
            for (shared, place) in shared.iter_mut().zip(places(date)) {
                shared.take_if(|shared| *shared != place);
            }
        }
        Some(match shared.into_iter().flatten().next()? {
            Place::Day(day) => format_compact!("{by_month};BYMONTHDAY={day}"),
            Place::Weekday(nth, day) => format_compact!("{by_month};BYDAY={nth}{}", WEEKDAYS[day]),
        })
    }
}
