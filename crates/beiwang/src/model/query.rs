//! A message as recall reads it.

use smallvec::SmallVec;

use crate::Str;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Query {
    pub words: Vec<QueryWord>,
    /// Each of its last few questions, from the last, and then all else that it says. None is without a word.
    pub parts: SmallVec<[QueryPart; 1]>,
    /// Whether it asks how things were: 以前, 原来.
    pub about_past: bool,
    /// Whether it speaks of the user, or of what they said.
    pub personal: bool,
    /// Whether it asks for something that the user has told: 我最后订的哪家来着.
    pub probes: bool,
    /// Whether it asks something and names nothing, so that it is about whatever was last said: 那怎么办.
    pub leans: bool,
    /// If it asks what the user should do, the ids of themes that only its commonest words point at: `food` for 吃.
    pub advice_on: Option<SmallVec<[Str; 2]>>,
    /// Whether it asks for all that is remembered.
    pub wants_profile: bool,
}

/// A part of a message that may need other memories than the rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct QueryPart {
    pub folded: String,
    pub is_question: bool,
}

/// A word that says what a message is about.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct QueryWord {
    /// Folded: the word, and then any others for the same person.
    pub forms: SmallVec<[Str; 1]>,
    /// How much it says, at most 1.
    pub weight: f32,
    /// The place of its part.
    pub part: u8,
    /// Whether it follows the word before with nothing between.
    pub joined: bool,
}
