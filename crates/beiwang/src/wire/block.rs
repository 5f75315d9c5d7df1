//! The blocks of a message's content, as each provider spells them.

use super::node::{field_is, items};
use super::{Edit, Key, Node};

/// How the text blocks of a request are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    /// Anthropic, OpenAI Chat and LangChain.
    Text,
    /// OpenAI Responses.
    InputText,
    /// DashScope and Bedrock Converse, whose blocks have no `type`.
    Untyped,
}

impl Spelling {
    pub fn of<N: Node>(message: &N) -> Self {
        let is_input = |kind: &str| matches!(kind, "input_text" | "input_image" | "input_file");
        if any_block(message, |block| field_is(block, Key::Type, is_input)) {
            Self::InputText
        } else if any_block(message, |block| block.text().is_none() && block.get(Key::Type).is_none()) {
            Self::Untyped
        } else {
            Self::Text
        }
    }

    pub fn block<N: Node>(self, text: &str) -> Edit<N> {
        match self {
            Self::Text => Edit::object([(Key::Type, "text"), (Key::Text, text)]),
            Self::InputText => Edit::object([(Key::Type, "input_text"), (Key::Text, text)]),
            Self::Untyped => Edit::object([(Key::Text, text)]),
        }
    }
}

pub(super) fn any_block<N: Node>(message: &N, test: impl Fn(&N) -> bool) -> bool {
    message.get(Key::Content).is_some_and(|content| items(&content).any(|block| test(&block)))
}

pub(super) fn is_tool_result<N: Node>(block: &N) -> bool {
    field_is(block, Key::Type, |kind| kind == "tool_result") || block.get(Key::ToolResult).is_some()
}

/// The string in a text block. LangChain lets a bare string stand for one.
pub(super) fn block_text<N: Node>(block: &N) -> Option<N> {
    if block.text().is_some() {
        return Some(block.clone());
    }
    let is_text = |kind: &str| matches!(kind, "text" | "input_text" | "output_text");
    (block.get(Key::Type).is_none() || field_is(block, Key::Type, is_text)).then(|| block.get(Key::Text))?
}
