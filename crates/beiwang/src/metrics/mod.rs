//! What a memory has done since it was built. It holds counts, and never a word or an id.

mod meter;
mod prometheus;

use std::collections::BTreeMap;

use serde::Serialize;

use crate::PiiKind;
pub(crate) use meter::{Counter, Meter};

/// The counts of one [`Memory`](crate::Memory) since it was built, by rollout arm.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Metrics {
    /// For users who have a memory.
    pub on: Counts,
    /// For users in shadow mode.
    pub shadow: Counts,
    /// For users outside the rollout.
    pub off: Counts,
}

/// The counts of one rollout arm.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Counts {
    /// Calls that brought a new user message.
    pub turns: u64,
    /// Facts stored, as new or in the place of another.
    pub facts: u64,
    /// Sentences that gave no fact and were kept as notes.
    pub notes: u64,
    /// Instructions that came into force.
    pub instructions: u64,
    /// Instructions that contradicted one in force, whichever won.
    pub conflicts: u64,
    /// Personal identifiers dropped, by kind.
    pub pii: BTreeMap<PiiKind, u64>,
    /// Requests to forget that were carried out, from a chat or from the application.
    pub forgets: u64,
    /// Times that something was dropped to stay within a cap.
    pub evictions: u64,
    /// Calls that went on without the store.
    pub degraded_turns: u64,
    /// Replies given to `observe`.
    pub replies: u64,
    /// Those of them that say 我不记得 or 我不知道.
    pub forgetful_replies: u64,
    /// The second as a share of the first. There is none before the first reply.
    pub forgetful_share: Option<f64>,
    /// The time that `prepare` and `observe` took.
    pub latency: Latency,
}

/// A histogram of the time that calls took, the store's included.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Latency {
    /// How many calls there were.
    pub count: u64,
    /// Their time in all.
    pub seconds: f64,
    /// Rising bounds in seconds, each with the number of calls that took no longer.
    pub buckets: Vec<(f64, u64)>,
}
