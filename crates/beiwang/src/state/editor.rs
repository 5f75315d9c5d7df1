//! Changes a user's state, one stamp at a time, in a way that can be undone.

use smallvec::SmallVec;

use super::hear::Licence;
use super::ledger::{Head, Ledger};
use super::markers::Markers;
use super::notes::Sentence;
use super::row::Fate;
use super::{
    Age, Anchor, Cells, Conflict, Event, EventKind, Hand, Key, Moment, Origin, Row, RowId, Session, Stamp, Step, Tag,
    Term, UserState, digest,
};
use crate::model::Asked;
use crate::{Address, Analyzer, Instruction, PiiKind, Settings, Str};

/// What the messages of one call did.
#[derive(Clone, Debug, Default)]
pub(crate) struct Report {
    pub events: Vec<Event>,
    pub conflict: Option<Conflict>,
    pub confirmation: Option<String>,
    /// Whether words were removed that must not linger in the store's files.
    pub erased: bool,
    /// Whether words were removed because their time was up.
    pub expired: bool,
    /// Whether a user message was new, and not a retry.
    pub began_turn: bool,
    /// The kind of each identifier that was dropped.
    pub pii: Vec<PiiKind>,
    /// The anchor as it was before the newest turn, when that turn points back at it.
    pub anchor: Anchor,
    /// What the assistant was waiting for when the newest turn came.
    pub asked: Asked,
    /// The same for the first message of a history, whose question may have been cut off.
    pub first_asked: Asked,
}

/// What a call brings to a state.
#[derive(Clone, Copy)]
pub(crate) struct Setup<'a> {
    pub address: Address<'a>,
    pub settings: &'a Settings,
    pub analyzer: &'a Analyzer,
    pub pins: &'a [Instruction],
    pub cells: &'a dyn Cells,
    pub now: Moment,
}

/// Changes one session, and what outlives it.
pub(crate) struct Editor<'a> {
    pub(super) state: &'a mut UserState,
    pub(super) settings: &'a Settings,
    pub(super) analyzer: &'a Analyzer,
    pub(super) pins: &'a [Instruction],
    pub(super) cells: &'a dyn Cells,
    pub(super) address: Address<'a>,
    pub(super) index: usize,
    /// Whether this call started the session.
    is_opened: bool,
    pub(super) tag: Tag,
    pub(super) now: Moment,
    pub(super) stamp: Stamp,
    /// The version before this call.
    pub(super) since: Stamp,
    pub(super) licence: Licence,
    /// Who wrote the message in hand, in a group.
    pub(super) speaker: Option<Str>,
    /// The sentences of the message in hand that were kept.
    pub(super) sentences: Vec<Sentence>,
    pub(super) hand: Hand,
    pub report: Report,
}

impl<'a> Editor<'a> {
    /// Finds or starts the session. An address with only a user gets one that [`Self::finish`] drops again.
    pub fn open(state: &'a mut UserState, Setup { address, settings, analyzer, pins, cells, now }: Setup<'a>) -> Self {
        let id = address.stored_session();
        let mut report =
            Report { expired: state.expire(cells, analyzer, settings, now.at, Some(id)), ..Report::default() };
        let found = state.sessions.iter().position(|session| *session.id == *id);
        let index = found.unwrap_or_else(|| {
            if address.session.is_some() {
                report.events.extend(state.evict_down_to(cells, settings.max_sessions_per_user - 1));
            }
            state.sessions.push(Session::new(id, now.at));
            state.sessions.len() - 1
        });
        state.sessions[index].touched = state.sessions[index].touched.max(now.at);
        let mut editor = Self {
            since: state.version,
            licence: Licence { origin: Origin::Api, age: Age::Live, said: now, is_news: true, muted: false },
            tag: Session::tag(id),
            is_opened: found.is_none(),
            stamp: 0,
            speaker: None,
            sentences: Vec::new(),
            hand: Hand::default(),
            state,
            settings,
            analyzer,
            pins,
            cells,
            address,
            index,
            now,
            report,
        };
        editor.take_recent();
        editor
    }

    /// Takes in hand the rows of the last turns: what an ellipsis may mean, and what is about to lapse.
    pub(super) fn take_recent(&mut self) {
        let limit = self.settings.assistant_fact_turns.max(self.settings.user_fact_turns.unwrap_or(0));
        let session = &self.state.sessions[self.index];
        let oldest = session.log.iter().rev().filter(|step| step.is_turn()).nth(limit.max(2) as usize + 1);
        let recent = session.journal.iter().filter(|(stamp, _)| oldest.is_none_or(|step| *stamp >= step.stamp));
        self.state.rows.take(self.cells, &mut self.hand, recent.map(|&(_, row)| row));
    }

    /// Gives the report and the rows that were worked on, and keeps no session that holds nothing.
    pub fn finish(self) -> (Report, Hand) {
        if self.address.session.is_none() || self.is_opened && self.session().is_new() {
            self.state.sessions.remove(self.index);
        }
        (self.report, self.hand)
    }

    pub fn state(&self) -> &UserState {
        self.state
    }

    pub fn session(&self) -> &Session {
        &self.state.sessions[self.index]
    }

    pub(super) fn session_mut(&mut self) -> &mut Session {
        &mut self.state.sessions[self.index]
    }

    /// The rows in hand, oldest first.
    pub(super) fn rows(&self) -> impl DoubleEndedIterator<Item = (RowId, &Row)> {
        self.state.rows.in_hand(&self.hand).map(|(id, row)| (id, &**row))
    }

    /// Takes in hand the `most` newest rows of each term.
    pub(super) fn fetch(&mut self, terms: impl IntoIterator<Item = Term>, most: usize) {
        if self.state.rows.tail() > 0 {
            let terms: SmallVec<[Term; 8]> = terms.into_iter().collect();
            self.state.rows.take_newest(self.cells, &mut self.hand, &terms, most);
        }
    }

    /// Changes a row in hand, as the work of the message in hand.
    pub(super) fn change<T>(&mut self, id: RowId, change: impl FnOnce(&mut Row) -> T) -> Option<T> {
        self.journal(id);
        self.state.rows.change(id, change)
    }

    /// Adds a row for the message in hand.
    pub(super) fn push(&mut self, row: Row) -> RowId {
        let Head { origin, said, born, source, turn, .. } = self.head();
        let speaker = self.speaker.as_deref().map(Into::into);
        let id = self.state.rows.push(Row { said, source, turn, born, origin, speaker, ..row });
        self.journal(id);
        self.note_change();
        id
    }

    fn journal(&mut self, id: RowId) {
        let written = (self.stamp, id);
        let journal = &mut self.session_mut().journal;
        if !journal.iter().rev().take_while(|(stamp, _)| *stamp == written.0).any(|&other| other == written) {
            journal.push(written);
        }
    }

    /// Records that the user has said something which older history must not overwrite.
    pub(super) fn note_change(&mut self) {
        if self.address.user.is_some() {
            let lasting = self.state.lasting_mut();
            lasting.changed_at = lasting.changed_at.max(self.licence.said.at);
        }
    }

    pub(super) fn log(&mut self, step: Step) {
        while self.session().log.len() >= self.settings.log_depth {
            let oldest = self.session_mut().log.remove(0);
            self.release(oldest.stamp);
        }
        let log = &mut self.session_mut().log;
        log.reserve_exact(1);
        log.push(step);
    }

    /// Takes the rows that `stamp` wrote to out of the journal, and in hand.
    fn unjournal(&mut self, stamp: Stamp) -> SmallVec<[RowId; 4]> {
        let ids: SmallVec<_> = self.session_mut().journal.extract_if(.., |it| it.0 == stamp).map(|it| it.1).collect();
        self.state.rows.take(self.cells, &mut self.hand, ids.iter().copied());
        ids
    }

    /// Drops what was kept only so that `stamp` could be undone.
    pub(super) fn release(&mut self, stamp: Stamp) {
        self.each_ledger(|ledger| ledger.release(stamp));
        for id in self.unjournal(stamp) {
            if self.state.rows.get(id).is_some_and(|row| row.holds_leftovers_of(stamp)) {
                self.state.rows.change(id, |row| row.release(stamp));
            }
        }
    }

    /// Takes back all but the first `kept` messages of the log.
    pub fn undo(&mut self, kept: usize) {
        if kept >= self.session().log.len() {
            return;
        }
        let talk = self.session().talk_after(kept);
        for step in self.session_mut().log.split_off(kept).iter().rev() {
            self.each_ledger(|ledger| ledger.undo(step.stamp));
            self.undo_rows(step.stamp);
            if let Some(lasting) = &mut self.state.lasting {
                lasting.pending.retain(|held| held.born != step.stamp);
            }
            if step.is_turn() {
                let session = self.session_mut();
                (session.turn, session.anchor) = (session.turn.saturating_sub(1), Anchor::default());
                session.thaw();
            }
        }
        self.session_mut().set_talk(talk, false);
        self.state.next_stamp();
        self.note(Event::new(EventKind::Undone, "the history no longer holds these messages"));
    }

    /// A fact stays ended where something later has taken its place.
    fn undo_rows(&mut self, stamp: Stamp) {
        let ids = self.unjournal(stamp);
        for &id in &ids {
            self.state.rows.change(id, |row| {
                row.facts.retain(|entry| entry.born != stamp);
                row.note.take_if(|_| row.born == stamp);
                row.note.iter_mut().filter(|note| note.ended == stamp).for_each(|note| note.ended = 0);
            });
        }
        for id in ids {
            let Some(row) = self.state.rows.get(id).cloned() else { continue };
            for (number, entry) in row.facts.iter().enumerate().filter(|(_, entry)| entry.ended() == stamp) {
                let key = Key::of(&entry.fact);
                self.fetch([Term::key(key)], super::facts::ROWS_A_KEY);
                if self.live_facts().all(|(_, other)| Key::of(&other.fact) != key) {
                    self.state.rows.change(id, |row| row.facts[number].end = None);
                }
            }
        }
    }

    /// Puts back the anchor that an undo lost.
    pub fn set_anchor(&mut self, anchor: Anchor) {
        self.session_mut().anchor = anchor;
    }

    /// Runs a write of the application's, which no edit of the history undoes.
    pub(super) fn write<T>(&mut self, origin: Origin, change: impl FnOnce(&mut Self) -> T) -> T {
        let stamp = self.state.next_stamp();
        (self.stamp, self.licence.origin) = (stamp, origin);
        let result = change(self);
        self.keep_within_caps();
        if self.session().journal.last().is_some_and(|&(last, _)| last == stamp) {
            self.session_mut().written = stamp;
        }
        self.release(stamp);
        result
    }

    pub(super) fn each_ledger(&mut self, mut change: impl FnMut(&mut Ledger)) {
        change(&mut self.session_mut().ledger);
        if let Some(lasting) = &mut self.state.lasting {
            change(&mut lasting.instructions);
        }
    }

    /// The head of an item that the message in hand adds.
    pub(super) fn head(&self) -> Head {
        let (Licence { origin, said, .. }, speaker) = (self.licence, self.speaker_tag());
        Head {
            origin,
            said,
            count: 1,
            born: self.stamp,
            ended: 0,
            source: self.tag,
            turn: self.session().turn,
            speaker,
        }
    }

    /// Whether the message in hand comes from one member of a group, even one who gave no name.
    pub(super) fn is_one_of_many(&self) -> bool {
        self.speaker.is_some() || self.session().is_group && self.licence.origin == Origin::User
    }

    pub(super) fn speaker_tag(&self) -> u32 {
        self.speaker.as_deref().map_or(0, |name| (digest(&[name]) as u32).max(1))
    }

    /// Whether the message in hand is known to be later than something said then, under the stamp `born`.
    pub(super) fn is_later_than(&self, said: Moment, born: Stamp) -> bool {
        let Licence { age, said: own, is_news, .. } = self.licence;
        let is_dated_later = !own.undated && own.at > said.at;
        match age {
            _ if born > self.since => true,
            // That was written while this session was away. The time of this call may only stand in for a missing one.
            Age::Recent(stamp) | Age::Reread(stamp) if born > stamp => is_dated_later && own.at < self.now.at,
            Age::Backdated => own.at >= said.at,
            _ => is_news || is_dated_later,
        }
    }

    pub(super) fn mutes(&self, test: impl FnOnce(&Markers) -> bool) -> bool {
        self.licence.muted && self.state.markers().is_some_and(test)
    }

    pub(super) fn note(&mut self, event: Event) {
        self.report.events.push(event);
    }
}

impl Row {
    fn holds_leftovers_of(&self, stamp: Stamp) -> bool {
        self.note.as_ref().is_some_and(|note| note.ended == stamp) || self.facts.iter().any(|it| it.ended() == stamp)
    }

    /// History stays, and so does an entry that says how a clause of the note stands.
    fn release(&mut self, stamp: Stamp) {
        if self.note.as_ref().is_some_and(|note| note.ended == stamp) {
            self.drop_note();
        }
        self.facts.retain(|entry| match entry.fate().filter(|_| entry.ended() == stamp) {
            None | Some(Fate::Changed) => true,
            Some(Fate::Withdrawn | Fate::Repeated | Fate::Doubted) => !entry.clauses().is_empty(),
            Some(Fate::Dropped) => false,
        });
    }
}
