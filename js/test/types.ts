// Only compiled. Each line under `@ts-expect-error` must be refused.

import * as seven from "ai";
import { MockLanguageModelV4 } from "ai/test";
import * as six from "ai-6";
import { MockLanguageModelV3 } from "ai-6/test";
import { ConflictError, type Fact, type Kept, Memory } from "beiwang";
import { memoryMiddleware } from "beiwang/ai";

const memory = await Memory.create({ arbitration: "hybrid", budget: { contextLimit: 8000 } });
const history: seven.ModelMessage[] = [{ role: "user", content: "你好" }];

export const sent: seven.ModelMessage[] = memory.prepare("a", history, { now: new Date() }).messages;
export const model: string = memory.prepare("a", { model: "m", messages: history }).request.model;
export const facts: Kept<Fact>[] = memory.facts(null, { user: "u" });
export const covered = memory
  .analyze("明天")
  .entities.map((it) => ["明天".slice(...it.span), it.kind === "time" && it.start]);
export const side = (error: unknown) => error instanceof ConflictError && error.conflict.old.value;
memory.forget("a", { id: "f1", user: "u" });

const middleware = memoryMiddleware(memory, "a", { user: "u", onTurn: (turn) => turn.confirmation });
six.wrapLanguageModel({ model: new MockLanguageModelV3(), middleware });
seven.wrapLanguageModel({ model: new MockLanguageModelV4(), middleware });

// @ts-expect-error
await Memory.create({ arbitration: "newest" });
// @ts-expect-error
memory.forget("a", { user: "u" });
// @ts-expect-error
memory.resume("a", "继续", {});
// @ts-expect-error
facts[0].span;
