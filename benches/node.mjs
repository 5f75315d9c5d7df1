// Prints Node's figures as JSON, for the same jobs as `measure`. Usage: node.mjs PACKAGE [CORPUS]
//
// With no corpus it prints only the seconds from the import to the first result.

import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";

const [ROUNDS, MESSAGES_A_ROUND, LINES_A_SESSION] = [21, 10_000, 8];
const [folder, corpus] = process.argv.slice(2);

const started = performance.now();
const { Memory } = await import(pathToFileURL(`${folder}/dist/index.js`));
const memory = await Memory.create();
memory.observe("first", "我的预算是5000元");
console.log(JSON.stringify(corpus ? await figures() : (performance.now() - started) / 1e3));

async function figures() {
  const messages = readFileSync(corpus, "utf8")
    .split("\n")
    .flatMap((line) => line.trim() || []);
  const jobs = {
    analysis: (_, message) => memory.analyze(message),
    turn: (session, message) => memory.observe(session, message),
    memorandum: (session, message) => memory.observe(session, message, { user: session }).injected,
  };
  const means = { analysis: [], turn: [], memorandum: [] };
  const passes = Math.ceil(MESSAGES_A_ROUND / messages.length);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, job] of Object.entries(jobs)) {
      const began = performance.now();
      for (let pass = 0; pass < passes; pass++) {
        for (const [at, message] of messages.entries()) {
          job(`${round}-${name[0]}${pass}-${Math.floor(at / LINES_A_SESSION)}`, message);
        }
        // Turns are freed between tasks, and that belongs to their cost.
        await setImmediate();
      }
      means[name].push(((performance.now() - began) * 1e3) / (passes * messages.length));
    }
  }
  const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
  return Object.fromEntries(Object.entries(means).map(([name, values]) => [name, median(values)]));
}
