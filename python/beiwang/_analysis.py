"""What one message says."""

from __future__ import annotations

from datetime import datetime
from typing import Literal, NamedTuple

from ._record import Field, Record, each

PiiKind = Literal[
    "id_card", "bank_card", "phone", "email", "password", "passport", "plate", "address", "biometric", "digits"
]
EntityKind = Literal["person", "org", "place", "id", "time", "duration", "money", "quantity"]
Group = Literal[
    "language", "prohibition", "output_format", "length", "style", "role", "address", "domain", "requirement"
]


class Span(NamedTuple):
    """A half-open range of the caller's text: `text[span.start:span.end]`."""

    start: int
    end: int


class Pii(Record):
    """A personal identifier that was dropped. It never holds the identifier."""

    _shown = "kind span"

    kind = Field[PiiKind]()
    span = Field[Span](Span._make)


class Entity(Record):
    """A name, a time or an amount. The attributes that its kind lacks are `None`."""

    _shown = "kind text start end every min max currency unit approximate"

    kind = Field[EntityKind]()
    text = Field[str]()
    """The user's words."""
    span = Field[Span](Span._make)
    start = Field[datetime | None](datetime.fromisoformat)
    """When a time starts, on the user's wall clock, so with no `tzinfo`. For a recurrence, when it next does."""
    end = Field[datetime | None](datetime.fromisoformat)
    """The first moment after a time."""
    every = Field[str | None]()
    """The RFC 5545 rule of a time that recurs."""
    min = Field[float | None]()
    """The lower bound of a sum, a quantity or a duration. Durations are in seconds."""
    max = Field[float | None]()
    """The upper bound, which for an exact number equals `min`."""
    currency = Field[str | None]()
    """The ISO 4217 code of a sum of money."""
    unit = Field[str | None]()
    """The unit of a quantity, as written."""
    approximate = Field[bool | None]()
    """Whether a sum of money was given roughly: 200块左右."""


class Fact(Record):
    """Something that someone states, wants, plans or asks to have done."""

    _shown = "text subject action attribute object negated"

    subject = Field[str]()
    """用户 for the speaker; otherwise a name, or a relation such as 女儿."""
    action = Field[str]()
    """The canonical action, such as `purchase` or `book`."""
    attribute = Field[str | None]()
    """The property that the object fills, such as 预算."""
    object = Field[str | None]()
    """The thing or the value, in the user's words."""
    negated = Field[bool]()
    """Whether the verb is denied."""
    values = Field[list[Entity]](each(Entity))
    """The times, amounts and places that belong to it."""
    text = Field[str]()
    """The line that the model would see."""
    span = Field[Span](Span._make)
    rule = Field[str]()
    """The rule that read it. Rule names may change between releases."""


class Note(Record):
    """A sentence in the user's own voice."""

    _shown = "text"

    text = Field[str]()
    """Redacted, with dates for words such as 明天, and otherwise as typed."""
    span = Field[Span](Span._make)


class Instruction(Record):
    """A demand on how the assistant replies."""

    _shown = "text group value effect once"

    group = Field[Group]()
    value = Field[str]()
    """What is demanded or banned: 中文, 生成代码, 100字以内."""
    effect = Field[Literal["set", "lift"]]()
    once = Field[bool]()
    """Whether it holds for this turn only."""
    lasting = Field[bool]()
    """Whether it follows the user into later sessions."""
    text = Field[str]()
    """The imperative line that the model would see."""
    span = Field[Span](Span._make)
    rule = Field[str]()
    """The rule that read it. Rule names may change between releases."""


class Topic(Record):
    """A tagged phrase of the topic summary, such as `[学科]牛顿力学`."""

    _shown = "tag text"

    tag = Field[str]()
    """身份, 学科 or 需求, or a tag from a pack of your own."""
    text = Field[str]()


class Forget(Record):
    """A request to forget."""

    _shown = "scope target"

    scope = Field[Literal["all", "matching", "instructions", "message"]]()
    target = Field[str | None]()
    """What to forget, when the scope is `matching`."""
    span = Field[Span](Span._make)
    rule = Field[str]()


class Analysis(Record):
    """Everything that was understood of one message."""

    _shown = "redacted intent facts notes instructions entities topics pii forget"

    redacted = Field[str]()
    """The text, with a placeholder for each personal identifier."""
    pii = Field[list[Pii]](each(Pii))
    entities = Field[list[Entity]](each(Entity))
    facts = Field[list[Fact]](each(Fact))
    instructions = Field[list[Instruction]](each(Instruction))
    notes = Field[list[Note]](each(Note))
    """The sentences that would be kept."""
    topics = Field[list[Topic]](each(Topic))
    forget = Field[Forget | None](Forget)
    intent = Field[Literal["question", "command", "statement"]]()

    def _repr_html_(self) -> str | None:
        """The highlighted view, for a notebook. A copy that came through pickle has none."""
        return None if isinstance(self._data, dict) else str(self._data.to_html())
