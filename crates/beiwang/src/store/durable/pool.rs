//! Idle connections that never cross a `fork()`.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;
use std::{process, thread};

/// Grows to the largest number of calls that ever ran at once. It has no thread of its own.
pub(crate) struct Pool<C> {
    /// The process that opened the connections.
    process: AtomicU32,
    idle: Mutex<Vec<C>>,
}

impl<C> Pool<C> {
    pub const fn new() -> Self {
        Self { process: AtomicU32::new(0), idle: Mutex::new(Vec::new()) }
    }

    /// The most recently used connection that `fits`.
    pub fn take(&self, fits: impl Fn(&C) -> bool) -> Option<C> {
        let mut idle = self.idle()?;
        let found = idle.iter().rposition(fits)?;
        Some(idle.remove(found))
    }

    pub fn put(&self, connection: C) {
        if let Some(mut idle) = self.idle() {
            idle.push(connection);
        }
    }

    fn idle(&self) -> Option<MutexGuard<'_, Vec<C>>> {
        let this = process::id();
        if self.process.load(Ordering::Acquire) == this {
            return self.idle.lock().ok();
        }
        // A lock held at the fork is never released in the child, which then does without a pool.
        let mut idle = (0..20).find_map(|_| {
            let guard = self.idle.try_lock().ok();
            if guard.is_none() {
                thread::sleep(Duration::from_millis(1));
            }
            guard
        })?;
        if self.process.load(Ordering::Acquire) != this {
            idle.clear();
            self.process.store(this, Ordering::Release);
        }
        Some(idle)
    }
}
