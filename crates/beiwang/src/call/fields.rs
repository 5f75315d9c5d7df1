//! The fields of one JSON request.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::invalid;
use crate::{Result, Time};

/// Each field is taken once, and one that is left over is an error.
///
/// A failure names the field and what it should be. serde's own message would quote the value.
pub(super) struct Fields(pub Map<String, Value>);

impl Fields {
    pub fn parse(json: &str) -> Result<Self> {
        match serde_json::from_str(json.trim_start_matches('\u{feff}')) {
            Ok(Value::Object(fields)) => Ok(Self(fields)),
            Ok(_) => Err(invalid("the input is not a JSON object")),
            Err(error) => Err(invalid(format!("the input is not JSON: {error}"))),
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
            Some(_) => Err(invalid("the input has a field that this call does not take")),
            None => Ok(()),
        }
    }
}
