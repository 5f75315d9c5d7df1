//! The interface as JSON in and JSON out, for the C library, the server and the packages. It is not a stable interface.

mod answers;
mod calls;
mod fields;
pub mod host;
pub mod relay;
#[cfg(feature = "schema")]
mod schema;
mod settings;

#[cfg(feature = "schema")]
use schemars::JsonSchema as Described;
use serde_json::json;
#[cfg(not(feature = "schema"))]
use std::any::Any as Described;

use crate::{Address, Error, ErrorKind, Memory, Result, Role, Time};
pub use calls::CALLS;
use fields::Fields;
#[cfg(feature = "schema")]
pub use schema::{Description, catalogue};

/// How much a search gives when the caller does not say.
pub const SEARCH_LIMIT: usize = 10;

/// Makes an engine from an object of settings, whose `config` may name a TOML file of more.
pub fn open(settings: &str) -> Result<Memory> {
    Memory::new(settings::read(Fields::parse(settings)?)?)
}

/// Makes the call of this name, which is that of the method of [`Memory`].
pub fn run(memory: &Memory, name: &str, request: &str) -> Result<String> {
    run_in(memory, "", None, name, request)
}

/// The same, in `namespace` and at `now` unless the request names its own.
pub fn run_in(memory: &Memory, namespace: &str, now: Option<Time>, name: &str, request: &str) -> Result<String> {
    calls::run(memory, name, Fields { namespace, now, ..Fields::parse(request)? })
}

pub fn address<'a>(session: Option<&'a str>, user: Option<&'a str>, namespace: Option<&'a str>) -> Address<'a> {
    let address = Address::new();
    let address = session.map_or(address, |session| address.session(session));
    let address = user.map_or(address, |user| address.user(user));
    namespace.map_or(address, |namespace| address.namespace(namespace))
}

pub fn role(name: &str) -> Result<Role> {
    match name {
        "user" => Ok(Role::User),
        "assistant" => Ok(Role::Assistant),
        _ => Err(invalid("`role` must be \"user\" or \"assistant\"")),
    }
}

/// `{code, message}`.
pub fn describe(error: &Error) -> String {
    json!({"code": error.kind(), "message": error.to_string()}).to_string()
}

pub fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidInput, message)
}
