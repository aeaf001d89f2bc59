"""`energy-ls cost` for a terminal."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from energy_ls.analysis.callbacks import is_frame_callback
from energy_ls.core.energy import format_energy
from energy_ls.core.wording import counted, listed
from energy_ls.cost.assumptions import particular_assumptions
from energy_ls.cost.estimates import Estimate
from energy_ls.cost.frame_power import power_words
from energy_ls.cost.work.bounds import TYPICAL_SIZE
from energy_ls.cost.work.caveats import GapKind
from energy_ls.firmware.waiting import headline
from energy_ls.report.cost_compare import Regression
from energy_ls.report.cost_report import FunctionReport
from energy_ls.report.cost_studies import study_lines
from energy_ls.report.power_views import power_notes
from energy_ls.report.terminal import printable
from energy_ls.report.xc_notes import notes
from energy_ls.workspace.disk import relative

_SHOWN_REASONS = 3


class FunctionText(NamedTuple):
    text: str
    model: str
    has_free_inputs: bool


def function_text(report: FunctionReport, *, in_detail: bool = False) -> FunctionText:
    model, is_free = report.estimate.model, any(name not in report.inputs for name in report.estimate.upper.symbols)
    return FunctionText(
        "\n".join(map(printable, _function(report, in_detail))), printable(f"{model.name} ({model.basis})"), is_free
    )


def cost_lines(functions: Sequence[FunctionText]) -> list[str]:
    if not functions:
        return ["No functions found."]
    models = sorted({each.model for each in functions})
    footer = f"{counted(len(functions), 'function')}, estimated with {' and '.join(models)}."
    if len(functions) > 1 and any(each.has_free_inputs for each in functions):
        footer += f" For the order, an input counts as {TYPICAL_SIZE} unless --at fixes it."
        footer += " Bounds assume no integer overflow."
    return [*(each.text for each in functions), "", footer]


def comparison_text(grown: Sequence[Regression]) -> str:
    lines = [printable(f"{each.path}:{each.line}: {each.name}{each.signature}: {each.change}") for each in grown]
    return "\n".join([*lines, "", f"{counted(len(grown), 'function')} grew."]) if grown else "Nothing has grown."


def _function(report: FunctionReport, in_detail: bool) -> Iterator[str]:
    estimate, inputs = report.estimate, report.inputs
    shown = headline(report.program, report.method, estimate)
    yield f"{relative(report.path)}:{report.line}: {report.name}{report.signature} {shown.label}"
    energy = None if report.outside else shown.upper.at(inputs)
    if report.outside:
        yield f"  {report.outside}"
    if energy and shown.upper.symbols:
        given = ", ".join(f"{name} = {inputs[name]:g}" for name in shown.upper.symbols)
        yield f"  at {given}: at most ≈ {format_energy(energy.nj)}{' + unknown' * shown.is_partial}"
    if energy and energy.nj and is_frame_callback(report.program, report.method):
        yield f"  at most {power_words(report.program, estimate, energy.nj)}"
    yield from (f"  {each}" for each in report.unbounded[: None if in_detail else _SHOWN_REASONS])
    if unpriced := estimate.caveats.names(GapKind.UNPRICED):
        yield f"  not modelled: {listed(unpriced, 5 if in_detail else 3)}"
    if not in_detail and (assumed := particular_assumptions(estimate.caveats)):
        yield f"  assumes {listed(assumed, _SHOWN_REASONS)}"
    subject = report.program, report.method, None, estimate
    for note in (*notes(*subject), *power_notes(*subject)):
        yield f"  {note[0].lower()}{note[1:]}"
    yield from (f"  {each.text}" for each in report.budgets)
    if in_detail:
        yield from _details(report, shown)
    for kind, study in report.studies.items():
        yield from study_lines(kind, study)


def _details(report: FunctionReport, shown: Estimate) -> Iterator[str]:
    """`shown` is the figure that heads the function. For a turn of an endless one there is no lower bound."""
    estimate = report.estimate
    if shown is estimate and estimate.lower.pretty != estimate.upper.pretty:
        yield f"  cheapest path: ≈ {estimate.lower.pretty}"
    if not report.outside and (energy := shown.upper.at(report.inputs)):
        yield f"  at the model's low and high costs: {format_energy(energy.low_nj)} to {format_energy(energy.high_nj)}"
    if estimate.assumes:
        yield f"  assumes {', '.join(estimate.assumes)}"
    for loop in report.loops:
        yield f"  loop at line {loop.line}: {loop.cost.label}"
