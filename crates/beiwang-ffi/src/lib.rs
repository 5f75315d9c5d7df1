//! The C library. It only translates: `beiwang::api` does the work.
//!
//! The doc comments become those of `include/beiwang.h`. What callers must guarantee is stated once, at
//! the top of that header (`cbindgen.toml`).

#![deny(clippy::undocumented_unsafe_blocks)]

mod boundary;
mod calls;
mod handle;
