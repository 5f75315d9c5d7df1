//! All that is stored for one user, or for one session that has no user.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::ledger::Ledger;
use super::markers::Markers;
use super::stored::{self, is_default};
use super::{Cells, DAY, Entry, Event, EventKind, Moment, Origin, Rows, Session, Stamp, Term};
use crate::{Analyzer, Fact, Settings, Str};

const IDLE_ALONE: i64 = 15 * 60;
const IDLE: i64 = 30 * DAY;
const TOOL_ROUND_GRACE: u32 = 24 * 3600;
/// Removing old notes reads them all, so it waits until there is a batch of them. They are not shown meanwhile.
const TIDY_DELAY: i64 = 7 * DAY;

/// How long things are kept, in seconds. `None` is for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Retention {
    pub idle: Option<i64>,
    /// The same for a session with no user.
    pub idle_alone: Option<i64>,
    /// For how long a lapsed session waits for a tool round.
    pub grace: u32,
    pub markers: i64,
    pub notes: Option<i64>,
}

impl Retention {
    pub fn of(settings: &Settings) -> Self {
        let limit = |number: u32, unit: i64| (number > 0).then_some(i64::from(number) * unit);
        let (idle, idle_alone, grace) = match settings.idle_seconds {
            Settings::IDLE_UNSET => (Some(IDLE), Some(IDLE_ALONE), TOOL_ROUND_GRACE),
            seconds => (limit(seconds, 1), limit(seconds, 1), 0),
        };
        let markers = i64::from(settings.forget_marker_days) * DAY;
        Self { idle, idle_alone, grace, markers, notes: limit(settings.note_days, DAY) }
    }

    /// Whether a note or a closed fact from the Unix time `at` is too old to keep.
    pub fn outlasts(self, at: i64, now: i64) -> bool {
        self.notes.is_some_and(|limit| now.saturating_sub(at) > limit)
    }
}

/// The unit that a store changes atomically, so that a forget reaches all of it or none.
#[derive(Clone, Debug, Default)]
pub(crate) struct UserState {
    /// The stamp of the last change to what is remembered. A retry does not raise it.
    pub version: Stamp,
    /// The user's turns in all sessions, by which lasting facts age.
    pub(super) turns: u32,
    pub sessions: SmallVec<[Session; 1]>,
    pub(super) lasting: Option<Box<Lasting>>,
    pub rows: Rows,
}

/// What outlives sessions, the rows aside.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Lasting {
    #[serde(skip_serializing_if = "is_default")]
    pub instructions: Ledger,
    /// When something that lasts was last said.
    pub changed_at: i64,
    #[serde(skip_serializing_if = "is_default")]
    pub pending: Vec<Held>,
    #[serde(skip_serializing_if = "Markers::is_empty")]
    pub markers: Markers,
    /// When expired rows were last removed.
    #[serde(skip_serializing_if = "is_default")]
    pub tidied_at: i64,
}

/// A fact that waits for approval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Held {
    #[serde(with = "stored::fact")]
    pub fact: Fact,
    pub session: Str,
    #[serde(rename = "role")]
    pub origin: Origin,
    pub turn: u32,
    pub born: Stamp,
    #[serde(default, skip_serializing_if = "is_default")]
    pub said: Option<Moment>,
}

impl UserState {
    /// The session, unless it has lapsed. It must have been read.
    pub fn session(&self, id: &str, now: i64, retention: Retention) -> Option<&Session> {
        self.sessions.iter().find(|session| *session.id == *id && !session.has_lapsed(now, retention))
    }

    /// Reads the sessions that `wanted` picks.
    pub fn load_sessions(&mut self, cells: &dyn Cells, wanted: impl Fn(&Session) -> bool) {
        let ids: Vec<&str> = self.sessions.iter().filter(|it| it.is_unread && wanted(it)).map(|it| &*it.id).collect();
        for loaded in if ids.is_empty() { Vec::new() } else { cells.sessions(&ids) } {
            if let Some(session) = self.sessions.iter_mut().find(|session| session.id == loaded.id) {
                *session = loaded;
            }
        }
    }

    pub fn load_all(&mut self, cells: &dyn Cells) {
        self.load_sessions(cells, |_| true);
        self.rows.all(cells, Term::ROW);
        // Closing a session asks the index for its rows, and by then there may be no store to ask.
        let holders: Vec<_> = self.sessions.iter().map(|session| Term::holder(Session::tag(&session.id))).collect();
        self.rows.find(cells, &holders);
    }

    /// Whether there is nothing to store.
    pub fn is_empty(&self) -> bool {
        self.sessions.is_empty() && self.rows.count == 0 && self.lasting.as_ref().is_none_or(|it| it.is_empty())
    }

    /// Whether it holds more than markers.
    pub fn tells_anything(&self) -> bool {
        let lasts = self.lasting.as_ref().is_some_and(|it| !it.pending.is_empty() || !it.instructions.is_empty());
        lasts || !self.sessions.is_empty() || self.rows.count > 0
    }

    pub fn has_pending(&self) -> bool {
        self.lasting.as_ref().is_some_and(|lasting| !lasting.pending.is_empty())
    }

    /// Whether anything was forgotten that resent history could still teach.
    pub fn has_markers(&self) -> bool {
        self.markers().is_some_and(Markers::mute_any)
    }

    pub(super) fn markers(&self) -> Option<&Markers> {
        self.lasting.as_ref().map(|lasting| &lasting.markers).filter(|markers| !markers.is_empty())
    }

    /// Whether its rows end with its session, as they do when there is no user.
    fn is_alone(&self) -> bool {
        self.sessions.first().is_some_and(|session| session.id.is_empty())
    }

    /// The Unix time after which nothing is left of it, if there is one.
    pub fn expires_at(&self, retention: Retention) -> Option<i64> {
        if self.lasting.as_ref().is_some_and(|it| !it.pending.is_empty() || !it.instructions.is_empty()) {
            return None;
        }
        let mut end = self.markers().map_or(0, |markers| markers.at.saturating_add(retention.markers));
        if self.rows.outliving > 0 && !self.is_alone() {
            let ([_, newest], limit) = self.rows.span.zip(retention.notes).filter(|_| self.rows.lasting == 0)?;
            end = end.max(newest.saturating_add(limit));
        }
        self.sessions.iter().try_fold(end, |end, session| Some(end.max(session.ends_at(retention)?)))
    }

    /// The Unix time after which it holds rows that are due to be removed, if there is one.
    pub(super) fn tidy_at(&self, retention: Retention) -> Option<i64> {
        let due = self.rows.span?[0].saturating_add(retention.notes?);
        Some(due.max(self.lasting.as_ref().map_or(0, |lasting| lasting.tidied_at.saturating_add(TIDY_DELAY))))
    }

    /// The Unix time after which it holds words that are no longer to be kept, if there is one.
    pub fn due_at(&self, retention: Retention) -> Option<i64> {
        self.sessions.iter().filter_map(|session| session.ends_at(retention)).chain(self.tidy_at(retention)).min()
    }

    /// Lets a signed tool round take up its session, if that has lapsed but is still kept for it.
    pub fn revive(&mut self, id: &str, now: i64, retention: Retention) {
        let waits = |session: &&mut Session| *session.id == *id && session.ends_at(retention) >= Some(now);
        self.sessions.iter_mut().find(waits).into_iter().for_each(|it| it.touched = it.touched.max(now));
    }

    /// Drops the sessions and the markers whose time is up, and says whether a session went.
    ///
    /// One that waits for a tool round goes only if it is `wanted` for something else.
    pub fn lapse(&mut self, cells: &dyn Cells, now: i64, retention: Retention, wanted: Option<&str>) -> bool {
        let is_over = |session: &Session| match wanted == Some(&session.id) {
            true => session.has_lapsed(now, retention),
            false => session.ends_at(retention).is_some_and(|end| now > end),
        };
        let count = self.sessions.len();
        while let Some(index) = self.sessions.iter().position(is_over) {
            self.close(cells, index);
        }
        if let Some(lasting) = &mut self.lasting
            && lasting.markers.mute_any()
            && now.saturating_sub(lasting.markers.at) > retention.markers
        {
            lasting.markers.lapse();
        }
        self.sessions.len() < count
    }

    /// Drops the session that has been idle longest.
    pub fn evict(&mut self, cells: &dyn Cells) {
        if let Some(index) = (0..self.sessions.len()).min_by_key(|&index| self.sessions[index].touched) {
            self.close(cells, index);
        }
    }

    /// Evicts until at most `most` sessions are left, and reports each.
    pub(super) fn evict_down_to(&mut self, cells: &dyn Cells, most: usize) -> Vec<Event> {
        let count = self.sessions.len();
        let evict = |_| {
            self.evict(cells);
            Event::new(EventKind::Evicted, "the user has more sessions than max_sessions_per_user")
        };
        (most..count).map(evict).collect()
    }

    /// Drops a session with the facts that end with it. What it said stays, as notes.
    pub(super) fn close(&mut self, cells: &dyn Cells, index: usize) {
        let tag = Session::tag(&self.sessions[index].id);
        if self.is_alone() {
            self.rows.clear(cells);
        }
        if self.carried().0.iter().any(|item| !item.is_live()) {
            self.load_sessions(cells, |session| Session::tag(&session.id) == tag);
        }
        let session = self.sessions.remove(index);
        if let Some(lasting) = &mut self.lasting {
            session.log.iter().for_each(|step| lasting.instructions.release(step.stamp));
        }
        let hand = self.rows.all(cells, Term::holder(tag));
        // One that was changed or withdrawn stays beside its note, to say that its clause no longer holds.
        let goes = |entry: &Entry| {
            let marks_a_clause = entry.overtaken().is_some();
            entry.holder == Some(tag) && (entry.clauses().is_empty() || !marks_a_clause)
        };
        let held: Vec<_> =
            self.rows.in_hand(&hand).filter(|(_, row)| row.facts.iter().any(goes)).map(|it| it.0).collect();
        held.into_iter().rev().for_each(|id| _ = self.rows.change(id, |row| row.facts.retain(|entry| !goes(entry))));
    }

    /// Moves into the index the rows that are due there.
    pub fn settle(&mut self, cells: &dyn Cells, analyzer: &Analyzer) {
        self.rows.flush(cells, analyzer);
    }

    pub(super) fn carried(&self) -> &Ledger {
        static EMPTY: Ledger = Ledger(Vec::new());
        self.lasting.as_ref().map_or(&EMPTY, |lasting| &lasting.instructions)
    }

    pub(super) fn lasting_mut(&mut self) -> &mut Lasting {
        self.lasting.get_or_insert_default()
    }

    pub(super) fn next_stamp(&mut self) -> Stamp {
        self.version = self.version.saturating_add(1);
        self.version
    }
}

impl Lasting {
    pub fn is_empty(&self) -> bool {
        self.instructions.is_empty() && self.pending.is_empty() && self.markers.is_empty()
    }
}
