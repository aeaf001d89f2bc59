"""Digests that stand for values. Equal digests mean equal values; different ones may still look the same on screen."""

import marshal
from collections.abc import Hashable
from itertools import count
from typing import Any

_MOST_PARTS = 64
_serial_numbers = count()


def digest(*values: Any) -> int:
    """Python's own hash of numbers won't do: -1 and -2 have the same."""
    try:
        return hash(marshal.dumps(values, 2))
    except ValueError:
        return unique()  # An `Address`: what it points at was not captured.


def unique() -> int:
    """Stands for something unknown, which equals nothing else."""
    return hash(("unknown", next(_serial_numbers)))


class Settings:
    """Independent values, where the order of setting them does not matter."""

    __slots__ = ("_digest", "_values")

    def __init__(self) -> None:
        self._values: dict[Hashable, int] = {}
        self._digest = 0

    def set(self, key: Hashable, value: int) -> None:
        self.unset(key)
        self._values[key] = value
        self._digest ^= digest(key, value)

    def unset(self, key: Hashable) -> None:
        if key in self._values:
            self._digest ^= digest(key, self._values.pop(key))

    def __contains__(self, key: Hashable) -> bool:
        return key in self._values

    @property
    def digest(self) -> int:
        return self._digest


class Content:
    """Memory that is written in parts, which may overlap: the same last writes in the same order leave the same."""

    __slots__ = ("_base", "_parts")

    def __init__(self) -> None:
        self._base = 0
        self._parts: dict[Hashable, int] = {}

    def reset(self, value: int) -> None:
        self._base = value
        self._parts.clear()

    def write(self, part: Hashable, value: int) -> None:
        self._parts.pop(part, None)
        self._parts[part] = value
        if len(self._parts) > _MOST_PARTS:
            self.reset(self.digest)

    def blend(self, value: int) -> None:
        """A change whose result depends on what was there."""
        self.reset(hash((self.digest, value)))

    @property
    def digest(self) -> int:
        return hash((self._base, *self._parts.items()))
