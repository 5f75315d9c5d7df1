//! A fact while it is still token positions.

use smallvec::SmallVec;

use super::statement::Statement;
use crate::Str;
use crate::parse::grammar::Slot;
use crate::parse::person::Person;
use crate::parse::phrase::Phrase;
use crate::parse::words::Run;

pub(super) type Drafts<'p> = Vec<Draft<'p>>;

/// A part of a line, after its subject.
#[derive(Clone, Debug)]
pub(super) enum Part<'p> {
    /// Words of our own, or of a pack.
    Joint(&'p str),
    /// The user's words.
    Said(Run),
    /// The same with 的 before them, as a thing of the subject's.
    Owned(Run),
    /// What stands between subject and predicate and bears on the truth: times, negators, modals, adverbs.
    Lead,
    /// The frame's verb, or the one that the slot gives for it.
    Verb,
    /// What follows the object and belongs to it.
    Tail,
}

#[derive(Clone, Debug)]
pub(super) struct Draft<'p> {
    pub slot: &'p Slot,
    pub object: Phrase,
    pub negated: bool,
    pub line: SmallVec<[Part<'p>; 6]>,
    /// The words that state it.
    pub tokens: Run,
    /// The action, where it is not the slot's.
    pub action: Option<&'p str>,
    pub attribute: Option<&'p str>,
    /// The slot and the item under which it is kept, where the slot and the object do not give them.
    pub shelf: Option<Str>,
    pub item: Option<Str>,
    /// The new value, where that is the object of the fact: 预约时间改成三点.
    pub goal: Option<Run>,
    /// The name of a pack's rule, or else of the construction.
    pub rule: Option<&'p str>,
    /// It is read from a few words, and does not rest on the frame around them.
    pub is_mention: bool,
    /// Whom it is about, where that is not the subject of the frame.
    pub subject: Option<Person>,
    /// Only an earlier message names its object: 不买了.
    pub awaits_object: bool,
}

impl<'p> Statement<'_, 'p> {
    /// A draft of the whole frame.
    pub fn draft(&self, slot: &'p Slot, object: Phrase, line: impl IntoIterator<Item = Part<'p>>) -> Draft<'p> {
        Draft {
            slot,
            object,
            negated: self.frame.negated(),
            line: line.into_iter().collect(),
            tokens: self.frame.tokens.clone(),
            action: None,
            attribute: None,
            shelf: None,
            item: None,
            goal: None,
            rule: None,
            is_mention: false,
            subject: None,
            awaits_object: false,
        }
    }

    /// A draft of `tokens` alone.
    pub fn mention(
        &self,
        slot: &'p Slot,
        object: Phrase,
        tokens: Run,
        line: impl IntoIterator<Item = Part<'p>>,
    ) -> Draft<'p> {
        Draft { tokens, negated: false, is_mention: true, ..self.draft(slot, object, line) }
    }
}
