"""The one mapper between byte offsets and the lines and columns that people and editors use."""

import codecs
from bisect import bisect_right
from itertools import accumulate
from typing import Literal, NamedTuple

ColumnUnit = Literal["utf-8", "utf-16", "utf-32"]


class Position(NamedTuple):
    """A line and a column, both counted from 0."""

    line: int
    column: int


class LineIndex:
    """Lines end at LF, CRLF or CR and nowhere else. A BOM has no width; a stray byte is one column."""

    def __init__(self, source: bytes) -> None:
        self.source = source
        self._starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]
        if source and not source.endswith((b"\n", b"\r")):
            self._starts.pop()
        if source.startswith(codecs.BOM_UTF8):
            self._starts[0] = len(codecs.BOM_UTF8)

    def __len__(self) -> int:
        return len(self._starts)

    def line_of(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

    def line_start(self, line: int) -> int:
        return self._starts[line] if line < len(self._starts) else len(self.source)

    def line_bytes(self, line: int) -> bytes:
        """The line without its line end."""
        return self.source[self.line_start(line) : self.line_start(line + 1)].rstrip(b"\r\n")

    def position(self, offset: int, unit: ColumnUnit = "utf-32") -> Position:
        line = self.line_of(offset)
        return Position(line, _width(_decode(self.source[self._starts[line] : offset]), unit))

    def offset(self, position: Position, unit: ColumnUnit = "utf-32") -> int:
        """A column past the end of its line means the line's end, as in LSP."""
        offset, remaining = self.line_start(position.line), position.column
        for character in _decode(self.line_bytes(position.line)):
            remaining -= _width(character, unit)
            if remaining < 0:
                break
            offset += _width(character, "utf-8")
        return offset


def _decode(text: bytes) -> str:
    return text.decode("utf-8", "surrogateescape")


def _width(text: str, unit: ColumnUnit) -> int:
    if unit == "utf-8":
        return len(text.encode("utf-8", "surrogateescape"))
    if unit == "utf-16":
        return len(text.encode("utf-16-le", "surrogatepass")) // 2
    return len(text)
