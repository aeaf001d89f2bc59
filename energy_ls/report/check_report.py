"""The result of a check with lines, columns and relative paths: what every format starts from."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from energy_ls.core.findings import Finding, Problem
from energy_ls.core.lines import LineIndex
from energy_ls.core.spans import Location


class Region(NamedTuple):
    """Counted from 1, in code points; the end is exclusive."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int


class CheckedFile(NamedTuple):
    path: str
    syntax_errors: int


@dataclass(frozen=True, slots=True)
class ReportedFinding:
    """`lines` gives the text of any file that the finding names, as it was when it was checked."""

    finding: Finding
    lines: Callable[[str], LineIndex]

    def region(self, location: Location) -> Region:
        lines = self.lines(location.path)
        start, end = lines.position(location.start), lines.position(location.end)
        return Region(relative(location.path), start.line + 1, start.column + 1, end.line + 1, end.column + 1)


@dataclass(slots=True)
class CheckReport:
    files: list[CheckedFile] = field(default_factory=list)
    findings: list[ReportedFinding] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def fails(self) -> bool:
        return any(each.finding.severity and each.finding.severity.fails_check for each in self.findings)


def relative(path: str) -> str:
    """A path as reports show it: from the working directory, with `/`."""
    try:
        return Path(os.path.relpath(path)).as_posix()
    except ValueError:
        return path  # On another drive there is no relative path.
