//! The parts into which a state is cut for a database, so that a turn reads and writes only those that it needs.

use std::sync::Arc;

use super::index::Bucket;
use super::{Row, RowId, Session};

/// Gives the parts of a state that have not been read yet.
///
/// One that fails gives nothing, and its store then throws away whatever was made of that.
pub(crate) trait Cells {
    /// Those of these rows that exist.
    fn rows(&self, ids: &[RowId]) -> Vec<(RowId, Arc<Row>)>;

    /// The buckets with these segments and numbers, in the same order.
    fn buckets(&self, places: &[(u32, u32)]) -> Vec<Bucket>;

    fn sessions(&self, ids: &[&str]) -> Vec<Session>;
}

/// For a state that is all here.
pub(crate) struct Resident;

impl Cells for Resident {
    fn rows(&self, _: &[RowId]) -> Vec<(RowId, Arc<Row>)> {
        Vec::new()
    }

    fn buckets(&self, _: &[(u32, u32)]) -> Vec<Bucket> {
        Vec::new()
    }

    fn sessions(&self, _: &[&str]) -> Vec<Session> {
        Vec::new()
    }
}

#[cfg(any(feature = "redis", feature = "sqlite"))]
mod loader;
#[cfg(any(feature = "redis", feature = "sqlite"))]
pub(crate) use loader::{Loader, Parts};
