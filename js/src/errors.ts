import type { Conflict, Turn } from "./results.js";

/** The `code` of each error. Later releases may add some. */
export type ErrorCode =
  | "invalid_input"
  | "too_large"
  | "context_overflow"
  | "invalid_settings"
  | "invalid_pack"
  | "conflict"
  | "corrupt_state"
  | "turn_lost"
  | "load_failed"
  | "panic";

/** Every failure of this package. One that is of no subclass is a bug in it. */
export class BeiwangError extends Error {
  override name = "BeiwangError";
  readonly code: ErrorCode = "panic";
}

/** An argument is malformed. */
export class InputError extends BeiwangError {
  override name = "InputError";
  override readonly code: ErrorCode = "invalid_input";
}

/** An input is past a limit. */
export class TooLargeError extends InputError {
  override name = "TooLargeError";
  override readonly code = "too_large";
}

/** The current turn does not fit the budget, whatever is trimmed. */
export class ContextOverflowError extends InputError {
  override name = "ContextOverflowError";
  override readonly code = "context_overflow";
}

/** A setting is unknown or out of range. */
export class SettingsError extends BeiwangError {
  override name = "SettingsError";
  override readonly code = "invalid_settings";
}

/** A pack does not compile. */
export class PackError extends BeiwangError {
  override name = "PackError";
  override readonly code = "invalid_pack";
}

/** A state is damaged, or from a newer release. */
export class CorruptStateError extends BeiwangError {
  override name = "CorruptStateError";
  override readonly code = "corrupt_state";
}

/** The session was lost in a tool round with signed thinking. Restart the turn. */
export class TurnLostError extends BeiwangError {
  override name = "TurnLostError";
  override readonly code = "turn_lost";
}

/** The WebAssembly module could not be read. `Memory.create` may be tried again. */
export class LoadError extends BeiwangError {
  override name = "LoadError";
  override readonly code = "load_failed";
}

/** Strict arbitration refused the turn. Show the message to the user, or call `resolve`. */
export class ConflictError extends BeiwangError {
  override name = "ConflictError";
  override readonly code = "conflict";
  /** Both sides. */
  declare readonly conflict: Conflict;
  /** The refused turn. */
  declare readonly turn: Turn;

  constructor(turn: Turn) {
    super(turn.conflict?.message);
    // Not enumerable, so that logging the error does not log the user's memory.
    Object.defineProperties(this, { conflict: { value: turn.conflict }, turn: { value: turn } });
  }
}

const BY_CODE: Record<string, new (message: string) => BeiwangError> = {
  invalid_input: InputError,
  too_large: TooLargeError,
  context_overflow: ContextOverflowError,
  invalid_settings: SettingsError,
  invalid_pack: PackError,
  corrupt_state: CorruptStateError,
  turn_lost: TurnLostError,
};

/** The error for the engine's `{code, message}`. */
export function fromEngine(description: string): BeiwangError {
  const { code, message } = JSON.parse(description);
  return new (BY_CODE[code] ?? BeiwangError)(message);
}
