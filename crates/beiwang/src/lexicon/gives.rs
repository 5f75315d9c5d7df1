//! What a rule gives when it matches.

use serde::Deserialize;

use super::slot::FactSpec;
use super::{Signal, StateSpec};
use crate::{Effect, Group, Scope, Str};

#[derive(Debug)]
pub(crate) enum Gives {
    Instruction(InstructionSpec),
    Forget(ForgetSpec),
    Fact(FactSpec),
    Voice(Signal),
    State(StateSpec),
}

/// `value`, `text` and `slot` are templates, in which `{name}` stands for a capture.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct InstructionSpec {
    pub group: Group,
    /// The capture `value`, when unset.
    pub value: Option<Str>,
    /// The line for the model, where the group's own wording does not fit.
    pub text: Option<Str>,
    pub slot: Option<Str>,
    /// Set when the pattern itself says so; otherwise the words around the match decide.
    pub effect: Option<Effect>,
    #[serde(default)]
    pub needs: Needs,
    /// Whether it answers a conflict: 以英文为准.
    #[serde(default)]
    pub settles: bool,
}

/// What it takes, beyond the pattern, for words to count as an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Needs {
    /// They can only be about replies: 用中文回答.
    #[default]
    Nothing,
    /// They are not part of some other story: 用表格.
    Context,
    /// Something shows that they are meant for the assistant: 以后, 你, 回答.
    Address,
    /// They are banned, allowed, or demanded for good; said bare they would be a task: 举个例子.
    Standing,
    /// They are banned, or their ban is lifted.
    Ban,
    /// As `Standing`, and the message says outright that it is about replies.
    Replies,
    /// They stand anywhere inside a task, and hold for that task: 800字.
    Task,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ForgetSpec {
    pub scope: Scope,
    #[serde(default)]
    pub whole_user: bool,
    #[serde(default)]
    pub previous: bool,
}

impl Gives {
    /// The captures that the pattern must have.
    pub(super) fn captures(&self) -> Vec<&str> {
        match self {
            Self::Instruction(spec) => {
                let templates = [Some(spec.value()), spec.text.as_deref(), spec.slot.as_deref()];
                templates.into_iter().flatten().flat_map(template_parts).filter_map(|(_, name)| name).collect()
            }
            Self::Forget(ForgetSpec { scope: Scope::Matching, .. }) => vec!["target"],
            Self::Forget(_) | Self::Fact(_) | Self::Voice(_) | Self::State(_) => Vec::new(),
        }
    }
}

impl InstructionSpec {
    pub fn value(&self) -> &str {
        self.value.as_deref().unwrap_or("{value}")
    }
}

/// Each stretch of fixed words in `template`, with the name in braces that follows it.
pub(crate) fn template_parts(template: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    template.split_inclusive('}').map(|part| {
        let named = part.strip_suffix('}').and_then(|part| part.rsplit_once('{'));
        named.map_or((part, None), |(words, name)| (words, Some(name)))
    })
}
