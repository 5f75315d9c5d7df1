//! Tests of the public interface.

mod identifiers;
mod memory;
mod packs;
mod requests;
mod resume;
mod stores;
mod lint;
mod packs;
mod requests;
mod rollout;
