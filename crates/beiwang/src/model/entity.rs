//! Names, times and amounts.

use std::fmt::{self, Write};

use jiff::civil::{DateTime, Time};
use serde::{Deserialize, Serialize, Serializer};

use super::Span;
use crate::Str;

/// A name, a time or an amount.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entity {
    pub(crate) kind: EntityKind,
    pub(crate) text: Str,
    pub(crate) span: Span,
    #[serde(flatten)]
    pub(crate) value: Value,
}

/// The kinds of [`Entity`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EntityKind {
    /// A name, or a surname with a title or prefix.
    Person,
    /// A company, bank, hospital, school or court.
    Org,
    /// A place or a room.
    Place,
    /// A lettered reference, such as HT2024-087.
    Id,
    /// A moment, a period or a recurrence.
    Time,
    /// A length of time.
    Duration,
    /// A sum of money.
    Money,
    /// A number with a unit.
    Quantity,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Value {
    Name {},
    Time(Period),
    Duration(Bounds),
    Money {
        #[serde(flatten)]
        bounds: Bounds,
        currency: Str,
        approximate: bool,
    },
    Quantity {
        #[serde(flatten)]
        bounds: Bounds,
        unit: Str,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Bounds {
    #[serde(serialize_with = "plain_number")]
    pub min: Option<f64>,
    #[serde(serialize_with = "plain_number")]
    pub max: Option<f64>,
}

/// Writes 5000 rather than 5000.0, as long as every JSON reader holds the integer exactly.
fn plain_number<S: Serializer>(number: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match *number {
        Some(number) if number.fract() == 0.0 && number.abs() < 9e15 => serializer.serialize_some(&(number as i64)),
        _ => number.serialize(serializer),
    }
}

/// A half-open stretch of local time. A reading of the clock lasts a minute.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Period {
    pub start: Option<DateTime>,
    pub end: Option<DateTime>,
    pub every: Option<Str>,
    /// Whether another clock would have given another reading: 明天, or a date with no year.
    #[serde(skip)]
    pub relative: bool,
    /// Whether its hours are those of a word such as 下午, and were not said.
    #[serde(skip)]
    pub part_of_day: bool,
}

impl Period {
    fn write(&self, out: &mut Str) -> fmt::Result {
        match (self.start, self.end) {
            (Some(start), Some(end)) => self.write_closed(start, end, out),
            (Some(start), None) => write_edge(start, out).and_then(|()| out.write_char('起')),
            (None, Some(end)) => write_edge(end, out).and_then(|()| out.write_char('前')),
            (None, None) => Ok(()),
        }
    }

    fn write_closed(&self, start: DateTime, end: DateTime, out: &mut Str) -> fmt::Result {
        let whole_days = start.time() == Time::MIN && end.time() == Time::MIN;
        let last = end.yesterday().unwrap_or(end);
        if whole_days && start.day() == 1 && end.day() == 1 {
            write!(out, "{}年", start.year())?;
            return match (start.month() == 1 && end.month() == 1, start.year() == last.year()) {
                (true, true) => Ok(()),
                (true, false) => write!(out, "至{}年", last.year()),
                (false, true) if start.month() == last.month() => write!(out, "{}月", start.month()),
                (false, true) => write!(out, "{}月至{}月", start.month(), last.month()),
                (false, false) => write!(out, "{}月至{}年{}月", start.month(), last.year(), last.month()),
            };
        }
        write_day(start, None, out)?;
        if whole_days {
            if start < last {
                out.push('至');
                write_day(last, Some(start), out)?;
            }
            return Ok(());
        }
        if self.part_of_day {
            return out.write_str(match start.hour() {
                0..=4 => "凌晨",
                5..=10 => "上午",
                11 => "中午",
                12..=16 => "下午",
                17 => "傍晚",
                _ => "晚上",
            });
        }
        write_clock(start, out)?;
        if start.duration_until(end).as_secs() > 60 {
            out.push('至');
            if start.date() != end.date() {
                write_day(end, Some(start), out)?;
            }
            write_clock(end, out)?;
        }
        Ok(())
    }
}

/// Leaves out the year and the month that `day` shares with the day written before it.
fn write_day(day: DateTime, before: Option<DateTime>, out: &mut Str) -> fmt::Result {
    match before.filter(|before| before.year() == day.year()) {
        Some(before) if before.month() == day.month() => write!(out, "{}日", day.day()),
        Some(_) => write!(out, "{}月{}日", day.month(), day.day()),
        None => write!(out, "{}年{}月{}日", day.year(), day.month(), day.day()),
    }
}

fn write_clock(at: DateTime, out: &mut Str) -> fmt::Result {
    write!(out, "{}:{:02}", at.hour(), at.minute())
}

fn write_edge(at: DateTime, out: &mut Str) -> fmt::Result {
    write_day(at, None, out)?;
    if at.time() == Time::MIN { Ok(()) } else { write_clock(at, out) }
}

impl Entity {
    /// What it is.
    pub fn kind(&self) -> EntityKind {
        self.kind
    }

    /// The user's words.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where it stands.
    pub fn span(&self) -> Span {
        self.span
    }

    /// When a time starts, as local `YYYY-MM-DDTHH:MM:SS`. For a recurrence, when it next does.
    pub fn start(&self) -> Option<String> {
        Some(self.period()?.start?.to_string())
    }

    /// The first moment after a time, in the form of [`start`](Self::start).
    pub fn end(&self) -> Option<String> {
        Some(self.period()?.end?.to_string())
    }

    /// The RFC 5545 rule of a time that recurs.
    pub fn every(&self) -> Option<&str> {
        self.period()?.every.as_deref()
    }

    /// The lower bound of a sum, a quantity or a duration. Durations are in seconds.
    pub fn min(&self) -> Option<f64> {
        self.bounds()?.min
    }

    /// The upper bound, which for an exact number equals [`min`](Self::min).
    pub fn max(&self) -> Option<f64> {
        self.bounds()?.max
    }

    /// The ISO 4217 code of a sum of money.
    pub fn currency(&self) -> Option<&str> {
        match &self.value {
            Value::Money { currency, .. } => Some(currency),
            _ => None,
        }
    }

    /// The unit of a quantity, as written.
    pub fn unit(&self) -> Option<&str> {
        match &self.value {
            Value::Quantity { unit, .. } => Some(unit),
            _ => None,
        }
    }

    /// Whether it is a sum of money that was given roughly: 200块左右.
    pub fn approximate(&self) -> bool {
        matches!(self.value, Value::Money { approximate: true, .. })
    }

    fn is_years_away(&self) -> bool {
        let count = self.text.strip_suffix(['前', '后', '後']).map(|text| text.trim_end_matches(['之', '以', '多']));
        count.is_some_and(|count| count.ends_with('年') && !count.ends_with("半年") && !count.contains(['到', '至']))
    }

    pub(crate) fn period(&self) -> Option<&Period> {
        match &self.value {
            Value::Time(period) => Some(period),
            _ => None,
        }
    }

    fn bounds(&self) -> Option<Bounds> {
        match self.value {
            Value::Duration(bounds) | Value::Money { bounds, .. } | Value::Quantity { bounds, .. } => Some(bounds),
            Value::Name {} | Value::Time(_) => None,
        }
    }

    /// Appends words that will mean the same tomorrow: a time as a date, anything else as said.
    pub(crate) fn write_absolute(&self, out: &mut Str) {
        match self.period().filter(|period| period.every.is_none()) {
            // 五年前 is reckoned to the day, but does not mean that day.
            Some(&Period { start: Some(start), end: Some(_), .. }) if self.is_years_away() => {
                write!(out, "{}年", start.year()).expect("a string takes any text");
            }
            Some(period) => period.write(out).expect("a string takes any text"),
            None => out.push_str(&self.text),
        }
    }
}
