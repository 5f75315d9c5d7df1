"""What is remembered, and what a turn changed."""

from __future__ import annotations

from datetime import datetime
from typing import Any, Literal

from ._analysis import Fact, Group, Instruction, Note, Topic
from ._record import Field, Record, each

Role = Literal["user", "assistant"]


class _Kept(Record):
    id = Field[str]()
    """The same for as long as the item is about the same thing. `forget` takes it."""
    count = Field[int]()
    """How often it was said."""
    turn = Field[int]()
    """The turn that it came from."""
    role = Field[Literal["user", "assistant", "api", "reviewer", "pin"]]()
    """Whose word it rests on."""
    weight = Field[float]()
    """Falls with each turn that does not mention it."""
    sensitive = Field[Literal["health", "religion", "identity", "finance", "movement", "minor"] | None]()
    """Its sensitive kind under PIPL article 28, if it has one."""
    said_at = Field[datetime | None](datetime.fromisoformat)
    """When it was last said. It is unknown for a pin, and for history that came with no times."""
    since = Field[datetime | None](datetime.fromisoformat)
    """When a fact was first said."""
    until = Field[datetime | None](datetime.fromisoformat)
    """When a fact stopped holding, or for a plan or a passing state when it will."""
    source = Field[str | None]()
    """The sentence that a fact was read from, for as long as that is kept as a note."""
    speaker = Field[str | None]()
    """Who said it, in a group."""


class KeptFact(Fact, _Kept):
    """A fact that is remembered, with where it came from."""

    _shown = "text id count role"


class KeptNote(Note, _Kept):
    """A sentence that is remembered, with when it was said."""

    _shown = "text id said_at speaker"


class Found(Record):
    """A fact or a note that a search found."""

    _shown = "text score"

    score = Field[float]()
    """Higher is better. Scores compare within one search, and may change between releases."""
    text = Field[str]()
    """The line that the model would see."""
    fact = Field[KeptFact | None](KeptFact)
    note = Field[KeptNote | None](KeptNote)


class KeptInstruction(Instruction, _Kept):
    """An instruction in force, with where it came from."""

    _shown = "text id once role"


class Pending(KeptFact):
    """A fact that waits for a person's approval, and the address at which to approve or reject it."""

    _shown = "text id session user"

    namespace = Field[str]()
    user = Field[str | None]()
    session = Field[str | None](lambda session: session or None)


class Conflict(Record):
    """Two instructions that cannot both hold."""

    _shown = "message"

    group = Field[Group]()
    old = Field[Instruction](Instruction)
    """The instruction in force."""
    new = Field[Instruction](Instruction)
    """The one that was refused."""
    message = Field[str]()
    """The sentence to show the user."""


class Event(Record):
    """One change to what is remembered, or one thing that was left out."""

    _shown = "kind text previous reason"

    kind = Field[str]()
    """`learned`, `noted`, `replaced`, `forgot` and so on. Later releases may add kinds."""
    text = Field[str | None]()
    """The line of the fact, note or instruction."""
    previous = Field[str | None]()
    """The line that it replaced."""
    reason = Field[str]()


class Turn(Record):
    """What one message changed, and how the session stands after it."""

    _shown = "session number status injected conflict confirmation"

    session = Field[str]()
    """The session's id: the one given, or a new UUID."""
    user = Field[str | None]()
    """The user whose memory the call used. A group has none, even if the call named one."""
    status = Field[Literal["new", "continued", "rebuilt", "degraded"]]()
    arm = Field[Literal["on", "shadow", "off"]]()
    """What the rollout does for this user."""
    number = Field[int]()
    """How many user messages the session has had."""
    version = Field[int]()
    """Rises with each message and write. A retry leaves it."""
    memory_hash = Field[str]()
    """The base64 SHA-256 of what is remembered."""
    injected = Field[str | None]()
    """The memorandum. There is none for a reply, for a refused turn, or when there is nothing to say."""
    instructions = Field[list[KeptInstruction]](each(KeptInstruction))
    """Those in force for this turn, pins first."""
    facts = Field[list[KeptFact]](each(KeptFact))
    """The live facts of the session and of the user's profile, oldest first."""
    topics = Field[list[Topic]](each(Topic))
    recalled = Field[list[KeptFact]](each(KeptFact))
    """The facts that are in the memorandum."""
    recalled_notes = Field[list[KeptNote]](each(KeptNote))
    """The notes that are in it."""
    pending = Field[list[Pending]](each(Pending))
    conflict = Field[Conflict | None](Conflict)
    """Why strict arbitration refused the turn, if it did."""
    confirmation = Field[str | None]()
    """The sentence to show the user after a request to forget."""
    events = Field[list[Event]](each(Event))
    """What changed, and why."""


class Prepared(Turn):
    """A turn, with what to send. Send it, but go on saving your own messages as the history."""

    def __init__(self, data: Any, request: Any, trimmed: int) -> None:
        self._data = data
        self._request = request
        self._trimmed = trimmed

    @property
    def request(self) -> Any:
        """What to send, in the shape that was given: a list, or a request body."""
        return self._request

    @property
    def messages(self) -> Any:
        """The messages to send. Of a body, its `messages` or its `input`."""
        request = self._request
        return request if isinstance(request, list) else request.get("messages", request.get("input"))

    @property
    def trimmed(self) -> int:
        """How many old messages were left out to fit the budget."""
        return self._trimmed

    def to_dict(self) -> dict[str, Any]:
        """The turn as plain values, with `trimmed`, and the list as `messages` or the body as `request`."""
        name = "messages" if isinstance(self._request, list) else "request"
        return {**super().to_dict(), "trimmed": self._trimmed, name: self._request}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (super().to_dict(), self._request, self._trimmed)
