"""Lays out a plot of energy against an input. The template turns the result into SVG."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from energy_ls.core.energy import format_energy
from energy_ls.report.axes import round_step

_LEFT, _RIGHT, _TOP, _BOTTOM = 58, 404, 10, 150
_MOST_TICKS = 5


class Curve(NamedTuple):
    """`kind` is "upper", "lower" or "budget". A point is an input with its energy in nanojoules."""

    kind: str
    name: str
    points: Sequence[tuple[float, float]]


class Plot(NamedTuple):
    """At least one curve has points, and some input is above zero."""

    input: str
    curves: Sequence[Curve]
    caption: str = ""


class Drawing(NamedTuple):
    """In the SVG's own units. A tick is a position with its label, and a path a curve with its `points` attribute."""

    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    paths: list[tuple[Curve, str]]
    band: str
    left: float = _LEFT
    right: float = _RIGHT
    bottom: float = _BOTTOM


def draw(plot: Plot) -> Drawing:
    curves = [each for each in plot.curves if each.points]
    x_end = max(x for each in curves for x, _ in each.points)
    y_most = max(y for each in curves for _, y in each.points)
    x_step, y_step = max(round_step(x_end / _MOST_TICKS), 1), round_step(y_most / _MOST_TICKS)
    y_steps = max(math.ceil(y_most / y_step), 1)

    def across(x: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * x / x_end, 1)

    def up(y: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * max(y, 0) / (y_step * y_steps), 1)

    def path(points: Sequence[tuple[float, float]]) -> str:
        return " ".join(f"{across(x)},{up(y)}" for x, y in points)

    by_kind = {each.kind: each.points for each in curves}
    has_band = "upper" in by_kind and "lower" in by_kind
    return Drawing(
        x_ticks=[(across(each * x_step), f"{each * x_step:,.0f}") for each in range(int(x_end / x_step) + 1)],
        y_ticks=[(up(each * y_step), format_energy(each * y_step) if each else "0") for each in range(y_steps + 1)],
        paths=[(each, path(each.points)) for each in curves],
        band=path([*by_kind["upper"], *reversed(by_kind["lower"])]) if has_band else "",
    )
