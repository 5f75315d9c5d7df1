//! What a message changed, and why.

use std::borrow::Cow;

use serde::Serialize;

use crate::Str;

/// One change to what is remembered, or one thing that was left out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Event {
    kind: EventKind,
    pub(super) text: Option<Str>,
    pub(super) previous: Option<Str>,
    reason: Cow<'static, str>,
}

/// The kinds of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// A new fact was stored.
    Learned,
    /// A sentence was kept in the user's own words.
    Noted,
    /// A fact or an instruction was said again.
    Repeated,
    /// A fact took the place of an earlier one.
    Replaced,
    /// A fact was cancelled or no longer holds.
    Retired,
    /// A fact went unmentioned past its turn limit.
    Lapsed,
    /// Something was dropped to stay within a cap.
    Evicted,
    /// A fact waits for a person's approval.
    Held,
    /// Something that was understood was not stored.
    Ignored,
    /// An instruction came into force, perhaps in the place of an earlier one.
    Instructed,
    /// An instruction was lifted.
    Lifted,
    /// An instruction lost to a pin, or to a prohibition under `hybrid`.
    Overruled,
    /// Under `strict`, an instruction contradicts an earlier one.
    Conflict,
    /// A conflict was settled.
    Settled,
    /// A request to forget was carried out.
    Forgot,
    /// An edit of the history took back what later messages had taught.
    Undone,
    /// Personal identifiers were dropped from a message.
    Redacted,
    /// A message was too large to read.
    Unread,
    /// The store did not answer.
    Degraded,
}

impl Event {
    pub(crate) fn new(kind: EventKind, reason: impl Into<Cow<'static, str>>) -> Self {
        Self { kind, text: None, previous: None, reason: reason.into() }
    }

    pub(super) fn about(self, text: &str) -> Self {
        Self { text: Some(text.into()), ..self }
    }

    pub(super) fn against(self, previous: Option<Str>) -> Self {
        Self { previous, ..self }
    }

    /// What happened.
    pub fn kind(&self) -> EventKind {
        self.kind
    }

    /// The line of the fact, note or instruction that it happened to. Forgotten words are never here.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// The earlier line that it replaced, contradicts or lost to.
    pub fn previous(&self) -> Option<&str> {
        self.previous.as_deref()
    }

    /// Why, for a person to read. The wording may change between releases.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}
