//! One conversation: its log, its instructions and topics, and where the talk stands.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::ledger::Ledger;
use super::stored::is_default;
use super::{Print, Retention, RowId, Stamp, Step, Tag, Window, digest};
use crate::model::{Asked, Context};
use crate::{Intent, Role, Str};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Session {
    /// Empty when there is no user, since the store's key then names the session.
    pub id: Box<str>,
    /// Unix seconds of the last activity.
    #[serde(skip_serializing_if = "is_default")]
    pub touched: i64,
    /// For how many seconds after it lapses a signed tool round may still take it up.
    #[serde(skip_serializing_if = "is_default")]
    pub grace: u32,
    /// Whether its messages name their speakers. It then lasts as a user's does.
    #[serde(skip_serializing_if = "is_default")]
    pub is_group: bool,
    /// Whether only the fields above have been read from the store.
    #[serde(skip)]
    pub(super) is_unread: bool,
    pub turn: u32,
    /// The stamp of the application's last write to it.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) written: Stamp,
    pub log: Vec<Step>,
    /// The rows that each message of the log wrote to.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) journal: Vec<(Stamp, RowId)>,
    #[serde(rename = "items", skip_serializing_if = "is_default")]
    pub(super) ledger: Ledger,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) anchor: Anchor,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) extras: Option<Box<Extras>>,
}

/// What only some sessions have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Extras {
    #[serde(skip_serializing_if = "is_default")]
    pub window: Option<Window>,
    #[serde(skip_serializing_if = "is_default")]
    pub frozen: Option<Frozen>,
    /// After a merge, each session whose items it has seen, and up to which stamp. Latest first.
    #[serde(skip_serializing_if = "is_default")]
    pub joined: Vec<(Tag, Stamp)>,
    #[serde(skip_serializing_if = "is_default")]
    pub talk: Talk,
    /// The context in which the newest user message was read, for when that is edited.
    #[serde(skip_serializing_if = "is_default")]
    pub before: Context,
}

/// What the messages so far mean for reading the next one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Talk {
    #[serde(skip_serializing_if = "is_default")]
    pub asked: Asked,
    #[serde(skip_serializing_if = "is_default")]
    pub context: Context,
}

/// What `prepare` gave for the newest user message, so that it can give the same again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Frozen {
    pub memorandum: Option<String>,
    pub confirmation: Option<String>,
}

/// The key terms and the intent of the last turn that had any, in one small string.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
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

    #[cfg(any(feature = "redis", feature = "sqlite"))]
    pub(super) fn unread(id: &str, touched: i64, grace: u32, is_group: bool) -> Self {
        Self { grace, is_group, is_unread: true, ..Self::new(id, touched) }
    }

    pub fn tag(id: &str) -> Tag {
        digest(&[id]) as u32
    }

    /// The Unix time after which it has lapsed, if there is one.
    pub fn lapses_at(&self, retention: Retention) -> Option<i64> {
        let idle = if self.id.is_empty() && !self.is_group { retention.idle_alone } else { retention.idle };
        Some(self.touched.saturating_add(idle?))
    }

    /// Whether it is of the kind that lasts for minutes, and not for days.
    pub fn is_brief(&self) -> bool {
        self.id.is_empty() && !self.is_group && self.grace == 0
    }

    pub fn has_lapsed(&self, now: i64, retention: Retention) -> bool {
        self.lapses_at(retention).is_some_and(|end| now > end)
    }

    /// The Unix time after which nothing can take it up again, if there is one.
    pub fn ends_at(&self, retention: Retention) -> Option<i64> {
        Some(self.lapses_at(retention)?.saturating_add(self.grace.into()))
    }

    pub fn is_new(&self) -> bool {
        self.log.is_empty() && self.ledger.is_empty() && self.written == 0
    }

    /// Whether the log still starts at the first turn.
    pub fn is_whole(&self) -> bool {
        self.log.iter().filter(|step| step.is_turn()).count() == self.turn as usize
    }

    /// Where the log has the message with this id.
    pub fn find_id(&self, role: Role, id: Print) -> Option<usize> {
        self.log.iter().rposition(|step| id != 0 && (step.id, step.role()) == (id, role))
    }

    /// The place of the last message, if this one may be that again: a reply, or the turn that `prepare` has just read.
    pub fn last_like(&self, role: Role, id: Print) -> Option<usize> {
        let last = self.log.last().filter(|step| step.role() == role)?;
        let may_be = (last.id == 0 || id == 0) && (role == Role::Assistant || self.frozen().is_some());
        may_be.then_some(self.log.len() - 1)
    }

    /// How the talk stood after the first `kept` messages of the log. Far back, only the open request is known.
    pub fn talk_after(&self, kept: usize) -> Talk {
        let extras = self.extras.as_deref();
        let Some(next) = self.log.get(kept) else { return extras.map(|it| it.talk.clone()).unwrap_or_default() };
        let context = match self.last_turn() {
            Some(turn) if turn == kept => extras.map(|it| it.before.clone()),
            Some(turn) if turn > kept => None,
            _ => extras.map(|it| it.talk.context.clone()),
        };
        Talk { asked: next.asked, context: context.unwrap_or_default() }
    }

    pub(super) fn set_talk(&mut self, talk: Talk, is_turn: bool) {
        if self.extras.is_some() || !is_default(&talk) {
            let extras = self.extras.get_or_insert_default();
            let before = std::mem::replace(&mut extras.talk, talk).context;
            if is_turn {
                extras.before = before;
            }
        }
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

    /// Drops whatever may repeat the words of an item: the anchor, the context and the frozen memorandum.
    pub(super) fn drop_echoes(&mut self) {
        self.anchor = Anchor::default();
        if let Some(extras) = &mut self.extras {
            extras.frozen = None;
            extras.talk.context.forget(|_| true);
            extras.before.forget(|_| true);
        }
    }

    /// Drops them if any holds words that `is_forgotten` picks.
    pub(super) fn forget_echoes(&mut self, is_forgotten: impl Fn(&str) -> bool) {
        let memorandum = self.frozen().and_then(|frozen| frozen.memorandum.as_deref());
        if self.anchor.terms().chain(memorandum).any(&is_forgotten) {
            self.drop_echoes();
        } else {
            self.forget_context(is_forgotten);
        }
    }

    pub(super) fn forget_context(&mut self, is_forgotten: impl Fn(&str) -> bool) {
        if let Some(extras) = &mut self.extras {
            extras.talk.context.forget(&is_forgotten);
            extras.before.forget(&is_forgotten);
        }
    }

    pub fn last_turn(&self) -> Option<usize> {
        self.log.iter().rposition(Step::is_turn)
    }
}
