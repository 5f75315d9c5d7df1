//! Counts the tokens in the parts of a request.

use super::node::{field_is, items};
use super::{Edit, Key, Node};
use crate::{Error, ErrorKind, Result};

pub(super) const MAX_DEPTH: usize = 128;
/// The role and the separators around a message.
const MESSAGE_TOKENS: usize = 7;
/// An encrypted block stands for fewer tokens than its base64 has groups of four.
const ENCRYPTED_BYTES_A_TOKEN: usize = 4;

/// Counts the tokens in a text.
pub(crate) type Counter<'a> = &'a dyn Fn(&str) -> usize;

/// Refuses a value that lies too deep in its request. A list that holds itself ends here too.
pub fn check_depth(depth: usize) -> Result<()> {
    if depth > MAX_DEPTH {
        return Err(Error::new(ErrorKind::TooLarge, format!("the request is nested more than {MAX_DEPTH} deep")));
    }
    Ok(())
}

/// How a value is shown to the model.
#[derive(Clone, Copy, PartialEq)]
enum Shown {
    /// A message or a content block: only its values.
    Content,
    /// A schema or a tool's input: names and punctuation too.
    Json,
}

/// Gathers the text of one part, so that the counter is called once for it.
pub(super) struct Scale<'a> {
    counter: Counter<'a>,
    media_tokens: usize,
    text: String,
    other_tokens: usize,
}

impl<'a> Scale<'a> {
    pub fn new(counter: Counter<'a>, media_tokens: usize) -> Self {
        Self { counter, media_tokens, text: String::new(), other_tokens: 0 }
    }

    pub fn text(&self, text: &str) -> usize {
        (self.counter)(text)
    }

    pub fn message<N: Node>(&mut self, message: &Edit<N>) -> Result<usize> {
        self.add_edit(message)?;
        Ok(self.read().saturating_add(MESSAGE_TOKENS))
    }

    pub fn json<N: Node>(&mut self, value: &N) -> Result<usize> {
        self.add(value, Shown::Json, 0)?;
        Ok(self.read())
    }

    fn read(&mut self) -> usize {
        let tokens = self.text(&self.text).saturating_add(std::mem::take(&mut self.other_tokens));
        self.text.clear();
        tokens
    }

    fn add_edit<N: Node>(&mut self, edit: &Edit<N>) -> Result<()> {
        match edit {
            Edit::Keep(node) | Edit::Run(node, _) => self.add(node, Shown::Content, 0),
            Edit::Text(text) => {
                self.text.push_str(text);
                Ok(())
            }
            Edit::List(edits) => edits.iter().try_for_each(|edit| self.add_edit(edit)),
            Edit::Object(base, changes) => {
                for (name, value) in base.as_ref().and_then(N::fields).unwrap_or_default() {
                    if changes.iter().all(|(key, _)| key.name() != name) {
                        self.add_field(&name, &value, 0)?;
                    }
                }
                changes.iter().flat_map(|(_, edit)| edit).try_for_each(|edit| self.add_edit(edit))
            }
        }
    }

    fn add<N: Node>(&mut self, node: &N, shown: Shown, depth: usize) -> Result<()> {
        check_depth(depth)?;
        self.other_tokens += usize::from(shown == Shown::Json);
        if let Some(text) = node.text() {
            self.text.push_str(&text);
        } else if node.length().is_some() {
            items(node).try_for_each(|item| self.add(&item, shown, depth + 1))?;
        } else if shown == Shown::Content && is_media(node) {
            self.other_tokens = self.other_tokens.saturating_add(self.media_tokens);
        } else if shown == Shown::Content && field_is(node, Key::Type, |kind| kind == "redacted_thinking") {
            node.fields().unwrap_or_default().iter().for_each(|(_, value)| self.add_encrypted(value));
        } else if let Some(fields) = node.fields() {
            for (name, value) in fields {
                if shown == Shown::Json {
                    self.text.extend([" ", &name, " "]);
                    self.add(&value, shown, depth + 1)?;
                } else {
                    self.add_field(&name, &value, depth + 1)?;
                }
            }
        } else if shown == Shown::Json {
            // A number, a boolean or null.
            self.other_tokens += 3;
        }
        Ok(())
    }

    fn add_field<N: Node>(&mut self, name: &str, value: &N, depth: usize) -> Result<()> {
        match name {
            "role" | "type" | "signature" | "cache_control" | "prompt_cache_breakpoint" => {}
            "encrypted_content" => self.add_encrypted(value),
            "input" => self.add(value, Shown::Json, depth)?,
            _ => self.add(value, Shown::Content, depth)?,
        }
        Ok(())
    }

    fn add_encrypted<N: Node>(&mut self, value: &N) {
        self.other_tokens += value.text().map_or(0, |text| text.len() / ENCRYPTED_BYTES_A_TOKEN);
    }
}

fn is_media<N: Node>(block: &N) -> bool {
    field_is(block, Key::Type, |kind| match kind {
        "document" => !block
            .get(Key::Source)
            .is_some_and(|source| field_is(&source, Key::Type, |k| k == "text" || k == "content")),
        "computer_screenshot" | "image_generation_call" => true,
        _ => matches!(kind.trim_start_matches("input_").trim_end_matches("_url"), "image" | "audio" | "video" | "file"),
    })
}
