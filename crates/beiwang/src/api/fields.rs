//! The fields of one JSON request, and the types that a call may take from them.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::invalid;
#[cfg(feature = "schema")]
use super::schema::Object;
use crate::wire::Json;
use crate::{Address, Options, Result, Role, Side, Time};

/// Each field is taken once, and one that is left over is an error.
pub(super) struct Fields<'a> {
    pub values: Map<String, Value>,
    /// That of an address which names none.
    pub namespace: &'a str,
    /// The clock of a request that gives none.
    pub now: Option<Time>,
}

impl Fields<'_> {
    pub fn parse(json: &str) -> Result<Self> {
        match Json::parse(json)? {
            Value::Object(values) => Ok(Self { values, namespace: "", now: None }),
            _ => Err(invalid("the request is not a JSON object")),
        }
    }

    pub fn take<T: Argument>(&mut self, name: &str) -> Result<T> {
        T::take(self, name)
    }

    /// Call it before anything is changed.
    pub fn finish(self) -> Result<()> {
        match self.values.iter().find(|(_, value)| !value.is_null()) {
            // A name that is not shaped like one may be a user's words.
            Some((name, _)) if name.len() <= 32 && name.bytes().all(|b| b.is_ascii_alphabetic() || b == b'_') => {
                Err(invalid(format!("this call takes no `{name}`")))
            }
            Some(_) => Err(invalid("the request has a field that this call does not take")),
            None => Ok(()),
        }
    }
}

/// What a call takes: one field, or several that belong together.
pub(super) trait Argument: Sized {
    fn take(fields: &mut Fields, name: &str) -> Result<Self>;

    #[cfg(feature = "schema")]
    fn describe(object: &mut Object, name: &str, about: &str);
}

/// The type of one field.
pub(super) trait Kind: DeserializeOwned + super::Described {
    /// What a failure says that it should be. serde's own message would quote the value.
    const EXPECTED: &str;
}

macro_rules! kinds {
    ($($kind:ty => $expected:literal,)*) => {
        $(impl Kind for $kind {
            const EXPECTED: &str = $expected;
        })*
    };
}

kinds! {
    String => "a string",
    usize => "a whole number that is not negative",
    Vec<String> => "a list of strings",
    Vec<Option<String>> => "a list of strings and nulls",
    Vec<f32> => "a list of numbers",
    Vec<(String, Vec<f32>)> => "a list of [text, vector] pairs",
    Moment => "a time such as 2026-12-25T10:00:00+08:00",
    Vec<Option<Moment>> => "a list of times and nulls",
    Role => "\"user\" or \"assistant\"",
    Side => "\"old\" or \"new\"",
    Extent => "\"all\" or \"instructions\"",
    State => "what `export` gave",
}

impl<T: Kind> Argument for Option<T> {
    fn take(fields: &mut Fields, name: &str) -> Result<Self> {
        let value = fields.values.shift_remove(name).unwrap_or_default();
        serde_json::from_value(value).map_err(|_| invalid(format!("`{name}` must be {}", T::EXPECTED)))
    }

    #[cfg(feature = "schema")]
    fn describe(object: &mut Object, name: &str, about: &str) {
        object.field::<Self>(name, about);
    }
}

impl<T: Kind> Argument for T {
    fn take(fields: &mut Fields, name: &str) -> Result<Self> {
        fields
            .take::<Option<T>>(name)?
            .ok_or_else(|| invalid(format!("`{name}` is missing: it must be {}", T::EXPECTED)))
    }

    #[cfg(feature = "schema")]
    fn describe(object: &mut Object, name: &str, about: &str) {
        object.field::<Self>(name, about);
        object.require(name);
    }
}

/// RFC 3339. With no offset, or with Z, the `timezone` setting says which day it is.
#[derive(Deserialize)]
#[serde(try_from = "String")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(extend("examples" = ["2026-12-25T10:00:00+08:00"])))]
pub(super) struct Moment(#[cfg_attr(feature = "schema", schemars(with = "String"))] pub Time);

impl TryFrom<String> for Moment {
    type Error = crate::Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse().map(Self)
    }
}

/// What `export` gave, as it is or in a string.
#[derive(Deserialize)]
#[serde(untagged)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) enum State {
    Object(Map<String, Value>),
    Text(String),
}

/// How much a `forget` covers.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) enum Extent {
    All,
    Instructions,
}

/// The list under `messages`, or the body under `request`.
pub(super) enum Messages {
    List(Value),
    Body(Value),
}

impl Messages {
    pub fn json(&self) -> Json<'_> {
        let (Self::List(value) | Self::Body(value)) = self;
        Json(value)
    }
}

impl Argument for Messages {
    fn take(fields: &mut Fields, _: &str) -> Result<Self> {
        match ["messages", "request"].map(|name| fields.values.shift_remove(name).unwrap_or_default()) {
            [list @ Value::Array(_), Value::Null] => Ok(Self::List(list)),
            [Value::Null, body @ Value::Object(_)] => Ok(Self::Body(body)),
            _ => Err(invalid("give either `messages`, a list, or `request`, a provider's request body")),
        }
    }

    #[cfg(feature = "schema")]
    fn describe(object: &mut Object, _: &str, _: &str) {
        object.field::<Option<Vec<Value>>>("messages", "The history, in any provider's shape.");
        object.field::<Option<Map<String, Value>>>("request", "A provider's whole request, in place of `messages`.");
        object.require_one_of(&["messages", "request"]);
    }
}

pub(super) struct Clock(pub Option<Time>);

impl Argument for Clock {
    fn take(fields: &mut Fields, name: &str) -> Result<Self> {
        Ok(Self(fields.take::<Option<Moment>>(name)?.map(|now| now.0).or(fields.now)))
    }

    #[cfg(feature = "schema")]
    fn describe(object: &mut Object, name: &str, _: &str) {
        object.field::<Option<Moment>>(name, "The clock. The system's when unset.");
    }
}

/// Whose memory a call is about, and the clock.
pub(super) struct Place {
    session: Option<String>,
    user: Option<String>,
    namespace: String,
    pub options: Options,
}

impl Place {
    pub fn address(&self) -> Address<'_> {
        super::address(self.session.as_deref(), self.user.as_deref(), Some(&self.namespace))
    }

    pub fn pinning(mut self, pin: Option<Vec<String>>) -> Self {
        self.options.pin = pin.unwrap_or_default();
        self
    }
}

impl Argument for Place {
    fn take(fields: &mut Fields, _: &str) -> Result<Self> {
        let (session, user) = (fields.take("session")?, fields.take("user")?);
        let namespace = fields.take::<Option<String>>("namespace")?.unwrap_or_else(|| fields.namespace.to_owned());
        let Clock(now) = fields.take("now")?;
        Ok(Self {
            session,
            user,
            namespace,
            options: Options { now, speaker: fields.take("speaker")?, ..Options::default() },
        })
    }

    #[cfg(feature = "schema")]
    fn describe(object: &mut Object, _: &str, _: &str) {
        object.id("user", "The person. Most calls need this, `session`, or both.", 1);
        object.id(
            "session",
            "The conversation. With none, a turn starts one and any other call is about the whole user.",
            1,
        );
        object.id("namespace", "Keeps one application's or tenant's memories apart from another's.", 0);
        object.field::<Option<String>>("speaker", "Who is talking, in a group. It needs `session`.");
        Clock::describe(object, "now", "");
    }
}
