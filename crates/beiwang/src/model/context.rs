//! What the conversation so far means for reading the next message.

use serde::{Deserialize, Serialize};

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
}
