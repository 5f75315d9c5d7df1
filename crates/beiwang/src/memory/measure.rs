//! Counts and logs what each call did. Neither ever holds a message's words, or an id.

use super::{Memory, Status, Turn};
use crate::metrics::Counter;
use crate::time::Instant;
use crate::{Arm, Event, EventKind, Metrics};

impl Memory {
    /// The counts since this memory was built, by rollout arm.
    ///
    /// ```
    /// # use beiwang::*;
    /// # let (memory, options) = (Memory::new(Settings::default())?, Options::default());
    /// memory.observe("chat-1", "我的预算是5000元", &options)?;
    /// assert_eq!(memory.metrics().on.facts, 1);
    /// assert!(memory.metrics().to_prometheus().contains("beiwang_turns_total{arm=\"on\"} 1\n"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn metrics(&self) -> Metrics {
        self.meter.snapshot()
    }

    pub(super) fn measure_turn(&self, turn: &Turn, started: Instant) {
        let (arm, report, taken) = (turn.arm(), turn.report(), started.elapsed());
        let tally = self.meter.tally(arm);
        tally.time(taken);
        if report.began_turn {
            tally.count(Counter::Turns);
        }
        if turn.status() == Status::Degraded {
            tally.count(Counter::DegradedTurns);
        }
        report.pii.iter().for_each(|&kind| tally.count_pii(kind));
        // What a degraded turn learns is not stored.
        self.measure_events(arm, if turn.status() == Status::Degraded { &[] } else { &report.events });
        tracing::debug!(
            target: "beiwang",
            ?arm,
            status = ?turn.status(),
            number = turn.number(),
            events = ?report.events.iter().map(Event::kind).collect::<Vec<_>>(),
            microseconds = taken.as_micros() as u64,
            "a message was handled",
        );
    }

    pub(super) fn measure_events(&self, arm: Arm, events: &[Event]) {
        let tally = self.meter.tally(arm);
        for event in events {
            match event.kind() {
                EventKind::Learned | EventKind::Replaced => tally.count(Counter::Facts),
                EventKind::Noted => tally.count(Counter::Notes),
                EventKind::Instructed => {
                    tally.count(Counter::Instructions);
                    event.previous().inspect(|_| tally.count(Counter::Conflicts));
                }
                EventKind::Conflict | EventKind::Overruled => tally.count(Counter::Conflicts),
                EventKind::Forgot => self.measure_forget(arm),
                EventKind::Evicted => {
                    tally.count(Counter::Evictions);
                    tracing::info!(target: "beiwang", reason = event.reason(), "something was evicted");
                }
                _ => {}
            }
        }
    }

    pub(super) fn measure_forget(&self, arm: Arm) {
        self.meter.tally(arm).count(Counter::Forgets);
        tracing::info!(target: "beiwang", "a request to forget was carried out");
    }

    pub(super) fn measure_reply(&self, arm: Arm, is_forgetful: bool) {
        let tally = self.meter.tally(arm);
        tally.count(Counter::Replies);
        if is_forgetful {
            tally.count(Counter::ForgetfulReplies);
        }
    }
}
