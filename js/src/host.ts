// What the engine asks of JavaScript while it reads a request. An exception would pass through the engine with its
// locks held, so one from the caller's getters or counter is kept, and thrown when the engine has returned.

import { BeiwangError, fromEngine, InputError } from "./errors.js";

type Fields = Record<string, unknown>;

const failures: unknown[] = [];

/** Makes one call into the engine, and throws the first thing that went wrong in it. */
export function enter<T>(call: () => T): T {
  // A counter may call the engine again.
  const outer = failures.length;
  try {
    const result = call();
    if (failures.length === outer) return result;
  } catch (thrown) {
    failures.push(typeof thrown === "string" ? fromEngine(thrown) : thrown);
  }
  throw failures.splice(outer)[0];
}

function guarded<A extends unknown[], R>(work: (...values: A) => R): (...values: A) => R | undefined {
  return (...values) => {
    try {
      return work(...values);
    } catch (thrown) {
      failures.push(thrown);
      return undefined;
    }
  };
}

function hasFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
}

export const field = guarded((object: unknown, name: string) => (hasFields(object) ? object[name] : undefined));

export const entries = guarded((object: unknown) => {
  if (!hasFields(object)) return undefined;
  return Object.entries(object).flatMap((entry) => (entry[1] === undefined ? [] : entry));
});

export const length = guarded((list: unknown) => (Array.isArray(list) ? list.length : undefined));

export const item = guarded((list: unknown[], index: number) => list[index]);

export const list = (): unknown[] => [];

export const push = (list: unknown[], item: unknown): number => list.push(item);

export const copy = guarded((object?: Fields) => ({ ...object }));

export const set = guarded((object: Fields, name: string, value: unknown) => {
  if (value === undefined) delete object[name];
  else object[name] = value;
});

export const count = guarded((counter: (text: string) => number, text: string) => {
  const tokens = counter(text);
  if (!Number.isInteger(tokens) || tokens < 0) throw new InputError("`countTokens` must give a whole number");
  return Math.min(tokens, 2 ** 31);
});

export function panicked(place?: string): void {
  failures.push(new BeiwangError(`a bug in beiwang, at ${place}`));
}
