//! The trace that a message leaves, by which it is known again and can be undone.

use serde::{Deserialize, Serialize};

use super::stored::is_default;
use super::{Stamp, digest};
use crate::Role;
use crate::model::Asked;
use crate::privacy::Redacted;

/// The fingerprint of a redacted text, or of a message's id. It is never zero.
pub(crate) type Print = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StepKind {
    Turn,
    /// A turn that `strict` refused.
    Refused,
    /// A turn that asked to forget. The reply to it teaches nothing, since it may repeat the words.
    Private,
    /// A private turn that may have asked to forget the one before, which its confirmation must still reach.
    Hesitant,
    Reply,
}

impl StepKind {
    pub fn is_private(self) -> bool {
        matches!(self, Self::Private | Self::Hesitant)
    }
}

/// One message. What it contributed is in the rows and the ledgers, under its stamp.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Step {
    pub kind: StepKind,
    pub print: Print,
    /// The fingerprint of the caller's id for it, or zero.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: Print,
    pub stamp: Stamp,
    /// Unix seconds, or zero when it came undated.
    pub at: u32,
    /// What the assistant was waiting for when it came, which decided how it was redacted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub asked: Asked,
}

impl Step {
    pub fn print(message: &Redacted) -> Print {
        fingerprint(message.text().source())
    }

    /// An oversize message cannot be redacted, so it is known by its length.
    pub fn print_of_length(bytes: usize) -> Print {
        fingerprint(&bytes.to_string())
    }

    /// For the id that the caller or a provider gave a message.
    pub fn print_of_id(id: &str) -> Print {
        fingerprint(id)
    }

    pub fn role(&self) -> Role {
        if self.kind == StepKind::Reply { Role::Assistant } else { Role::User }
    }

    pub fn is_turn(&self) -> bool {
        self.kind != StepKind::Reply
    }
}

/// A text that has not been redacted. It can be held against a step, but gives no print that could be stored.
#[derive(Clone, Copy)]
pub(crate) struct Unredacted(Print);

impl Unredacted {
    pub fn of(text: &str) -> Self {
        Self(fingerprint(text))
    }

    /// Whether the step logged this text just as it stands, which then needs no redaction.
    pub fn is(self, step: &Step) -> bool {
        self.0 == step.print
    }
}

pub(super) fn fingerprint(text: &str) -> Print {
    (digest(&[text]) as u32).max(1)
}
