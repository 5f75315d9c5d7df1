//! The messages of one file, one at a time.
//!
//! A file is a table, or a series of JSON values: a message, an array of messages, or an object with `messages`.

use std::io::BufRead;

use serde::Deserialize;
use serde_json::Value;

use super::Place;
use super::mapping::Mapping;
use super::message::{Context, Message, Object};
use super::names::fold;
use super::source::Source;
use super::table::Table;
use crate::failure::{Failure, Result};
use crate::terminal;

const NO_TABLE: &str = "A CSV file needs a row of column names; if it has one, use --column content=NAME";

enum Form {
    Plain,
    Json,
    Table(Table),
}

pub struct Log<'a> {
    source: Source,
    form: Form,
    mapping: &'a Mapping,
    /// A name in the first record that we do not read, and that looks like an id's.
    unread_id: Option<String>,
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

impl<'a> Log<'a> {
    pub fn open(mut source: Source, plain: bool, mapping: &'a Mapping, named: usize) -> Result<Self> {
        let form = match source.peek_start()? {
            _ if plain => Form::Plain,
            None | Some(b'{' | b'[' | b'`') => Form::Json,
            Some(first) => {
                let line = source.line();
                let table = Table::open(&mut source, mapping)?;
                Form::Table(table.ok_or_else(|| source.failure(line, format!("{}. {NO_TABLE}", not_json(first))))?)
            }
        };
        let unread_id = if let Form::Table(table) = &form { id_like(table.other_names()) } else { None };
        let (unnamed_session, array, conversation) = (None, None, None);
        Ok(Self { source, form, mapping, unread_id, line: 1, named, unnamed_session, array, conversation })
    }

    /// The next message. It always has a session.
    pub fn next(&mut self) -> Result<Option<Message>> {
        let mut message = match &self.form {
            Form::Plain => self.next_line()?,
            Form::Json => self.next_json()?,
            Form::Table(table) => table.next(&mut self.source, self.mapping)?.map(|(line, message)| {
                self.line = line;
                message
            }),
        };
        if let Some(Message { context: Context { session: session @ None, user, .. }, .. }) = &mut message {
            if let Some(name) = self.unread_id.take().filter(|_| user.is_none()) {
                terminal::warning(&format!(
                    "{} is read as one conversation; if {name:?} tells people apart, add --column user={name}",
                    self.file()
                ));
            }
            *session = Some(self.unnamed_session.get_or_insert_with(|| name(&mut self.named)).clone());
        }
        Ok(message)
    }

    pub fn file(&self) -> &str {
        self.source.name()
    }

    /// Where the last message stood.
    pub fn place(&self) -> Place {
        let is_drained = self.conversation.as_ref().is_none_or(|open| open.messages.len() == 0);
        Place {
            file: self.file().to_owned(),
            line: self.line,
            message: self.conversation.as_ref().map(|conversation| conversation.read),
            is_drained: is_drained && self.source.is_drained(),
        }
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
                        Value::Object(object) => Message::read(&object, self.mapping, &conversation.context),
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
                    if self.unnamed_session.is_none() {
                        self.unread_id = id_like(object.keys().map(String::as_str));
                    }
                    let message = Message::read(&object, self.mapping, &Context::default());
                    return message.map(Some).map_err(|cause| self.bad(cause));
                }
                Some(_) => return Err(self.bad(r#""messages" must be a list"#)),
            };
            let mut context =
                Context::read(&object, self.mapping, &Context::default()).map_err(|cause| self.bad(cause))?;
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
                (Some(first), _) => return Err(self.bad(not_json(first))),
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

fn not_json(first: u8) -> &'static str {
    match first {
        b'`' => "a Markdown fence is no part of a log; delete it",
        b'#' | b'/' => "JSON has no comments; for plain text, use --plain",
        _ => "not a JSON object; for plain text, a message a line, use --plain",
    }
}

fn id_like<'n>(mut names: impl Iterator<Item = &'n str>) -> Option<String> {
    let is_id_like = |name: &str| {
        let is_messages_own = name == "id" || ["message", "msg", "消息", "序"].iter().any(|own| name.starts_with(own));
        !is_messages_own && ["id", "name", "no", "号", "名", "称"].iter().any(|end| name.ends_with(end))
    };
    names.find(|name| is_id_like(&fold(name))).map(|name| name.trim().to_owned())
}
