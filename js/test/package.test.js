import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { LoadError, Memory } from "beiwang";

const read = (path) => readFileSync(path, "utf8");

test("a module that did not load can be given by hand", async () => {
  await assert.rejects(Memory.create({}, { wasm: new TextEncoder().encode("<!doctype html>") }), LoadError);
  const wasm = readFileSync(createRequire(import.meta.url).resolve("beiwang/beiwang.wasm"));
  assert.equal((await Memory.create({}, { wasm })).observe("a", "你好").number, 1);
});

test("it carries its licences, and depends on nothing", () => {
  const notices = read("node_modules/beiwang/THIRD-PARTY-NOTICES.txt");
  for (const name of ["jieba-rs", "zstd-sys", "wasm-bindgen", "Sun Junyi"]) assert.ok(notices.includes(name), name);
  assert.match(read("node_modules/beiwang/LICENSE-MIT"), /Permission/);
  assert.doesNotMatch(read("node_modules/beiwang/package.json"), /dependencies/i);
});

test("the types fit a strict project, and both releases of the AI SDK", () => {
  const options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022"];
  execFileSync("node_modules/.bin/tsc", [...options, "types.ts"], { stdio: "inherit" });
});

for (const page of ["docs/javascript.md", "js/README.md"]) {
  test(`the examples of ${page} run`, () => {
    const blocks = [...read(`${process.env.BEIWANG_ROOT}/${page}`).matchAll(/^```js\n(.*?)^```/gms)];
    assert.ok(blocks.length > 0);
    writeFileSync("page.js", blocks.map(([, code]) => code).join(""));
    execFileSync(process.execPath, ["page.js"]);
  });
}
