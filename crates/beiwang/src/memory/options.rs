//! What one call may say beyond its address and its text.

use crate::{Role, Time, TokenCounter};

/// The optional arguments of a call. Start from [`Options::default`] or [`Options::at`].
///
/// ```
/// let mut options = beiwang::Options::at("2026-12-25T10:00:00+08:00".parse()?);
/// options.role = beiwang::Role::Assistant;
/// # Ok::<(), beiwang::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The clock, for reading 明天 and for expiry. The system's when unset.
    pub now: Option<Time>,
    /// Who wrote the message, for `observe` and `preview`.
    pub role: Role,
    /// The application's id for the message, for `observe`. A message sent again under its id counts
    /// once, and other words under a known id are an edit.
    pub id: Option<String>,
    /// Who wrote the message, in a group: for `prepare`, the newest one. The call then uses the memory of the session
    /// alone, and none of any user's.
    pub speaker: Option<String>,
    /// Instructions pinned for this call, beside those of the settings.
    pub pin: Vec<String>,
    /// For `prepare`: none, or the id of each message in the list.
    pub ids: Vec<Option<String>>,
    /// For `prepare`: none, or the time of each message in the list.
    pub times: Vec<Option<Time>>,
    /// For `prepare`: counts tokens for the budget, in place of the offline estimate.
    pub count_tokens: Option<TokenCounter>,
}

impl Options {
    /// The defaults, with the clock set.
    pub fn at(now: Time) -> Self {
        Self { now: Some(now), ..Self::default() }
    }
}

/// What [`Memory::forget`](crate::Memory::forget) erases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target<'a> {
    /// The session and what it put in the profile; with no session in the address, the whole user.
    All,
    /// The instructions.
    Instructions,
    /// What these words name, such as 预算 or 花生过敏, in all of the user's sessions and the profile.
    Matching(&'a str),
    /// The fact, note or instruction with this [`id`](crate::Kept::id).
    Id(&'a str),
}
