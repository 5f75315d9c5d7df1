//! What one message says. These types serialise to the JSON of `beiwang extract --jsonl`.

mod asked;
mod context;
mod derived;
mod ending;
mod entity;
mod fact;
mod instruction;
mod note;
mod pii;
mod query;
mod role;
mod wording;

use serde::{Deserialize, Serialize};

use crate::Str;
pub(crate) use asked::Asked;
pub(crate) use context::Context;
pub(crate) use derived::Derived;
pub(crate) use ending::{Ending, Reach, Telling};
pub(crate) use entity::{Bounds, Grain, Period, Phrasing, Value};
pub use entity::{Entity, EntityKind};
pub use fact::Fact;
pub(crate) use fact::{
    AGE, Change, Line, MAX_LINE_CHARS, MEDICATION, NAME, NEED, REMIND, Revision, SPEAKER, Sensitivity, Traits,
};
pub(crate) use instruction::Which;
pub use instruction::{Effect, Forget, Group, Instruction, Scope};
pub use note::Note;
pub use pii::{Pii, PiiKind};
pub(crate) use query::{Query, QueryPart, QueryWord};
pub use role::Role;
pub(crate) use wording::{Piece, Wording};

/// Everything that was understood of one message.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Analysis {
    /// The text, with a placeholder for each personal identifier.
    pub redacted: String,
    /// The kinds and places of the identifiers that were dropped.
    pub pii: Vec<Pii>,
    /// People, organisations, places, references, times and amounts, in order.
    pub entities: Vec<Entity>,
    /// What is stated, wanted, planned or asked for.
    pub facts: Vec<Fact>,
    /// How the assistant is told to reply.
    pub instructions: Vec<Instruction>,
    /// The sentences that would be kept in the user's own words.
    pub notes: Vec<Note>,
    /// Who the user is, what they study and what they need.
    pub topics: Vec<Topic>,
    /// A request to forget something.
    pub forget: Option<Forget>,
    /// What may be a request to forget. It erases nothing, and nothing of its message is kept.
    #[serde(skip)]
    pub(crate) doubtful_forget: Option<Forget>,
    /// Whether it says that the message before it was a joke.
    #[serde(skip)]
    pub(crate) retracts: bool,
    /// Whether the message asks, orders or tells.
    pub intent: Intent,
    /// Facts about a 他 or 她 whom only an earlier message names. Their lines start with 用户他 or 用户她.
    #[serde(skip)]
    pub(crate) unbound: Vec<Fact>,
    #[serde(skip)]
    pub(crate) endings: Vec<Ending>,
    /// Whom the talk turns out to have been about: 我是帮我外婆问的.
    #[serde(skip)]
    pub(crate) revealed: Option<Str>,
    /// Those whom it brings in and names, of whose kind another may be known: the 猫 of 又养了一只猫叫花花.
    #[serde(skip)]
    pub(crate) newcomers: Vec<Str>,
    /// Whether the user says that their last message was a slip.
    #[serde(skip)]
    pub(crate) owns_a_slip: bool,
    /// Whether the message has a 我, in any part.
    #[serde(skip)]
    pub(crate) says_i: bool,
    /// The item of each fact that its people are at odds with, and whether that fact is a denial.
    #[serde(skip)]
    pub(crate) belied: Vec<(Str, bool)>,
    /// The index of a fact that is said in place of an earlier one.
    #[serde(skip)]
    pub(crate) revision: Option<(Revision, usize)>,
    #[serde(skip)]
    pub(crate) focus: Focus,
    #[serde(skip)]
    pub(crate) query: Query,
    /// The context in which the next message is read.
    #[serde(skip)]
    pub(crate) context: Context,
}

/// What a message is about, for recall and for the anchor line.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Focus {
    /// Its key terms in the user's words, in order: 牛顿第二定律, 公式.
    pub keywords: Vec<Str>,
    /// The slots that its words point at: 住哪 points at the residence, 药 at the drugs.
    pub slots: Vec<Str>,
    /// The first and the last day of the first time that it names.
    pub days: Option<[jiff::civil::Date; 2]>,
    /// Whether it points back at the turn before: 继续, 按上次说的.
    pub points_back: bool,
}

/// A half-open range of code points in the caller's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Span(u32, u32);

impl Span {
    pub(crate) fn new(start: u32, end: u32) -> Self {
        Self(start, end)
    }

    /// The first code point.
    pub fn start(self) -> usize {
        self.0 as usize
    }

    /// The code point after the last.
    pub fn end(self) -> usize {
        self.1 as usize
    }
}

/// A tagged phrase for the topic summary, such as `[学科]牛顿力学`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Topic {
    pub(crate) tag: Str,
    pub(crate) text: Str,
}

impl Topic {
    /// 身份, 学科 or 需求, or a tag from a pack of your own.
    pub fn tag(&self) -> &str {
        &self.tag
    }

    /// The phrase, in the user's words.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// What a message does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Intent {
    /// It asks.
    Question,
    /// It orders or requests.
    Command,
    /// It tells.
    #[default]
    Statement,
}
