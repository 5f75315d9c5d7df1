//! One function for each call of the interface. They are written out because cbindgen does not expand macros.

#![expect(clippy::undocumented_unsafe_blocks, reason = "each passes its arguments, and their conventions, to `run`")]

use std::ffi::c_char;

use beiwang::api;

use crate::boundary::{Buffer, Status, respond, text};
use crate::handle::Memory;

/// # Safety
///
/// The arguments keep the header's conventions.
unsafe fn run(name: &str, memory: *const Memory, json: *const c_char, len: usize, out: *mut Buffer) -> Status {
    // SAFETY: each pointer is NULL, which is checked, or valid.
    unsafe {
        respond(out, || {
            let memory = memory.as_ref().ok_or_else(|| api::invalid("the handle is NULL"))?;
            api::run(&memory.0, name, text(json, len)?)
        })
    }
}

/// {"messages" or "request", "pin", "ids", "times"} learns from the messages not yet seen. It gives the turn, with
/// "trimmed" and the list or provider's body to send, under the name that it came by. Send nothing if the turn
/// has a "conflict": strict arbitration refused it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_prepare(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("prepare", memory, json, len, out) }
}

/// {"text", "role", "id", "pin"} learns from one message, and gives the turn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_observe(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("observe", memory, json, len, out) }
}

/// {"text", "pin"} gives the turn that a draft would make, and changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_preview(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("preview", memory, json, len, out) }
}

/// {"text", "now"} gives the analysis of one message. It takes no address.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_analyze(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("analyze", memory, json, len, out) }
}

/// {"messages" or "request", "instructions"} gives the list or body with a fixed memorandum. It takes no address.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_inject(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("inject", memory, json, len, out) }
}

/// {"question"} gives the facts that the memorandum would hold for it, best first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_recall(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("recall", memory, json, len, out) }
}

/// {"question", "limit"} gives the facts and the notes that bear on it, best first, with scores: 10 by default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_search(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("search", memory, json, len, out) }
}

/// Gives every live fact, the user's profile included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_facts(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("facts", memory, json, len, out) }
}

/// Gives the user's own sentences that are kept, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_notes(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("notes", memory, json, len, out) }
}

/// {"id"} gives the values that this fact has had, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_history(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("history", memory, json, len, out) }
}

/// Gives the instructions in force: with a user and no session, those that last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_instructions(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("instructions", memory, json, len, out) }
}

/// {"text"} keeps any sentence, outside any turn, and gives the facts in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_remember(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("remember", memory, json, len, out) }
}

/// {"text"} keeps its instructions, outside any turn, and gives them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_instruct(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("instruct", memory, json, len, out) }
}

/// {"target"}, {"id"} or {"scope": "all" or "instructions"} erases what it names, and gives how many went.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_forget(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("forget", memory, json, len, out) }
}

/// Erases the sessions, profile, notes and pending facts of "user", and gives null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_forget_user(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("forget_user", memory, json, len, out) }
}

/// {"side": "old" or "new"} settles a strict conflict, and gives whether there was one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_resolve(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("resolve", memory, json, len, out) }
}

/// Gives the facts that wait for a person's approval: everyone's, with no session and no user.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_pending(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("pending", memory, json, len, out) }
}

/// {"id"} keeps a pending fact, and gives whether it was waiting.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_approve(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("approve", memory, json, len, out) }
}

/// {"id"} erases a pending fact, and gives whether it was waiting.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_reject(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("reject", memory, json, len, out) }
}

/// Gives the session and its user's profile, or with no session the whole user.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_export(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("export", memory, json, len, out) }
}

/// {"state"} stores what beiwang_export gave, as an object or in a string, and gives null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_restore(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("restore", memory, json, len, out) }
}

/// {"opening"} merges in the other session of "user" that this first message is about, and gives what it found.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_resume(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("resume", memory, json, len, out) }
}

/// Gives what the other open sessions of "user" are about, most recent first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_summaries(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("summaries", memory, json, len, out) }
}

/// {"opening": vector, "summaries": [[text, vector], ...]} is beiwang_resume with your own vectors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_resume_by_vector(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("resume_by_vector", memory, json, len, out) }
}

/// {"system", "memorandum", "instructions"} gives their faults. With an address, its instructions count too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_lint(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("lint", memory, json, len, out) }
}

/// {} gives the counts by rollout arm, and the same in Prometheus's text format under "prometheus".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_metrics(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("metrics", memory, json, len, out) }
}

/// {} reads the packs again and swaps them in, and gives null. If one is bad, the old ones go on serving.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_reload(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("reload", memory, json, len, out) }
}

/// {} gives every setting in force, but only the scheme of the store's URL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn beiwang_settings(
    memory: *const Memory,
    json: *const c_char,
    len: usize,
    out: *mut Buffer,
) -> Status {
    unsafe { run("settings", memory, json, len, out) }
}
