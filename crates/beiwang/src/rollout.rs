//! Which users have a memory, so that it can be switched on in stages.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Address, Error, ErrorKind, Result};

/// A percentage is met to a hundredth.
const BUCKETS: u64 = 10_000;

/// Which users have a memory. By default, everyone.
///
/// ```
/// let mut settings = beiwang::Settings::default();
/// settings.rollout.mode = beiwang::RolloutMode::Percentage;
/// settings.rollout.percent = 5.0;
/// ```
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rollout {
    /// Who is in. A table of settings must name it, lest `percent = 5` alone let everyone in.
    pub mode: RolloutMode,
    /// The users who are in under `allow_list` and `percentage`.
    #[serde(default)]
    pub allow: Vec<String>,
    /// The share of users who are in under `percentage`, from 0 to 100. Raising it only adds users.
    #[serde(default)]
    pub percent: f64,
    /// Another salt draws another sample.
    #[serde(default)]
    pub salt: String,
    /// Whether those who are in are only learnt from and measured, with their requests untouched.
    #[serde(default)]
    pub shadow: bool,
}

/// The stages of a [`Rollout`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RolloutMode {
    /// No one.
    Off,
    /// The users in `allow`.
    AllowList,
    /// Those, and `percent` of the others.
    Percentage,
    /// Every user.
    #[default]
    Everyone,
}

/// What a [`Rollout`] does for one user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Arm {
    /// The user has a memory.
    On,
    /// It learns, but the request is untouched and the user is shown nothing.
    Shadow,
    /// The request is untouched, and nothing is stored.
    Off,
}

impl Rollout {
    /// The arm of the address's user, or of its session if it names no user.
    pub(crate) fn arm(&self, address: Address) -> Arm {
        let is_allowed = || address.user.is_some_and(|user| self.allow.iter().any(|allowed| allowed == user));
        let is_drawn = || {
            let id = address.user.or(address.session).unwrap_or_default();
            bucket(&self.salt, id) < (self.percent / 100.0 * BUCKETS as f64).round() as u64
        };
        let is_in = match self.mode {
            RolloutMode::Off => false,
            RolloutMode::AllowList => is_allowed(),
            RolloutMode::Percentage => is_allowed() || is_drawn(),
            RolloutMode::Everyone => true,
        };
        match (is_in, self.shadow) {
            (false, _) => Arm::Off,
            (true, true) => Arm::Shadow,
            (true, false) => Arm::On,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        if (0.0..=100.0).contains(&self.percent) {
            return Ok(());
        }
        let message = format!("rollout.percent: {} is not between 0 and 100", self.percent);
        Err(Error::new(ErrorKind::InvalidSettings, message))
    }
}

/// The manual states this formula, and a change to it would move users between arms.
fn bucket(salt: &str, id: &str) -> u64 {
    let digest = Sha256::new().chain_update(salt).chain_update(":").chain_update(id).finalize();
    u64::from_be_bytes(*digest.first_chunk().expect("a digest has 32 bytes")) % BUCKETS
}
