//! The proxy: prepares a request, passes the reply on as it comes, and learns from it at its end.

mod background;
mod dialect;
mod events;
mod own_reply;
mod plan;
mod provider;
mod reply;
mod watch;

use std::io;
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode};
use axum::response::Response;
use axum::routing::any;

use crate::guard::Place;
use crate::refusal::Refusal;
use crate::{Config, Engine};
use dialect::Route;
pub use plan::USER_HEADER;
use plan::{Caller, Plan, Step};
use provider::Provider;
use watch::{Listener, Watch};

const PREFIX: &str = "/v1";

struct Proxy {
    engine: Arc<Engine>,
    provider: Option<Provider>,
    user: Option<String>,
}

pub fn takes(path: &str) -> bool {
    path.strip_prefix(PREFIX).is_some_and(|rest| rest.starts_with('/'))
}

pub fn routes(engine: &Arc<Engine>, config: &Config) -> io::Result<Router> {
    let provider = config.upstream.as_ref().map(|upstream| Provider::new(upstream, config)).transpose()?;
    background::load();
    let proxy = Arc::new(Proxy { engine: Arc::clone(engine), provider, user: config.user.clone() });
    let handle = |State(proxy): State<Arc<Proxy>>, head: Parts, body: Bytes| async move {
        proxy.relay(head, body).await.unwrap_or_else(Refusal::into_provider_response)
    };
    Ok(Router::new().route(&format!("{PREFIX}/{{*rest}}"), any(handle)).with_state(proxy))
}

impl Proxy {
    async fn relay(&self, mut head: Parts, body: Bytes) -> Result<Response, Refusal> {
        let provider = self.provider.as_ref().ok_or_else(|| {
            Refusal::new(
                StatusCode::NOT_FOUND,
                "not_found",
                "this server has no provider: start it with --upstream URL",
            )
        })?;
        let path = &head.uri.path()[PREFIX.len()..];
        let (url, route) = (provider.url(path, head.uri.query())?, Route::of(&head.method, path));
        let caller = Caller::of(&head.headers, self.user.as_deref())?;
        let plan = move |engine: &Engine, body| plan::make(engine, route, caller, body);
        let Plan { step, state, session } = match route {
            Route::Other => plan(&self.engine, body)?,
            _ => self.engine.run_turn(body.len(), move |engine| plan(engine, body)).await?,
        };
        let mut response = match step {
            Step::Answer(response) => response,
            Step::Send(body, learner) => {
                let place = head.extensions.remove::<Place>();
                let (mut reply, body) = provider.send(url, route, head, body).await?.into_parts();
                provider::keep_end_to_end(&mut reply.headers);
                let learner = learner.filter(|_| reply.status.is_success());
                let listener = learner.and_then(|it| Listener::new(Arc::clone(&self.engine), it, &reply.headers));
                let mut response = Response::new(Body::new(Watch::new(body, listener, place)));
                (*response.status_mut(), *response.headers_mut()) = (reply.status, reply.headers);
                response
            }
        };
        for (name, value) in [(plan::STATE_HEADER, state), (plan::SESSION_HEADER, session.as_deref())] {
            if let Some(value) = value.and_then(|value| HeaderValue::from_bytes(value.as_bytes()).ok()) {
                response.headers_mut().insert(name, value);
            }
        }
        Ok(response)
    }
}
