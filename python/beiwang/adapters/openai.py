"""Memory for an ``openai`` client, sync or async: Chat Completions and Responses.

The SDK has no middleware, so this stands in for its HTTP client, which every kind of call goes through.
"""

from __future__ import annotations

import json
from typing import Any, TypeVar, cast

import httpx2
import openai
from anyio import to_thread
from typing_extensions import Unpack

from beiwang import Memory

from ._conversation import Conversation, Options
from ._listen import listen, listen_async

__all__ = ["with_memory"]

_Client = TypeVar("_Client", bound="openai.OpenAI | openai.AsyncOpenAI")
_TURNS = ("/chat/completions", "/responses")


def with_memory(
    client: _Client, memory: Memory, session: str, *, user: str | None = None, **options: Unpack[Options]
) -> _Client:
    """A copy of `client` whose ``chat.completions`` and ``responses`` calls belong to one session of one user.

    The copy shares the client's connections, so make one for each request. It replaces any
    session that `client` already had.
    """
    conversation = Conversation(memory, session, user, options)
    http: object = client._client
    if isinstance(http, (_Remembering, _AsyncRemembering)):
        http = http.inner
    if isinstance(client, openai.OpenAI) and isinstance(http, httpx2.Client):
        return cast(_Client, client.with_options(http_client=_Remembering(http, conversation)))
    if isinstance(client, openai.AsyncOpenAI) and isinstance(http, httpx2.AsyncClient):
        return cast(_Client, client.with_options(http_client=_AsyncRemembering(http, conversation)))
    raise TypeError("expected an OpenAI or AsyncOpenAI client whose http_client, if it has one, is from httpx2")


class _Remembering(httpx2.Client):
    def __init__(self, inner: httpx2.Client, conversation: Conversation) -> None:
        # It opens no connection of its own, and so loads no certificates.
        super().__init__(transport=httpx2.BaseTransport(), trust_env=False)
        self.inner, self._conversation = inner, conversation

    def build_request(self, *args: Any, **kwargs: Any) -> httpx2.Request:
        return self.inner.build_request(*args, **kwargs)

    def send(self, request: httpx2.Request, **kwargs: Any) -> httpx2.Response:
        if (body := _body(request, _TURNS)) is None:
            return self.inner.send(_aside(request, self._conversation), **kwargs)
        turn = self._conversation.prepare(body)
        response = self.inner.send(_with_body(request, self._conversation.admit(turn)), **kwargs)
        listen(response, self._conversation)
        return response

    @property
    def is_closed(self) -> bool:
        return self.inner.is_closed

    def close(self) -> None:
        self.inner.close()


class _AsyncRemembering(httpx2.AsyncClient):
    def __init__(self, inner: httpx2.AsyncClient, conversation: Conversation) -> None:
        super().__init__(transport=httpx2.AsyncBaseTransport(), trust_env=False)
        self.inner, self._conversation = inner, conversation

    def build_request(self, *args: Any, **kwargs: Any) -> httpx2.Request:
        return self.inner.build_request(*args, **kwargs)

    async def send(self, request: httpx2.Request, **kwargs: Any) -> httpx2.Response:
        if (body := _body(request, _TURNS)) is None:
            return await self.inner.send(_aside(request, self._conversation), **kwargs)
        # A durable store blocks.
        turn = await to_thread.run_sync(self._conversation.prepare, body)
        response = await self.inner.send(_with_body(request, self._conversation.admit(turn)), **kwargs)
        await listen_async(response, self._conversation)
        return response

    @property
    def is_closed(self) -> bool:
        return self.inner.is_closed

    async def aclose(self) -> None:
        await self.inner.aclose()


def _aside(request: httpx2.Request, conversation: Conversation) -> httpx2.Request:
    body = _body(request, ("/responses/input_tokens",))
    return request if body is None else _with_body(request, conversation.measured(body))


def _body(request: httpx2.Request, paths: tuple[str, ...]) -> dict[str, Any] | None:
    if request.method != "POST" or not request.url.path.endswith(paths):
        return None
    body: dict[str, Any] = json.loads(request.content)
    # A stored prompt may be run with no input at all.
    return body if body.get("messages", body.get("input")) is not None else None


def _with_body(request: httpx2.Request, body: dict[str, Any]) -> httpx2.Request:
    headers = request.headers.copy()
    headers.pop("content-length", None)
    return httpx2.Request(request.method, request.url, headers=headers, json=body, extensions=request.extensions)
