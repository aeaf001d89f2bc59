"""Source lines with their energy, split into pieces for colouring."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from energy_ls.core.lines import LineIndex
from energy_ls.report.terminal import printable

_LONGEST_LINE = 400
_KEYWORDS = (
    "abstract|boolean|break|byte|case|catch|chan|chanend|char|class|const|continue|default|do|double|else|enum|extends|"
    "false|final|finally|float|for|goto|if|instanceof|int|long|new|null|par|private|protected|public|return|select|"
    "short|signed|static|struct|super|switch|synchronized|this|throw|throws|true|try|unsigned|void|volatile|while"
)
_TOKEN = re.compile(
    r"(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))"
    r"""|(?P<literal>"{3}.*?(?:"{3}|\Z)|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?|\b\d[\w.]*)"""
    rf"|(?P<keyword>\b(?:{_KEYWORDS})\b)",
    re.DOTALL,
)


class Heat(NamedTuple):
    """A line's energy, and its share of its function's."""

    nj: float
    share: float


class SourceLine(NamedTuple):
    """`pieces` pair a text with its kind: "comment", "literal", "keyword" or none. `note` follows the line.

    `doubt` says what its energy leaves out.
    """

    number: int
    pieces: list[tuple[str, str]]
    heat: Heat | None
    note: str
    doubt: str


def listing(
    lines: LineIndex,
    first: int,
    last: int,
    heat: Mapping[int, Heat],
    notes: Mapping[int, str],
    doubts: Mapping[int, str],
) -> list[SourceLine]:
    """Lines count from 1, and `last` is shown too."""
    texts = (lines.line_bytes(number - 1).decode(errors="replace").expandtabs(4) for number in range(first, last + 1))
    rows: list[list[tuple[str, str]]] = [[]]
    for text, kind in _pieces(textwrap.dedent("\n".join(printable(each.rstrip()) for each in texts))):
        for index, part in enumerate(text.split("\n")):
            if index:
                rows.append([])
            if part:
                rows[-1].append((part, kind))
    return [
        SourceLine(number, _shortened(pieces), heat.get(number), notes.get(number, ""), doubts.get(number, ""))
        for number, pieces in enumerate(rows, first)
    ]


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    done = 0
    for token in _TOKEN.finditer(text):
        yield text[done : token.start()], ""
        yield token[0], token.lastgroup or ""
        done = token.end()
    yield text[done:], ""


def _shortened(pieces: list[tuple[str, str]]) -> list[tuple[str, str]]:
    room = _LONGEST_LINE
    for index, (text, kind) in enumerate(pieces):
        if len(text) > room:
            return [*pieces[:index], (text[:room], kind), ("…", "comment")]
        room -= len(text)
    return pieces
