//! One message of a replay as a person is shown it. All of its text is redacted.

use beiwang::Analysis;

use super::change::Change;

pub struct Step {
    /// Its file and line.
    pub place: String,
    pub conversation: Conversation,
    /// The number of a user's turn in its session. A reply has none.
    pub turn: Option<u32>,
    pub said: Analysis,
    pub changes: Vec<Change>,
    pub memorandum: Option<String>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Conversation {
    /// The ids as logged, which tell apart two that are redacted alike. They are never shown.
    pub key: (Option<String>, String),
    pub session: String,
    pub user: Option<String>,
}

impl Conversation {
    pub fn title(&self) -> String {
        match &self.user {
            Some(user) => format!("Session {}, user {user}", self.session),
            None => format!("Session {}", self.session),
        }
    }
}
