import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { inspect } from "node:util";
import * as beiwang from "beiwang";

const { Memory } = beiwang;
const memory = await Memory.create();
const now = "2026-12-25T10:00:00+08:00";
const lines = (items) => items.map((item) => item.text);
const user = (content) => ({ role: "user", content });
const HISTORY = [
  user("以后不要生成代码。我的预算是5000元"),
  { role: "assistant", content: "好的。" },
  user("按我的预算推荐笔记本"),
];

function refuses(call, kind, message = /./) {
  assert.throws(call, (error) => error.constructor === kind && error.name === kind.name && message.test(error.message));
}

test("prepare edits only the newest question, in a copy", () => {
  const photo = { type: "image", image: new Uint8Array([1, 2]), url: new URL("file:///photo.png") };
  const history = [...HISTORY.slice(0, 2), user([{ type: "text", text: "按我的预算推荐笔记本" }, photo])];
  const turn = memory.prepare("copy", Object.freeze(history.map(Object.freeze)));
  assert.match(turn.injected, /1\. 不生成代码.*用户的预算是5000元/s);
  assert.deepEqual(turn.messages[2].content, [{ type: "text", text: turn.injected }, ...history[2].content]);
  assert.ok(turn.messages[0] === history[0] && turn.messages[2].content[2] === photo && turn.request === turn.messages);

  const plain = [user("你好")];
  assert.notEqual(memory.prepare("plain", plain).messages, plain);
  const { request, messages } = memory.prepare("body", { model: "m", temperature: 0.5, messages: HISTORY });
  assert.deepEqual(request, { model: "m", temperature: 0.5, messages });
  assert.match(memory.inject({ input: "你好" }, ["用英文回答"]).input, /只用英文回答.*你好$/s);
});

test("a turn is plain data, and stays as it was", () => {
  const turn = memory.observe(null, "我对花生过敏", { now });
  assert.match(turn.session, /^[\da-f-]{36}$/);
  assert.notEqual(memory.observe(null, "你好").session, turn.session);
  memory.observe(turn.session, "我住在杭州", { now });
  const copy = { ...turn };
  assert.deepEqual([lines(copy.facts), copy.facts[0].saidAt], [["用户对花生过敏"], now]);
  assert.deepEqual(structuredClone(turn), copy);
  assert.deepEqual(JSON.parse(JSON.stringify(turn)), copy);
  assert.equal(new Proxy(turn, {}).facts, turn.facts);
  assert.match(inspect(turn), /用户对花生过敏/);
});

test("a draft is previewed and not stored", () => {
  memory.observe("draft", "用中文回答", { now });
  const before = memory.export("draft", { now });
  assert.deepEqual(lines(memory.preview("draft", "不要生成代码", { now }).instructions), [
    "只用中文回答",
    "不生成代码",
  ]);
  assert.deepEqual(memory.preview("draft", "忘掉我的所有信息", { now }).instructions, []);
  assert.equal(memory.export("draft", { now }), before);
});

test("spans index JavaScript strings", () => {
  for (const start of ["", "😂𠮷，", "\ud83d，", "😂\ude02，"]) {
    const text = `${start}电话13957214086，😂，明天下午三点约张三`;
    const { pii, entities } = memory.analyzeBatch([text], { now })[0];
    const covered = [...pii, ...entities].map(({ span }) => text.slice(...span));
    assert.deepEqual(covered, ["13957214086", "明天下午三点", "张三"]);
  }
  const parts = { system: "😂😂😂\n不要生成代码", memorandum: "【MEMORANDUM】\n1. 😂请用中文" };
  const weak = memory.lint(null, parts).find(({ problem }) => problem === "weak_word");
  assert.equal(parts[weak.part].slice(...weak.span), "请");
});

test("half an emoji is read in a message, and refused in an id", () => {
  assert.deepEqual(lines(memory.prepare("half", [user("我对芒果过敏。\ud83d")]).facts), ["用户对芒果过敏"]);
  assert.equal(memory.observe("half", "好\ud83d").number, 2);
  refuses(() => memory.observe("half", "你好", { user: "u\ud83d" }), beiwang.InputError);
});

test("a time is a Date, milliseconds or RFC 3339", async () => {
  const instant = new Date("2026-12-25T20:00:00Z");
  const tomorrow = (memory, now) => memory.analyze("明天开会", { now }).entities[0].start.slice(0, 10);
  const found = [instant, instant.getTime(), "2026-12-25T15:00:00-05:00"].map((now) => tomorrow(memory, now));
  assert.deepEqual(found, ["2026-12-27", "2026-12-27", "2026-12-26"]);
  assert.equal(tomorrow(await Memory.create({ timezone: "America/New_York" }), instant), "2026-12-26");
  refuses(() => tomorrow(memory, new Date("soon")), beiwang.InputError);

  const { facts } = memory.prepare("times", HISTORY, { now, times: [Date.parse(now) - 60_000, null, undefined] });
  assert.equal(facts[0].saidAt, "2026-12-25T09:59:00+08:00");
  const before = Date.now() - 1000;
  const saidAt = Date.parse(memory.observe("clock", "我住在杭州").facts[0].saidAt);
  assert.ok(before <= saidAt && saidAt <= Date.now());
});

test("what is remembered can be read, changed and erased", () => {
  const me = { user: "manage", now };
  memory.observe("a", "我的预算是5000元，我对花生过敏，我住在杭州", me);
  memory.observe("a", "我搬到成都了", me);
  memory.remember(null, "备用钥匙放在鞋柜第二层", me);
  const [rule] = memory.instruct("a", "用英文回答", me);
  assert.deepEqual(memory.instructions("a", me), [rule]);
  assert.match(memory.search(null, "钥匙在哪", { ...me, limit: 1 })[0].text, /鞋柜/);
  assert.match(memory.notes(null, me).at(-1).text, /鞋柜/);
  const home = memory.recall("a", "我住在哪", me).find(({ object }) => object === "成都");
  assert.deepEqual(
    memory.history("a", home.id, me).map(({ object }) => object),
    ["杭州", "成都"],
  );
  assert.equal(memory.forget("a", { id: rule.id, ...me }), 1);
  assert.ok(memory.forget("a", "预算", me) > 0);
  assert.doesNotMatch(memory.export(null, me), /5000|英文/);
  assert.ok(lines(memory.facts("a", me)).includes("用户对花生过敏"));
  memory.forgetUser("manage");
  assert.deepEqual(memory.facts(null, me), []);
});

test("sessions resume, and facts wait for approval", async () => {
  const [held, me] = [await Memory.create({ sensitive: "hold" }), { user: "u", now }];
  held.observe("a", "我有高血压，我有糖尿病，我想买一台笔记本电脑", me);
  const [first, second] = held.pending();
  assert.ok(held.approve(first.session, first.id, me) && held.reject(second.session, second.id, me));
  assert.deepEqual(
    [first, second].map(({ text }) => lines(held.facts("a", me)).includes(text)),
    [true, false],
  );

  const [summary] = held.summaries(null, me);
  assert.equal(held.resume("b", "今天天气怎么样", me).source, null);
  assert.equal(held.resumeByVector("c", Float32Array.of(1, 0), [[summary.text, [1, 0]]], me).source, "a");
});

test("settings, packs and metrics", async () => {
  const pack = readFileSync(`${process.env.BEIWANG_ROOT}/examples/pet-care.toml`, "utf8");
  const own = await Memory.create({ packs: [pack], recalledFacts: 7, privacy: { allowAfter: ["工号"] } });
  const settings = own.settings();
  assert.deepEqual(
    [settings.recalledFacts, settings.privacy.allowAfter, settings.timezone],
    [7, ["工号"], "Asia/Shanghai"],
  );
  assert.deepEqual((await Memory.create(settings)).settings(), settings);
  const told = readFileSync(`${process.env.BEIWANG_ROOT}/examples/pet-care.jsonl`, "utf8").trim().split("\n");
  const read = (memory) =>
    memory.analyzeBatch(
      told.map((line) => JSON.parse(line).content),
      { now },
    );
  assert.notDeepEqual(read(own), read(memory));

  const declared = readFileSync("node_modules/beiwang/dist/options.d.ts", "utf8");
  for (const name of Object.keys({ ...settings, ...settings.budget, ...settings.privacy, ...settings.rollout })) {
    assert.match(declared, new RegExp(` ${name}: `));
  }

  own.observe("a", "我的身份证是33010619870412253X");
  const { on, prometheus } = own.metrics();
  assert.deepEqual([on.turns, on.pii.id_card, on.degradedTurns, on.latency.count], [1, 1, 0, 1]);
  assert.match(prometheus, /beiwang_turns_total\{arm="on"\} 1/);
});

test("a budget trims by the caller's counter, whose failure leaves the engine usable", async () => {
  const small = await Memory.create({ budget: { contextLimit: 4000 } });
  const long = [...Array(30).fill(HISTORY.slice(0, 2)).flat(), HISTORY[2]];
  assert.equal(small.prepare("a", long, { countTokens: () => 1 }).trimmed, 0);
  assert.ok(small.prepare("a", long, { countTokens: () => 100 }).trimmed > 0);
  refuses(() => small.prepare("a", long, { countTokens: () => 5000 }), beiwang.ContextOverflowError);
  refuses(() => small.prepare("a", long, { countTokens: async () => 1 }), beiwang.InputError, /countTokens/);
  refuses(() => small.prepare("a", long, { countTokens: () => JSON.parse("") }), SyntaxError);
  const { proxy, revoke } = Proxy.revocable(user("你好"), {});
  revoke();
  refuses(() => small.prepare("a", [proxy, ...HISTORY]), TypeError);
  assert.match(small.prepare("a", HISTORY).injected, /不生成代码/);
});

test("errors have types and codes", async () => {
  const { InputError } = beiwang;
  refuses(() => memory.observe("a", 42), InputError, /`text` must be a string/);
  refuses(() => memory.observe("a", "你好", "u42"), InputError, /options/);
  refuses(() => memory.observe("a", "你好", { usr: "u42" }), InputError, /usr/);
  refuses(() => memory.observe(7, "你好"), InputError, /session/);
  refuses(() => memory.forget("a"), InputError, /target/);
  for (const messages of [undefined, "你好", [null], [{ role: "user" }]]) {
    refuses(() => memory.prepare("a", messages), InputError);
  }
  refuses(() => memory.restore("a", "{"), InputError);
  refuses(() => memory.restore("a", null), InputError);
  refuses(() => memory.analyze("长".repeat(400_000)), beiwang.TooLargeError);
  await assert.rejects(Memory.create({ maxFacts: 0 }), { name: "SettingsError", code: "invalid_settings" });
  await assert.rejects(Memory.create({ store: "sqlite:a.db" }), { name: "SettingsError", message: /export/ });
  await assert.rejects(Memory.create({ packs: ["[words"] }), { name: "PackError", message: /^packs\[0\]/ });

  const strict = await Memory.create({ arbitration: "strict" });
  strict.observe("a", "用中文回答");
  assert.equal(strict.preview("a", "以后用英文回答").conflict.new.value, "英文");
  assert.throws(
    () => strict.observe("a", "以后用英文回答"),
    (error) =>
      error instanceof beiwang.BeiwangError && error.code === "conflict" && error.conflict.old.value === "中文",
  );
  assert.ok(strict.resolve("a", "new"));
  refuses(() => strict.prepare("b", [user("用中文回答"), HISTORY[1], user("以后用英文回答")]), beiwang.ConflictError);

  const turn = strict.observe("a", "你好");
  strict.free();
  strict.free();
  refuses(() => strict.facts("a"), InputError, /freed/);
  assert.match(turn.injected, /只用英文回答/);
});

test("a message at the limit is read, however it nests", () => {
  for (const piece of ["不", "“(", "我妈的", "1", "我对花生过敏，"]) {
    const text = piece.repeat(2 ** 20 / Buffer.byteLength(piece));
    assert.equal(memory.observe(null, text).number, 1);
  }
});
