//! A memory for Chinese chat applications that calls no model.
//!
//! A [`Memory`] reads each message with rules, keeps the standing instructions and the facts, and puts a short
//! memorandum next to the newest question. Build one, share it between threads, and give it the messages that you
//! were about to send:
//!
//! ```
//! use beiwang::{Address, Memory, Message, Options, Settings};
//!
//! let memory = Memory::new(Settings::default())?;
//! let chat = Address::new().user("u42").session("chat-1");
//! let history = [
//!     Message::user("以后不要生成代码。我的预算是5000元"),
//!     Message::assistant("好的。"),
//!     Message::user("按我的预算推荐一台笔记本"),
//! ];
//! let prepared = memory.prepare(chat, &history, &Options::default())?;
//! let question = &prepared.request[2].content;
//! assert!(question.contains("1. 不生成代码") && question.contains("- 用户的预算是5000元"));
//! # Ok::<(), beiwang::Error>(())
//! ```
//!
//! [`Memory::prepare_json`] takes a provider's whole request, [`Memory::observe`] takes one message, and an
//! [`Analyzer`] reads messages with no state at all.
//!
//! Memory is kept in the process. The cargo features `sqlite` and `redis` add those stores: see [`StoreUrl`].

#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod address;
#[doc(hidden)]
pub mod api;
mod error;
mod extract;
mod lexicon;
mod lint;
mod memory;
mod metrics;
mod model;
mod parse;
mod privacy;
mod recall;
mod render;
mod rollout;
mod settings;
mod state;
mod store;
mod text;
mod time;
#[doc(hidden)]
pub mod wire;

pub use address::Address;
pub use error::{Error, ErrorKind, Result};
pub use extract::Analyzer;
#[doc(hidden)]
pub use extract::explain::{Explanation, Skipped, Word};
pub use lint::{Draft, Finding, Part, Problem, Severity};
pub use memory::{Candidate, Found, Memory, Options, Prepared, Resumed, Status, Summary, Target, Turn};
pub use metrics::{Counts, Latency, Metrics};
pub use model::{
    Analysis, Effect, Entity, EntityKind, Fact, Forget, Group, Instruction, Intent, Note, Pii, PiiKind, Role, Scope,
    Span, Topic,
};
pub use privacy::Privacy;
pub use render::budget::{Budget, TokenCounter, Tokenizer};
pub use rollout::{Arm, Rollout, RolloutMode};
pub use settings::{Arbitration, Sensitive, Settings};
pub use state::{Conflict, Event, EventKind, Kept, Origin, Pending, Side};
pub use store::StoreUrl;
pub use time::Time;
pub use wire::{Message, Placement, SignedThinking};

/// Holds up to eight Han characters without allocating, which covers most words.
type Str = compact_str::CompactString;

const _: () = {
    const fn is_shared_between_threads<T: Send + Sync>() {}
    is_shared_between_threads::<(Memory, Analyzer, Turn, Error)>();
};
