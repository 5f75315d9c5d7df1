//! One function for each call of the interface.

use std::ffi::c_char;

use beiwang::{Result, call};

use crate::boundary::{Buffer, Status, respond, text};
use crate::handle::Memory;

/// # Safety
///
/// The arguments keep the header's conventions.
unsafe fn run(
    call: fn(&beiwang::Analyzer, &str) -> Result<String>,
    memory: *const Memory,
    request: *const c_char,
    len: usize,
    result: *mut Buffer,
) -> Status {
    // SAFETY: each pointer is NULL, which is checked, or valid.
    unsafe {
        respond(result, || {
            let memory = memory.as_ref().ok_or_else(|| call::invalid("the handle is NULL"))?;
            call(&memory.0, text(request, len)?)
        })
    }
}

/// {"text", "now"} gives the analysis of one message. Nothing is stored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_analyze(
    memory: *const Memory,
    request: *const c_char,
    len: usize,
    result: *mut Buffer,
) -> Status {
    // SAFETY: the caller keeps the header's conventions.
    unsafe { run(call::analyze, memory, request, len, result) }
}
