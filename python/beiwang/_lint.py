"""What `lint` finds."""

from __future__ import annotations

from typing import Literal

from ._analysis import Span
from ._record import Field, Record

Problem = Literal[
    "weak_word", "numbering", "explanation", "long_memorandum", "long_system", "changeable_rule", "contradiction"
]


class Finding(Record):
    """One fault in a system prompt or a hand-written memorandum."""

    _shown = "severity problem part line message"

    problem = Field[Problem]()
    severity = Field[Literal["error", "warning"]]()
    part = Field[Literal["system", "memorandum"]]()
    line = Field[int]()
    """Its line in that part, from 1."""
    span = Field[Span](Span._make)
    message = Field[str]()
    """What is wrong, and what to do about it."""
