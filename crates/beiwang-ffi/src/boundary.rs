//! What every call does at the boundary: check pointers, catch panics, hand over the result.

use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{ptr, slice};

use beiwang::{Error, ErrorKind, api};

/// How a call ended. Later releases may add failures, so treat any value but BEIWANG_OK as one.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::enum_variant_names, reason = "C has one namespace, so each name carries the prefix")]
pub enum Status {
    /// The result holds what was asked for.
    BeiwangOk = 0,
    /// An argument, a setting or a pack is wrong, or past a limit. Nothing was changed.
    BeiwangInvalid = 1,
    /// The store could not be reached. The call may be tried again.
    BeiwangUnavailable = 2,
    /// Another failure, which the error's "code" names.
    BeiwangFailed = 3,
    /// A bug in the library. The handle is still usable.
    BeiwangPanic = 4,
}

/// UTF-8 JSON that the caller owns, until beiwang_buffer_free.
#[repr(C)]
#[derive(Debug)]
pub struct Buffer {
    /// The text, followed by a NUL. NULL when the buffer is empty.
    pub data: *mut c_char,
    /// The bytes before the NUL. Do not change it.
    pub len: usize,
}

impl Buffer {
    pub(crate) const EMPTY: Self = Self { data: ptr::null_mut(), len: 0 };

    fn new(json: String) -> Self {
        let len = json.len();
        Self { data: Box::into_raw((json + "\0").into_boxed_str()).cast(), len }
    }
}

/// Releases a result and leaves it empty, so that a second call does nothing. So does NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_buffer_free(buffer: *mut Buffer) {
    // SAFETY: the caller passes NULL, or a buffer that is empty or came from `Buffer::new`.
    unsafe {
        if let Some(Buffer { data, len }) = buffer.as_mut().map(|buffer| std::mem::replace(buffer, Buffer::EMPTY))
            && !data.is_null()
        {
            drop(Box::from_raw(ptr::slice_from_raw_parts_mut(data.cast::<u8>(), len + 1)));
        }
    }
}

/// # Safety
///
/// `data` is NULL, or readable for `len` bytes that do not change during `'a`.
pub(crate) unsafe fn text<'a>(data: *const c_char, len: usize) -> Result<&'a str, Error> {
    if data.is_null() {
        return Err(api::invalid("the input is NULL"));
    }
    if len > isize::MAX as usize {
        return Err(api::invalid("the input's length is negative"));
    }
    // SAFETY: the pointer is not NULL, and the caller vouches for the length.
    let bytes = unsafe { slice::from_raw_parts(data.cast(), len) };
    str::from_utf8(bytes)
        .map_err(|error| api::invalid(format!("the input is not UTF-8 at byte {}", error.valid_up_to())))
}

/// Runs `work` and writes its JSON, or that of its failure, to `result`. An empty string leaves `result` empty.
///
/// # Safety
///
/// `result` is NULL or writable.
pub(crate) unsafe fn respond(result: *mut Buffer, work: impl FnOnce() -> Result<String, Error>) -> Status {
    if result.is_null() {
        return Status::BeiwangInvalid;
    }
    let (status, json) = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(json)) => (Status::BeiwangOk, json),
        Ok(Err(error)) => (status_of(error.kind()), api::describe(&error)),
        // The panic's own message is left out because it may quote the input.
        Err(_) => (Status::BeiwangPanic, r#"{"code":"panic","message":"a bug in beiwang"}"#.to_owned()),
    };
    // SAFETY: checked above, and `write` does not read what may be uninitialised.
    unsafe { result.write(if json.is_empty() { Buffer::EMPTY } else { Buffer::new(json) }) };
    status
}

fn status_of(kind: ErrorKind) -> Status {
    match kind {
        ErrorKind::InvalidInput | ErrorKind::InvalidSettings | ErrorKind::InvalidPack | ErrorKind::TooLarge => {
            Status::BeiwangInvalid
        }
        ErrorKind::StoreUnavailable => Status::BeiwangUnavailable,
        _ => Status::BeiwangFailed,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_without_its_message() {
        let mut result = Buffer::EMPTY;
        // SAFETY: `result` is a live buffer, read before it is freed.
        unsafe {
            assert_eq!(respond(&mut result, || panic!("13800138000")), Status::BeiwangPanic);
            assert_eq!(text(result.data, result.len).unwrap(), r#"{"code":"panic","message":"a bug in beiwang"}"#);
            beiwang_buffer_free(&mut result);
        }
    }
}
