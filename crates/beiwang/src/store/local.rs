//! The in-process store: sharded, capped, and swept a little by each write.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::fast::{FixedState, RandomState};
use lru::LruCache;
use parking_lot::Mutex;

use super::{Change, Look, Store};
use crate::state::{Resident, Retention, Session, UserState};
use crate::{Address, Result, Settings};

const MAX_SHARDS: usize = 64;
/// The caps are split between the shards, so a small cap gets few of them.
const MIN_SHARD_CAP: usize = 1024;
/// More than one write can add, so that sweeping catches up.
const SWEPT_PER_WRITE: usize = 2;
/// A shard this small is not swept, so that one caller's clock seldom ends another's session.
const UNSWEPT_OWNERS: usize = 64;

type Owners = LruCache<Box<str>, UserState, RandomState>;

pub(super) struct Local {
    shards: Box<[Padded]>,
    retention: Retention,
    max_sessions: usize,
    max_profiles: usize,
}

/// Keeps two threads on different shards off each other's cache lines.
#[repr(align(128))]
struct Padded(Mutex<Shard>);

struct Shard {
    /// Owners with a session. Those used least recently are also the first to lapse.
    active: Owners,
    /// Owners who have been idle for a while, and whose sessions last longer than that.
    lingering: Owners,
    /// Owners with only what outlives sessions. They are kept apart so that they never block the sweep.
    resting: Owners,
    sessions: usize,
    awaiting_review: BTreeSet<Box<str>>,
}

impl Local {
    pub fn new(settings: &Settings) -> Self {
        let count = (settings.max_sessions.min(settings.max_profiles) / MIN_SHARD_CAP).clamp(1, MAX_SHARDS);
        let owners = || Owners::unbounded_with_hasher(RandomState::default());
        let shard = || Shard {
            active: owners(),
            lingering: owners(),
            resting: owners(),
            sessions: 0,
            awaiting_review: BTreeSet::new(),
        };
        Self {
            shards: (0..count).map(|_| Padded(Mutex::new(shard()))).collect(),
            retention: Retention::of(settings),
            max_sessions: settings.max_sessions / count,
            max_profiles: settings.max_profiles / count,
        }
    }

    // A fixed seed, so that the same calls evict the same sessions.
    fn shard(&self, owner: &str) -> &Mutex<Shard> {
        &self.shards[FixedState::default().hash_one(owner) as usize % self.shards.len()].0
    }

    fn sweep(&self, shard: &mut Shard, now: i64) {
        for _ in 0..SWEPT_PER_WRITE {
            let has_ended = |session: &Session| session.ends_at(self.retention).is_some_and(|end| now > end);
            let has_lapsed = |state: &UserState| state.sessions.iter().all(has_ended);
            if shard.active.len() > UNSWEPT_OWNERS
                && shard.active.peek_lru().is_some_and(|(_, state)| has_lapsed(state))
            {
                shard.change_oldest(false, |state| _ = state.lapse(&Resident, now, self.retention, None));
            } else if shard.active.len() > UNSWEPT_OWNERS
                && shard.active.peek_lru().is_some_and(|(_, state)| state.is_idle(now, self.retention))
                && let Some((owner, state)) = shard.active.pop_lru()
            {
                // One that is kept for days must not hide those behind it that are kept for minutes.
                shard.lingering.put(owner, state);
            }
            if shard.lingering.peek_lru().is_some_and(|(_, state)| has_lapsed(state)) {
                shard.change_oldest(true, |state| _ = state.lapse(&Resident, now, self.retention, None));
            }
            let is_over = |state: &UserState| state.expires_at(self.retention).is_some_and(|end| end < now);
            if shard.resting.len() > UNSWEPT_OWNERS && shard.resting.peek_lru().is_some_and(|(_, state)| is_over(state))
            {
                shard.resting.pop_lru();
            }
        }
    }

    /// Says whether anything had to go that had not lapsed.
    fn make_room(&self, shard: &mut Shard, now: i64) -> bool {
        let mut evicted = false;
        while shard.sessions > self.max_sessions {
            shard.change_oldest(!shard.lingering.is_empty(), |state| {
                evicted |= !state.sessions.iter().any(|session| session.has_lapsed(now, self.retention));
                state.evict(&Resident);
            });
        }
        while shard.resting.len() > self.max_profiles {
            shard.resting.pop_lru().inspect(|(owner, _)| _ = shard.awaiting_review.remove(owner));
            evicted = true;
        }
        evicted
    }
}

impl Shard {
    fn change_oldest(&mut self, of_lingering: bool, change: impl FnOnce(&mut UserState)) {
        let Some((owner, mut state)) = (if of_lingering { &mut self.lingering } else { &mut self.active }).pop_lru()
        else {
            return;
        };
        self.sessions -= state.sessions.len();
        change(&mut state);
        self.put(owner.clone(), state);
        self.active.demote(&owner);
    }

    fn put(&mut self, owner: Box<str>, state: UserState) {
        self.sessions += state.sessions.len();
        if !state.sessions.is_empty() {
            self.active.put(owner, state);
        } else if !state.is_empty() {
            self.resting.put(owner, state);
        }
    }

    fn update(&mut self, owner: &str, change: Change) -> Result<()> {
        let (outcome, has_pending);
        if !self.lingering.is_empty()
            && let Some((owner, state)) = self.lingering.pop_entry(owner)
        {
            self.active.put(owner, state);
        }
        if let Some(state) = self.active.get_mut(owner) {
            let before = state.sessions.len();
            outcome = change(state, &Resident);
            has_pending = state.has_pending();
            self.sessions = self.sessions + state.sessions.len() - before;
            if state.sessions.is_empty()
                && let Some((owner, state)) = self.active.pop_entry(owner)
            {
                self.put(owner, state);
            }
        } else {
            let (owner, mut state) =
                self.resting.pop_entry(owner).unwrap_or_else(|| (owner.into(), UserState::default()));
            outcome = change(&mut state, &Resident);
            has_pending = state.has_pending();
            self.put(owner, state);
        }
        if !has_pending {
            self.awaiting_review.remove(owner);
        } else if !self.awaiting_review.contains(owner) {
            self.awaiting_review.insert(owner.into());
        }
        outcome.map(drop)
    }
}

impl Store for Local {
    fn read(&self, owner: &str, look: Look) -> Result<()> {
        let Shard { active, lingering, resting, .. } = &mut *self.shard(owner).lock();
        let state = [active, lingering, resting].into_iter().find_map(|owners| owners.peek_mut(owner));
        look(state.unwrap_or(&mut UserState::default()), &Resident);
        Ok(())
    }

    fn update(&self, owner: &str, now: i64, change: Change) -> Result<bool> {
        let mut shard = self.shard(owner).lock();
        shard.update(owner, change)?;
        self.sweep(&mut shard, now);
        Ok(self.make_room(&mut shard, now))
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
    use crate::store::Outcome;

    #[test]
    fn a_million_short_sessions_leave_only_the_open_ones() {
        const PER_SECOND: i64 = 10;
        let settings = Settings::default();
        let (store, open) = (Local::new(&settings), PER_SECOND as usize * 15 * 60);
        for number in 0..1_000_000 {
            let now = number / PER_SECOND;
            let mut start = |state: &mut UserState, _: &dyn crate::state::Cells| {
                state.sessions.push(Session::new("", now));
                Ok(Outcome::Changed)
            };
            assert!(!store.update(&number.to_string(), now, &mut start).unwrap());
            if number % 100_000 == 99_999 {
                let held: usize = store.shards.iter().map(|shard| shard.0.lock().active.len()).sum();
                assert!((open..open + open / 10).contains(&held), "{held} after {number}");
            }
        }
    }
}
