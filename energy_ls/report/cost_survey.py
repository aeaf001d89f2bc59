"""Goes through all the functions of a project in bounded memory. One that fails costs only itself."""

import gc
from collections.abc import Callable, Container, Iterable
from typing import Generic, NamedTuple, TypeVar

from energy_ls.cost.work.bounds import Inputs
from energy_ls.ir.declarations import MethodId
from energy_ls.program.program import Program
from energy_ls.report.cost_report import FunctionReport, function_reports

Content = TypeVar("Content")

MOST_RESULTS = 600_000
"""About 500 MB. A game of 200,000 lines stays below it, and so has nothing worked out twice."""


class Entry(NamedTuple, Generic[Content]):
    nj: float
    path: str
    line: int
    method: MethodId
    content: Content


def survey(
    program: Program,
    paths: Iterable[str],
    describe: Callable[[FunctionReport], Content],
    inputs: Inputs | None = None,
    name: str | None = None,
    among: Container[MethodId] | None = None,
) -> list[Entry[Content]]:
    """`describe` takes what it needs from each of `function_reports`. The program cannot be edited afterwards."""
    program.database.seal()
    entries, failures = [], dict(program.failures)
    for path in paths:
        for report in function_reports(program, [path], inputs, name, among):
            try:
                entries.append(Entry(report.nj, path, report.line, report.method, describe(report)))
            except Exception as error:
                program.note_failure(report.method, error)
        failures |= program.failures
        if program.database.size > MOST_RESULTS:
            program.database.forget()
            gc.collect()
    # Lowering a unit again takes it off the list.
    program.failures |= failures
    return entries


def costliest_first(entries: Iterable[Entry[Content]]) -> list[Entry[Content]]:
    return sorted(entries, key=lambda entry: (-entry.nj, entry.path, entry.line))
