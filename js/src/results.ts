// What the calls give. All are plain data.

/** A half-open range of your string: `text.slice(...span)`. */
export type Span = [start: number, end: number];

export type PiiKind =
  "id_card" | "bank_card" | "phone" | "email" | "password" | "passport" | "plate" | "address" | "biometric" | "digits";

export type Group =
  "language" | "prohibition" | "output_format" | "length" | "style" | "role" | "address" | "domain" | "requirement";

/** An item of an analysis, with its place in the message. */
export type Located<T> = T & { span: Span };

interface Bounds {
  /** The lower bound. Durations are in seconds. */
  min: number | null;
  /** The upper bound, which for an exact number equals `min`. */
  max: number | null;
}

interface Period {
  /** When it starts, on the user's wall clock, so with no offset. For a recurrence, when it next does. */
  start: string | null;
  /** The first moment after it. */
  end: string | null;
  /** The RFC 5545 rule of a time that recurs. */
  every?: string | null;
}

/** A name, a time or an amount, with the user's words as `text`. */
export type Entity = { text: string } & (
  | { kind: "person" | "org" | "place" | "id" }
  | ({ kind: "time" } & Period)
  | ({ kind: "duration" } & Bounds)
  | ({ kind: "money"; currency: string; approximate: boolean } & Bounds)
  | ({ kind: "quantity"; unit: string } & Bounds)
);

/** Something that someone states, wants, plans or asks to have done. */
export interface Fact<Value = Entity> {
  /** 用户 for the speaker; otherwise a name, or a relation such as 女儿. */
  subject: string;
  /** The canonical action, such as `purchase` or `book`. */
  action: string;
  /** The property that the object fills, such as 预算. */
  attribute: string | null;
  /** The thing or the value, in the user's words. */
  object: string | null;
  negated: boolean;
  /** The times, amounts and places that belong to it. */
  values: Value[];
  /** The line that the model would see. */
  text: string;
  /** The rule that read it. Rule names may change between releases. */
  rule: string;
}

/** A sentence in the user's own voice. */
export interface Note {
  /** Redacted, with dates for words such as 明天, and otherwise as typed. */
  text: string;
}

/** A demand on how the assistant replies. */
export interface Instruction {
  group: Group;
  /** What is demanded or banned: 中文, 生成代码, 100字以内. */
  value: string;
  effect: "set" | "lift";
  /** Whether it holds for this turn only. */
  once: boolean;
  /** Whether it follows the user into later sessions. */
  lasting: boolean;
  /** The imperative line that the model would see. */
  text: string;
  rule: string;
}

/** A tagged phrase of the topic summary, such as `[学科]牛顿力学`. */
export interface Topic {
  tag: string;
  text: string;
}

/** A request to forget. */
export interface Forget {
  scope: "all" | "matching" | "instructions" | "message";
  /** What to forget, when the scope is `matching`. */
  target: string | null;
  rule: string;
}

/** Everything that was understood of one message. */
export interface Analysis {
  /** The text, with a placeholder for each personal identifier. */
  redacted: string;
  pii: Located<{ kind: PiiKind }>[];
  entities: Located<Entity>[];
  facts: Located<Fact<Located<Entity>>>[];
  instructions: Located<Instruction>[];
  /** The sentences that would be kept. */
  notes: Located<Note>[];
  topics: Topic[];
  forget: Located<Forget> | null;
  intent: "question" | "command" | "statement";
}

/** An item that is remembered, with where it came from. Its times are RFC 3339. */
export type Kept<T> = T & {
  /** The same for as long as the item is about the same thing. `forget` takes it. */
  id: string;
  /** How often it was said. */
  count: number;
  /** The turn that it came from. */
  turn: number;
  /** Whose word it rests on. */
  role: "user" | "assistant" | "api" | "reviewer" | "pin";
  /** Falls with each turn that does not mention it. */
  weight: number;
  /** Its sensitive kind under PIPL article 28, if it has one. */
  sensitive: "health" | "religion" | "identity" | "finance" | "movement" | "minor" | null;
  /** When it was last said. It is unknown for a pin, and for history that came with no times. */
  saidAt: string | null;
  /** When a fact was first said. */
  since: string | null;
  /** When a fact stopped holding, or for a plan or a passing state when it will. */
  until: string | null;
  /** The sentence that a fact was read from, for as long as that is kept as a note. */
  source: string | null;
  /** Who said it, in a group. */
  speaker: string | null;
};

/** A fact that waits for a person's approval, and the address at which to approve or reject it. */
export type Pending = Kept<Fact> & { namespace: string; user: string | null; session: string | null };

/** A fact or a note that a search found. */
export interface Found {
  /** Higher is better. Scores compare within one search. */
  score: number;
  /** The line that the model would see. */
  text: string;
  fact: Kept<Fact> | null;
  note: Kept<Note> | null;
}

/** Two instructions that cannot both hold. */
export interface Conflict {
  group: Group;
  /** The instruction in force. */
  old: Instruction;
  /** The one that was refused. */
  new: Instruction;
  /** The sentence to show the user. */
  message: string;
}

/** One change to what is remembered, or one thing that was left out. */
export interface MemoryEvent {
  /** `learned`, `noted`, `replaced`, `forgot` and so on. Later releases may add kinds. */
  kind: string;
  /** The line of the fact, note or instruction. */
  text: string | null;
  /** The line that it replaced. */
  previous: string | null;
  reason: string;
}

/** What one message changed, and how the session stands after it. */
export interface Turn {
  /** The id that was given, or a new UUID. */
  readonly session: string;
  /** The user whose memory the call used. A group has none, even if the call named one. */
  readonly user: string | null;
  /** What the rollout does for this user. */
  readonly arm: "on" | "shadow" | "off";
  readonly status: "new" | "continued" | "rebuilt";
  /** How many user messages the session has had. */
  readonly number: number;
  /** Rises with each message and write. A retry leaves it. */
  readonly version: number;
  /** The base64 SHA-256 of what is remembered. */
  readonly memoryHash: string;
  /** The memorandum. There is none for a reply, for a refused turn, or when there is nothing to say. */
  readonly injected: string | null;
  /** Those in force for this turn, pins first. */
  readonly instructions: Kept<Instruction>[];
  /** The live facts of the session and of the user's profile, oldest first. */
  readonly facts: Kept<Fact>[];
  readonly topics: Topic[];
  /** The facts that are in the memorandum. */
  readonly recalled: Kept<Fact>[];
  /** The notes that are in it. */
  readonly recalledNotes: Kept<Note>[];
  readonly pending: Pending[];
  /** Why strict arbitration refuses the turn, if it does. */
  readonly conflict: Conflict | null;
  /** The sentence to show the user after a request to forget. */
  readonly confirmation: string | null;
  /** What changed, and why. */
  readonly events: MemoryEvent[];
}

/** A list of messages, or a provider's whole request body. */
export type ChatRequest = readonly object[] | { messages: readonly object[] } | { input: string | readonly object[] };

type MessagesOf<R> = R extends { messages: infer M } ? M : R extends { input: infer M } ? M : R;

/** A turn, with what to send. Send it, but go on saving your own messages as the history. */
export interface Prepared<R = ChatRequest> extends Turn {
  /** What to send, in the shape that was given. */
  readonly request: R;
  /** The messages to send. Of a body, its `messages` or its `input`. */
  readonly messages: MessagesOf<R>;
  /** How many old messages were left out to fit the budget. */
  readonly trimmed: number;
}

/** What one open session of a user is about. */
export interface Summary {
  session: string;
  /** The user's version when the session last changed. */
  version: number;
  text: string;
}

/** What `resume` found and did. */
export interface Resumed {
  /** The session to go on in: the one given, or a new UUID. */
  session: string;
  /** The session that was merged into it, if one was near enough. */
  source: string | null;
  version: number;
  /** The ten nearest sessions, nearest first. */
  candidates: (Summary & { similarity: number })[];
  /** Under strict arbitration, what was left for `resolve`. */
  conflict: Conflict | null;
  events: MemoryEvent[];
}

/** One fault in a system prompt or a memorandum of your own. */
export interface Finding {
  problem:
    | "weak_word"
    | "numbering"
    | "explanation"
    | "long_memorandum"
    | "long_system"
    | "changeable_rule"
    | "contradiction";
  severity: "error" | "warning";
  part: "system" | "memorandum";
  /** Its line in that part, from 1. */
  line: number;
  span: Span;
  /** What is wrong, and what to do about it. */
  message: string;
}

/** The counts of one rollout arm. */
export interface Counts {
  turns: number;
  facts: number;
  notes: number;
  instructions: number;
  conflicts: number;
  /** The identifiers dropped, by kind. */
  pii: Partial<Record<PiiKind, number>>;
  forgets: number;
  evictions: number;
  degradedTurns: number;
  replies: number;
  /** The replies that say 我不记得 or 我不知道. */
  forgetfulReplies: number;
  forgetfulShare: number | null;
  /** The time that `prepare` and `observe` took. Each bucket is a bound in seconds, and the calls within it. */
  latency: { count: number; seconds: number; buckets: [number, number][] };
}

/** The counts since the memory was made. */
export interface Metrics {
  on: Counts;
  shadow: Counts;
  off: Counts;
  /** The same counts in Prometheus's text format. */
  prometheus: string;
}
