//! A memory for Chinese chat applications that calls no model.

#![forbid(unsafe_code)]

mod analysis;
mod analyze;
#[doc(hidden)]
pub mod call;
mod error;
mod lexicon;
mod privacy;
mod prompt;
#[doc(hidden)]
pub mod review;
mod settings;
mod text;
mod time;
#[doc(hidden)]
pub mod wire;

pub use analysis::{
    Analysis, Effect, Entity, EntityKind, Fact, Forget, Group, Instruction, Intent, Pii, PiiKind, Scope, Span, Topic,
};
pub use analyze::Analyzer;
pub use error::{Error, ErrorKind, Result};
pub use privacy::Privacy;
pub use prompt::budget::{Budget, Tokenizer};
pub use prompt::lint::{Draft, Finding, Part, Problem, Severity};
pub use settings::Settings;
pub use time::Time;
pub use wire::{Message, Placement};

/// Holds up to eight Han characters without allocating, which covers most words.
type Str = compact_str::CompactString;
