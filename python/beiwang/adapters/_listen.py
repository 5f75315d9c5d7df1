"""Observes a reply as its bytes go by to the SDK, unchanged and undelayed."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator

import httpx2
from anyio import to_thread

from ._conversation import Conversation, log
from ._replies import replies


def listen(response: httpx2.Response, conversation: Conversation) -> None:
    if not response.is_success:
        return
    if response.is_closed:
        _observe(conversation, _decoded(response.headers), response.content)
    elif isinstance(response.stream, httpx2.SyncByteStream):
        response.stream = _Tap(response.stream, response.headers, conversation)


async def listen_async(response: httpx2.Response, conversation: Conversation) -> None:
    if not response.is_success:
        return
    if response.is_closed:
        await to_thread.run_sync(listen, response, conversation)
    elif isinstance(response.stream, httpx2.AsyncByteStream):
        response.stream = _AsyncTap(response.stream, response.headers, conversation)


def _decoded(headers: httpx2.Headers) -> httpx2.Headers:
    return httpx2.Headers({"content-type": headers.get("content-type", "")})


def _observe(conversation: Conversation, headers: httpx2.Headers, raw: bytes) -> None:
    try:
        # A tap sees the bytes before they are decompressed.
        body = httpx2.Response(200, headers=headers, content=raw).content
        texts = replies(body, streamed="event-stream" in headers.get("content-type", ""))
    except (httpx2.DecodingError, ValueError, LookupError, TypeError, AttributeError) as error:
        # The error's own text may quote the reply.
        log.warning("a reply was not observed: its body is not of a known shape (%s)", type(error).__name__)
    else:
        conversation.observe(texts)


class _Tap(httpx2.SyncByteStream):
    def __init__(self, stream: httpx2.SyncByteStream, headers: httpx2.Headers, conversation: Conversation) -> None:
        self._stream, self._headers, self._conversation = stream, headers, conversation
        self._raw = bytearray()

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._stream:
            self._raw += chunk
            yield chunk

    def close(self) -> None:
        # The SDKs close a stream at its last event, without reading to the end.
        self._stream.close()
        if self._raw:
            _observe(self._conversation, self._headers, bytes(self._raw))


class _AsyncTap(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, headers: httpx2.Headers, conversation: Conversation) -> None:
        self._stream, self._headers, self._conversation = stream, headers, conversation
        self._raw = bytearray()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self._stream:
            self._raw += chunk
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
        if self._raw:
            await to_thread.run_sync(_observe, self._conversation, self._headers, bytes(self._raw))
