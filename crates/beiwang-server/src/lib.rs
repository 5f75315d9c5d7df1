//! What `beiwang serve` and `beiwang mcp` run. It only translates: `beiwang::api` does the work.
//!
//! It is a part of the command, and not a stable interface.

mod calls;
mod config;
mod engine;
mod guard;
mod listen;
mod mcp;
mod openapi;
mod page;
mod process;
mod proxy;
mod refusal;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderMap, StatusCode};

pub use config::{Config, Limits, Secret, Upstream, Web};
pub use engine::Engine;
use refusal::Refusal;

/// Serves until the process is told to stop. `ready` is called once it can be.
pub fn serve(engine: Engine, listener: TcpListener, config: Config, ready: impl FnOnce()) -> io::Result<()> {
    process::allow_many_files();
    process::run(async {
        let (engine, is_local) = (Arc::new(engine), listener.local_addr()?.ip().to_canonical().is_loopback());
        let guard = Arc::new(guard::Guard::new(&config, is_local));
        let routes = Router::new()
            .merge(calls::routes(&engine))
            .merge(openapi::routes(config.token.is_some()))
            .merge(page::routes())
            .merge(mcp::routes(&engine, &config))
            .merge(proxy::routes(&engine, &config)?)
            .fallback(|| async { Refusal::new(StatusCode::NOT_FOUND, "not_found", "there is no such path") })
            .method_not_allowed_fallback(|| async {
                Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "wrong_method", "this path takes another method")
            })
            .layer(DefaultBodyLimit::disable())
            .layer(axum::middleware::from_fn_with_state(guard, guard::admit));
        let stop = process::Stop::listen()?;
        ready();
        listen::until(stop, listener, routes, config.limits.drain).await
    })
}

/// Serves MCP for one user on standard input and output, until the input ends.
pub fn mcp(engine: Engine, user: String) -> io::Result<()> {
    process::run(async {
        let mut stop = process::Stop::listen()?;
        tokio::select! {
            outcome = mcp::over_stdio(Arc::new(engine), user) => outcome,
            () = stop.asked() => Ok(()),
        }
    })
}

/// The id in a header, as UTF-8. An empty one counts as missing.
fn id_in(headers: &HeaderMap, name: &str) -> Result<Option<String>, Refusal> {
    let mut values = headers.get_all(name).iter().map(|value| str::from_utf8(value.as_bytes()));
    match (values.next(), values.next()) {
        (None, _) => Ok(None),
        (Some(Ok(id)), None) => Ok(Some(id.to_owned()).filter(|id| !id.is_empty())),
        _ => Err(Refusal::invalid(format!("{name} must be given once, in UTF-8"))),
    }
}
