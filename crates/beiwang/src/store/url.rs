//! The `store` setting.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Where memory is kept. Make one from a string with `.into()`.
///
/// | URL | Store | Cargo feature |
/// |---|---|---|
/// | `memory` (the default) | this process | |
/// | `sqlite:PATH` | a file that several processes share | `sqlite` |
/// | `redis://…`, `rediss://…` | a Redis or Valkey server | `redis` |
/// | `redis+cluster://…`, `rediss+cluster://…` | a cluster, by one or more of its nodes | `redis` |
///
/// Its `Debug` form shows only the scheme, since the rest may hold a password.
///
/// ```
/// let mut settings = beiwang::Settings::default();
/// settings.store = "redis://:secret@127.0.0.1:6379".into();
/// assert!(!format!("{settings:?}").contains("secret"));
/// ```
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct StoreUrl(pub(super) String);

pub(super) const IN_PROCESS: &str = "memory";

impl StoreUrl {
    /// The scheme, if it is one of ours.
    pub(super) fn scheme(&self) -> Option<&str> {
        let (scheme, _) = self.0.split_once(':')?;
        matches!(scheme, "sqlite" | "redis" | "rediss" | "redis+cluster" | "rediss+cluster").then_some(scheme)
    }
}

impl Default for StoreUrl {
    fn default() -> Self {
        IN_PROCESS.into()
    }
}

impl From<String> for StoreUrl {
    fn from(url: String) -> Self {
        Self(url)
    }
}

impl From<&str> for StoreUrl {
    fn from(url: &str) -> Self {
        Self(url.to_owned())
    }
}

impl fmt::Debug for StoreUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.scheme() {
            Some(scheme) => write!(formatter, "{scheme}:…"),
            None => formatter.write_str(if self.0 == IN_PROCESS { IN_PROCESS } else { "…" }),
        }
    }
}
