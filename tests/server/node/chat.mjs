// The openai package against the proxy: node chat.mjs BASE_URL USER
import assert from "node:assert/strict";
import OpenAI from "openai";

const [baseURL, user] = process.argv.slice(2);
const client = new OpenAI({ baseURL, apiKey: "sk-test", maxRetries: 0, defaultHeaders: { "X-Beiwang-User": user } });
const model = "m";

for (const stream of [false, true]) {
  const messages = [];
  async function say(content) {
    messages.push({ role: "user", content });
    for (;;) {
      const { completions } = client.chat;
      const reply = stream
        ? completions.stream({ model, messages }).finalChatCompletion()
        : completions.create({ model, messages });
      const { message } = (await reply).choices[0];
      messages.push(message);
      if (!message.tool_calls?.length) return message.content;
      messages.push({ role: "tool", tool_call_id: message.tool_calls[0].id, content: "晴" });
    }
  }
  assert.equal(await say("我住在长沙。查一下天气"), "好的。");
  assert.equal(messages[2].role, "tool");
  assert.equal(await say("忘掉我的住址"), "已删除相关的记忆。");

  const respond = (request) =>
    stream ? client.responses.stream(request).finalResponse() : client.responses.create(request);
  const words = (response) => response.output.at(-1).content[0].text;
  const first = await respond({ model, input: "我对花生过敏。查一下天气" });
  const input = [{ type: "function_call_output", call_id: first.output.at(-1).call_id, output: "晴" }];
  const second = await respond({ model, input, previous_response_id: first.id });
  assert.equal(words(second), "好的。");
  const third = await respond({ model, input: "忘掉我的预算", previous_response_id: second.id });
  assert.equal(words(third), "没有找到相关的记忆。");
  assert.equal(words(await respond({ model, input: "晚饭吃什么", previous_response_id: third.id })), "好的。");
}
