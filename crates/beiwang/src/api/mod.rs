//! The interface as JSON in and JSON out, for the C library and the Python package. It is not a stable interface.

mod fields;
mod settings;

use serde::Serialize;
use serde_json::{Value, json};

use crate::wire::Json;
use crate::{Address, Draft, Error, ErrorKind, Memory, Options, Result, Role, Side, Target};
use fields::Fields;

/// How much a search gives when the caller does not say.
pub const SEARCH_LIMIT: usize = 10;

/// Makes an engine from an object of settings, whose `config` may name a TOML file of more.
pub fn open(settings: &str) -> Result<Memory> {
    Memory::new(settings::read(Fields::parse(settings)?)?)
}

/// Makes the call of this name, which is that of the method of [`Memory`].
pub fn run(memory: &Memory, name: &str, request: &str) -> Result<String> {
    let mut fields = Fields::parse(request)?;
    match name {
        "analyze" => {
            let (text, options) = (fields.text("text")?, Options { now: fields.now()?, ..Options::default() });
            fields.finish()?;
            encode(memory.analyze(&text, &options))
        }
        "inject" => {
            let ((_, messages), instructions) = (fields.messages()?, fields.texts("instructions")?);
            fields.finish()?;
            encode(memory.inject_node(Json(&messages), &instructions).map(|edit| edit.build()))
        }
        "metrics" => {
            fields.finish()?;
            let metrics = memory.metrics();
            let mut result = json!(metrics);
            result["prometheus"] = metrics.to_prometheus().into();
            Ok(result.to_string())
        }
        "reload" => encode(fields.finish().and_then(|()| memory.reload())),
        "settings" => {
            fields.finish()?;
            let mut settings = serde_json::to_value(memory.settings()).map_err(|error| invalid(error.to_string()))?;
            // This form leaves out the password.
            settings["store"] = format!("{:?}", memory.settings().store).into();
            Ok(settings.to_string())
        }
        _ => {
            let [session, user, namespace] = ["session", "user", "namespace"].map(|name| fields.optional_text(name));
            let (session, user, namespace) = (session?, user?, namespace?);
            let options =
                Options { now: fields.now()?, speaker: fields.optional_text("speaker")?, ..Options::default() };
            addressed(memory, name, address(session.as_deref(), user.as_deref(), namespace.as_deref()), options, fields)
        }
    }
}

fn addressed(memory: &Memory, name: &str, at: Address, mut options: Options, mut fields: Fields) -> Result<String> {
    match name {
        "prepare" => {
            let (field, messages) = fields.messages()?;
            options.pin = fields.optional_texts("pin")?;
            options.ids = fields.optional("ids", "a list of strings and nulls")?.unwrap_or_default();
            options.times = fields.times()?;
            fields.finish()?;
            let prepared = memory.prepare_node(at, Json(&messages), &options)?;
            let mut result = json!(prepared.turn);
            result["trimmed"] = prepared.trimmed.into();
            result[field] = prepared.request.build();
            Ok(result.to_string())
        }
        "observe" => {
            options.pin = fields.optional_texts("pin")?;
            options.role = fields.optional_text("role")?.as_deref().map_or(Ok(Role::User), role)?;
            options.id = fields.optional_text("id")?;
            encode(memory.observe(at, &fields.last_text("text")?, &options))
        }
        "preview" => {
            options.pin = fields.optional_texts("pin")?;
            encode(memory.preview(at, &fields.last_text("text")?, &options))
        }
        "recall" => encode(memory.recall(at, &fields.last_text("question")?, &options)),
        "search" => {
            let limit = fields.optional("limit", "a whole number that is not negative")?.unwrap_or(SEARCH_LIMIT);
            encode(memory.search(at, &fields.last_text("question")?, limit, &options))
        }
        "history" => encode(memory.history(at, &fields.last_text("id")?, &options)),
        "notes" => encode(fields.finish().and_then(|()| memory.notes(at, &options))),
        "remember" => encode(memory.remember(at, &fields.last_text("text")?, &options)),
        "instruct" => encode(memory.instruct(at, &fields.last_text("text")?, &options)),
        "resume" => encode(memory.resume(at, &fields.last_text("opening")?, &options)),
        "approve" => encode(memory.approve(at, &fields.last_text("id")?, &options)),
        "reject" => encode(memory.reject(at, &fields.last_text("id")?, &options)),
        "facts" => encode(fields.finish().and_then(|()| memory.facts(at, &options))),
        "instructions" => encode(fields.finish().and_then(|()| memory.instructions(at, &options))),
        "pending" => encode(fields.finish().and_then(|()| memory.pending(at, &options))),
        "forget_user" => encode(fields.finish().and_then(|()| memory.forget_user(at, &options))),
        "summaries" => encode(fields.finish().and_then(|()| memory.summaries(at, &options))),
        "resume_by_vector" => {
            let opening: Vec<f32> = fields.required("opening", "a list of numbers")?;
            let summaries: Vec<(String, Vec<f32>)> = fields.required("summaries", "a list of [text, vector] pairs")?;
            fields.finish()?;
            encode(memory.resume_by_vector(at, &opening, &summaries, &options))
        }
        "export" => fields.finish().and_then(|()| memory.export(at, &options)),
        "restore" => {
            let state = match fields.required("state", "what `export` gave")? {
                Value::String(state) => state,
                state => state.to_string(),
            };
            fields.finish()?;
            encode(memory.restore(at, &state, &options))
        }
        "lint" => {
            let (system, memorandum) = (fields.optional_text("system")?, fields.optional_text("memorandum")?);
            let draft = Draft { system, memorandum, instructions: fields.optional_texts("instructions")? };
            fields.finish()?;
            encode(memory.lint(&draft, at.session.or(at.user).map(|_| at), &options))
        }
        "forget" => {
            let [target, id, scope] = ["target", "id", "scope"].map(|name| fields.optional_text(name));
            let (target, id, scope) = (target?, id?, scope?);
            fields.finish()?;
            let target = match (&target, &id, scope.as_deref()) {
                (Some(words), None, None) => Target::Matching(words),
                (None, Some(id), None) => Target::Id(id),
                (None, None, Some("all")) => Target::All,
                (None, None, Some("instructions")) => Target::Instructions,
                _ => return Err(invalid("name one of `target`, `id`, or a `scope` of \"all\" or \"instructions\"")),
            };
            encode(memory.forget(at, target, &options))
        }
        "resolve" => match &*fields.last_text("side")? {
            "old" => encode(memory.resolve(at, Side::Old, &options)),
            "new" => encode(memory.resolve(at, Side::New, &options)),
            _ => Err(invalid("`side` must be \"old\" or \"new\"")),
        },
        _ => Err(invalid(format!("there is no call named {name}"))),
    }
}

fn encode(result: Result<impl Serialize>) -> Result<String> {
    Ok(serde_json::to_string(&result?).expect("a result has only strings for keys"))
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
