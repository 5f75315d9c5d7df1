//! Times. A phrase is read into steps, the steps are placed on the calendar, and here ranges, open
//! ends and distances from now are made of them.

mod calendar;
mod clock;
mod date;
mod discourse;
mod doubt;
mod feast;
mod named;
mod phrase;
mod recurrence;
mod reschedule;
mod resolve;
mod rule;
#[cfg(test)]
mod tests;

use std::ops::Range;

use jiff::SignedDuration;
use jiff::civil::DateTime;

use super::Reading;
use super::scanner::Scanner;
use super::term::{DAY, MONTH, Term, Unit, YEAR};
use crate::model::{Grain, Period, Phrasing, Value};
use crate::text::{is_han, numeral};
pub(super) use calendar::Cycle;
use calendar::{Step, Stretch};
pub(super) use feast::Feast;
use phrase::Phrase;
use recurrence::Recurrence;
pub(crate) use reschedule::completed;
use resolve::{Tense, resolve};

/// Which side of a time is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Before,
    /// Before it or during it.
    Through,
    After,
    /// During it or after it.
    From,
}

impl Side {
    pub fn parse(name: &str) -> Option<Self> {
        Some(match name {
            "before" => Self::Before,
            "through" => Self::Through,
            "after" => Self::After,
            "from" => Self::From,
            _ => return None,
        })
    }
}

fn reading(range: Range<usize>, period: Period) -> Reading {
    Reading { range, value: Value::Time(period) }
}

impl Stretch {
    /// As a period that another clock would have placed elsewhere.
    fn period(self) -> Period {
        Period { start: Some(self.start), end: Some(self.end), relative: true, ..Period::default() }
    }
}

impl Scanner<'_> {
    pub(super) fn time(&self, at: usize) -> Option<Reading> {
        let reading = self.recurrence(at).or_else(|| self.day_pair(at)).or_else(|| self.single_time(at))?;
        (!self.splits_word(at)).then_some(reading)
    }

    /// 今明两天.
    fn day_pair(&self, at: usize) -> Option<Reading> {
        let (&offset, end) = self.look_up(at, &self.words.day_pair)?;
        let days = Stretch::days(Cycle::Day.add(self.now.date(), offset.into())?, 2)?;
        Some(reading(at..end, days.period()))
    }

    fn single_time(&self, at: usize) -> Option<Reading> {
        let mut phrase = self.phrase(at)?;
        let range = at..phrase.end;
        // 今年初二 is a year of school.
        let is_a_grade = self.text.folded(range.clone()).ends_with("年初") && self.eat(range.end, "一二三").is_some()
            || matches!(self.text.chars()[range.clone()], [_, '年', '初', '一' | '二' | '三']);
        if is_a_grade && self.char(at) != '大' && self.eat(range.end + 1, "月").is_none()
            || self.is_generic(&phrase, &range)
        {
            return None;
        }
        if self.recurs(&phrase, &range) {
            return self.repeat(at, Recurrence::of(at, phrase)?);
        }
        let tense = if phrase.is_absolute() { Tense::Unmarked } else { self.tense(&range) };
        self.apply_custom(&mut phrase.steps, &range, tense);
        let (stretch, guessed_date) = self.after_earlier_time(&phrase.steps, at, tense).or_else(|| {
            // Tense tells which 周三 is meant. It cannot tell which 11月, since 我是11月结婚的 may be years ago.
            let guessed = match phrase.steps[0].frame() {
                Some(Cycle::YEAR) => true,
                Some(Cycle::Day) if phrase.has_bare_hour() => true,
                frame => frame.is_some() && tense == Tense::Unmarked,
            };
            Some((resolve(&phrase.steps, self.now, tense)?, guessed))
        })?;
        let phrasing = Phrasing { guessed_date, ..self.phrasing(&phrase, at, at) };
        let period = Period {
            relative: !phrase.is_absolute(),
            part_of_day: phrase.ends_in_part(),
            phrasing,
            ..stretch.period()
        };
        self.closed_range(at, &phrase, stretch, &period)
            .or_else(|| (!phrase.borrowed).then(|| self.one_end(at, &phrase, stretch, period)))
    }

    /// The range that `first` opens, given what `first` would be `alone`.
    fn closed_range(&self, at: usize, first: &Phrase, stretch: Stretch, alone: &Period) -> Option<Reading> {
        let (stop, last) = self.range_end(at, first, stretch)?;
        let mut whole = Stretch { end: stop, ..stretch };
        // Said on the 25th, 20号到30号 is under way.
        if matches!(first.steps[0], Step::Months(..) | Step::Days(..)) {
            let begun = resolve(&first.steps, self.now, Tense::Past).filter(|_| self.found.is_empty());
            let running = begun.and_then(|begun| Some(Stretch { end: self.range_end(at, first, begun)?.0, ..begun }));
            whole = running.filter(|running| running.end > self.now).unwrap_or(whole);
        }
        let from = self.word_before(at, self.words.time_from).unwrap_or(at);
        let ends_near = matches!(last.steps[0], Step::Near(..));
        let phrasing = Phrasing {
            // Its words would not mean the same tomorrow, and the end holds the start in place.
            guessed_date: alone.phrasing.guessed_date && !ends_near,
            guessed_half: first.has_bare_hour() || last.has_bare_hour() && first.day_end.is_none(),
            ends_in_part: last.ends_in_part() || first.ends_in_part(),
            ..self.phrasing(first, from, at)
        };
        let relative = alone.relative || ends_near;
        Some(reading(from..last.end, Period { relative, part_of_day: alone.part_of_day, phrasing, ..whole.period() }))
    }

    /// When the range that `first` opens stops, and the phrase that says so.
    fn range_end(&self, at: usize, first: &Phrase, stretch: Stretch) -> Option<(DateTime, Phrase)> {
        // 从元旦一直到7号, 从30日开到2日.
        let runs_on = || {
            let until = (first.end + 1..=first.end + 4).find(|&at| self.char(at) == '到')?;
            let is_revised = self.mentions(first.end..until, self.words.revision_cue);
            (self.eat(at.wrapping_sub(1), "从").is_some()
                && !is_revised
                && (first.end..until).all(|at| is_han(self.char(at))))
            .then_some(until)
        };
        let link =
            self.range_link(first.end).map_or_else(runs_on, |_| None).unwrap_or_else(|| self.skip(first.end, "起"));
        let paired = self.eat(link, "和与");
        let next = self.range_link(link).or(paired).or_else(|| self.neighbour(link).filter(|_| first.borrowed))?;
        let last = self.phrase(next).or_else(|| self.clipped_end(first, next))?;
        let anchored = last.steps[0].frame().is_none();
        let after_start = stretch.start.checked_add(SignedDuration::from_mins(1)).ok()?;
        let mut steps = last.steps.clone();
        if steps.len() > 1 {
            self.apply_custom(&mut steps, &(next..last.end), Tense::Future);
        }
        let until = resolve(&steps, if anchored { self.now } else { after_start }, Tense::Future)?;
        let (moment, end) = match self.side(last.end) {
            Some((Side::Before, end)) => (until.start, Some(end)),
            _ => (last.last_moment(until), self.word(last.end, self.words.range_close)),
        };
        let end = end.or_else(|| self.eat(last.end, "间止"));
        (moment > stretch.start && !last.borrowed && (paired.is_none() || end.is_some()))
            .then(|| (moment, Phrase { end: end.unwrap_or(last.end), ..last }))
    }

    /// An end that is a time only because of its start: 周一至五, 中午12点到一点, 正月初一到初七.
    fn clipped_end(&self, first: &Phrase, at: usize) -> Option<Phrase> {
        let mut last = Phrase::new(at);
        match first.last()? {
            Step::Weekdays(..) => self.weekday_digit(at).and_then(|day| last.push(Step::Weekdays(day, day), at + 1)),
            Step::Clock(clock) if [self.char(at), self.char(at + 1)] == ['一', '点'] => {
                last.push(Step::Clock(calendar::Clock { hour: 1, minute: 0, twelve_hour: true, ..clock }), at + 2)
            }
            Step::Days(..) => {
                let (day, end) = numeral::small(self.text, self.skip(at, "初"))
                    .filter(|&(day, end)| day > 0 && !self.unit_at(end))?;
                last.steps.extend(first.steps[..first.steps.len() - 1].iter().copied());
                last.push(Step::Days(day, day), end)
            }
            _ => None,
        }?;
        Some(last)
    }

    /// A single time, or all that lies to one side of it.
    fn one_end(&self, at: usize, phrase: &Phrase, stretch: Stretch, period: Period) -> Reading {
        let end = self
            .word(phrase.end, self.words.time_about)
            .filter(|&end| !self.opens_word(phrase.end, end))
            .unwrap_or(phrase.end);
        let from = self.word_before(at, self.words.time_from);
        // 八点起 gets up and 明天开始 starts, unless 从 comes first.
        let is_verb =
            self.char(end) == '开' || (self.char(end) == '起' && matches!(phrase.last(), Some(Step::Clock(_))));
        let side = self.side(end).filter(|_| from.is_some() || !is_verb);
        let until = self.word_before(at, self.words.time_until);
        let (side, range) = match (side, until) {
            (Some((side, end)), _) => (side, from.or(until).unwrap_or(at)..end),
            (None, Some(start)) => (Side::Through, start..end),
            (None, None) => return reading(at..end, period),
        };
        // 月底前 means by the end of the month.
        let closing = self.eat(phrase.end - 1, "底末").is_some() && !matches!(phrase.last(), Some(Step::Weekdays(..)));
        let (start, end) = match side {
            Side::Before if !closing => (None, Some(stretch.start)),
            Side::Before | Side::Through => (None, Some(phrase.last_moment(stretch))),
            Side::After => (Some(phrase.last_moment(stretch)), None),
            Side::From => (Some(stretch.start), None),
        };
        reading(range, Period { start, end, ..period })
    }

    pub(super) fn side(&self, at: usize) -> Option<(Side, usize)> {
        let at = self.skip_spaces(at);
        let (&side, end) = self.look_up(at, &self.words.time_side)?;
        (!self.opens_word(at, end)).then_some((side, end))
    }

    /// The time that a duration points at: 三天后, 半小时前, 过去十年.
    pub(super) fn time_from_now(&self, at: usize, term: &Term) -> Option<Reading> {
        let Unit::Duration(grain) = term.unit else { return None };
        let (low, high, end) = (term.number.low, term.number.high, term.number.end);
        let now = self.now.with().subsec_nanosecond(0).build().ok()?;
        let away = |seconds: f64| {
            let months = if grain >= YEAR { seconds / YEAR * 12.0 } else { seconds / MONTH };
            if grain >= MONTH && months.fract() == 0.0 {
                return Some(Cycle::MONTH.add(now.date(), months as i32)?.to_datetime(now.time()));
            }
            now.checked_add(SignedDuration::try_from_secs_f64(seconds.round()).ok()?).ok()
        };
        let between = |one: DateTime, other: DateTime| {
            let (first, last) = (one.min(other), one.max(other));
            match grain < DAY {
                true if first < last => Some(Stretch { start: first, end: last }),
                true => Stretch::seconds(first, 0, 1),
                false => Some(Stretch { start: first.date().into(), end: Stretch::days(last.date(), 1)?.end }),
            }
        };
        if let Some((&direction, start)) = self.look_back(at, &self.words.time_window) {
            // 手术之前三天 counts from the operation.
            let from_event =
                self.word(start, self.words.time_side.class).is_some() && is_han(self.text.char_before(start));
            if !from_event {
                let far = away(f64::from(direction.signum()) * high)?;
                let end = self.word(end, self.words.time_about).unwrap_or(end);
                return Some(reading(start..end, between(now, far)?.period()));
            }
        }
        // 过三天 looks ahead, but not in 住过三天.
        let opens_clause = |&start: &usize| self.char(start) != '过' || !is_han(self.text.char_before(start));
        let (sign, range) = match (self.side(end), self.word_before(at, self.words.time_ahead).filter(opens_clause)) {
            (Some((Side::Before, end)), _) => (-1.0, at..end),
            (Some((Side::After, end)), lead) => (1.0, lead.unwrap_or(at)..end),
            (_, Some(start)) => (1.0, start..end),
            _ => return None,
        };
        // 五年前 is reckoned to the day, but does not mean that day.
        let rough = match grain {
            YEAR.. if low % YEAR == 0.0 => Some(Grain::Year),
            MONTH.. if low >= MONTH => Some(Grain::Month),
            _ => (grain > DAY).then_some(Grain::Week),
        };
        let phrasing =
            Phrasing { rough, guessed_date: sign > 0.0 && !self.counts_from_now(&range), ..Phrasing::default() };
        Some(reading(range, Period { phrasing, ..between(away(sign * low)?, away(sign * high)?)?.period() }))
    }
}
