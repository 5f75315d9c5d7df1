//! Lets a writer who has lost a race go next. Without it, the winner's next call starts first and wins again.
//!
//! A hold is a mark on the record's stamp, so it fails every write under way. It is only a courtesy: others wait a
//! short while for it, by their own clocks, and compare-and-set alone keeps the record right.

use std::time::{Duration, Instant};

use uuid::Uuid;

use super::backend::{Backend, Deadline, HELD_BY, Record, written};
use crate::Result;

/// One writer's place in the line for a record.
pub(super) struct Place {
    /// How long it waits for one holder, who may have died.
    patience: Duration,
    /// The last hold that it met, and when.
    met: Option<(String, Instant)>,
    /// The stamp of its own hold.
    own: Option<String>,
}

impl Place {
    pub fn new(patience: Duration) -> Self {
        Self { patience, met: None, own: None }
    }

    /// Whether to work on `record` now. A writer who `has_waited` holds it first, which changes its stamp.
    pub fn is_next(
        &mut self,
        (backend, id): (&impl Backend, &str),
        record: &mut Record,
        has_waited: bool,
        deadline: Deadline,
    ) -> Result<bool> {
        if record.stamp.contains(HELD_BY) {
            self.met.take_if(|(stamp, _)| *stamp != record.stamp);
            let (_, since) = self.met.get_or_insert_with(|| (record.stamp.clone(), Instant::now()));
            // A hold is never taken over, or slow writers could fail each other for ever.
            return Ok(since.elapsed() >= self.patience);
        }
        if has_waited {
            let held = format!("{}{HELD_BY}{:x}", record.stamp, Uuid::new_v4().as_u64_pair().1);
            if !backend.restamp(id, &record.stamp, &held, deadline)? {
                return Ok(false);
            }
            (record.stamp, self.own) = (held.clone(), Some(held));
        }
        Ok(true)
    }

    /// Lifts its own hold, when no write has. If that fails, the next write will.
    pub fn leave(&mut self, (backend, id): (&impl Backend, &str), deadline: Deadline) {
        self.own.take().inspect(|held| _ = backend.restamp(id, held, written(held), deadline));
    }
}
