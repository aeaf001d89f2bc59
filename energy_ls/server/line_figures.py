"""One figure for each line of a file, as the heat map and the hints show it."""

from collections import Counter
from collections.abc import Callable, Iterable
from math import log
from statistics import median_low
from typing import NamedTuple

from energy_ls.core.energy import format_energy
from energy_ls.cost.estimates import method_cost
from energy_ls.cost.views import PARTLY_UNKNOWN, line_costs
from energy_ls.ir.declarations import MethodId
from energy_ls.program.program import Program

_HOTTEST_LEVEL = 5
_LEAST_FACTOR_PER_LEVEL = 1.5
_ROUNDING = 1e-9


class LineFigure(NamedTuple):
    """`line` counts from 0, and `siblings` is how many lines of its method cost anything."""

    line: int
    nj: float
    share: float
    heat: int
    label: str
    siblings: int


def line_figures(program: Program, path: str, methods: Iterable[MethodId] | None = None) -> list[LineFigure]:
    # Where two methods share a line, the costlier comes last and counts.
    costs = list({each.line: each for each in sorted(line_costs(program, path, methods))}.values())
    lengths = Counter(each.method for each in costs)
    with_gaps = {
        program.lines(path).line_of(program.locate(method, gap).start)
        for method in lengths
        if (estimate := method_cost(program, method))
        for gap in estimate.gaps
    }
    heat = heat_scale([each.nj for each in costs])
    return [
        LineFigure(
            each.line - 1,
            each.nj,
            each.share,
            heat(each.nj),
            format_energy(each.nj) + PARTLY_UNKNOWN * (each.line - 1 in with_gaps),
            lengths[each.method],
        )
        for each in costs
    ]


def heat_scale(nanojoules: list[float]) -> Callable[[float], int]:
    """Costs span powers of ten, so the levels divide the way from the usual line to the hottest by factors."""
    spent = [each for each in nanojoules if each > 0] or [1]
    hottest = max(spent)
    factor = max((hottest / median_low(spent)) ** (1 / _HOTTEST_LEVEL), _LEAST_FACTOR_PER_LEVEL)
    return lambda nj: max(_HOTTEST_LEVEL - int(log(hottest / nj, factor) + _ROUNDING), 0) if nj > 0 else 0
