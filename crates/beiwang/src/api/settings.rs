//! Settings from the fields of a request.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Fields;
use crate::{Error, ErrorKind, Result, Settings};

pub(super) fn read(mut fields: Fields) -> Result<Settings> {
    let mut settings =
        fields.take::<Option<String>>("config")?.map(Settings::from_file).transpose()?.unwrap_or_default();
    let mut merged = serde_json::to_value(&settings).map_err(|error| invalid("config", &error))?;
    // A table that the file leaves alone must bring its own required keys.
    let defaults = json!(Settings::default());
    merged.as_object_mut().into_iter().for_each(|merged| merged.retain(|name, value| defaults[name] != *value));
    // One at a time, since serde does not say which field it stopped at.
    for (name, value) in fields.values {
        if value.is_null() && defaults.get(&name).is_some() {
            continue;
        }
        lay_over(&mut merged[&name], value);
        settings = Settings::deserialize(&merged).map_err(|error| invalid(&name, &error))?;
    }
    Ok(settings)
}

fn invalid(name: &str, cause: &serde_json::Error) -> Error {
    Error::new(ErrorKind::InvalidSettings, format!("{name}: {cause}"))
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
