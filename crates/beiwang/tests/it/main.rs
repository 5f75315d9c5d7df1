//! Tests of the public interface.

mod identifiers;
mod layers;
mod lint;
mod memory;
mod packs;
mod requests;
mod resume;
mod rollout;
mod stores;
mod word_salad;
