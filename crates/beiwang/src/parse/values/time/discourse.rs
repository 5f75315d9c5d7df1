//! What the rest of the message says of a time: its tense, whether it is a habit, and which day it is on.

use std::ops::Range;

use jiff::civil::{DateTime, Time};
use smallvec::SmallVec;

use super::super::scanner::Scanner;
use super::calendar::{Cycle, Step, Stretch};
use super::feast::Rule;
use super::phrase::Phrase;
use super::resolve::{Tense, resolve};
use crate::model::{Period, Value};

/// How many characters back an earlier time still sets the scene.
const SCENE: usize = 24;

impl Scanner<'_> {
    /// What the clause around the time in `range` says of its tense.
    pub(super) fn tense(&self, range: &Range<usize>) -> Tense {
        let clause = self.clause(range);
        let rest = &self.text.chars()[range.end..clause.end];
        // 周三去医院了 is over; 周三就考试了, 周三不去了 and 周三的退了吧 are to come.
        let done = rest.iter().position(|&c| c == '了');
        let done = done.filter(|&at| rest.get(at + 1) != Some(&'吧'));
        let done = done.filter(|&at| at > 0 && !self.mentions(range.end..range.end + at, self.words.not_done));
        let is_appointed = self.hits.longest(range.end, self.words.appointing);
        if is_appointed.is_some_and(|verb| !self.text.chars()[verb.end..clause.end.max(verb.end)].contains(&'的')) {
            return Tense::Unmarked;
        }
        // The verb next to the time outranks the rest: 周三买的想退.
        if done.is_some_and(|at| at <= 2) || self.word(range.end, self.words.past_cue).is_some() {
            return Tense::Past;
        }
        if self.mentions(clause.clone(), self.words.future_cue) {
            return Tense::Future;
        }
        // 我是三月来的, 我是三月出的院.
        let cleft = self.text.char_before(range.start) == '是'
            && rest.len() > 1
            && (rest.last() == Some(&'的') || matches!(rest, [_, '的', _] | [_, '的', _, _]));
        // In 已经买了周六的票 only the buying is over.
        let is_reserved =
            matches!(rest, ['的' | '那', _, ..]) && self.mentions(clause.start..range.start, self.words.reserving);
        if is_reserved && self.mentions(range.end..self.text.len().min(clause.end + SCENE), self.words.missed) {
            return Tense::Past;
        }
        let told = if is_reserved { range.end..clause.end } else { clause };
        if done.is_some() || cleft || self.mentions(told, self.words.past_cue) { Tense::Past } else { Tense::Unmarked }
    }

    /// Whether the 三天后 in `range` counts from now, and not from an event as in 吃药半小时后 or 三天后他来了.
    pub(super) fn counts_from_now(&self, range: &Range<usize>) -> bool {
        let opens = !self.text.char_before(range.start).is_alphabetic()
            || self.ending(range.start, self.words.from_now_lead).is_some();
        opens && self.tense(range) != Tense::Past
    }

    /// Whether no day on the calendar is meant: 晚上更厉害, 那天下午, 夜间模式, 五月天.
    pub(super) fn is_generic(&self, phrase: &Phrase, range: &Range<usize>) -> bool {
        let words = self.words;
        let in_name =
            || self.word_across(range.end).is_some_and(|word| word.range.start <= range.start && word.tag == 'n');
        if phrase.steps.len() == 1 && in_name() {
            return true;
        }
        if phrase.steps[0].frame() == Some(Cycle::Day) {
            let next_day = self.ending(range.start, words.next_day_lead).is_some();
            let undated = next_day || self.ending(range.start, words.undated_lead).is_some();
            if undated && self.earlier_time(range.start).is_none() {
                return true;
            }
        }
        matches!(phrase.steps[..], [Step::DayPart(..)] | [Step::Weekdays(5, 6)]) && {
            let clause = self.clause(range);
            self.mentions(clause.clone(), words.habit_cue)
                || self.mentions(clause, words.trait_cue)
                || (self.eat(range.end - 1, "间夜").is_some() && self.noun_at(range.end))
        }
    }

    /// Whether it comes round again without a 每: 我一般十一点睡, 生日是3月8号, 每天早上八点和晚上八点.
    pub(super) fn recurs(&self, phrase: &Phrase, range: &Range<usize>) -> bool {
        let mentions = |class| self.hits.any(class) && self.mentions(self.clause(range), class);
        let after_rule = |frequency| {
            let rule = self.earlier_time(range.start).and_then(|(period, _)| period.every.as_ref());
            rule.is_some_and(|rule| rule.starts_with(frequency))
        };
        let listed = self.ending(range.start, self.words.time_joiner).is_some();
        let recurs = match phrase.steps[..] {
            [Step::Months(..) | Step::LunarMonth(_), Step::Days(..)] => mentions(self.words.yearly_cue),
            [Step::Weekdays(..), ..] => mentions(self.words.habit_cue) || listed && after_rule("FREQ=WEEKLY;BY"),
            [Step::Days(..), ..] => mentions(self.words.habit_cue) || listed && after_rule("FREQ=MONTHLY;BY"),
            [Step::DayPart(..) | Step::Clock(_)] => mentions(self.words.habit_cue) || after_rule("FREQ=DAILY;BY"),
            _ => false,
        };
        recurs && self.side(phrase.end).is_none()
    }

    /// Settles what custom and the clause can: nobody meets at three in the morning, but some get up at five.
    pub(super) fn apply_custom(&self, steps: &mut [Step], range: &Range<usize>, tense: Tense) {
        if let Some(Step::Clock(clock)) = steps.last_mut()
            && clock.twelve_hour
        {
            let clause = self.clause(range);
            // 十一点睡六点起床 has both, and the one after the hour is its own.
            let cues = |range: Range<usize>| {
                self.hits.within(range).iter().filter_map(|hit| {
                    let morning = hit.word.is(self.words.morning_cue);
                    (morning || hit.word.is(self.words.evening_cue)).then_some(morning)
                })
            };
            let morning = cues(range.end..clause.end).next().or_else(|| cues(clause.start..range.start).next_back());
            let afternoon = match morning {
                Some(true) => Some(clock.hour < 4),
                Some(false) => Some(clock.hour >= 4),
                None => (clock.hour <= 6).then_some(true),
            };
            if let Some(afternoon) = afternoon {
                (clock.hour, clock.twelve_hour) = (clock.hour + if afternoon { 12 } else { 0 }, false);
            }
        }
        // From the autumn on, 今年过年 is the one to come.
        if let [Step::Near(Cycle::YEAR, offset @ 0), Step::Feast(feast), ..] = steps {
            let new_year = matches!(feast.rule, Rule::Lunar(1, 0..=1));
            *offset += i8::from(new_year && self.now.month() >= 9 && tense != Tense::Past);
        }
    }

    /// The last time said shortly before `at`, and where its words end.
    fn earlier_time(&self, at: usize) -> Option<(&Period, usize)> {
        let mut near = self.found.iter().rev().take_while(|found| found.range.end + SCENE >= at);
        near.find_map(|found| match &found.entity.value {
            Value::Time(period) => Some((period, found.range.end)),
            _ => None,
        })
    }

    /// Takes what `steps` leave unsaid from the time before: 明天上午十点改到下午三点, 3月5号入住8号退房.
    /// The date is a guess if that one is.
    pub(super) fn after_earlier_time(&self, steps: &[Step], at: usize, tense: Tense) -> Option<(Stretch, bool)> {
        let frame = steps[0].frame()?;
        let (earlier, said) = self.earlier_time(at).filter(|(period, _)| !period.recurs())?;
        let guessed = earlier.phrasing.guessed_date;
        let scene = Stretch { start: earlier.start?, end: earlier.end? };
        let outer = frame.around(scene.start.date(), 0)?;
        (scene.end <= outer.end).then_some(())?;
        let over = scene.end <= self.now;
        if frame == Cycle::Day {
            let timed = scene.start.time() != Time::MIN;
            let same_scene = if over {
                tense == Tense::Past || (timed && tense == Tense::Unmarked)
            } else {
                timed || outer.start > self.now
            };
            return same_scene.then(|| Some((self.same_day(steps, at, scene.start)?, guessed)))?;
        }
        (scene.start > self.now && tense != Tense::Past).then_some(())?;
        let revised = self.mentions(said..at, self.words.revision_cue);
        let stretch = resolve(steps, if revised { outer.start.max(self.now) } else { scene.start }, Tense::Future)?;
        Some((stretch, guessed || frame == Cycle::YEAR))
    }

    fn same_day(&self, steps: &[Step], at: usize, scene: DateTime) -> Option<Stretch> {
        let next_day = self.ending(at, self.words.next_day_lead).is_some();
        let mut steps: SmallVec<[Step; 2]> = steps.into();
        let mut morning_after = false;
        match steps.last_mut()? {
            Step::Clock(clock) if clock.twelve_hour => {
                clock.hour += if scene.hour() >= 12 && !next_day { 12 } else { 0 }
            }
            Step::Clock(clock) => morning_after = scene.hour() >= 18 && clock.hour < 9,
            Step::DayPart(from, _) => morning_after = scene.hour() >= 18 && *from < 9,
            _ => {}
        }
        let day = Cycle::Day.around(scene.date(), i32::from(next_day || morning_after))?;
        steps.iter().try_fold(day, |outer, step| step.narrow(outer))
    }
}
