//! What a message loses before it is sent: stale signed thinking and, on request, identifiers.

use super::node::items;
use super::redactable::is_redacted;
use super::{Edit, Key, Node, Request};
use crate::Result;

/// Takes a message's index and a text of it. Gives the text without its identifiers, or `None` if it has none.
pub(crate) type Redact<'a> = &'a dyn Fn(usize, &str) -> Result<Option<String>>;

/// The message as it will be sent, or `None` if nothing is left of it.
///
/// The signature on thinking covers the memorandum of its own turn, which has since moved on. So a
/// completed turn always loses it, whether or not there is a memorandum now.
pub(super) fn clean<N: Node>(request: &Request<N>, index: usize, redact: Option<Redact>) -> Result<Option<Edit<N>>> {
    let (message, completed) = (request.message(index)?, Some(index) < request.newest);
    let redact = if redact.is_some() && is_redacted(&message, index, completed)? { redact } else { None };
    let Some(content) = message.get(Key::Content) else { return Ok(Some(Edit::Keep(message))) };
    let is_stale = |block: &N| completed && request.seals(block);
    if redact.is_none() && !items(&content).any(|block| is_stale(&block)) {
        return Ok(Some(Edit::Keep(message)));
    }
    let redacted = |text: Option<N>| match (redact, text.as_ref().and_then(N::text)) {
        (Some(redact), Some(text)) => Ok(redact(index, &text)?.map(Edit::Text)),
        _ => Ok(None),
    };
    let message = Edit::Keep(message);
    let Some(length) = content.length() else {
        return Ok(Some(match redacted(Some(content))? {
            Some(text) => message.with(Key::Content, text),
            None => message,
        }));
    };
    let mut blocks = Vec::with_capacity(length);
    for block in items(&content).filter(|block| !is_stale(block)) {
        blocks.push(match redacted(block.get(Key::Text).or_else(|| Some(block.clone())))? {
            Some(text) if block.text().is_some() => text,
            Some(text) => Edit::Keep(block).with(Key::Text, text),
            None => Edit::Keep(block),
        });
    }
    if blocks.len() == length && blocks.iter().all(|block| matches!(block, Edit::Keep(_))) {
        return Ok(Some(message));
    }
    let has_calls = || message.get(Key::ToolCalls).is_some_and(|calls| !calls.into_items().is_empty());
    Ok((!blocks.is_empty() || has_calls()).then(|| message.with(Key::Content, Edit::List(blocks))))
}
