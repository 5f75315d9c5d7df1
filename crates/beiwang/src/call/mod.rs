//! The interface as JSON in and JSON out, for the C library and the Python package. It is not a stable interface.

mod fields;
mod settings;

use serde::Serialize;
use serde_json::json;

use crate::{Analyzer, Error, ErrorKind, Result, Time};
use fields::Fields;

/// Makes an engine from an object of settings, whose `config` may name a TOML file of more.
pub fn open(settings: &str) -> Result<Analyzer> {
    Analyzer::new(&settings::read(Fields::parse(settings)?)?)
}

pub fn analyze(analyzer: &Analyzer, request: &str) -> Result<String> {
    let mut fields = Fields::parse(request)?;
    let (text, now) = (fields.text("text")?, fields.now()?);
    fields.finish()?;
    Ok(encode(&analyzer.analyze(&text, now.unwrap_or_else(Time::now))?))
}

fn encode(result: &impl Serialize) -> String {
    serde_json::to_string(result).expect("a result has only strings for keys")
}

/// `{code, message}`.
pub fn describe(error: &Error) -> String {
    encode(&json!({"code": error.kind(), "message": error.to_string()}))
}

pub fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidInput, message)
}
