"""The calls that need no memory, on an engine with the default settings."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from functools import cache

from ._analysis import Analysis
from ._native import Engine


@cache
def _engine() -> Engine:
    return Engine("{}")


def analyze(text: str, *, now: datetime | str | None = None) -> Analysis:
    """Read one message, written at `now`. The first call loads the dictionary and the packs."""
    return Analysis(_engine().analyze(text, now))


def analyze_batch(texts: Sequence[str], *, now: datetime | str | None = None) -> list[Analysis]:
    """Read many messages on every core, without the GIL."""
    return [Analysis(result) for result in _engine().analyze_batch(texts, now)]
