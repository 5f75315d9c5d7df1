//! The list of records that will hold words whose time is up. Redis can expire a whole record, but no part of one.

use std::sync::atomic::Ordering;
use std::time::Duration;

use redis::cmd;

use super::{Redis, since_epoch};
use crate::store::durable::{Deadline, Swap};
use crate::{ErrorKind, Result};

const KEY: &str = "beiwang:due";
const TIDIED_A_SWEEP: usize = 4;
/// So that a record which cannot be tidied does not keep the others waiting.
const PUT_OFF: Duration = Duration::from_secs(24 * 3600);

impl Redis {
    /// It comes before the write, so that a crash leaves an entry too many rather than one too few. Most writes leave
    /// the day as it was, and cost no round trip.
    pub(super) fn list_as_due(&self, swap: &Swap<'_>, deadline: Deadline) {
        let [before, after] = swap.due_days;
        if let Some(due) = swap.due.filter(|_| after.is_some() && after != before) {
            // A full server refuses this, and must still take a forget.
            _ = self.list(swap.id, due, deadline);
        }
    }

    /// The write stands even if this fails.
    pub(super) fn unlist_if_done(&self, swap: &Swap<'_>, deadline: Deadline) {
        if let [Some(_), None] = swap.due_days {
            _ = self.query::<()>(cmd("ZREM").arg(KEY).arg(swap.id), deadline);
        }
    }

    fn list(&self, id: &str, from_now: Duration, deadline: Deadline) -> Result<()> {
        self.run(cmd("ZADD").arg(KEY).arg(since_epoch().saturating_add(from_now).as_secs()).arg(id), deadline)
    }

    /// The owners of a few records that are due, at most once a second.
    pub(super) fn take_due(&self, deadline: Deadline) -> Result<Vec<String>> {
        let now = since_epoch().as_secs();
        if self.swept_at.swap(now, Ordering::Relaxed) == now {
            return Ok(Vec::new());
        }
        let first: Vec<(String, f64)> =
            self.run(cmd("ZRANGE").arg(KEY).arg(0).arg(TIDIED_A_SWEEP - 1).arg("WITHSCORES"), deadline)?;
        let mut owners = Vec::new();
        for (id, _) in first.into_iter().filter(|&(_, due)| due <= now as f64) {
            let owner = match self.fields(&id, &["owner"], deadline) {
                Ok(mut fields) => fields.pop().flatten().and_then(|bytes| String::from_utf8(bytes).ok()),
                Err(cause) if cause.kind() == ErrorKind::CorruptState => None,
                Err(cause) => return Err(cause),
            };
            match owner {
                Some(_) => self.list(&id, PUT_OFF, deadline)?,
                None => self.run(cmd("ZREM").arg(KEY).arg(&id), deadline)?,
            }
            owners.extend(owner);
        }
        Ok(owners)
    }
}
