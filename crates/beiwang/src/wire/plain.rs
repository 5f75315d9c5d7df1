//! Requests held as a list of text messages.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Edit, Key, Node};

/// A chat message of text alone. It serialises to the shape that every provider takes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Message {
    /// `user`, `assistant`, `system`, or any other role, which is passed on unread.
    pub role: String,
    /// The text.
    pub content: String,
}

impl Message {
    /// A message of any role.
    pub fn new(role: impl Into<String>, content: impl Into<String>) -> Self {
        Self { role: role.into(), content: content.into() }
    }

    /// What the user said.
    pub fn user(content: impl Into<String>) -> Self {
        Self::new("user", content)
    }

    /// What the model replied.
    pub fn assistant(content: impl Into<String>) -> Self {
        Self::new("assistant", content)
    }

    /// A system prompt.
    pub fn system(content: impl Into<String>) -> Self {
        Self::new("system", content)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Plain<'a> {
    List(&'a [Message]),
    Message(&'a Message),
    Text(&'a str),
}

impl Node for Plain<'_> {
    fn get(&self, key: Key) -> Option<Self> {
        match (*self, key) {
            (Self::Message(message), Key::Role) => Some(Self::Text(&message.role)),
            (Self::Message(message), Key::Content) => Some(Self::Text(&message.content)),
            _ => None,
        }
    }

    fn text(&self) -> Option<Cow<'_, str>> {
        if let Self::Text(text) = *self { Some(text.into()) } else { None }
    }

    fn number(&self) -> Option<usize> {
        None
    }

    fn length(&self) -> Option<usize> {
        if let Self::List(list) = self { Some(list.len()) } else { None }
    }

    fn item(&self, index: usize) -> Option<Self> {
        if let Self::List(list) = *self { list.get(index).map(Self::Message) } else { None }
    }

    fn fields(&self) -> Option<Vec<(Cow<'_, str>, Self)>> {
        [Key::Role, Key::Content].into_iter().map(|key| Some((key.name().into(), self.get(key)?))).collect()
    }
}

impl Edit<Plain<'_>> {
    pub(crate) fn build(self) -> Vec<Message> {
        let mut messages = Vec::new();
        for edit in self.into_items() {
            if let Self::Run(Plain::List(list), range) = edit {
                messages.extend_from_slice(&list[range]);
            } else {
                let field = |key| edit.get(key).and_then(|value| value.text().map(Cow::into_owned)).unwrap_or_default();
                messages.push(Message { role: field(Key::Role), content: field(Key::Content) });
            }
        }
        messages
    }
}
