//! What fits in the model's context.

mod counter;
mod estimate;
mod trim;

use serde::{Deserialize, Serialize};

pub use counter::TokenCounter;
pub use estimate::Tokenizer;
pub(crate) use trim::{Start, choose_start};

/// What the memorandum may take, by [`Tokenizer::Generic`].
pub(crate) const MEMORANDUM_TOKENS: usize = 512;
/// Kept free for what a provider adds and an estimate misses.
pub(crate) const MARGIN_TOKENS: usize = 256;

/// How much of the history is sent. Old turns are left out only after they have been read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Budget {
    /// The tokens that a request and its answer may take together. Nothing is trimmed when unset.
    pub context_limit: Option<usize>,
    /// The room for the answer, where the request itself has no `max_tokens` or the like.
    pub answer_tokens: usize,
    /// What one image, recording or file counts for.
    pub media_tokens: usize,
    /// The estimate to use, unless the call brings a counter.
    pub tokenizer: Tokenizer,
}

impl Default for Budget {
    fn default() -> Self {
        Self { context_limit: None, answer_tokens: 1024, media_tokens: 4800, tokenizer: Tokenizer::Generic }
    }
}
