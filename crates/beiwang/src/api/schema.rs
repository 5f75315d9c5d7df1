//! JSON Schemas of the calls, from the types that they take and give.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Map, Value, json};

use crate::ErrorKind;
use crate::address::MAX_ID_BYTES;

/// One call.
#[derive(Debug)]
pub struct Description {
    /// As [`run`](super::run) takes it.
    pub name: &'static str,
    /// What it does.
    pub about: &'static str,
    /// The schema of what it takes.
    pub request: Value,
    /// The schema of what it gives.
    pub answer: Value,
}

/// Every call, and the schemas that theirs refer to under `#/components/schemas`, with `ErrorKind`.
pub fn catalogue() -> (Vec<Description>, Map<String, Value>) {
    let settings = SchemaSettings::draft2020_12().with(|it| it.definitions_path = "/components/schemas".into());
    let requests = settings.clone().with(|it| it.inline_subschemas = true).into_generator();
    let mut catalogue = Catalogue { calls: Vec::new(), requests, answers: settings.for_serialize().into_generator() };
    super::calls::describe(&mut catalogue);
    catalogue.answers.subschema_for::<ErrorKind>();
    (catalogue.calls, catalogue.answers.take_definitions(true))
}

pub(super) struct Catalogue {
    calls: Vec<Description>,
    requests: SchemaGenerator,
    answers: SchemaGenerator,
}

impl Catalogue {
    pub fn add<A: JsonSchema>(&mut self, name: &'static str, about: &'static str, fields: impl FnOnce(&mut Object)) {
        // A field that is null counts as missing, whatever its name.
        let schema = json!({"type": "object", "properties": {}, "additionalProperties": {"type": "null"}});
        let mut object = Object { schema, generator: &mut self.requests };
        fields(&mut object);
        let (request, answer) = (object.schema, self.answers.subschema_for::<A>().ensure_object().clone().into());
        self.calls.push(Description { name, about: about.trim(), request, answer });
    }
}

/// The schema of a request, as its arguments add to it.
pub(super) struct Object<'a> {
    schema: Value,
    generator: &'a mut SchemaGenerator,
}

impl Object<'_> {
    pub fn field<T: JsonSchema>(&mut self, name: &str, about: &str) -> &mut Value {
        let field = &mut self.schema["properties"][name];
        *field = self.generator.subschema_for::<T>().into();
        field["description"] = about.trim().into();
        field
    }

    pub fn id(&mut self, name: &str, about: &str, shortest: usize) {
        let field = self.field::<Option<String>>(name, about);
        (field["minLength"], field["maxLength"]) = (shortest.into(), MAX_ID_BYTES.into());
    }

    pub fn require(&mut self, name: &str) {
        match &mut self.schema["required"] {
            Value::Array(names) => names.push(name.into()),
            none => *none = json!([name]),
        }
    }

    pub fn require_one_of(&mut self, names: &[&str]) {
        let given = |name: &&str| json!({"required": [name], "properties": {*name: {"not": {"type": "null"}}}});
        self.schema["oneOf"] = names.iter().map(given).collect();
    }
}
