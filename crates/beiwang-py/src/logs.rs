//! Passes the core's `tracing` events to the `beiwang` logger.
//!
//! An event waits on its thread until the call returns. The core may hold a lock when it logs, and
//! a handler that ran there, or a wait for the GIL, could deadlock with another thread.

use std::cell::RefCell;
use std::fmt::{self, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::subscriber::Interest;
use tracing::{Event, Level, Metadata, Subscriber};

const DEBUG: u8 = 10;

thread_local! {
    static WAITING: RefCell<Vec<(u8, String)>> = const { RefCell::new(Vec::new()) };
}

/// Every turn has a debug event, which is too dear to write when no one listens.
static WANTS_DEBUG: AtomicBool = AtomicBool::new(false);

/// Does `work`, and then logs its events.
pub fn around<T>(py: Python<'_>, work: impl FnOnce() -> T) -> PyResult<T> {
    static LOGGER: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let logger = LOGGER.get_or_try_init(py, || {
        // It fails only if the command has run in this process, and set a subscriber of its own.
        let _ = tracing::subscriber::set_global_default(Bridge);
        py.import("logging")?.call_method1("getLogger", ("beiwang",)).map(Bound::unbind)
    })?;
    WANTS_DEBUG.store(logger.call_method1(py, intern!(py, "isEnabledFor"), (DEBUG,))?.is_truthy(py)?, Relaxed);
    let result = work();
    for (level, line) in WAITING.take() {
        logger.call_method1(py, intern!(py, "log"), (level, line))?;
    }
    Ok(result)
}

struct Bridge;

impl Subscriber for Bridge {
    fn register_callsite(&self, _: &'static Metadata<'static>) -> Interest {
        Interest::sometimes()
    }

    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        let finest = if WANTS_DEBUG.load(Relaxed) { Level::DEBUG } else { Level::INFO };
        metadata.is_event() && *metadata.level() <= finest && metadata.target().starts_with("beiwang")
    }

    fn event(&self, event: &Event<'_>) {
        let level = match *event.metadata().level() {
            Level::ERROR => 40,
            Level::WARN => 30,
            Level::INFO => 20,
            _ => DEBUG,
        };
        let mut line = String::new();
        event.record(&mut |field: &Field, value: &dyn fmt::Debug| {
            let written = match field.name() {
                "message" => write!(line, "{value:?}"),
                name => write!(line, " {name}={value:?}"),
            };
            written.expect("a string takes any text");
        });
        WAITING.with_borrow_mut(|waiting| waiting.push((level, line)));
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}
}
