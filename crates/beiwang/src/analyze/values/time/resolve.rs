//! Places a phrase on the calendar: which 3月8号, and which 八点.

use std::ops::Range;

use jiff::civil::DateTime;

use super::super::scanner::Scanner;
use super::calendar::{Clock, Cycle, Step, Stretch};
use super::feast::Rule;

/// Enough frames to reach the next 29 February or leap month.
const FRAMES: i32 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tense {
    Past,
    Unmarked,
    Future,
}

/// The occurrence of `steps` that is under way at `now`, or else the nearest one that `tense` allows.
pub(super) fn resolve(steps: &[Step], now: DateTime, tense: Tense) -> Option<Stretch> {
    let Some((Step::Clock(clock @ Clock { twelve_hour: true, .. }), date)) = steps.split_last() else {
        return occurrence(steps, now, tense);
    };
    let at = |hour| {
        let steps: smallvec::SmallVec<[Step; 6]> =
            date.iter().copied().chain([Step::Clock(Clock { hour, ..*clock })]).collect();
        occurrence(&steps, now, tense)
    };
    let (morning, evening) = (at(clock.hour)?, at(clock.hour + 12)?);
    let evening_wins = match tense {
        Tense::Past => date.is_empty() && evening.start > morning.start,
        _ if date.is_empty() => evening.start < morning.start,
        _ => morning.end <= now && now < evening.end,
    };
    Some(if evening_wins { evening } else { morning })
}

fn occurrence(steps: &[Step], now: DateTime, tense: Tense) -> Option<Stretch> {
    let within = |frame: Cycle, offset| {
        steps.iter().try_fold(frame.around(now.date(), offset)?, |outer, step| step.narrow(outer))
    };
    let first = *steps.first()?;
    let Some(frame) = first.frame() else { return within(Cycle::Day, 0) };
    match tense {
        // 上半年 and 上旬 mostly speak of the year or the month that is running.
        Tense::Unmarked if matches!(first, Step::Months(1, 6) | Step::Days(1, 15)) => within(frame, 0),
        Tense::Past => (0..FRAMES).find_map(|back| within(frame, -back).filter(|stretch| stretch.start <= now)),
        // The frame before can reach into this one: 腊月, or 晚上12点.
        _ => (-1..FRAMES).find_map(|offset| within(frame, offset).filter(|stretch| stretch.end > now)),
    }
}

impl Scanner<'_> {
    /// What the clause around the time in `range` says of its tense.
    pub(super) fn tense(&self, range: &Range<usize>) -> Tense {
        let clause = self.clause(range);
        let rest = &self.text.chars()[range.end..clause.end];
        if self.mentions(clause.clone(), self.words.future_cue) {
            return Tense::Future;
        }
        // 周三去医院了 is over; 周三就考试了 and 周三不去了 are to come.
        let done = rest
            .iter()
            .position(|&c| c == '了')
            .is_some_and(|at| at > 0 && !rest[..at].iter().any(|&c| "就不没该快太".contains(c)));
        // 我是三月来的.
        let cleft = self.text.char_before(range.start) == '是' && rest.len() > 1 && rest.last() == Some(&'的');
        if done || cleft || self.mentions(clause, self.words.past_cue) { Tense::Past } else { Tense::Unmarked }
    }

    /// Settles what custom and the clause can: nobody meets at three in the morning, but some get up at five.
    pub(super) fn apply_custom(&self, steps: &mut [Step], range: &Range<usize>, tense: Tense) {
        match steps {
            [.., Step::Clock(clock)] if clock.twelve_hour => {
                let clause = self.clause(range);
                let morning = self.mentions(clause.clone(), self.words.morning_cue);
                let evening = self.mentions(clause, self.words.evening_cue);
                if morning && !evening || evening && !morning && clock.hour < 4 {
                    clock.twelve_hour = false;
                } else if clock.hour <= 6 || evening && !morning {
                    (clock.hour, clock.twelve_hour) = (clock.hour + 12, false);
                }
            }
            _ => {}
        }
        // From the autumn on, 今年过年 is the one to come.
        if let [Step::Near(Cycle::YEAR, offset @ 0), Step::Feast(feast), ..] = steps {
            let new_year = matches!(feast.rule, Rule::Lunar(1, 0..=1));
            *offset += i8::from(new_year && self.now.month() >= 9 && tense != Tense::Past);
        }
    }
}
