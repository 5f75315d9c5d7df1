//! What every call has in hand: its address, its clock, its pins and one version of the packs.

use std::sync::Arc;

use arc_swap::Guard;

use super::{Engine, Memory, Options, Pins, Status, Turn};
use crate::recall::{Question, Wanted, gather};
use crate::state::{Cells, Editor, Hand, Moment, Report, Resident, Session, Setup, Snapshot, Term, UserState};
use crate::store::Outcome;
use crate::time::Now;
use crate::{Address, Analyzer, Arm, Error, ErrorKind, Instruction, Result, Time};

pub(super) struct Call<'a> {
    pub memory: &'a Memory,
    pub address: Address<'a>,
    pub arm: Arm,
    pub now: Now,
    pub pins: Pins,
    pub owner: String,
    pub engine: Guard<Arc<Engine>>,
}

impl Memory {
    pub(super) fn call<'a>(&'a self, address: Address<'a>, options: &Options) -> Result<Call<'a>> {
        let address = if options.speaker.is_some() { of_a_group(address)? } else { address };
        options.speaker.as_deref().map_or(Ok(()), check_speaker)?;
        let engine = self.engine.load();
        let now = engine.analyzer.place(options.now.unwrap_or_else(Time::now))?;
        let arm = self.settings.rollout.arm(address);
        let pins = if arm == Arm::Off { None } else { engine.pins_with(&options.pin)? };
        Ok(Call { memory: self, address, arm, now, pins, owner: address.owner()?, engine })
    }
}

/// A group has a memory of its own, and nothing comes into it from any user's.
pub(super) fn of_a_group(address: Address) -> Result<Address> {
    let message = "a message with a speaker needs a session: that of its group";
    address
        .session
        .map(|_| Address { user: None, ..address })
        .ok_or_else(|| Error::new(ErrorKind::InvalidInput, message))
}

pub(super) fn check_speaker(name: &str) -> Result<()> {
    let message = "speaker: a name has 1 to 256 bytes and no control character";
    Address::from(name).check().map_err(|_| Error::new(ErrorKind::InvalidInput, message))
}

/// Runs `work` on the address, under a new session if it names none.
pub(super) fn in_session<T>(address: Address, work: impl FnOnce(Address) -> T) -> T {
    match address.session {
        Some(_) => work(address),
        None => work(address.session(uuid::Uuid::new_v4().hyphenated().encode_lower(&mut uuid::Uuid::encode_buffer()))),
    }
}

impl Report {
    pub(super) fn outcome(&self) -> Outcome {
        match self {
            Self { erased: true, .. } => Outcome::Erased,
            Self { expired: true, .. } => Outcome::Expired,
            _ => Outcome::Changed,
        }
    }
}

impl Call<'_> {
    pub fn analyzer(&self) -> &Analyzer {
        &self.engine.analyzer
    }

    pub fn pins(&self) -> &[Instruction] {
        self.pins.as_deref().unwrap_or_default()
    }

    pub fn seconds(&self) -> i64 {
        self.now.instant.as_second()
    }

    pub fn session<'s>(&self, state: &'s UserState) -> Option<&'s Session> {
        state.session(self.address.stored_session(), self.seconds(), self.memory.retention)
    }

    pub fn snapshot(&self, state: &UserState, hand: &Hand) -> Snapshot {
        Snapshot::of(state, hand, self.address, &self.memory.settings, Moment::of(self.now))
    }

    pub fn editor<'s>(&'s self, state: &'s mut UserState, cells: &'s dyn Cells) -> Editor<'s> {
        let (address, settings, now) = (self.address, &self.memory.settings, Moment::of(self.now));
        Editor::open(state, Setup { address, settings, analyzer: self.analyzer(), pins: self.pins(), cells, now })
    }

    /// Reads the session that the address names, or with none all of them.
    fn load_session(&self, state: &mut UserState, cells: &dyn Cells) {
        state.load_sessions(cells, |it| self.address.session.is_none() || *it.id == *self.address.stored_session());
    }

    /// `read` may read more cells into the state, and must change nothing else.
    pub fn read<T>(&self, read: impl Fn(&mut UserState, &dyn Cells) -> T) -> Result<T> {
        let mut result = None;
        self.memory.store.read(&self.owner, &mut |state, cells| {
            self.load_session(state, cells);
            result = Some(read(state, cells));
        })?;
        Ok(result.expect("a store that succeeds has run the reader"))
    }

    /// A snapshot with every row that has `term`.
    pub fn look(&self, term: Option<Term>) -> Result<Snapshot> {
        self.read(|state, cells| {
            let hand = term.map(|term| state.rows.all(cells, term)).unwrap_or_default();
            self.snapshot(state, &hand)
        })
    }

    /// A snapshot with the rows that may bear on `text`.
    pub fn ask(&self, text: &str, wanted: Wanted, options: &Options) -> Result<(Snapshot, Question)> {
        let question = Question::new(
            self.cue(text)?.into(),
            [].into_iter(),
            options.speaker.as_deref().map(Into::into),
            self.analyzer(),
        );
        self.read(|state, cells| {
            let (mut hand, mut question) = (Hand::default(), question.clone());
            gather(&mut state.rows, cells, &mut hand, &mut question, wanted, self.analyzer());
            // The newest message of the session is not this question.
            let mut snapshot = self.snapshot(state, &hand);
            snapshot.newest = 0;
            (snapshot, question)
        })
    }

    /// Gives what `change` gave, and whether the store evicted something to make room.
    pub fn update<T>(
        &self,
        mut change: impl FnMut(&mut UserState, &dyn Cells) -> Result<(T, Outcome)>,
    ) -> Result<(T, bool)> {
        let mut result = None;
        let evicted = self.memory.store.update(&self.owner, self.seconds(), &mut |state, cells| {
            self.load_session(state, cells);
            let (value, outcome) = change(state, cells)?;
            state.settle(cells, self.analyzer());
            result = Some(value);
            Ok(outcome)
        })?;
        self.memory.store.overdue().iter().for_each(|owner| self.tidy(owner));
        Ok((result.expect("a store that succeeds has run the change"), evicted))
    }

    /// Removes what has expired of an owner who has not come back. It is no part of this call, which goes on.
    fn tidy(&self, owner: &str) {
        let Memory { store, settings, retention, .. } = self.memory;
        let mut due = None;
        let tidied = store.read(owner, &mut |state, _| due = state.due_at(*retention)).and_then(|()| {
            // The owner may have come back since it was listed, or the settings have changed, so nothing goes early.
            let latest = self.seconds().max(jiff::Timestamp::now().as_second());
            let now = due.map_or(latest, |due| due.saturating_add(1).min(latest));
            store.update(owner, now, &mut |state, cells| {
                let expired = state.expire(cells, self.analyzer(), settings, now, None);
                state.settle(cells, self.analyzer());
                Ok(if expired { Outcome::Expired } else { Outcome::Changed })
            })
        });
        _ = tidied.inspect_err(|cause| tracing::warn!(target: "beiwang", %cause, "expired memories stay for now"));
    }

    /// A write of the application's. `then` reads how things stand after it.
    pub fn edit<T, U>(&self, change: impl Fn(&mut Editor) -> T, then: impl Fn(T, &Snapshot) -> U) -> Result<U> {
        let edit = |state: &mut UserState, cells: &dyn Cells| {
            let mut editor = self.editor(state, cells);
            let (value, (report, hand)) = (change(&mut editor), editor.finish());
            let outcome = report.outcome();
            Ok(((then(value, &self.snapshot(state, &hand)), report), outcome))
        };
        let (value, report) = self.update(edit)?.0;
        self.memory.measure_events(self.arm, &report.events);
        Ok(value)
    }

    /// The turn of a user outside the rollout, for which the store is not touched.
    pub fn pass(&self, began_turn: bool) -> Turn {
        let report = Report { began_turn, ..Report::default() };
        Turn::new(self, &mut UserState::default(), &Resident, Status::New, (report, Hand::default()), None)
    }
}
