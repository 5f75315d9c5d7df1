//! What is remembered of one user, and how each message changes it. Nothing here does I/O.

mod align;
mod arbitrate;
mod cells;
mod compare;
mod cue;
mod editor;
mod erase;
mod event;
mod facts;
mod format1;
mod gist;
mod hear;
mod index;
mod kept;
mod ledger;
mod log;
mod markers;
mod merge;
mod notes;
mod packed;
mod record;
mod restore;
mod review;
mod row;
mod rows;
mod selector;
mod sequel;
mod session;
mod snapshot;
mod stored;
mod term;
mod tidy;
mod user;

use serde::{Deserialize, Serialize};

pub(crate) use align::{Alignment, Sighting, Window, align};
pub use arbitrate::{Conflict, Side};
pub(crate) use cells::{Cells, Resident};
#[cfg(any(feature = "redis", feature = "sqlite"))]
pub(crate) use cells::{Loader, Parts};
pub(crate) use cue::Cue;
pub(crate) use editor::{Editor, Report, Setup};
pub(crate) use erase::Erasure;
pub use event::{Event, EventKind};
pub(crate) use gist::{Gist, Portion};
pub(crate) use hear::{Age, Content, Heard};
pub(crate) use index::{Postings, SEGMENTS};
pub use kept::{Kept, Pending};
pub(crate) use log::{Print, Step, StepKind, Unredacted};
pub(crate) use packed::Packed;
pub(crate) use record::Record;
pub(crate) use row::{Entry, Key, Moment, Row, RowId};
pub(crate) use rows::{Hand, Rows};
pub(crate) use selector::{Name, Selector};
pub(crate) use session::{Anchor, Frozen, Session, Talk};
pub(crate) use snapshot::{Snapshot, Standing};
pub(crate) use term::Term;
pub(crate) use user::{Retention, UserState};

/// Orders the messages and API writes of one user. The first is 1.
pub(crate) type Stamp = u32;

/// Stands for a session in what outlives it.
pub(crate) type Tag = u32;

pub(crate) const DAY: i64 = 86_400;

/// Whose word a remembered item rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Origin {
    /// The user said it.
    #[default]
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
