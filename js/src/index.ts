export {
  BeiwangError,
  ConflictError,
  ContextOverflowError,
  CorruptStateError,
  type ErrorCode,
  InputError,
  LoadError,
  PackError,
  SettingsError,
  TooLargeError,
  TurnLostError,
} from "./errors.js";
export { Memory } from "./memory.js";
export type * from "./options.js";
export type * from "./results.js";
