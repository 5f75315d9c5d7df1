/*
 * beiwang: a memory for Chinese chat applications that calls no model.
 *
 * Every call keeps these conventions.
 *
 * - Input is `len` bytes of UTF-8 JSON, which need no terminator and are not kept. A NULL pointer,
 *   invalid UTF-8 and an unknown field are errors. A pointer that is not NULL must be valid.
 * - The return value is a status. `out` is overwritten either way: with the JSON of the result
 *   on BEIWANG_OK, and otherwise with {"code": ..., "message": ...}. Release it with
 *   beiwang_buffer_free. There is no thread-local state.
 * - Any number of threads may use one beiwang_memory at once, until it is freed.
 * - A panic inside the library comes back as BEIWANG_PANIC.
 *
 * A call's comment names the fields of its request. Each call on stored memory also takes
 * "session", "user" and "namespace" (strings), which address it, and "now" (RFC 3339; by default
 * the system's clock). In a group chat, "speaker" names who is talking. A field that is null
 * counts as missing.
 *
 * SPDX-License-Identifier: MIT OR Apache-2.0
 */

#ifndef BEIWANG_H
#define BEIWANG_H

/* Written by cbindgen from crates/beiwang-ffi. Regenerate it with `scripts/test accept`. */

#include <stddef.h>

// How a call ended. Later releases may add failures, so treat any value but BEIWANG_OK as one.
typedef enum {
  // The result holds what was asked for.
  BEIWANG_OK = 0,
  // An argument, a setting or a pack is wrong, or past a limit. Nothing was changed.
  BEIWANG_INVALID = 1,
  // The store could not be reached. The call may be tried again.
  BEIWANG_UNAVAILABLE = 2,
  // Another failure, which the error's "code" names.
  BEIWANG_FAILED = 3,
  // A bug in the library. The handle is still usable.
  BEIWANG_PANIC = 4,
} beiwang_status;

// An engine with its store. Making one loads the packs, so make one and share it.
typedef struct beiwang_memory beiwang_memory;

// UTF-8 JSON that the caller owns, until beiwang_buffer_free.
typedef struct {
  // The text, followed by a NUL. NULL when the buffer is empty.
  char *data;
  // The bytes before the NUL. Do not change it.
  size_t len;
} beiwang_buffer;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Releases a result and leaves it empty, so that a second call does nothing. So does NULL.
void beiwang_buffer_free(beiwang_buffer *buffer);

// {"messages" or "request", "pin", "ids", "times"} learns from the messages not yet seen. It gives the turn, with
// "trimmed" and the list or provider's body to send, under the name that it came by. Send nothing if the turn
// has a "conflict": strict arbitration refused it.
beiwang_status beiwang_prepare(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// {"text", "role", "id", "pin"} learns from one message, and gives the turn.
beiwang_status beiwang_observe(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// {"text", "pin"} gives the turn that a draft would make, and changes nothing.
beiwang_status beiwang_preview(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// {"text", "now"} gives the analysis of one message. It takes no address.
beiwang_status beiwang_analyze(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// {"messages" or "request", "instructions"} gives the list or body with a fixed memorandum. It takes no address.
beiwang_status beiwang_inject(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// {"question"} gives the facts that the memorandum would hold for it, best first.
beiwang_status beiwang_recall(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// {"question", "limit"} gives the facts and the notes that bear on it, best first, with scores: 10 by default.
beiwang_status beiwang_search(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// Gives every live fact, the user's profile included.
beiwang_status beiwang_facts(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// Gives the user's own sentences that are kept, oldest first.
beiwang_status beiwang_notes(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// {"id"} gives the values that this fact has had, oldest first.
beiwang_status beiwang_history(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// Gives the instructions in force: with a user and no session, those that last.
beiwang_status beiwang_instructions(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// {"text"} keeps any sentence, outside any turn, and gives the facts in it.
beiwang_status beiwang_remember(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// {"text"} keeps its instructions, outside any turn, and gives them.
beiwang_status beiwang_instruct(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// {"target"}, {"id"} or {"scope": "all" or "instructions"} erases what it names, and gives how many went.
beiwang_status beiwang_forget(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// Erases the sessions, profile, notes and pending facts of "user", and gives null.
beiwang_status beiwang_forget_user(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// {"side": "old" or "new"} settles a strict conflict, and gives whether there was one.
beiwang_status beiwang_resolve(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// Gives the facts that wait for a person's approval: everyone's, with no session and no user.
beiwang_status beiwang_pending(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// {"id"} keeps a pending fact, and gives whether it was waiting.
beiwang_status beiwang_approve(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// {"id"} erases a pending fact, and gives whether it was waiting.
beiwang_status beiwang_reject(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// Gives the session and its user's profile, or with no session the whole user.
beiwang_status beiwang_export(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// {"state"} stores what beiwang_export gave, as an object or in a string, and gives null.
beiwang_status beiwang_restore(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// {"opening"} merges in the other session of "user" that this first message is about, and gives what it found.
beiwang_status beiwang_resume(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// Gives what the other open sessions of "user" are about, most recent first.
beiwang_status beiwang_summaries(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// {"opening": vector, "summaries": [[text, vector], ...]} is beiwang_resume with your own vectors.
beiwang_status beiwang_resume_by_vector(const beiwang_memory *memory,
                                        const char *json,
                                        size_t len,
                                        beiwang_buffer *out);

// {"system", "memorandum", "instructions"} gives their faults. With an address, its instructions count too.
beiwang_status beiwang_lint(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// {} gives the counts by rollout arm, and the same in Prometheus's text format under "prometheus".
beiwang_status beiwang_metrics(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// {} reads the packs again and swaps them in, and gives null. If one is bad, the old ones go on serving.
beiwang_status beiwang_reload(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// {} gives every setting in force, but only the scheme of the store's URL.
beiwang_status beiwang_settings(const beiwang_memory *memory, const char *json, size_t len, beiwang_buffer *out);

// The library's version, such as "0.1.0". The string is static: do not free it.
const char *beiwang_version(void);

// Makes an engine from an object of settings; {} gives the defaults. "config" names a TOML file of
// settings, which the other fields override. On success `error` is empty; on failure `*memory` is NULL.
beiwang_status beiwang_memory_new(const char *settings, size_t len, beiwang_memory **memory, beiwang_buffer *error);

// Releases an engine that no other thread is using. NULL does nothing.
void beiwang_memory_free(beiwang_memory *memory);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* BEIWANG_H */
