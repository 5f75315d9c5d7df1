//! Settings from the fields of a request.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Fields;
use crate::{Error, ErrorKind, Result, Settings};

pub(super) fn read(fields: Fields) -> Result<Settings> {
    let mut merged = json!(Settings::default());
    let mut settings = Settings::default();
    // One at a time, since serde does not say which field it stopped at.
    for (name, value) in fields.0 {
        lay_over(&mut merged[&name], value);
        settings = Settings::deserialize(&merged)
            .map_err(|error| Error::new(ErrorKind::InvalidSettings, format!("{name}: {error}")))?;
    }
    Ok(settings)
}

/// A table keeps the keys that `over` does not name.
fn lay_over(base: &mut Value, over: Value) {
    match over {
        Value::Object(fields) if base.is_object() => {
            fields.into_iter().for_each(|(name, value)| lay_over(&mut base[name], value));
        }
        value => *base = value,
    }
}
