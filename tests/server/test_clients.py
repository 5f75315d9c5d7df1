"""The providers' own SDKs, through the proxy."""

import json
import shutil
import subprocess

import anthropic
import openai
import pytest

from built import ROOT
from served import DIAGNOSIS, history, serve

LOOK = {"name": "look", "parameters": {"type": "object", "properties": {}}}
streamed_or_not = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])


class Chat:
    """Each keeps its history as an application would, and runs its tool loop."""

    def __init__(self, server, user, stream):
        self.options = {"api_key": "sk-test", "max_retries": 0}
        self.server, self.user, self.stream, self.messages = server, user, stream, []

    def openai(self):
        return openai.OpenAI(base_url=f"{self.server.url}/v1", **self.options)

    def say(self, text):
        self.messages.append({"role": "user", "content": text})
        while (reply := self.step()) is None:
            pass
        return reply

    def step(self):
        completions = self.openai().chat.completions
        request = {"model": "m", "messages": self.messages, "user": self.user}
        if self.stream:
            with completions.stream(**request, stream_options={"include_usage": True}) as stream:
                message = stream.get_final_completion().choices[0].message
        else:
            message = completions.create(**request).choices[0].message
        self.messages.append(message.model_dump(exclude_none=True))
        self.messages += [{"role": "tool", "tool_call_id": it.id, "content": "晴"} for it in message.tool_calls or ()]
        return message.content


class Responses(Chat):
    def respond(self, **request):
        responses, request = self.openai().responses, {"model": "m", "safety_identifier": self.user, **request}
        if not self.stream:
            return responses.create(**request)
        with responses.stream(**request) as stream:
            return stream.get_final_response()

    def outputs(self, response):
        calls = [item for item in response.output if item.type == "function_call"]
        return [{"type": "function_call_output", "call_id": call.call_id, "output": "晴"} for call in calls]

    def step(self):
        response = self.respond(input=self.messages)
        self.messages += [item.model_dump(exclude_none=True) for item in response.output] + self.outputs(response)
        return response.output_text or None


class StoredResponses(Responses):
    previous = openai.omit

    def step(self):
        response = self.respond(input=self.messages, previous_response_id=self.previous)
        self.previous, self.messages = response.id, self.outputs(response)
        return response.output_text or None


class Messages(Chat):
    def step(self):
        messages = anthropic.Anthropic(base_url=self.server.url, **self.options).messages
        request = {"model": "claude-test", "max_tokens": 2048, "messages": self.messages}
        request |= {"thinking": {"type": "enabled", "budget_tokens": 1024}, "metadata": {"user_id": self.user}}
        request["tools"] = [{"name": "look", "input_schema": LOOK["parameters"]}]
        if self.stream:
            with messages.stream(**request) as stream:
                blocks = stream.get_final_message().content
        else:
            blocks = messages.create(**request).content
        self.messages.append({"role": "assistant", "content": [it.model_dump(exclude_none=True) for it in blocks]})
        if blocks[-1].type == "text":
            return blocks[-1].text
        result = {"type": "tool_result", "tool_use_id": blocks[-1].id, "content": "晴"}
        return self.messages.append({"role": "user", "content": [result]})


every_api = pytest.mark.parametrize("api", [Chat, Responses, StoredResponses, Messages])


def sent(provider, index=-1):
    return json.dumps(provider.received[index].body, ensure_ascii=False)


@every_api
@streamed_or_not
def test_a_chat_with_a_tool_loop_is_one_session_and_the_next_chat_knows_the_user(api, stream, server, provider, user):
    chat = api(server, user, stream)
    assert chat.say("用英文回答。我对花生过敏，查一下天气") == "好的。"
    assert chat.say("再查一下明天的") == "好的。"
    assert all("只用英文回答" in sent(provider, index) for index in range(-4, 0))
    provider.reply = DIAGNOSIS
    assert chat.say("嗓子疼") == DIAGNOSIS
    assert ["急性咽炎" in fact["text"] for fact in server.call("pending", user=user)] == [True]
    assert len(server.call("summaries", user=user)) == 1

    api(server, user, stream).say("晚饭吃什么")
    assert "用户对花生过敏" in sent(provider)
    assert "英文" not in sent(provider)


@every_api
@streamed_or_not
def test_a_forget_is_answered_without_the_model_and_the_chat_goes_on(api, stream, server, provider, user):
    chat = api(server, user, stream)
    chat.say("用英文回答。我对花生过敏")
    calls = len(provider.received)
    assert chat.say("忘掉我对花生过敏这件事") == "已删除相关的记忆。"
    assert chat.say("忘掉我的住址") == "没有找到相关的记忆。"
    assert len(provider.received) == calls
    assert chat.say("晚饭吃什么") == "好的。"
    assert "只用英文回答" in sent(provider)
    assert "beiwang" not in sent(provider)
    assert provider.received[-1].body.get("previous_response_id", f"resp_{calls}") == f"resp_{calls}"
    assert "花生" not in json.dumps(server.call("export", user=user), ensure_ascii=False)


@streamed_or_not
def test_our_own_replies_have_every_field_that_the_sdks_declare(stream, server, user):
    options = {"api_key": "sk-test", "_strict_response_validation": True}
    client, claude = (
        openai.OpenAI(base_url=f"{server.url}/v1", **options),
        anthropic.Anthropic(base_url=server.url, **options),
    )
    request, messages = (
        {"model": "m", "stream": stream, "extra_headers": {"X-Beiwang-User": user}},
        history("忘掉我的住址"),
    )
    for reply in [
        client.chat.completions.create(**request, messages=messages, stream_options={"include_usage": True}),
        client.responses.create(**request, input=messages),
        claude.messages.create(**request, messages=messages, max_tokens=9),
    ]:
        assert "没有找到相关的记忆。" in str(list(reply))


@pytest.fixture(scope="module")
def strict(running_provider, tmp_path_factory):
    config = tmp_path_factory.mktemp("strict") / "beiwang.toml"
    config.write_text('store = "memory"\narbitration = "strict"\nredact_requests = true\n')
    with serve("--config", config, "--upstream", f"{running_provider.url}/v1") as server:
        yield server


@every_api
@streamed_or_not
def test_a_conflict_is_a_reply_and_the_user_settles_it(api, stream, strict, provider, user):
    chat = api(strict, user, stream)
    chat.say("用中文回答")
    assert "请明确优先级" in chat.say("用英文回答")
    assert chat.say("以英文为准") == "好的。"
    assert "只用英文回答" in sent(provider)


def test_with_no_user_the_history_settles_a_conflict(strict, provider):
    test_a_conflict_is_a_reply_and_the_user_settles_it(Chat, False, strict, provider, None)


def test_with_redact_requests_no_identifier_reaches_the_provider(strict, provider, user):
    before, text = len(provider.received), "我的手机号是13812345678"
    assert strict.chat(user, text).status == 200
    assert strict.chat(user, text, headers={"X-Beiwang-Memory": "off"}).status == 200
    assert strict.request("POST", "/v1/messages/count_tokens", {"messages": history(text)}).status == 200
    assert strict.request("POST", "/v1/embeddings", {"input": text}).status == 400
    assert strict.request("POST", "/v1/responses", text.encode()).status == 400
    assert [b"13812345678" in it.raw for it in provider.received[before:]] == [False] * 3


@streamed_or_not
def test_a_signed_tool_loop_works_with_no_user(stream, server, provider):
    chat = Messages(server, None, stream)
    chat.say("用英文回答，我的预算是5000元")
    assert chat.say("按我的预算查一下笔记本") == "好的。"
    assert "只用英文回答" in sent(provider)


def test_the_sdks_raise_the_providers_errors_and_ours(server, provider, user):
    provider.failures = 1
    with pytest.raises(openai.InternalServerError, match="try again"):
        Chat(server, user, False).say("你好")
    with pytest.raises(openai.BadRequestError, match="beiwang: user: an id has"):
        Chat(server, "u" * 300, False).say("你好")
    with pytest.raises(anthropic.BadRequestError, match="beiwang: user: an id has"):
        Messages(server, "u" * 300, True).say("你好")


def test_the_npm_package(server, provider, user):
    assert shutil.which("node"), "this test needs Node"
    script = ROOT / "tests/server/node/chat.mjs"
    subprocess.run(["node", script, f"{server.url}/v1", user], check=True, timeout=120)
    assert "用户对花生过敏" in sent(provider)
    assert server.facts(user) == ["用户对花生过敏"]
