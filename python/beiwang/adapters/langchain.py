"""Memory for a LangChain agent, sync or async."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, AnyMessage, ChatMessage, HumanMessage
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.config import get_config
from typing_extensions import Unpack

from beiwang import Memory

from ._conversation import Conversation, Options
from ._replies import words

__all__ = ["MemoryMiddleware"]

_ROLES = {"human": "user", "ai": "assistant"}


class MemoryMiddleware(AgentMiddleware[Any, Any]):
    """Adds the memorandum to each model call, and leaves the agent's own messages as they are.

    The session is the run's ``thread_id``. The user is the ``user_id`` beside it, or that of the run's ``context``.
    """

    def __init__(self, memory: Memory, **options: Unpack[Options]) -> None:
        super().__init__()
        self._memory, self._options = memory, options

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        conversation = self._conversation(request)
        turn = conversation.prepare(_body(request))
        response = handler(_with_body(request, conversation.admit(turn)))
        conversation.after(turn).observe(_replies(response))
        return response

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        conversation = self._conversation(request)
        # A durable store blocks.
        turn = await asyncio.to_thread(conversation.prepare, _body(request))
        response = await handler(_with_body(request, conversation.admit(turn)))
        await asyncio.to_thread(conversation.after(turn).observe, _replies(response))
        return response

    def _conversation(self, request: ModelRequest[Any]) -> Conversation:
        run = get_config().get("configurable", {})
        session, user = run.get("thread_id"), run.get("user_id")
        if user is None:
            context = request.runtime.context
            user = context.get("user_id") if isinstance(context, Mapping) else getattr(context, "user_id", None)
        if session is None:
            raise ValueError('MemoryMiddleware needs a session: pass config={"configurable": {"thread_id": ...}}')
        return Conversation(self._memory, str(session), None if user is None else str(user), self._options)


def _body(request: ModelRequest[Any]) -> dict[str, Any]:
    return {
        "model": getattr(request.model, "model", None),
        "system": request.system_message and request.system_message.content,
        "tools": [tool if isinstance(tool, dict) else convert_to_openai_tool(tool) for tool in request.tools],
        "max_tokens": request.model_settings.get("max_tokens") or getattr(request.model, "max_tokens", None),
        "cache_control": request.model_settings.get("cache_control"),
        "messages": [_view(index, message) for index, message in enumerate(request.messages)],
    }


def _view(index: int, message: AnyMessage) -> dict[str, Any]:
    """`index` passes through, as any unknown field does, and leads back to the message."""
    role = message.role if isinstance(message, ChatMessage) else _ROLES.get(message.type, message.type)
    calls = message.tool_calls if isinstance(message, AIMessage) else []
    return {
        "index": index,
        "role": role,
        "content": _content(message),
        "tool_calls": [{"name": call["name"], "input": call["args"]} for call in calls],
    }


def _content(message: AnyMessage) -> Any:
    """Under ``output_version="v1"`` Claude's thinking goes by other names. Its model takes either spelling."""
    source = message.response_metadata.get("model_provider"), message.response_metadata.get("output_version")
    if source != ("anthropic", "v1") or isinstance(message.content, str):
        return message.content
    return [block if isinstance(block, str) else _native(block) for block in message.content]


def _native(block: dict[str, Any]) -> Any:
    if block.get("type") == "reasoning":
        signature = block.get("extras", {}).get("signature")
        return {"type": "thinking", "thinking": block.get("reasoning", ""), "signature": signature}
    return block.get("value", block) if block.get("type") == "non_standard" else block


def _with_body(request: ModelRequest[Any], body: dict[str, Any]) -> ModelRequest[Any]:
    messages = [
        _with_content(request.messages[view["index"]], view["content"])
        if "index" in view
        else HumanMessage(view["content"])
        for view in body["messages"]
    ]
    system = request.system_message and _with_content(request.system_message, body["system"])
    # A breakpoint that has moved onto a block is no longer in the body.
    settings = {
        name: value for name, value in request.model_settings.items() if name != "cache_control" or name in body
    }
    return request.override(messages=messages, system_message=system, model_settings=settings)


def _with_content(message: Any, content: Any) -> Any:
    return message if content is message.content else message.model_copy(update={"content": content})


def _replies(response: ModelResponse[Any]) -> list[str]:
    return [words(message.content) for message in response.result if isinstance(message, AIMessage)]
