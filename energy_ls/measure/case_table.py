"""Reads a table with a row for each execution case: counts, and the energy that the case used."""

import re
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from energy_ls.core.energy import NANOJOULES_PER_UNIT
from energy_ls.core.errors import EnergyLsError
from energy_ls.measure.fitting import FOLDS, Matrix, Vector
from energy_ls.measure.tables import Table, is_summary, looks_numeric, open_table

MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000

_UNITS = {
    **{unit.casefold(): scale for unit, scale in NANOJOULES_PER_UNIT.items()},
    "joule": 1e9,
    "joules": 1e9,
    "kj": 1e12,
    "uwh": 3.6e6,
    "mwh": 3.6e9,
    "wh": 3.6e12,
}
_ROW_NAMES = ("", "#", "id", "index", "case")


@dataclass(frozen=True, slots=True)
class CaseTable:
    """`lines` are the rows' lines in the file, and `notes` say what was left out."""

    target: str
    columns: Sequence[str]
    counts: Matrix
    nanojoules: Vector
    lines: Sequence[int]
    notes: Sequence[str]


def read_case_table(
    path: Path, target: str, unit: str | None = None, ignored: Sequence[str] = (), decimal: str | None = None
) -> CaseTable:
    with open_table(path, decimal) as table:
        energy = table.column_named(target)
        scale = _scale(table, table.header[energy], unit)
        others = sorted(set(range(len(table.header))) - {energy, *map(table.column_named, ignored)})
        used = [at for at in others if table.is_numeric(at) and table.header[at].casefold() not in _ROW_NAMES]
        if len(used) > MAX_COLUMNS:
            raise EnergyLsError(f"{path}: has more than the limit of {MAX_COLUMNS:,} columns")
        for at in used:
            table.column_named(table.header[at])  # Refuses a name that two columns share.
        lines, values = _read_rows(table, [energy, *used])
    ends_in_sums = len(lines) > 2 and np.allclose(values[-1], values[:-1].sum(axis=0), rtol=1e-4, atol=0)
    sums = f"line {lines[-1]}" if ends_in_sums else ""
    if ends_in_sums:
        lines, values = lines[:-1], values[:-1]
    has_energy = values[:, 0] > 0
    varies = np.atleast_1d(values[has_energy, 1:].any(axis=0))
    left_out = {
        "a row that is the sum of the others": sums,
        "columns that hold no counts": table.listed([at for at in others if at not in used]),
        "columns that are always 0": table.listed([at for at, kept in zip(used, varies, strict=True) if not kept]),
        "rows with no energy, which have no relative error": "" if has_energy.all() else f"{(~has_energy).sum():,}",
    }
    if has_energy.sum() < 2 * FOLDS:
        raise EnergyLsError(f"{path}: {has_energy.sum()} cases are too few: {FOLDS} folds need {2 * FOLDS} at least")
    if not varies.any():
        raise EnergyLsError(f"{path}: has no column of counts beside {table.header[energy]!r}")
    return CaseTable(
        target=table.header[energy],
        columns=[table.header[at] for at, kept in zip(used, varies, strict=True) if kept],
        counts=values[has_energy, 1:][:, varies],
        nanojoules=values[has_energy, 0] * scale,
        lines=[line for line, kept in zip(lines, has_energy, strict=True) if kept],
        notes=[f"left out {what}: {which}" for what, which in left_out.items() if which],
    )


def spelled_as(table: CaseTable, operations: Iterable[str]) -> CaseTable:
    """Gives a column that names an operation in another letter case the spelling that estimates look up."""
    known = {each.casefold(): each for each in operations}
    columns = list(table.columns)
    for at, name in enumerate(table.columns):
        if (spelling := known.get(name.casefold(), name)) not in columns:
            columns[at] = spelling
    return replace(table, columns=columns)


def _read_rows(table: Table, columns: Sequence[int]) -> tuple[list[int], Matrix]:
    def value(cells: list[str], at: int) -> float:
        try:
            number = table.number(cells[at] if at < len(cells) else "")
        except ValueError as error:
            raise ValueError(f"{table.header[at]}: {error}") from error
        if number < 0:
            raise ValueError(f"{table.header[at]}: {cells[at]} is negative")
        return number

    lines, values, cases = [], array("d"), 0
    for line, (row, is_total) in table.records(lambda cells: ([value(cells, at) for at in columns], is_summary(cells))):
        lines.append(line)
        values.extend(row)
        # Only at the end is "sum" a row of totals; elsewhere it is the name of a case.
        cases = cases if is_total else len(lines)
        if len(values) > MAX_CELLS:
            raise EnergyLsError(f"{table.name}: has more than the limit of {MAX_CELLS:,} values")
    for line, cells, cause in (each for each in table.unread if not is_summary(each[1])):
        # A last row that is mostly numbers is a damaged case, not a footer.
        if (2 * sum(map(looks_numeric, cells)) >= len(columns) and len(cells) > 2) or not lines:
            raise table.error_at(line, cause)
    return lines[:cases], np.frombuffer(values).reshape(-1, len(columns))[:cases]


def _scale(table: Table, target: str, unit: str | None) -> float:
    """Nanojoules in one unit of the target."""
    stated = _UNITS.get(["", *re.findall(r"(?:[^\W_]|\ufffd)+", target.casefold())][-1])
    if unit is None:
        if stated is None:
            raise EnergyLsError(f"{table.name}: the unit of {target!r} is not stated; give it with --unit, as J or mJ")
        return stated
    given = _UNITS.get(unit.casefold())
    if given is None:
        raise EnergyLsError(f"--unit: {unit!r} is not one of {', '.join(NANOJOULES_PER_UNIT)}, kJ, uWh, mWh, Wh")
    if stated not in (None, given):
        raise EnergyLsError(f"{table.name}: the column {target!r} states another unit than --unit {unit}")
    return given
