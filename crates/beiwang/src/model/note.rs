//! The user's own sentences.

use jiff::civil::Date;
use serde::Serialize;

use super::Span;

/// A sentence in the user's own voice: redacted, with dates for words such as 明天, and otherwise as typed.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Note {
    pub(crate) text: Box<str>,
    pub(crate) span: Span,
    /// For each clause, the byte of `text` at which it ends, its closing mark included, and where it stands.
    #[serde(skip)]
    pub(crate) clauses: Vec<(u32, Span)>,
    /// Whether the user asked for it to be remembered.
    #[serde(skip)]
    pub(crate) pinned: bool,
    /// Whether a relative time was replaced by its date.
    #[serde(skip)]
    pub(crate) relative: bool,
    /// Whether it goes on from the message before: an answer, or a sentence with no subject.
    #[serde(skip)]
    pub(crate) follows: bool,
    /// Whether it tells of a change.
    #[serde(skip)]
    pub(crate) turns: bool,
    /// The first and the last day that it names.
    #[serde(skip)]
    pub(crate) days: Option<[Date; 2]>,
}

impl Note {
    /// The sentence, as it would be kept.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where it stands.
    pub fn span(&self) -> Span {
        self.span
    }
}
