//! Each `check` turns bytes into an input, runs it, and panics if a promise is broken.
//!
//! libFuzzer drives them through `fuzz/run`, and the tests drive them with seeded bytes.

pub mod analysis;
pub mod c_calls;
pub mod conversations;
mod json;
pub mod migration;
pub mod packs;
mod promises;
pub mod requests;
pub mod states;
mod text;

// The C library is not a Rust library, so its sources are compiled again here.
#[path = "../../crates/beiwang-ffi/src/boundary.rs"]
mod boundary;
#[path = "../../crates/beiwang-ffi/src/calls.rs"]
mod calls;
#[path = "../../crates/beiwang-ffi/src/handle.rs"]
mod handle;

use beiwang::{Memory, Options, Settings};

/// A libFuzzer target. Built without `fuzz/run`, it checks the files that its arguments name.
#[macro_export]
macro_rules! target {
    ($check:path) => {
        #[cfg(fuzzing)]
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
            $check(bytes);
        });

        #[cfg(not(fuzzing))]
        fn main() -> std::io::Result<()> {
            std::env::args_os().skip(1).try_for_each(|path| std::fs::read(path).map(|bytes| _ = $check(&bytes)))
        }
    };
}

/// Whether an input got as far as the checks on its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    Refused,
}

fn memory(settings: &str) -> Memory {
    Memory::new(Settings::from_toml(settings).expect("valid settings")).expect("the bundled packs load")
}

fn options() -> Options {
    Options::at("2026-12-25T10:00:00+08:00".parse().expect("a valid time"))
}

/// A user that no other input has, so that each input stands alone.
fn new_user() -> String {
    static USERS: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
    format!("u{:x}", USERS.fetch_add(1, std::sync::atomic::Ordering::Relaxed))
}
