//! Remembered items as the caller sees them.

use std::ops::Deref;

use serde::Serialize;

use super::item::Key;
use super::ledger::Head;
use super::{Origin, digest};
use crate::model::Sensitivity;
use crate::{Address, Fact, Instruction, Str};

/// A [`Fact`] or an [`Instruction`] that is remembered, with where it came from.
///
/// It dereferences to the item, so `kept.text()` is the item's line.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Kept<T> {
    id: Str,
    #[serde(flatten)]
    item: T,
    count: u32,
    turn: u32,
    role: Origin,
    weight: f64,
    sensitive: Option<Sensitivity>,
}

fn id(prefix: char, parts: &[&str]) -> Str {
    compact_str::format_compact!("{prefix}{:012x}", digest(parts) >> 16)
}

pub(super) fn fact_id(key: Key) -> Str {
    id('f', &[key.subject, key.slot, key.item, if key.declined { "declined" } else { "" }])
}

pub(super) fn instruction_id(instruction: &Instruction) -> Str {
    let group = super::arbitrate::group_name(instruction.group);
    id('i', &[group, &instruction.slot, if instruction.once { "once" } else { "" }])
}

pub(super) fn pending_id(fact: &Fact) -> Str {
    id('p', &[&fact.subject, &fact.slot, &fact.item, fact.text()])
}

impl Kept<Fact> {
    pub(super) fn fact(item: Fact, head: Head, weight: f64) -> Self {
        let (id, sensitive) = (fact_id(Key::of(&item)), item.traits.sensitive);
        Self { id, item, count: head.count.into(), turn: head.turn, role: head.origin, weight, sensitive }
    }

    pub(super) fn held(item: Fact, turn: u32, role: Origin) -> Self {
        Self { id: pending_id(&item), sensitive: item.traits.sensitive, item, count: 1, turn, role, weight: 1.0 }
    }

    /// Its kind under PIPL article 28, if it has one: `health`, `religion`, `identity`, `finance`,
    /// `movement` or `minor`.
    pub fn sensitive(&self) -> Option<&'static str> {
        self.sensitive.map(Sensitivity::name)
    }
}

impl Kept<Instruction> {
    pub(super) fn instruction(item: Instruction, head: Head) -> Self {
        Self { count: head.count.into(), turn: head.turn, role: head.origin, ..Self::pin(item) }
    }

    pub(crate) fn pin(item: Instruction) -> Self {
        Self { id: instruction_id(&item), item, count: 1, turn: 0, role: Origin::Pin, weight: 1.0, sensitive: None }
    }
}

impl<T> Kept<T> {
    /// Names the slot that it fills, so it stays the same when the value is corrected, and across
    /// sessions, processes and restores.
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
