// examples/web in headless Chromium: as plain files, under Vite's server, and as Vite builds it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import * as vite from "vite";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };
const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
const executablePath = candidates.find((path) => existsSync(path));
const skip = !executablePath && "no chromium";
const browser = skip ? undefined : await chromium.launch({ executablePath });
after(() => browser?.close());

async function served(context, root) {
  const server = createServer(({ url }, response) => {
    const path = join(root, url === "/" ? "index.html" : url);
    if (existsSync(path)) response.writeHead(200, { "content-type": TYPES[extname(path)] }).end(readFileSync(path));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Runs `use` on the page, which must log no fault and ask no other host. */
async function visit(url, use) {
  const [context, faults] = [await browser.newContext({ timezoneId: "America/New_York" }), []];
  context.setDefaultTimeout(60_000);
  context.on("weberror", (error) => faults.push(error.error()));
  context.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
  context.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  const page = await context.newPage();
  try {
    await page.goto(url);
    await use(page);
  } finally {
    await context.close();
    assert.deepEqual(faults, []);
  }
}

const chip = (page, state, text) => page.locator(`.chips li.${state}`, { hasText: text });
const saved = (page) => page.evaluate(() => localStorage.getItem("beiwang"));

async function remembers(page) {
  await page.fill("#draft", "以后不要生成代码。我对花生过敏");
  await chip(page, "draft", "不生成代码").waitFor();
  assert.equal(await saved(page), null);
  await page.click("[type=submit]");
  await page.reload();
  await chip(page, "kept", "用户对花生过敏").waitFor();
  assert.match(await page.textContent("#memorandum"), /^【MEMORANDUM】\n1\. 不生成代码/);
}

test("as a plain module", { skip }, async (context) => {
  await visit(await served(context, "."), async (page) => {
    await remembers(page);

    // With no `input` event, only the loss of focus can show it.
    await page.focus("#draft");
    await page.$eval("#draft", (box) => box.setRangeText("😂，用英文回答。推荐点零食"));
    await page.locator("#draft").blur();
    await page.reload();
    await chip(page, "draft", "只用英文回答").waitFor();
    if (process.env.BEIWANG_SCREENSHOT) await page.screenshot({ path: process.env.BEIWANG_SCREENSHOT });
    await page.focus("#draft");
    await chip(page, "draft", "只用英文回答").getByRole("button").click();
    assert.equal(await page.inputValue("#draft"), "😂，。推荐点零食");

    const other = await page.context().newPage();
    await other.goto(page.url());
    await chip(other, "kept", "花生").getByRole("button").click();
    await chip(page, "kept", "花生").waitFor({ state: "detached" });
    assert.doesNotMatch(await saved(page), /花生/);

    await page.fill("#draft", "记住，钥匙在<b>鞋柜里，我的电话是13957214086");
    await page.click("[type=submit]");
    await page.click("#new");
    await page.fill("#draft", "钥匙在哪");
    await page.locator("#memorandum", { hasText: "鞋柜" }).waitFor();
    assert.equal(await page.locator("b").count(), 0);
    assert.doesNotMatch(await saved(page), /13957214086/);
    await page.click("#forget");
    assert.equal(await page.locator(".chips li").count(), 0);

    const tomorrow = await page.evaluate(async () => {
      const memory = await (await import("beiwang")).Memory.create();
      return memory.analyze("明天开会", { now: new Date("2026-12-25T20:00:00Z") }).entities[0].start;
    });
    assert.equal(tomorrow, "2026-12-26T00:00:00");
  });
});

test("under Vite's server", { skip }, async (context) => {
  const server = await vite.createServer({ logLevel: "warn", server: { host: "127.0.0.1", port: 0 } });
  context.after(() => server.close());
  await visit((await server.listen()).resolvedUrls.local[0], remembers);
});

test("as Vite builds it", { skip }, async (context) => {
  const warnings = [];
  const warn = (message) => warnings.push(message);
  await vite.build({ customLogger: { ...vite.createLogger("silent"), warn, warnOnce: warn } });
  assert.deepEqual(warnings, []);
  await visit(await served(context, "dist"), remembers);
});
