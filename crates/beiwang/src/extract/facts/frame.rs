//! What the walk through a clause gathers before each predicate.

use smallvec::SmallVec;

use super::draft::{Run, Stance, Who};

/// What marks the topic as the object of the verb to come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Marker {
    #[default]
    None,
    /// 把
    Disposal,
    /// 对
    About,
    /// It stands before the subject: 咖啡我不喝了.
    Fronted,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Frame {
    pub start: usize,
    /// The subject, if this clause names one, and the position after it.
    pub subject: Option<Who>,
    pub after_subject: usize,
    /// The things named before the verb.
    pub topic: Run,
    pub marker: Marker,
    pub stance: Stance,
    pub negators: usize,
    pub values: SmallVec<[usize; 4]>,
    pub passive: bool,
    /// The speaker is on the receiving end: 把我, 给我.
    pub affects_speaker: bool,
    /// It is about how things used to be.
    pub former: bool,
    /// It follows another predicate, and nothing has yet marked it as one of its own.
    pub serial: bool,
}

impl Frame {
    pub fn at(start: usize) -> Self {
        Self { start, after_subject: start, ..Self::default() }
    }

    /// The frame for what follows a predicate that ended before `start`.
    pub fn following(&self, start: usize) -> Self {
        let stance = Stance { requested: self.stance.requested && self.negators == 0, ..Stance::default() };
        Self { subject: self.subject.clone(), stance, serial: true, former: self.former, ..Self::at(start) }
    }

    pub fn negated(&self) -> bool {
        self.negators == 1
    }

    /// Whether something already announces a verb, so that a person named now is not its subject.
    pub fn awaits_verb(&self) -> bool {
        self.stance.modal.is_some() || self.negators > 0 || self.passive
    }

    pub fn extend_topic(&mut self, at: usize) {
        if self.topic.is_empty() || self.topic.end != at {
            self.topic.start = at;
        }
        self.topic.end = at + 1;
    }

    pub fn in_topic(&self, at: usize) -> bool {
        !self.topic.is_empty() && self.topic.end == at
    }
}
