//! Tests of the public interface.

mod identifiers;
mod requests;
mod packs;
