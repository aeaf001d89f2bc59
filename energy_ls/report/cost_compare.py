"""What has grown since an earlier report."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from energy_ls.core.energy import format_energy, two_digits
from energy_ls.core.errors import EnergyLsError
from energy_ls.core.stored import parse_versioned
from energy_ls.cost.algebra.arithmetic_text import MalformedError, Reader
from energy_ls.cost.algebra.formulas import Formula
from energy_ls.cost.views import order_of_growth
from energy_ls.cost.work.bounds import Inputs, typical_count
from energy_ls.report.cost_json import SCHEMA

Function = Mapping[str, Any]
"""A function as the JSON report has it."""

_SIZES = (10, 100, 1000)
_HIGHEST_DEGREE = 10_000


class Regression(NamedTuple):
    name: str
    signature: str
    path: str
    line: int
    change: str


def read_report(path: str) -> list[Function]:
    kind = "a report of `energy-ls cost --format json`"
    try:
        functions = parse_versioned(Path(path).read_bytes(), path, kind, SCHEMA, "schema").get("functions")
    except OSError as error:
        raise EnergyLsError(f"{path}: cannot be read: {error.strerror}") from error
    if not isinstance(functions, list) or not all(map(_is_function, functions)):
        raise EnergyLsError(f"{path}: not {kind}")
    return functions


def regressions(
    earlier: Sequence[Function], now: Sequence[Function], threshold: float, inputs: Inputs
) -> list[Regression]:
    """Functions are matched by file, name and signature, in order; one that has moved, by name and signature."""
    found, pairs = [], list(_pairs(earlier, now))
    if earlier and now and not pairs:
        raise EnergyLsError("the earlier report has none of these functions, so there is nothing to compare")
    for before, after in pairs:
        if before["model"] != after["model"]:
            raise EnergyLsError(
                f"the earlier report is for the model {before['model']}, and this one for {after['model']}"
            )
        if not _lacked_prices(before, after) and (change := _change(before, after, threshold, inputs)):
            found.append(Regression(after["name"], after["signature"], after["path"], after["line"], change))
    return found


def passed_over(earlier: Sequence[Function], now: Sequence[Function]) -> int:
    """How many functions `regressions` cannot compare."""
    return sum(_lacked_prices(before, after) for before, after in _pairs(earlier, now))


def _is_function(entry: Any) -> bool:
    if not isinstance(entry, dict) or not all(
        isinstance(entry.get(key), str) for key in ("name", "signature", "path", "model", "status")
    ):
        return False
    bounds = [entry[key] for key in ("upper", "known") if entry.get(key) is not None]
    return all(
        isinstance(each, dict)
        and isinstance(each.get("expression"), str)
        and (each.get("degree", "") is None or _is_degree(each.get("degree"), (int, float)))
        and _is_degree(each.get("log_degree"), (int,))
        for each in bounds
    )


def _is_degree(value: Any, kinds: tuple[type, ...]) -> bool:
    return type(value) in kinds and 0 <= value <= _HIGHEST_DEGREE


def _pairs(earlier: Sequence[Function], now: Sequence[Function]) -> Iterator[tuple[Function, Function]]:
    unmatched = [
        sorted(side, key=lambda each: (each["path"], str(each.get("line")).zfill(9))) for side in (earlier, now)
    ]
    for keys in (("path", "name", "signature"), ("name", "signature")):
        waiting: dict[tuple[str, ...], list[Function]] = {}
        for function in unmatched[0]:
            waiting.setdefault(tuple(function[key] for key in keys), []).append(function)
        left = []
        for function in unmatched[1]:
            if same := waiting.get(tuple(function[key] for key in keys)):
                yield same.pop(0), function
            else:
                left.append(function)
        unmatched = [[each for same in waiting.values() for each in same], left]


def _lacked_prices(before: Function, after: Function) -> bool:
    """A report made without the library table leaves out calls that it prices, which would look like growth."""
    return "library_table" in after and "library_table" not in before and bool(before.get("unknown"))


def _change(before: Function, after: Function, threshold: float, inputs: Inputs) -> str | None:
    if before["status"] != after["status"]:
        return f"had a bound, and is now {after['status']}" if before["status"] == "bounded" else None
    old, new = (each.get("upper") or each.get("known") for each in (before, after))
    if not old or not new:
        return None
    if _growth(new) != _growth(old):
        return f"grew from {_growth_words(old)} to {_growth_words(new)}" if _growth(new) > _growth(old) else None
    was, becomes = _formula(old["expression"]), _formula(new["expression"])
    for size in _SIZES if was is not None and becomes is not None else ():
        assert was is not None
        assert becomes is not None
        first, second = (
            typical_count(was, inputs, size) - _waiting(before),
            typical_count(becomes, inputs, size) - _waiting(after),
        )
        if second > first * (1 + threshold / 100) + 1e-9 * (1 + _waiting(after)):
            rise = f" by {two_digits(100 * (second / first - 1))} %" if 0 < second < 1e6 * first else ""
            sizes = f" with sizes of {size}" if any(each.name not in inputs for each in becomes.symbols) else ""
            part = "" if after["status"] == "bounded" else "'s known part"
            return f"its cost{part} rose{rise}, from ≈ {format_energy(first)} to ≈ {format_energy(second)}{sizes}"
    return None


def _waiting(function: Function) -> float:
    """It is left out, since more work means less of it."""
    nj = function.get("waiting_nj")
    return nj if isinstance(nj, int | float) else 0


def _formula(expression: str) -> Formula | None:
    try:
        reader = Reader(expression, most_tokens=len(expression), has_units=False)
        formula = reader.formula()
    except MalformedError:
        return None
    return formula if reader.next.kind == "end" else None


def _growth(bound: Mapping[str, Any]) -> tuple[float, int]:
    return math.inf if bound["degree"] is None else bound["degree"], bound["log_degree"]


def _growth_words(bound: Mapping[str, Any]) -> str:
    """In ASCII, as programs that read a regression expect."""
    return order_of_growth(bound["degree"], bound["log_degree"]).replace("²", "^2").replace("³", "^3")
