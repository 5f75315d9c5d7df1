//! The fields of a message, in the forms that logs give them.
//!
//! A cause names the field and never quotes it, since a value may be anything that a user typed.

use beiwang::Time;
use serde_json::{Map, Value};

use super::mapping::{Mapping, ambiguous};
use super::names::{self, Field};
use super::time;

pub type Object = Map<String, Value>;
/// A value, and the name that it stands under.
type Named<'a> = (&'a str, &'a Value);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    User,
    Assistant,
    /// A system prompt, a tool call or a tool's result. Its text is never read.
    Machinery,
}

/// Where and when a message belongs. A conversation's fields hold for each message in it.
#[derive(Clone, Debug, Default)]
pub struct Context {
    pub session: Option<String>,
    pub user: Option<String>,
    pub at: Option<Time>,
    /// Who is talking, in a group chat.
    pub member: Option<String>,
}

#[derive(Debug)]
pub struct Message {
    /// Unset when the log does not say.
    pub speaker: Option<Speaker>,
    pub text: String,
    pub context: Context,
}

impl Context {
    pub fn read(object: &Object, mapping: &Mapping, outer: &Self) -> Result<Self, String> {
        let id = |field| find(object, mapping, field)?.map(|found| id(field, found)).transpose();
        Ok(Self {
            session: id(Field::Session)?.or_else(|| outer.session.clone()),
            user: id(Field::User)?.or_else(|| outer.user.clone()),
            at: find(object, mapping, Field::At)?.map(at).transpose()?.or(outer.at),
            member: None,
        })
    }
}

impl Message {
    pub fn plain(text: String, context: Context) -> Self {
        Self { speaker: Some(Speaker::User), text, context }
    }

    pub fn read(object: &Object, mapping: &Mapping, outer: &Context) -> Result<Self, String> {
        let mut context = Context::read(object, mapping, outer)?;
        let (role, member) =
            role_and_member(find(object, mapping, Field::Role)?, find(object, mapping, Field::Speaker)?);
        context.member = member;
        let speaker = match role {
            Some(role) => Some(speaker(mapping, role)?),
            // LangChain's messages have a `type` in place of a role.
            None => (object.get("type").and_then(Value::as_str).and_then(names::speaker))
                .or(object.contains_key("text").then_some(Speaker::User)),
        };
        // OpenAI's `name` beside a user's id is only that user's name.
        if speaker == Some(Speaker::User) && context.user.is_none() && context.member.is_none() {
            context.member =
                object.get("name").and_then(Value::as_str).filter(|name| !name.is_empty()).map(str::to_owned);
        }
        let is_call = object.contains_key("tool_calls") || object.contains_key("function_call");
        let text = match find(object, mapping, Field::Content)? {
            _ if speaker == Some(Speaker::Machinery) => None,
            Some((_, Value::String(text))) => Some(text.clone()),
            Some((_, Value::Number(number))) => Some(number.to_string()),
            Some((_, Value::Array(blocks))) => text_of(blocks),
            Some((_, block @ Value::Object(_))) => text_of(std::slice::from_ref(block)),
            Some((key, _)) => return Err(format!("{key:?} must be a string or a list of content blocks")),
            None if is_call => None,
            None if object.keys().any(|name| mapping.field(name) == Some(Field::Content)) => Some(String::new()),
            None => {
                return Err(r#"there is no "content", "text" or "messages"; name it with --column content=NAME"#.into());
            }
        };
        Ok(match text {
            Some(text) => Self { speaker, text, context },
            None => Self { speaker: Some(Speaker::Machinery), text: String::new(), context },
        })
    }
}

/// A `speaker` is the role in a log that has no other. Beside a role, it names a member of a group.
pub fn role_and_member<'a>(role: Option<Named<'a>>, speaker: Option<Named<'a>>) -> (Option<Named<'a>>, Option<String>) {
    let member = role.and(speaker).and_then(|(_, name)| name.as_str()).filter(|name| names::speaker(name).is_none());
    (role.or(speaker), member.map(str::to_owned))
}

/// A field's name and value. Exports write a missing one as null or as an empty string.
fn find<'a>(object: &'a Object, mapping: &Mapping, field: Field) -> Result<Option<Named<'a>>, String> {
    let is_given =
        |&(name, value): &(&String, &Value)| !value.is_null() && value != "" && mapping.field(name) == Some(field);
    if let Some((name, value)) = field.own_names().iter().filter_map(|&name| object.get_key_value(name)).find(is_given)
    {
        return Ok(Some((name, value)));
    }
    // Under another name, such a value may be something else: a `time` may be a latency, and a `chat` a flag.
    let fits = |&(_, value): &(&String, &Value)| match field {
        _ if mapping.is_mapped(field) => true,
        Field::At => time::read(value).is_some(),
        Field::Session | Field::User => !value.is_boolean() && !value.is_array(),
        Field::Role | Field::Content | Field::Speaker => true,
    };
    let nested =
        object.get("metadata").and_then(Value::as_object).filter(|_| matches!(field, Field::Session | Field::User));
    let mut found = object.iter().chain(nested.into_iter().flatten()).filter(is_given).filter(fits);
    let Some((name, value)) = found.next() else { return Ok(None) };
    match found.find(|(_, other)| *other != value) {
        Some((other, _)) => Err(ambiguous(field, name, other)),
        None => Ok(Some((name, value))),
    }
}

pub fn speaker(mapping: &Mapping, (name, role): Named) -> Result<Speaker, String> {
    let role = ["role", "type"].iter().find_map(|inner| role.get(inner)).unwrap_or(role);
    mapping.speaker(name, &role.as_str().map_or_else(|| role.to_string(), str::to_owned)).ok_or_else(|| {
        format!(
            "{name:?} must be a role such as user, assistant, bot, 客户, 客服, system or tool; \
             if it names the sender, give the assistant's name with --assistant"
        )
    })
}

/// What the text blocks say, or `None` when all blocks are traffic with tools.
fn text_of(blocks: &[Value]) -> Option<String> {
    let kind = |block: &Value| block.get("type").and_then(Value::as_str).unwrap_or("text").to_owned();
    let said = blocks.iter().filter(|block| matches!(kind(block).as_str(), "text" | "input_text" | "output_text"));
    let texts: Vec<_> = said.filter_map(|block| block.get("text").unwrap_or(block).as_str()).collect();
    let with_tools = blocks.iter().any(|block| kind(block).contains("tool_"));
    (!texts.is_empty() || !with_tools).then(|| texts.join("\n"))
}

fn id(field: Field, (name, value): Named) -> Result<String, String> {
    // Above this a float stands for several integers, and two users could become one.
    const EXACT: f64 = (1u64 << 53) as f64;
    let value = value.get("id").unwrap_or(value);
    match (value.as_f64(), value) {
        (_, Value::String(id)) => Ok(id.clone()),
        (_, Value::Number(id)) if !id.is_f64() => Ok(id.to_string()),
        (Some(id), _) if id.fract() == 0.0 && id.abs() < EXACT => Ok(format!("{id:.0}")),
        _ => Err(format!(
            "{name:?} must be a string, or a whole number of at most 64 bits; if it is no id, use --column {}=NAME",
            field.name()
        )),
    }
}

pub fn at((name, value): Named) -> Result<Time, String> {
    time::read(value).ok_or_else(|| {
        format!(
            "{name:?} must be a time that starts with its year, such as 2026-12-25T10:00:00+08:00 or \
             2026/12/25 10:00, or Unix seconds or milliseconds"
        )
    })
}
