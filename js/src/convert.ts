// Names, spans, times and texts, between JavaScript and the engine.

import { InputError } from "./errors.js";
import type { Time } from "./options.js";
import type { Span } from "./results.js";

type Fields = Record<string, unknown>;

/** Gives a span of code points as one of UTF-16 units. `item` is what has the span. */
export type Respan = (span: Span, item: Fields) => Span;

/**
 * A result with its names in camel case.
 *
 * What is remembered has no `span`: without its message, the code points cannot be made indices of a string.
 */
export function adopt<T>(json: string, respan?: Respan): T {
  const walk = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(walk);
    if (typeof value !== "object" || value === null) return value;
    const adopted: Fields = {};
    for (const [name, field] of Object.entries(value)) {
      if (name === "span") {
        if (respan) adopted.span = respan(field, value as Fields);
      } else if (name === "pii" && !Array.isArray(field)) {
        // These names are kinds, which are spelt the same wherever they stand.
        adopted.pii = field;
      } else {
        adopted[name.replace(/_(.)/g, (_, letter) => letter.toUpperCase())] = walk(field);
      }
    }
    return adopted;
  };
  return walk(JSON.parse(json)) as T;
}

/** Settings under the names that they have in a file. */
export function snakeCased(value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  const snake = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [snake(name), snakeCased(field)]));
}

export function spansOf(text: string): (span: Span) => Span {
  if (!/[\u{10000}-\u{10ffff}]/u.test(text)) return (span) => span;
  const starts: number[] = [];
  let at = 0;
  for (const character of text) {
    starts.push(at);
    at += character.length;
  }
  return ([start, end]) => [starts[start] ?? at, starts[end] ?? at];
}

/** A draft that was cut inside an emoji is still read: the half counts as U+FFFD, so no span moves. */
export function words(text: unknown, name: string): string {
  if (typeof text !== "string") throw new InputError(`\`${name}\` must be a string`);
  return text.toWellFormed();
}

export function texts(list: unknown, name: string): string[] {
  if (!Array.isArray(list) || list.some((text) => typeof text !== "string")) {
    throw new InputError(`\`${name}\` must be a list of strings`);
  }
  return list.map((text) => text.toWellFormed());
}

/** The JSON of a call: its options, and the arguments that came by position. */
export function fields(options: { now?: Time | undefined } | undefined, positional: object): string {
  if (options !== undefined && typeof options !== "object") throw new InputError("the options must be an object");
  return JSON.stringify({ ...options, now: rfc3339(options?.now), ...positional });
}

export function rfc3339(time: Time | null | undefined): string | null | undefined {
  if (typeof time === "string" || time === undefined || time === null) return time;
  const date = new Date(time);
  // JSON would write it as null, which means the present.
  if (Number.isNaN(date.getTime())) throw new InputError("a time is an invalid Date");
  return date.toISOString();
}
