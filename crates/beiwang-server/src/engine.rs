//! The memory, and the thread on which a call to it runs.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use beiwang::{Address, Memory, Options, StoreUrl, api};

use crate::refusal::Refusal;

/// Reading this much takes about as long as handing it to another thread and back.
const LIGHT_BYTES: usize = 64 << 10;

pub struct Engine {
    pub(crate) memory: Memory,
    pub(crate) namespace: String,
    pub(crate) options: Options,
    is_in_process: bool,
}

impl Engine {
    pub fn new(memory: Memory, namespace: String, options: Options) -> Self {
        Self { is_in_process: memory.settings().store == StoreUrl::default(), memory, namespace, options }
    }

    pub(crate) fn address<'a>(&'a self, user: Option<&'a str>, session: Option<&'a str>) -> Address<'a> {
        api::address(session, user, Some(&self.namespace))
    }

    /// Runs work that may wait or take long, on a thread that serves no stream.
    pub(crate) async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let engine = Arc::clone(self);
        tokio::task::spawn_blocking(move || work(&engine)).await.unwrap_or_else(|_| Err(Refusal::panic()))
    }

    /// The same for a turn on this many bytes, which stays on its thread when it is short and waits for no store.
    pub(crate) async fn run_turn<T: Send + 'static>(
        self: &Arc<Self>,
        bytes: usize,
        work: impl FnOnce(&Self) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        if self.is_in_process && bytes <= LIGHT_BYTES {
            return catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or_else(|_| Err(Refusal::panic()));
        }
        self.run(work).await
    }
}
