"""`energy-ls cost` as one HTML page."""

import math
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace
from posixpath import basename
from typing import NamedTuple

from energy_ls.core.energy import format_energy
from energy_ls.core.wording import counted, listed
from energy_ls.cost.assumptions import particular_assumptions, with_proviso
from energy_ls.cost.frame_power import is_frame_code, power_words
from energy_ls.cost.steps import steps_of
from energy_ls.cost.work.bounds import TYPICAL_SIZE, Bound, Inputs
from energy_ls.cost.work.caveats import GapKind
from energy_ls.cost.work.prices import prices
from energy_ls.firmware.waiting import headline
from energy_ls.ir.declarations import MethodId
from energy_ls.models.model import Model
from energy_ls.program.program import Program
from energy_ls.report.cost_report import FunctionReport
from energy_ls.report.hot_spots import HotSpot, typical_spots
from energy_ls.report.html.listing import Heat, SourceLine, listing
from energy_ls.report.html.page import Function, Group, Page, Remark, Spot, render_page
from energy_ls.report.html.plot import Curve, Plot
from energy_ls.report.rehearsed import rehearse
from energy_ls.workspace.disk import relative

MOST_FUNCTIONS = 500
"""A page with all of a large project would be slow to make and too heavy to open."""

_MOST_REASONS = 4
_PLOT_POINTS = 40
_LARGEST_PLOTTED = 1e30
_FOOTNOTES = (
    "A function's figure is for one call on the costliest path, with the functions that it calls. A line is shaded "
    "by its share of that call; lines on different branches can add up to more than all of it.",
    f"In rankings, breakdowns and shading, an input counts as {TYPICAL_SIZE} unless --at fixes it.",
    "A ? marks a function or a line with a part whose cost is unknown. Its figures leave that part out.",
)


class Section(NamedTuple):
    function: Function
    is_frame_code: bool
    project: str
    basis: str
    method: MethodId


def section_of(report: FunctionReport) -> Section:
    program, basis = report.program, _basis(report.estimate.model)
    in_frames = is_frame_code(program, report.method)
    return Section(_function(report), in_frames, basename(program.root), basis, report.method)


def spots_in(program: Program, paths: Container[str]) -> list[tuple[HotSpot, int]]:
    """Those that an editor lists for the typical frames."""
    spots = (each for each in typical_spots(program, rehearse(program, ())) if each.location.path in paths)
    return [(each, program.line_number(each.location)) for each in spots]


def cost_html(sections: Sequence[Section], out_of: int, hot_spots: Sequence[tuple[HotSpot, int]] = ()) -> str:
    """`sections` are the costliest of `out_of` functions, in order. Each hot spot comes with the number of its line."""
    shown, spots, anchors = {each.method for each in sections}, [], dict[MethodId | None, dict[int, str]]()
    for number, (spot, line) in enumerate(sorted(hot_spots, key=lambda each: -each[0].nj), 1):
        anchor = anchors.setdefault(spot.method, {}).setdefault(line, f"spot{number}") if spot.method in shown else ""
        spots.append(Spot(spot.name, spot.nj, spot.figure, spot.label, anchor))
    functions = [(each, replace(each.function, line_anchors=anchors.get(each.method, {}))) for each in sections]
    groups = [
        Group(name, [function for each, function in functions if each.is_frame_code == in_frames])
        for name, in_frames in (("Frame code, at most in one call", True), ("At most in one call", False))
    ]
    projects, basis = sorted({each.project for each in sections}), list(dict.fromkeys(each.basis for each in sections))
    if out_of > len(sections):
        basis.append(f"These are the costliest {len(sections)} of {counted(out_of, 'function')}.")
    title = f"Energy of {listed(projects, 3)}" if projects else "Energy"
    return render_page(Page(title, basis, groups, _FOOTNOTES, spots))


def _basis(model: Model) -> str:
    upload = model.texture_upload
    textures = f" Texture loads rest on measurements on a {upload.device}." if upload else ""
    return f"Estimated from source with the model {model.name}: {model.device}, {model.basis}.{textures}"


def _function(report: FunctionReport) -> Function:
    return Function(
        name=report.name,
        signature=report.signature,
        place=f"{relative(report.path)}:{report.line}",
        nj=report.nj,
        label=with_proviso(headline(report.program, report.method, report.estimate).label, report.estimate.caveats),
        source=_source(report),
        operations=_operations(report),
        facts=list(_facts(report)),
        remarks=list(_remarks(report)),
        plot=_plot(report),
    )


def _source(report: FunctionReport) -> list[SourceLine]:
    spent: dict[int, float] = {}
    for step in steps_of(report.program, report.method) if report.nj else ():
        line = report.line_of(step.node.start)
        spent[line] = spent.get(line, 0) + Bound(step.in_all, is_upper=True).typical(report.inputs).nj
    heat = {line: Heat(nj, min(nj / report.nj, 1)) for line, nj in spent.items() if nj}
    notes = {each.line: with_proviso(each.cost.label, each.cost.total.caveats) for each in report.loops}
    return listing(report.program.lines(report.path), report.line, report.end_line, heat, notes, dict(report.unknown))


def _operations(report: FunctionReport) -> dict[str, float]:
    price_of = prices(report.program, report.estimate.model.platform)
    counts = report.estimate.upper.typical_parts(report.inputs)
    return {str(name): price.nj * count for name, count in counts.items() if (price := price_of[str(name)])}


def _facts(report: FunctionReport) -> Iterator[tuple[str, str]]:
    upper, lower = report.estimate.upper, report.estimate.lower
    energy = upper.typical(report.inputs)
    if not energy.nj:
        return
    if upper.symbols:
        yield f"At {_values(upper.symbols, report.inputs)}", f"at most {format_energy(energy.nj)}"
    if energy.low_nj != energy.high_nj:
        yield "Model's range", f"{format_energy(energy.low_nj)} to {format_energy(energy.high_nj)}"
    if lower.pretty != upper.pretty:
        yield "Cheapest path", lower.pretty
    if upper.at(report.inputs) and is_frame_code(report.program, report.method):
        yield "Once a frame", f"at most {power_words(report.program, report.estimate, energy.nj)}"


def _remarks(report: FunctionReport) -> Iterator[Remark]:
    estimate = report.estimate
    yield from (Remark(each.verdict, each.text) for each in report.budgets)
    reasons = report.unbounded
    yield from (Remark("unknown", each) for each in reasons[:_MOST_REASONS])
    if len(reasons) > _MOST_REASONS:
        yield Remark("unknown", f"and {len(reasons) - _MOST_REASONS} more without a bound")
    if unpriced := estimate.caveats.names(GapKind.UNPRICED):
        yield Remark("unknown", f"not modelled: {listed(unpriced, 5)}")
    elif report.unknown and not reasons:
        yield Remark("unknown", f"line {report.unknown[0].line}: {report.unknown[0].reason}")
    if assumes := estimate.assumes if estimate.status == "bounded" else particular_assumptions(estimate.caveats):
        yield Remark("assumes", listed(assumes, 5))


def _plot(report: FunctionReport) -> Plot | None:
    """Against the input that the cost grows most with. The others keep their values."""
    upper, lower = report.estimate.upper, report.estimate.lower
    if report.estimate.status != "bounded" or not upper.symbols:
        return None
    fixed = {name: report.inputs.get(name, TYPICAL_SIZE) for name in (*upper.symbols, *lower.symbols)}
    symbol = max(upper.symbols, key=lambda name: upper.typical({**fixed, name: 2 * TYPICAL_SIZE}).nj)
    usual_end = 2 * TYPICAL_SIZE if upper.degree is None else 10 * TYPICAL_SIZE
    end = max(math.ceil(report.inputs.get(symbol, usual_end)), TYPICAL_SIZE)
    inputs = sorted({round(end * step / _PLOT_POINTS) for step in range(_PLOT_POINTS + 1)})

    def curve(kind: str, name: str, energy: Callable[[Inputs], float | None]) -> Curve:
        points = ((x, energy({**fixed, symbol: x})) for x in inputs)
        return Curve(kind, name, [(x, nj) for x, nj in points if nj is not None and nj < _LARGEST_PLOTTED])

    curves = [curve("upper", "costliest path", lambda at: upper.typical(at).nj)]
    if lower.pretty != upper.pretty:
        curves.append(curve("lower", "cheapest path", lambda at: lower.typical(at).nj))
    budgets = (curve("budget", "budget", each.limit_at) for each in report.budgets)
    curves += [each for each in budgets if len(each.points) > 1]
    if len(curves[0].points) < 2:
        return None
    others = [name for name in upper.symbols if name != symbol]
    return Plot(symbol, curves, f"at {_values(others, report.inputs)}" if others else "")


def _values(symbols: Sequence[str], inputs: Inputs) -> str:
    return listed([f"{name} = {inputs.get(name, TYPICAL_SIZE):g}" for name in symbols], 3)
