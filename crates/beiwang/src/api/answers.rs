//! What the calls give, where that is no public type.

use serde::Serialize;
use serde_json::{Map, Value};

use super::fields::Messages;
use super::invalid;
use crate::wire::{Edit, Json};
use crate::{Metrics, Prepared, Result, Settings, Turn};

pub(super) trait Answer {
    fn into_json(self) -> String;
}

impl<T: Serialize> Answer for T {
    fn into_json(self) -> String {
        serde_json::to_string(&self).expect("a result has only strings for keys")
    }
}

/// Versioned JSON, for `restore`.
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Exported(#[cfg_attr(feature = "schema", schemars(with = "Map<String, Value>"))] pub String);

impl Answer for Exported {
    fn into_json(self) -> String {
        self.0
    }
}

/// A turn, with what to send to the model under the name that it came by.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Rewritten {
    #[serde(flatten)]
    turn: Turn,
    /// How many old messages the token budget left out.
    trimmed: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    messages: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    request: Option<Value>,
}

impl Rewritten {
    pub fn new(Prepared { request, trimmed, turn }: Prepared<Edit<Json>>, given: &Messages) -> Self {
        match given {
            Messages::List(_) => Self { turn, trimmed, messages: Some(request.build()), request: None },
            Messages::Body(_) => Self { turn, trimmed, messages: None, request: Some(request.build()) },
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Measured {
    #[serde(flatten)]
    pub metrics: Metrics,
    pub prometheus: String,
}

/// The settings, by the names that they have in a file.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct ShownSettings(Map<String, Value>);

impl ShownSettings {
    pub fn of(settings: &Settings) -> Result<Self> {
        let shown = serde_json::to_value(settings).and_then(serde_json::from_value);
        let mut shown: Map<_, _> = shown.map_err(|error| invalid(error.to_string()))?;
        // This form leaves out the password.
        shown["store"] = format!("{:?}", settings.store).into();
        Ok(Self(shown))
    }
}
