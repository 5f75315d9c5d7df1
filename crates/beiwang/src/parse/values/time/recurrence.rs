//! Times that repeat: 每周六下午三点, 每个月15号, 工作日早上八点.

use std::fmt::{self, Write};

use super::super::Reading;
use super::super::scanner::Scanner;
use super::super::term::{DAY, HOUR, MINUTE, MONTH, YEAR};
use super::calendar::{Cycle, Step, Stretch};
use super::feast::Rule;
use super::phrase::Phrase;
use super::resolve::{Tense, resolve};
use crate::Str;
use crate::model::{Period, Value};
use crate::text::numeral;

const WEEKDAYS: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
const WORKDAYS: u8 = 0b1_1111;

/// The days from `first` to `last` as bits, from Monday up. They may run over the end of the week.
fn weekday_set(first: i8, last: i8) -> u8 {
    (0..=(last - first).rem_euclid(7)).fold(0, |set, day| set | 1 << ((first + day) % 7))
}

pub(super) struct Recurrence {
    cycle: Cycle,
    interval: i8,
    /// The days of the week, or none.
    weekdays: u8,
    /// What is said within each cycle, or within each of those days.
    phrase: Phrase,
}

impl Scanner<'_> {
    pub(super) fn recurrence(&self, at: usize) -> Option<Reading> {
        if let Some(end) = self.eat(at, "隔").and_then(|at| self.eat(at, "周")) {
            let weekly = self.weekly(self.skip(end, "的"), 2).or_else(|| self.weekly(at + 1, 2));
            let bare = || Recurrence { cycle: Cycle::Week, interval: 2, weekdays: 0, phrase: Phrase::new(end) };
            return self.repeat(at, weekly.unwrap_or_else(bare));
        }
        let Some(lead) = self.eat(at, "每") else {
            // 工作日 and 周一到周五 recur without a 每, given a time of day.
            let recurrence = self.weekly(at, 1).filter(|weekly| weekly.weekdays.count_ones() > 2)?;
            return (!recurrence.phrase.steps.is_empty()).then(|| self.repeat(at, recurrence))?;
        };
        let skipping = self.char(lead) == '隔';
        let number_at = self.skip(lead, "隔逢到");
        let (interval, end) = numeral::small(self.text, number_at).unwrap_or((1, number_at));
        let unit_at = self.skip(end, "个");
        (interval > 0).then_some(())?;
        if let Some(weekly) = self.weekly(unit_at, interval) {
            return self.repeat(at, weekly);
        }
        let Some((&seconds, end)) = self.look_up(unit_at, &self.words.duration_unit) else {
            // 每晚, 每逢春节.
            let evening = self.look_up(unit_at, &self.words.day_part).filter(|&(_, end)| end == unit_at + 1);
            let mut phrase = Phrase::new(unit_at);
            if let Some((&(from, to), end)) = evening {
                phrase.push(Step::DayPart(from, to), end);
            }
            (evening.is_some() || (unit_at > lead && interval == 1 && self.char(lead) != '一'))
                .then(|| self.extend(&mut phrase))?;
            return self.repeat(at, Recurrence::of(phrase)?);
        };
        let other_word = self.word(unit_at, self.words.not_unit) > Some(end) && self.char(unit_at - 1) == '个';
        (!other_word).then_some(())?;
        let cycle = match seconds {
            DAY => Cycle::Day,
            YEAR => Cycle::YEAR,
            _ if seconds == 7.0 * DAY => Cycle::Week,
            _ if seconds % MONTH == 0.0 && seconds < YEAR => Cycle::Months((seconds / MONTH) as i8),
            _ => return self.ticking(at..end, seconds * f64::from(interval)),
        };
        // 每隔一天 leaves one day out.
        let interval = if skipping && interval == 1 { 2 } else { interval };
        let phrase = self.within(cycle, end);
        self.repeat(at, Recurrence { cycle, interval, weekdays: 0, phrase })
    }

    /// The steps at `at` that narrow one `cycle`.
    fn within(&self, cycle: Cycle, at: usize) -> Phrase {
        let mut phrase = Phrase::new(at);
        phrase.steps.push(Step::Near(cycle, 0));
        self.extend(&mut phrase);
        phrase.steps.remove(0);
        phrase
    }

    /// 周一三五, 周二和周四, 周一到周五, 工作日, and the time of day after them.
    fn weekly(&self, at: usize, interval: i8) -> Option<Recurrence> {
        let (weekdays, end) = match self.word(at, self.words.workday) {
            Some(end) => (WORKDAYS, end),
            None => self.weekday_list(at)?,
        };
        Some(Recurrence { cycle: Cycle::Week, interval, weekdays, phrase: self.within(Cycle::Day, end) })
    }

    fn weekday_list(&self, at: usize) -> Option<(u8, usize)> {
        let ((first, mut last), mut end) = self.weekday_name(at)?;
        let mut set = weekday_set(first, last);
        for _ in 1..WEEKDAYS.len() {
            let range = self.range_link(end);
            let next = range.unwrap_or_else(|| self.skip(end, "、和跟与及/"));
            // The 八 of 周一八点 is an hour.
            let is_hour = numeral::small(self.text, next).is_some_and(|(_, end)| self.eat(end, "点:").is_some());
            let bare =
                || self.weekday_digit(next).filter(|&day| !is_hour && day > last).map(|day| ((day, day), next + 1));
            let Some((days, after)) = self.weekday_name(next).or_else(bare) else { break };
            set |= weekday_set(if range.is_some() { last } else { days.0 }, days.1);
            (last, end) = (days.1, after);
        }
        Some((set, end))
    }

    /// 每8小时, 每十分钟.
    fn ticking(&self, range: std::ops::Range<usize>, seconds: f64) -> Option<Reading> {
        let (name, unit) = [("HOURLY", HOUR), ("MINUTELY", MINUTE), ("SECONDLY", 1.0)]
            .into_iter()
            .find(|(_, unit)| seconds % unit == 0.0)?;
        let mut rule = Str::default();
        write_frequency(name, (seconds / unit) as i64, &mut rule).ok()?;
        Some(recurring(
            range,
            Stretch::seconds(self.now.with().subsec_nanosecond(0).build().ok()?, seconds as i64, 1)?,
            rule,
        ))
    }

    pub(super) fn repeat(&self, start: usize, mut recurrence: Recurrence) -> Option<Reading> {
        let mut end = recurrence.phrase.end;
        self.apply_custom(&mut recurrence.phrase.steps, &(start..end), Tense::Future);
        if let Some(Step::Clock(clock)) = recurrence.phrase.steps.last_mut() {
            clock.twelve_hour = false;
        }
        let mut next = recurrence.next(self.now)?;
        if let Some((last, range_end)) =
            self.range_end(start, &recurrence.phrase, next).filter(|_| !recurrence.phrase.steps.is_empty())
        {
            (next.end, end) = (last, range_end);
        }
        let mut rule = Str::default();
        recurrence.write_rule(&mut rule).ok()?;
        Some(recurring(start..self.word(end, self.words.time_about).unwrap_or(end), next, rule))
    }
}

/// The rule and the user's words hold on any day, so a recurrence is not relative.
fn recurring(range: std::ops::Range<usize>, next: Stretch, rule: Str) -> Reading {
    let period =
        Period { start: Some(next.start), end: Some(next.end), every: Some(rule), relative: false, part_of_day: false };
    Reading { range, value: Value::Time(period) }
}

fn write_frequency(name: &str, interval: i64, rule: &mut Str) -> fmt::Result {
    write!(rule, "FREQ={name}")?;
    if interval > 1 { write!(rule, ";INTERVAL={interval}") } else { Ok(()) }
}

fn write_list(name: &str, items: impl Iterator<Item = impl fmt::Display>, rule: &mut Str) -> fmt::Result {
    write!(rule, ";{name}")?;
    items.enumerate().try_for_each(|(index, item)| write!(rule, "{}{item}", if index == 0 { '=' } else { ',' }))
}

impl Recurrence {
    /// `phrase`, each time that it comes round.
    pub(super) fn of(phrase: Phrase) -> Option<Self> {
        Some(Self { cycle: phrase.steps.first()?.frame()?, interval: 1, weekdays: 0, phrase })
    }

    fn days(&self) -> impl Iterator<Item = i8> {
        (0..7).filter(|day| self.weekdays >> day & 1 == 1)
    }

    fn next(&self, now: jiff::civil::DateTime) -> Option<Stretch> {
        let steps = &self.phrase.steps;
        if self.weekdays != 0 {
            let on = |day| {
                let mut steps = steps.clone();
                steps.insert(0, Step::Weekdays(day, day));
                resolve(&steps, now, Tense::Future)
            };
            return self.days().filter_map(on).min_by_key(|stretch| stretch.start);
        }
        let within =
            |offset| steps.iter().try_fold(self.cycle.around(now.date(), offset)?, |outer, step| step.narrow(outer));
        (-1..=8).find_map(|offset| within(offset).filter(|stretch| stretch.end > now))
    }

    fn write_rule(&self, rule: &mut Str) -> fmt::Result {
        let lunar = |step: &Step| match step {
            Step::Feast(feast) => matches!(feast.rule, Rule::Lunar(..)),
            step => matches!(step, Step::LunarMonth(_)),
        };
        if self.phrase.steps.iter().any(lunar) {
            rule.push_str("RSCALE=CHINESE;");
        }
        let interval = i64::from(self.interval);
        match self.cycle {
            Cycle::Day => write_frequency("DAILY", interval, rule),
            Cycle::Week => write_frequency("WEEKLY", interval, rule),
            Cycle::YEAR => write_frequency("YEARLY", interval, rule),
            Cycle::Months(months) => write_frequency("MONTHLY", interval * i64::from(months), rule),
        }?;
        let name = |day: i8| WEEKDAYS[day as usize];
        if self.weekdays != 0 {
            write_list("BYDAY", self.days().map(name), rule)?;
        }
        for step in &self.phrase.steps {
            match *step {
                Step::Months(month, _) => write!(rule, ";BYMONTH={month}"),
                Step::LunarMonth(month) => write!(rule, ";BYMONTH={}{}", month.abs(), if month < 0 { "L" } else { "" }),
                Step::Days(day, _) => write!(rule, ";BYMONTHDAY={day}"),
                Step::Slice(Cycle::Day, skip, _) if self.cycle == Cycle::MONTH => {
                    write!(rule, ";BYMONTHDAY={}", if skip < 0 { skip } else { skip + 1 })
                }
                Step::Weekdays(first, last) => write_list("BYDAY", (first..=last).map(name), rule),
                Step::NthWeekday(nth, day) => write!(rule, ";BYDAY={nth}{}", name(day)),
                Step::Feast(feast) => match feast.rule {
                    Rule::Lunar(month, 0) => write!(rule, ";BYMONTH={};BYMONTHDAY=-1", (month + 10) % 12 + 1),
                    Rule::Solar(month, day) | Rule::Lunar(month, day) => {
                        write!(rule, ";BYMONTH={month};BYMONTHDAY={day}")
                    }
                    Rule::Weekday(month, nth, day) => write!(rule, ";BYMONTH={month};BYDAY={nth}{}", name(day - 1)),
                    Rule::Term(_) => Ok(()),
                },
                Step::DayPart(hour, _) => write!(rule, ";BYHOUR={}", hour % 24),
                Step::Clock(clock) => {
                    let minutes = (i32::from(clock.hour) * 60 + i32::from(clock.minute)).rem_euclid(24 * 60);
                    write!(rule, ";BYHOUR={};BYMINUTE={}", minutes / 60, minutes % 60)
                }
                Step::Years(..) | Step::Near(..) | Step::Slice(..) => Ok(()),
            }?;
        }
        Ok(())
    }
}
