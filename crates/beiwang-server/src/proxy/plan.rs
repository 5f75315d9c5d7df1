//! Decides what becomes of a request: what the provider gets, or what we answer in its place.

use axum::body::Bytes;
use axum::http::HeaderMap;
use axum::response::Response;
use beiwang::api::relay;
use beiwang::{Arm, ErrorKind, Prepared, Status};
use serde_json::Value;

use super::background;
use super::dialect::{Dialect, Route};
use super::own_reply::{self, OwnReply};
use super::reply::Reply;
use crate::refusal::Refusal;
use crate::{Engine, id_in};

pub const USER_HEADER: &str = "X-Beiwang-User";
pub const SESSION_HEADER: &str = "x-beiwang-session";
/// In a request, `off` keeps it from the memory. In a reply, it says what the memory did.
pub const STATE_HEADER: &str = "x-beiwang-memory";

const USER_HEADERS: [&str; 2] = [USER_HEADER, "X-OpenWebUI-User-Id"];
const USER_FIELDS: [&str; 3] = ["/user", "/safety_identifier", "/metadata/user_id"];
const SESSION_HEADERS: [&str; 3] = ["X-Beiwang-Session", "X-OpenWebUI-Chat-Id", "X-LiteLLM-Session-Id"];
const SESSION_FIELDS: [&str; 2] = ["/conversation", "/conversation/id"];

/// What the headers and the flags say of who is calling.
pub struct Caller {
    user: Option<String>,
    session: Option<String>,
    default_user: Option<String>,
    is_off: bool,
}

impl Caller {
    pub fn of(headers: &HeaderMap, default_user: Option<&str>) -> Result<Self, Refusal> {
        let first = |names: &[&str]| names.iter().find_map(|name| id_in(headers, name).transpose()).transpose();
        let is_off = match id_in(headers, STATE_HEADER)?.map(|state| state.to_ascii_lowercase()).as_deref() {
            None | Some("on") => false,
            Some("off") => true,
            Some(_) => return Err(Refusal::invalid("X-Beiwang-Memory must be on or off")),
        };
        let default_user = default_user.map(str::to_owned);
        Ok(Self { user: first(&USER_HEADERS)?, session: first(&SESSION_HEADERS)?, default_user, is_off })
    }
}

pub struct Plan {
    pub step: Step,
    pub state: Option<&'static str>,
    pub session: Option<String>,
}

pub enum Step {
    Send(Bytes, Option<Learner>),
    Answer(Response),
}

/// The session that learns from the reply.
pub struct Learner {
    user: Option<String>,
    session: String,
    /// Whether a later request may name this reply in place of sending the history.
    may_be_continued: bool,
}

impl Learner {
    /// A failure loses little: the next request's history brings the reply again.
    pub fn learn(&self, engine: &Engine, Reply { id, mut texts }: Reply) {
        let address = engine.address(self.user.as_deref(), Some(&self.session));
        let observe = |text: &str, id| relay::observe(&engine.memory, address, text, id, &engine.options);
        texts.retain(|text| !text.is_empty());
        let (last, id) = (texts.pop().unwrap_or_default(), id.as_deref().filter(|_| self.may_be_continued));
        if let Err(cause) = texts.iter().try_for_each(|text| observe(text, None)).and_then(|()| observe(&last, id)) {
            tracing::warn!(target: "beiwang", %cause, "a reply was not observed");
        }
    }
}

pub fn make(engine: &Engine, route: Route, caller: Caller, bytes: Bytes) -> Result<Plan, Refusal> {
    // What cannot be read is the provider's to judge, unless identifiers must not reach it.
    let unread = |cause: Refusal| match engine.memory.settings().redact_requests && !bytes.is_empty() {
        true => Err(Refusal::invalid(format!("redact_requests cannot redact this request: {}", cause.message))),
        false => {
            Ok(Plan { step: Step::Send(bytes.clone(), None), state: route.dialect().map(|_| "off"), session: None })
        }
    };
    let Some(dialect) = route.dialect() else {
        return unread(Refusal::invalid("it is no chat, so send it to the provider"));
    };
    let body = match serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes)) {
        Ok(body @ Value::Object(_)) => body,
        _ => return unread(Refusal::invalid("it is not a JSON object in UTF-8")),
    };
    let send = |mut request: Value, learner| {
        own_reply::withdraw(dialect, &mut request);
        Step::Send(if request == body { bytes.clone() } else { request.to_string().into() }, learner)
    };
    let without_memory = || match relay::clean(&engine.memory, &body) {
        Ok(request) => Ok(Plan { step: send(request, None), state: Some("off"), session: None }),
        Err(cause) if cause.kind() == ErrorKind::InvalidInput => unread(cause.into()),
        Err(cause) => Err(cause.into()),
    };
    if caller.is_off || route != Route::Turn(dialect) || background::is_chore(&body) {
        return without_memory();
    }

    let user = caller.user.or_else(|| id_at(&body, &USER_FIELDS)).or(caller.default_user);
    let session = caller.session.or_else(|| id_at(&body, &SESSION_FIELDS));
    let address = engine.address(user.as_deref(), session.as_deref());
    relay::check(address)?;
    let Prepared { request, turn, .. } = match relay::prepare(&engine.memory, address, &body, &engine.options) {
        Ok(prepared) => prepared,
        // The provider takes a round whose memorandum is lost, if it had none.
        Err(cause) if matches!(cause.kind(), ErrorKind::InvalidInput | ErrorKind::TurnLost) => return without_memory(),
        Err(cause) => return Err(cause.into()),
    };
    let user = turn.user().map(str::to_owned);
    let is_stored = (user.is_some() || session.is_some()) && turn.status() != Status::Degraded;
    let state = match turn.status() {
        Status::Degraded => "degraded",
        _ if turn.arm() == Arm::Off => "off",
        _ if !is_stored => "unsaved",
        Status::New => "new",
        Status::Rebuilt => "rebuilt",
        _ => "continued",
    };
    let session = is_stored.then(|| turn.session().to_owned());
    let may_be_continued = dialect == Dialect::Responses && body["store"] != false || body["thread"].is_object();
    let learner = session.clone().map(|session| Learner { user, session, may_be_continued });
    let step = match turn.conflict().map(|conflict| conflict.message()).or(turn.confirmation()) {
        None => send(request, learner),
        Some(text) => {
            let own = OwnReply::new(dialect, &body, text);
            learner
                .inspect(|learner| learner.learn(engine, Reply { id: Some(own.id.clone()), texts: vec![text.into()] }));
            Step::Answer(own.respond())
        }
    };
    Ok(Plan { step, state: Some(state), session })
}

fn id_at(body: &Value, pointers: &[&str]) -> Option<String> {
    pointers.iter().find_map(|pointer| match body.pointer(pointer)? {
        Value::String(id) if !id.is_empty() => Some(id.clone()),
        Value::Number(id) => Some(id.to_string()),
        _ => None,
    })
}
