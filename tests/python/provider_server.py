"""A loopback stand-in for Anthropic Messages, OpenAI Chat Completions and OpenAI Responses.

It answers 400 to what the providers refuse. Its thinking is signed over everything before it.
It calls a tool when the user's words hold 查, and otherwise answers with `Provider.reply`.
"""

import gzip
import hashlib
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Refused(Exception):
    pass


def require(condition, rule):
    if not condition:
        raise Refused(rule)


def blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def of(message, *kinds):
    return [block for block in blocks(message.get("content")) if block["type"] in kinds]


def text_of(message):
    return "\n".join(block["text"] for block in of(message, "text", "input_text", "output_text"))


def shown(content):
    """Content as the model sees it. A cache marker, or a string in place of one block, is no edit."""
    return [{k: v for k, v in block.items() if k != "cache_control" and v is not None} for block in blocks(content)]


def sign(body, before):
    prefix = [shown(body.get("system")), body.get("tools"), [(m["role"], shown(m["content"])) for m in before]]
    return hashlib.sha256(json.dumps(prefix, sort_keys=True).encode()).hexdigest()


def check_anthropic(body):
    messages = body["messages"]
    require(messages[0]["role"] == messages[-1]["role"] == "user", "a user message comes first and last")
    require(json.dumps(body).count('"cache_control"') <= 4, "at most four breakpoints")
    unanswered = []
    for index, message in enumerate(messages):
        content = blocks(message["content"])
        require(content and all(block["text"].strip() for block in of(message, "text")), "no blank content")
        require(not of(message, "input_text"), "unknown block")
        results = of(message, "tool_result")
        require([block["tool_use_id"] for block in results] == unanswered, "each tool_use is answered next")
        require(content[: len(results)] == results, "tool results come before any text")
        unanswered = [block["id"] for block in of(message, "tool_use")]
        for block in of(message, "thinking"):
            require("cache_control" not in block, "thinking takes no breakpoint")
            require(block["signature"] == sign(body, messages[:index]), "thinking is bound to its prefix")
    if "thinking" in body and of(messages[-1], "tool_result"):
        require(of(messages[-2], "thinking"), "an open tool round keeps its thinking")


def check_chat(body):
    messages = body["messages"]
    turns = messages[1:] if messages[0]["role"] == "system" else messages
    require(turns[0]["role"] == "user" and turns[-1]["role"] != "assistant", "a user message comes first")
    unanswered = set()
    for message in turns:
        require(message["role"] in ("user", "assistant", "tool"), "no late system message")
        require(message.get("content") or message.get("tool_calls"), "no empty message")
        if message["role"] == "tool":
            require(message["tool_call_id"] in unanswered, "a tool message answers a call")
            unanswered.remove(message["tool_call_id"])
            continue
        require(not unanswered, "each call is answered")
        unanswered = {call["id"] for call in message.get("tool_calls") or ()}
        require(not unanswered or message.get("reasoning_content") == "想一想", "reasoning_content comes back")
    require(not unanswered, "each call is answered")


def check_responses(items):
    unanswered = set()
    for item, after in zip(items, [*items[1:], {}], strict=True):
        kind = item.get("type", "message")
        if kind == "reasoning":
            require(after.get("id") == item["id"].replace("rs", "it"), "reasoning travels with the item after it")
        elif kind == "function_call":
            unanswered.add(item["call_id"])
        elif kind == "function_call_output":
            require(item["call_id"] in unanswered, "an output follows its call")
            unanswered.remove(item["call_id"])
        else:
            require(isinstance(item["content"], str) or not of(item, "text"), "unknown block")
    require(not unanswered, "each call is answered")


def wants_tool(message):
    return message.get("role") == "user" and "查" in text_of(message).rpartition("[当前问题]")[2]


@dataclass
class Received:
    headers: str
    raw: bytes

    @property
    def body(self):
        return json.loads(self.raw)


class Provider(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.received = []
        self.reply = "好的。"
        self.failures = 0
        self.cut_short = False
        self.gives_finish_reason = True
        self.stored = {}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def anthropic(self, body, number):
        if held := self.stored.get(body.get("thread", {}).get("previous_message_id")):
            body = {**held, **body, "messages": held["messages"] + body["messages"]}
        check_anthropic(body)
        messages = body["messages"]
        content = [{"type": "text", "text": self.reply}]
        if wants_tool(messages[-1]):
            content = [{"type": "tool_use", "id": f"call_{number}", "name": "look", "input": {}}]
        if "thinking" in body:
            content.insert(0, {"type": "thinking", "thinking": "想一想", "signature": sign(body, messages)})
        stop = "tool_use" if wants_tool(messages[-1]) else "end_turn"
        usage = {"input_tokens": 1, "output_tokens": 1}
        whole = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "m", "usage": usage}
        if "thread" in body:
            self.stored[whole["id"]] = {**body, "messages": [*messages, {"role": "assistant", "content": content}]}
        events = [{"type": "message_start", "message": {**whole, "content": []}}]
        for index, block in enumerate(content):
            fields = [name for name in ("text", "thinking", "signature") if name in block]
            first = {**block, **dict.fromkeys(fields, "")}
            events.append({"type": "content_block_start", "index": index, "content_block": first})
            for name in fields:
                for piece in block[name] if name == "text" else [block[name]]:
                    delta = {"type": f"{name}_delta", name: piece}
                    events.append({"type": "content_block_delta", "index": index, "delta": delta})
            events.append({"type": "content_block_stop", "index": index})
        events += [{"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}, {"type": "message_stop"}]
        return {**whole, "content": content, "stop_reason": stop}, events

    def chat(self, body, number):
        check_chat(body)
        message, stop = {"role": "assistant", "content": self.reply}, "stop"
        deltas = [{"role": "assistant"}, *({"content": piece} for piece in self.reply)]
        if wants_tool(body["messages"][-1]):
            call = {"id": f"call_{number}", "type": "function", "function": {"name": "look", "arguments": "{}"}}
            message, stop = {"role": "assistant", "reasoning_content": "想一想", "tool_calls": [call]}, "tool_calls"
            deltas = [{**message, "tool_calls": [{**call, "index": 0}]}]
        whole = {"id": f"chat_{number}", "created": 0, "model": "m"}
        choices = [*({"delta": delta} for delta in deltas), {"delta": {}, "finish_reason": stop}]
        choices = choices if self.gives_finish_reason else choices[:-1]
        events = [{**whole, "object": "chat.completion.chunk", "choices": [{"index": 0, **c}]} for c in choices]
        choice = {"index": 0, "message": message, "finish_reason": stop}
        return {**whole, "object": "chat.completion", "choices": [choice]}, events

    def responses(self, body, number):
        new = [{"role": "user", "content": body["input"]}] if isinstance(body["input"], str) else body["input"]
        items = [*self.stored.get(body.get("previous_response_id"), ()), *new]
        check_responses(items)
        text = {"type": "output_text", "text": self.reply, "annotations": []}
        item = {"type": "message", "role": "assistant", "status": "completed", "content": [text]}
        if wants_tool(items[-1]):
            item = {"type": "function_call", "call_id": f"call_{number}", "name": "look", "arguments": "{}"}
        output = [{"type": "reasoning", "id": f"rs_{number}", "summary": []}, {**item, "id": f"it_{number}"}]
        whole = {"id": f"resp_{number}", "object": "response", "created_at": 0, "model": "m", "output": output}
        self.stored[whole["id"]] = [*items, *output]
        created = {"type": "response.created", "response": {**whole, "output": []}}
        return whole, [created, {"type": "response.completed", "response": whole}]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        provider = self.server
        received = Received(f"{self.path}\n{self.headers}", self.rfile.read(int(self.headers["content-length"])))
        provider.received.append(received)
        if provider.failures:
            provider.failures -= 1
            return self.answer(500, json.dumps({"error": {"message": "try again"}}))
        routes = {
            "/v1/messages": provider.anthropic,
            "/v1/messages/count_tokens": lambda *_: ({"input_tokens": 1}, []),
            "/v1/chat/completions": provider.chat,
            "/v1/responses/input_tokens": lambda *_: ({"input_tokens": 1}, []),
            "/v1/responses": provider.responses,
            "/v1/responses/compact": lambda *_: ({"output": []}, []),
            "/v1/messages/batches": lambda *_: ({"id": "batch"}, []),
            "/v1/embeddings": lambda *_: ({"data": [{"embedding": [0.5]}]}, []),
            "/model/m/invoke": provider.anthropic,
        }
        try:
            whole, events = routes[self.path.partition("?")[0]](received.body, len(provider.received))
        except Refused as rule:
            return self.answer(400, json.dumps({"error": {"type": "invalid_request_error", "message": str(rule)}}))
        if not received.body.get("stream"):
            return self.answer(200, json.dumps(whole))
        lines = [
            (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"
            for event in (events[:-1] if provider.cut_short else events)
        ]
        done = "data: [DONE]\n\n" if "choices" in whole and not provider.cut_short else ""
        return self.answer(200, "".join(lines) + done, "text/event-stream")

    def answer(self, status, text, content_type="application/json"):
        payload = gzip.compress(text.encode())
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.send_header("content-encoding", "gzip")
        self.send_header("content-length", str(len(payload)))
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass
