//! A fact while it is still token positions.

use std::ops::Range;

use smallvec::SmallVec;

use crate::parse::grammar::SlotId;

/// A run of tokens.
pub(super) type Run = Range<usize>;

/// Whom a fact is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Who {
    Speaker,
    Named(Run),
    /// A relation of the speaker's.
    Kin(usize),
    /// The assistant, or somebody unknown.
    Nobody,
}

/// A noun phrase. Its head is empty in 带早餐的.
#[derive(Clone, Debug, Default)]
pub(super) struct Phrase {
    /// All of it, from its first modifier or number to its head.
    pub words: Run,
    pub head: Run,
}

impl Phrase {
    pub fn bare(head: Run) -> Self {
        Self { words: head.clone(), head }
    }

    pub fn modifiers(&self) -> Run {
        self.words.start..self.head.start
    }
}

/// What stands between a subject and its verb.
#[derive(Clone, Debug, Default)]
pub(super) struct Stance {
    pub negator: Option<usize>,
    pub modal: Option<usize>,
    pub habit: Option<usize>,
    /// 是 stands before it, as the answer to a doubt: 是去南京.
    pub stressed: bool,
    /// The assistant is asked to do it.
    pub requested: bool,
    /// 和老婆, with its conjunction.
    pub company: Run,
    /// 在深圳, with its preposition.
    pub place: Run,
    /// 给妈妈, with its preposition.
    pub beneficiary: Run,
}

/// How a fact's line is put together.
#[derive(Clone, Debug)]
pub(super) enum Shape {
    /// 要购买电脑
    Verbal,
    /// 对花生过敏
    About,
    /// 在深圳上班
    Located,
    /// 的预算是5000元: the owner and the attribute.
    Attribute(Run),
    /// 把空调调到26度: the new value.
    Changed(Run),
    /// These tokens, as they were said.
    Said(Run),
    /// The same, of something that the subject owns.
    Owned(Run),
    /// The same, of something that need not be the subject's: 说快递还没到.
    Reported(Run),
}

#[derive(Clone, Debug)]
pub(super) struct Draft<'l> {
    pub slot: SlotId,
    pub subject: Who,
    pub stance: Stance,
    pub negated: bool,
    pub shape: Shape,
    /// The verb with its complements and aspect.
    pub verb: Run,
    pub object: Phrase,
    /// An attribute that a rule names.
    pub attribute: Option<&'l str>,
    /// An item that a rule names.
    pub item: Option<&'l str>,
    /// The times and amounts that stand outside the object.
    pub values: SmallVec<[usize; 4]>,
    /// The speaker was a subject earlier in its sentence.
    pub follows_speaker: bool,
    pub tokens: Run,
    pub rule: &'l str,
}
