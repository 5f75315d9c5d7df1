"""Binds a copy of an ``anthropic`` or ``openai`` client to a conversation.

Every release of both SDKs sends through the client's public ``post``, before it signs, retries or picks an HTTP
library. So the copy gets a ``post`` of its own.
"""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from anyio import to_thread

from beiwang import InputError

from ._conversation import Conversation
from ._listen import listen, listen_async

Client = TypeVar("Client")

# The clients for Bedrock and Vertex make these at once, and each holds on to the `post` that it found.
_RESOURCES = ("beta", "completions", "messages")
# No WebSocket library connects to this, and its error quotes it.
_NO_SOCKET = "refused://redact_requests-cannot-redact-a-websocket"


@dataclass(frozen=True)
class Api:
    """What differs between the SDKs."""

    turns: tuple[str, ...]
    """The paths of a conversation's turns."""
    counts: tuple[str, ...]
    """The paths that only count a turn's tokens."""
    asides: tuple[str, ...]
    """Other paths that take messages, or a batch of `requests` that do."""
    omit: type
    """The class of the value that removes a field."""


def bind(client: Client, api: Api, conversation: Conversation, **client_options: Any) -> Client:
    """The class's own `copy` knows nothing of an earlier binding, and so drops it."""
    bound: Any = type(client).copy(client, **client_options)  # type: ignore[attr-defined]
    post = _Post(bound.post, api, conversation)
    bound.post = post.send_async if inspect.iscoroutinefunction(bound.post) else post.send
    bound.copy = bound.with_options = lambda **options: bind(bound, api, conversation, **options)
    for name in vars(bound).keys() & _RESOURCES:
        setattr(bound, name, type(getattr(bound, name))(bound))
    if conversation.redacts and hasattr(bound, "websocket_base_url"):
        bound.websocket_base_url = _NO_SOCKET
    return bound  # type: ignore[no-any-return]


@dataclass(frozen=True)
class _Post:
    post: Any
    api: Api
    conversation: Conversation

    def send(self, path: str, **call: Any) -> Any:
        body = self._body(call)
        if not self._is_turn(path, body):
            return self.post(path, **self._aside(path, call, body))
        turn = self.conversation.prepare(body)
        result = self.post(path, **_with_body(call, self.conversation.admit(turn)))
        listen(result, self.conversation.after(turn))
        return result

    async def send_async(self, path: str, **call: Any) -> Any:
        body = self._body(call)
        if not self._is_turn(path, body):
            return await self.post(path, **self._aside(path, call, body))
        # A durable store blocks.
        turn = await to_thread.run_sync(self.conversation.prepare, body)
        result = await self.post(path, **_with_body(call, self.conversation.admit(turn)))
        await listen_async(result, self.conversation.after(turn))
        return result

    def _body(self, call: dict[str, Any]) -> dict[str, Any]:
        """The body as it would be sent, with the caller's `extra_body` laid over it."""
        parts = call.get("body"), call.get("options", {}).get("extra_json")
        fields = {name: value for part in parts if isinstance(part, Mapping) for name, value in part.items()}
        return {name: value for name, value in fields.items() if not isinstance(value, self.api.omit)}

    def _is_turn(self, path: str, body: dict[str, Any]) -> bool:
        return _route(path).endswith(self.api.turns) and _has_messages(body)

    def _aside(self, path: str, call: dict[str, Any], body: dict[str, Any]) -> dict[str, Any]:
        route, clean = _route(path), self.conversation.cleaned
        if route.endswith(self.api.counts) and _has_messages(body):
            return _with_body(call, clean(body))
        if not self.conversation.redacts or not (body or any(map(call.get, ("body", "content", "files")))):
            return call
        if body and route.endswith(self.api.turns + self.api.counts + self.api.asides):
            if "requests" in body:
                body["requests"] = [{**entry, "params": clean(entry["params"])} for entry in body["requests"]]
            return _with_body(call, clean(body) if _has_messages(body) else body)
        raise InputError(f"redact_requests cannot redact a call to {route}: make it on the client that has no memory")


def _route(path: str) -> str:
    return "/" + path.partition("?")[0].strip("/")


def _has_messages(body: dict[str, Any]) -> bool:
    """A stored prompt may be run with no input at all."""
    return body.get("messages", body.get("input")) is not None


def _with_body(call: dict[str, Any], body: dict[str, Any]) -> dict[str, Any]:
    options = {name: value for name, value in call.get("options", {}).items() if name != "extra_json"}
    return {**call, "body": body, "options": options}
