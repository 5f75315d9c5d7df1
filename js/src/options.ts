// What the calls take. docs/settings.md explains the settings.

import type { PiiKind } from "./results.js";

/** Each field may be left out, or be `undefined`. */
export type Optional<T> = { [Name in keyof T]?: T[Name] | undefined };

/** A `Date`, milliseconds since 1970, or RFC 3339. A numeric offset says which day 明天 is; otherwise `timezone` does. */
export type Time = Date | number | string;

/** A conversation's id. With `null`, a turn starts a new one, and any other call is about the whole user. */
export type Session = string | null;

export type Options = Optional<{
  /** The person. With none, everything lapses with the session. */
  user: string;
  /** Keeps one application's users apart from another's. */
  namespace: string;
  /** The clock. The system's when unset. */
  now: Time;
}>;

export type UserOptions = Options & { user: string };

export type SpeakerOptions = Options &
  Optional<{
    /** Who is talking, in a group. */
    speaker: string;
  }>;

export type PreviewOptions = SpeakerOptions &
  Optional<{
    /** The operator's instructions, for this call only. */
    pin: readonly string[];
  }>;

export type ObserveOptions = PreviewOptions &
  Optional<{
    /** Who wrote the message. The user, when unset. */
    role: "user" | "assistant";
    /** Your id for the message. Sent again under its id it counts once, and with other words it is an edit. */
    id: string;
  }>;

export type PrepareOptions = PreviewOptions &
  Optional<{
    /** Your id for each message. */
    ids: readonly (string | null | undefined)[];
    /** When each message was written. */
    times: readonly (Time | null | undefined)[];
    /** Replaces the offline estimate in the token budget. */
    countTokens: (text: string) => number;
  }>;

export type SearchOptions = SpeakerOptions &
  Optional<{
    /** The most to give: 10 when unset. */
    limit: number;
  }>;

export type ForgetOptions = Options & ({ id: string } | { scope: "all" | "instructions" });

export type LintOptions = Options &
  Optional<{
    system: string;
    /** A memorandum of your own. */
    memorandum: string;
    /** Instructions to count as in force. */
    instructions: readonly string[];
  }>;

export type Settings = Optional<{
  /** The IANA zone in which 明天 is read. In a browser it is the device's when unset, and elsewhere Asia/Shanghai. */
  timezone: string;
  /** The bundled domain packs to load. All of them when unset. */
  domains: readonly string[] | null;
  /** The TOML texts of your own packs. */
  packs: readonly string[];
  /** What happens when an instruction contradicts an earlier one. */
  arbitration: "latest" | "hybrid" | "strict";
  /** The operator's instructions, which outrank the user's. */
  pin: readonly string[];
  /** What happens to health facts and the other sensitive kinds. */
  sensitive: "keep" | "hold" | "drop";
  /** Whether the user's own sentences are kept. */
  notes: boolean | null;
  recalledFacts: number;
  recalledNotes: number;
  decay: number;
  assistantFactTurns: number;
  userFactTurns: number | null;
  idleSeconds: number | null;
  noteDays: number;
  forgetMarkerDays: number;
  resumeThreshold: number;
  maxFacts: number;
  maxNotes: number;
  maxInstructions: number;
  maxPending: number;
  logDepth: number;
  maxSessionsPerUser: number;
  maxSessions: number;
  maxProfiles: number;
  /** Where in a request the memorandum goes. */
  placement: "inline" | "separate";
  /** Whether identifiers are also taken out of the messages that go to the model. */
  redactRequests: boolean;
  signedThinking: "auto" | "strip" | "keep";
  budget: Optional<{
    contextLimit: number | null;
    answerTokens: number;
    mediaTokens: number;
    tokenizer: "generic" | "claude" | "openai" | "deepseek" | "qwen";
  }>;
  privacy: Optional<{ exceptions: boolean; allow: readonly PiiKind[]; allowAfter: readonly string[] }>;
  rollout: Optional<{
    mode: "off" | "allow_list" | "percentage" | "everyone";
    allow: readonly string[];
    percent: number;
    salt: string;
    shadow: boolean;
  }>;
}>;
