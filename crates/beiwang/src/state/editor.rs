//! Applies messages to a user's state, one stamp at a time.

use super::ledger::{Head, Kind, Ledger};
use super::{
    Anchor, Conflict, Cue, Erasure, Event, EventKind, Origin, Print, Retention, Role, Session, Stamp, Step, StepKind,
    UserState,
};
use crate::{Address, Analysis, Analyzer, Fact, Instruction, Pii, PiiKind, Sensitive, Settings, Topic};

pub(super) const MAX_TOPICS: usize = 8;

/// A message that has been analysed.
#[derive(Debug)]
pub(crate) struct Heard {
    pub role: Role,
    pub print: Print,
    pub id: Print,
    /// Unix seconds, unless it came undated.
    pub at: Option<i64>,
    /// The personal identifiers that it held.
    pub pii: Vec<Pii>,
    pub content: Content,
}

impl Heard {
    pub fn into_cue(self) -> Option<Cue> {
        match self.content {
            Content::Turn { cue, .. } => Some(cue),
            Content::TooLarge if self.role == Role::User => Some(Cue::default()),
            _ => None,
        }
    }
}

#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "the large one is the usual one, and a box would cost it an allocation")]
pub(crate) enum Content {
    Turn { analysis: Analysis, cue: Cue, erasure: Option<Erasure> },
    Reply(Vec<Fact>),
    TooLarge,
}

/// How a message came to be read, which decides how far it is trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Age {
    /// It is being said now.
    Live,
    /// It was refused, the conflict has been settled since, and it is sent again.
    Retried,
    /// It was said in this session, at some time after this stamp.
    Recent(Stamp),
    /// It had this stamp, and is read again because a message before it was edited.
    Reread(Stamp),
    /// It comes from history that the session does not know.
    Old,
}

/// What the messages of one call did.
#[derive(Clone, Debug, Default)]
pub(crate) struct Report {
    pub events: Vec<Event>,
    pub conflict: Option<Conflict>,
    pub confirmation: Option<String>,
    /// Whether words were removed that must not linger in the store's files.
    pub erased: bool,
    /// Whether a user message was new, and not a retry.
    pub began_turn: bool,
    /// The kind of each identifier that was dropped.
    pub pii: Vec<PiiKind>,
    /// The anchor as it was before the newest turn, when that turn points back at it.
    pub anchor: Anchor,
}

/// What the message in hand may do.
#[derive(Clone, Copy, Debug)]
pub(super) struct Licence {
    pub origin: Origin,
    pub age: Age,
    pub at: Option<i64>,
    /// Whether it may change the profile, the pending queue and the user's other sessions.
    pub lasting: bool,
    /// Whether it may be older than a forget, so that the markers apply.
    pub muted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shelf {
    Session,
    Profile,
}

/// Changes one session, and what outlives it.
#[derive(Debug)]
pub(crate) struct Editor<'a> {
    pub(super) state: &'a mut UserState,
    pub(super) settings: &'a Settings,
    pub(super) analyzer: &'a Analyzer,
    pub(super) pins: &'a [Instruction],
    pub(super) address: Address<'a>,
    pub(super) index: usize,
    pub(super) tag: u32,
    pub(super) now: i64,
    pub(super) stamp: Stamp,
    pub(super) licence: Licence,
    pub report: Report,
}

impl<'a> Editor<'a> {
    /// Finds or starts the session. An address with only a user gets one that [`Self::finish`] drops again.
    pub fn open(
        state: &'a mut UserState,
        address: Address<'a>,
        settings: &'a Settings,
        analyzer: &'a Analyzer,
        pins: &'a [Instruction],
        now: i64,
    ) -> Self {
        state.lapse(now, Retention::of(settings));
        let id = address.stored_session();
        let mut report = Report::default();
        let index = state.sessions.iter().position(|session| *session.id == *id).unwrap_or_else(|| {
            while address.session.is_some() && state.sessions.len() >= settings.max_sessions_per_user {
                state.evict();
                report
                    .events
                    .push(Event::new(EventKind::Evicted, "the user has more sessions than max_sessions_per_user"));
            }
            state.sessions.push(Session::new(id, now));
            state.sessions.len() - 1
        });
        state.sessions[index].touched = state.sessions[index].touched.max(now);
        let licence = Licence { origin: Origin::Api, age: Age::Live, at: Some(now), lasting: true, muted: false };
        Self { state, settings, analyzer, pins, address, index, tag: Session::tag(id), now, stamp: 0, licence, report }
    }

    /// Gives the report, and keeps no session that holds nothing.
    pub fn finish(self) -> Report {
        if self.address.session.is_none() || self.session().is_new() {
            self.state.close(self.index);
        }
        self.report
    }

    pub fn state(&self) -> &UserState {
        self.state
    }

    pub fn session(&self) -> &Session {
        &self.state.sessions[self.index]
    }

    pub fn session_mut(&mut self) -> &mut Session {
        &mut self.state.sessions[self.index]
    }

    /// Learns from `messages`, oldest first.
    pub fn hear(&mut self, messages: &[(&Heard, Age)]) {
        // Judged before any is applied, since a forget among them says nothing of those after it.
        let licences: smallvec::SmallVec<[_; 2]> =
            messages.iter().map(|&(heard, age)| self.licence_for(heard, age)).collect();
        let cleared = self.cleared_prefix(messages, &licences);
        for (index, ((heard, _), licence)) in messages.iter().zip(licences).enumerate() {
            self.licence = licence;
            self.hear_one(heard, index < cleared);
        }
    }

    fn licence_for(&self, heard: &Heard, age: Age) -> Licence {
        let lasting = self.state.lasting.as_deref();
        let markers = lasting.map(|lasting| &lasting.markers).filter(|markers| !markers.is_empty());
        let muted = markers.is_some_and(|markers| match age {
            Age::Live | Age::Retried => false,
            Age::Recent(stamp) => markers.stamp > stamp || heard.at.is_none(),
            Age::Reread(stamp) => markers.stamp > stamp,
            Age::Old => heard.at.is_none_or(|at| at <= markers.at),
        });
        let is_news = |at| age != Age::Old || lasting.is_none_or(|lasting| at > lasting.changed_at);
        let origin = if heard.role == Role::User { Origin::User } else { Origin::Assistant };
        Licence { origin, age, at: heard.at, lasting: heard.at.is_some_and(is_news), muted }
    }

    /// How many of the messages come from before the session was cleared.
    fn cleared_prefix(&self, messages: &[(&Heard, Age)], licences: &[Licence]) -> usize {
        let Some(clear) = self.state.lasting.as_ref().and_then(|lasting| lasting.markers.cleared(self.tag)) else {
            return 0;
        };
        let muted = &messages[..licences.iter().rposition(|licence| licence.muted).map_or(0, |last| last + 1)];
        match clear.resumed {
            None => muted.len().max(messages.iter().take_while(|(heard, _)| heard.role == Role::Assistant).count()),
            // The log starts at the clearing, so whatever follows an overlap with it is later.
            Some(_) if muted.iter().any(|&(_, age)| age != Age::Old) => 0,
            Some(print) => muted
                .iter()
                .rposition(|(heard, _)| heard.role == Role::User && heard.print == print)
                .unwrap_or(muted.len()),
        }
    }

    fn hear_one(&mut self, heard: &Heard, cleared: bool) {
        self.stamp = self.state.next_stamp();
        if !heard.pii.is_empty() {
            self.report.pii.extend(heard.pii.iter().map(|pii| pii.kind));
            self.note(Event::new(EventKind::Redacted, "personal identifiers are dropped before anything is read"));
        }
        let mut kind = StepKind::Reply;
        if heard.role == Role::User {
            kind = StepKind::Turn;
            self.report.began_turn = true;
            self.begin_turn();
            if let Some(lasting) = self.state.lasting.as_mut().filter(|_| !cleared) {
                lasting.markers.resume(self.tag, heard.print);
            }
        }
        match &heard.content {
            _ if cleared => {}
            Content::Turn { analysis, cue, erasure } => kind = self.hear_turn(analysis, cue, erasure.as_ref()),
            Content::Reply(facts) => self.hear_reply(facts),
            Content::TooLarge => self.note(Event::new(EventKind::Unread, "the message is past the limit of 1 MiB")),
        }
        let at = heard.at.and_then(|at| at.try_into().ok()).unwrap_or(0);
        self.log(Step { kind, print: heard.print, id: heard.id, stamp: self.stamp, at });
    }

    fn begin_turn(&mut self) {
        let stamp = self.stamp;
        let session = self.session_mut();
        session.turn = session.turn.saturating_add(1);
        session.thaw();
        loop {
            let Some(once) =
                session.ledger.live(Kind::Instruction).find(|item| item.holds_once()).map(|item| item.index)
            else {
                break;
            };
            session.ledger.head_mut(once).ended = stamp;
        }
        if let Some(lasting) = &mut self.state.lasting {
            lasting.turns = lasting.turns.saturating_add(1);
        }
        self.report.anchor = Anchor::default();
        self.lapse_facts();
    }

    fn hear_turn(&mut self, analysis: &Analysis, cue: &Cue, erasure: Option<&Erasure>) -> StepKind {
        if let Some(erasure) = erasure {
            self.hear_forget(analysis, erasure);
            return StepKind::Private;
        }
        if self.refuses(&analysis.instructions) {
            return StepKind::Refused;
        }
        self.renew_mentioned(cue);
        analysis.instructions.iter().for_each(|instruction| self.instruct(instruction));
        let bound = self.bind(&analysis.unbound);
        let kept_all = self.learn_all(analysis.facts.iter().chain(&bound));
        if let Some((revision, first)) = analysis.revision {
            self.revise(revision, &analysis.facts[first..]);
        }
        let kept_all =
            kept_all && (bound.len() == analysis.unbound.len() || self.settings.sensitive == Sensitive::Keep);
        // Topics and key terms repeat the words of a fact that was not to be stored.
        if kept_all {
            analysis.topics.iter().take(MAX_TOPICS).for_each(|topic| self.add_topic(topic));
        }
        self.move_anchor(analysis, cue, kept_all);
        StepKind::Turn
    }

    fn hear_reply(&mut self, facts: &[Fact]) {
        let session = self.session();
        if !facts.is_empty() && session.last_turn().is_none_or(|turn| session.log[turn].kind != StepKind::Private) {
            // The model still sees what was forgotten in the application's transcript, and may repeat it.
            self.licence.muted = true;
            self.learn_all(facts.iter());
        }
    }

    fn move_anchor(&mut self, analysis: &Analysis, cue: &Cue, may_keep_words: bool) {
        if cue.focus.points_back {
            self.report.anchor = self.session().anchor.clone();
        }
        if !may_keep_words || self.licence.muted {
            self.session_mut().anchor = Anchor::default();
        } else if !cue.focus.keywords.is_empty() {
            let terms = cue.focus.keywords.iter().map(|word| word.as_str()).chain(self.report.anchor.terms());
            self.state.sessions[self.index].anchor = Anchor::new(analysis.intent, terms);
        }
    }

    /// A tag holds what the last message to name it said.
    fn add_topic(&mut self, topic: &Topic) {
        if self.mutes(|markers| markers.mutes_word(&topic.text)) {
            return;
        }
        let (head, stamp) = (self.head(Kind::Topic, Shelf::Session), self.stamp);
        let ledger = &mut self.session_mut().ledger;
        if ledger.live(Kind::Topic).any(|item| item.topic() == *topic) {
            return;
        }
        let outdated = ledger.live(Kind::Topic).filter(|item| item.head.born != stamp && item.topic().tag == topic.tag);
        let mut outdated: Vec<usize> = outdated.map(|item| item.index).collect();
        if outdated.is_empty() {
            outdated.extend(ledger.live(Kind::Topic).rev().nth(MAX_TOPICS - 1).map(|item| item.index));
        }
        outdated.into_iter().for_each(|index| ledger.head_mut(index).ended = stamp);
        ledger.add_topic(head, topic);
    }

    fn log(&mut self, step: Step) {
        while self.session().log.len() >= self.settings.log_depth {
            let oldest = self.session_mut().log.remove(0);
            self.each_ledger(|ledger| ledger.release(oldest.stamp));
        }
        let log = &mut self.session_mut().log;
        log.reserve_exact(1);
        log.push(step);
    }

    /// Takes back all but the first `kept` messages of the log.
    pub fn undo(&mut self, kept: usize) {
        if kept >= self.session().log.len() {
            return;
        }
        for step in self.session_mut().log.split_off(kept).iter().rev() {
            self.each_ledger(|ledger| ledger.undo(step.stamp));
            if let Some(lasting) = &mut self.state.lasting {
                lasting.pending.retain(|held| held.born != step.stamp);
            }
            if step.is_turn() {
                let session = self.session_mut();
                (session.turn, session.anchor) = (session.turn.saturating_sub(1), Anchor::default());
                session.thaw();
            }
        }
        self.state.next_stamp();
        self.note(Event::new(EventKind::Undone, "the history no longer holds these messages"));
    }

    /// Puts back the anchor that an undo lost.
    pub fn set_anchor(&mut self, anchor: Anchor) {
        self.session_mut().anchor = anchor;
    }

    /// Reads a refused turn afresh once its conflict has been settled, and says whether it did.
    pub fn retry_refused(&mut self, index: usize, heard: &Heard) -> bool {
        let session = self.session();
        let is_due = session.log[index].kind == StepKind::Refused
            && session.last_turn() == Some(index)
            && session.conflict().is_none();
        if is_due {
            self.undo(index);
            self.hear(&[(heard, Age::Retried)]);
        }
        is_due
    }

    /// Reports the newest turn again, for a retry.
    pub fn repeat_turn(&mut self) {
        self.report.anchor = self.session().anchor.clone();
        self.report.confirmation = self.session().frozen().and_then(|frozen| frozen.confirmation.clone());
        if self.session().last_turn().is_some_and(|turn| self.session().log[turn].kind == StepKind::Refused) {
            self.report.conflict = self.session().conflict();
        }
    }

    /// Runs a write of the application's, which no edit of the history undoes.
    pub(super) fn write<T>(&mut self, origin: Origin, change: impl FnOnce(&mut Self) -> T) -> T {
        let stamp = self.state.next_stamp();
        (self.stamp, self.licence.origin) = (stamp, origin);
        let result = change(self);
        self.each_ledger(|ledger| ledger.release(stamp));
        result
    }

    fn each_ledger(&mut self, mut change: impl FnMut(&mut Ledger)) {
        change(&mut self.session_mut().ledger);
        if let Some(lasting) = &mut self.state.lasting {
            change(&mut lasting.profile);
        }
    }

    pub(super) fn ledger(&self, shelf: Shelf) -> &Ledger {
        match shelf {
            Shelf::Session => &self.session().ledger,
            Shelf::Profile => self.state.profile(),
        }
    }

    pub(super) fn ledger_mut(&mut self, shelf: Shelf) -> &mut Ledger {
        match shelf {
            Shelf::Session => &mut self.session_mut().ledger,
            Shelf::Profile => &mut self.state.lasting_mut().profile,
        }
    }

    /// The count of turns by which the items on `shelf` age.
    pub(super) fn clock(&self, shelf: Shelf) -> u32 {
        match shelf {
            Shelf::Session => self.session().turn,
            Shelf::Profile => self.state.lasting.as_ref().map_or(0, |lasting| lasting.turns),
        }
    }

    /// The head of an item that the message in hand adds.
    pub(super) fn head(&self, kind: Kind, shelf: Shelf) -> Head {
        let (origin, turn, mentioned) = (self.licence.origin, self.session().turn, self.clock(shelf));
        Head { kind, origin, count: 1, born: self.stamp, ended: 0, source: self.tag, turn, mentioned }
    }

    pub(super) fn mutes(&self, test: impl FnOnce(&super::markers::Markers) -> bool) -> bool {
        self.licence.muted && self.state.lasting.as_ref().is_some_and(|lasting| test(&lasting.markers))
    }

    pub(super) fn note(&mut self, event: Event) {
        self.report.events.push(event);
    }
}
