import { Engine } from "../wasm/beiwang.js";
import { adopt, fields, type Respan, rfc3339, snakeCased, spansOf, texts, words } from "./convert.js";
import { ConflictError, InputError, SettingsError } from "./errors.js";
import { enter } from "./host.js";
import { load, type Wasm } from "./load.js";
import type * as In from "./options.js";
import type * as Out from "./results.js";
import { turnOf } from "./turn.js";

/** The memory of any number of users and sessions, held in this page or process. */
export class Memory {
  // Not `#private`, which fails behind the proxies of Vue and MobX.
  private engine: Engine | undefined;
  private readonly packs: readonly string[];

  private constructor(engine: Engine, packs: readonly string[]) {
    this.engine = engine;
    this.packs = packs;
  }

  /** Loads the engine, the dictionary and the packs. `wasm` is for a bundler that does not find the module itself. */
  static async create(settings: In.Settings = {}, { wasm }: { wasm?: Wasm } = {}): Promise<Memory> {
    const { packs = [], timezone = deviceZone(), ...others } = settings;
    const absent = ["config", "store"].find((name) => name in others);
    if (absent) throw new SettingsError(`${absent}: this package reads no files; keep state with export and restore`);
    const [json, tomls] = [JSON.stringify(snakeCased({ ...others, timezone })), texts(packs, "packs")];
    await load(wasm);
    return new Memory(
      enter(() => new Engine(json, tomls)),
      tomls,
    );
  }

  /**
   * Learns from the messages not yet seen, and puts the memorandum beside the newest question.
   *
   * `messages` is the list that you would send, or a whole request body. It is never changed.
   * @throws {ConflictError} when strict arbitration refuses the turn.
   */
  prepare<R extends Out.ChatRequest>(session: In.Session, messages: R, options?: In.PrepareOptions): Out.Prepared<R> {
    const times = Array.isArray(options?.times) ? options.times.map(rfc3339) : options?.times;
    const json = fields(options, { session, times, countTokens: undefined });
    const handle = this.run((engine) => engine.prepare(messages, json, options?.countTokens));
    const request = handle.takeRequest();
    const sent = Array.isArray(request) ? request : (request.messages ?? request.input);
    const turn = Object.assign(turnOf(handle), { request, messages: sent, trimmed: handle.trimmed });
    if (handle.refused) throw new ConflictError(turn);
    return turn;
  }

  /**
   * Learns from one message.
   * @throws {ConflictError} when strict arbitration refuses the turn.
   */
  observe(session: In.Session, text: string, options?: In.ObserveOptions): Out.Turn {
    const handle = this.run((engine) => engine.observe(words(text, "text"), fields(options, { session })));
    if (handle.refused) throw new ConflictError(turnOf(handle));
    return turnOf(handle);
  }

  /** The turn that a draft would make. Nothing is changed, so it may run on every keystroke. */
  preview(session: In.Session, text: string, options?: In.PreviewOptions): Out.Turn {
    return turnOf(this.run((engine) => engine.preview(words(text, "text"), fields(options, { session }))));
  }

  /** Reads one message with no context, and stores nothing. */
  analyze(text: string, options?: Pick<In.Options, "now">): Out.Analysis {
    return this.call("analyze", options, { text: words(text, "text") }, spansOf(text));
  }

  analyzeBatch(messages: readonly string[], options?: Pick<In.Options, "now">): Out.Analysis[] {
    return texts(messages, "messages").map((text) => this.analyze(text, options));
  }

  /** The list or the body with a fixed memorandum. Nothing is learnt or stored. */
  inject<R extends Out.ChatRequest>(messages: R, instructions: readonly string[]): R {
    return this.run((engine) => engine.inject(messages, texts(instructions, "instructions")));
  }

  /** The facts that the memorandum would hold for a question, best first. */
  recall(session: In.Session, question: string, options?: In.SpeakerOptions): Out.Kept<Out.Fact>[] {
    return this.call("recall", options, { session, question: words(question, "question") });
  }

  /** The facts and the notes that bear on a question, best first. */
  search(session: In.Session, question: string, options?: In.SearchOptions): Out.Found[] {
    return this.call("search", options, { session, question: words(question, "question") });
  }

  /** Every live fact, oldest first. */
  facts(session: In.Session, options?: In.Options): Out.Kept<Out.Fact>[] {
    return this.call("facts", options, { session });
  }

  /** The user's own sentences that are kept, oldest first. */
  notes(session: In.Session, options?: In.Options): Out.Kept<Out.Note>[] {
    return this.call("notes", options, { session });
  }

  /** The values that a fact has had, oldest first. */
  history(session: In.Session, id: string, options?: In.Options): Out.Kept<Out.Fact>[] {
    return this.call("history", options, { session, id });
  }

  /** The instructions in force: with a user and no session, those that last. */
  instructions(session: In.Session, options?: In.Options): Out.Kept<Out.Instruction>[] {
    return this.call("instructions", options, { session });
  }

  /** Keeps any sentence, outside any turn, and gives the facts in it. */
  remember(session: In.Session, text: string, options?: In.SpeakerOptions): Out.Kept<Out.Fact>[] {
    return this.call("remember", options, { session, text: words(text, "text") });
  }

  /** Sets or lifts instructions, outside any turn, and gives those that it set. */
  instruct(session: In.Session, text: string, options?: In.Options): Out.Kept<Out.Instruction>[] {
    return this.call("instruct", options, { session, text: words(text, "text") });
  }

  /** Erases what the words name, and gives how many items went. */
  forget(session: In.Session, target: string, options?: In.Options): number;
  /** Erases the item with `id`, or a whole `scope`, and gives how many items went. */
  forget(session: In.Session, options: In.ForgetOptions): number;
  forget(session: In.Session, what: string | In.ForgetOptions, options?: In.Options): number {
    if (typeof what === "string") return this.call("forget", options, { session, target: words(what, "target") });
    return this.call("forget", { ...options, ...what }, { session });
  }

  /** Erases all that is held of a user. */
  forgetUser(user: string, options?: Omit<In.Options, "user">): void {
    this.call("forget_user", options, { user });
  }

  /** Settles a strict conflict for one side, and gives whether there was one. */
  resolve(session: string, side: "old" | "new", options?: In.Options): boolean {
    return this.call("resolve", options, { session, side });
  }

  /** The facts that wait for a person's approval: everyone's, with no session and no user. */
  pending(session: In.Session = null, options?: In.Options): Out.Pending[] {
    return this.call("pending", options, { session });
  }

  /** Keeps a pending fact, and gives whether it was waiting. */
  approve(session: In.Session, id: string, options?: In.Options): boolean {
    return this.call("approve", options, { session, id });
  }

  /** Erases a pending fact, and gives whether it was waiting. */
  reject(session: In.Session, id: string, options?: In.Options): boolean {
    return this.call("reject", options, { session, id });
  }

  /** The session with all that lasts of its user, or with no session the whole user, as JSON text. */
  export(session: In.Session, options?: In.Options): string {
    return this.run((engine) => engine.call("export", fields(options, { session })));
  }

  /** Puts what `export` gave, in any language, in the place of the session or of the whole user. */
  restore(session: In.Session, state: string | object, options?: In.Options): void {
    this.call("restore", options, { session, state });
  }

  /** Merges in the other session of the user that a first message is about. */
  resume(session: In.Session, opening: string, options: In.UserOptions): Out.Resumed {
    return this.call("resume", options, { session, opening: words(opening, "opening") });
  }

  /** What the user's other open sessions are about, most recent first. */
  summaries(session: In.Session, options: In.UserOptions): Out.Summary[] {
    return this.call("summaries", options, { session });
  }

  /** `resume` with your own vectors: the opening message's, and each summary's text paired with its own. */
  resumeByVector(
    session: In.Session,
    opening: ArrayLike<number>,
    summaries: Iterable<readonly [string, ArrayLike<number>]>,
    options: In.UserOptions,
  ): Out.Resumed {
    const pairs = Array.from(summaries, ([text, vector]) => [text, Array.from(vector)]);
    return this.call("resume_by_vector", options, { session, opening: Array.from(opening), summaries: pairs });
  }

  /** The faults of a system prompt and a memorandum of your own. The instructions of the session count too. */
  lint(session: In.Session, options: In.LintOptions): Out.Finding[] {
    const [system, memorandum] = (["system", "memorandum"] as const).map(
      (part) => options?.[part] && words(options[part], part),
    );
    const [inSystem, inMemorandum] = [spansOf(system ?? ""), spansOf(memorandum ?? "")];
    const respan: Respan = (span, { part }) => (part === "system" ? inSystem(span) : inMemorandum(span));
    return this.call("lint", options, { session, system, memorandum }, respan);
  }

  /** The counts so far. */
  metrics(): Out.Metrics {
    return this.call("metrics", {}, {});
  }

  /** Every setting in force, in the form that `create` takes. */
  settings(): In.Settings {
    const { store, storeTimeout, ...settings } = this.call<Record<string, unknown>>("settings", {}, {});
    return { ...settings, packs: [...this.packs] };
  }

  /** Lets go of all that is remembered, without waiting for the garbage collector. Later calls fail. */
  free(): void {
    this.engine?.free();
    this.engine = undefined;
  }

  private call<T>(name: string, options: In.Options | undefined, positional: object, respan?: Respan): T {
    const json = this.run((engine) => engine.call(name, fields(options, positional)));
    return adopt(json, respan);
  }

  private run<T>(work: (engine: Engine) => T): T {
    const { engine } = this;
    if (!engine) throw new InputError("this memory has been freed");
    return enter(() => work(engine));
  }
}

/** A page runs on the user's own clock. A server's zone says nothing of the user's day. */
function deviceZone(): string | undefined {
  const zone = globalThis.location ? new Intl.DateTimeFormat().resolvedOptions().timeZone : undefined;
  return zone === "Etc/Unknown" ? undefined : zone;
}
