//! What fits in the model's context.

mod estimate;

pub use estimate::Tokenizer;

/// What the memorandum may take, by [`Tokenizer::Generic`].
pub(crate) const MEMORANDUM_TOKENS: usize = 512;
