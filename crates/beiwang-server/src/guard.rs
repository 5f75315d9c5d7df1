//! What every request passes before it reaches a path: its host, its origin, the token and the limits.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{Request, State};
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS, ACCESS_CONTROL_ALLOW_ORIGIN,
    ACCESS_CONTROL_EXPOSE_HEADERS, ACCESS_CONTROL_REQUEST_HEADERS, ACCESS_CONTROL_REQUEST_METHOD, EXPECT, HOST, ORIGIN,
    VARY,
};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use crate::config::is_loopback;
use crate::refusal::Refusal;
use crate::{Config, Limits, Secret, Web, calls, page, proxy};

const TOKEN_HEADER: &str = "x-beiwang-token";
/// Where clients put an API key.
pub const KEY_HEADERS: [&str; 3] = ["authorization", "x-api-key", "api-key"];
/// How a container names this machine. Nobody can register it.
const DOCKER_HOST: &str = "host.docker.internal";
const UPLOAD_TIME: Duration = Duration::from_secs(60);
const DISCARD_TIME: Duration = Duration::from_secs(2);

pub struct Guard {
    token: Option<Secret>,
    web: Web,
    limits: Limits,
    takes_any_host: bool,
    places: Arc<Semaphore>,
}

/// A place among the requests under way. A reply that outlasts its handler holds on to it.
#[derive(Clone)]
pub struct Place(#[expect(dead_code, reason = "it is only dropped")] Arc<OwnedSemaphorePermit>);

pub async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let (mut head, mut body) = request.into_parts();
    let guest = head.headers.get(ORIGIN).filter(|origin| guard.is_invited(origin)).cloned();
    let mut response = match preflight(&head).filter(|_| guest.is_some()) {
        Some(response) => response,
        None => match guard.check(&mut head, &mut body).await {
            Ok(bytes) => {
                let _place = head.extensions.get::<Place>().cloned();
                next.run(Request::from_parts(head, bytes.into())).await
            }
            Err(refusal) => {
                // A client that is still writing would see a reset, and not the reason.
                if !head.headers.contains_key(EXPECT) {
                    _ = timeout(DISCARD_TIME, async { while let Some(Ok(_)) = body.frame().await {} }).await;
                }
                if proxy::takes(head.uri.path()) { refusal.into_provider_response() } else { refusal.into_response() }
            }
        },
    };
    if let Some(origin) = guest {
        let headers = response.headers_mut();
        headers.insert(ACCESS_CONTROL_ALLOW_ORIGIN, origin);
        headers.insert(ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("*"));
        headers.append(VARY, ORIGIN.into());
    }
    response
}

fn preflight(head: &Parts) -> Option<Response> {
    let method = head.headers.get(ACCESS_CONTROL_REQUEST_METHOD).filter(|_| head.method == Method::OPTIONS)?;
    let mut allowed = HeaderMap::from_iter([(ACCESS_CONTROL_ALLOW_METHODS, method.clone())]);
    allowed
        .extend(head.headers.get(ACCESS_CONTROL_REQUEST_HEADERS).map(|it| (ACCESS_CONTROL_ALLOW_HEADERS, it.clone())));
    Some((StatusCode::NO_CONTENT, allowed).into_response())
}

impl Guard {
    pub fn new(config: &Config, is_local: bool) -> Self {
        Self {
            token: config.token.clone(),
            web: config.web.clone(),
            limits: config.limits,
            // Such a server has names that it cannot know, and a token that no page has.
            takes_any_host: !is_local && config.token.is_some() && config.web.hosts.is_empty(),
            places: Arc::new(Semaphore::new(config.limits.requests)),
        }
    }

    /// Gives the body.
    async fn check(&self, head: &mut Parts, body: &mut Body) -> Result<Bytes, Refusal> {
        // A health check may name none. A browser always does.
        let host = Authority::try_from(head.headers.get(HOST).map_or(&b"localhost"[..], HeaderValue::as_bytes)).ok();
        let Some(host) = host.filter(|host| self.answers_to(host.host())) else {
            let message = "this server does not answer to that host name: start it with --allow-host NAME";
            return Err(Refusal::new(StatusCode::FORBIDDEN, "wrong_host", message));
        };
        let is_open = head.uri.path() == calls::HEALTH || page::has(head.uri.path());
        if !is_open && self.is_from_another_site(&head.headers, &host) {
            let message = "a page from another origin may not call this server: start it with --allow-origin ORIGIN";
            return Err(Refusal::new(StatusCode::FORBIDDEN, "wrong_origin", message));
        }
        if is_open {
            return Ok(Bytes::new());
        }
        if self.token.as_ref().is_some_and(|token| !take_token(&mut head.headers, token)) {
            let message = "send the server's token in X-Beiwang-Token, or as the API key";
            return Err(Refusal::new(StatusCode::UNAUTHORIZED, "wrong_token", message));
        }
        let place = Arc::clone(&self.places).try_acquire_owned().map_err(|_| {
            let message = format!("{} requests are under way, which is --max-requests", self.limits.requests);
            Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "busy", message)
        })?;
        head.extensions.insert(Place(place.into()));
        self.read(body).await
    }

    fn answers_to(&self, host: &str) -> bool {
        let mut names = self.web.hosts.iter().map(String::as_str).chain([DOCKER_HOST]);
        self.takes_any_host || is_loopback(host) || names.any(|name| name.eq_ignore_ascii_case(host))
    }

    fn is_invited(&self, origin: &HeaderValue) -> bool {
        self.web.origins.iter().any(|invited| invited.as_bytes().eq_ignore_ascii_case(origin.as_bytes()))
    }

    fn is_from_another_site(&self, headers: &HeaderMap, host: &Authority) -> bool {
        let says =
            |name: &str, values: &[&str]| headers.get(name).is_some_and(|it| values.iter().any(|value| it == value));
        let Some(origin) = headers.get(ORIGIN) else {
            // An image or a link sends no origin.
            return says("sec-fetch-site", &["cross-site", "same-site"])
                && says("sec-fetch-mode", &["no-cors", "navigate"]);
        };
        let site = origin.to_str().ok().and_then(|it| it.strip_prefix("http://").or(it.strip_prefix("https://")));
        // Behind a gateway that rewrites Host, only the browser knows that the page is our own.
        !(site.is_some_and(|site| host == site) || says("sec-fetch-site", &["same-origin"]) || self.is_invited(origin))
    }

    async fn read(&self, body: &mut Body) -> Result<Bytes, Refusal> {
        let too_large = || {
            let message =
                format!("the request is larger than {} MiB, which is --max-body", self.limits.body_bytes >> 20);
            Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", message)
        };
        if body.size_hint().lower() > self.limits.body_bytes as u64 {
            return Err(too_large());
        }
        let patience = UPLOAD_TIME.min(self.limits.silence);
        match timeout(patience, Limited::new(body, self.limits.body_bytes).collect()).await {
            Ok(Ok(whole)) => Ok(whole.to_bytes()),
            Ok(Err(cause)) if cause.is::<LengthLimitError>() => Err(too_large()),
            Ok(Err(_)) => Err(Refusal::invalid("the request was cut short")),
            Err(_) => {
                let message = format!("the request did not arrive within {} seconds", patience.as_secs());
                Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "too_slow", message))
            }
        }
    }
}

/// Empties each header that holds the token, so that no path can pass it on, and says whether a proper one did.
fn take_token(headers: &mut HeaderMap, token: &Secret) -> bool {
    let holds =
        |value: &HeaderValue| value.as_bytes().rsplit(|&byte| byte == b' ').next().is_some_and(|it| token.is(it));
    let mut found = false;
    for (name, value) in headers.iter_mut().filter(|(_, value)| holds(value)) {
        // An empty one stays, to show where this client puts a key.
        *value = HeaderValue::from_static("");
        found |= name == TOKEN_HEADER || KEY_HEADERS.contains(&name.as_str());
    }
    found
}
