"""Static profiles: where the energy of one call of an entry point is spent, down to statements."""

from collections.abc import Mapping
from typing import NamedTuple

from energy_ls.analysis.callbacks import frame_callbacks
from energy_ls.core.queries import query
from energy_ls.core.spans import Span
from energy_ls.cost.work.bounds import Bound, Inputs
from energy_ls.cost.work.fold import View
from energy_ls.cost.work.summaries import method_work
from energy_ls.ir.declarations import MethodId
from energy_ls.program.program import Program


class Centre(NamedTuple):
    """What is spent in one method itself, callees apart, over all its calls. Spans are those of its body."""

    method: MethodId
    calls: float
    nj: float
    places: Mapping[Span, float]


def static_profile(program: Program, entry: MethodId, inputs: Inputs) -> list[Centre]:
    """Along the costliest path, so that the parts add up to the upper bound. The costliest comes first."""
    work = method_work(program, entry, View(by_place=True))
    calls: dict[MethodId, float] = {}
    places: dict[MethodId, dict[Span, float]] = {}
    for part, value in Bound(work.amount, is_upper=True).typical_parts(inputs).items() if work else ():
        if isinstance(part, tuple):
            places.setdefault(part[0], {})[Span(*part[1:])] = value
        else:
            calls[str(part)] = value
    centres = (Centre(each, calls.get(each, 1), sum(own.values()), own) for each, own in places.items())
    return sorted(centres, key=lambda centre: (-centre.nj, centre.method))


@query
def frame_profile(program: Program) -> Mapping[MethodId, Centre]:
    """The cost of each frame callback, and for other methods the most that any callback spends in them."""
    centres = (centre for callback in frame_callbacks(program) for centre in _spent_by(program, callback))
    return {each.method: each for each in sorted(centres, key=lambda centre: centre.nj)}


@query
def _spent_by(program: Program, callback: MethodId) -> tuple[Centre, ...]:
    centres = static_profile(program, callback, {})
    return Centre(callback, 1, sum(each.nj for each in centres), {}), *(each for each in centres if each.nj)
