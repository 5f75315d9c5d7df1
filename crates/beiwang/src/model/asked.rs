//! What the assistant has asked for and is still waiting for. It holds no words.

use serde::{Deserialize, Serialize};

/// The open request for a secret or an identifier. The default is that there is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Asked {
    /// One bit for each kind of thing that was asked for.
    pub wanted: u16,
    /// How many messages have followed the request.
    pub since: u8,
    /// Whether the user has given a value since the assistant last spoke.
    pub answered: bool,
}

impl Asked {
    /// How many messages a request stays open for, itself included. No earlier message has any effect.
    pub const WINDOW: usize = 6;
}
