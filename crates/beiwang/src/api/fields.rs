//! The fields of one JSON request.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::invalid;
use crate::wire::Json;
use crate::{Result, Time};

/// Each field is taken once, and one that is left over is an error.
///
/// A failure names the field and what it should be. serde's own message would quote the value.
pub(super) struct Fields(pub Map<String, Value>);

impl Fields {
    pub fn parse(json: &str) -> Result<Self> {
        match Json::parse(json)? {
            Value::Object(fields) => Ok(Self(fields)),
            _ => Err(invalid("the request is not a JSON object")),
        }
    }

    pub fn optional<T: DeserializeOwned>(&mut self, name: &str, expected: &str) -> Result<Option<T>> {
        let value = self.0.shift_remove(name).unwrap_or_default();
        serde_json::from_value(value).map_err(|_| invalid(format!("`{name}` must be {expected}")))
    }

    pub fn required<T: DeserializeOwned>(&mut self, name: &str, expected: &str) -> Result<T> {
        self.optional(name, expected)?.ok_or_else(|| invalid(format!("`{name}` is missing: it must be {expected}")))
    }

    pub fn text(&mut self, name: &str) -> Result<String> {
        self.required(name, "a string")
    }

    pub fn optional_text(&mut self, name: &str) -> Result<Option<String>> {
        self.optional(name, "a string")
    }

    /// Takes a string, and then [finishes](Self::finish).
    pub fn last_text(mut self, name: &str) -> Result<String> {
        let text = self.text(name)?;
        self.finish().map(|()| text)
    }

    pub fn texts(&mut self, name: &str) -> Result<Vec<String>> {
        self.required(name, "a list of strings")
    }

    pub fn optional_texts(&mut self, name: &str) -> Result<Vec<String>> {
        Ok(self.optional(name, "a list of strings")?.unwrap_or_default())
    }

    /// The list under `messages` or the body under `request`, with the name that it came by.
    pub fn messages(&mut self) -> Result<(&'static str, Value)> {
        match ["messages", "request"].map(|name| self.0.shift_remove(name).unwrap_or_default()) {
            [list @ Value::Array(_), Value::Null] => Ok(("messages", list)),
            [Value::Null, body @ Value::Object(_)] => Ok(("request", body)),
            _ => Err(invalid("give either `messages`, a list, or `request`, a provider's request body")),
        }
    }

    pub fn times(&mut self) -> Result<Vec<Option<Time>>> {
        let times: Option<Vec<Option<String>>> = self.optional("times", "a list of strings and nulls")?;
        times.into_iter().flatten().map(|time| time.map(|time| time.parse()).transpose()).collect()
    }

    pub fn now(&mut self) -> Result<Option<Time>> {
        self.optional_text("now")?.map(|now| now.parse()).transpose()
    }

    /// Call it before anything is changed.
    pub fn finish(self) -> Result<()> {
        match self.0.iter().find(|(_, value)| !value.is_null()) {
            // A name that is not shaped like one may be a user's words.
            Some((name, _)) if name.len() <= 32 && name.bytes().all(|b| b.is_ascii_alphabetic() || b == b'_') => {
                Err(invalid(format!("this call takes no `{name}`")))
            }
            Some(_) => Err(invalid("the request has a field that this call does not take")),
            None => Ok(()),
        }
    }
}
