//! The fields of a message, in the forms that logs give them.
//!
//! A cause names the field and never quotes it, since a value may be anything that a user typed.

use std::time::{Duration, SystemTime};

use beiwang::Time;
use serde_json::{Map, Value};

pub type Object = Map<String, Value>;

const TEXT: &[&str] = &["content", "text"];
const SESSION: &[&str] = &["session", "session_id", "conversation_id"];
const USER: &[&str] = &["user", "user_id"];
const TIME: &[&str] = &["at", "now", "timestamp", "created_at"];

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
}

#[derive(Debug)]
pub struct Message {
    /// Unset when the log does not say.
    pub speaker: Option<Speaker>,
    pub text: String,
    pub context: Context,
}

impl Context {
    pub fn read(object: &mut Object, outer: &Self) -> Result<Self, String> {
        Ok(Self {
            session: take(object, SESSION).map(id).transpose()?.or_else(|| outer.session.clone()),
            user: take(object, USER).map(id).transpose()?.or_else(|| outer.user.clone()),
            at: take(object, TIME).map(time).transpose()?.or(outer.at),
        })
    }
}

impl Message {
    pub fn plain(text: String, context: Context) -> Self {
        Self { speaker: Some(Speaker::User), text, context }
    }

    pub fn read(mut object: Object, outer: &Context) -> Result<Self, String> {
        let context = Context::read(&mut object, outer)?;
        let has_text = TEXT.iter().any(|&key| object.contains_key(key));
        let speaker = match take(&mut object, &["role"]) {
            Some((_, role)) => Some(speaker(&role)?),
            None => object.contains_key("text").then_some(Speaker::User),
        };
        let is_call = object.contains_key("tool_calls") || object.contains_key("function_call");
        let text = match take(&mut object, TEXT) {
            _ if speaker == Some(Speaker::Machinery) => None,
            Some((_, Value::String(text))) => Some(text),
            Some((_, Value::Number(number))) => Some(number.to_string()),
            Some((_, Value::Array(blocks))) => text_of(&blocks),
            Some((_, block @ Value::Object(_))) => text_of(&[block]),
            Some((key, _)) => return Err(format!("{key:?} must be a string or a list of content blocks")),
            None if is_call => None,
            None if has_text => Some(String::new()),
            None => return Err(r#"there is no "content", "text" or "messages""#.to_owned()),
        };
        Ok(match text {
            Some(text) => Self { speaker, text, context },
            None => Self { speaker: Some(Speaker::Machinery), text: String::new(), context },
        })
    }
}

/// The first of `keys` that has a value. Exports write a missing one as null or as an empty string.
fn take(object: &mut Object, keys: &[&'static str]) -> Option<(&'static str, Value)> {
    let given = |(_, value): &(_, Value)| !value.is_null() && value != "";
    keys.iter().filter_map(|&key| Some((key, object.get_mut(key)?.take()))).find(given)
}

fn speaker(role: &Value) -> Result<Speaker, String> {
    match role.as_str().unwrap_or_default().trim().to_ascii_lowercase().as_str() {
        "user" | "human" => Ok(Speaker::User),
        "assistant" | "ai" | "model" => Ok(Speaker::Assistant),
        "system" | "developer" | "tool" | "function" => Ok(Speaker::Machinery),
        _ => Err(r#""role" must be user, assistant, system, developer or tool"#.to_owned()),
    }
}

/// What the text blocks say, or `None` when all blocks are traffic with tools.
fn text_of(blocks: &[Value]) -> Option<String> {
    let kind = |block: &Value| block.get("type").and_then(Value::as_str).unwrap_or("text").to_owned();
    let said = blocks.iter().filter(|block| matches!(kind(block).as_str(), "text" | "input_text" | "output_text"));
    let texts: Vec<_> = said.filter_map(|block| block.get("text").unwrap_or(block).as_str()).collect();
    let with_tools = blocks.iter().any(|block| kind(block).contains("tool_"));
    (!texts.is_empty() || !with_tools).then(|| texts.join("\n"))
}

fn id((key, value): (&str, Value)) -> Result<String, String> {
    // Above this a float stands for several integers, and two users could become one.
    const EXACT: f64 = (1u64 << 53) as f64;
    match (value.as_f64(), value) {
        (_, Value::String(id)) => Ok(id),
        (_, Value::Number(id)) if !id.is_f64() => Ok(id.to_string()),
        (Some(id), _) if id.fract() == 0.0 && id.abs() < EXACT => Ok(format!("{id:.0}")),
        _ => Err(format!("{key:?} must be a string, or a whole number of at most 64 bits")),
    }
}

fn time((key, value): (&str, Value)) -> Result<Time, String> {
    let parsed = match &value {
        Value::String(text) => text.parse().ok(),
        _ => value.as_f64().and_then(unix_time),
    };
    parsed.ok_or_else(|| {
        format!("{key:?} must be a time such as 2026-12-25T10:00:00+08:00, or Unix seconds or milliseconds")
    })
}

/// Both ranges run from 2001 to 2286, so that neither is taken for the other or for a date such as 20261225.
fn unix_time(count: f64) -> Option<Time> {
    let seconds = [count, count / 1e3].into_iter().find(|seconds| (1e9..1e10).contains(seconds))?;
    Some((SystemTime::UNIX_EPOCH + Duration::from_secs_f64(seconds)).into())
}
