//! What belongs to the whole process: the runtime, the log and the signals.

use std::io;
use std::time::Duration;

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

/// Lets a write to the store end. A read of standard input never would.
const LAST_WAIT: Duration = Duration::from_secs(1);

pub fn run(work: impl Future<Output = io::Result<()>>) -> io::Result<()> {
    // Other crates' events may quote a request, and so may the message of a panic.
    let ours = Targets::new().with_target("beiwang", Level::INFO);
    let log = tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).log_internal_errors(false);
    // It fails only in a Python program that has a subscriber already.
    _ = tracing::subscriber::set_global_default(log.finish().with(ours));
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(target: "beiwang", at = panic.location().map(ToString::to_string), "a bug ended a call");
    }));
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(work);
    runtime.shutdown_timeout(LAST_WAIT);
    outcome
}

/// Each stream takes two sockets, and the usual soft limit is 256 or 1,024.
pub fn allow_many_files() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        // macOS reports no hard limit, and refuses more than this.
        const UNLIMITED: u64 = 10_240;
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        let current = current.map(|current| current.max(maximum.unwrap_or(UNLIMITED)));
        _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
    }
}

/// SIGTERM and Ctrl-C, from the moment that it is made.
#[cfg(unix)]
pub struct Stop([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl Stop {
    pub fn listen() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?]))
    }

    pub async fn asked(&mut self) {
        let [terminate, interrupt] = &mut self.0;
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    }
}

#[cfg(windows)]
pub struct Stop(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Stop {
    pub fn listen() -> io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    pub async fn asked(&mut self) {
        self.0.recv().await;
    }
}
