"""The calls that need no memory, on an engine with the default settings."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

from ._analysis import Analysis
from ._lint import Finding
from ._memory import Memory, Request, Time

_default = cache(Memory)


def analyze(text: str, *, now: Time | None = None) -> Analysis:
    """Read one message, written at `now`. The first call loads the dictionary and the packs."""
    return _default().analyze(text, now=now)


def analyze_batch(texts: Sequence[str], *, now: Time | None = None) -> list[Analysis]:
    """Read many messages on every core, without the GIL."""
    return _default().analyze_batch(texts, now=now)


def inject(messages: Request, instructions: Sequence[str]) -> Any:
    """The list or body with a fixed memorandum of `instructions`. Nothing is learnt or stored."""
    return _default().inject(messages, instructions)


def lint(
    *, system: str | None = None, memorandum: str | None = None, instructions: Sequence[str] | None = None
) -> list[Finding]:
    """The faults of a system prompt and a hand-written memorandum, given the `instructions` in force."""
    return _default().lint(system=system, memorandum=memorandum, instructions=instructions)
