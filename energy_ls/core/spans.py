"""Ranges of bytes. Lines and columns exist only in `lines`."""

from typing import NamedTuple, Protocol


class Spanned(Protocol):
    """Anything that covers a range of bytes, IR nodes included."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


class Span(NamedTuple):
    start: int
    end: int


class Location(NamedTuple):
    """A range of a file, whose path is absolute and written with `/`."""

    path: str
    start: int
    end: int


def contains(outer: Spanned, inner: Spanned) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def overlaps(first: Spanned, second: Spanned) -> bool:
    return first.start < second.end and second.start < first.end
