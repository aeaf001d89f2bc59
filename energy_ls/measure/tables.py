"""Streams a table of numbers as meters and spreadsheets write it: any separator, titles above and notes below."""

import csv
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice, takewhile, zip_longest
from pathlib import Path
from typing import TypeVar

from energy_ls.core.errors import EnergyLsError
from energy_ls.core.stored import LARGEST_FIGURE
from energy_ls.core.wording import listed

Record = TypeVar("Record")

_SEPARATORS = "\t;,|"
_SAMPLE_LINES = 500
_MAX_LINE = 1_000_000
_SPACING = str.maketrans("−", "-", " \u00a0\u202f'’")
_LOOKS_NUMERIC = re.compile(r"[-+]?[.,]?\d[\d.,]*(e[-+]?\d+)?", re.IGNORECASE)
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}({re.escape(mark)}\d{{3}})+") for mark in ".,"}
_OTHER_MARK = {".": ",", ",": "."}
_UNIT = re.compile(r"[\[(]?([mnuµμ]?[savwj]|[-%]|units?|count)[\])]?", re.IGNORECASE)
_SUMMARY = re.compile(r"(grand |sub)?totals?|sum|mean|average", re.IGNORECASE)


class Table:
    """`header` names the columns, and `sample` holds the first rows of data. `records` can be read once."""

    def __init__(self, name: str, lines: Iterator[str], decimal: str | None) -> None:
        self.name = name
        first_lines = list(islice(lines, _SAMPLE_LINES))
        best = max(_headers(first_lines), key=lambda each: each[0], default=None)
        if best is None:
            raise EnergyLsError(f"{name}: not a table: no row of column names with rows of numbers below it")
        _, separator, line, self.header = best
        self._separator = separator
        self._rows = self._split(chain(first_lines[line:], lines), line)
        self.sample = list(takewhile(_has_number, (cells for _, cells in self._split(first_lines[line:], line))))
        self._decimal = decimal or _decimal_mark(chain.from_iterable(self.sample), separator)
        self.unread: list[tuple[int, list[str], str]] = []
        """Once the records are read, the first lines that followed them, each with its cells and why it is no data."""

    def records(self, parse: Callable[[list[str]], Record]) -> Iterator[tuple[int, Record]]:
        """Each row with its line. A row for which `parse` raises ValueError is a footer, unless data follows it."""
        for line, cells in self._rows:
            try:
                record = parse(cells)
            except (ValueError, IndexError) as error:
                is_comment = cells[0].startswith("#") and not _has_number(cells)
                if len(self.unread) < _SAMPLE_LINES and cells != self.header and not is_comment:
                    self.unread.append((line, cells, "a value is missing" if type(error) is IndexError else str(error)))
                continue
            if self.unread:
                raise self.error_at(self.unread[0][0], self.unread[0][2])
            yield line, record

    def number(self, cell: str) -> float:
        try:
            value = float(cell if self._decimal == "." else self._plain(cell))
        except ValueError:
            plain = self._plain(cell)
            value = float(plain) if re.fullmatch(r"[-+]?\d*\.?\d+([eE][-+]?\d+)?", plain) else math.nan
        if not math.isfinite(value):
            raise ValueError(f"{cell[:40]!r} is not a number" if cell else "a value is missing")
        if value and not 1 / LARGEST_FIGURE < abs(value) < LARGEST_FIGURE:
            raise ValueError(f"{cell[:40]!r} is too {'large' if abs(value) > 1 else 'small'} to be a reading")
        return value

    def is_numeric(self, column: int) -> bool:
        cells = [row[column] for row in self.sample if column < len(row) and row[column]]
        return 2 * sum(map(looks_numeric, cells)) > len(cells)

    def column_named(self, name: str) -> int:
        for spelling in (str.strip, _folded, _without_unit):
            found = [at for at, each in enumerate(self.header) if spelling(each) == spelling(name)]
            if len(found) > 1:
                raise EnergyLsError(f"{self.name}: {len(found)} columns are called {name!r}")
            if found:
                return found[0]
        raise EnergyLsError(f"{self.name}: no column {name!r}; there are {self.listed(range(len(self.header)))}")

    def listed(self, columns: Sequence[int]) -> str:
        return listed([repr(self.header[at][:40]) for at in columns], 20)

    def error_at(self, line: int, message: str) -> EnergyLsError:
        return EnergyLsError(f"{self.name}:{line}: {message}")

    def _plain(self, cell: str) -> str:
        """With a decimal point and no grouping; "?" if it is written in the other convention."""
        text = cell.translate(_SPACING)
        if self._decimal is None:
            if "," in text or "." in text:
                raise EnergyLsError(
                    f"{self.name}: in {cell!r} the mark could be decimal or group thousands; "
                    "say which is decimal with --decimal point or --decimal comma"
                )
            return text
        whole, mark, fraction = text.partition(self._decimal)
        if (grouping := _OTHER_MARK[self._decimal]) in text:
            whole = whole.replace(grouping, "") if _GROUPED[grouping].fullmatch(whole) else "?"
        return f"{whole}.{fraction}" if mark else whole

    def _split(self, lines: Iterable[str], lines_before: int) -> Iterator[tuple[int, list[str]]]:
        width = len(self.header)
        for line, cells in _rows(lines, self._separator):
            if len(cells) > width:
                if not _has_split_decimals(cells, width, self._separator):
                    if not _has_number(cells):
                        continue
                    raise self.error_at(line + lines_before, f"{len(cells)} values stand under {width} column names")
                cells = [f"{whole}.{fraction}" for whole, fraction in zip(cells[::2], cells[1::2], strict=True)]
            yield line + lines_before, cells


@contextmanager
def open_table(path: Path, decimal: str | None = None) -> Iterator[Table]:
    """`decimal` is "." or ","; without it the numbers have to show which."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            yield Table(str(path), _checked(path, iter(lambda: file.readline(_MAX_LINE), "")), decimal)
    except OSError as error:
        raise EnergyLsError(f"{path}: cannot be read: {error.strerror}") from error
    except csv.Error as error:
        raise EnergyLsError(f"{path}: not a table: {error}") from error


def looks_numeric(cell: str) -> bool:
    return bool(_LOOKS_NUMERIC.fullmatch(cell.translate(_SPACING)))


def is_summary(cells: Sequence[str]) -> bool:
    """A spreadsheet's row of totals."""
    return bool(_SUMMARY.fullmatch(next(filter(None, cells)).rstrip(":")))


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def _with_unit(name: str, unit: str) -> str:
    return name if unit == "-" or not unit or re.search(rf"[\W_]{re.escape(unit)}\W?$", name) else f"{name} {unit}"


def _without_unit(name: str) -> str:
    bare, _, last = _folded(name).rpartition(" ")
    return bare if bare and _UNIT.fullmatch(last) else _folded(name)


def _checked(path: Path, lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        if "\0" in line:
            raise EnergyLsError(f"{path}: has NUL bytes, so it is binary or UTF-16; save it as CSV in UTF-8")
        if len(line) == _MAX_LINE:
            raise EnergyLsError(f"{path}: a line is longer than the limit of {_MAX_LINE:,} characters")
        yield line


def _rows(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, without padding or empty cells at their ends."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    for row in reader:
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield reader.line_num, cells


def _headers(lines: Sequence[str]) -> Iterator[tuple[tuple[int, int], str, int, list[str]]]:
    """Each row that could be the header, ranked by the rows of data below it, with its separator and line."""
    for separator in _SEPARATORS:
        rows = list(_rows(lines, separator))
        for at, (line, cells) in enumerate(rows):
            if sum(map(bool, cells)) < 2 or _has_number(cells):
                continue
            first = at + 1
            if first < len(rows) and all(map(_UNIT.fullmatch, filter(None, rows[first][1]))):
                line, units = rows[first]
                cells, first = [_with_unit(*each) for each in zip_longest(cells, units, fillvalue="")], first + 1
            below = list(takewhile(_has_number, (each for _, each in islice(rows, first, None))))
            fitting = any(len(each) <= len(cells) or _has_split_decimals(each, len(cells), separator) for each in below)
            if below:
                # A header with a stray line among its first rows still beats that line.
                shape = list(map(looks_numeric, below[0]))
                alike = sum(list(map(looks_numeric, each)) == shape for _, each in islice(rows, at + 1, None))
                yield (alike if fitting else 0, len(cells)), separator, line, cells


def _has_number(cells: Sequence[str]) -> bool:
    return any(map(looks_numeric, cells))


def _has_split_decimals(cells: Sequence[str], width: int, separator: str) -> bool:
    """Monsoon's PowerTool writes decimal commas, unquoted, into a file that is separated by commas."""
    return separator == "," and len(cells) == 2 * width and all(cell.lstrip("-").isdecimal() for cell in cells)


def _decimal_mark(cells: Iterable[str], separator: str) -> str | None:
    """The mark that some number proves to be decimal; None if all could be read either way."""
    numbers = [text for cell in cells if _LOOKS_NUMERIC.fullmatch(text := cell.translate(_SPACING))]
    for text in numbers:
        mark = "," if text.rfind(",") > text.rfind(".") else "."
        if text.count(mark) == 1 and not _GROUPED[mark].fullmatch(text):
            return mark
        if text.count(mark) > 1 and _GROUPED[mark].fullmatch(text):
            return _OTHER_MARK[mark]
    # Semicolons are the sign of a locale in which 1.234 is a thousand and more.
    return None if separator == ";" or any("," in text for text in numbers) else "."
