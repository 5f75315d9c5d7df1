//! Errors, strings and times, between Python and the core.

use beiwang::{Error, Time, api};
use pyo3::prelude::*;
use pyo3::types::{PyDateTime, PyString};

/// The exception that `beiwang._errors` has for this error.
pub fn error(error: Error) -> PyErr {
    Python::attach(|py| {
        let exception = py.import("beiwang._errors")?.call_method1("from_json", (api::describe(&error),))?;
        Ok(PyErr::from_value(exception))
    })
    .unwrap_or_else(|failure| failure)
}

/// The error stands in for Python's `UnicodeEncodeError`, which would carry the whole text.
pub fn text<'a>(text: &'a Bound<'_, PyString>) -> PyResult<&'a str> {
    text.to_str().map_err(|_| error(api::invalid("a string holds a lone surrogate: was it cut inside an emoji?")))
}

pub fn string(string: &Bound<'_, PyString>) -> PyResult<String> {
    text(string).map(str::to_owned)
}

/// A `datetime` or an RFC 3339 string.
pub fn time(time: &Bound<'_, PyAny>) -> PyResult<Time> {
    let written = match time.cast::<PyString>() {
        Ok(written) => written.clone(),
        Err(_) => rfc3339(time.cast()?)?,
    };
    text(&written)?.parse().map_err(error)
}

/// A server's clock in UTC says nothing of the user's day, so it is written with `Z`, which leaves that to the
/// `timezone` setting.
#[pyfunction]
pub fn rfc3339<'py>(time: &Bound<'py, PyDateTime>) -> PyResult<Bound<'py, PyString>> {
    let py = time.py();
    let mut written = time.call_method0(pyo3::intern!(py, "isoformat"))?;
    if time.call_method0(pyo3::intern!(py, "tzname"))?.eq(pyo3::intern!(py, "UTC"))? {
        written = written.call_method1(pyo3::intern!(py, "replace"), ("+00:00", "Z"))?;
    }
    Ok(written.cast_into()?)
}
