"""The text of a provider's reply, whole or streamed. A stream that was cut short gives none."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

_DONE = "[DONE]"


def words(content: Any) -> str:
    """A message's text blocks, joined as the engine joins them when it meets them in a history."""
    if isinstance(content, str):
        return content
    blocks = ({"type": "text", "text": block} if isinstance(block, str) else block for block in content or ())
    return "\n".join(block["text"] for block in blocks if block.get("type") in ("text", "output_text"))


def replies(body: bytes, content_type: str) -> list[str]:
    """One text for each assistant message in a response of any of the three APIs."""
    if "amazon.eventstream" in content_type:
        # Bedrock's framing is binary. The next request's history brings the reply.
        return []
    return _streamed(body) if "event-stream" in content_type else whole(json.loads(body))


def whole(response: Any) -> list[str]:
    if "choices" in response:
        return [words(choice["message"].get("content")) for choice in response["choices"][:1]]
    if "output" in response:
        return [words(item["content"]) for item in response["output"] if item["type"] == "message"]
    return [words(response["content"])]


def _streamed(body: bytes) -> list[str]:
    blocks: dict[int, list[str]] = {}
    for event in _events(body):
        kind = event.get("type")
        if event.get("error"):
            return []
        if kind in ("response.completed", "response.incomplete"):
            return whole(event["response"])
        if kind == "content_block_start" and event["content_block"]["type"] == "text":
            blocks[event["index"]] = [event["content_block"]["text"]]
        elif kind == "content_block_delta" and event["delta"]["type"] == "text_delta":
            blocks[event["index"]].append(event["delta"]["text"])
        finished = kind in ("message_stop", _DONE)
        for choice in event.get("choices") or ():
            if not choice.get("index"):
                blocks.setdefault(0, []).append((choice.get("delta") or {}).get("content") or "")
                finished = bool(choice.get("finish_reason"))
        if finished:
            return ["\n".join("".join(pieces) for pieces in blocks.values())]
    return []


def _events(body: bytes) -> Iterator[Any]:
    data: list[bytes] = []
    # What follows the last line break is an unfinished line.
    for line in body[: body.rfind(b"\n") + 1].splitlines():
        if line.removeprefix(b"data:").strip() == _DONE.encode():
            yield {"type": _DONE}
        elif line.startswith(b"data:"):
            data.append(line.removeprefix(b"data:"))
        elif not line and data:
            payload, data = b"\n".join(data).strip(), []
            if payload.startswith(b"{"):
                yield json.loads(payload)
