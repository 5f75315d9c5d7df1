//! Tests of the public interface.

mod identifiers;
mod memory;
mod requests;
mod packs;
