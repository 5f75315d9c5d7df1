//! Which messages are redacted before they are sent, and which cannot be.

use super::node::{field_is, items};
use super::request::invalid;
use super::{Key, Node, Part};
use crate::Result;

/// Parts of the names of the blocks that go as they are: media, documents, tools and markers.
const UNREAD: [&str; 10] =
    ["image", "audio", "video", "file", "document", "tool", "search_result", "upload", "cache", "screenshot"];

/// Whether a message's text is redacted. System prompts, tools' traffic and the open round's replies are not.
///
/// Text in a shape that we do not know is an error, since it would leave unredacted.
pub(super) fn is_redacted<N: Node>(message: &N, index: usize, completed: bool) -> Result<bool> {
    let refuse = |cause: &str| Err(invalid(format!("redact_requests cannot redact message {index}: {cause}")));
    let part = Part::of(message);
    let role = message.get(Key::Role);
    let kind = role.clone().or_else(|| message.get(Key::Type));
    let content = message.get(Key::Content);
    match (part, kind.as_ref().and_then(N::text).as_deref()) {
        (Part::System, _) | (_, Some("tool" | "function" | "reasoning" | "ToolMessageChunk")) => return Ok(false),
        (Part::Assistant, _) if !completed => return Ok(false),
        // A reply may be calls alone, and so may an item of Responses.
        (Part::Assistant, _) | (Part::Other, Some(_))
            if content.is_none() && !speaks(message, part, role.is_some()) =>
        {
            return Ok(false);
        }
        _ => {}
    }
    let Some(content) = content.filter(|content| content.text().is_some() || content.length().is_some()) else {
        return refuse("it has no `content` that is a string or a list");
    };
    // A model's own blocks are too many to know, and only its text blocks repeat the user's words.
    if part != Part::Assistant && !items(&content).all(|block| is_known(&block)) {
        return refuse("it has a block that is not text, media, a document or a tool's");
    }
    Ok(true)
}

/// Whether a message with no `content` has words elsewhere.
fn speaks<N: Node>(message: &N, part: Part, has_role: bool) -> bool {
    let is_words = |name: &str| matches!(name, "text" | "parts" | "data" | "kwargs" | "value" | "message");
    part == Part::Other && has_role || message.fields().into_iter().flatten().any(|(name, _)| is_words(&name))
}

fn is_known<N: Node>(block: &N) -> bool {
    let is_unread = |name: &str| UNREAD.iter().any(|kind| name.contains(kind));
    match (block.get(Key::Text), block.get(Key::Type)) {
        (Some(text), _) => text.text().is_some(),
        (None, Some(_)) => field_is(block, Key::Type, is_unread),
        (None, None) => {
            block.text().is_some() || block.fields().into_iter().flatten().any(|(name, _)| is_unread(&name))
        }
    }
}
