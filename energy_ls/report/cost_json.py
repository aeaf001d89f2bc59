"""`energy-ls cost --format json`."""

from collections.abc import Iterable
from typing import Any

from energy_ls.cost.algebra.notation import Smoother, plain
from energy_ls.cost.estimates import Estimate
from energy_ls.cost.work.bounds import Bound, Inputs, valuation
from energy_ls.report.cost_report import FunctionReport, ReportedBlock, ReportedLoop
from energy_ls.report.xc_notes import xcore_json
from energy_ls.workspace.disk import relative

SCHEMA = 1


def cost_json(reports: Iterable[FunctionReport], *, in_brief: bool = False) -> dict[str, Any]:
    """In brief, a function has only what it takes to compare it."""
    return {"schema": SCHEMA, "functions": [_brief(each) if in_brief else function_json(each) for each in reports]}


def function_json(report: FunctionReport) -> dict[str, Any]:
    estimate, inputs, xcore = report.estimate, report.inputs, xcore_json(report)
    return {
        **_brief(report),
        "lower": _bound(estimate.lower, None if report.outside else inputs),
        "unknown": [each._asdict() for each in report.unknown],
        "assumes": estimate.assumes,
        "loops": [_loop(loop, inputs) for loop in report.loops],
        "blocks": [_block(block, inputs) for block in report.blocks],
        "budgets": [{"verdict": each.verdict, "message": each.text} for each in report.budgets],
        **({} if xcore is None else {"xcore": xcore}),
        **report.studies,
    }


def _brief(report: FunctionReport) -> dict[str, Any]:
    estimate, inputs = report.estimate, report.inputs
    return {
        "name": report.name,
        "signature": report.signature,
        "path": relative(report.path),
        "line": report.line,
        "model": estimate.model.name,
        "basis": estimate.model.basis,
        "status": estimate.status,
        "upper": _upper(estimate, inputs),
        "known": None if estimate.status == "bounded" else _bound(estimate.upper, None if report.outside else inputs),
    }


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
