//! The trace that a message leaves, by which it is known again and can be undone.

use serde::{Deserialize, Serialize};

use super::stored::is_default;
use super::{Stamp, digest};
use crate::Role;
use crate::model::Asked;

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
    Reply,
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
    pub fn print(text: &str) -> Print {
        (digest(&[text]) as u32).max(1)
    }

    pub fn role(&self) -> Role {
        if self.kind == StepKind::Reply { Role::Assistant } else { Role::User }
    }

    pub fn is_turn(&self) -> bool {
        self.kind != StepKind::Reply
    }
}
