//! A session as it stood after one call, with the rows that the call had in hand. Taking it copies no row.

use std::sync::{Arc, OnceLock};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use foldhash::HashSet;
use sha2::{Digest, Sha256};
use smallvec::SmallVec;

use super::arbitrate::{in_force, overlap};
use super::kept::fact_id;
use super::ledger::Ledger;
use super::row::Fate;
use super::user::Held;
use super::{Entry, Hand, Kept, Key, Moment, Pending, Retention, Row, RowId, Session, Stamp, Tag, UserState};
use crate::{Address, Effect, Fact, Instruction, Note, Settings, Topic};

#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    pub version: Stamp,
    pub turn: u32,
    /// The stamp of the newest user message.
    pub newest: Stamp,
    pub now: Moment,
    /// Oldest first.
    pub rows: Vec<(RowId, Arc<Row>)>,
    /// The first row that is not in the index. When that is the first of all, these are all the rows.
    pub tail: RowId,
    /// How many rows the user has.
    pub count: u32,
    retention: Retention,
    decay: f64,
    user_turns: u32,
    /// The sessions whose facts are seen, each with its turn.
    holders: SmallVec<[(Tag, u32); 1]>,
    session: Ledger,
    carried: Ledger,
    pending: Vec<Held>,
    /// The facts that were changed or withdrawn, by the place of their row and their place in it.
    overturned: OnceLock<Box<[(usize, usize)]>>,
}

/// How a fact stands for whoever reads a snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Live,
    /// Its time has passed, or it was a passing state long ago.
    Stale,
    /// It is known to have changed.
    Past,
    /// It was a slip.
    Void,
    /// Nothing is claimed for it or against it: it is another session's, has lapsed, or is in doubt.
    Unseen,
}

impl Snapshot {
    /// With no session in the address, it sees the facts of all the open ones. Those must have been read.
    pub fn of(state: &UserState, hand: &Hand, address: Address, settings: &Settings, now: Moment) -> Self {
        let retention = Retention::of(settings);
        let is_seen = |session: &&Session| {
            !session.has_lapsed(now.at, retention)
                && (address.session.is_none() || *session.id == *address.stored_session())
        };
        let session = state.sessions.iter().find(is_seen).filter(|_| address.session.is_some());
        // With no user, the rows go when the session does.
        let has_rows = session.is_some() || address.user.is_some();
        Self {
            version: state.version,
            turn: session.map_or(0, |session| session.turn),
            newest: session.and_then(|session| Some(session.log[session.last_turn()?].stamp)).unwrap_or(0),
            rows: state.rows.in_hand(hand).filter(|_| has_rows).map(|(id, row)| (id, row.clone())).collect(),
            tail: if has_rows { state.rows.tail() } else { 0 },
            count: state.rows.count,
            decay: settings.decay,
            user_turns: state.turns,
            holders: state.sessions.iter().filter(is_seen).map(|it| (Session::tag(&it.id), it.turn)).collect(),
            session: session.map(|session| session.ledger.clone()).unwrap_or_default(),
            carried: state.carried().clone(),
            pending: state.lasting.as_ref().map(|lasting| lasting.pending.clone()).unwrap_or_default(),
            overturned: OnceLock::new(),
            now,
            retention,
        }
    }

    /// This snapshot with the indexed ones among these rows, which were read later, as they were at its own version.
    pub fn completed<'a>(&self, later: impl Iterator<Item = (RowId, &'a Arc<Row>)>) -> Self {
        let is_lacking = |id: &RowId| *id < self.tail && self.rows.binary_search_by_key(id, |it| it.0).is_err();
        let as_it_was = |(id, row): (RowId, &Arc<Row>)| {
            let mut row = row.clone();
            if row.facts.iter().any(|entry| entry.born.max(entry.ended()) > self.version) {
                let facts = &mut Arc::make_mut(&mut row).facts;
                facts.retain(|entry| entry.born <= self.version);
                facts.iter_mut().for_each(|entry| _ = entry.end.take_if(|end| end.stamp > self.version));
            }
            (id, row)
        };
        let mut rows: Vec<_> = later.filter(|(id, _)| is_lacking(id)).map(as_it_was).collect();
        rows.extend(self.rows.iter().cloned());
        rows.sort_by_key(|&(id, _)| id);
        Self { rows, tail: 0, overturned: OnceLock::new(), ..self.clone() }
    }

    fn entries(&self) -> impl DoubleEndedIterator<Item = (&Row, &Entry)> {
        self.rows.iter().flat_map(|(_, row)| row.facts.iter().map(move |entry| (&**row, entry)))
    }

    /// Whether its note and its history are past `note_days`, and only wait to be removed.
    pub fn has_faded(&self, row: &Row) -> bool {
        let outlasts = |at| self.retention.outlasts(at, self.now.at);
        !row.pinned && outlasts(row.said.at) && outlasts(row.ages_from())
    }

    pub fn is_own_session(&self, tag: Tag) -> bool {
        self.turn > 0 && self.holders.iter().any(|&(own, _)| own == tag)
    }

    fn overturned(&self) -> impl Iterator<Item = &Entry> {
        let places = self.overturned.get_or_init(|| {
            let all = (0..).zip(&self.rows).flat_map(|(row, (_, it))| (0..).map(move |at| (row, at)).zip(&it.facts));
            let overturned = all.filter(|(_, entry)| matches!(entry.fate(), Some(Fate::Changed | Fate::Withdrawn)));
            overturned.map(|(place, _)| place).collect()
        });
        places.iter().map(|&(row, at)| &self.rows[row].1.facts[at])
    }

    pub fn standing(&self, entry: &Entry) -> Standing {
        let is_later_in_slot = |it: &Entry| it.born > entry.born && Key::of(&it.fact) == Key::of(&entry.fact);
        let is_newer = |(_, it): (&Row, &Entry)| it.is_live() && it.holder.is_none() && is_later_in_slot(it);
        match entry.fate() {
            Some(Fate::Changed) => Standing::Past,
            Some(Fate::Withdrawn) => Standing::Void,
            // What was said twice and then changed is history once.
            Some(Fate::Repeated) if self.overturned().any(is_later_in_slot) => Standing::Void,
            _ if entry.expires.is_some_and(|end| end <= self.now.at) => Standing::Stale,
            Some(Fate::Repeated | Fate::Dropped | Fate::Doubted) => Standing::Unseen,
            None => match entry.holder {
                None => Standing::Live,
                Some(holder) if self.holders.iter().all(|&(tag, _)| tag != holder) => Standing::Unseen,
                // Another session may have said something newer.
                Some(_) if self.user_turns != self.turn && self.entries().any(is_newer) => Standing::Past,
                Some(_) => Standing::Live,
            },
        }
    }

    /// 1 when just mentioned, and less with each turn since.
    pub fn weight(&self, entry: &Entry) -> f64 {
        let holder = self.holders.iter().find(|&&(tag, _)| Some(tag) == entry.holder);
        let age = holder.map_or(self.user_turns, |&(_, turn)| turn).saturating_sub(entry.mentioned);
        self.decay.powi(age.try_into().unwrap_or(i32::MAX))
    }

    pub fn describe(&self, row: &Row, entry: &Entry) -> Kept<Fact> {
        Kept::fact(row, entry, self.weight(entry), !self.has_faded(row))
    }

    /// Oldest first. Of two in one slot, from two sessions, the later stands.
    fn live(&self) -> Vec<(&Row, &Entry)> {
        let mut live: Vec<_> = self.entries().filter(|(_, entry)| self.standing(entry) == Standing::Live).collect();
        live.sort_by_key(|(row, _)| row.born);
        let mut filled = HashSet::default();
        live.reverse();
        live.retain(|(_, entry)| filled.insert(Key::of(&entry.fact)));
        live.reverse();
        live
    }

    pub fn facts(&self) -> Vec<Kept<Fact>> {
        self.live().into_iter().map(|(row, entry)| self.describe(row, entry)).collect()
    }

    /// The values that the fact with this id has had, oldest first.
    pub fn history(&self, id: &str) -> Vec<Kept<Fact>> {
        let held = |(row, entry): &(&Row, &Entry)| match self.standing(entry) {
            Standing::Live => true,
            Standing::Stale | Standing::Past => !self.has_faded(row) && entry.fate() != Some(Fate::Repeated),
            Standing::Void | Standing::Unseen => false,
        };
        let named = self.entries().filter(|(_, entry)| fact_id(Key::of(&entry.fact)) == id);
        named.filter(held).map(|(row, entry)| self.describe(row, entry)).collect()
    }

    /// Oldest first.
    pub fn notes(&self) -> Vec<Kept<Note>> {
        self.rows.iter().filter(|(_, row)| !self.has_faded(row)).filter_map(|(_, row)| Kept::note(row)).collect()
    }

    /// The words for what the user has asked not to hear of.
    pub fn hushed(&self) -> impl Iterator<Item = &str> {
        self.session.instructions().chain(self.carried.instructions()).filter_map(|(_, it)| it.hushed())
    }

    /// Those in force for this turn, pins first.
    pub fn instructions(&self, pins: &[Instruction]) -> Vec<Kept<Instruction>> {
        let own = in_force(&self.session, &self.carried);
        let is_hidden = |instruction: &Instruction| {
            pins.iter().any(|pin| overlap(pin, instruction))
                || !instruction.once
                    && own.iter().any(|(_, exception)| exception.once && overlap(exception, instruction))
        };
        let shown = own.iter().filter(|(_, instruction)| !is_hidden(instruction) && instruction.effect == Effect::Set);
        pins.iter()
            .cloned()
            .map(Kept::pin)
            .chain(shown.map(|&(head, it)| Kept::instruction(it.clone(), head)))
            .collect()
    }

    pub fn topics(&self) -> Vec<Topic> {
        self.session.topics().cloned().collect()
    }

    pub fn pending(&self, address: Address) -> Vec<Pending> {
        self.pending.iter().map(|held| held.describe(address)).collect()
    }

    /// Covers the lines that are remembered, in any order, and not their counts or weights.
    pub fn hash(&self) -> String {
        let facts = self.live().into_iter().map(|(_, entry)| format!("f{}", entry.fact.counted_line(1)));
        let standing = in_force(&self.session, &self.carried).into_iter().filter(|(_, instruction)| !instruction.once);
        let instructions = standing.map(|(_, instruction)| format!("i{}", instruction.text));
        let topics = self.session.topics().map(|topic| format!("t{} {}", topic.tag, topic.text));
        let mut lines: Vec<String> = facts.chain(instructions).chain(topics).collect();
        lines.sort_unstable();
        STANDARD.encode(Sha256::digest(lines.join("\0")))
    }
}
