//! Fills in what a corrected time leaves unsaid from the time that it replaces.

use compact_str::format_compact;
use jiff::civil::{DateTime, Time};
use jiff::{SignedDuration, ToSpan};

use super::calendar::Cycle;
use super::rule::WEEKDAYS;
use crate::model::{Grain, Period, Phrasing, Value};
use crate::{Entity, Str};

/// A time that has both its ends.
struct Closed<'a> {
    period: &'a Period,
    start: DateTime,
    length: SignedDuration,
    /// What comes before the day, the day, the part of the day and the clock: 每, 周三, 下午, 三点.
    words: [&'a str; 4],
}

impl<'a> Closed<'a> {
    fn of(entity: &'a Entity) -> Option<Self> {
        let (period, text) = (entity.period()?, entity.text());
        let (start, [day, part, clock]) = (period.start?, period.phrasing.cuts.map(usize::from));
        let words = [text.get(..day)?, text.get(day..part)?, text.get(part..clock)?, text.get(clock..)?];
        Some(Self { period, start, length: start.duration_until(period.end?), words })
    }

    fn has_hours(&self) -> bool {
        self.length.as_hours() < 24
    }
}

/// 改到四点 keeps the day of the old time, 改到周四 keeps its hour, and both keep 每周.
pub(crate) fn completed(new: &Entity, old: &Entity) -> Entity {
    let merged = Closed::of(new).zip(Closed::of(old)).and_then(|(new, old)| merge(&new, &old));
    let Some((mut period, words)) = merged else { return new.clone() };
    // Any other time is written as its date, and needs no more words.
    let text = if period.recurs() || period.phrasing.guessed_date {
        let cut = |count: usize| u8::try_from(words[..count].iter().map(|word| word.len()).sum::<usize>());
        period.phrasing.cuts = [1, 2, 3].map(|count| cut(count).unwrap_or_default());
        words.into_iter().collect()
    } else {
        new.text.clone()
    };
    Entity { text, value: Value::Time(period), ..new.clone() }
}

fn merge<'a>(new: &Closed<'a>, old: &Closed<'a>) -> Option<(Period, [&'a str; 4])> {
    let (said, before) = (new.period.phrasing, old.period.phrasing);
    let keeps_day = said.unnamed == Some(Grain::Day) && new.has_hours();
    let keeps_hour = new.length.as_hours() == 24 && new.start.time() == Time::MIN && old.has_hours();
    let (day, hour) = (if keeps_day { old } else { new }, if keeps_hour { old } else { new });
    let (mut clock, mut part, mut guessed_half) = (hour.start.time(), hour.words[2], hour.period.phrasing.guessed_half);
    if said.guessed_half && old.has_hours() {
        // Of 4:00 and 16:00, the one nearer to the old hour is meant.
        let distance = |clock: &Time| (clock.duration_since(old.start.time()).abs(), *clock < old.start.time());
        clock = std::cmp::min_by_key(clock, clock.wrapping_add(12.hours()), distance);
        if (clock.hour() < 12) == (old.start.hour() < 12) {
            (part, guessed_half) = (old.words[2], before.guessed_half);
        }
    }
    let past_midnight = hour.period.phrasing.past_midnight;
    let shift = i32::from(past_midnight) - i32::from(day.period.phrasing.past_midnight);
    let start = Cycle::Day.add(day.start.date(), shift + 7 * weeks_to_the_old(new, old))?.to_datetime(clock);
    let every = match &new.period.every {
        None => old.period.every.as_deref().and_then(|rule| moved(rule, new, start, shift, hour.has_hours())),
        own => own.clone(),
    };
    let lead = if every.is_some() && new.period.every.is_none() { old } else { day };
    let ends_in_part = hour.period.phrasing.ends_in_part;
    // A recurrence stays one, even where its new hour leaves it no rule.
    let recurs = every.is_none() && day.period.recurs();
    let phrasing =
        Phrasing { is_sooner: false, guessed_half, past_midnight, ends_in_part, recurs, ..day.period.phrasing };
    let period = Period {
        start: Some(start),
        end: start.checked_add(hour.length).ok(),
        every,
        relative: new.period.relative,
        part_of_day: hour.period.part_of_day,
        phrasing,
    };
    Some((period, [lead.words[0], day.words[1], part, hour.words[3]]))
}

/// After 下周三, a bare 改到周四 stays in that week.
fn weeks_to_the_old(new: &Closed, old: &Closed) -> i32 {
    let (said, before) = (new.period.phrasing, old.period.phrasing);
    let is_bare = said.unnamed == Some(Grain::Week) && !said.is_sooner && !new.period.recurs();
    if !is_bare || old.period.recurs() || before.guessed_date || old.length.as_hours() > 24 {
        return 0;
    }
    let monday = |time: &Closed| Some(Cycle::Week.around(time.start.date(), 0)?.start.date());
    monday(old).zip(monday(new)).map_or(0, |(old, new)| ((old - new).get_days() / 7).max(0))
}

/// `rule`, moved to `start`, which midnight has put `shift` days later. A single date, such as 下周四, leaves none.
fn moved(rule: &str, new: &Closed, start: DateTime, shift: i32, has_hours: bool) -> Option<Str> {
    let before = |part| rule.split_once(part).map_or(rule, |(head, _)| head);
    let (is_one_day, every) = (new.length.as_hours() <= 24, before(";BY"));
    let on_weekday = || format_compact!("{every};BYDAY={}", WEEKDAYS[start.weekday().to_monday_zero_offset() as usize]);
    let days = match (new.period.phrasing.unnamed?, before(";").strip_prefix("FREQ=")?) {
        (Grain::Day, "DAILY") => every.into(),
        (Grain::Day, "WEEKLY" | "MONTHLY" | "YEARLY") if shift == 0 => before(";BYHOUR").into(),
        (Grain::Day, "WEEKLY") if !rule.contains(',') => on_weekday(),
        (Grain::Week, "WEEKLY") if is_one_day => on_weekday(),
        (Grain::Month, "MONTHLY") if is_one_day && shift == 0 => format_compact!("{every};BYMONTHDAY={}", start.day()),
        _ => return None,
    };
    Some(if has_hours { format_compact!("{days};BYHOUR={};BYMINUTE={}", start.hour(), start.minute()) } else { days })
}
