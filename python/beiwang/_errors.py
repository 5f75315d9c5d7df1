"""The exceptions."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._turn import Conflict, Turn


class Error(Exception):
    """The base of every error."""

    code = "error"
    """The kind of failure, as the C library names it."""


class InputError(Error, ValueError):
    """An argument is malformed. Nothing was changed."""

    code = "invalid_input"


class TooLargeError(InputError):
    """An input is past a stated limit."""

    code = "too_large"


class ContextOverflowError(InputError):
    """The current turn does not fit the context limit, whatever is trimmed."""

    code = "context_overflow"


class SettingsError(Error, ValueError):
    """A setting is unknown or out of range."""

    code = "invalid_settings"


class PackError(Error, ValueError):
    """A pack cannot be read or does not compile."""

    code = "invalid_pack"


class TurnLostError(Error):
    """The memorandum was lost in the middle of a tool round with signed thinking. Restart the turn."""

    code = "turn_lost"


class StoreUnavailableError(Error):
    """The store could not be reached. The call may be tried again."""

    code = "store_unavailable"


class CorruptStateError(Error):
    """A stored record is damaged, or from a newer release. It was left as it is."""

    code = "corrupt_state"


class ConflictError(Error):
    """Strict arbitration refused the turn. Show the message to the user, or call `resolve`."""

    code = "conflict"
    conflict: Conflict
    """Both sides."""
    turn: Turn
    """The refused turn."""


def refusal(turn: Turn, conflict: Conflict) -> ConflictError:
    error = ConflictError(conflict.message)
    error.conflict, error.turn = conflict, turn
    return error


_BY_CODE = {kind.code: kind for kind in (*Error.__subclasses__(), *InputError.__subclasses__())}


def from_json(description: str) -> Error:
    """The exception for the engine's `{code, message}`."""
    fields = json.loads(description)
    error = _BY_CODE.get(fields["code"], Error)(fields["message"])
    error.code = fields["code"]
    return error
