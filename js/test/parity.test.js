// The labelled cases give the same JSON here as through the native command, but for the spelling of names and spans.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { ConflictError, Memory } from "beiwang";

const { BEIWANG_ROOT, BEIWANG_COMMAND } = process.env;
const NOW = "2026-12-25T10:00:00+08:00";
const jsonLines = (text) => text.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));

const CASES = ["cases", "regressions"].flatMap((kind) => {
  const folder = `${BEIWANG_ROOT}/tests/accuracy/${kind}`;
  return readdirSync(folder).flatMap((file) => jsonLines(readFileSync(`${folder}/${file}`, "utf8")));
});

function native(options, rows) {
  const input = rows.map((row) => `${JSON.stringify(row)}\n`).join("");
  const results = jsonLines(execFileSync(BEIWANG_COMMAND, options, { input, encoding: "utf8", maxBuffer: 2 ** 30 }));
  assert.ok(results.length === rows.length && rows.length > 100);
  return results;
}

/** Spans become indices of `text`, and with no text they go. */
function respelt(value, text) {
  if (Array.isArray(value)) return value.map((item) => respelt(item, text));
  if (typeof value !== "object" || value === null) return value;
  const { span, ...fields } = value;
  const camel = (name) => name.replace(/_[a-z]/g, (pair) => pair[1].toUpperCase());
  const object = Object.fromEntries(Object.entries(fields).map(([name, it]) => [camel(name), respelt(it, text)]));
  return span && text ? { ...object, span: span.map((at) => [...text].slice(0, at).join("").length) } : object;
}

test("analyses", async () => {
  const memory = await Memory.create();
  const rows = CASES.flatMap(({ text, now = NOW }) => (text === undefined ? [] : [{ text, now }]));
  rows.push(
    ...rows.slice(0, 300).map(({ text, now }) => ({ text: `👨‍👩‍👧𠮷。${text.replaceAll("，", "😂，")}`, now })),
  );
  native(["extract", "--jsonl"], rows).forEach((expected, index) => {
    const { text, now } = rows[index];
    assert.deepEqual({ text, ...memory.analyze(text, { now }) }, { text, ...respelt(expected, text) });
  });
});

for (const arbitration of ["latest", "hybrid", "strict"]) {
  test(`conversations under ${arbitration}`, async () => {
    const memory = await Memory.create({ arbitration, pin: ["不提供诊断结论"] });
    writeFileSync(`${arbitration}.toml`, `arbitration = "${arbitration}"\npin = ["不提供诊断结论"]\n`);
    const rows = CASES.flatMap(({ turns = [], now = NOW }, number) =>
      turns.map(({ session = "main", user, role = "user", content, at }) => {
        now = at ?? new Date(Date.parse(now) + 30_000).toISOString();
        return { session: `${number}/${session}`, user: user && `${number}/${user}`, role, content, at: now };
      }),
    );
    native(["replay", "--jsonl", "--config", `${arbitration}.toml`], rows).forEach((expected, index) => {
      const { session, user, role, content, at } = rows[index];
      let turn;
      try {
        turn = memory.observe(session, content, { user, role, now: at });
      } catch (error) {
        if (!(error instanceof ConflictError)) throw error;
        turn = error.turn;
      }
      assert.deepEqual({ content, ...turn }, { content, ...respelt(expected) });
    });
  });
}

test("a user moves between the native engine and this one", async () => {
  const [memory, me] = [await Memory.create(), { user: "u43", now: NOW }];
  const store = ["--store", "sqlite:moved.db"];
  const row = { session: "phone", user: "u42", role: "user", content: "我对花生过敏，以后用中文回答" };
  const command = (options, input) =>
    execFileSync(BEIWANG_COMMAND, [...options, ...store], { input, encoding: "utf8" });
  command(["replay", "--jsonl"], JSON.stringify(row));
  const exported = command(["user", "export", "u42"]);
  memory.restore(null, exported, { user: "u42" });
  assert.match(memory.observe("laptop", "推荐点零食", { user: "u42" }).injected, /只用中文回答.*用户对花生过敏/s);

  memory.observe(row.session, row.content, me);
  const { sessions, rows } = JSON.parse(memory.export(null, me));
  const theirs = JSON.parse(exported);
  assert.equal(sessions[0].log[0].print, theirs.sessions[0].log[0].print);
  assert.deepEqual(rows[0].facts, theirs.rows[0].facts);

  memory.observe("phone", "我住在杭州", { user: "u42" });
  command(["user", "restore", "u44"], memory.export(null, { user: "u42" }));
  assert.match(command(["user", "show", "u44"]), /杭州/);
});
