// A middleware for the Vercel AI SDK. It imports nothing of the SDK, and fits releases 6 and 7.

import { BeiwangError, InputError } from "./errors.js";
import type { Memory } from "./memory.js";
import type { Optional, PrepareOptions } from "./options.js";
import { type Call, requestOf } from "./prompt.js";
import type { Turn } from "./results.js";

export type MiddlewareOptions = Omit<PrepareOptions, "ids" | "times"> &
  Optional<{
    /** Called before each call is sent: use it to show `turn.confirmation`. */
    onTurn: (turn: Turn) => unknown;
    /** Called when a reply has been observed, which is the moment to `export`. */
    onReply: (turn: Turn) => unknown;
  }>;

/** A part of a reply, or of its stream. */
interface Piece {
  type: string;
  text?: unknown;
  delta?: unknown;
  finishReason?: { unified: string };
}

export interface MemoryMiddleware {
  readonly specificationVersion: "v3";
  transformParams<C extends Call>(options: { params: C; model: { modelId: string } }): Promise<C>;
  wrapGenerate<R extends { content: readonly Piece[] }>(options: { doGenerate(): PromiseLike<R> }): Promise<R>;
  wrapStream<R extends { stream: ReadableStream<Piece> }>(options: { doStream(): PromiseLike<R> }): Promise<R>;
}

/** Puts the memorandum into each call of one session, and observes the replies. Make one for each request. */
export function memoryMiddleware(memory: Memory, session: string, options: MiddlewareOptions = {}): MemoryMiddleware {
  if (!session) throw new InputError("a middleware needs a session id");
  const { onTurn, onReply, pin, countTokens, ...address } = options;

  async function observe(reply: string): Promise<void> {
    let turn: Turn;
    try {
      if (!reply) return;
      turn = memory.observe(session, reply, { ...address, role: "assistant" });
    } catch (error) {
      if (!(error instanceof BeiwangError)) throw error;
      // The caller has paid for the reply, and the next request's history brings it again.
      console.warn(`beiwang: a reply was not observed: ${error.message}`);
      return;
    }
    await onReply?.(turn);
  }

  return {
    specificationVersion: "v3",

    async transformParams({ params, model }) {
      const { body, withBody } = requestOf(params, model.modelId);
      const turn = memory.prepare(session, body, { ...address, pin, countTokens });
      await onTurn?.(turn);
      return withBody(turn.request);
    },

    async wrapGenerate({ doGenerate }) {
      const result = await doGenerate();
      await observe(result.content.flatMap(({ type, text }) => (type === "text" ? [text] : [])).join("\n"));
      return result;
    },

    async wrapStream({ doStream }) {
      const result = await doStream();
      const texts: string[] = [];
      let hasFailed = false;
      const tap = new TransformStream<Piece, Piece>({
        async transform(piece, controller) {
          if (piece.type === "text-start") texts.push("");
          if (piece.type === "text-delta") texts.push(`${texts.pop() ?? ""}${piece.delta}`);
          hasFailed ||= piece.type === "error" || piece.finishReason?.unified === "error";
          // Before the caller hears of the end, since it may then start the next turn.
          if (piece.type === "finish" && !hasFailed) await observe(texts.join("\n"));
          controller.enqueue(piece);
        },
      });
      return { ...result, stream: result.stream.pipeThrough(tap) };
    },
  };
}
