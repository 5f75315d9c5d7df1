//! A message as recall reads it.

use smallvec::SmallVec;

use crate::Str;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Query {
    pub words: Vec<QueryWord>,
    /// Whether it asks how things were: 以前, 原来.
    pub about_past: bool,
    /// Whether it speaks of the user, or of what they said.
    pub personal: bool,
    /// Whether it asks for all that is remembered.
    pub wants_profile: bool,
}

/// A word that says what a message is about.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct QueryWord {
    /// Folded: the word, and then any others for the same person.
    pub forms: SmallVec<[Str; 1]>,
    /// How much it says, at most 1.
    pub weight: f32,
    /// The number of its sentence, since each may ask for something else.
    pub part: u8,
    /// Whether it follows the word before with nothing between.
    pub joined: bool,
}
