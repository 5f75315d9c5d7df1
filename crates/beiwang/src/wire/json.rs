//! Requests held as JSON.

use std::borrow::Cow;

use serde_json::Value;

use super::{Edit, Key, Node};
use crate::{Error, ErrorKind, Result};

/// Keeps `serde_json` out of the public implementations of [`Node`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Json<'a>(pub &'a Value);

impl Json<'_> {
    /// `serde_json` stops at 128 levels, and its messages give a place and never the text.
    pub fn parse(text: &str) -> Result<Value> {
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
            Error::new(ErrorKind::InvalidInput, format!("the request cannot be read as JSON: {error}"))
        })
    }
}

impl Node for Json<'_> {
    fn get(&self, key: Key) -> Option<Self> {
        self.0.get(key.name()).filter(|value| !value.is_null()).map(Json)
    }

    fn text(&self) -> Option<Cow<'_, str>> {
        self.0.as_str().map(Cow::from)
    }

    fn number(&self) -> Option<usize> {
        self.0.as_u64()?.try_into().ok()
    }

    fn length(&self) -> Option<usize> {
        self.0.as_array().map(Vec::len)
    }

    fn item(&self, index: usize) -> Option<Self> {
        self.0.get(index).map(Json)
    }

    fn fields(&self) -> Option<Vec<(Cow<'_, str>, Self)>> {
        Some(self.0.as_object()?.iter().map(|(name, value)| (name.into(), Json(value))).collect())
    }
}

impl Edit<Json<'_>> {
    pub(crate) fn build(self) -> Value {
        match self {
            Self::Keep(node) => node.0.clone(),
            Self::Text(text) => text.into(),
            Self::Run(..) => Self::List(vec![self]).build(),
            Self::List(edits) => {
                let mut list = Vec::new();
                for edit in edits {
                    match edit {
                        Self::Run(node, range) => list.extend(range.map(|index| node.0[index].clone())),
                        edit => list.push(edit.build()),
                    }
                }
                list.into()
            }
            Self::Object(base, mut changes) => {
                let mut object = serde_json::Map::new();
                // A changed field keeps its place, so that the bytes around it do too.
                for (name, value) in base.and_then(|node| node.0.as_object()).into_iter().flatten() {
                    let value = match changes.iter().position(|(key, _)| key.name() == name) {
                        Some(at) => changes.remove(at).1.map(Self::build),
                        None => Some(value.clone()),
                    };
                    object.extend(value.map(|value| (name.clone(), value)));
                }
                object.extend(changes.into_iter().filter_map(|(key, edit)| Some((key.name().into(), edit?.build()))));
                object.into()
            }
        }
    }
}
