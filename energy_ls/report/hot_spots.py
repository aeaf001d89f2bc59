"""Where a project's energy goes, for an editor's list and for `energy-ls cost --format html`."""

from collections.abc import Iterator, Mapping
from heapq import nsmallest
from typing import NamedTuple

from energy_ls.analysis.callbacks import is_frame_callback
from energy_ls.core.energy import format_energy
from energy_ls.core.spans import Location, Span
from energy_ls.cost.estimates import method_cost
from energy_ls.cost.studies.profiles import frame_profile
from energy_ls.cost.views import PARTLY_UNKNOWN, method_label, step_costs, typical_costs
from energy_ls.ir.declarations import MethodId
from energy_ls.program.program import Program
from energy_ls.report.frames_report import ScreenReport, costliest_span, method_name
from energy_ls.report.frames_views import least_call_nj, screens_in
from energy_ls.report.rehearsed import Rehearsed


class HotSpot(NamedTuple):
    """`location` is on the costliest line. A screen that has no `render` of its own has no `method`."""

    name: str
    location: Location
    nj: float
    figure: str
    label: str
    per_frame: bool
    method: MethodId | None


def hot_spots(program: Program, rehearsed: Rehearsed, limit: int) -> list[HotSpot]:
    """Each screen's frame, and what methods spend in themselves in it; then other methods by the bound of one call."""
    spots = sorted(typical_spots(program, rehearsed), key=lambda each: (-each.nj, each.location))[:limit]
    return spots + _by_bounds(program, rehearsed, limit - len(spots)) if len(spots) < limit else spots


def typical_spots(program: Program, rehearsed: Rehearsed) -> Iterator[HotSpot]:
    entries, listed = set[MethodId | None](), set[MethodId]()
    for screen in rehearsed.screens:
        entries.add(entry := rehearsed.entry_of(screen))
        if whole := _screen_spot(program, rehearsed, screen, entry):
            yield whole
    found = ((spot, screen) for screen in rehearsed.screens for spot in screen.spots)
    for spot, screen in sorted(found, key=lambda each: -each[0].nj):
        if spot.method not in listed and program.method(spot.method):
            listed.add(spot.method)
            places = rehearsed.moved(program, spot.method, screen.methods[spot.method].own)
            figure, where = f"{format_energy(spot.nj)} a frame", _costliest_place(program, spot.method, places)
            label = f"≈ {figure} in itself · {screen.share_of(spot.nj)} of {screen.name}"
            name = f"{spot.name} itself" if spot.method in entries else spot.name
            yield HotSpot(name, where, spot.nj, figure, label, True, spot.method)


def _screen_spot(
    program: Program, rehearsed: Rehearsed, screen: ScreenReport, entry: MethodId | None
) -> HotSpot | None:
    """None for a screen that has gone since the rehearsal."""
    figure = f"{format_energy(screen.nj)} a frame{PARTLY_UNKNOWN * bool(screen.unknown)}"
    if entry and (method := program.method(entry)):
        where = _costliest_place(program, entry, rehearsed.moved(program, entry, screen.methods[entry].places))
        name = program.name_of(entry) if method.owner == screen.frame.screen else screen.name
        return HotSpot(name, where, screen.nj, figure, screen.headline, True, entry)
    names = (each.name for each in screens_in(program, rehearsed, screen.line.path) if each.report is screen)
    return next((HotSpot(screen.name, each, screen.nj, figure, screen.headline, True, None) for each in names), None)


def _by_bounds(program: Program, rehearsed: Rehearsed, limit: int) -> list[HotSpot]:
    """Frame code that no rehearsal covers, such as a view's, comes first and goes by its costliest path."""
    in_frames = {} if rehearsed.screens else frame_profile(program)
    ranked = nsmallest(
        limit,
        (
            (method_id not in in_frames, -(in_frames[method_id].nj if method_id in in_frames else nj), method_id)
            for path in program.index.paths
            for method_id, nj in typical_costs(program, path)
            if method_id not in rehearsed.methods
            if method_id in in_frames or nj >= least_call_nj(program, method_id)
        ),
    )
    spots = []
    for is_outside, negated, method_id in ranked:
        is_callee = not is_outside and not is_frame_callback(program, method_id)
        places = in_frames[method_id].places if is_callee else dict(step_costs(program, method_id).steps)
        estimate = method_cost(program, method_id)
        unknown = PARTLY_UNKNOWN * bool(estimate and estimate.is_partial)
        unit = "turn" if estimate and estimate.status == "endless" else "call" if is_outside else "frame"
        amount = f"{format_energy(-negated)} a {unit}"
        figure = "?" if unknown and not negated else f"at most {amount}{unknown}"
        label = f"at most ≈ {amount} in itself" if is_callee else method_label(program, method_id) or ""
        name, where = method_name(program, method_id), _costliest_place(program, method_id, places)
        spots.append(HotSpot(name, where, -negated, figure, label, not is_outside, method_id))
    return spots


def _costliest_place(program: Program, method_id: MethodId, places: Mapping[Span, float]) -> Location:
    spent = {span: nj for span, nj in places.items() if nj and span.end > span.start}
    if not spent:
        return program.locate_name(method_id)
    return program.locate(method_id, costliest_span(program, method_id, spent))
