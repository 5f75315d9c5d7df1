//! The handle, and the calls that make and end it.

use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use beiwang::api;

use crate::boundary::{Buffer, Status, respond, text};

/// An engine with its store. Making one loads the packs, so make one and share it.
pub struct Memory(pub(crate) beiwang::Memory);

/// The library's version, such as "0.1.0". The string is static: do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn beiwang_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Makes an engine from an object of settings; {} gives the defaults. "config" names a TOML file of
/// settings, which the other fields override. On success `error` is empty; on failure `*memory` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_memory_new(
    settings: *const c_char,
    len: usize,
    memory: *mut *mut Memory,
    error: *mut Buffer,
) -> Status {
    // SAFETY: the caller keeps the header's conventions, and `memory` is written only when it is not NULL.
    unsafe {
        if !memory.is_null() {
            memory.write(ptr::null_mut());
        }
        respond(error, || {
            if memory.is_null() {
                return Err(api::invalid("the place for the handle is NULL"));
            }
            memory.write(Box::into_raw(Box::new(Memory(api::open(text(settings, len)?)?))));
            Ok(String::new())
        })
    }
}

/// Releases an engine that no other thread is using. NULL does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_memory_free(memory: *mut Memory) {
    if !memory.is_null() {
        // SAFETY: the handle came from `beiwang_memory_new`, and the caller gives it up.
        let memory = unsafe { Box::from_raw(memory) };
        // There is no status to report a panic with, and it must not reach the caller.
        let _ = catch_unwind(AssertUnwindSafe(|| drop(memory)));
    }
}
