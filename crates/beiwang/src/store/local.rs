//! The in-process store: sharded, capped, and swept a little by each write.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::fast::{FixedState, RandomState};
use lru::LruCache;
use parking_lot::Mutex;

use super::{Change, Look, Store};
use crate::state::{Packed, Resident, Retention, UserState};
use crate::{Address, Result, Settings};

const MAX_SHARDS: usize = 64;
/// The caps are split between the shards, so a small cap gets few of them.
const MIN_SHARD_CAP: usize = 1024;
/// More than one write can add, so that sweeping catches up.
const SWEPT_PER_WRITE: usize = 2;
/// Of all the shards. The owners that were used last are neither packed nor swept, so that one caller's clock seldom
/// ends another's session.
const READY_OWNERS: usize = 4096;

type Owners<T> = LruCache<Box<str>, T, RandomState>;

pub(super) struct Local {
    shards: Box<[Padded]>,
    retention: Retention,
    max_ready: usize,
    max_sessions: usize,
    max_profiles: usize,
}

/// Keeps two threads on different shards off each other's cache lines.
#[repr(align(128))]
struct Padded(Mutex<Shard>);

struct Shard {
    /// Owners with a session who were used lately.
    ready: Owners<UserState>,
    /// The others, by [`Shelf`]. On each, those used least recently are also the first to lapse.
    shelves: [Owners<Shelved>; 3],
    sessions: usize,
    awaiting_review: BTreeSet<Box<str>>,
}

/// They are kept apart so that what lasts long never blocks the sweep of what does not.
#[derive(Clone, Copy, PartialEq)]
enum Shelf {
    Brief,
    Long,
    /// Owners with only what outlives sessions.
    Resting,
}

struct Shelved {
    /// The Unix time after which its sessions are over, or if it has none, all of it.
    ends_at: i64,
    /// When it was last used.
    touched: i64,
    state: Form,
}

enum Form {
    Packed(Packed),
    Whole(Box<UserState>),
}

impl Shelved {
    fn into_state(self) -> UserState {
        match self.state {
            Form::Packed(packed) => packed.unpack(),
            Form::Whole(state) => *state,
        }
    }
}

impl Local {
    pub fn new(settings: &Settings) -> Self {
        let count = (settings.max_sessions.min(settings.max_profiles) / MIN_SHARD_CAP).clamp(1, MAX_SHARDS);
        let shard = || Shard {
            ready: Owners::unbounded_with_hasher(RandomState::default()),
            shelves: std::array::from_fn(|_| Owners::unbounded_with_hasher(RandomState::default())),
            sessions: 0,
            awaiting_review: BTreeSet::new(),
        };
        Self {
            shards: (0..count).map(|_| Padded(Mutex::new(shard()))).collect(),
            retention: Retention::of(settings),
            max_ready: READY_OWNERS / count,
            max_sessions: settings.max_sessions / count,
            max_profiles: settings.max_profiles / count,
        }
    }

    // A fixed seed, so that the same calls evict the same sessions.
    fn shard(&self, owner: &str) -> &Mutex<Shard> {
        &self.shards[FixedState::default().hash_one(owner) as usize % self.shards.len()].0
    }

    /// Says on which shelf, unless there is nothing to keep.
    fn shelve(&self, shard: &mut Shard, owner: Box<str>, state: UserState) -> Option<Shelf> {
        let ends = state.sessions.iter().map(|session| session.ends_at(self.retention).unwrap_or(i64::MAX));
        let (shelf, ends_at) = match ends.max() {
            Some(end) if state.sessions.iter().all(|session| session.is_brief()) => (Shelf::Brief, end),
            Some(end) => (Shelf::Long, end),
            None if state.is_empty() => return None,
            None => (Shelf::Resting, state.expires_at(self.retention).unwrap_or(i64::MAX)),
        };
        let touched = state.sessions.iter().map(|session| session.touched).max().unwrap_or(0);
        let state = state.pack().map_or_else(|| Form::Whole(Box::new(state)), Form::Packed);
        shard.shelves[shelf as usize].put(owner, Shelved { ends_at, touched, state });
        Some(shelf)
    }

    /// Changes an owner who is not in use, and leaves them first in line.
    fn change_idle(
        &self,
        shard: &mut Shard,
        (owner, mut state): (Box<str>, UserState),
        change: impl FnOnce(&mut UserState),
    ) {
        shard.sessions -= state.sessions.len();
        change(&mut state);
        shard.sessions += state.sessions.len();
        if let Some(shelf @ (Shelf::Brief | Shelf::Long)) = self.shelve(shard, owner.clone(), state) {
            shard.shelves[shelf as usize].demote(&owner);
        }
    }

    fn sweep(&self, shard: &mut Shard, now: i64) {
        while shard.ready.len() > self.max_ready
            && let Some((owner, state)) = shard.ready.pop_lru()
        {
            self.shelve(shard, owner, state);
        }
        for shelf in [[Shelf::Brief, Shelf::Long, Shelf::Resting]; SWEPT_PER_WRITE].into_iter().flatten() {
            let owners = &mut shard.shelves[shelf as usize];
            let is_spared = shelf == Shelf::Resting && owners.len() <= self.max_ready;
            if !is_spared
                && owners.peek_lru().is_some_and(|(_, oldest)| oldest.ends_at < now)
                && let Some((owner, oldest)) = owners.pop_lru().filter(|_| shelf != Shelf::Resting)
            {
                self.change_idle(shard, (owner, oldest.into_state()), |state| {
                    _ = state.lapse(&Resident, now, self.retention, None)
                });
            }
        }
    }

    /// Says whether anything had to go that had not lapsed.
    fn make_room(&self, shard: &mut Shard, now: i64) -> bool {
        let mut evicted = false;
        while shard.sessions > self.max_sessions {
            let shelves = shard.shelves[..Shelf::Resting as usize].iter_mut().filter(|owners| !owners.is_empty());
            let shelved =
                shelves.min_by_key(|owners| owners.peek_lru().map(|(_, it)| it.touched)).and_then(Owners::pop_lru);
            let oldest = shelved.map(|(owner, it)| (owner, it.into_state())).or_else(|| shard.ready.pop_lru());
            let Some(oldest) = oldest else { break };
            self.change_idle(shard, oldest, |state| {
                evicted |= !state.sessions.iter().any(|session| session.has_lapsed(now, self.retention));
                state.evict(&Resident);
            });
        }
        let resting = &mut shard.shelves[Shelf::Resting as usize];
        while resting.len() > self.max_profiles {
            resting.pop_lru().inspect(|(owner, _)| _ = shard.awaiting_review.remove(owner));
            evicted = true;
        }
        evicted
    }
}

impl Store for Local {
    fn read(&self, owner: &str, look: Look) -> Result<()> {
        let Shard { ready, shelves, .. } = &mut *self.shard(owner).lock();
        match ready.peek_mut(owner) {
            Some(state) => look(state, &Resident),
            None => match shelves.iter_mut().find_map(|owners| owners.peek_mut(owner)).map(|it| &mut it.state) {
                Some(Form::Packed(packed)) => look(&mut packed.unpack(), &Resident),
                Some(Form::Whole(state)) => look(state, &Resident),
                None => look(&mut UserState::default(), &Resident),
            },
        }
        Ok(())
    }

    fn update(&self, owner: &str, now: i64, change: Change) -> Result<bool> {
        let shard = &mut *self.shard(owner).lock();
        if !shard.ready.contains(owner) {
            let shelved = shard.shelves.iter_mut().find_map(|owners| owners.pop(owner));
            shard.ready.put(owner.into(), shelved.map(Shelved::into_state).unwrap_or_default());
        }
        let state = shard.ready.get_mut(owner).expect("it has just been made ready");
        let before = state.sessions.len();
        let outcome = change(state, &Resident);
        shard.sessions = shard.sessions + state.sessions.len() - before;
        if !state.has_pending() {
            shard.awaiting_review.remove(owner);
        } else if !shard.awaiting_review.contains(owner) {
            shard.awaiting_review.insert(owner.into());
        }
        if state.sessions.is_empty()
            && let Some((owner, state)) = shard.ready.pop_entry(owner)
        {
            self.shelve(shard, owner, state);
        }
        outcome?;
        self.sweep(shard, now);
        Ok(self.make_room(shard, now))
    }

    fn owners(&self, start: &str, limit: usize) -> Result<Vec<String>> {
        let mut owners = Vec::new();
        for Padded(shard) in &self.shards {
            let shard = shard.lock();
            let shelved = shard.shelves.iter().flat_map(|shelf| shelf.iter().map(|(owner, _)| owner));
            let all = shard.ready.iter().map(|(owner, _)| owner).chain(shelved);
            owners.extend(
                all.filter(|owner| owner.starts_with(start)).take(limit - owners.len()).map(|it| it.to_string()),
            );
        }
        Ok(owners)
    }

    fn awaiting_review(&self, namespace: &str) -> Result<Vec<String>> {
        let mut owners = Vec::new();
        for Padded(shard) in &self.shards {
            let shard = shard.lock();
            let within = shard.awaiting_review.iter().filter(|owner| Address::of_owner(owner).namespace == namespace);
            owners.extend(within.map(|owner| owner.to_string()));
        }
        Ok(owners)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::{Cells, Session};
    use crate::store::Outcome;

    #[test]
    fn many_short_sessions_leave_only_the_open_ones_though_long_ones_stand_before_them() {
        const PER_SECOND: i64 = 10;
        const LONG: i64 = 500;
        let store = Local::new(&Settings::default());
        let open = (PER_SECOND * 15 * 60 + LONG) as usize;
        for number in 0..100_000 {
            let now = number / PER_SECOND;
            let mut start = |state: &mut UserState, _: &dyn Cells| {
                state.sessions.push(Session::new(if number < LONG { "of a user" } else { "" }, now));
                Ok(Outcome::Changed)
            };
            assert!(!store.update(&number.to_string(), now, &mut start).unwrap());
            if number % 20_000 == 19_999 {
                let held: usize = store.shards.iter().map(|shard| shard.0.lock().sessions).sum();
                assert!((open..open + open / 10).contains(&held), "{held} after {number}");
            }
        }
    }
}
