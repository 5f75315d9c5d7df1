//! Instructions and topics, with the recent ones that they replaced.
//!
//! An item's words never change. A message ends some items and adds others, each under that
//! message's stamp, so that undoing the message needs no copy of anything.

use serde::{Deserialize, Serialize};

use super::stored::{self, is_default};
use super::{Moment, Origin, Stamp, Tag};
use crate::{Instruction, Topic};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Body {
    Instruction(#[serde(with = "stored::instruction")] Instruction),
    /// The new side of a conflict that `strict` has not seen settled.
    Proposal(#[serde(with = "stored::instruction")] Instruction),
    Topic(#[serde(with = "stored::StoredTopic")] Topic),
}

/// Where an item came from, and how it stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Head {
    #[serde(rename = "role")]
    pub origin: Origin,
    pub said: Moment,
    pub count: u16,
    pub born: Stamp,
    /// Zero while it is live.
    #[serde(skip_serializing_if = "is_default")]
    pub ended: Stamp,
    /// The session that it was said in.
    pub source: Tag,
    pub turn: u32,
    /// In a group, a hash of who said it.
    #[serde(skip_serializing_if = "is_default")]
    pub speaker: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Item {
    pub body: Body,
    pub head: Head,
}

impl Item {
    pub fn is_live(&self) -> bool {
        self.head.ended == 0
    }

    /// Its instruction, if it is in force and not just proposed.
    pub fn instruction(&self) -> Option<&Instruction> {
        if let Body::Instruction(instruction) = &self.body { Some(instruction) } else { None }
    }

    pub fn proposal(&self) -> Option<&Instruction> {
        if let Body::Proposal(instruction) = &self.body { Some(instruction) } else { None }
    }

    pub fn topic(&self) -> Option<&Topic> {
        if let Body::Topic(topic) = &self.body { Some(topic) } else { None }
    }

    /// Whether the two cannot both be live.
    pub fn rivals(&self, other: &Self) -> bool {
        match (&self.body, &other.body) {
            (Body::Topic(this), Body::Topic(that)) => this.tag == that.tag && self.head.born != other.head.born,
            (Body::Instruction(this), Body::Instruction(that)) | (Body::Proposal(this), Body::Proposal(that)) => {
                this.once == that.once && (this.shares_slot(that) || this.excludes(that))
            }
            _ => false,
        }
    }
}

/// Oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Ledger(pub Vec<Item>);

impl Ledger {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn live(&self) -> impl DoubleEndedIterator<Item = &Item> + Clone {
        self.0.iter().filter(|item| item.is_live())
    }

    pub fn instructions(&self) -> impl DoubleEndedIterator<Item = (Head, &Instruction)> + Clone {
        self.live().filter_map(|item| Some((item.head, item.instruction()?)))
    }

    pub fn topics(&self) -> impl DoubleEndedIterator<Item = &Topic> {
        self.live().filter_map(Item::topic)
    }

    pub fn add(&mut self, head: Head, body: Body) {
        self.0.reserve_exact(1);
        self.0.push(Item { body, head });
    }

    /// Ends the live items that `doomed` picks, and gives them.
    pub fn end(&mut self, stamp: Stamp, mut doomed: impl FnMut(&Item) -> bool) -> Vec<Item> {
        let ended = self.0.iter_mut().filter(|item| item.is_live() && doomed(item)).map(|item| {
            item.head.ended = stamp;
            item.clone()
        });
        ended.collect()
    }

    /// Drops what `stamp` ended, once that can no longer be undone.
    pub fn release(&mut self, stamp: Stamp) {
        self.0.retain(|item| item.head.ended != stamp);
    }

    /// Takes back what `stamp` did. An item stays ended where something later has taken its place.
    pub fn undo(&mut self, stamp: Stamp) {
        self.0.retain(|item| item.head.born != stamp);
        for index in 0..self.0.len() {
            if self.0[index].head.ended == stamp && !self.live().any(|other| other.rivals(&self.0[index])) {
                self.0[index].head.ended = 0;
            }
        }
        self.release(stamp);
    }
}
