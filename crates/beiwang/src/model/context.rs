//! What the conversation so far means for reading the next message.

use std::num::NonZeroU8;

use serde::{Deserialize, Serialize};

use crate::Str;

/// A session stores it between turns, so it stays small, and what is empty is not written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Context {
    /// Whether a role-play is running.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub playing: bool,
    /// Whether work was ordered on a text that is still to come.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub awaits_material: bool,
    /// Whether a text is being worked on, so that 把我的名字删掉 may be an edit to it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub drafting: bool,
    /// Whether the assistant's last reply offered to forget what it was told.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub offers_to_forget: bool,
    /// Whether the assistant's last reply proposed something of its own, which a bare 不用了 then declines.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub proposes: bool,
    /// The relation, pet or name that the user last spoke of, until the talk returns to the user.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub about: Option<Str>,
    /// For how many more messages the talk is rather about them than the user, so that what has no subject may be theirs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub foremost: Option<NonZeroU8>,
    /// Whether advice is sought for them, so that a complaint with no subject is theirs.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ailing: bool,
    /// The questions that the assistant's last reply left open, redacted. The user's next message closes them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<Str>,
}

impl Context {
    /// For how many messages someone stays foremost once they are spoken of.
    pub const FOREMOST: Option<NonZeroU8> = NonZeroU8::new(4);

    /// Drops every word that `matches`, for a request to forget.
    pub fn forget(&mut self, matches: impl Fn(&str) -> bool) {
        self.questions.retain(|question| !matches(question));
        self.about.take_if(|whom| matches(whom));
        self.foremost.take_if(|_| self.about.is_none());
        self.ailing &= self.about.is_some();
    }
}
