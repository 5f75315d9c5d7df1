//! The caller's own tokenizer.

use std::fmt;
use std::sync::Arc;

/// Counts tokens for the [`Budget`](super::Budget), in place of the offline estimate.
///
/// It is called once for each message that might be kept, and never under a lock.
///
/// ```
/// let mut options = beiwang::Options::default();
/// options.count_tokens = Some(beiwang::TokenCounter::new(|text| text.chars().count()));
/// ```
#[derive(Clone)]
pub struct TokenCounter(Arc<dyn Fn(&str) -> usize + Send + Sync>);

impl TokenCounter {
    /// Wraps a function from a text to its tokens.
    pub fn new(count: impl Fn(&str) -> usize + Send + Sync + 'static) -> Self {
        Self(Arc::new(count))
    }

    pub(crate) fn as_fn(&self) -> &dyn Fn(&str) -> usize {
        &*self.0
    }
}

impl fmt::Debug for TokenCounter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("TokenCounter").finish_non_exhaustive()
    }
}
