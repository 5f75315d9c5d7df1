//! What every call has in hand: its address, its clock, its pins and one version of the packs.

use std::sync::Arc;

use arc_swap::Guard;

use super::{Engine, Memory, Options, Pins, Status, Turn};
use crate::privacy::Redacted;
use crate::state::{Content, Cue, Editor, Erasure, Report, Selector, Session, Snapshot, Term, UserState};
use crate::store::Outcome;
use crate::text::fold;
use crate::time::Now;
use crate::{Address, Analyzer, Arm, Forget, Instruction, Result, Role, Scope, Str, Time};

pub(super) struct Call<'a> {
    pub memory: &'a Memory,
    pub address: Address<'a>,
    pub arm: Arm,
    pub now: Now,
    pub pins: Pins,
    owner: String,
    engine: Guard<Arc<Engine>>,
}

impl Memory {
    pub(super) fn call<'a>(&'a self, address: Address<'a>, options: &Options) -> Result<Call<'a>> {
        let engine = self.engine.load();
        let now = engine.analyzer.place(options.now.unwrap_or_else(Time::now))?;
        let arm = self.settings.rollout.arm(address);
        let pins = if arm == Arm::Off { None } else { engine.pins_with(&options.pin)? };
        Ok(Call { memory: self, address, arm, now, pins, owner: address.owner()?, engine })
    }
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
        if self.erased { Outcome::Erased } else { Outcome::Changed }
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

    pub fn snapshot(&self, state: &UserState) -> Snapshot {
        if self.address.session.is_some() {
            return Snapshot::of(state, self.session(state));
        }
        let is_open = |session: &&Session| !session.has_lapsed(self.seconds(), self.memory.retention);
        Snapshot::of_user(state, state.sessions.iter().filter(is_open))
    }

    pub fn editor<'s>(&'s self, state: &'s mut UserState) -> Editor<'s> {
        Editor::open(state, self.address, &self.memory.settings, self.analyzer(), self.pins(), self.seconds())
    }

    pub fn read<T>(&self, read: impl Fn(&UserState) -> T) -> Result<T> {
        let mut result = None;
        self.memory.store.read(&self.owner, &mut |state| result = Some(read(state)))?;
        Ok(result.expect("a store that succeeds has run the reader"))
    }

    /// Gives what `change` gave, and whether the store evicted something to make room.
    pub fn update<T>(&self, mut change: impl FnMut(&mut UserState) -> Result<(T, Outcome)>) -> Result<(T, bool)> {
        let mut result = None;
        let evicted = self.memory.store.update(&self.owner, self.seconds(), &mut |state| {
            let (value, outcome) = change(state)?;
            result = Some(value);
            Ok(outcome)
        })?;
        Ok((result.expect("a store that succeeds has run the change"), evicted))
    }

    /// A write of the application's.
    pub fn edit<T>(&self, change: impl Fn(&mut Editor) -> T) -> Result<T> {
        let edit = |state: &mut UserState| {
            let mut editor = self.editor(state);
            let (value, report) = (change(&mut editor), editor.finish());
            let outcome = report.outcome();
            Ok(((value, report), outcome))
        };
        let (value, report) = self.update(edit)?.0;
        self.memory.measure_events(self.arm, &report.events);
        Ok(value)
    }

    /// The turn of a user outside the rollout, for which the store is not touched.
    pub fn pass(&self, began_turn: bool) -> Turn {
        let report = Report { began_turn, ..Report::default() };
        Turn::new(self, Status::New, report, self.snapshot(&UserState::default()))
    }

    pub fn content(&self, role: Role, message: &Redacted, at: Now) -> Content {
        if role == Role::Assistant {
            return Content::Reply(self.analyzer().read_reply(message, at));
        }
        let mut analysis = self.analyzer().read_user(message, at);
        let cue = Cue::new(message.text(), std::mem::take(&mut analysis.focus));
        Content::Turn {
            erasure: analysis.forget.as_ref().map(|forget| self.erasure(forget, &analysis.redacted)),
            analysis,
            cue,
        }
    }

    pub fn cue(&self, message: &Redacted) -> Cue {
        Cue::new(message.text(), self.analyzer().read_user(message, self.now).focus)
    }

    fn erasure(&self, forget: &Forget, text: &str) -> Erasure {
        match forget.scope {
            Scope::All if forget.whole_user => Erasure::User,
            Scope::All => Erasure::Session,
            Scope::Instructions => Erasure::Instructions,
            Scope::Message if forget.previous => Erasure::LastMessage,
            Scope::Message => Erasure::Message,
            Scope::Matching => Erasure::Matching(self.selector(text, &forget.terms)),
        }
    }

    /// `names` holds the words of `text` for each thing to forget.
    pub fn selector(&self, text: &str, names: &[Vec<Str>]) -> Selector {
        let text: String = fold(text);
        let own = names.iter().flatten().next().and_then(|word| text.split(word.as_str()).next()).is_some_and(says_my);
        let term = |word: &Str| Term { word: word.clone(), kinds: self.analyzer().kinds_named(word, own) };
        Selector { names: names.iter().map(|name| name.iter().map(term).collect()).collect(), own }
    }
}

fn says_my(before: &str) -> bool {
    before.trim_end_matches(['的', '对']).ends_with('我')
}
