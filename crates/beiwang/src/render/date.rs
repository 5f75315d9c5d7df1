//! Words for a time that will mean the same tomorrow, and say no more than the user did.

use std::fmt::{self, Write};

use jiff::SignedDuration;
use jiff::civil::{DateTime, Time};

use crate::model::{Grain, Period};
use crate::{Entity, Str};

/// This long before its end, every part of the day still has its own name.
const INTO_LAST_PART: SignedDuration = SignedDuration::from_hours(3);

impl Entity {
    /// Appends a time as its date. One that recurs or whose date is a guess stays as said, as does any other value.
    pub(crate) fn write_absolute(&self, out: &mut Str) {
        match self.period().filter(|period| !period.recurs() && !period.phrasing.guessed_date) {
            Some(period) => write_period(period, &self.text, out).expect("a string takes any text"),
            None => out.push_str(&self.text),
        }
    }
}

fn write_period(period: &Period, said: &str, out: &mut Str) -> fmt::Result {
    let (edge, side) = match (period.start, period.end) {
        (Some(start), Some(end)) if start.time() == Time::MIN && end.time() == Time::MIN => {
            return write_days(start, end, period.phrasing.rough, out);
        }
        (Some(start), Some(end)) => return write_hours(period, start, end, out),
        (Some(start), None) => (start, '起'),
        (None, Some(end)) => (end, '前'),
        (None, None) => return Ok(()),
    };
    // 从去年开始 starts on a day that nobody named.
    let is_first_day =
        edge.day() == 1 && edge.time() == Time::MIN && !said.contains(['日', '号', '號', '天', '-', '/', '.']);
    match (is_first_day, said.contains('月')) {
        (true, true) => write!(out, "{}年{}月", edge.year(), edge.month())?,
        (true, false) if edge.month() == 1 && said.contains('年') => write!(out, "{}年", edge.year())?,
        _ => write_day(edge, None, out)?,
    }
    if edge.time() != Time::MIN {
        write_hour(period, edge, period.part_of_day, out)?;
    }
    out.write_char(side)
}

fn write_days(start: DateTime, end: DateTime, rough: Option<Grain>, out: &mut Str) -> fmt::Result {
    let last = end.yesterday().unwrap_or(end);
    let whole_months = start.day() == 1 && end.day() == 1;
    let same_year = start.year() == last.year();
    if rough == Some(Grain::Year) || whole_months && start.month() == 1 && end.month() == 1 {
        write!(out, "{}年", start.year())?;
        return if same_year { Ok(()) } else { write!(out, "至{}年", last.year()) };
    }
    if rough == Some(Grain::Month) || whole_months {
        write!(out, "{}年{}月", start.year(), start.month())?;
        return match same_year {
            true if start.month() == last.month() => Ok(()),
            true => write!(out, "至{}月", last.month()),
            false => write!(out, "至{}年{}月", last.year(), last.month()),
        };
    }
    write_day(start, None, out)?;
    if start < last {
        out.push('至');
        return write_day(last, Some(start), out);
    }
    if rough.is_some() { out.write_str("前后") } else { Ok(()) }
}

fn write_hours(period: &Period, start: DateTime, end: DateTime, out: &mut Str) -> fmt::Result {
    let ends_in_part = period.phrasing.ends_in_part;
    let is_range = if period.part_of_day { ends_in_part } else { start.duration_until(end).as_secs() > 60 };
    write_day(start, None, out)?;
    // A range such as 今天到明天三点 names no first hour.
    if start.time() != Time::MIN || !is_range || period.part_of_day || start.date() == end.date() {
        write_hour(period, start, period.part_of_day, out)?;
    }
    if !is_range {
        return Ok(());
    }
    let last = if ends_in_part { end.saturating_sub(INTO_LAST_PART).max(start) } else { end };
    out.push('至');
    if start.date() != last.date() {
        write_day(last, Some(start), out)?;
    }
    write_hour(period, last, ends_in_part, out)
}

/// Leaves out the year and the month that `day` shares with the day written before it.
fn write_day(day: DateTime, before: Option<DateTime>, out: &mut Str) -> fmt::Result {
    match before.filter(|before| before.year() == day.year()) {
        Some(before) if before.month() == day.month() => write!(out, "{}日", day.day()),
        Some(_) => write!(out, "{}月{}日", day.month(), day.day()),
        None => write!(out, "{}年{}月{}日", day.year(), day.month(), day.day()),
    }
}

fn write_hour(period: &Period, at: DateTime, as_part: bool, out: &mut Str) -> fmt::Result {
    if as_part {
        return out.write_str(match at.hour() {
            0..=4 => "凌晨",
            5..=10 => "上午",
            11 => "中午",
            12..=16 => "下午",
            17 => "傍晚",
            _ => "晚上",
        });
    }
    let on_the_dial = (at.hour() + 11) % 12 + 1;
    match at.minute() {
        minute if !period.phrasing.guessed_half => write!(out, "{}:{minute:02}", at.hour()),
        0 => write!(out, "{on_the_dial}点"),
        30 => write!(out, "{on_the_dial}点半"),
        minute => write!(out, "{on_the_dial}点{minute:02}分"),
    }
}
