//! All that is stored for one user, or for one session that has no user.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::ledger::Ledger;
use super::markers::Markers;
use super::{Heard, Origin, Role, Stamp, Step, Window, digest};
use crate::{Fact, Intent, Settings, Str};

/// How long things are kept, in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Retention {
    /// `None` when sessions never lapse.
    pub idle: Option<i64>,
    pub markers: i64,
}

impl Retention {
    pub fn of(settings: &Settings) -> Self {
        Self {
            idle: (settings.idle_seconds > 0).then_some(settings.idle_seconds.into()),
            markers: i64::from(settings.forget_marker_days) * 86_400,
        }
    }
}

/// The unit that a store reads and writes, so that a forget reaches all of it or none.
#[derive(Clone, Debug, Default)]
pub(crate) struct UserState {
    /// The stamp of the last change to what is remembered. A retry does not raise it.
    pub version: Stamp,
    pub sessions: SmallVec<[Session; 1]>,
    pub(super) lasting: Option<Box<Lasting>>,
}

/// What outlives sessions.
#[derive(Clone, Debug, Default)]
pub(super) struct Lasting {
    pub profile: Ledger,
    /// The user's turns in all sessions, by which the profile's facts age.
    pub turns: u32,
    /// When the profile or the queue last changed. History from before then leaves them alone.
    pub changed_at: i64,
    pub pending: Vec<Held>,
    pub markers: Markers,
}

/// A fact that waits for approval.
#[derive(Clone, Debug)]
pub(super) struct Held {
    pub fact: Fact,
    pub session: Str,
    pub origin: Origin,
    pub turn: u32,
    pub born: Stamp,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Session {
    /// Empty when there is no user, since the store's key then names the session.
    pub id: Box<str>,
    /// Unix seconds of the last activity.
    pub touched: i64,
    pub turn: u32,
    pub log: Vec<Step>,
    pub(super) ledger: Ledger,
    pub(super) anchor: Anchor,
    pub(super) extras: Option<Box<Extras>>,
}

/// What only some sessions have.
#[derive(Clone, Debug, Default)]
pub(super) struct Extras {
    pub window: Option<Window>,
    pub frozen: Option<Frozen>,
    /// After a merge, the tag of each session whose items it has seen, and up to which stamp. Latest first.
    pub joined: Vec<(u32, Stamp)>,
}

/// What `prepare` gave for the newest user message, so that it can give the same again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Frozen {
    pub memorandum: Option<String>,
    pub confirmation: Option<String>,
}

/// The key terms and the intent of the last turn that had any, in one small string.
#[derive(Clone, Debug, Default)]
pub(crate) struct Anchor(Str);

impl Anchor {
    const TERMS: usize = 3;
    const TERM_BYTES: usize = 60;
    const SEPARATOR: char = '\u{1f}';

    pub fn new<'a>(intent: Intent, terms: impl IntoIterator<Item = &'a str>) -> Self {
        let mut kept = SmallVec::<[&str; Self::TERMS]>::new();
        for term in terms {
            let fits = (1..=Self::TERM_BYTES).contains(&term.len()) && !term.contains(Self::SEPARATOR);
            if fits && kept.len() < Self::TERMS && !kept.contains(&term) {
                kept.push(term);
            }
        }
        let mut packed = Str::default();
        for (index, term) in kept.into_iter().enumerate() {
            packed.push(match intent {
                _ if index > 0 => Self::SEPARATOR,
                Intent::Question => '?',
                Intent::Command => '!',
                Intent::Statement => '.',
            });
            packed.push_str(term);
        }
        Self(packed)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn intent(&self) -> Intent {
        match self.0.as_bytes().first() {
            Some(b'?') => Intent::Question,
            Some(b'!') => Intent::Command,
            _ => Intent::Statement,
        }
    }

    pub fn terms(&self) -> impl Iterator<Item = &str> {
        self.0.get(1..).into_iter().flat_map(|terms| terms.split(Self::SEPARATOR))
    }
}

impl Session {
    pub fn new(id: &str, now: i64) -> Self {
        Self { id: id.into(), touched: now, ..Self::default() }
    }

    /// Stands for the session in the profile and the markers, which outlive it.
    pub(super) fn tag(id: &str) -> u32 {
        digest(&[id]) as u32
    }

    pub fn has_lapsed(&self, now: i64, retention: Retention) -> bool {
        retention.idle.is_some_and(|idle| now.saturating_sub(self.touched) > idle)
    }

    pub fn is_new(&self) -> bool {
        self.log.is_empty() && self.ledger.is_empty()
    }

    /// Whether the log still starts at the first turn.
    pub fn is_whole(&self) -> bool {
        self.log.iter().filter(|step| step.is_turn()).count() == self.turn as usize
    }

    /// Where the log has this message already: under its id, or as the turn that `prepare` has just read.
    pub fn find(&self, heard: &Heard) -> Option<usize> {
        if heard.id != 0
            && let Some(index) = self.log.iter().rposition(|step| (step.id, step.role()) == (heard.id, heard.role))
        {
            return Some(index);
        }
        let last = self.log.last().filter(|step| (step.role(), step.print) == (heard.role, heard.print))?;
        let is_same = (last.id == 0 || heard.id == 0) && (heard.role == Role::Assistant || self.frozen().is_some());
        is_same.then_some(self.log.len() - 1)
    }

    pub fn window(&self) -> Option<Window> {
        self.extras.as_ref()?.window
    }

    pub fn frozen(&self) -> Option<&Frozen> {
        self.extras.as_ref()?.frozen.as_ref()
    }

    pub fn freeze(&mut self, frozen: Frozen, window: Window) {
        let extras = self.extras.get_or_insert_default();
        (extras.frozen, extras.window) = (Some(frozen), Some(window));
    }

    pub(super) fn thaw(&mut self) {
        if let Some(extras) = &mut self.extras {
            extras.frozen = None;
        }
    }

    pub(super) fn last_turn(&self) -> Option<usize> {
        self.log.iter().rposition(Step::is_turn)
    }
}

impl UserState {
    /// The session, unless it has lapsed.
    pub fn session(&self, id: &str, now: i64, retention: Retention) -> Option<&Session> {
        self.sessions.iter().find(|session| *session.id == *id && !session.has_lapsed(now, retention))
    }

    /// Whether there is nothing to store.
    pub fn is_empty(&self) -> bool {
        self.sessions.is_empty() && self.lasting.as_ref().is_none_or(|lasting| lasting.is_empty())
    }

    pub fn has_pending(&self) -> bool {
        self.lasting.as_ref().is_some_and(|lasting| !lasting.pending.is_empty())
    }

    /// Whether anything was forgotten that resent history could still teach.
    pub fn has_markers(&self) -> bool {
        self.lasting.as_ref().is_some_and(|lasting| !lasting.markers.is_empty())
    }

    /// The Unix time after which nothing is left of it, if there is one.
    pub fn expires_at(&self, retention: Retention) -> Option<i64> {
        let mut end = match self.lasting.as_deref() {
            Some(lasting) if !lasting.profile.is_empty() || !lasting.pending.is_empty() => return None,
            Some(lasting) if !lasting.markers.is_empty() => lasting.markers.at.saturating_add(retention.markers),
            _ => 0,
        };
        for session in &self.sessions {
            end = end.max(session.touched.saturating_add(retention.idle?));
        }
        Some(end)
    }

    /// Drops the sessions and the markers whose time is up.
    pub fn lapse(&mut self, now: i64, retention: Retention) {
        while let Some(index) = self.sessions.iter().position(|session| session.has_lapsed(now, retention)) {
            self.close(index);
        }
        if let Some(lasting) = &mut self.lasting
            && !lasting.markers.is_empty()
            && now.saturating_sub(lasting.markers.at) > retention.markers
        {
            lasting.markers = Markers::default();
        }
    }

    /// Drops the session that has been idle longest.
    pub fn evict(&mut self) {
        if let Some(index) = (0..self.sessions.len()).min_by_key(|&index| self.sessions[index].touched) {
            self.close(index);
        }
    }

    pub(super) fn close(&mut self, index: usize) {
        let session = self.sessions.remove(index);
        if let Some(lasting) = &mut self.lasting {
            session.log.iter().for_each(|step| lasting.profile.release(step.stamp));
        }
    }

    pub(super) fn profile(&self) -> &Ledger {
        static EMPTY: Ledger = Ledger::new();
        self.lasting.as_ref().map_or(&EMPTY, |lasting| &lasting.profile)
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
        self.profile.is_empty() && self.pending.is_empty() && self.markers.is_empty()
    }
}
