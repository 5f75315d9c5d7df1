//! A model's reasoning: signed blocks that cannot be sent again, and tags that are no part of its reply.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::node::field_is;
use super::{Key, Node};

/// What happens to the signed thinking of completed turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SignedThinking {
    /// It is removed, unless the request names a model of another maker than Claude's.
    #[default]
    Auto,
    /// It is removed, as Claude needs: its signature covers a memorandum that has since moved on.
    Strip,
    /// It is sent again, as DeepSeek needs.
    Keep,
}

/// Parts of the names of models whose signatures cover only the thinking. Any other name may be a gateway's for Claude.
const NOT_CLAUDE: [&str; 14] = [
    "deepseek", "doubao", "ernie", "gemini", "glm", "gpt", "hunyuan", "kimi", "longcat", "mimo", "minimax", "moonshot",
    "qwen", "step-",
];

impl SignedThinking {
    /// Whether this model's signatures cover the messages before them.
    pub(super) fn covers_history(self, model: Option<&str>) -> bool {
        match self {
            Self::Auto => model
                .map(str::to_ascii_lowercase)
                .is_none_or(|model| model.contains("claude") || !NOT_CLAUDE.iter().any(|name| model.contains(name))),
            Self::Strip => true,
            Self::Keep => false,
        }
    }
}

pub(super) fn is_signed<N: Node>(block: &N) -> bool {
    field_is(block, Key::Type, |kind| match kind {
        "thinking" => field_is(block, Key::Signature, |signature| !signature.is_empty()),
        _ => kind == "redacted_thinking",
    })
}

const TAGS: [(&str, &str); 2] = [("<think>", "</think>"), ("<thinking>", "</thinking>")];

/// A reply without the reasoning that some servers leave in its text.
///
/// A chat template may have written the opening tag itself, and a reply that ran out of tokens has no closing one.
pub(crate) fn without_reasoning(reply: &str) -> Cow<'_, str> {
    TAGS.iter().fold(Cow::Borrowed(reply), |reply, (open, close)| {
        if !reply.contains(open) && !reply.contains(close) {
            return reply;
        }
        let said = reply.split_inclusive(close).map(|piece| match piece.split_once(open) {
            Some((before, _)) => before,
            None if piece.ends_with(close) => "",
            None => piece,
        });
        said.collect::<String>().trim().to_owned().into()
    })
}
