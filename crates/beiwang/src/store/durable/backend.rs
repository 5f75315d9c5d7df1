//! What a database has to offer: opaque records with named cells, and compare-and-set.

use std::time::{Duration, Instant};

use crate::state::Parts;
use crate::{Error, ErrorKind, Result};

/// The head of what is stored for one owner.
pub(crate) struct Record {
    /// Random, and new at each write. A counter would start again after a deletion.
    pub stamp: String,
    /// Checked on reading, so that a misplaced record or reply is never taken for the user's own.
    pub owner: String,
    pub state: String,
}

/// Cells in the order in which they were asked for, and the stamp that their record had then.
pub(crate) struct Fetched {
    pub stamp: Option<String>,
    pub cells: Vec<Option<Vec<u8>>>,
}

/// One attempt to replace a record.
pub(crate) struct Swap<'a> {
    pub id: &'a str,
    /// The stamp that was read, if there was a record.
    pub expected: Option<&'a str>,
    /// The stamp of this write.
    pub stamp: &'a str,
    pub owner: &'a str,
    /// `None` deletes the record.
    pub parts: Option<&'a Parts>,
    /// How long from now the record is of use; `None` is for ever.
    pub lifetime: Option<Duration>,
    /// How long from now it will hold words whose time is up.
    pub due: Option<Duration>,
    /// The day of that, before and after, if the record outlasts it.
    #[cfg_attr(not(feature = "redis"), expect(dead_code, reason = "SQLite keeps it with the record"))]
    pub due_days: [Option<i64>; 2],
    /// The review queue of the owner's namespace.
    pub queue: &'a str,
    /// Whether the record belongs in that queue, before and after.
    pub queued: [bool; 2],
}

pub(crate) trait Backend: Send + Sync {
    fn load(&self, id: &str, deadline: Deadline) -> Result<Option<Record>>;

    fn fetch(&self, id: &str, names: &[String], deadline: Deadline) -> Result<Fetched>;

    /// Deletes whatever is under this id.
    fn delete(&self, id: &str, deadline: Deadline) -> Result<()>;

    /// False when another writer came first. After an error the write may or may not have been made.
    fn swap(&self, swap: &Swap<'_>, deadline: Deadline) -> Result<bool>;

    /// Changes only the stamp of a record, if that is still `from`.
    fn restamp(&self, id: &str, from: &str, to: &str, deadline: Deadline) -> Result<bool>;

    /// Removes the copies of replaced records that the database keeps on the side.
    fn wipe(&self, _deadline: Deadline) -> Result<()> {
        Ok(())
    }

    /// The same at the next chance, for words that nobody is waiting to see gone.
    fn wipe_soon(&self) {}

    /// Now and then deletes expired records, and gives a few owners whose records are due. It is never urgent, so a
    /// failure waits for the next time.
    fn sweep(&self, _deadline: Deadline) -> Vec<String> {
        Vec::new()
    }

    /// Up to `limit` of the owners that start with `start`. It is for a person who browses, and may miss some.
    fn owners(&self, start: &str, limit: usize, timeout: Duration) -> Result<Vec<String>>;

    /// The owners in a review queue, perhaps with repeats and with some who have just left it.
    fn queued(&self, queue: &str, timeout: Duration) -> Result<Vec<String>>;
}

/// The end of the time allowed for one call, with all its round trips and retries.
#[derive(Clone, Copy)]
pub(crate) struct Deadline(Instant);

impl Deadline {
    pub fn after(timeout: Duration) -> Self {
        Self(Instant::now() + timeout)
    }

    pub fn extended(self, by: Duration) -> Self {
        Self(self.0 + by)
    }

    /// Never zero, which a socket refuses as a time-out.
    pub fn left(self) -> Option<Duration> {
        self.0.checked_duration_since(Instant::now()).filter(|left| !left.is_zero())
    }
}

/// What follows this in a stamp names a writer who has lost a race, and asks the others to wait.
pub(super) const HELD_BY: char = '+';

/// The stamp as the last write left it, without any hold.
pub(crate) fn written(stamp: &str) -> &str {
    stamp.split_once(HELD_BY).map_or(stamp, |(written, _)| written)
}

pub(crate) fn corrupt(id: &str, cause: &str) -> Error {
    Error::new(ErrorKind::CorruptState, format!("stored record {id} was left as it is: {cause}"))
}
