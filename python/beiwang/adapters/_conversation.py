"""What every adapter does around a call: prepare the request, then observe the reply."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypedDict

from beiwang import Error, Memory, Prepared

log = logging.getLogger("beiwang")


class Options(TypedDict, total=False):
    """The optional keywords of an adapter."""

    namespace: str
    """Keeps one application's users apart from another's."""
    speaker: str
    """Who is talking, in a group chat."""
    pin: Sequence[str]
    """The operator's instructions, for these calls only."""
    count_tokens: Callable[[str], int]
    """Replaces the offline estimate in the token budget."""
    on_turn: Callable[[Prepared], object]
    """Called before each call is sent, with what was learnt and injected."""


@dataclass(frozen=True)
class Conversation:
    """One session of one user. It never changes, so concurrent calls have nothing to mix up."""

    memory: Memory
    session: str
    user: str | None
    options: Options

    def __post_init__(self) -> None:
        if not self.session:
            raise ValueError("an adapter needs a session id")
        if unknown := sorted(self.options.keys() - Options.__annotations__.keys()):
            raise TypeError(f"unexpected keyword argument {unknown[0]!r}")

    @cached_property
    def redacts(self) -> bool:
        return bool(self.memory.settings()["redact_requests"])

    def prepare(self, body: dict[str, Any]) -> Prepared:
        keywords: dict[str, Any] = {name: value for name, value in self.options.items() if name != "on_turn"}
        return self.memory.prepare(self.session, body, user=self.user, **keywords)

    def admit(self, turn: Prepared) -> dict[str, Any]:
        """The body to send. It is apart from `prepare` so that `on_turn` runs on the caller's thread."""
        if on_turn := self.options.get("on_turn"):
            on_turn(turn)
        body: dict[str, Any] = turn.request
        return body

    def after(self, turn: Prepared) -> Conversation:
        """Where the reply to `turn` belongs. The names in a request may have made it a group's, which has no user."""
        return self if turn.user == self.user else replace(self, user=turn.user)

    def cleaned(self, body: dict[str, Any]) -> dict[str, Any]:
        """A body that is no turn teaches nothing, but it is redacted and loses its stale thinking."""
        cleaned: dict[str, Any] = self.memory.inject(body, self.options.get("pin", ()))
        return cleaned

    def observe(self, replies: Iterable[str]) -> None:
        keywords: dict[str, Any] = {name: self.options.get(name) for name in ("namespace", "speaker")}
        try:
            for reply in filter(None, replies):
                self.memory.observe(self.session, reply, role="assistant", user=self.user, **keywords)
        except Error as error:
            # The caller has paid for the reply, and the next request's history brings it again.
            log.warning("a reply was not observed: %s", error)
