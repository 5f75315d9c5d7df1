//! What a call gives back. It holds a copy of the session, and works out each answer when first asked.

use std::sync::OnceLock;

use serde::ser::{Serialize, SerializeStruct, Serializer};
use smallvec::SmallVec;

use super::Pins;
use super::call::Call;
use crate::recall::{Candidate, Question};
use crate::render::{self, Line, Memorandum};
use crate::state::{Cue, Frozen, LiveFact, Report, Snapshot};
use crate::{Address, Arm, Conflict, Event, EventKind, Fact, Group, Instruction, Kept, Origin, Pending, Str, Topic};

/// How a call found its session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It starts here.
    New,
    /// It was open.
    Continued,
    /// It had lapsed, or did not know the history, and was caught up from the messages given.
    Rebuilt,
    /// The store did not answer, so the turn rests on the pins and the messages given, and nothing was saved.
    Degraded,
}

/// What one message changed, and how the session stands after it.
///
/// It serialises to a row of `beiwang replay --jsonl`.
#[derive(Clone, Debug)]
pub struct Turn {
    namespace: Str,
    user: Option<Str>,
    session: Str,
    arm: Arm,
    status: Status,
    report: Report,
    snapshot: Snapshot,
    pins: Pins,
    decay: f64,
    recalled_facts: usize,
    /// The user's message. A reply has none, and gets no memorandum.
    cue: Option<Cue>,
    composed: OnceLock<Composed>,
    /// The report's events and one more, when the memorandum overflowed.
    overflow_events: OnceLock<Vec<Event>>,
}

#[derive(Clone, Debug, Default)]
struct Composed {
    memorandum: Option<String>,
    /// Places among the snapshot's facts.
    recalled: SmallVec<[usize; 4]>,
    dropped_instructions: usize,
}

/// The places among `facts` of those that the question needs, best first.
pub(super) fn recall(
    facts: &[LiveFact],
    cue: &Cue,
    earlier: &[&str],
    decay: f64,
    limit: usize,
) -> SmallVec<[usize; 4]> {
    let candidates = facts.iter().map(|fact @ LiveFact { view, .. }| Candidate {
        line: view.text,
        subject: view.key.subject,
        slot: view.key.slot,
        item: view.key.item,
        attribute: view.attribute,
        object: view.object,
        critical: view.is_critical(),
        fresh: fact.is_fresh,
        weight: fact.weight(decay),
    });
    crate::recall::recall(&Question { folded: &cue.folded, focus: &cue.focus, earlier }, candidates, limit)
}

impl Turn {
    pub(super) fn new(call: &Call, status: Status, report: Report, snapshot: Snapshot) -> Self {
        Self {
            namespace: call.address.namespace.into(),
            user: call.address.user.map(Into::into),
            session: call.address.session.unwrap_or_default().into(),
            arm: call.arm,
            status,
            report,
            snapshot,
            pins: call.pins.clone(),
            decay: call.memory.settings.decay,
            recalled_facts: call.memory.settings.recalled_facts,
            cue: None,
            composed: OnceLock::new(),
            overflow_events: OnceLock::new(),
        }
    }

    pub(super) fn ask(&mut self, cue: Option<Cue>) {
        self.cue = cue.filter(|_| self.report.conflict.is_none());
    }

    /// Gives the memorandum that this turn had before, whatever has been learnt since.
    pub(super) fn repeat(&mut self, frozen: &Frozen) {
        let mut recalled = self.composed().recalled.clone();
        let (facts, memorandum) = (self.snapshot.facts(), frozen.memorandum.as_deref().unwrap_or_default());
        recalled.retain(|index| memorandum.contains(&*facts[*index].line()));
        self.composed = Composed { memorandum: frozen.memorandum.clone(), recalled, ..*self.composed() }.into();
    }

    pub(super) fn note_eviction(&mut self, evicted: bool) {
        if evicted {
            self.report.events.push(Event::new(EventKind::Evicted, "the store is past max_sessions or max_profiles"));
        }
    }

    pub(super) fn degrade(&mut self, cause: &crate::Error) {
        tracing::warn!(target: "beiwang", %cause, "the turn goes on without its stored memory");
        self.status = Status::Degraded;
        self.report.events.push(Event::new(EventKind::Degraded, cause.to_string()));
    }

    /// A preview erases nothing, so it must not say that it did.
    pub(super) fn withdraw_confirmation(&mut self) {
        self.report.confirmation = None;
    }

    pub(super) fn report(&self) -> &Report {
        &self.report
    }

    fn composed(&self) -> &Composed {
        self.composed.get_or_init(|| self.cue.as_ref().map(|cue| self.compose(cue)).unwrap_or_default())
    }

    fn compose(&self, cue: &Cue) -> Composed {
        let (facts, instructions, anchor) = (self.snapshot.facts(), self.instructions(), &self.report.anchor);
        let earlier: SmallVec<[&str; 3]> = anchor.terms().filter(|_| cue.focus.points_back).collect();
        let mut recalled = recall(&facts, cue, &earlier, self.decay, self.recalled_facts);
        let texts: SmallVec<[Str; 4]> = recalled.iter().map(|&index| facts[index].line()).collect();
        let fact_lines =
            texts.iter().zip(&recalled).map(|(text, &index)| Line { text, fixed: facts[index].view.is_critical() });
        let is_fixed = |kept: &Kept<Instruction>| kept.role() == Origin::Pin || kept.group() == Group::Prohibition;
        let instruction_lines = instructions.iter().map(|kept| Line { text: kept.text(), fixed: is_fixed(kept) });
        let rendered = render::render(&Memorandum {
            instructions: &instruction_lines.collect::<SmallVec<[_; 8]>>(),
            topics: &self.topics(),
            anchor: Some((&earlier, anchor.intent())),
            facts: &fact_lines.collect::<SmallVec<[_; 4]>>(),
        });
        recalled.truncate(rendered.as_ref().map_or(0, |rendered| rendered.facts));
        let dropped_instructions = rendered.as_ref().map_or(0, |rendered| rendered.dropped_instructions);
        Composed { memorandum: rendered.map(|rendered| rendered.text), recalled, dropped_instructions }
    }

    /// The session's id: the one given, or a new UUID.
    pub fn session(&self) -> &str {
        &self.session
    }

    /// What the rollout does for this user. Only `on` gives a memorandum, a conflict or a confirmation.
    pub fn arm(&self) -> Arm {
        self.arm
    }

    /// How the call found its session.
    pub fn status(&self) -> Status {
        self.status
    }

    /// How many user messages the session has had.
    pub fn number(&self) -> u32 {
        self.snapshot.turn
    }

    /// Rises with each message and write for this user, or for this session if it has none. A retry leaves it.
    pub fn version(&self) -> u64 {
        self.snapshot.version.into()
    }

    /// The base64 SHA-256 of the facts, lasting instructions and topics. It changes when they do.
    pub fn memory_hash(&self) -> String {
        self.snapshot.hash()
    }

    /// The memorandum that goes before the user's message. There is none for a reply, for a refused
    /// turn, or when there is nothing to say.
    pub fn injected(&self) -> Option<&str> {
        self.composed().memorandum.as_deref().filter(|_| self.arm == Arm::On)
    }

    /// The instructions in force for this turn, pins first.
    pub fn instructions(&self) -> Vec<Kept<Instruction>> {
        self.snapshot.instructions(self.pins.as_deref().unwrap_or_default())
    }

    /// The live facts of the session and of the user's profile, oldest first.
    pub fn facts(&self) -> Vec<Kept<Fact>> {
        self.snapshot.describe_facts(self.decay)
    }

    /// The live topics, oldest first.
    pub fn topics(&self) -> Vec<Topic> {
        self.snapshot.topics()
    }

    /// The facts that are in the memorandum.
    pub fn recalled(&self) -> Vec<Kept<Fact>> {
        let facts = self.snapshot.facts();
        self.composed().recalled.iter().map(|&index| facts[index].describe(self.decay)).collect()
    }

    /// The user's facts that wait for a person's approval.
    pub fn pending(&self) -> Vec<Pending> {
        self.snapshot.pending(Address {
            namespace: &self.namespace,
            user: self.user.as_deref(),
            session: Some(&self.session),
        })
    }

    /// Why `strict` refused the turn, if it did. Show its message to the user instead of calling the model.
    pub fn conflict(&self) -> Option<&Conflict> {
        self.report.conflict.as_ref().filter(|_| self.arm == Arm::On)
    }

    /// The sentence to show the user after a request to forget.
    pub fn confirmation(&self) -> Option<&str> {
        self.report.confirmation.as_deref().filter(|_| self.arm == Arm::On)
    }

    /// What changed, and why.
    pub fn events(&self) -> &[Event] {
        match self.composed().dropped_instructions {
            0 => &self.report.events,
            dropped => self.overflow_events.get_or_init(|| {
                let reason = format!("the memorandum is full, and leaves out {dropped} of the oldest instructions");
                self.report.events.iter().cloned().chain([Event::new(EventKind::Evicted, reason)]).collect()
            }),
        }
    }
}

impl Serialize for Turn {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut row = serializer.serialize_struct("Turn", 15)?;
        row.serialize_field("session", self.session())?;
        row.serialize_field("arm", &self.arm)?;
        row.serialize_field("status", &self.status)?;
        row.serialize_field("number", &self.number())?;
        row.serialize_field("version", &self.version())?;
        row.serialize_field("memory_hash", &self.memory_hash())?;
        row.serialize_field("injected", &self.injected())?;
        row.serialize_field("instructions", &self.instructions())?;
        row.serialize_field("facts", &self.facts())?;
        row.serialize_field("topics", &self.topics())?;
        row.serialize_field("recalled", &self.recalled())?;
        row.serialize_field("pending", &self.pending())?;
        row.serialize_field("conflict", &self.conflict())?;
        row.serialize_field("confirmation", &self.confirmation())?;
        row.serialize_field("events", self.events())?;
        row.end()
    }
}
