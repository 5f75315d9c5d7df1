//! What a call gives back. It holds a snapshot, and works out each answer when first asked.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, OnceLock};

use serde::{Serialize, Serializer};
use smallvec::SmallVec;

use super::call::Call;
use super::{Engine, Pins};
use crate::recall::{self, Limits, Question, Recalled};
use crate::render::{self, Line, Memorandum};
use crate::state::{Cells, Cue, Frozen, Hand, Report, Snapshot, Term, UserState};
use crate::store::Store;
use crate::{
    Address, Arm, Conflict, Event, EventKind, Fact, Group, Instruction, Kept, Note, Origin, Pending, Str, Topic,
};

/// How a call found its session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
#[derive(Clone)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "ShownTurn"))]
pub struct Turn {
    namespace: Str,
    user: Option<Str>,
    session: Str,
    arm: Arm,
    status: Status,
    report: Report,
    snapshot: Snapshot,
    pins: Pins,
    limits: Limits,
    /// A reply asks nothing, and gets no memorandum.
    asking: Option<(Asking, Arc<Engine>)>,
    composed: OnceLock<Composed>,
    /// The report's events and one more, when the memorandum overflowed.
    overflow_events: OnceLock<Vec<Event>>,
    /// Where the facts are that the call had no need to read.
    rest: Option<Arc<dyn Store>>,
    completed: OnceLock<Box<Snapshot>>,
}

/// The user's message. It is made a question at once only when the index must be asked.
#[derive(Clone)]
enum Asking {
    Cue(Arc<Cue>, Option<Str>),
    Question(Question),
}

#[derive(Clone, Debug, Default)]
struct Composed {
    memorandum: Option<String>,
    recalled: Vec<Recalled>,
    dropped_instructions: usize,
}

impl Turn {
    /// `cue` is the user's message, with its speaker in a group.
    pub(super) fn new(
        call: &Call,
        state: &mut UserState,
        cells: &dyn Cells,
        status: Status,
        (report, mut hand): (Report, Hand),
        cue: Option<(Cue, Option<Str>)>,
    ) -> Self {
        let settings = &call.memory.settings;
        let notes = if settings.keeps_notes() { settings.recalled_notes } else { 0 };
        let (limits, is_indexed) = (Limits { facts: settings.recalled_facts, notes }, state.rows.tail() > 0);
        let asking = cue.filter(|_| report.conflict.is_none()).map(|(cue, speaker)| {
            let cue = Arc::new(cue);
            if !is_indexed || limits.facts == 0 {
                return Asking::Cue(cue, speaker);
            }
            let mut question = Question::new(cue, report.anchor.terms(), speaker, call.analyzer());
            recall::gather(
                &mut state.rows,
                cells,
                &mut hand,
                &mut question,
                recall::Wanted::Memorandum(limits.facts + limits.notes),
                call.analyzer(),
            );
            Asking::Question(question)
        });
        // A preview's erasure is in no store, so the rest cannot be read from there later.
        if report.erased {
            state.rows.take_newest(cells, &mut hand, &[Term::FACTS], usize::MAX);
        }
        Self {
            namespace: call.address.namespace.into(),
            user: call.address.user.map(Into::into),
            session: call.address.session.unwrap_or_default().into(),
            arm: call.arm,
            snapshot: call.snapshot(state, &hand),
            pins: call.pins.clone(),
            asking: asking.map(|asking| (asking, Arc::clone(&call.engine))),
            composed: OnceLock::new(),
            overflow_events: OnceLock::new(),
            rest: (is_indexed && !report.erased).then(|| call.memory.store.clone()),
            completed: OnceLock::new(),
            status,
            report,
            limits,
        }
    }

    fn address(&self) -> Address<'_> {
        Address { namespace: &self.namespace, user: self.user.as_deref(), session: Some(&self.session) }
    }

    /// The snapshot with every fact. Should the store fail now, it has only those that the call read.
    fn whole(&self) -> &Snapshot {
        let Some(store) = &self.rest else { return &self.snapshot };
        self.completed.get_or_init(|| {
            let mut whole = self.snapshot.clone();
            let read = self.address().owner().and_then(|owner| {
                store.read(&owner, &mut |state, cells| {
                    let hand = state.rows.all(cells, Term::FACTS);
                    whole = self.snapshot.completed(state.rows.in_hand(&hand));
                })
            });
            _ = read.inspect_err(
                |cause| tracing::warn!(target: "beiwang", %cause, "a turn lists only the facts that it read"),
            );
            Box::new(whole)
        })
    }

    /// Gives the memorandum that this turn had before, whatever has been learnt since.
    pub(super) fn repeat(&mut self, frozen: &Frozen) {
        let (mut composed, memorandum) = (self.composed().clone(), frozen.memorandum.clone());
        composed.recalled.retain(|recalled| memorandum.as_ref().is_some_and(|text| text.contains(&*recalled.line)));
        self.composed = Composed { memorandum, ..composed }.into();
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
        self.composed
            .get_or_init(|| self.asking.as_ref().map(|(it, engine)| self.compose(it, engine)).unwrap_or_default())
    }

    fn compose(&self, asking: &Asking, Engine { analyzer, .. }: &Engine) -> Composed {
        let (instructions, anchor) = (self.instructions(), &self.report.anchor);
        let question = match asking {
            Asking::Cue(cue, speaker) => {
                Cow::Owned(Question::new(cue.clone(), anchor.terms(), speaker.clone(), analyzer))
            }
            Asking::Question(question) => Cow::Borrowed(question),
        };
        let earlier: SmallVec<[&str; 3]> = anchor.terms().filter(|_| question.cue.focus.points_back).collect();
        let (mut recalled, profile) = recall::recall(&self.snapshot, &question, self.limits, analyzer);
        let is_fixed = |kept: &Kept<Instruction>| kept.role() == Origin::Pin || kept.group() == Group::Prohibition;
        let instruction_lines = instructions.iter().map(|kept| Line { text: kept.text(), fixed: is_fixed(kept) });
        let rendered = render::render(&Memorandum {
            instructions: &instruction_lines.collect::<SmallVec<[_; 8]>>(),
            topics: &self.topics(),
            anchor: Some((&earlier, anchor.intent())),
            facts: &recalled.iter().map(|it| Line { text: &it.line, fixed: it.fixed }).collect::<SmallVec<[_; 8]>>(),
            profile,
        });
        recalled.truncate(rendered.as_ref().map_or(0, |rendered| rendered.facts));
        let dropped_instructions = rendered.as_ref().map_or(0, |rendered| rendered.dropped_instructions);
        Composed { memorandum: rendered.map(|rendered| rendered.text), recalled, dropped_instructions }
    }

    /// The session's id: the one given, or a new UUID.
    pub fn session(&self) -> &str {
        &self.session
    }

    /// The user whose memory the call used. A group has none, even if the call named one.
    pub fn user(&self) -> Option<&str> {
        self.user.as_deref()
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
        self.whole().hash()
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
    ///
    /// A turn reads only what it needs of a long history, so the first use of this may ask the store for the rest.
    pub fn facts(&self) -> Vec<Kept<Fact>> {
        self.whole().facts()
    }

    /// The live topics, oldest first.
    pub fn topics(&self) -> Vec<Topic> {
        self.snapshot.topics()
    }

    /// The facts that are in the memorandum.
    pub fn recalled(&self) -> Vec<Kept<Fact>> {
        self.composed().recalled.iter().filter_map(|line| line.fact(&self.snapshot)).collect()
    }

    /// The notes that are in the memorandum.
    pub fn recalled_notes(&self) -> Vec<Kept<Note>> {
        self.composed().recalled.iter().filter_map(|line| line.note(&self.snapshot)).collect()
    }

    /// The user's facts that wait for a person's approval.
    pub fn pending(&self) -> Vec<Pending> {
        self.snapshot.pending(self.address())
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

impl fmt::Debug for Turn {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut turn = formatter.debug_struct("Turn");
        turn.field("session", &self.session).field("status", &self.status).field("number", &self.number());
        turn.field("injected", &self.injected()).field("events", &self.events()).finish_non_exhaustive()
    }
}

/// What one message changed, and how the session stands after it.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct ShownTurn<'a> {
    session: &'a str,
    /// The user whose memory the call used. A group has none.
    user: Option<&'a str>,
    arm: Arm,
    status: Status,
    number: u32,
    version: u64,
    memory_hash: String,
    /// The memorandum that goes before the user's message.
    injected: Option<&'a str>,
    instructions: Vec<Kept<Instruction>>,
    facts: Vec<Kept<Fact>>,
    topics: Vec<Topic>,
    recalled: Vec<Kept<Fact>>,
    recalled_notes: Vec<Kept<Note>>,
    pending: Vec<Pending>,
    conflict: Option<&'a Conflict>,
    /// The sentence to show the user after a request to forget.
    confirmation: Option<&'a str>,
    events: &'a [Event],
}

impl Serialize for Turn {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let shown = ShownTurn {
            session: self.session(),
            user: self.user(),
            arm: self.arm(),
            status: self.status(),
            number: self.number(),
            version: self.version(),
            memory_hash: self.memory_hash(),
            injected: self.injected(),
            instructions: self.instructions(),
            facts: self.facts(),
            topics: self.topics(),
            recalled: self.recalled(),
            recalled_notes: self.recalled_notes(),
            pending: self.pending(),
            conflict: self.conflict(),
            confirmation: self.confirmation(),
            events: self.events(),
        };
        shown.serialize(serializer)
    }
}
