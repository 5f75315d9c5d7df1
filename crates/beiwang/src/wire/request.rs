//! Finds the turns in a request. The three providers' shapes never clash, so none has to be named.

use std::borrow::Cow;

use super::block::{Spelling, any_block, block_text, is_tool_result};
use super::node::items;
use super::thinking::is_signed;
use super::{Key, Node, SignedThinking, without_reasoning};
use crate::{Error, ErrorKind, Result};

pub(super) const MAX_MESSAGES: usize = 100_000;

/// What a message is to the conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    System,
    User,
    Assistant,
    /// Anthropic's tool results, which travel in a user message.
    ToolResults,
    /// Tool messages, reasoning, calls and their outputs, and whatever is invented next.
    Other,
}

impl Part {
    pub(super) fn of<N: Node>(message: &N) -> Self {
        // LangChain's messages have a `type` in place of a role.
        let role = message.get(Key::Role).or_else(|| message.get(Key::Type));
        match role.as_ref().and_then(N::text).as_deref() {
            Some("user" | "human") if any_block(message, is_tool_result) => Self::ToolResults,
            Some("user" | "human" | "HumanMessageChunk") => Self::User,
            Some("assistant" | "ai" | "AIMessageChunk") => Self::Assistant,
            Some("system" | "developer") => Self::System,
            _ => Self::Other,
        }
    }
}

/// A list of messages, or a request body that holds one.
#[derive(Debug)]
pub(crate) struct Request<N> {
    pub(super) root: N,
    /// The body's field that holds the messages, unless the root is the list itself.
    pub(super) field: Option<Key>,
    /// A list, or the lone string that Responses takes for one user message.
    pub(super) messages: N,
    pub(super) len: usize,
    /// The user message that opened the current turn.
    pub newest: Option<usize>,
    signs_history: bool,
}

impl<N: Node> Request<N> {
    pub fn read(root: N, thinking: SignedThinking) -> Result<Self> {
        let (field, messages) = match root.length() {
            Some(_) => (None, root.clone()),
            None => [Key::Messages, Key::Input]
                .into_iter()
                .find_map(|key| Some((Some(key), root.get(key)?)))
                .ok_or_else(|| invalid("expected a list of messages, or a request with `messages` or `input`"))?,
        };
        let model = root.get(Key::Model);
        let signs_history = thinking.covers_history(model.as_ref().and_then(N::text).as_deref());
        let mut request = Self { root, field, messages, len: 1, newest: Some(0), signs_history };
        if request.lone_text().is_none() {
            request.len = request.messages.length().ok_or_else(|| invalid("the messages are not a list"))?;
            if request.len > MAX_MESSAGES {
                let message = format!("a request of {} messages is past the limit of {MAX_MESSAGES}", request.len);
                return Err(Error::new(ErrorKind::TooLarge, message));
            }
            request.newest = request.find_newest()?;
        }
        Ok(request)
    }

    /// Anthropic merges a user message into the tool results before it, so their round is still open. If that
    /// round is signed, its turn goes on, and the message is read once the turn is over.
    fn find_newest(&self) -> Result<Option<usize>> {
        let (mut newest, mut in_round) = (None, false);
        for index in (0..self.len).rev() {
            let message = self.message(index)?;
            match Part::of(&message) {
                Part::User => {
                    if !message.get(Key::Content).is_some_and(|c| c.length().is_some() || c.text().is_some()) {
                        return Err(invalid(format!("message {index}: `content` is not a string or a list")));
                    }
                    (newest, in_round) = (newest.or(Some(index)), false);
                }
                Part::ToolResults => in_round = true,
                _ if newest.is_some() && !in_round => break,
                Part::Assistant if any_block(&message, |block| self.seals(block)) => newest = None,
                Part::Other if message.get(Key::Role).is_none() && message.fields().is_none() => {
                    return Err(invalid(format!("message {index} is not an object")));
                }
                _ => {}
            }
        }
        Ok(newest)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub(super) fn lone_text(&self) -> Option<Cow<'_, str>> {
        if self.field == Some(Key::Input) { self.messages.text() } else { None }
    }

    pub(super) fn message(&self, index: usize) -> Result<N> {
        self.messages.item(index).ok_or_else(|| invalid("the list of messages changed while it was being read"))
    }

    pub fn part(&self, index: usize) -> Part {
        match (index < self.len).then(|| self.messages.item(index)).flatten().as_ref().map(Part::of) {
            Some(Part::User) if Some(index) > self.newest => Part::Other,
            Some(part) => part,
            None if index == 0 && self.lone_text().is_some() => Part::User,
            None => Part::Other,
        }
    }

    /// A message's own words: its text blocks, and nothing of its documents, tools or thinking.
    pub fn words(&self, index: usize) -> String {
        let text = self.text(index);
        if self.part(index) == Part::Assistant { without_reasoning(&text).into_owned() } else { text }
    }

    /// Who said a message, where a group chat names its speakers.
    pub fn speaker(&self, index: usize) -> Option<String> {
        let name = self.messages.item(index)?.get(Key::Name)?;
        Some(name.text()?.trim().to_owned()).filter(|name| !name.is_empty())
    }

    fn text(&self, index: usize) -> String {
        let content = self.messages.item(index).and_then(|message| message.get(Key::Content));
        let Some(content) = content else { return self.lone_text().unwrap_or_default().into_owned() };
        if let Some(text) = content.text() {
            return text.into_owned();
        }
        let texts: Vec<N> = items(&content).filter_map(|block| block_text(&block)).collect();
        texts.iter().filter_map(N::text).collect::<Vec<_>>().join("\n")
    }

    /// Whether the current turn has thinking whose signature covers its memorandum.
    pub fn is_sealed(&self) -> bool {
        let round = self.newest.map_or(0..0, |newest| newest + 1..self.len);
        round
            .filter_map(|index| self.messages.item(index))
            .any(|message| any_block(&message, |block| self.seals(block)))
    }

    /// Whether a signed tool round may follow. A bare list does not say which model or tools it goes with.
    pub fn may_be_sealed(&self) -> bool {
        self.signs_history && (self.field.is_none() || self.option(Key::Tools).is_some())
    }

    /// Whether the provider holds the history, so that these messages are all new.
    pub fn is_continuation(&self) -> bool {
        self.continues().is_some() || self.option(Key::Conversation).is_some()
    }

    /// The id of the response that this request carries on from.
    pub fn continues(&self) -> Option<N> {
        self.option(Key::PreviousResponseId).or_else(|| self.option(Key::Thread)?.get(Key::PreviousMessageId))
    }

    /// A field of the body.
    pub(super) fn option(&self, key: Key) -> Option<N> {
        self.field.and_then(|_| self.root.get(key))
    }

    /// How a new text block is written beside those of this message.
    pub(super) fn spelling(&self, message: &N) -> Spelling {
        if self.field == Some(Key::Input) { Spelling::InputText } else { Spelling::of(message) }
    }

    /// Whether a block is thinking whose signature covers the messages before it.
    pub(super) fn seals(&self, block: &N) -> bool {
        self.signs_history && is_signed(block)
    }
}

pub(super) fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidInput, message)
}
