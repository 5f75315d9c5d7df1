//! The messages of one file, one at a time.
//!
//! A file is a series of JSON values: a message, an array of messages, or an object with `messages`.

use std::io::BufRead;

use serde::Deserialize;
use serde_json::Value;

use super::message::{Context, Message, Object};
use super::source::Source;
use crate::failure::{Failure, Result};

pub struct Log {
    source: Source,
    plain: bool,
    /// The line on which the record now being read starts.
    line: usize,
    /// How many conversations have been given a name, in this file and those before it.
    pub named: usize,
    /// Holds for messages that stand alone or in an array, once one of them needs a session.
    unnamed_session: Option<String>,
    /// The line of the `[` whose elements are being read.
    array: Option<usize>,
    conversation: Option<Conversation>,
}

struct Conversation {
    context: Context,
    messages: std::vec::IntoIter<Value>,
    read: usize,
}

impl Log {
    pub fn new(source: Source, plain: bool, named: usize) -> Self {
        Self { source, plain, line: 1, named, unnamed_session: None, array: None, conversation: None }
    }

    /// The next message. It always has a session.
    pub fn next(&mut self) -> Result<Option<Message>> {
        let mut message = if self.plain { self.next_line()? } else { self.next_json()? };
        if let Some(Message { context: Context { session: session @ None, .. }, .. }) = &mut message {
            *session = Some(self.unnamed_session.get_or_insert_with(|| name(&mut self.named)).clone());
        }
        Ok(message)
    }

    pub fn file(&self) -> &str {
        self.source.name()
    }

    /// Where in the file the last message stood.
    pub fn position(&self) -> String {
        match &self.conversation {
            Some(conversation) => format!("line {}, message {}", self.line, conversation.read),
            None => format!("line {}", self.line),
        }
    }

    pub fn place(&self) -> String {
        format!("{}, {}", self.file(), self.position())
    }

    pub fn is_drained(&self) -> bool {
        self.source.is_drained() && self.conversation.as_ref().is_none_or(|open| open.messages.len() == 0)
    }

    fn next_line(&mut self) -> Result<Option<Message>> {
        if self.source.peek_record()?.is_none() {
            return Ok(None);
        }
        self.line = self.source.line();
        let mut text = self.source.read_to_line_end().map_err(|error| self.bad(error))?;
        text.truncate(text.trim_end().len());
        Ok(Some(Message::plain(text, Context::default())))
    }

    fn next_json(&mut self) -> Result<Option<Message>> {
        loop {
            if let Some(conversation) = &mut self.conversation {
                if let Some(value) = conversation.messages.next() {
                    conversation.read += 1;
                    let message = match value {
                        Value::Object(object) => Message::read(object, &conversation.context),
                        _ => Err("a message must be a JSON object".to_owned()),
                    };
                    return message.map(Some).map_err(|cause| self.bad(cause));
                }
                self.conversation = None;
            }
            let Some(mut object) = self.next_object()? else {
                return Ok(None);
            };
            let messages = match object.remove("messages") {
                Some(Value::Array(messages)) => messages.into_iter(),
                None | Some(Value::Null) => {
                    return Message::read(object, &Context::default()).map(Some).map_err(|cause| self.bad(cause));
                }
                Some(_) => return Err(self.bad(r#""messages" must be a list"#)),
            };
            let mut context = Context::read(&mut object, &Context::default()).map_err(|cause| self.bad(cause))?;
            context.session.get_or_insert_with(|| name(&mut self.named));
            self.conversation = Some(Conversation { context, messages, read: 0 });
        }
    }

    /// Steps over the marks of an array by hand, so that an array of any length streams.
    fn next_object(&mut self) -> Result<Option<Object>> {
        loop {
            let first = self.source.peek_record()?;
            self.line = self.source.line();
            match (first, self.array) {
                (Some(b'{'), _) => break,
                (Some(b'['), None) => (self.array, self.unnamed_session) = (Some(self.line), None),
                (Some(b']'), Some(_)) => (self.array, self.unnamed_session) = (None, None),
                (Some(b','), _) => {}
                (None, None) => return Ok(None),
                (None, Some(line)) => return Err(self.source.failure(line, "this array is never closed")),
                (Some(b'`'), _) => return Err(self.bad("a Markdown fence is not JSON; delete it")),
                (Some(b'#' | b'/'), _) => return Err(self.bad("JSON has no comments; for plain text, use --plain")),
                (Some(_), _) => {
                    return Err(self.bad("not a JSON object; for plain text, a message a line, use --plain"));
                }
            }
            self.source.consume(1);
        }
        let object = Object::deserialize(&mut serde_json::Deserializer::from_reader(&mut self.source));
        object.map(Some).map_err(|error| self.bad_json(error))
    }

    fn bad_json(&self, error: serde_json::Error) -> Failure {
        if error.is_io() {
            return self.source.failure(self.source.line(), std::io::Error::from(error));
        }
        // The parser counts from the start of the object, and not of the file.
        let described = error.to_string();
        let cause = described.rsplit_once(" at line ").map_or(described.as_str(), |(cause, _)| cause);
        match error.line() {
            _ if error.is_eof() => self.bad("bad JSON: the object is never closed"),
            0 | 1 => self.bad(format_args!("bad JSON: {cause}, {} bytes into the object", error.column())),
            2 if error.column() == 0 => self.bad("bad JSON: the line ends in the middle of a value"),
            line => self.bad(format_args!("bad JSON: {cause}, noticed on line {}", self.line + line - 1)),
        }
    }

    fn bad(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::new(crate::failure::Exit::Input, cause).at(self.place())
    }
}

fn name(named: &mut usize) -> String {
    *named += 1;
    format!("conversation-{named}")
}
