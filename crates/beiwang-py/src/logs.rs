//! Passes the core's `tracing` events to the `beiwang` logger.
//!
//! An event waits on its thread until the call returns. The core may hold a lock when it logs, and
//! a handler that ran there, or a wait for the GIL, could deadlock with another thread.

use std::cell::RefCell;
use std::fmt::{self, Write};

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Level, Metadata, Subscriber};

thread_local! {
    static WAITING: RefCell<Vec<(u8, String)>> = const { RefCell::new(Vec::new()) };
}

pub fn install() {
    // It fails only when the module is initialised again, and then the subscriber is already this one.
    let _ = tracing::subscriber::set_global_default(Bridge);
}

/// Logs what this thread's last call left waiting.
pub fn flush(py: Python<'_>) -> PyResult<()> {
    static LOGGER: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    for (level, line) in WAITING.take() {
        let logger = LOGGER
            .get_or_try_init(py, || py.import("logging")?.call_method1("getLogger", ("beiwang",)).map(Bound::unbind))?;
        logger.call_method1(py, "log", (level, line))?;
    }
    Ok(())
}

struct Bridge;

impl Subscriber for Bridge {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.is_event() && *metadata.level() <= Level::DEBUG && metadata.target().starts_with("beiwang")
    }

    fn event(&self, event: &Event<'_>) {
        let level = match *event.metadata().level() {
            Level::ERROR => 40,
            Level::WARN => 30,
            Level::INFO => 20,
            _ => 10,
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
