//! Every setting, as one struct.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::de::value::StrDeserializer;
use serde::{Deserialize, Serialize};

use crate::{Budget, Error, ErrorKind, Placement, Privacy, Result, Rollout, SignedThinking, StoreUrl};

/// How an engine behaves. Start from [`Settings::default`] and change fields.
///
/// ```
/// let mut settings = beiwang::Settings::default();
/// settings.arbitration = beiwang::Arbitration::Hybrid;
/// settings.pin.push("不提供诊断结论".into());
/// ```
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The IANA zone in which 明天 is read, unless the time given has its own offset.
    pub timezone: String,
    /// The bundled domain packs to load, by name; all of them when unset.
    pub domains: Option<Vec<String>>,
    /// Pack files to load after the bundled ones.
    pub packs: Vec<PathBuf>,
    /// The texts of more packs, for a host that has no files.
    #[serde(skip)]
    pub(crate) pack_texts: Vec<String>,

    /// Where memory is kept: in this process, in SQLite or in Redis.
    pub store: StoreUrl,
    /// The most seconds that one call waits for SQLite or Redis.
    pub store_timeout: f64,

    /// What happens when an instruction contradicts an earlier one.
    pub arbitration: Arbitration,
    /// The operator's instructions, which outrank the user's.
    pub pin: Vec<String>,
    /// What happens to health facts and the other sensitive kinds.
    pub sensitive: Sensitive,
    /// Whether the user's own sentences are kept. When unset they are, unless `sensitive` holds or drops.
    pub notes: Option<bool>,

    /// The most facts in one memorandum. With zero it carries no notes either.
    pub recalled_facts: usize,
    /// The most notes in one memorandum.
    pub recalled_notes: usize,
    /// What is left of a fact's weight after a turn that does not mention it.
    pub decay: f64,
    /// For how many turns after its last mention a fact from the assistant lasts.
    pub assistant_fact_turns: u32,
    /// The same for the user's own facts. When unset they last as long as the session.
    pub user_fact_turns: Option<u32>,
    /// After how long without a call a session lapses. Zero is never. See also [`Self::IDLE_UNSET`].
    #[serde(with = "idle")]
    pub idle_seconds: u32,
    /// For how long notes and the history of facts are kept. Zero is for ever.
    pub note_days: u32,
    /// For how long resent history is kept from teaching what was forgotten.
    pub forget_marker_days: u32,
    /// The similarity above which `resume` merges a session.
    pub resume_threshold: f64,

    /// The most facts in a session, and in a profile.
    pub max_facts: usize,
    /// The most sentences of one user that hold no live fact.
    pub max_notes: usize,
    /// The most instructions in a session, and the most that last.
    pub max_instructions: usize,
    /// The most facts of one user that wait for approval.
    pub max_pending: usize,
    /// How many of a session's messages are known again, and can be undone by an edit.
    pub log_depth: usize,
    /// The most open sessions of one user.
    pub max_sessions_per_user: usize,
    /// The most sessions in the in-process store.
    pub max_sessions: usize,
    /// The most users with no open session whose profile the in-process store keeps.
    pub max_profiles: usize,

    /// Where in a request the memorandum goes.
    pub placement: Placement,
    /// Whether identifiers are also taken out of the messages that go to the model.
    pub redact_requests: bool,
    /// What happens to the signed thinking of completed turns.
    pub signed_thinking: SignedThinking,
    /// How much of the history is sent.
    pub budget: Budget,
    /// Which personal identifiers are dropped.
    pub privacy: Privacy,
    /// Which users have a memory.
    pub rollout: Rollout,
}

/// What happens when an instruction contradicts an earlier one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Arbitration {
    /// The new one wins.
    #[default]
    Latest,
    /// The new one wins, but a prohibition stands until the application deletes it.
    Hybrid,
    /// The turn is refused with a [`Conflict`](crate::Conflict).
    Strict,
}

/// What happens to a fact of a sensitive kind under PIPL article 28.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Sensitive {
    /// It is stored, with a tag.
    #[default]
    Keep,
    /// It waits for a person's approval.
    Hold,
    /// It is not stored.
    Drop,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            timezone: "Asia/Shanghai".to_owned(),
            domains: None,
            packs: Vec::new(),
            pack_texts: Vec::new(),
            store: StoreUrl::default(),
            store_timeout: 1.0,
            arbitration: Arbitration::default(),
            pin: Vec::new(),
            sensitive: Sensitive::default(),
            notes: None,
            recalled_facts: 3,
            recalled_notes: 5,
            decay: 0.95,
            assistant_fact_turns: 5,
            user_fact_turns: None,
            idle_seconds: Self::IDLE_UNSET,
            note_days: 365,
            forget_marker_days: 365,
            resume_threshold: 0.85,
            max_facts: 10_000,
            max_notes: 20_000,
            max_instructions: 32,
            max_pending: 32,
            log_depth: 64,
            max_sessions_per_user: 32,
            max_sessions: 1_000_000,
            max_profiles: 1_000_000,
            placement: Placement::default(),
            redact_requests: false,
            signed_thinking: SignedThinking::default(),
            budget: Budget::default(),
            privacy: Privacy::default(),
            rollout: Rollout::default(),
        }
    }
}

impl Settings {
    /// The default of `idle_seconds`: 30 days for the session of a user or a group, and 15 minutes for any other.
    pub const IDLE_UNSET: u32 = u32::MAX;

    pub(crate) fn keeps_notes(&self) -> bool {
        self.notes.unwrap_or(self.sensitive == Sensitive::Keep)
    }

    /// Reads TOML. An unknown key is an error.
    ///
    /// ```
    /// let settings = beiwang::Settings::from_toml("arbitration = 'strict'")?;
    /// assert_eq!(settings.arbitration, beiwang::Arbitration::Strict);
    /// # Ok::<(), beiwang::Error>(())
    /// ```
    pub fn from_toml(text: &str) -> Result<Self> {
        let settings: Self = toml::from_str(text).map_err(|error| {
            let (offset, cause) = crate::error::toml_fault(text, &error);
            invalid(format!("line {}: {cause}", text.as_bytes()[..offset].split(|&byte| byte == b'\n').count()))
        })?;
        settings.check().map(|()| settings)
    }

    /// Reads a TOML file, in which the paths of packs are relative to that file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let named = |cause: &dyn std::fmt::Display| invalid(format!("{}: {cause}", path.display()));
        let text = std::fs::read_to_string(path).map_err(|cause| named(&cause))?;
        let mut settings = Self::from_toml(&text).map_err(|cause| named(&cause))?;
        settings.packs.iter_mut().for_each(|pack| *pack = path.with_file_name("").join(&pack));
        Ok(settings)
    }

    pub(crate) fn check(&self) -> Result<()> {
        let ranges = [
            ("max_facts", self.max_facts, 1, 1_000_000),
            ("max_notes", self.max_notes, 1, 1_000_000),
            ("max_instructions", self.max_instructions, 1, 256),
            ("max_pending", self.max_pending, 1, 4096),
            ("log_depth", self.log_depth, 4, 1024),
            ("max_sessions_per_user", self.max_sessions_per_user, 1, 1024),
            ("max_sessions", self.max_sessions, 1, u32::MAX as usize),
            ("max_profiles", self.max_profiles, 1, u32::MAX as usize),
        ];
        if let Some((name, value, min, max)) = ranges.iter().find(|(_, value, min, max)| !(min..=max).contains(&value))
        {
            return Err(invalid(format!("{name}: {value} is not between {min} and {max}")));
        }
        let fractions = [
            ("store_timeout", self.store_timeout, 0.001, 3600.0),
            ("resume_threshold", self.resume_threshold, 0.0, 1.0),
        ];
        if let Some((name, value, min, max)) =
            fractions.iter().find(|(_, value, min, max)| !(min..=max).contains(&value))
        {
            return Err(invalid(format!("{name}: {value} is not between {min} and {max}")));
        }
        if !(self.decay > 0.0 && self.decay <= 1.0) {
            return Err(invalid(format!("decay: {} is not above 0 and at most 1", self.decay)));
        }
        self.rollout.check()
    }
}

/// Writes the unset `idle_seconds` as none.
mod idle {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Settings;

    pub fn serialize<S: Serializer>(seconds: &u32, serializer: S) -> Result<S::Ok, S::Error> {
        Some(*seconds).filter(|&seconds| seconds != Settings::IDLE_UNSET).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
        Ok(Option::deserialize(deserializer)?.unwrap_or(Settings::IDLE_UNSET))
    }
}

impl FromStr for Arbitration {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::deserialize(StrDeserializer::<serde::de::value::Error>::new(name))
            .map_err(|cause| invalid(format!("arbitration: {cause}")))
    }
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::InvalidSettings, message)
}
