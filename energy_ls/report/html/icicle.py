"""A frame's calls as an icicle graph: each box is as wide as its energy, and what it runs hangs below it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from energy_ls.frames.figures import Part, Run, Spent
from energy_ls.frames.shares import PART_NAMES, is_draw_call
from energy_ls.ir.declarations import MethodId
from energy_ls.report.frames_report import amount_of, call_name

_NARROWEST = 0.004
"""Of the whole graph: a few pixels."""
_MOST_ROWS = 14


class Box(NamedTuple):
    """A method's box is of the part `game`. What it does not pass on to the boxes below is its own code."""

    name: str
    part: Part
    nj: float
    below: Sequence["Box"] = ()


def icicle(root: Run, name_of: Callable[[MethodId], str]) -> list[Box]:
    """The top row. The calls of one method from one caller share a box."""
    least_nj = _NARROWEST * root.energy.nj

    def boxes(runs: Sequence[Run], rows: int) -> list[Box]:
        calls = defaultdict[MethodId, list[Run]](list)
        for callee in (callee for run in runs for callee in run.callees):
            assert callee.method is not None
            calls[callee.method].append(callee)
        found = _library_boxes([spent for run in runs for spent in run.own])
        for method, same in calls.items():
            if (nj := sum(each.energy.nj for each in same)) > least_nj:
                found.append(Box(name_of(method), Part.GAME, nj, boxes(same, rows - 1) if rows > 1 else ()))
        return sorted((each for each in found if each.nj > least_nj), key=lambda each: (-each.nj, each.name))

    return boxes([root], _MOST_ROWS)


def _library_boxes(own: Sequence[Spent]) -> list[Box]:
    draw_calls = amount_of(sum(each.draw_calls for each in own), "draw call")
    spent = defaultdict[tuple[str, Part], float](float)
    for each in own:
        if each.part is not Part.GAME:
            spent[draw_calls if is_draw_call(each) else _name(each), each.part] += each.energy.nj
    return [Box(name, part, nj) for (name, part), nj in spent.items()]


def _name(spent: Spent) -> str:
    if not spent.library_call:
        return PART_NAMES[spent.part]
    return f"{'GL for ' * (spent.part is Part.DRIVER)}{call_name(spent.library_call)}"
