//! A memory for Chinese chat applications that calls no model.

#![forbid(unsafe_code)]

mod address;
mod analysis;
mod analyze;
#[doc(hidden)]
pub mod call;
mod error;
mod lexicon;
mod memory;
mod metrics;
mod privacy;
mod prompt;
#[doc(hidden)]
pub mod review;
mod rollout;
mod session;
mod settings;
mod store;
mod text;
mod time;
#[doc(hidden)]
pub mod wire;

pub use address::Address;
pub use analysis::{
    Analysis, Effect, Entity, EntityKind, Fact, Forget, Group, Instruction, Intent, Pii, PiiKind, Scope, Span, Topic,
};
pub use analyze::Analyzer;
pub use error::{Error, ErrorKind, Result};
pub use memory::{Candidate, Memory, Options, Prepared, Resumed, Status, Summary, Target, Turn};
pub use metrics::{Counts, Latency, Metrics};
pub use privacy::Privacy;
pub use prompt::budget::{Budget, TokenCounter, Tokenizer};
pub use prompt::lint::{Draft, Finding, Part, Problem, Severity};
pub use rollout::{Arm, Rollout, RolloutMode};
pub use session::{Conflict, Event, EventKind, Kept, Origin, Pending, Role, Side};
pub use settings::{Arbitration, Sensitive, Settings};
pub use store::StoreUrl;
pub use time::Time;
pub use wire::{Message, Placement};

/// Holds up to eight Han characters without allocating, which covers most words.
type Str = compact_str::CompactString;
