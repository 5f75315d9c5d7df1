//! A store over a database that other processes write too: read, change, compare-and-set, again.

mod backend;
mod pool;

use std::thread;
use std::time::{Duration, Instant};

use parking_lot::FairMutex;
use sha2::{Digest, Sha256};
use uuid::Uuid;

pub(super) use self::backend::{Backend, Deadline, Record, Swap, corrupt};
pub(super) use self::pool::Pool;
use super::{Change, Outcome, Store};
use crate::state::{Retention, UserState};
use crate::{Address, Error, ErrorKind, Result, Settings};

/// Ends the stamp of a write that erased words.
const ERASED: &str = "-erased";
const FIRST_PAUSE_MICROS: u64 = 100;
const LONGEST_PAUSE_MICROS: u64 = 4000;

struct Durable<B> {
    backend: B,
    timeout: Duration,
    retention: Retention,
    /// Threads that write one record take turns, so that only processes race for it.
    turns: [FairMutex<()>; 256],
}

/// `backend` is given the time-out.
pub(super) fn open<B: Backend + 'static>(
    settings: &Settings,
    backend: impl FnOnce(Duration) -> Result<B>,
) -> Result<Box<dyn Store>> {
    let timeout = Duration::from_secs_f64(settings.store_timeout);
    let turns = [const { FairMutex::new(()) }; 256];
    Ok(Box::new(Durable { backend: backend(timeout)?, timeout, retention: Retention::of(settings), turns }))
}

impl<B: Backend> Durable<B> {
    /// The record's stamp, if there is a record, and its state.
    fn load(&self, id: &str, owner: &str, deadline: Deadline) -> Result<(Option<String>, UserState)> {
        let Some(record) = self.backend.load(id, deadline)? else { return Ok((None, UserState::default())) };
        if record.owner != owner {
            return Err(corrupt(id, "it belongs to another address"));
        }
        let state = UserState::from_json(&record.state).map_err(|cause| corrupt(id, &cause.to_string()))?;
        Ok((Some(record.stamp), state))
    }
}

impl<B: Backend> Store for Durable<B> {
    fn read(&self, owner: &str, look: &mut dyn FnMut(&UserState)) -> Result<()> {
        look(&self.load(&digest(owner), owner, Deadline::after(self.timeout))?.1);
        Ok(())
    }

    fn update(&self, owner: &str, now: i64, change: Change) -> Result<bool> {
        let (id, queue) = (&digest(owner), &digest(Address::of_owner(owner).namespace));
        let mut deadline = Deadline::after(self.timeout);
        // Going on without the turn is still correct, and its holder may be stuck on another user's node.
        let _turn = self.turns[usize::from(Sha256::digest(owner)[0])].try_lock_for(self.timeout / 2);
        let mut longest_pause = FIRST_PAUSE_MICROS;
        loop {
            let (expected, mut state) = self.load(id, owner, deadline)?;
            // That writer may have failed to wipe, and this call may be the retry that confirms its forget.
            if expected.as_ref().is_some_and(|stamp| stamp.ends_with(ERASED)) {
                self.backend.wipe(deadline)?;
            }
            let was_queued = state.has_pending();
            let started = Instant::now();
            let outcome = change(&mut state)?;
            // Reading a long history is not waiting for the store. Doing so again, after losing a race, is.
            if longest_pause == FIRST_PAUSE_MICROS {
                deadline.extend(started.elapsed());
            }
            if outcome == Outcome::Unchanged {
                return Ok(false);
            }
            let random = Uuid::new_v4();
            let stamp = format!("{}{}", random.simple(), if outcome == Outcome::Erased { ERASED } else { "" });
            // Relative to the caller's clock, which need not be the server's. The last second counts in full.
            let lifetime = |end: i64| Duration::from_secs(end.saturating_sub(now).max(0).unsigned_abs() + 1);
            let json = (!state.is_empty()).then(|| state.to_json());
            let swap = Swap {
                id,
                expected: expected.as_deref(),
                stamp: &stamp,
                owner,
                state: json.as_deref(),
                lifetime: state.expires_at(self.retention).map(lifetime),
                queue,
                queued: [was_queued, state.has_pending()],
            };
            if json.is_none() && expected.is_none() || self.backend.swap(&swap, deadline)? {
                if outcome == Outcome::Erased {
                    self.backend.wipe(deadline)?;
                }
                return Ok(false);
            }
            // A random pause, so that the writers who lost do not meet again.
            let pause = Duration::from_micros(random.as_u64_pair().1 % longest_pause);
            if deadline.left().is_none_or(|left| left <= pause) {
                let message = "other writers kept changing this user's record for all of store_timeout";
                return Err(Error::new(ErrorKind::StoreUnavailable, message));
            }
            thread::sleep(pause);
            longest_pause = LONGEST_PAUSE_MICROS.min(2 * longest_pause);
        }
    }

    fn awaiting_review(&self, namespace: &str) -> Result<Vec<String>> {
        let mut owners = self.backend.queued(&digest(namespace), self.timeout)?;
        owners.retain(|owner| Address::of_owner(owner).namespace == namespace);
        Ok(owners)
    }
}

/// Names a record or a queue. Whatever an id holds, its digest is safe in a key and in an error.
fn digest(name: &str) -> String {
    Sha256::digest(name)[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
