//! The live counters. Each thread adds to a shard of its own, and a snapshot sums the shards.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Duration;

use super::{Counts, Latency, Metrics};
use crate::{Arm, PiiKind};

/// Past this many threads, some share a shard.
const SHARDS: usize = 64;
const ARMS: usize = Arm::Off as usize + 1;
/// From a turn in this process to a store at its time-out.
const BOUNDS_IN_MICROSECONDS: [u64; 14] =
    [5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 5_000, 10_000, 50_000, 250_000, 1_000_000];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Counter {
    Turns,
    Facts,
    Notes,
    Instructions,
    Conflicts,
    Forgets,
    Evictions,
    DegradedTurns,
    Replies,
    ForgetfulReplies,
}

/// One arm's counters in one shard, on cache lines of their own.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(crate) struct Tally {
    counters: [AtomicU64; Counter::ForgetfulReplies as usize + 1],
    nanoseconds: AtomicU64,
    /// Not cumulative. The last holds what is past every bound.
    buckets: [AtomicU64; BOUNDS_IN_MICROSECONDS.len() + 1],
    pii: [AtomicU64; PiiKind::ALL.len()],
}

impl Tally {
    pub fn count(&self, counter: Counter) {
        self.counters[counter as usize].fetch_add(1, Relaxed);
    }

    pub fn count_pii(&self, kind: PiiKind) {
        self.pii[kind as usize].fetch_add(1, Relaxed);
    }

    pub fn time(&self, taken: Duration) {
        let nanoseconds = taken.as_nanos() as u64;
        self.nanoseconds.fetch_add(nanoseconds, Relaxed);
        self.buckets[BOUNDS_IN_MICROSECONDS.partition_point(|bound| bound * 1000 < nanoseconds)].fetch_add(1, Relaxed);
    }
}

#[derive(Debug)]
pub(crate) struct Meter(Box<[[Tally; ARMS]]>);

impl Default for Meter {
    fn default() -> Self {
        Self((0..SHARDS).map(|_| Default::default()).collect())
    }
}

impl Meter {
    /// The calling thread's counters for `arm`.
    pub fn tally(&self, arm: Arm) -> &Tally {
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        thread_local!(static SHARD: usize = THREADS.fetch_add(1, Relaxed) % SHARDS);
        &self.0[SHARD.with(|shard| *shard)][arm as usize]
    }

    pub fn snapshot(&self) -> Metrics {
        Metrics { on: self.counts(Arm::On), shadow: self.counts(Arm::Shadow), off: self.counts(Arm::Off) }
    }

    fn counts(&self, arm: Arm) -> Counts {
        let sum = |pick: &dyn Fn(&Tally) -> &AtomicU64| -> u64 {
            self.0.iter().map(|shard| pick(&shard[arm as usize]).load(Relaxed)).sum()
        };
        let total = |counter: Counter| sum(&|tally| &tally.counters[counter as usize]);
        let (mut buckets, mut count) = (Vec::new(), 0);
        for (index, bound) in BOUNDS_IN_MICROSECONDS.into_iter().enumerate() {
            count += sum(&|tally| &tally.buckets[index]);
            buckets.push((bound as f64 / 1e6, count));
        }
        count += sum(&|tally| &tally.buckets[BOUNDS_IN_MICROSECONDS.len()]);
        let (forgetful_replies, replies) = (total(Counter::ForgetfulReplies), total(Counter::Replies));
        Counts {
            turns: total(Counter::Turns),
            facts: total(Counter::Facts),
            notes: total(Counter::Notes),
            instructions: total(Counter::Instructions),
            conflicts: total(Counter::Conflicts),
            pii: PiiKind::ALL.map(|kind| (kind, sum(&|tally| &tally.pii[kind as usize]))).into(),
            forgets: total(Counter::Forgets),
            evictions: total(Counter::Evictions),
            degraded_turns: total(Counter::DegradedTurns),
            replies,
            forgetful_replies,
            forgetful_share: (replies > 0).then(|| forgetful_replies as f64 / replies as f64),
            latency: Latency { count, seconds: sum(&|tally| &tally.nanoseconds) as f64 / 1e9, buckets },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bucket_holds_the_calls_up_to_its_bound() {
        let meter = Meter::default();
        for nanoseconds in [5_000, 5_001, 2_000_000_000] {
            meter.tally(Arm::On).time(Duration::from_nanos(nanoseconds));
        }
        let Latency { count, seconds, buckets } = meter.snapshot().on.latency;
        assert_eq!((count, seconds), (3, 2.000010001));
        assert_eq!((buckets[0], buckets[1], buckets[13]), ((0.000005, 1), (0.00001, 2), (1.0, 2)));
    }
}
