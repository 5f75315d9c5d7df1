//! Moves a cache breakpoint from behind the memorandum, where the next turn cannot read it, to before it.

use super::block::Spelling;
use super::{Edit, Key, Node};

/// Anthropic's marker, which DashScope and OpenRouter also take, and OpenAI's.
pub(super) const MARKERS: [Key; 2] = [Key::CacheControl, Key::PromptCacheBreakpoint];

/// Removes every `key` marker from a message's blocks, and gives the first, whose lifetime is the longest.
pub(super) fn take<N: Node>(message: &mut Edit<N>, key: Key) -> Option<Edit<N>> {
    let mut blocks = message.get(Key::Content)?.into_items();
    let first = blocks.iter().find_map(|block| block.get(key))?;
    for block in blocks.iter_mut().filter(|block| block.get(key).is_some()) {
        block.set(key, None);
    }
    message.set(Key::Content, Some(Edit::List(blocks)));
    Some(first)
}

/// `content` with `marker` on the last block that can carry one. A string becomes a block.
pub(super) fn put<N: Node>(content: Edit<N>, key: Key, marker: &Edit<N>, spelling: Spelling) -> Option<Edit<N>> {
    let block = content.text().map(|text| spelling.block(&text));
    let mut blocks = block.map_or_else(|| content.into_items(), |block| vec![block]);
    let last = blocks.iter_mut().rfind(|block| can_carry(block))?;
    if last.get(key).is_none() {
        last.set(key, Some(marker.clone()));
    }
    Some(Edit::List(blocks))
}

fn can_carry<N: Node>(block: &Edit<N>) -> bool {
    match block.get(Key::Type).as_ref().and_then(Edit::text).as_deref() {
        Some("text" | "input_text") => {
            block.get(Key::Text).is_some_and(|text| text.text().is_some_and(|text| !text.trim().is_empty()))
        }
        Some("image" | "image_url" | "input_image" | "input_file" | "document" | "tool_use" | "tool_result") => true,
        _ => false,
    }
}
