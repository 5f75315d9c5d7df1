//! Memorandum in, edits out, for Anthropic Messages, OpenAI Chat Completions and OpenAI Responses.

mod block;
mod cache;
mod clean;
mod fit;
mod json;
mod node;
mod plain;
mod redactable;
mod request;
mod rewrite;
mod size;
#[cfg(test)]
mod tests;
mod thinking;

use serde::{Deserialize, Serialize};

use crate::Budget;
use clean::Redact;
pub(crate) use json::Json;
pub use node::{Edit, Key, Node};
pub use plain::Message;
pub(crate) use plain::Plain;
pub(crate) use request::{Part, Request};
pub(crate) use rewrite::rewrite;
use size::Counter;
pub use size::check_depth;
pub use thinking::SignedThinking;
pub(crate) use thinking::without_reasoning;

/// Where the memorandum goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Placement {
    /// At the start of the newest user message, which every provider accepts.
    #[default]
    Inline,
    /// In a user message of its own, just before the newest. Templates that demand alternation refuse it.
    Separate,
}

/// How a request is to be rewritten.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rules<'a> {
    pub placement: Placement,
    pub budget: Budget,
    pub counter: Option<Counter<'a>>,
    pub redact: Option<Redact<'a>>,
}
