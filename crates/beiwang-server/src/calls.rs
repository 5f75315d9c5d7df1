//! The engine's calls, its health and its metrics.

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use beiwang::api;

use crate::Engine;
use crate::refusal::Refusal;

pub const HEALTH: &str = "/healthz";
pub const METRICS: &str = "/metrics";

pub fn path(call: &str) -> String {
    format!("/memory/{call}")
}

pub fn routes(engine: &Arc<Engine>) -> Router {
    // It does not ask the store: chat goes on without one, so a gateway must not take the server away.
    let health = || async { ([(CONTENT_TYPE, "application/json")], r#"{"status":"ok"}"#) };
    let routes = Router::new().route(HEALTH, get(health)).route(METRICS, get(metrics));
    let add =
        |routes: Router<_>, &name| routes.route(&path(name), post(move |State(engine), body| call(engine, name, body)));
    api::CALLS.iter().fold(routes, add).with_state(Arc::clone(engine))
}

async fn call(engine: Arc<Engine>, name: &'static str, body: Bytes) -> Result<impl IntoResponse, Refusal> {
    let answer = engine.run(move |engine| {
        let request = str::from_utf8(&body)
            .map_err(|cause| Refusal::invalid(format!("the request is not UTF-8 at byte {}", cause.valid_up_to())))?;
        Ok(api::run_in(&engine.memory, &engine.namespace, engine.options.now, name, request)?)
    });
    Ok(([(CONTENT_TYPE, "application/json"), (CACHE_CONTROL, "no-store")], answer.await?))
}

async fn metrics(State(engine): State<Arc<Engine>>) -> impl IntoResponse {
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], engine.memory.metrics().to_prometheus())
}
