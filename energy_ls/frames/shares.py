"""A typical frame by method and by place, whichever calls led there."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from energy_ls.core.energy import format_energy
from energy_ls.core.spans import Span
from energy_ls.frames.figures import Part, Run, Spent, TypicalFrame
from energy_ls.ir.declarations import MethodId

PART_NAMES = {
    Part.PRESENT: "presenting",
    Part.DRIVER: "the driver",
    Part.LOADS: "loads",
    Part.LIBRARY: "library code",
    Part.GAME: "the game's code",
}

LEAST_OF_A_FRAME = 0.001
_LEAST_OF_ITS_WORK = 0.01


class MethodShare(NamedTuple):
    """`nj` and `places` include the method's callees, and `own` has only its statements and library calls."""

    times: float
    nj: float
    places: Mapping[Span, float]
    own: Mapping[Span, float]

    @property
    def own_nj(self) -> float:
        return sum(self.own.values())


def method_shares(frame: TypicalFrame) -> dict[MethodId, MethodShare]:
    """What a method spends under a call of itself counts once."""
    times, spent = defaultdict[MethodId, float](float), defaultdict[MethodId, float](float)
    places = defaultdict[MethodId, defaultdict[Span, float]](lambda: defaultdict(float))
    own = defaultdict[MethodId, defaultdict[Span, float]](lambda: defaultdict(float))
    for method, run, is_outermost in _runs(frame.root, frozenset()):
        times[method] += run.times
        for each in run.own:
            own[method][each.span] += each.energy.nj
        if is_outermost:
            spent[method] += run.energy.nj
            steps: tuple[Spent | Run, ...] = (*run.own, *run.callees)
            for step in steps:
                places[method][step.span] += step.energy.nj
    return {each: MethodShare(times[each], spent[each], dict(places[each]), dict(own[each])) for each in times}


def work_nj(frame: TypicalFrame) -> float:
    """All but presenting, which is the same whatever the code does."""
    return sum(energy.nj for part, energy in frame.parts.items() if part is not Part.PRESENT)


def least_notable_nj(frame: TypicalFrame) -> float:
    """A smaller share is negligible, and not worth a programmer's glance."""
    return max(LEAST_OF_A_FRAME * frame.energy.nj, _LEAST_OF_ITS_WORK * work_nj(frame))


def parts_words(frame: TypicalFrame) -> str:
    parts = sorted(frame.parts.items(), key=lambda each: -each[1].nj)
    return ", ".join(f"{PART_NAMES[part]} {format_energy(energy.nj)}" for part, energy in parts if energy.nj)


def is_draw_call(spent: Spent) -> bool:
    return spent.part is Part.DRIVER and spent.draw_calls > 0


def _runs(run: Run, above: frozenset[MethodId]) -> Iterator[tuple[MethodId, Run, bool]]:
    if run.method is not None:
        yield run.method, run, run.method not in above
        above |= {run.method}
    for callee in run.callees:
        yield from _runs(callee, above)
