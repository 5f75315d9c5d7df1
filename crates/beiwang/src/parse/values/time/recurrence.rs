//! Times that repeat: 每周六下午三点, 每个月15号, 工作日早上八点.

use std::ops::Range;

use jiff::civil::DateTime;

use super::super::Reading;
use super::super::scanner::Scanner;
use super::super::term::{DAY, HOUR, MINUTE, MONTH, YEAR};
use super::calendar::{Cycle, Step, Stretch};
use super::feast::lunar_months;
use super::phrase::Phrase;
use super::reading;
use super::resolve::{Tense, resolve};
use super::rule::{WEEKDAYS, frequency};
use crate::model::{Period, Phrasing};
use crate::text::numeral;

const WORKDAYS: u8 = 0b1_1111;

/// The days from `first` to `last` as bits, from Monday up. They may run over the end of the week.
fn weekday_set(first: i8, last: i8) -> u8 {
    (0..=(last - first).rem_euclid(7)).fold(0, |set, day| set | 1 << ((first + day) % 7))
}

pub(super) struct Recurrence {
    pub cycle: Cycle,
    pub interval: i8,
    /// The days of the week, or none.
    weekdays: u8,
    /// Where the words for its day start.
    day_at: usize,
    /// What is said within each cycle, or within each of those days.
    pub phrase: Phrase,
}

impl Scanner<'_> {
    pub(super) fn recurrence(&self, at: usize) -> Option<Reading> {
        if let Some(monthly) = self.lunar_monthly(at) {
            return Some(monthly);
        }
        if let Some(end) = self.eat(at, "隔").and_then(|at| self.eat(at, "周")) {
            let weekly = self.weekly(self.skip(end, "的"), 2).or_else(|| self.weekly(at + 1, 2));
            let bare =
                || Recurrence { cycle: Cycle::Week, interval: 2, weekdays: 0, day_at: end, phrase: Phrase::new(end) };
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
            return self.repeat(at, Recurrence::of(unit_at, phrase)?);
        };
        let other_word = self.word(unit_at, self.words.not_unit) > Some(end) && self.char(unit_at - 1) == '个';
        (!other_word).then_some(())?;
        let cycle = match seconds {
            DAY => Cycle::Day,
            YEAR => Cycle::YEAR,
            _ if seconds == 7.0 * DAY => Cycle::Week,
            _ if seconds % MONTH == 0.0 && seconds < YEAR => Cycle::Months((seconds / MONTH) as i8),
            ..DAY => return self.ticking(at..end, seconds * f64::from(interval)),
            _ => return None,
        };
        // 每隔一天 leaves one day out.
        let interval = if skipping && interval == 1 { 2 } else { interval };
        if let Some(weekly) = self.weekly(self.skip(end, "的"), interval).filter(|_| cycle == Cycle::Week) {
            return self.repeat(at, weekly);
        }
        let phrase = self.within(cycle, end);
        self.repeat(at, Recurrence { cycle, interval, weekdays: 0, day_at: end, phrase })
    }

    /// 农历每月十五, 每月农历十五, 每个月初一.
    fn lunar_monthly(&self, at: usize) -> Option<Reading> {
        let lunar = |at| self.word(at, self.words.lunar_lead).map_or(at, |end| self.skip(end, "的"));
        let each = lunar(at);
        let unit = self.skip(self.eat(each, "每")?, "个逢");
        let after = self.skip(self.skip(lunar(unit), "月"), "的");
        let day_at = lunar(after);
        let (day, end) = self.bare_day(self.skip(day_at, "初")).filter(|&(_, end)| self.char(end) != '月')?;
        // 初一十五 is two days, and the first is read.
        let (day, end) = if day > 10 && self.char(day_at) == '初' { (1, day_at + 2) } else { (day, end) };
        let is_first_ten = self.char(day_at) == '初' && !self.char(day_at + 1).is_ascii() && self.char(end - 1) != '号';
        (each > at || lunar(unit) > unit || day_at > after || is_first_ten).then_some(())?;
        let mut phrase = Phrase::new(day_at);
        phrase.push(Step::Days(day, day), end);
        self.extend(&mut phrase);
        self.apply_custom(&mut phrase.steps, &(at..phrase.end), Tense::Future);
        let monthly = Recurrence::of(day_at, phrase)?;
        let next =
            lunar_months(self.now.date()).filter_map(|month| monthly.narrow(month)).find(|day| day.end > self.now)?;
        let phrasing = Phrasing { recurs: true, ..self.phrasing(&monthly.phrase, at, day_at) };
        Some(reading(at..monthly.phrase.end, Period { relative: false, phrasing, ..next.period() }))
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
        Some(Recurrence { cycle: Cycle::Week, interval, weekdays, day_at: at, phrase: self.within(Cycle::Day, end) })
    }

    fn weekday_list(&self, at: usize) -> Option<(u8, usize)> {
        let ((first, mut last), mut end) = self.weekday_name(at)?;
        let mut set = weekday_set(first, last);
        for _ in 1..WEEKDAYS.len() {
            let range = self.range_link(end);
            let next = range.or_else(|| self.word(end, self.words.time_joiner)).unwrap_or_else(|| self.skip(end, "/"));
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
    fn ticking(&self, range: Range<usize>, seconds: f64) -> Option<Reading> {
        let (name, unit) = [("HOURLY", HOUR), ("MINUTELY", MINUTE), ("SECONDLY", 1.0)]
            .into_iter()
            .find(|(_, unit)| seconds % unit == 0.0)?;
        let next = Stretch::seconds(self.now.with().subsec_nanosecond(0).build().ok()?, seconds as i64, 1)?;
        let every = Some(frequency(name, (seconds / unit) as i64));
        Some(reading(range, Period { every, relative: false, ..next.period() }))
    }

    pub(super) fn repeat(&self, start: usize, mut recurrence: Recurrence) -> Option<Reading> {
        let mut end = recurrence.phrase.end;
        let steps = &mut recurrence.phrase.steps;
        self.apply_custom(steps, &(start..end), Tense::Future);
        if let Some(Step::Clock(clock)) = steps.last_mut() {
            clock.twelve_hour = false;
        }
        match steps[..] {
            // 周末上午十点 is on each of the two days.
            [Step::Weekdays(first, last), _, ..] => {
                recurrence.weekdays = weekday_set(first, last);
                steps.remove(0);
            }
            // 农历每年八月十五, 我的农历生日是三月八号.
            [Step::Months(month, _), Step::Days(..), ..]
                if self.mentions(self.clause(&(start..end)).start.max(self.floor)..start, self.words.lunar_lead) =>
            {
                steps[0] = Step::LunarMonth(month);
            }
            _ => {}
        }
        let mut next = recurrence.next(self.now)?;
        let every = recurrence.rule(next.start);
        if let Some((stop, last)) =
            self.range_end(start, &recurrence.phrase, next).filter(|_| !recurrence.phrase.steps.is_empty())
        {
            (next.end, end) = (stop, last.end);
        }
        let phrasing =
            Phrasing { recurs: every.is_none(), ..self.phrasing(&recurrence.phrase, start, recurrence.day_at) };
        // The rule and the user's words hold on any day, so a recurrence is not relative.
        let period = Period { every, relative: false, phrasing, ..next.period() };
        Some(reading(start..self.word(end, self.words.time_about).unwrap_or(end), period))
    }
}

impl Recurrence {
    /// `phrase`, which starts at `at`, each time that it comes round.
    pub(super) fn of(at: usize, phrase: Phrase) -> Option<Self> {
        Some(Self { cycle: phrase.steps.first()?.frame()?, interval: 1, weekdays: 0, day_at: at, phrase })
    }

    pub(super) fn days(&self) -> impl Iterator<Item = i8> {
        (0..7).filter(|day| self.weekdays >> day & 1 == 1)
    }

    /// Its share of one cycle.
    pub(super) fn narrow(&self, cycle: Stretch) -> Option<Stretch> {
        self.phrase.steps.iter().try_fold(cycle, |outer, step| step.narrow(outer))
    }

    fn next(&self, now: DateTime) -> Option<Stretch> {
        if self.weekdays != 0 {
            let on = |day| {
                let mut steps = self.phrase.steps.clone();
                steps.insert(0, Step::Weekdays(day, day));
                resolve(&steps, now, Tense::Future)
            };
            return self.days().filter_map(on).min_by_key(|stretch| stretch.start);
        }
        (-1..=8).find_map(|offset| self.narrow(self.cycle.around(now.date(), offset)?).filter(|next| next.end > now))
    }
}
