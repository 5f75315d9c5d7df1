//! What the user tells the assistant: how to reply, and what to forget.

use serde::{Deserialize, Serialize};

use super::Span;
use crate::Str;

/// A demand on how the assistant replies.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Instruction {
    pub(crate) group: Group,
    pub(crate) value: Str,
    pub(crate) effect: Effect,
    pub(crate) once: bool,
    pub(crate) text: Str,
    pub(crate) span: Span,
    pub(crate) rule: Str,
    /// The folded slot within the group. It is empty where the group holds one value; for a ban it
    /// is the thing without its verb, so that 可以给代码 lifts 不生成代码.
    #[serde(skip)]
    pub(crate) slot: Str,
    /// Whether it answers a conflict (以英文为准), and so wins even under `strict`.
    #[serde(skip)]
    pub(crate) settles: bool,
    /// Whether it is a change of mind (还是说中文吧), and so ends a lasting one that it would otherwise only hide.
    #[serde(skip)]
    pub(crate) revises: bool,
    /// Whether it follows the user into later sessions: it is marked so (以后, 记住), or is the form of address.
    pub(crate) lasting: bool,
}

/// What an [`Instruction`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Group {
    /// The language of replies.
    Language,
    /// Something that replies must not do.
    Prohibition,
    /// A table, JSON, points.
    OutputFormat,
    /// How long replies are.
    Length,
    /// Tone or level.
    Style,
    /// Who the assistant plays.
    Role,
    /// What to call the user.
    Address,
    /// The subject to stay within.
    Domain,
    /// Any other standing demand.
    Requirement,
}

/// Whether an [`Instruction`] begins or ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Effect {
    /// It comes into force.
    Set,
    /// It no longer holds.
    Lift,
}

impl Instruction {
    /// What it is about.
    pub fn group(&self) -> Group {
        self.group
    }

    /// What is demanded or banned: 中文, 生成代码, 100字以内.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// Whether it is set or lifted.
    pub fn effect(&self) -> Effect {
        self.effect
    }

    /// Whether it holds for this turn only.
    pub fn once(&self) -> bool {
        self.once
    }

    /// Whether it follows the user into later sessions: it is marked so (以后, 每次, 记住), or is the form of address.
    pub fn lasting(&self) -> bool {
        self.lasting
    }

    /// The imperative line that the model would see.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where it was said.
    pub fn span(&self) -> Span {
        self.span
    }

    /// The rule that read it. Rule names may change between releases.
    pub fn rule(&self) -> &str {
        &self.rule
    }

    /// The thing that a ban on a subject keeps out of the talk: 猫 for 别再提我的猫了.
    pub(crate) fn hushed(&self) -> Option<&str> {
        (self.group == Group::Prohibition && self.rule.starts_with("hush")).then_some(&self.slot)
    }

    /// Whether the two speak of the same thing, so that one repeats, replaces or lifts the other.
    pub(crate) fn shares_slot(&self, other: &Self) -> bool {
        self.group == other.group && self.slot == other.slot
    }
}

/// A request to forget.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Forget {
    pub(crate) scope: Scope,
    pub(crate) target: Option<Str>,
    /// Whether it is about the person (关于我的一切) and not just this conversation.
    #[serde(skip)]
    pub(crate) whole_user: bool,
    /// Whether the message meant is the one before (刚才那句).
    #[serde(skip)]
    pub(crate) previous: bool,
    /// The folded content words of each thing in the target: 芒果 and 过敏 for 我对芒果过敏这件事.
    #[serde(skip)]
    pub(crate) terms: Vec<Vec<Str>>,
    pub(crate) span: Span,
    pub(crate) rule: Str,
}

/// Which of the values that a thing has had a request means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Which {
    Any,
    /// The earlier ones, or else the only one that is known: 旧地址.
    Old,
    /// The earlier ones alone: 上一份工作.
    Preceding,
}

/// How much a [`Forget`] request covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Scope {
    /// Everything.
    All,
    /// What matches the target.
    Matching,
    /// The standing instructions.
    Instructions,
    /// One message: this one, or the one before it.
    Message,
}

impl Forget {
    /// How much it covers.
    pub fn scope(&self) -> Scope {
        self.scope
    }

    /// Where the request stands.
    pub fn span(&self) -> Span {
        self.span
    }

    /// The rule that read it.
    pub fn rule(&self) -> &str {
        &self.rule
    }

    /// What to forget, when the scope is [`Scope::Matching`].
    pub fn target(&self) -> Option<&str> {
        self.target.as_deref()
    }
}
