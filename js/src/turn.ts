// A turn is a plain object whose fields are worked out when first read, so its cost does not grow with the memory.

import type { Turn as Handle } from "../wasm/beiwang.js";
import { adopt } from "./convert.js";
import { enter } from "./host.js";
import type { Turn } from "./results.js";

const NAMES: (keyof Turn)[] = [
  "session",
  "user",
  "arm",
  "status",
  "number",
  "version",
  "memoryHash",
  "injected",
  "instructions",
  "facts",
  "topics",
  "recalled",
  "recalledNotes",
  "pending",
  "conflict",
  "confirmation",
  "events",
];
const READ = Symbol("read");

interface Lazy {
  [READ](name: string): unknown;
}

// Own and enumerable, so that spreading, `JSON.stringify` and `postMessage` see them.
const PROPERTIES: [PropertyKey, PropertyDescriptor][] = NAMES.map((name) => [
  name,
  {
    enumerable: true,
    get(this: Lazy) {
      return this[READ](name);
    },
  },
]);
PROPERTIES.push([
  Symbol.for("nodejs.util.inspect.custom"),
  {
    value(this: object) {
      return { ...this };
    },
  },
]);

export function turnOf(handle: Handle): Turn {
  const known: Record<string, unknown> = {};
  const read = (name: string) => {
    known[name] ??= adopt(enter(() => handle.field(name)) as string);
    return known[name];
  };
  const turn = Object.defineProperty({}, READ, { value: read });
  // One by one is twice as fast as `defineProperties`.
  for (const [name, property] of PROPERTIES) Object.defineProperty(turn, name, property);
  return turn as Turn;
}
