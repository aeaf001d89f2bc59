"""`energy-ls cost --format json`."""

import json
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

from energy_ls.core.energy import significant
from energy_ls.cost.algebra.notation import Smoother, plain
from energy_ls.cost.budgets import CheckedBudget
from energy_ls.cost.estimates import Estimate
from energy_ls.cost.work.bounds import Bound, Inputs, valuation
from energy_ls.firmware.waiting import waiting_nj
from energy_ls.models.library_table import TABLE_FORMAT
from energy_ls.report.cost_report import FunctionReport, ReportedBlock, ReportedLoop
from energy_ls.report.xc_notes import xcore_json
from energy_ls.workspace.disk import relative

SCHEMA = 1


def json_pieces(functions: Iterable[bytes], **extra: Any) -> Iterator[str]:
    """The report, from functions that are `packed`."""
    yield f'{{\n  "schema": {SCHEMA},\n  "functions": ['
    for at, function in enumerate(functions):
        yield f"{',' * bool(at)}\n{zlib.decompress(function).decode()}"
    yield "\n  ]"
    yield from (f",\n{_member(key, value, '  ')}" for key, value in extra.items())
    yield "\n}\n"


def packed(function: dict[str, Any]) -> bytes:
    """Nothing can be printed until all are ranked, and the report of a large project runs to gigabytes."""
    members = ",\n".join(_member(key, value, "      ") for key, value in function.items())
    return zlib.compress(f"    {{\n{members}\n    }}".encode(), level=1)


def function_json(report: FunctionReport) -> dict[str, Any]:
    estimate, inputs, xcore = report.estimate, report.inputs, xcore_json(report)
    return {
        **brief_json(report),
        "lower": _bound(estimate.lower, None if report.outside else inputs),
        "unknown": [each._asdict() for each in report.unknown],
        "assumes": estimate.assumes,
        "loops": [_loop(loop, inputs) for loop in report.loops],
        "blocks": [_block(block, inputs) for block in report.blocks],
        "budgets": [_budget(each) for each in report.budgets],
        **({} if xcore is None else {"xcore": xcore}),
        **report.studies,
    }


def brief_json(report: FunctionReport) -> dict[str, Any]:
    """What it takes to compare a function."""
    estimate, inputs = report.estimate, report.inputs
    return {
        "name": report.name,
        "signature": report.signature,
        "path": relative(report.path),
        "line": report.line,
        "model": estimate.model.name,
        "basis": estimate.model.basis,
        **({"library_table": TABLE_FORMAT} if estimate.model.cpu_nanosecond else {}),
        "status": estimate.status,
        "upper": _upper(estimate, inputs),
        "known": None if estimate.status == "bounded" else _bound(estimate.upper, None if report.outside else inputs),
        **({"waiting_nj": significant(waiting, 12)} if (waiting := waiting_nj(estimate)) else {}),
    }


def _member(key: str, value: Any, indent: str) -> str:
    """A line for each element of a list. The `indent` of `json.dumps` would take its slow encoder."""
    if not isinstance(value, list) or not value:
        return f'{indent}"{key}": {json.dumps(value)}'
    elements = ",\n".join(f"{indent}  {json.dumps(each)}" for each in value)
    return f'{indent}"{key}": [\n{elements}\n{indent}]'


def _upper(estimate: Estimate, inputs: Inputs) -> dict[str, Any] | None:
    return _bound(estimate.upper, None if estimate.unmet(inputs) else inputs) if estimate.status == "bounded" else None


def _bound(bound: Bound, inputs: Inputs | None) -> dict[str, Any]:
    energy = None if inputs is None else bound.at(inputs)
    return {
        "expression": bound.expression,
        "degree": bound.degree,
        "log_degree": bound.log_degree,
        "nj": _rounded(energy.nj) if energy else None,
        "low_nj": _rounded(energy.low_nj) if energy else None,
        "high_nj": _rounded(energy.high_nj) if energy else None,
    }


def _budget(checked: CheckedBudget) -> dict[str, Any]:
    judgement = checked.judgement
    return {
        "verdict": checked.verdict,
        "message": checked.text,
        "doubt": judgement.doubt,
        "assumes": list(judgement.assumes),
        "witness": None if checked.verdict == "holds" else dict(judgement.witness),
    }


def _loop(loop: ReportedLoop, inputs: Inputs) -> dict[str, Any]:
    most = loop.cost.most
    is_fixed = most is not None and all(symbol.name in inputs for symbol in most.symbols)
    is_fixed = is_fixed and not loop.cost.total.unmet(inputs)
    return {
        "line": loop.line,
        "max": None if most is None else plain(Smoother().smooth(most, upper=True)),
        "max_value": int(most.evaluate(valuation(inputs, most))) if most is not None and is_fixed else None,
        "turn": _upper(loop.cost.turn, inputs),
    }


def _block(block: ReportedBlock, inputs: Inputs) -> dict[str, Any]:
    energy, operations = block.cost.at(inputs), block.cost.operations(inputs)
    if operations is None:
        operations = block.cost.fixed_part().operations({}) or {}
    return {
        "line": block.line,
        "end_line": block.end_line,
        "nj": _rounded(energy.nj) if energy else None,
        "operations": {name: int(count) if count == int(count) else count for name, count in operations.items()},
    }


def _rounded(value: float) -> float:
    """Without the noise of adding floats, so that two reports of the same code are the same."""
    return float(f"{value:.12g}")
