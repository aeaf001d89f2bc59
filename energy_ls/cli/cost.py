"""`energy-ls cost`."""

import argparse
import math
import re
import sys
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from statistics import NormalDist

from energy_ls.cli.output import print_json, warn
from energy_ls.cli.projects import add_project_arguments, load_projects, print_problems
from energy_ls.core.errors import EnergyLsError
from energy_ls.cost.studies.expectation import Choices
from energy_ls.cost.views import methods_in
from energy_ls.report.cost_compare import Regression, read_report, regressions
from energy_ls.report.cost_json import cost_json
from energy_ls.report.cost_report import FunctionReport, costliest_first, function_reports
from energy_ls.report.cost_studies import expectation_study, profile_study, worst_path_study
from energy_ls.report.cost_text import comparison_text, cost_text
from energy_ls.workspace.selection import Selection

_QUANTILES = 1024
_LARGEST_INPUT = 1e19


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_project_arguments(parser)
    parser.add_argument("--format", choices=("text", "json", "html"), default="text")
    parser.add_argument("--function", metavar="NAME", help="only this function, in detail")
    parser.add_argument(
        "--at",
        type=_input,
        action="append",
        default=[],
        metavar="n=100",
        help="fix an input, or give its distribution: n=1..100, n=normal(50,10) or n=8:0.9,512:0.1",
    )
    parser.add_argument("--worst-path", action="store_true", help="find the costliest path for the given inputs")
    parser.add_argument("--expected", action="store_true", help="give the expected energy and its percentiles")
    parser.add_argument("--profile", action="store_true", help="show where a function's energy goes, callees included")
    parser.add_argument(
        "--compare", metavar="EARLIER.json", help="list what has grown since that report; exit with 1 if any"
    )
    parser.add_argument(
        "--threshold", type=_percent, metavar="PERCENT", help="the rise that --compare allows (default: 10)"
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.threshold is not None and not arguments.compare:
        raise EnergyLsError("--threshold needs --compare")
    earlier = read_report(arguments.compare) if arguments.compare else None
    choices: dict[str, Choices] = dict(arguments.at)
    inputs = {name: float(max(value for value, _ in each)) for name, each in choices.items()}
    selections = load_projects(arguments.paths, arguments.model, use_cache=not arguments.no_cache)
    found = (function_reports(each.snapshot.program, each.paths, inputs, arguments.function) for each in selections)
    reports = costliest_first(report for some in found for report in some)
    problems = [problem for each in selections for problem in each.concerning(each.snapshot.problems())]
    print_problems(problems)
    if problems and not reports:
        return 2
    if arguments.function and not reports:
        raise EnergyLsError(_no_such_function(arguments.function, selections))
    _warn_of_unused_inputs(reports, inputs)
    _add_studies(reports, arguments, choices)
    grown = None
    if earlier is not None:
        threshold = 10 if arguments.threshold is None else arguments.threshold
        grown = regressions(earlier, cost_json(reports, in_brief=True)["functions"], threshold, inputs)
    _print(reports, grown, arguments)
    return 2 if any(each.internal for each in problems) else int(bool(grown))


def _warn_of_unused_inputs(reports: Sequence[FunctionReport], inputs: Mapping[str, float]) -> None:
    """Only a name that is nearly right: one set of inputs often serves functions that use a part of it."""
    bounds = (bound for report in reports for bound in (report.estimate.upper, report.estimate.lower))
    symbols = sorted({name for bound in bounds for name in bound.symbols}) if inputs else []
    for name in sorted(inputs.keys() - symbols):
        for nearest in get_close_matches(name, [each for each in symbols if each not in inputs], n=1):
            warn(f"no cost depends on {name!r}; did you mean {nearest!r}?")


def _add_studies(
    reports: Sequence[FunctionReport], arguments: argparse.Namespace, choices: Mapping[str, Choices]
) -> None:
    for report in reports:
        if arguments.worst_path:
            report.studies["worst_path"] = worst_path_study(report)
        if arguments.expected or any(len(choices.get(name, ())) > 1 for name in report.estimate.upper.symbols):
            report.studies["expected"] = expectation_study(report, choices)
        if arguments.profile:
            report.studies["profile"] = profile_study(report)


def _print(reports: Sequence[FunctionReport], grown: list[Regression] | None, arguments: argparse.Namespace) -> None:
    if arguments.format == "json":
        extra = {} if grown is None else {"regressions": [each._asdict() for each in grown]}
        print_json({**cost_json(reports), **extra})
    elif arguments.format == "html":
        from energy_ls.report.cost_html import cost_html  # Jinja is slow to import.

        sys.stdout.buffer.write(cost_html(reports).encode())
        if grown:
            print(comparison_text(grown), file=sys.stderr)
    else:
        print(cost_text(reports, in_detail=bool(arguments.function)) if grown is None else comparison_text(grown))


def _no_such_function(name: str, selections: Sequence[Selection]) -> str:
    programs = ((each.snapshot.program, path) for each in selections for path in each.paths)
    names = {program.name_of(method) for program, path in programs for method in methods_in(program, path)}
    nearest = get_close_matches(name, sorted(names | {each.rpartition(".")[2] for each in names}), n=1)
    return f"no function is called {name!r}" + (f"; did you mean {nearest[0]!r}?" if nearest else "")


def _input(written: str) -> tuple[str, Choices]:
    name, _, value = (each.strip() for each in written.rpartition("="))
    try:
        choices = _choices(value.replace(" ", ""))
    except (ValueError, OverflowError):
        choices = []
    whole = sum(chance for _, chance in choices)
    if (
        not name
        or not 0 < whole < math.inf
        or any(chance < 0 or abs(each) > _LARGEST_INPUT for each, chance in choices)
    ):
        raise argparse.ArgumentTypeError(f"{written!r} is not like n=100, n=1..100, n=normal(50,10) or n=8:0.9,512:0.1")
    return name, sorted((each, chance / whole) for each, chance in choices)


def _choices(written: str) -> Choices:
    if ".." in written:
        first, last = map(_whole, written.split(".."))
        count = min(last - first + 1, _QUANTILES)
        return [(first + (last - first) * step // max(count - 1, 1), 1) for step in range(count)]
    if normal := re.fullmatch(r"normal\((.*),(.*)\)", written):
        curve = NormalDist(float(normal[1]), float(normal[2]))
        return [(max(round(curve.inv_cdf((step + 0.5) / _QUANTILES)), 0), 1) for step in range(_QUANTILES)]
    if ":" in written:
        return [(_whole(value), float(chance)) for value, chance in (each.split(":") for each in written.split(","))]
    return [(_whole(written), 1)]


def _whole(written: str) -> int:
    value = float(written)
    if value != int(value):
        raise ValueError(written)
    return int(value)


def _percent(written: str) -> float:
    if not re.fullmatch(r"\d+(\.\d*)?\s*%?", written):
        raise argparse.ArgumentTypeError(f"{written!r} is not a percentage, such as 10")
    return float(written.rstrip("% "))
