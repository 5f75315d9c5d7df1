"""Memory for an ``openai`` client, sync or async: Chat Completions and Responses."""

from __future__ import annotations

from typing import TypeVar

import openai
from typing_extensions import Unpack

from beiwang import Memory

from ._client import Api, bind
from ._conversation import Conversation, Options

__all__ = ["with_memory"]

_Client = TypeVar("_Client", bound="openai.OpenAI | openai.AsyncOpenAI")
_API = Api(
    turns=("/chat/completions", "/responses"),
    counts=("/responses/input_tokens",),
    asides=("/responses/compact",),
    omit=openai.Omit,
)


def with_memory(
    client: _Client, memory: Memory, session: str, *, user: str | None = None, **options: Unpack[Options]
) -> _Client:
    """A copy of `client` whose ``chat.completions`` and ``responses`` calls belong to one session of one user.

    The copy shares the client's connections, so make one for each request. It replaces any
    session that `client` already had.
    """
    return bind(client, _API, Conversation(memory, session, user, options))
