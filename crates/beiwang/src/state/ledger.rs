//! The items of a session or a profile, with the recent ones that they replaced.
//!
//! An item's words never change. A message ends some items and adds others, each under that
//! message's stamp, so that undoing the message needs no copy of anything.

use super::item::{self, FactView};
use super::{Origin, Stamp};
use crate::{Fact, Instruction, Topic};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Fact,
    Instruction,
    /// The new side of a conflict that `strict` has not seen settled.
    Proposal,
    Topic,
}

/// Where an item came from, and how it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Head {
    pub kind: Kind,
    pub origin: Origin,
    pub count: u16,
    pub born: Stamp,
    /// Zero while it is live.
    pub ended: Stamp,
    /// The tag of the session that it was said in.
    pub source: u32,
    pub turn: u32,
    /// Its last mention: a turn of the session, or in a profile a turn of the user.
    pub mentioned: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger {
    /// Each with the offset at which its body ends.
    heads: Vec<(Head, u32)>,
    bodies: String,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Item<'a> {
    pub index: usize,
    pub head: Head,
    body: &'a str,
}

impl<'a> Item<'a> {
    pub fn is_live(&self) -> bool {
        self.head.ended == 0
    }

    #[inline]
    pub fn fact(&self) -> FactView<'a> {
        FactView::read(self.body)
    }

    pub fn instruction(&self) -> Instruction {
        item::unpack_instruction(self.body)
    }

    pub fn holds_once(&self) -> bool {
        item::holds_once(self.body)
    }

    pub fn topic(&self) -> Topic {
        item::unpack_topic(self.body)
    }

    /// Whether the two cannot both be live.
    pub fn rivals(&self, other: &Item) -> bool {
        self.head.kind == other.head.kind
            && match self.head.kind {
                Kind::Fact => self.fact().key == other.fact().key,
                Kind::Topic => self.topic().tag == other.topic().tag && self.head.born != other.head.born,
                Kind::Instruction | Kind::Proposal => {
                    let (this, other) = (self.instruction(), other.instruction());
                    this.once == other.once && (this.shares_slot(&other) || this.excludes(&other))
                }
            }
    }
}

impl Ledger {
    pub const fn new() -> Self {
        Self { heads: Vec::new(), bodies: String::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.heads.is_empty()
    }

    pub fn len(&self) -> usize {
        self.heads.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Item<'_> {
        let start = index.checked_sub(1).map_or(0, |before| self.heads[before].1);
        let (head, end) = self.heads[index];
        Item { index, head, body: &self.bodies[start as usize..end as usize] }
    }

    /// Live or not, oldest first.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = Item<'_>> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn live(&self, kind: Kind) -> impl DoubleEndedIterator<Item = Item<'_>> + Clone {
        let wanted = move |&index: &usize| self.heads[index].0.kind == kind && self.heads[index].0.ended == 0;
        (0..self.len()).filter(wanted).map(|index| self.get(index))
    }

    pub fn head_mut(&mut self, index: usize) -> &mut Head {
        &mut self.heads[index].0
    }

    pub fn add_fact(&mut self, head: Head, fact: &Fact) {
        self.push(Head { kind: Kind::Fact, ..head }, &item::pack_fact(fact));
    }

    /// `head` says whether it is in force or only proposed.
    pub fn add_instruction(&mut self, head: Head, instruction: &Instruction) {
        self.push(head, &item::pack_instruction(instruction));
    }

    pub fn add_topic(&mut self, head: Head, topic: &Topic) {
        self.push(Head { kind: Kind::Topic, ..head }, &item::pack_topic(topic));
    }

    /// Adds an item of another ledger.
    pub fn add_copy(&mut self, head: Head, item: &Item) {
        self.push(head, item.body);
    }

    // Exact growth: most sessions are small, and there are very many of them.
    fn push(&mut self, head: Head, body: &str) {
        self.bodies.reserve_exact(body.len());
        self.bodies.push_str(body);
        self.heads.reserve_exact(1);
        self.heads.push((head, self.bodies.len() as u32));
    }

    /// Takes items out altogether, and says how many of them were live.
    pub fn erase(&mut self, mut doomed: impl FnMut(&Item) -> bool) -> usize {
        let Some(first) = self.all().position(|item| doomed(&item)) else { return 0 };
        let mut kept =
            Self { heads: Vec::with_capacity(self.len() - 1), bodies: String::with_capacity(self.bodies.len()) };
        let mut live = 0;
        for item in self.all() {
            if item.index == first || item.index > first && doomed(&item) {
                live += usize::from(item.is_live());
            } else {
                kept.push(item.head, item.body);
            }
        }
        kept.bodies.shrink_to_fit();
        *self = kept;
        live
    }

    /// Drops what `stamp` ended, once that can no longer be undone.
    pub fn release(&mut self, stamp: Stamp) {
        if self.heads.iter().any(|(head, _)| head.ended == stamp) {
            self.erase(|item| item.head.ended == stamp);
        }
    }

    /// Takes back what `stamp` did. An item stays ended where something later has taken its place.
    pub fn undo(&mut self, stamp: Stamp) {
        self.erase(|item| item.head.born == stamp);
        for index in 0..self.len() {
            let item = self.get(index);
            if item.head.ended == stamp && !self.live(item.head.kind).any(|other| other.rivals(&item)) {
                self.head_mut(index).ended = 0;
            }
        }
        self.release(stamp);
    }
}
