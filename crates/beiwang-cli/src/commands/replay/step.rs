//! One message of a replay as a person is shown it. All of its text is redacted.

use beiwang::{Analysis, Arm};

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
    pub arm: Arm,
}

impl Conversation {
    pub fn title(&self) -> String {
        let user = self.user.as_ref().map(|user| format!(", user {user}")).unwrap_or_default();
        let arm = match self.arm {
            Arm::Off => ", outside the rollout",
            Arm::Shadow => ", in shadow",
            _ => "",
        };
        format!("Session {}{user}{arm}", self.session)
    }
}

impl Step {
    /// The turn's number, which is empty outside the rollout, where nothing counts turns.
    pub fn number(&self) -> Option<String> {
        self.turn.map(|turn| if turn == 0 { String::new() } else { turn.to_string() })
    }
}
