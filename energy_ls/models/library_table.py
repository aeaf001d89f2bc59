"""The CPU time of library calls, which all Java models share. docs/library-prices.md has the method and the format.

The file is read when a price is first asked for, and a type's line is parsed when one of its methods is.
"""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

TABLE_FILE = "java-library.tsv.gz"
TABLE_FORMAT = 1
FROM_CODE = "library-code"
"""The source of a time that was derived from bytecode."""

Part = Literal["library", "loads", "driver", "present"]
"""What a frame consists of, besides the project's own code."""

_LINE_NAME = re.compile(r"(?:[^A-Z]*[A-Z]\w*)?")


class Times(NamedTuple):
    """Nanoseconds on the calibrating machine; `low` and `high` are factors on them.

    An operation is `bounded` if its work depends on no size and it runs none of the project's code.
    """

    library: float
    loads: float
    driver: float
    low: float
    high: float
    source: str
    is_bounded: bool

    @property
    def by_part(self) -> dict[Part, float]:
        parts: dict[Part, float] = {"library": self.library, "loads": self.loads, "driver": self.driver}
        return {part: ns for part, ns in parts.items() if ns}


class LibraryTable:
    def __init__(self, content: bytes) -> None:
        head, *lines = gzip.decompress(content).decode().splitlines()
        about = json.loads(head)
        self.sources: Mapping[str, str] = about["sources"]
        self.yardsticks: Mapping[str, float] = about["yardsticks"]
        """The nanoseconds of some operations of the language, by which another machine is compared with this one."""
        self._lines = dict(line.split("\t", 1) for line in lines)
        self._parsed: dict[str, dict[str, Times]] = {}

    def get(self, operation: str) -> Times | None:
        name = _line_name(operation)
        return self._line(name).get(operation) if name in self._lines else None

    def items(self) -> Iterator[tuple[str, Times]]:
        return (entry for name in self._lines for entry in self._line(name).items())

    def _line(self, name: str) -> dict[str, Times]:
        if name not in self._parsed:
            entries = (each.split(" ") for each in self._lines[name].split("\t"))
            self._parsed[name] = {
                name + rest: Times(
                    float(library), float(loads), float(driver), float(low), float(high), key, bound == "1"
                )
                for rest, library, loads, driver, low, high, key, bound in entries
            }
        return self._parsed[name]


@cache
def shipped_table() -> LibraryTable:
    return LibraryTable((files("energy_ls.shipped_models") / TABLE_FILE).read_bytes())


def table_file(entries: Mapping[str, Times], sources: Mapping[str, str], yardsticks: Mapping[str, float]) -> bytes:
    lines = defaultdict(list)
    for operation, times in sorted(entries.items()):
        name = _line_name(operation)
        figures = (f"{each:.3g}" for each in times[:5])
        lines[name].append(" ".join([operation.removeprefix(name), *figures, times.source, f"{times.is_bounded:d}"]))
    head = json.dumps({"format": TABLE_FORMAT, "sources": sources, "yardsticks": yardsticks})
    text = "\n".join([head, *("\t".join([name, *written]) for name, written in lines.items())])
    return gzip.compress(text.encode(), mtime=0)


def _line_name(operation: str) -> str:
    """The outermost type, with its package."""
    found = _LINE_NAME.match(operation)
    return found[0] if found else ""
