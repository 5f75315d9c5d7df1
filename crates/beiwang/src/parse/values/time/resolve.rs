//! Places a phrase on the calendar: which 3月8号, and which 八点.

use jiff::civil::DateTime;

use super::calendar::{Clock, Cycle, Step, Stretch};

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
    let Some((Step::Clock(clock), date)) = steps.split_last() else { return occurrence(steps, now, tense) };
    let at = |hour| {
        let steps: smallvec::SmallVec<[Step; 6]> =
            date.iter().copied().chain([Step::Clock(Clock { hour, ..*clock })]).collect();
        occurrence(&steps, now, tense)
    };
    if !clock.twelve_hour {
        // What happened 今天半夜两点 was in the night that is over.
        let is_premature = |it: &Stretch| tense == Tense::Past && clock.hour >= 24 && it.start > now;
        return at(clock.hour).and_then(|it| if is_premature(&it) { at(clock.hour - 24) } else { Some(it) });
    }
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
