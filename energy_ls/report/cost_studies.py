"""The studies of one function that `energy-ls cost` makes on request: worst path, expectation and profile."""

from collections.abc import Iterator, Mapping
from typing import Any

from energy_ls.core.energy import format_energy
from energy_ls.core.errors import EnergyLsError
from energy_ls.cost.studies.expectation import Choices, expected_energy
from energy_ls.cost.studies.profiles import static_profile
from energy_ls.cost.studies.worst_path import worst_path
from energy_ls.report.cost_report import FunctionReport
from energy_ls.workspace.disk import relative

Study = dict[str, Any]
"""As it stands in the JSON report. One that could not be made has only a `reason`."""

_SHOWN_FUNCTIONS = 15
_SHOWN_LINES = 3


def worst_path_study(report: FunctionReport) -> Study:
    try:
        energy, passages = worst_path(report.program, report.method, report.inputs)
    except EnergyLsError as refusal:
        return {"reason": str(refusal)}
    path = [
        {"line": report.line_of(start), "end_line": report.line_of(max(end - 1, start)), "times": times, "nj": nj}
        for start, end, times, nj in passages
    ]
    return {"nj": energy.nj, "low_nj": energy.low_nj, "high_nj": energy.high_nj, "path": path}


def expectation_study(report: FunctionReport, choices: Mapping[str, Choices]) -> Study:
    try:
        spread = expected_energy(report.program, report.method, choices)
    except EnergyLsError as refusal:
        return {"reason": str(refusal)}
    return {"nj": spread.mean_nj, "percentiles": {str(percent): nj for percent, nj in spread.percentiles.items()}}


def profile_study(report: FunctionReport) -> Study:
    program, functions = report.program, []
    for centre in static_profile(program, report.method, report.inputs):
        name = program.locate_name(centre.method)
        lines, spent = program.lines(name.path), dict[int, float]()
        for span, nj in centre.places.items():
            line = lines.line_of(program.locate(centre.method, span).start) + 1
            spent[line] = spent.get(line, 0) + nj
        blocks = [
            {"line": line, "nj": nj} for line, nj in sorted(spent.items(), key=lambda each: (-each[1], each[0])) if nj
        ]
        where = {
            "name": program.name_of(centre.method),
            "path": relative(name.path),
            "line": lines.line_of(name.start) + 1,
        }
        functions.append({**where, "calls": centre.calls, "nj": centre.nj, "lines": blocks})
    return {"functions": functions}


def study_lines(kind: str, study: Study) -> Iterator[str]:
    title = kind.replace("_", " ")
    if "reason" in study:
        yield f"  no {title}{' energy' if kind == 'expected' else ''}: {study['reason']}"
    elif kind == "worst_path":
        yield f"  worst path: ≈ {format_energy(study['nj'])}"
        for each in study["path"]:
            span = str(each["line"]) if each["line"] == each["end_line"] else f"{each['line']}-{each['end_line']}"
            yield f"    line {span:<9} {each['times']:>13,} × {format_energy(each['nj']):>9} in all"
    elif kind == "expected":
        spread = ", ".join(f"{key} % within {format_energy(nj)}" for key, nj in study["percentiles"].items())
        yield f"  expected: ≈ {format_energy(study['nj'])}; {spread}"
    else:
        yield from _profile_lines(study["functions"])


def _profile_lines(functions: list[dict[str, Any]]) -> Iterator[str]:
    whole = sum(each["nj"] for each in functions) or 1
    yield f"  {'share':>7} {'in itself':>9} {'calls':>13}  function, and its costliest lines"
    for each in functions[:_SHOWN_FUNCTIONS]:
        lines = ", ".join(str(line["line"]) for line in each["lines"][:_SHOWN_LINES])
        figures = f"{100 * each['nj'] / whole:5.1f} % {format_energy(each['nj']):>9} {min(each['calls'], 1e30):>13,.0f}"
        yield f"  {figures}  {each['name']} ({each['path']}:{lines or each['line']})"
    if len(functions) > _SHOWN_FUNCTIONS:
        yield f"  and {len(functions) - _SHOWN_FUNCTIONS} more"
