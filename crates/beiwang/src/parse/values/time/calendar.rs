//! The parts of a time expression, and what each does to the stretch of time before it.

use jiff::civil::{Date, DateTime, Weekday};
use jiff::{SignedDuration, Span};

use super::feast::{self, Feast, Rule};
use crate::model::Grain;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stretch {
    pub start: DateTime,
    pub end: DateTime,
}

impl Stretch {
    pub fn days(first: Date, count: i32) -> Option<Self> {
        Some(Self { start: first.into(), end: Cycle::Day.add(first, count)?.into() })
    }

    fn months(year: i16, first: i8, count: i32) -> Option<Self> {
        let first = Date::new(year, first, 1).ok()?;
        Some(Self { start: first.into(), end: Cycle::Months(1).add(first, count)?.into() })
    }

    pub fn seconds(from: DateTime, offset: i64, length: i64) -> Option<Self> {
        let start = from.checked_add(SignedDuration::from_secs(offset)).ok()?;
        Some(Self { start, end: start.checked_add(SignedDuration::from_secs(length)).ok()? })
    }
}

/// A unit of the calendar. Quarters, half years and years are counted in months.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in super::super) enum Cycle {
    Day,
    Week,
    Months(i8),
}

impl Cycle {
    pub(super) const MONTH: Self = Self::Months(1);
    pub(super) const YEAR: Self = Self::Months(12);

    pub fn parse(name: &str) -> Option<Self> {
        Some(match name {
            "week" => Self::Week,
            "month" => Self::MONTH,
            "quarter" => Self::Months(3),
            "half" => Self::Months(6),
            "year" => Self::YEAR,
            _ => return None,
        })
    }

    pub(super) fn grain(self) -> Grain {
        match self {
            Self::Day => Grain::Day,
            Self::Week => Grain::Week,
            Self::YEAR => Grain::Year,
            Self::Months(_) => Grain::Month,
        }
    }

    pub(super) fn add(self, date: Date, count: i32) -> Option<Date> {
        let count = i64::from(count);
        match self {
            Self::Day => date.checked_add(SignedDuration::from_hours(count * 24)).ok(),
            Self::Week => date.checked_add(SignedDuration::from_hours(count * 24 * 7)).ok(),
            Self::Months(months) => date.checked_add(Span::new().try_months(count * i64::from(months)).ok()?).ok(),
        }
    }

    /// The unit that lies `offset` units from the one that holds `date`.
    pub(super) fn around(self, date: Date, offset: i32) -> Option<Stretch> {
        let first = match self {
            Self::Day => date,
            Self::Week => Self::Day.add(date, -i32::from(date.weekday().to_monday_zero_offset()))?,
            Self::Months(months) => Date::new(date.year(), (date.month() - 1) / months * months + 1, 1).ok()?,
        };
        let start = self.add(first, offset)?;
        Some(Stretch { start: start.into(), end: self.add(start, 1)?.into() })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Clock {
    /// Past 23 in the small hours that belong to the evening before.
    pub hour: i8,
    /// Negative in 三点差五分.
    pub minute: i8,
    pub second: Option<i8>,
    /// Whether it could as well be twelve hours later.
    pub twelve_hour: bool,
    /// Whether the half of the day went unsaid, even if custom has chosen one since.
    pub bare: bool,
}

/// One part of a time expression. Each narrows the one before: 明年, 三月, 八号, 下午, 三点.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// The first year, and how many: one, a decade or a century.
    Years(i16, i8),
    /// So many units from now: 明天, 上个月.
    Near(Cycle, i8),
    /// The first and the last month.
    Months(i8, i8),
    /// Negative for a leap month.
    LunarMonth(i8),
    /// The first and the last day of the month.
    Days(i8, i8),
    Feast(Feast),
    /// The first and the last day of the week, from Monday as 0.
    Weekdays(i8, i8),
    /// The nth such weekday of the month, from its end if negative.
    NthWeekday(i8, i8),
    /// So many units after skipping some, or before the end if that is negative: 前10天, 最后一周.
    Slice(Cycle, i8, i8),
    /// From one hour to another.
    DayPart(i8, i8),
    Clock(Clock),
}

impl Step {
    /// The unit within which it is counted, unless it needs none.
    pub fn frame(self) -> Option<Cycle> {
        match self {
            Self::Years(..) | Self::Near(..) | Self::Slice(..) => None,
            Self::Months(..) | Self::LunarMonth(_) | Self::Feast(_) => Some(Cycle::YEAR),
            Self::Days(..) | Self::NthWeekday(..) => Some(Cycle::MONTH),
            Self::Weekdays(..) => Some(Cycle::Week),
            Self::DayPart(..) | Self::Clock(_) => Some(Cycle::Day),
        }
    }

    /// Whether it follows the moon or the solar terms, and so has no fixed date.
    pub fn is_lunar(self) -> bool {
        matches!(self, Self::LunarMonth(_) | Self::Feast(Feast { rule: Rule::Lunar(..) | Rule::Term(_), .. }))
    }

    /// The unit that it fills exactly, within which the next step may be counted.
    pub fn fills(self) -> Option<Cycle> {
        match self {
            Self::Years(_, 1) => Some(Cycle::YEAR),
            Self::Near(cycle, _) | Self::Slice(cycle @ (Cycle::Day | Cycle::Months(_)), _, 1) => Some(cycle),
            Self::Months(first, last) if first == last => Some(Cycle::MONTH),
            Self::LunarMonth(_) => Some(Cycle::MONTH),
            Self::Days(first, last) | Self::Weekdays(first, last) if first == last => Some(Cycle::Day),
            Self::Feast(_) | Self::NthWeekday(..) | Self::DayPart(..) => Some(Cycle::Day),
            _ => None,
        }
    }

    /// Its share of `outer`. For a first step, `outer` is the frame or today.
    pub fn narrow(self, outer: Stretch) -> Option<Stretch> {
        let first_day = outer.start.date();
        match self {
            Self::Years(year, count) => Stretch::months(year, 1, 12 * i32::from(count)),
            Self::Near(cycle, offset) => cycle.around(first_day, offset.into()),
            Self::Months(first, last) => Stretch::months(first_day.year(), first, (last - first + 1).into()),
            Self::LunarMonth(month) => feast::lunar_month(first_day.year(), month),
            Self::Feast(feast) => feast.in_year(first_day.year()),
            // Counted from the first day, so that it serves lunar months too.
            Self::Days(first, last) | Self::Weekdays(first, last) => {
                let skipped = i32::from(first) - i32::from(matches!(self, Self::Days(..)));
                let days = Stretch::days(Cycle::Day.add(first_day, skipped)?, i32::from(last - first) + 1)?;
                (days.start < outer.end).then(|| Stretch { end: days.end.min(outer.end), ..days })
            }
            Self::NthWeekday(nth, weekday) => Stretch::days(
                first_day.nth_weekday_of_month(nth, Weekday::from_monday_zero_offset(weekday).ok()?).ok()?,
                1,
            ),
            Self::Slice(cycle, skip, count) => {
                let start = cycle.add(if skip < 0 { outer.end.date() } else { first_day }, skip.into())?;
                let slice = Stretch { start: start.into(), end: outer.end.min(cycle.add(start, count.into())?.into()) };
                (outer.start <= slice.start && slice.start < slice.end).then_some(slice)
            }
            Self::DayPart(from, to) => {
                Stretch::seconds(first_day.into(), i64::from(from) * 3600, i64::from(to - from) * 3600)
            }
            Self::Clock(Clock { hour, minute, second, .. }) => {
                let offset = i64::from(hour) * 3600 + i64::from(minute) * 60 + i64::from(second.unwrap_or(0));
                Stretch::seconds(first_day.into(), offset, if second.is_some() { 1 } else { 60 })
            }
        }
    }
}
