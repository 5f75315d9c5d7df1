//! Where states are kept. A store knows owners and states, and no rule.

mod local;

use crate::session::UserState;
use crate::{Result, Settings};

/// What a change did to a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Unchanged,
    Changed,
    /// Words were removed that must not linger in the store's files.
    Erased,
}

/// A change may be run again, on a freshly read state. It fails only before it has changed anything.
pub(crate) type Change<'a> = &'a mut dyn FnMut(&mut UserState) -> Result<Outcome>;

/// An owner is an [`Address::owner`](crate::Address::owner). One that is unknown has an empty state.
pub(crate) trait Store: Send + Sync {
    /// The state may still hold sessions that have lapsed.
    fn read(&self, owner: &str, read: &mut dyn FnMut(&UserState)) -> Result<()>;

    /// Changes a state atomically, at Unix time `now`. Says whether another was evicted to make room.
    fn update(&self, owner: &str, now: i64, change: Change) -> Result<bool>;

    /// The owners in `namespace` that may have pending facts.
    fn awaiting_review(&self, namespace: &str) -> Result<Vec<String>>;
}

pub(crate) fn open(settings: &Settings) -> Result<Box<dyn Store>> {
    Ok(Box::new(local::Local::new(settings)))
}
