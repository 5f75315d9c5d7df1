"""Observes a reply on its way to the caller. A stream's bytes go by unchanged and undelayed."""

from __future__ import annotations

import sys
from collections.abc import AsyncIterator, Callable, Iterator
from functools import cache
from types import ModuleType
from typing import Any

from anyio import to_thread

from ._conversation import Conversation, log
from ._replies import replies, whole


def listen(result: Any, conversation: Conversation) -> None:
    """`result` is what an SDK's `post` gave: a parsed reply, a stream or a raw response."""
    response = _response(result)
    if response is None:
        _observe(conversation, lambda: whole(result.to_dict(warnings=False)))
    elif response.is_closed:
        _observe(conversation, lambda: replies(response.content, response.headers.get("content-type", "")))
    else:
        response.stream = _tap_class(_library(response))(response, conversation)


async def listen_async(result: Any, conversation: Conversation) -> None:
    await to_thread.run_sync(listen, result, conversation)


def _response(result: Any) -> Any:
    held = (getattr(result, name, None) for name in ("http_response", "response"))
    return next((response for response in held if hasattr(response, "is_closed")), None)


def _library(response: Any) -> ModuleType:
    """``httpx`` or ``httpx2``, whichever the SDK's release or its caller chose."""
    return sys.modules[type(response).__mro__[-2].__module__.partition(".")[0]]


def _observe(conversation: Conversation, read: Callable[[], list[str]]) -> None:
    try:
        texts = read()
    except Exception as error:
        # The error's own text may quote the reply.
        log.warning("a reply was not observed: its body is not of a known shape (%s)", type(error).__name__)
    else:
        conversation.observe(texts)


@cache
def _tap_class(library: ModuleType) -> type[_Tap]:
    """Each library accepts only streams of its own classes."""
    return type("Tap", (_Tap, library.SyncByteStream, library.AsyncByteStream), {})


class _Tap:
    def __init__(self, response: Any, conversation: Conversation) -> None:
        self._stream, self._headers, self._library = response.stream, response.headers, _library(response)
        self._conversation = conversation
        self._raw = bytearray()

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._stream:
            self._raw += chunk
            yield chunk

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self._stream:
            self._raw += chunk
            yield chunk

    def close(self) -> None:
        # The SDKs close a stream at its last event, without reading to the end.
        self._stream.close()
        if self._raw:
            _observe(self._conversation, self._replies)

    async def aclose(self) -> None:
        await self._stream.aclose()
        if self._raw:
            await to_thread.run_sync(_observe, self._conversation, self._replies)

    def _replies(self) -> list[str]:
        # A tap sees the bytes before they are decompressed.
        body = self._library.Response(200, headers=self._headers, content=bytes(self._raw)).content
        return replies(body, self._headers.get("content-type", ""))
