"""Costs of whole files and projects, with their places: what lenses, hints and heat maps show."""

from collections.abc import Iterable
from typing import NamedTuple

from energy_ls.analysis.callbacks import is_frame_callback
from energy_ls.core.energy import format_energy
from energy_ls.core.queries import query
from energy_ls.core.spans import Location, Span
from energy_ls.cost.assumptions import with_proviso
from energy_ls.cost.estimates import loop_costs, method_cost
from energy_ls.cost.frame_power import power_words
from energy_ls.cost.main_loops import headline
from energy_ls.cost.steps import steps_of
from energy_ls.cost.studies.profiles import frame_profile
from energy_ls.cost.work.bounds import TYPICAL_SIZE, Bound
from energy_ls.cost.work.loops import header_of
from energy_ls.ir.declarations import INITIALISER, MethodId
from energy_ls.program.program import Program


class StepCosts(NamedTuple):
    """The most that one call of a method spends in all, and on each of its simple statements and tests."""

    whole_nj: float
    steps: tuple[tuple[Span, float], ...]


class LineCost(NamedTuple):
    """The most that one call of `method` spends on a line, callees included, and its share of that call."""

    line: int
    nj: float
    share: float
    method: MethodId


class HotSpot(NamedTuple):
    location: Location
    name: str
    nj: float
    label: str
    per_frame: bool
    method: MethodId


def methods_in(program: Program, path: str, *, initialisers: bool = False) -> list[MethodId]:
    """Those that are written out in a file, in order."""
    outline = program.outline(path)
    places = sorted(outline.places.items(), key=lambda item: item[1].start) if outline else []
    return [
        method_id
        for method_id, _ in places
        if (method := program.method(method_id))
        and not method.is_implicit
        and (initialisers or method.name != INITIALISER)
    ]


def methods_between(program: Program, path: str, start: int, end: int) -> list[MethodId]:
    """Those that reach into a range of a file, initialisers too."""
    places = ((each, program.place_of(each)[1]) for each in methods_in(program, path, initialisers=True))
    return [each for each, place in places if start < place.end and place.start < end]


@query
def method_label(program: Program, method_id: MethodId) -> str | None:
    """For a frame callback, also what its cost comes to in watts."""
    estimate = method_cost(program, method_id)
    if estimate is None:
        return None
    if not is_frame_callback(program, method_id):
        return with_proviso(headline(program, method_id, estimate).label, estimate.caveats)
    label, nj = with_proviso(estimate.label_per("frame"), estimate.caveats), estimate.upper.typical_nj
    sizes = f", with sizes of {TYPICAL_SIZE}" if estimate.upper.shows_symbols else ""
    return f"{label} · {power_words(program, estimate, nj)}{sizes}" if nj else label


@query
def loop_labels(program: Program, method_id: MethodId) -> tuple[tuple[Span, str], ...]:
    """Each with its loop's header."""
    loops = loop_costs(program, method_id)
    return tuple((header_of(loop.node), with_proviso(loop.label, loop.total.caveats)) for loop in loops)


@query
def step_costs(program: Program, method_id: MethodId) -> StepCosts:
    """Inputs count as `TYPICAL_SIZE`."""
    estimate = method_cost(program, method_id)
    whole = estimate.upper.typical_nj if estimate else 0
    steps = steps_of(program, method_id) if whole else ()
    spent = ((Span(each.node.start, each.node.end), Bound(each.in_all, is_upper=True).typical_nj) for each in steps)
    return StepCosts(whole, tuple(spent))


def line_costs(program: Program, path: str, methods: Iterable[MethodId] | None = None) -> list[LineCost]:
    """Of some methods of a file, or all. Lines on different branches can add up to more than their method."""
    found = []
    for method_id in methods_in(program, path, initialisers=True) if methods is None else methods:
        whole, steps = step_costs(program, method_id)
        spent: dict[int, float] = {}
        for span, nj in steps:
            line = program.line_number(program.locate(method_id, span))
            spent[line] = spent.get(line, 0) + nj
        found += [LineCost(line, nj, min(nj / whole, 1), method_id) for line, nj in spent.items() if nj]
    return sorted(found)


def hot_spots(program: Program, limit: int = 50) -> list[HotSpot]:
    """Frame callbacks, and the methods that they spend most in; then other methods by the cost of one call."""
    if limit == 0:
        return []
    in_frames = frame_profile(program)
    ranked = sorted(
        (method_id not in in_frames, -in_frames.get(method_id, nj), method_id)
        for path in program.index.paths
        for method_id, nj in _typical_costs(program, path)
    )
    spots = []
    for is_outside, negated, method_id in ranked[:limit]:
        is_callee = not is_outside and not is_frame_callback(program, method_id)
        label = f"≈ {format_energy(-negated)} a frame in itself" if is_callee else method_label(program, method_id)
        where, name = program.locate_name(method_id), program.name_of(method_id)
        spots.append(HotSpot(where, name, -negated, label or "", not is_outside, method_id))
    return spots


@query
def _typical_costs(program: Program, path: str) -> tuple[tuple[MethodId, float], ...]:
    return tuple(
        (each, nj)
        for each in methods_in(program, path, initialisers=True)
        if (nj := _typical_cost(program, each)) is not None
    )


@query
def _typical_cost(program: Program, method_id: MethodId) -> float | None:
    estimate = method_cost(program, method_id)
    return estimate.upper.typical_nj if estimate else None
