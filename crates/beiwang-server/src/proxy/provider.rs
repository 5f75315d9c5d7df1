//! The one server that the proxy calls.

use std::error::Error;
use std::io;
use std::time::Duration;

use axum::body::Bytes;
use axum::http::header::{ACCEPT_ENCODING, AUTHORIZATION, CONNECTION, LOCATION};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Response, StatusCode};
use percent_encoding::percent_decode_str;
use reqwest::redirect::Policy;
use reqwest::{Client, Url};

use super::dialect::{Dialect, Route};
use crate::config::is_loopback;
use crate::guard::KEY_HEADERS;
use crate::refusal::Refusal;
use crate::{Config, Secret, Upstream};

const CONNECT_TIME: Duration = Duration::from_secs(10);
/// Shorter than the 5 seconds of uvicorn and Node, so that a request seldom meets a connection as it closes.
const LOCAL_IDLE_TIME: Duration = Duration::from_secs(4);
const REMOTE_IDLE_TIME: Duration = Duration::from_secs(50);

/// They are about one connection. `alt-svc` would send a browser to the provider's port on our host.
const HOP_BY_HOP: [&str; 10] = [
    "alt-svc",
    "connection",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];
/// They are about the request to this server.
const OURS: [&str; 6] = ["content-length", "cookie", "expect", "host", "origin", "referer"];

pub struct Provider {
    client: Client,
    base: Url,
    key: Option<Secret>,
    has_token: bool,
}

impl Provider {
    pub fn new(Upstream(base): &Upstream, config: &Config) -> io::Result<Self> {
        // It fails only if a store has done the same.
        #[expect(deprecated, reason = "the stores use ring, and one library of cryptography is enough")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = Client::builder()
            .redirect(Policy::none())
            .connect_timeout(CONNECT_TIME)
            .read_timeout(config.limits.silence);
        let client = match base.host_str().is_some_and(is_loopback) {
            true => client.no_proxy().pool_idle_timeout(LOCAL_IDLE_TIME),
            false => client.pool_idle_timeout(REMOTE_IDLE_TIME),
        };
        // A machine with no certificates can still reach a provider that needs none.
        let client = if base.scheme() == "http" { client.tls_certs_only([]) } else { client };
        let client = client.build().map_err(|error| io::Error::other(root_cause(error)))?;
        Ok(Self { client, base: base.clone(), key: config.upstream_key.clone(), has_token: config.token.is_some() })
    }

    /// `path` is what follows `/v1`, as it was sent.
    pub fn url(&self, path: &str, query: Option<&str>) -> Result<Url, Refusal> {
        // Twice, since a gateway before the provider may decode it too.
        let decoded =
            percent_decode_str(&percent_decode_str(path).decode_utf8_lossy()).decode_utf8_lossy().into_owned();
        if decoded.split(['/', '\\', ';']).any(|segment| segment == "..") {
            return Err(Refusal::invalid("a path may not climb out of the provider's base URL"));
        }
        let mut url = self.base.clone();
        url.set_path(&[self.base.path().trim_end_matches('/'), path].concat());
        let queries: Vec<&str> = self.base.query().into_iter().chain(query).collect();
        url.set_query(Some(queries.join("&")).filter(|query| !query.is_empty()).as_deref());
        Ok(url)
    }

    /// Dropping the future, or the reply, closes the connection.
    pub async fn send(
        &self,
        url: Url,
        route: Route,
        head: Parts,
        body: Bytes,
    ) -> Result<Response<reqwest::Body>, Refusal> {
        let request = self.client.request(head.method.clone(), url).headers(self.headers(head.headers, route));
        let request = if body.is_empty() && head.method.is_idempotent() { request } else { request.body(body) };
        let reply = request.send().await.map_err(|error| {
            let (status, code, what) = match error.is_timeout() {
                true => (StatusCode::GATEWAY_TIMEOUT, "provider_timeout", "the provider did not answer in time"),
                false => (StatusCode::BAD_GATEWAY, "provider_unreachable", "the provider could not be reached"),
            };
            let cause = root_cause(error);
            tracing::warn!(target: "beiwang", %cause, "{what}");
            Refusal::new(status, code, format!("{what}: {cause}"))
        })?;
        // The client would follow it, with the token in its headers.
        if self.has_token && reply.status().is_redirection() && reply.headers().contains_key(LOCATION) {
            let message = "the provider answered with a redirect, which is not followed: check --upstream";
            return Err(Refusal::new(StatusCode::BAD_GATEWAY, "provider_redirect", message));
        }
        Ok(reply.into())
    }

    fn headers(&self, mut headers: HeaderMap, route: Route) -> HeaderMap {
        keep_end_to_end(&mut headers);
        let [bearer, anthropic, azure] = KEY_HEADERS.map(|name| headers.contains_key(name));
        let anthropic = anthropic || route.dialect() == Some(Dialect::Messages);
        // An empty one held the token.
        let is_no_key =
            |name: &str, value: &HeaderValue| KEY_HEADERS.contains(&name) && (self.key.is_some() || value.is_empty());
        remove(&mut headers, |name, value| {
            OURS.contains(&name) || name.starts_with("x-beiwang-") || is_no_key(name, value)
        });
        if let Some(key) = self.key.as_ref().map(Secret::reveal) {
            let places = [
                (bearer || !(anthropic || azure), AUTHORIZATION, format!("Bearer {key}")),
                (anthropic, HeaderName::from_static("x-api-key"), key.to_owned()),
                (azure, HeaderName::from_static("api-key"), key.to_owned()),
            ];
            for (_, name, value) in places.into_iter().filter(|place| place.0) {
                headers.insert(name, HeaderValue::try_from(value).expect("a secret is fit for a header"));
            }
        }
        if matches!(route, Route::Turn(_)) {
            // A compressor may hold a stream back, and the reply is to be read.
            headers.insert(ACCEPT_ENCODING, HeaderValue::from_static("identity"));
        }
        headers
    }
}

pub fn keep_end_to_end(headers: &mut HeaderMap) {
    let listed =
        headers.get_all(CONNECTION).iter().filter_map(|value| value.to_str().ok()).flat_map(|it| it.split(','));
    let listed: Vec<String> = listed.map(|name| name.trim().to_ascii_lowercase()).collect();
    remove(headers, |name, _| HOP_BY_HOP.contains(&name) || listed.iter().any(|it| it == name));
}

fn remove(headers: &mut HeaderMap, picks: impl Fn(&str, &HeaderValue) -> bool) {
    let names: Vec<HeaderName> =
        headers.iter().filter(|(name, value)| picks(name.as_str(), value)).map(|it| it.0.clone()).collect();
    names.iter().for_each(|name| _ = headers.remove(name));
}

/// Without the URL, whose query may hold a key.
pub fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    std::iter::successors(Some(&error as &dyn Error), |&error| error.source())
        .last()
        .map(ToString::to_string)
        .unwrap_or_default()
}
