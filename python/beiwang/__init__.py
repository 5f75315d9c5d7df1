"""A memory for Chinese chat applications that calls no model."""

from . import _native
from ._analysis import Analysis, Entity, Fact, Forget, Instruction, Note, Pii, Span, Topic
from ._errors import (
    ConflictError,
    ContextOverflowError,
    CorruptStateError,
    Error,
    InputError,
    PackError,
    SettingsError,
    StoreUnavailableError,
    TooLargeError,
    TurnLostError,
)
from ._lint import Finding
from ._memory import Memory
from ._metrics import Counts, Latency, Metrics
from ._resume import Candidate, Resumed, Summary
from ._stateless import analyze, analyze_batch, inject, lint
from ._turn import Conflict, Event, Found, KeptFact, KeptInstruction, KeptNote, Pending, Prepared, Turn

__version__ = _native.VERSION
__all__ = [
    "Analysis",
    "Candidate",
    "Conflict",
    "ConflictError",
    "ContextOverflowError",
    "CorruptStateError",
    "Counts",
    "Entity",
    "Error",
    "Event",
    "Fact",
    "Finding",
    "Forget",
    "Found",
    "InputError",
    "Instruction",
    "KeptFact",
    "KeptInstruction",
    "KeptNote",
    "Latency",
    "Memory",
    "Metrics",
    "Note",
    "PackError",
    "Pending",
    "Pii",
    "Prepared",
    "Resumed",
    "SettingsError",
    "Span",
    "StoreUnavailableError",
    "Summary",
    "TooLargeError",
    "Topic",
    "Turn",
    "TurnLostError",
    "analyze",
    "analyze_batch",
    "inject",
    "lint",
]
