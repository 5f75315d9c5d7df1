"""Memory for an ``anthropic`` client, sync or async, those for Bedrock and Vertex included."""

from __future__ import annotations

from typing import TypeVar

import anthropic
from typing_extensions import Unpack

from beiwang import Memory

from ._client import Api, bind
from ._conversation import Conversation, Options

__all__ = ["with_memory"]

_Client = TypeVar("_Client")
_API = Api(
    turns=("/v1/messages",),
    counts=("/v1/messages/count_tokens",),
    asides=("/v1/messages/batches",),
    omit=anthropic.Omit,
)


def with_memory(
    client: _Client, memory: Memory, session: str, *, user: str | None = None, **options: Unpack[Options]
) -> _Client:
    """A copy of `client` whose ``messages`` calls belong to one session of one user.

    The copy shares the client's connections, so make one for each request. It replaces any
    session that `client` already had.
    """
    return bind(client, _API, Conversation(memory, session, user, options))
