"""What one `Memory` has counted."""

from __future__ import annotations

from ._analysis import PiiKind
from ._record import Field, Record, each


class Latency(Record):
    """A histogram of the time that `prepare` and `observe` took, the store's included."""

    _shown = "count seconds"

    count = Field[int]()
    seconds = Field[float]()
    """The time of all the calls together."""
    buckets = Field[list[tuple[float, int]]](each(tuple))
    """Rising bounds in seconds, each with the number of calls that took no longer."""


class Counts(Record):
    """The counts of one rollout arm."""

    _shown = "turns facts instructions conflicts forgets degraded_turns"

    turns = Field[int]()
    facts = Field[int]()
    notes = Field[int]()
    instructions = Field[int]()
    conflicts = Field[int]()
    pii = Field[dict[PiiKind, int]](dict)
    """The identifiers dropped, by kind."""
    forgets = Field[int]()
    evictions = Field[int]()
    degraded_turns = Field[int]()
    replies = Field[int]()
    forgetful_replies = Field[int]()
    """The replies that say 我不记得 or 我不知道."""
    forgetful_share = Field[float | None]()
    latency = Field[Latency](Latency)


class Metrics(Record):
    """The counts since the `Memory` was made, in this process, by rollout arm."""

    _shown = "on shadow off"

    on = Field[Counts](Counts)
    shadow = Field[Counts](Counts)
    off = Field[Counts](Counts)

    def to_prometheus(self) -> str:
        """The same counts in Prometheus's text format."""
        return str(self._data["prometheus"])
