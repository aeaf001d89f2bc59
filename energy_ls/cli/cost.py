"""`energy-ls cost`."""

import argparse
import json
import math
import sys

from energy_ls.cli.projects import add_project_arguments, load_projects, print_problems
from energy_ls.core.errors import EnergyLsError
from energy_ls.report.cost_json import cost_json
from energy_ls.report.cost_report import FunctionReport, costliest_first, function_reports
from energy_ls.report.cost_text import cost_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_project_arguments(parser)
    parser.add_argument("--format", choices=("text", "json", "html"), default="text")
    parser.add_argument("--function", metavar="NAME", help="only this function, in detail")
    parser.add_argument("--at", type=_input, action="append", default=[], metavar="n=100", help="fix an input")


def run(arguments: argparse.Namespace) -> int:
    inputs = dict(arguments.at)
    reports: list[FunctionReport] = []
    problems = []
    for selection in load_projects(arguments.paths, arguments.model):
        reports += function_reports(selection.snapshot.program, selection.paths, inputs, arguments.function)
        problems += selection.concerning(selection.snapshot.problems())
    print_problems(problems)
    if problems and not reports:
        return 2
    if arguments.function and not reports:
        raise EnergyLsError(f"no function is called {arguments.function!r}")
    reports = costliest_first(reports)
    if arguments.format == "json":
        print(json.dumps(cost_json(reports), indent=2))
    elif arguments.format == "html":
        from energy_ls.report.cost_html import cost_html  # Jinja is slow to import.

        sys.stdout.buffer.write(cost_html(reports).encode())
    else:
        print(cost_text(reports, in_detail=bool(arguments.function)))
    return 2 if any(each.internal for each in problems) else 0


def _input(written: str) -> tuple[str, float]:
    name, _, value = written.rpartition("=")
    try:
        number = float(value)
    except ValueError:
        number = math.nan
    if not name.strip() or not math.isfinite(number):
        raise argparse.ArgumentTypeError(f"{written!r} is not of the form n=100")
    return name.strip(), number
