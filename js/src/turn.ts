// A turn is a plain object whose fields are worked out when first read, so its cost does not grow with the memory.

import type { Turn as Handle } from "../wasm/beiwang.js";
import { adopt } from "./convert.js";
import { enter } from "./host.js";
import type { Turn } from "./results.js";

const NAMES: (keyof Turn)[] = [
  "session",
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
const PROPERTIES: PropertyDescriptorMap = {
  ...Object.fromEntries(NAMES.map((name) => [name, { enumerable: true, get: getter(name) }])),
  [Symbol.for("nodejs.util.inspect.custom")]: {
    value(this: object) {
      return { ...this };
    },
  },
};

function getter(name: string) {
  return function (this: Lazy) {
    return this[READ](name);
  };
}

export function turnOf(handle: Handle): Turn {
  const known: Record<string, unknown> = {};
  const read = (name: string) => {
    known[name] ??= adopt(enter(() => handle.field(name)) as string);
    return known[name];
  };
  return Object.defineProperties(Object.defineProperty({}, READ, { value: read }), PROPERTIES) as Turn;
}
