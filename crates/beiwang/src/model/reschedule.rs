//! Fills in what a corrected time leaves unsaid from the time that it replaces.

use compact_str::format_compact;
use jiff::ToSpan;
use jiff::civil::Time;

use super::{Entity, Period, Value};
use crate::Str;
use crate::text::{Text, numeral};

/// A time with none of these gives an hour but no day.
const DAY_MARKS: [char; 15] = ['天', '日', '号', '周', '期', '拜', '月', '节', '今', '明', '昨', '后', '前', '-', '/'];
const HALF_DAY_MARKS: [char; 5] = ['午', '早', '晚', '晨', '夜'];

/// 改到四点 keeps the day of the old time, and 改到周四 keeps its hour.
pub(super) fn completed(new: &Entity, old: &Entity) -> Entity {
    let mut new = new.clone();
    let (Value::Time(period), Value::Time(before)) = (&new.value, &old.value) else { return new };
    let (Some(start), Some(end), Some(old_start), Some(old_end)) = (period.start, period.end, before.start, before.end)
    else {
        return new;
    };
    let said = Text::new(&new.text);
    let is_a_day = start.time() == Time::MIN && start.duration_until(end).as_hours() == 24;
    let (start, length, part_of_day) = if is_a_day && old_start.duration_until(old_end).as_hours() < 24 {
        (start.date().to_datetime(old_start.time()), old_start.duration_until(old_end), before.part_of_day)
    } else if !said.chars().iter().any(|c| DAY_MARKS.contains(c)) && start.duration_until(end).as_hours() < 24 {
        let other_half = start.time().wrapping_add(12.hours());
        let distance = |clock: Time| (clock.duration_since(old_start.time()).abs(), clock < old_start.time());
        let is_nearer = leaves_half_open(&said) && distance(other_half) < distance(start.time());
        let clock = if is_nearer { other_half } else { start.time() };
        (old_start.date().to_datetime(clock), start.duration_until(end), period.part_of_day)
    } else {
        return new;
    };
    let mut every = period.every.clone();
    if let Some(rule) = before.every.as_deref().filter(|_| every.is_none() && !is_a_day) {
        let days = rule.split_once(";BYHOUR").map_or(rule, |(days, _)| days);
        every = Some(format_compact!("{days};BYHOUR={};BYMINUTE={}", start.hour(), start.minute()));
        new.text = recurring_at(&old.text, &new.text);
    }
    let end = start.checked_add(length).ok();
    new.value = Value::Time(Period { start: Some(start), end, every, part_of_day, ..period.clone() });
    new
}

/// Whether a time gives its hour on the 12-hour clock and leaves the half of the day open: 七点半, but not 19点.
fn leaves_half_open(said: &Text) -> bool {
    let hour = (0..said.len()).find_map(|at| numeral::small(said, at));
    hour.is_some_and(|(hour, _)| (1..12).contains(&hour)) && !said.chars().iter().any(|c| HALF_DAY_MARKS.contains(c))
}

/// The words of a recurrence, with another hour: 每天晚上十点 and 十一点 give 每天晚上十一点.
fn recurring_at(old: &str, hour: &str) -> Str {
    let mut days = old.split_once(['点', '點', ':', '：']).map_or(old, |(before, _)| {
        let is_weekday = |rest: &str| rest.ends_with(['周', '週', '期', '拜']);
        let days = before.trim_end_matches(|c| numeral::digit(c).is_some() || numeral::place(c).is_some());
        // The 三 of 每周三八点 is no part of the hour.
        &before
            [..days.len() + before[days.len()..].chars().next().filter(|_| is_weekday(days)).map_or(0, char::len_utf8)]
    });
    if hour.contains(HALF_DAY_MARKS) {
        days = days.trim_end_matches(|c| HALF_DAY_MARKS.contains(&c) || "上中下凌傍清里间".contains(c));
    }
    format_compact!("{days}{hour}")
}
