//! What is remembered of one user, and how each message changes it. Nothing here does I/O.

mod align;
mod arbitrate;
mod compare;
mod cue;
mod editor;
mod erase;
mod event;
mod facts;
mod item;
mod kept;
mod ledger;
mod log;
mod markers;
mod merge;
mod pack;
mod record;
mod referent;
mod restore;
mod review;
mod revise;
mod selector;
mod snapshot;
mod state;

use serde::{Deserialize, Serialize};

pub(crate) use align::{Alignment, Sighting, Window, align};
pub use arbitrate::{Conflict, Side};
pub(crate) use cue::Cue;
pub(crate) use editor::{Age, Content, Editor, Heard, Report};
pub(crate) use erase::Erasure;
pub use event::{Event, EventKind};
pub(crate) use item::FactView;
pub use kept::{Kept, Pending};
pub(crate) use log::{Print, Step, StepKind};
pub(crate) use record::Record;
pub(crate) use selector::{Selector, Term};
pub(crate) use snapshot::{LiveFact, Snapshot};
pub(crate) use state::{Anchor, Frozen, Retention, Session, UserState};

/// Orders the messages and API writes of one user. The first is 1.
pub(crate) type Stamp = u32;

/// Who wrote a message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// The person.
    #[default]
    User,
    /// The model.
    Assistant,
}

/// Whose word a remembered item rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Origin {
    /// The user said it.
    User,
    /// The assistant confirmed it.
    Assistant,
    /// The application wrote it, with `remember` or `instruct`.
    Api,
    /// It waited as pending, and a person approved it.
    Reviewer,
    /// The operator pinned it.
    Pin,
}

/// A hash of `parts` that is the same in every process and release, since it is stored.
pub(crate) fn digest(parts: &[&str]) -> u64 {
    parts.iter().fold(0, |seed, part| twox_hash::XxHash3_64::oneshot_with_seed(seed, part.as_bytes()))
}
