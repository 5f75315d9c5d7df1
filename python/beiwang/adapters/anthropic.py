"""Memory for an ``anthropic`` client, sync or async."""

from __future__ import annotations

from typing import Any, TypeVar, cast

import anthropic
from anyio import to_thread
from typing_extensions import Unpack

from beiwang import Memory

from ._conversation import Conversation, Options
from ._listen import listen, listen_async

__all__ = ["with_memory"]

_Client = TypeVar("_Client", bound="anthropic.Anthropic | anthropic.AsyncAnthropic")


def with_memory(
    client: _Client, memory: Memory, session: str, *, user: str | None = None, **options: Unpack[Options]
) -> _Client:
    """A copy of `client` whose ``messages`` calls belong to one session of one user.

    The copy shares the client's connections, so make one for each request. It replaces any
    session that `client` already had.
    """
    others = [entry for entry in client.middleware if not isinstance(entry, _Remembering)]
    ours = _Remembering(Conversation(memory, session, user, options))
    return cast(_Client, client.with_options(middleware=[*others, ours]))


class _Remembering(anthropic.Middleware):
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation

    def handle(self, request: anthropic.APIRequest, call_next: anthropic.CallNext) -> anthropic.APIResponse[Any]:
        if (body := _body(request, "/v1/messages")) is None:
            return call_next(self._aside(request))
        turn = self._conversation.prepare(body)
        response = call_next(request.copy(body=self._conversation.admit(turn)))
        listen(response.http_response, self._conversation)
        return response

    async def handle_async(
        self, request: anthropic.APIRequest, call_next: anthropic.AsyncCallNext
    ) -> anthropic.AsyncAPIResponse[Any]:
        if (body := _body(request, "/v1/messages")) is None:
            return await call_next(self._aside(request))
        # A durable store blocks.
        turn = await to_thread.run_sync(self._conversation.prepare, body)
        response = await call_next(request.copy(body=self._conversation.admit(turn)))
        await listen_async(response.http_response, self._conversation)
        return response

    def _aside(self, request: anthropic.APIRequest) -> anthropic.APIRequest:
        body = _body(request, "/v1/messages/count_tokens")
        return request if body is None else request.copy(body=self._conversation.measured(body))


def _body(request: anthropic.APIRequest, path: str) -> dict[str, Any] | None:
    body = request.json
    return body if request.path == path and isinstance(body, dict) else None
