//! A store over a database that other processes write too: read, change, compare-and-set, again.

mod backend;
mod hold;
mod pool;

use std::cell::Cell;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::FairMutex;
use sha2::{Digest, Sha256};
use uuid::Uuid;

pub(super) use self::backend::{Backend, Deadline, Fetched, Record, Swap, corrupt, written};
use self::hold::Place;
pub(super) use self::pool::Pool;
use super::{Change, Look, Outcome, Store};
use crate::state::{Loader, Retention, UserState};
use crate::{Address, Error, ErrorKind, Result, Settings};

/// Ends the stamp of a write that erased words.
const ERASED: &str = "-erased";
const LONGEST_PAUSE: Duration = Duration::from_millis(2);
/// A writer waits for another's hold for this part of the time-out.
const PATIENCE: u32 = 8;
/// After this many tries a reader settles for cells from more than one version.
const STRICT_READS: u32 = 3;
const DAY_SECONDS: i64 = 24 * 3600;

struct Durable<B> {
    backend: B,
    timeout: Duration,
    retention: Retention,
    /// Threads that write one record take turns, so that only processes race for it.
    turns: [FairMutex<()>; 256],
}

/// One record, as one call works on it.
struct Visit<'a> {
    id: String,
    owner: &'a str,
    deadline: Cell<Deadline>,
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
    fn visit<'a>(&self, owner: &'a str) -> Visit<'a> {
        Visit { id: digest(owner), owner, deadline: Deadline::after(self.timeout).into() }
    }

    fn load(&self, visit: &Visit) -> Result<Option<Record>> {
        match self.backend.load(&visit.id, visit.deadline.get())? {
            Some(record) if record.owner != visit.owner => Err(corrupt(&visit.id, "it belongs to another address")),
            record => Ok(record),
        }
    }

    /// Runs `work` on the state, its stamp and its cells. Gives `None` when another writer has come between.
    fn attempt<T>(
        &self,
        visit: &Visit,
        record: Option<Record>,
        is_strict: bool,
        work: impl FnOnce(UserState, Option<&str>, Loader) -> Result<T>,
    ) -> Result<Option<T>> {
        let (stamp, is_overtaken) = (record.as_ref().map(|record| &*record.stamp), Cell::new(false));
        // Working on a long history is not waiting for the store.
        let idle_since = Cell::new(Instant::now());
        let fetch = |names: &[String]| {
            visit.deadline.set(visit.deadline.get().extended(idle_since.get().elapsed()));
            let Fetched { stamp: now, cells } = self.backend.fetch(&visit.id, names, visit.deadline.get())?;
            idle_since.set(Instant::now());
            is_overtaken.set(is_overtaken.get() || now.as_deref().map(written) != stamp.map(written));
            if is_overtaken.get() && is_strict { Err(overtaken()) } else { Ok(cells) }
        };
        let loader = Loader::new(&fetch);
        let state = record.as_ref().map_or_else(|| Ok(UserState::default()), |record| loader.open(&record.state));
        match state.and_then(|state| work(state, stamp, loader)) {
            Err(_) if is_overtaken.get() => Ok(None),
            Err(cause) if cause.kind() == ErrorKind::CorruptState && !cause.to_string().contains(&visit.id) => {
                Err(corrupt(&visit.id, &cause.to_string()))
            }
            done => done.map(Some),
        }
    }

    fn due_day(&self, state: &UserState) -> Option<i64> {
        let day = state.due_at(self.retention)? / DAY_SECONDS;
        state.expires_at(self.retention).is_none_or(|end| end / DAY_SECONDS > day).then_some(day)
    }

    /// Gives `None` when another writer came first.
    fn write(&self, visit: &Visit, record: Option<Record>, now: i64, change: Change) -> Result<Option<Outcome>> {
        let id = &visit.id;
        let done = self.attempt(visit, record, true, |mut state, expected, loader| {
            // That writer may have failed to wipe, and this call may be the retry that confirms its forget.
            if expected.is_some_and(|stamp| written(stamp).ends_with(ERASED)) {
                self.backend.wipe(visit.deadline.get())?;
            }
            let (was_queued, was_due, started) = (state.has_pending(), self.due_day(&state), Instant::now());
            let outcome = change(&mut state, &loader);
            loader.check()?;
            let outcome = outcome?;
            if outcome == Outcome::Unchanged || state.is_empty() && expected.is_none() {
                return Ok(Some(Outcome::Unchanged));
            }
            let erases = matches!(outcome, Outcome::Erased | Outcome::Replaced);
            // Relative to the caller's clock, which need not be the server's. The last second counts in full.
            let until = |end: i64| Duration::from_secs(end.saturating_sub(now).max(0).unsigned_abs() + 1);
            let (lifetime, due) =
                (state.expires_at(self.retention).map(until), state.due_at(self.retention).map(until));
            let (queued, is_due) = ([was_queued, state.has_pending()], self.due_day(&state));
            let parts = (!state.is_empty()).then(|| loader.parts(state, outcome == Outcome::Replaced));
            // No list has a record of format 1.
            let was_due = was_due.filter(|_| parts.as_ref().is_none_or(|parts| !parts.replaces_all));
            let swap = Swap {
                due_days: [was_due, is_due],
                stamp: &format!("{}{}", Uuid::new_v4().simple(), if erases { ERASED } else { "" }),
                queue: &digest(Address::of_owner(visit.owner).namespace),
                parts: parts.as_ref(),
                owner: visit.owner,
                id,
                expected,
                lifetime,
                due,
                queued,
            };
            let deadline = visit.deadline.get().extended(started.elapsed());
            let is_written = self.backend.swap(&swap, deadline)?;
            match outcome {
                _ if !is_written => {}
                Outcome::Erased | Outcome::Replaced => self.backend.wipe(deadline)?,
                Outcome::Expired => self.backend.wipe_soon(),
                Outcome::Changed | Outcome::Unchanged => {}
            }
            Ok(is_written.then_some(outcome))
        });
        Ok(done?.flatten())
    }

    /// Tries `work` until it is done, with random pauses so that the writers who lost do not meet again.
    fn persist(&self, visit: &Visit, mut work: impl FnMut(u32) -> Result<bool>) -> Result<()> {
        // Only the first try gets back the time that it spends working.
        let mut deadline = None;
        for tries in 0.. {
            if work(tries)? {
                break;
            }
            visit.deadline.set(*deadline.get_or_insert(visit.deadline.get()));
            let left = visit.deadline.get().left().filter(|&left| left > LONGEST_PAUSE).ok_or_else(overtaken)?;
            // Whoever has waited longest looks most often.
            let urgency = left.div_duration_f32(self.timeout).min(1.0).powi(4);
            let longest = LONGEST_PAUSE.mul_f32(urgency.max(0.1)).as_micros() as u64;
            let pause = Duration::from_micros(Uuid::new_v4().as_u64_pair().1 % longest);
            thread::sleep(pause);
        }
        Ok(())
    }
}

impl<B: Backend> Store for Durable<B> {
    fn read(&self, owner: &str, look: Look) -> Result<()> {
        let visit = self.visit(owner);
        self.persist(&visit, |tries| {
            let seen = self.attempt(&visit, self.load(&visit)?, tries < STRICT_READS, |mut state, _, loader| {
                look(&mut state, &loader);
                loader.check()
            });
            Ok(seen?.is_some())
        })
    }

    fn update(&self, owner: &str, now: i64, change: Change) -> Result<bool> {
        let visit = self.visit(owner);
        // Going on without the turn is still correct, and its holder may be stuck on another user's node.
        let _turn = self.turns[usize::from(Sha256::digest(owner)[0])].try_lock_for(self.timeout / 2);
        let (mut place, line) = (Place::new(self.timeout / PATIENCE), (&self.backend, visit.id.as_str()));
        let done = self.persist(&visit, |tries| {
            let mut record = self.load(&visit)?;
            if let Some(record) = &mut record
                && !place.is_next(line, record, tries > 0, visit.deadline.get())?
            {
                return Ok(false);
            }
            let outcome = self.write(&visit, record, now, change);
            if matches!(outcome, Ok(Some(Outcome::Unchanged)) | Err(_)) {
                place.leave(line, visit.deadline.get());
            }
            Ok(outcome?.is_some())
        });
        done.map(|()| false)
    }

    fn discard(&self, owner: &str) -> Result<()> {
        let Visit { id, deadline, .. } = self.visit(owner);
        match self.backend.load(&id, deadline.get()) {
            Ok(Some(record)) if Loader::is_newer(&record.state) => Err(corrupt(&id, "a later release wrote it")),
            Err(cause) if cause.kind() != ErrorKind::CorruptState => Err(cause),
            _ => self.backend.delete(&id, deadline.get()),
        }
    }

    fn overdue(&self) -> Vec<String> {
        self.backend.sweep(Deadline::after(self.timeout))
    }

    fn owners(&self, start: &str, limit: usize) -> Result<Vec<String>> {
        self.backend.owners(start, limit, self.timeout)
    }

    fn awaiting_review(&self, namespace: &str) -> Result<Vec<String>> {
        let mut owners = self.backend.queued(&digest(namespace), self.timeout)?;
        owners.retain(|owner| Address::of_owner(owner).namespace == namespace);
        Ok(owners)
    }
}

fn overtaken() -> Error {
    Error::new(ErrorKind::StoreUnavailable, "other writers kept changing this user's record for all of store_timeout")
}

/// Names a record or a queue. Whatever an id holds, its digest is safe in a key and in an error.
fn digest(name: &str) -> String {
    format!("{:032x}", Sha256::digest(name)[..16].iter().fold(0u128, |number, &byte| number << 8 | u128::from(byte)))
}
