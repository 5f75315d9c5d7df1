//! The C entry points, with requests that are whole, damaged, or not UTF-8.
//!
//! The settings are fixed, since generated ones could name any file or server.

use std::ffi::c_char;
use std::sync::LazyLock;

use arbitrary::Unstructured;
use serde_json::{Value, json};

use crate::boundary::{Buffer, Status, beiwang_buffer_free};
use crate::calls::*;
use crate::handle::Memory;
use crate::json::damaged;
use crate::text::{below, message, pick};
use crate::{Verdict, memory, new_user, promises};

type Entry = unsafe extern "C" fn(*const Memory, *const c_char, usize, *mut Buffer) -> Status;

static MEMORY: LazyLock<Memory> = LazyLock::new(|| Memory(memory("arbitration = 'strict'\nmax_sessions = 512")));

/// Each entry point with its fields, and whether its result may repeat the request.
const ENTRIES: &[(Entry, &[&str], bool)] = &[
    (beiwang_observe, &["user", "session", "now", "text", "role", "id", "pin"], false),
    (beiwang_observe, &["user", "session", "text"], false),
    (beiwang_prepare, &["user", "session", "messages", "pin", "ids", "times"], true),
    (beiwang_preview, &["user", "session", "text"], false),
    (beiwang_analyze, &["text", "now"], false),
    (beiwang_inject, &["messages", "instructions"], true),
    (beiwang_recall, &["user", "session", "question"], false),
    (beiwang_search, &["user", "session", "question"], false),
    (beiwang_notes, &["user"], false),
    (beiwang_history, &["user", "id"], false),
    (beiwang_facts, &["user"], false),
    (beiwang_instructions, &["user", "session"], false),
    (beiwang_remember, &["user", "text"], false),
    (beiwang_instruct, &["user", "session", "text"], false),
    (beiwang_forget, &["user", "session", "target"], false),
    (beiwang_forget, &["user", "scope"], false),
    (beiwang_resolve, &["user", "session", "side"], false),
    (beiwang_pending, &["user"], false),
    (beiwang_approve, &["user", "id"], false),
    (beiwang_reject, &["user", "id"], false),
    (beiwang_export, &["user"], false),
    (beiwang_restore, &["user", "session", "state"], false),
    (beiwang_resume, &["user", "session", "opening"], false),
    (beiwang_resume_by_vector, &["user", "session", "opening", "summaries"], false),
    (beiwang_summaries, &["user"], false),
    (beiwang_lint, &["system", "memorandum", "instructions"], true),
    (beiwang_metrics, &[], false),
    (beiwang_settings, &[], false),
    (beiwang_forget_user, &["user"], false),
];

fn field(bytes: &mut Unstructured, name: &str, fields: &[&str]) -> Value {
    match name {
        "session" => pick(bytes, &["a", "b"]).into(),
        "now" => {
            pick(bytes, &["2026-12-25T10:00:00+08:00", "9999-12-31T23:59:59Z", "0000-01-01T00:00:00Z", "明天"]).into()
        }
        "role" => pick(bytes, &["user", "assistant"]).into(),
        "scope" => pick(bytes, &["all", "instructions"]).into(),
        "side" => pick(bytes, &["old", "new"]).into(),
        "id" => pick(bytes, &["m1", "m2"]).into(),
        "ids" => json!([null, "m1", "m2"]),
        "times" => json!(["2026-12-25T09:00:00", null, null]),
        "pin" | "instructions" => json!([message(bytes)]),
        "messages" => ["user", "assistant", "user"].map(|role| json!({"role": role, "content": message(bytes)})).into(),
        "opening" if fields.contains(&"summaries") => json!([1.0, 0.0]),
        "summaries" => json!([["预算", [1.0, 0.0]]]),
        _ => message(bytes).into(),
    }
}

fn call(entry: Entry, request: &[u8]) -> (Status, String) {
    let mut out = Buffer::EMPTY;
    // SAFETY: the handle and the request outlive the call, and the result is copied before it is freed.
    unsafe {
        let status = entry(&*MEMORY, request.as_ptr().cast(), request.len(), &mut out);
        let result = std::slice::from_raw_parts(out.data.cast::<u8>(), out.len + 1).to_vec();
        beiwang_buffer_free(&mut out);
        let result = String::from_utf8(result).expect("a result is UTF-8");
        (status, result.strip_suffix('\0').expect("a result ends in NUL").to_owned())
    }
}

pub fn check(bytes: &[u8]) -> Verdict {
    let (bytes, user, mut verdict) = (&mut Unstructured::new(bytes), new_user(), Verdict::Refused);
    for _ in 0..=below(bytes, 8) {
        let (entry, fields, echoes) = pick(bytes, ENTRIES);
        let addresses = |name: &&&str| matches!(**name, "user" | "session");
        let given = fields.iter().filter(|name| !addresses(name)).map(|&name| (name, field(bytes, name, fields)));
        let given = Value::from_iter(given.collect::<Vec<_>>());
        // The address is the application's own text, and is stored as given. So it is left whole.
        let mut request = damaged(bytes, given).into_bytes();
        if let Ok(Value::Object(mut object)) = serde_json::from_slice(&request) {
            for &name in fields.iter().filter(addresses) {
                object
                    .insert(name.into(), if name == "user" { user.clone().into() } else { field(bytes, name, fields) });
            }
            request = Value::Object(object).to_string().into_bytes();
        }
        if below(bytes, 16) == 15 {
            request.insert(below(bytes, request.len()), pick(bytes, &[0, 0xff, 0xe4]));
        }
        let (status, result) = call(entry, &request);
        assert_ne!(status, Status::BeiwangPanic, "{}", String::from_utf8_lossy(&request));
        let parsed: Value = serde_json::from_str(&result).expect("a result is JSON");
        if status == Status::BeiwangOk {
            verdict = Verdict::Accepted;
        } else {
            assert!(parsed["code"].is_string() && parsed["message"].is_string(), "{result}");
        }
        if !echoes || status != Status::BeiwangOk {
            promises::holds_no_identifier(&result);
        }
    }
    call(beiwang_forget_user, json!({"user": user}).to_string().as_bytes());
    verdict
}
