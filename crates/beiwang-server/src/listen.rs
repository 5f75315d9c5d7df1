//! Accepts connections until it is told to stop, and then lets their requests end.

use std::io;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use socket2::SockRef;
use tokio::net::TcpListener;

use crate::process::Stop;

/// For the headers of a request, and so also for an idle connection. It is longer than clients keep theirs.
const PATIENCE: Duration = Duration::from_secs(120);
const BACKLOG: i32 = 4096;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);

pub async fn until(mut stop: Stop, listener: std::net::TcpListener, routes: Router, drain: Duration) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    // The standard library's 128 would make part of a burst of clients wait a second.
    SockRef::from(&listener).listen(BACKLOG)?;
    let (listener, open, mut http) = (TcpListener::from_std(listener)?, GracefulShutdown::new(), http1::Builder::new());
    http.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = stop.asked() => break,
        };
        match accepted {
            Ok((stream, _)) => {
                // These fail only for a client that has already gone.
                _ = stream.set_nodelay(true);
                #[cfg(target_os = "linux")]
                let _ = SockRef::from(&stream).set_tcp_user_timeout(Some(PATIENCE));
                let service = TowerToHyperService::new(routes.clone());
                tokio::spawn(open.watch(http.serve_connection(TokioIo::new(stream), service)));
            }
            Err(cause) => {
                tracing::warn!(target: "beiwang", %cause, "a connection was not accepted");
                tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
            }
        }
    }
    drop(listener);
    tracing::info!(target: "beiwang", "stopping");
    tokio::select! {
        () = open.shutdown() => {}
        () = tokio::time::sleep(drain) => tracing::warn!(target: "beiwang", "requests were cut off after --drain"),
        () = stop.asked() => {}
    }
    Ok(())
}
