//! What a question is about, and whether it mentions a fact.

use crate::Fact;
use crate::model::{Focus, Query};
use crate::text::Text;

/// Of a long message only the two ends count, which is where people put the question.
const END_CHARS: usize = 256;
const MAX_KEYWORDS: usize = 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct Cue {
    pub folded: String,
    pub focus: Focus,
    pub query: Query,
}

impl Cue {
    pub fn new(text: &Text, mut focus: Focus, query: Query) -> Self {
        let length = text.len();
        let folded = if length <= 2 * END_CHARS {
            text.folded(0..length).to_owned()
        } else {
            [text.folded(0..END_CHARS), text.folded(length - END_CHARS..length)].join("\n")
        };
        focus.keywords.truncate(MAX_KEYWORDS);
        Self { folded, focus, query }
    }

    pub fn holds(&self, word: &str) -> bool {
        !word.is_empty() && self.folded.contains(word)
    }

    /// The cheap test that runs on every turn, for every fact in hand.
    pub(super) fn mentions(&self, fact: &Fact) -> bool {
        self.focus.slots.contains(&fact.slot)
            || self.holds(if fact.item.is_empty() { fact.object().unwrap_or_default() } else { &fact.item })
            || fact.attribute().is_some_and(|attribute| self.holds(attribute))
    }
}
