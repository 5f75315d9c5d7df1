//! Work on a list, on every core.

use std::{panic, thread};

/// Fewer messages than this are read in less time than a thread takes to start.
const MIN_SHARE: usize = 32;

/// The threads end with the call. A standing pool would be dead in a worker that forked after using it.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let do_share = |share: &[T]| share.iter().map(&work).collect::<Vec<R>>();
    if items.len() <= MIN_SHARE {
        return do_share(items);
    }
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let shares = items.chunks(items.len().div_ceil(cores).max(MIN_SHARE));
    thread::scope(|scope| {
        let workers: Vec<_> = shares.map(|share| scope.spawn(|| do_share(share))).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap_or_else(|why| panic::resume_unwind(why))).collect()
    })
}
