"""The base of every result: typed attributes over the engine's data, each built when first read."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, Generic, TypeVar, overload

T = TypeVar("T")


class Field(Generic[T]):
    """An attribute with the name of a JSON field. One that is missing or null is `None`."""

    def __init__(self, convert: Callable[[Any], T] | None = None) -> None:
        self._convert = convert

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, record: None, owner: type) -> Field[T]: ...
    @overload
    def __get__(self, record: Record, owner: type) -> T: ...
    def __get__(self, record: Record | None, owner: type) -> Any:
        if record is None:
            return self
        value = record._data.get(self._name)
        if self._convert is not None and value is not None:
            value = self._convert(value)
        # The instance's own attribute hides this descriptor from now on.
        setattr(record, self._name, value)
        return value


def each(convert: Callable[[Any], T]) -> Callable[[Any], list[T]]:
    return lambda items: [convert(item) for item in items]


def _plain(data: Any) -> Any:
    if isinstance(data, dict):
        return {name: _plain(value) for name, value in data.items()}
    if isinstance(data, (list, tuple)):
        return [_plain(item) for item in data]
    return data


class Record:
    """Compares by value, and can be pickled."""

    # The attributes that `repr` gives.
    _shown: ClassVar[str]

    def __init__(self, data: Any) -> None:
        # A dict, or a native result that gives its fields in the same way.
        self._data = data

    def to_dict(self) -> dict[str, Any]:
        """A new dict of plain values: the JSON that the command and the C library give."""
        plain: dict[str, Any] = _plain(self._data if isinstance(self._data, dict) else self._data.fields())
        return plain

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Record) or type(other) is not type(self):
            return NotImplemented
        return self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(repr(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.to_dict(),)

    def __repr__(self) -> str:
        values = ((name, getattr(self, name)) for name in self._shown.split())
        said = (f"{name}={value!r}" for name, value in values if not (value is None or value is False or value == []))
        return f"{type(self).__name__}({', '.join(said)})"
