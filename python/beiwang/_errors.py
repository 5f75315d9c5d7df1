"""The exceptions. No message holds a user's words."""

from __future__ import annotations

import json


class BeiwangError(Exception):
    """The base of every error."""

    code = "error"
    """The kind of failure, as the C library names it."""


class InputError(BeiwangError, ValueError):
    """An argument is malformed. Nothing was changed."""

    code = "invalid_input"


class TooLargeError(InputError):
    """An input is past a stated limit."""

    code = "too_large"


class ContextOverflowError(InputError):
    """The current turn does not fit the context limit, whatever is trimmed."""

    code = "context_overflow"


class SettingsError(BeiwangError, ValueError):
    """A setting is unknown or out of range."""

    code = "invalid_settings"


class PackError(BeiwangError, ValueError):
    """A pack cannot be read or does not compile."""

    code = "invalid_pack"


class TurnLostError(BeiwangError):
    """The memorandum was lost in the middle of a tool round with signed thinking. Restart the turn."""

    code = "turn_lost"


_BY_CODE = {
    kind.code: kind
    for kind in (InputError, TooLargeError, ContextOverflowError, SettingsError, PackError, TurnLostError)
}


def from_json(description: str) -> BeiwangError:
    """The exception for the engine's `{code, message}`."""
    fields = json.loads(description)
    error = _BY_CODE.get(fields["code"], BeiwangError)(fields["message"])
    error.code = fields["code"]
    return error
