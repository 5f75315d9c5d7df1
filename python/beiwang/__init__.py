"""A memory for Chinese chat applications that calls no model."""

from . import _native
from ._analysis import Analysis, Entity, Fact, Forget, Instruction, Pii, Span, Topic
from ._errors import (
    BeiwangError,
    ContextOverflowError,
    InputError,
    PackError,
    SettingsError,
    TooLargeError,
    TurnLostError,
)
from ._stateless import analyze, analyze_batch

__version__ = _native.VERSION
__all__ = [
    "Analysis",
    "BeiwangError",
    "ContextOverflowError",
    "Entity",
    "Fact",
    "Forget",
    "InputError",
    "Instruction",
    "PackError",
    "Pii",
    "SettingsError",
    "Span",
    "TooLargeError",
    "Topic",
    "TurnLostError",
    "analyze",
    "analyze_batch",
]
