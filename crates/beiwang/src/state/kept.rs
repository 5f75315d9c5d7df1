//! Remembered items as the caller sees them.

use std::ops::Deref;

use serde::Serialize;

use super::ledger::Head;
use super::user::Held;
use super::{Entry, Key, Moment, Origin, Row, digest};
use crate::model::Sensitivity;
use crate::{Address, Fact, Instruction, Note, Str};

/// A [`Fact`], a [`Note`] or an [`Instruction`] that is remembered, with where it came from.
///
/// It dereferences to the item, so `kept.text()` is the item's line.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Kept{T}"))]
pub struct Kept<T> {
    id: Str,
    #[serde(flatten)]
    item: T,
    count: u32,
    turn: u32,
    role: Origin,
    weight: f64,
    sensitive: Option<Sensitivity>,
    said_at: Option<String>,
    since: Option<String>,
    until: Option<String>,
    source: Option<Box<str>>,
    speaker: Option<Box<str>>,
}

fn id(prefix: char, parts: &[&str]) -> Str {
    compact_str::format_compact!("{prefix}{:012x}", digest(parts) >> 16)
}

pub(super) fn fact_id(key: Key) -> Str {
    let mark = match key {
        Key { declined: true, .. } => "declined",
        Key { aside: true, .. } => "aside",
        _ => "",
    };
    id('f', &[key.subject, key.slot, key.item, mark])
}

pub(super) fn instruction_id(instruction: &Instruction) -> Str {
    let group = crate::render::conflict::group_name(instruction.group);
    id('i', &[group, &instruction.slot, if instruction.once { "once" } else { "" }])
}

pub(super) fn pending_id(fact: &Fact) -> Str {
    id('p', &[&fact.subject, &fact.slot, &fact.item, fact.text()])
}

pub(super) fn note_id(row: &Row) -> Option<Str> {
    row.live_note().map(|note| id('n', &[row.speaker.as_deref().unwrap_or_default(), &note.text]))
}

impl Kept<Fact> {
    pub(super) fn fact(row: &Row, entry: &Entry, weight: f64, has_source: bool) -> Self {
        let time = |at| Moment { at, undated: false, ..row.said }.rfc3339();
        let until = entry.end.as_ref().map(|end| end.at).into_iter().chain(entry.expires).min();
        let kept = Self::said(fact_id(Key::of(&entry.fact)), entry.fact.clone(), row.turn, row.origin, Some(row.said));
        Self {
            count: entry.count.into(),
            sensitive: entry.fact.traits.sensitive,
            since: entry.since.and_then(time).or_else(|| kept.said_at.clone()),
            until: until.and_then(time),
            source: row.note.as_ref().filter(|_| has_source && !entry.clauses().is_empty()).map(|it| it.text.clone()),
            speaker: row.speaker.clone(),
            weight,
            ..kept
        }
    }

    pub(super) fn held(Held { fact, turn, origin, said, .. }: &Held) -> Self {
        Self { sensitive: fact.traits.sensitive, ..Self::said(pending_id(fact), fact.clone(), *turn, *origin, *said) }
    }

    /// When it was first said, in the form of [`said_at`](Self::said_at).
    pub fn since(&self) -> Option<&str> {
        self.since.as_deref()
    }

    /// When it stopped holding, or for a plan or a passing state when it will.
    pub fn until(&self) -> Option<&str> {
        self.until.as_deref()
    }

    /// The sentence that it was read from, for as long as that is kept as a note.
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// Its kind under PIPL article 28, if it has one: `health`, `religion`, `identity`, `finance`,
    /// `movement` or `minor`.
    pub fn sensitive(&self) -> Option<&'static str> {
        self.sensitive.map(Sensitivity::name)
    }
}

impl Kept<Note> {
    pub(crate) fn note(row: &Row) -> Option<Self> {
        let note =
            row.live_note().map(|quote| Note { text: quote.text.clone(), span: quote.span, ..Note::default() })?;
        Some(Self {
            speaker: row.speaker.clone(),
            ..Self::said(note_id(row)?, note, row.turn, row.origin, Some(row.said))
        })
    }
}

impl Kept<Instruction> {
    pub(super) fn instruction(item: Instruction, head: Head) -> Self {
        Self {
            count: head.count.into(),
            ..Self::said(instruction_id(&item), item, head.turn, head.origin, Some(head.said))
        }
    }

    pub(crate) fn pin(item: Instruction) -> Self {
        Self::said(instruction_id(&item), item, 0, Origin::Pin, None)
    }
}

impl<T> Kept<T> {
    fn said(id: Str, item: T, turn: u32, role: Origin, said: Option<Moment>) -> Self {
        let (said_at, since, until) = (said.and_then(Moment::rfc3339), None, None);
        Self {
            id,
            item,
            count: 1,
            turn,
            role,
            weight: 1.0,
            sensitive: None,
            said_at,
            since,
            until,
            source: None,
            speaker: None,
        }
    }

    /// When it was last said, as RFC 3339. It is unknown for a pin, and for history that came with no times.
    pub fn said_at(&self) -> Option<&str> {
        self.said_at.as_deref()
    }

    /// Who said it, in a group.
    pub fn speaker(&self) -> Option<&str> {
        self.speaker.as_deref()
    }

    /// Names the slot that it fills, so it stays the same when the value is corrected, and across
    /// sessions, processes and restores. That of a note names its words.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// How many times it was said.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The turn in which it was last said, counted in the session where that was. Zero for a pin.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// Whose word it rests on.
    pub fn role(&self) -> Origin {
        self.role
    }

    /// 1 when just mentioned. A fact's falls with each turn that does not mention it.
    pub fn weight(&self) -> f64 {
        self.weight
    }
}

impl<T> Deref for Kept<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.item
    }
}

/// A fact that waits for a person's approval, and the conversation that it came from.
///
/// It dereferences to the fact.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Pending {
    #[serde(flatten)]
    pub(super) fact: Kept<Fact>,
    pub(super) namespace: Str,
    pub(super) user: Option<Str>,
    pub(super) session: Str,
}

impl Pending {
    /// The namespace that it is in. The default one is empty.
    pub fn namespace(&self) -> &str {
        &self.namespace
    }

    /// The user that it is about, if the session had one.
    pub fn user(&self) -> Option<&str> {
        self.user.as_deref()
    }

    /// The session that it was said in.
    pub fn session(&self) -> &str {
        &self.session
    }

    /// Where to approve or reject it.
    pub fn address(&self) -> Address<'_> {
        Address {
            namespace: &self.namespace,
            user: self.user(),
            session: Some(self.session()).filter(|id| !id.is_empty()),
        }
    }
}

impl Deref for Pending {
    type Target = Kept<Fact>;

    fn deref(&self) -> &Kept<Fact> {
        &self.fact
    }
}
