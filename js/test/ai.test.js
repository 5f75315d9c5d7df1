// The middleware inside the real AI SDK, on its mock models and on its provider for Anthropic with a mock `fetch`.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createAnthropic } from "@ai-sdk/anthropic";
import * as seven from "ai";
import { MockLanguageModelV4 } from "ai/test";
import * as six from "ai-6";
import { MockLanguageModelV3 } from "ai-6/test";
import { ConflictError, Memory } from "beiwang";
import { memoryMiddleware } from "beiwang/ai";
import { z } from "zod";

const memory = await Memory.create({ arbitration: "strict", redactRequests: true });
const user = (content) => ({ role: "user", content });
const HISTORY = [
  user("以后不要生成代码。我的预算是5000元"),
  { role: "assistant", content: "好的。" },
  user("按我的预算推荐笔记本"),
];
const ending = (unified) => ({ finishReason: { unified }, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] });
const reply = (text) => ({ content: [{ type: "text", text }], ...ending("stop") });

for (const [release, sdk, Mock] of [
  [6, six, MockLanguageModelV3],
  [7, seven, MockLanguageModelV4],
]) {
  function wrapped(behaviour, options) {
    const [mock, session, replies] = [new Mock(behaviour), crypto.randomUUID(), []];
    const middleware = memoryMiddleware(memory, session, { onReply: (turn) => replies.push(turn), ...options });
    return { mock, session, replies, model: sdk.wrapLanguageModel({ model: mock, middleware }) };
  }

  function streaming(...last) {
    const deltas = ["已确认您患有", "急性咽炎。"].map((delta) => ({ type: "text-delta", id: "1", delta }));
    const chunks = [{ type: "text-start", id: "1" }, ...deltas, { type: "text-end", id: "1" }, ...last];
    return wrapped({ doStream: async () => ({ stream: sdk.simulateReadableStream({ chunks }) }) });
  }

  describe(`release ${release}`, () => {
    test("the model gets the memorandum, the files and no identifier", async () => {
      const turns = [];
      const { mock, model, replies } = wrapped({ doGenerate: reply("好的") }, { onTurn: (turn) => turns.push(turn) });
      const file = { type: "file", mediaType: "application/pdf", data: new Uint8Array([1, 2, 3]) };
      const messages = [...HISTORY.slice(0, 2), user([{ type: "text", text: "预算够吗，电话13957214086" }, file])];
      const given = structuredClone(messages);
      await sdk.generateText({ model, system: "你是导购", messages });
      await sdk.generateText({ model: mock, system: "你是导购", messages });

      const [ours, bare] = mock.doGenerateCalls.map((call) => call.prompt);
      const [memorandum, question, sent] = ours.at(-1).content;
      assert.deepEqual(memorandum, { type: "text", text: turns[0].injected });
      assert.match(memorandum.text, /不生成代码.*预算是5000元/s);
      assert.match(question.text, /^预算够吗，电话\D+$/);
      assert.deepEqual([ours.slice(0, -1), sent, messages], [bare.slice(0, -1), bare.at(-1).content[1], given]);
      assert.equal(replies.length, 1);
    });

    test("a tool loop is one turn with one memorandum", async () => {
      const call = { type: "tool-call", toolCallId: "1", toolName: "look", input: "{}" };
      const steps = [{ content: [call], ...ending("tool-calls") }, reply("这一台")];
      const { mock, model, session, replies } = wrapped({ doGenerate: async () => steps.shift() });
      const tools = { look: sdk.tool({ inputSchema: z.object({}), execute: () => "我对花生过敏" }) };
      await sdk.generateText({ model, messages: HISTORY, tools, stopWhen: sdk.stepCountIs(2) });
      const [first, second] = mock.doGenerateCalls.map((call) => call.prompt);
      assert.deepEqual([second.slice(0, 3), second.length, replies[0].number], [first, 5, 2]);
      assert.doesNotMatch(memory.export(session), /花生/);
    });

    test("a stream is observed when it has ended, and not when it fails", async () => {
      const whole = streaming({ type: "finish", ...ending("stop") });
      assert.equal(await sdk.streamText({ model: whole.model, prompt: "嗓子疼" }).text, "已确认您患有急性咽炎。");
      assert.match(memory.pending(whole.session)[0].text, /急性咽炎/);

      for (const last of [
        [],
        [
          { type: "error", error: "lost" },
          { type: "finish", ...ending("error") },
        ],
      ]) {
        const cut = streaming(...last);
        await sdk.streamText({ model: cut.model, prompt: "嗓子疼", onError() {} }).consumeStream();
        assert.deepEqual([cut.mock.doStreamCalls.length, cut.replies], [1, []]);
      }
    });

    test("a refused turn is not sent", async () => {
      const { mock, model, session } = wrapped({ doGenerate: reply("好的") });
      memory.instruct(session, "用中文回答");
      await assert.rejects(sdk.generateText({ model, prompt: "以后用英文回答" }), ConflictError);
      assert.deepEqual(mock.doGenerateCalls, []);
    });
  });
}

describe("Anthropic", () => {
  const cached = { anthropic: { cacheControl: { type: "ephemeral" } } };

  async function bodyOf(call, remembering = memory) {
    let body;
    const fetch = async (_, request) => {
      body = JSON.parse(request.body);
      const usage = { input_tokens: 1, output_tokens: 1 };
      return Response.json({
        type: "message",
        content: [{ type: "text", text: "好" }],
        stop_reason: "end_turn",
        usage,
      });
    };
    const model = createAnthropic({ apiKey: "none", fetch })("claude-sonnet-4-5");
    const middleware = memoryMiddleware(remembering, crypto.randomUUID());
    await six.generateText({ model: six.wrapLanguageModel({ model, middleware }), maxOutputTokens: 100, ...call });
    return body;
  }

  test("the signed thinking of a completed turn is left out", async () => {
    const signed = [{ signature: "c2ln" }, { redactedData: "ZGF0YQ==" }];
    const thinking = signed.map((anthropic) => ({ type: "reasoning", text: "想", providerOptions: { anthropic } }));
    const messages = HISTORY.with(1, { role: "assistant", content: [...thinking, { type: "text", text: "好的。" }] });
    assert.deepEqual((await bodyOf({ messages })).messages[1].content, [{ type: "text", text: "好的。" }]);
    const keeping = await Memory.create({ signedThinking: "keep" });
    assert.equal((await bodyOf({ messages }, keeping)).messages[1].content.length, 3);
  });

  test("a cache breakpoint moves before the memorandum", async () => {
    const marks = ({ cache_control, system = [], messages }) =>
      [[{ cache_control }], system, ...messages.map(({ content }) => content)].map((blocks) =>
        blocks.some((block) => block.cache_control),
      );
    for (const call of [
      { messages: HISTORY, providerOptions: cached },
      { messages: HISTORY.with(2, { ...HISTORY[2], providerOptions: cached }) },
      { messages: HISTORY.with(2, user([{ type: "text", text: "推荐笔记本", providerOptions: cached }])) },
    ]) {
      assert.deepEqual(marks(await bodyOf(call)), [false, false, false, true, false]);
    }
    const first = await bodyOf({ system: "你是导购", messages: [{ ...HISTORY[0], providerOptions: cached }] });
    assert.deepEqual([marks(first), first.system[0].text], [[false, true, false], "你是导购"]);
  });

  test("a memorandum may be a message of its own", async () => {
    const { messages } = await bodyOf({ messages: HISTORY }, await Memory.create({ placement: "separate" }));
    assert.match(messages[2].content.map(({ text }) => text).join("|"), /^【MEMORANDUM】.*\|按我的预算推荐笔记本$/s);
  });
});
