/*
 * beiwang: a memory for Chinese chat applications that calls no model.
 *
 * Every call keeps these conventions.
 *
 * - Input is `len` bytes of UTF-8 JSON, which need no terminator and are not kept. A NULL pointer,
 *   invalid UTF-8 and an unknown field are errors. A pointer that is not NULL must be valid.
 * - The return value is a status. `result` is overwritten either way: with the JSON of the result
 *   on BEIWANG_OK, and otherwise with {"code": ..., "message": ...}. Release it with
 *   beiwang_buffer_free. There is no thread-local state.
 * - Any number of threads may use one beiwang_memory at once, until it is freed.
 * - A panic inside the library comes back as BEIWANG_PANIC.
 *
 * A call's comment names the fields of its request. Each call on stored memory also takes
 * "session", "user" and "namespace" (strings), which address it, and "now" (RFC 3339; by default
 * the system's clock). A field that is null counts as missing.
 *
 * SPDX-License-Identifier: MIT OR Apache-2.0
 */

#ifndef BEIWANG_H
#define BEIWANG_H

/* Written by cbindgen from crates/beiwang-ffi. Regenerate it with `scripts/test accept`. */

#include <stddef.h>

/**
 * How a call ended. Later releases may add failures, so treat any value but BEIWANG_OK as one.
 */
typedef enum beiwang_status {
  /**
   * The result holds what was asked for.
   */
  BEIWANG_OK = 0,
  /**
   * An argument, a setting or a pack is wrong, or past a limit. Nothing was changed.
   */
  BEIWANG_INVALID = 1,
  /**
   * Strict arbitration refused the turn. The error has a "conflict" with both sides.
   */
  BEIWANG_CONFLICT = 2,
  /**
   * The store could not be reached. The call may be tried again.
   */
  BEIWANG_UNAVAILABLE = 3,
  /**
   * Another failure, which the error's "code" names.
   */
  BEIWANG_FAILED = 4,
  /**
   * A bug in the library. The handle is still usable.
   */
  BEIWANG_PANIC = 5,
} beiwang_status;

/**
 * An engine with its store. Making one loads the packs, so make one and share it.
 */
typedef struct beiwang_memory beiwang_memory;

/**
 * UTF-8 JSON that the caller owns, until beiwang_buffer_free.
 */
typedef struct beiwang_buffer {
  /**
   * The text, followed by a NUL. NULL when the buffer is empty.
   */
  char *data;
  /**
   * The bytes before the NUL. Do not change it.
   */
  size_t len;
} beiwang_buffer;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Releases a result and leaves it empty, so that a second call does nothing. So does NULL.
 */
void beiwang_buffer_free(struct beiwang_buffer *buffer);

/**
 * {"text", "now"} gives the analysis of one message. Nothing is stored.
 */
enum beiwang_status beiwang_analyze(const struct beiwang_memory *memory,
                                    const char *request,
                                    size_t len,
                                    struct beiwang_buffer *result);

/**
 * The library's version, such as "0.1.0". The string is static: do not free it.
 */
const char *beiwang_version(void);

/**
 * Makes an engine from an object of settings; {} gives the defaults. "config" names a TOML file of
 * settings, which the other fields override. On success `error` is empty; on failure `*memory` is NULL.
 */
enum beiwang_status beiwang_memory_new(const char *settings,
                                       size_t len,
                                       struct beiwang_memory **memory,
                                       struct beiwang_buffer *error);

/**
 * Releases an engine that no other thread is using. NULL does nothing.
 */
void beiwang_memory_free(struct beiwang_memory *memory);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* BEIWANG_H */
