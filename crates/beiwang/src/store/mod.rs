//! Where states are kept. A store knows owners and states, and no rule.

#[cfg(any(feature = "redis", feature = "sqlite"))]
mod durable;
mod local;
#[cfg(feature = "redis")]
mod redis;
#[cfg(feature = "sqlite")]
mod sqlite;
mod url;

use crate::state::{Cells, UserState};
use crate::{Error, ErrorKind, Result, Settings};
pub use url::StoreUrl;

/// What a change did to a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Unchanged,
    Changed,
    /// Words were removed because their time was up. They leave the store's files soon.
    Expired,
    /// Words were removed that must not linger in the store's files.
    Erased,
    /// The same, and the state was made anew: nothing that is stored for it stays.
    Replaced,
}

/// A change may be run again, on a freshly read state. It fails only before it has changed anything.
pub(crate) type Change<'a> = &'a mut dyn FnMut(&mut UserState, &dyn Cells) -> Result<Outcome>;

/// It may be run again too. It may read cells into the state, and must change nothing else.
pub(crate) type Look<'a> = &'a mut dyn FnMut(&mut UserState, &dyn Cells);

/// An owner is an [`Address::owner`](crate::Address::owner). One that is unknown has an empty state.
pub(crate) trait Store: Send + Sync {
    /// The state may still hold sessions that have lapsed.
    fn read(&self, owner: &str, look: Look) -> Result<()>;

    /// Changes a state atomically, at Unix time `now`. Says whether another was evicted to make room.
    fn update(&self, owner: &str, now: i64, change: Change) -> Result<bool>;

    /// Deletes a state that cannot be read, unless a later release wrote it.
    fn discard(&self, _owner: &str) -> Result<()> {
        Ok(())
    }

    /// Now and then, a few owners who hold words whose time is up and who have not come back.
    fn overdue(&self) -> Vec<String> {
        Vec::new()
    }

    /// Up to `limit` of the owners that start with `start`, in no order.
    fn owners(&self, start: &str, limit: usize) -> Result<Vec<String>>;

    /// The owners in `namespace` that may have pending facts.
    fn awaiting_review(&self, namespace: &str) -> Result<Vec<String>>;
}

pub(crate) fn open(settings: &Settings) -> Result<Box<dyn Store>> {
    let url = settings.store.0.as_str();
    match settings.store.scheme() {
        None if url == url::IN_PROCESS => Ok(Box::new(local::Local::new(settings))),
        None => Err(invalid("write memory, sqlite:PATH, redis://HOST, rediss://HOST or redis+cluster://HOST")),
        #[cfg(feature = "sqlite")]
        Some("sqlite") => durable::open(settings, |timeout| sqlite::Sqlite::open(&url["sqlite:".len()..], timeout)),
        #[cfg(feature = "redis")]
        Some(scheme) if scheme != "sqlite" => durable::open(settings, |timeout| redis::Redis::open(url, timeout)),
        Some(scheme) => {
            let feature = if scheme == "sqlite" { scheme } else { "redis" };
            Err(invalid(&format!("this build lacks the cargo feature `{feature}`")))
        }
    }
}

fn invalid(cause: &str) -> Error {
    Error::new(ErrorKind::InvalidSettings, format!("store: {cause}"))
}
