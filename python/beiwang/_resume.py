"""What `resume` finds."""

from __future__ import annotations

from ._record import Field, Record, each
from ._turn import Conflict, Event


class Summary(Record):
    """What one open session of a user is about."""

    _shown = "session text"

    session = Field[str]()
    version = Field[int]()
    """The user's version when the session last changed."""
    text = Field[str]()
    """Its facts, topics and last key terms. The wording may change between releases."""


class Candidate(Summary):
    """A session that `resume` considered."""

    _shown = "session similarity text"

    similarity = Field[float]()
    """The cosine between its summary and the opening message."""


class Resumed(Record):
    """What `resume` found and did."""

    _shown = "session source conflict"

    session = Field[str]()
    """The session to go on in: the one given, or a new UUID."""
    source = Field[str | None]()
    """The session that was merged into it, if one was near enough."""
    version = Field[int]()
    candidates = Field[list[Candidate]](each(Candidate))
    """The ten nearest sessions, nearest first."""
    conflict = Field[Conflict | None](Conflict)
    """Under strict arbitration, what was left for `resolve`. All else was merged."""
    events = Field[list[Event]](each(Event))
