"""The figures of `energy-ls power`, for lenses and hovers."""

from collections.abc import Iterator
from posixpath import basename

from energy_ls.core.energy import format_energy
from energy_ls.core.platforms import Platform
from energy_ls.core.queries import query
from energy_ls.core.spans import contains
from energy_ls.core.wording import capitalised, first_of
from energy_ls.cost.estimates import Estimate, method_cost
from energy_ls.cost.views import brief_label, method_label
from energy_ls.firmware.budgets import budgets_on
from energy_ls.firmware.deadlines import deadlines_of
from energy_ls.firmware.graph import MAIN, mains
from energy_ls.firmware.power import power_of
from energy_ls.firmware.programs import runs_of, schedule_of, schedules_running
from energy_ls.firmware.schedule import Schedule
from energy_ls.firmware.tasks import Task
from energy_ls.firmware.waiting import headline, wait_of
from energy_ls.firmware.wording import ASK_FOR_RATE, seconds
from energy_ls.firmware.work import Site
from energy_ls.ir.concurrency import Task as TaskStatement
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Node
from energy_ls.ir.statements import Loop
from energy_ls.ir.traversal import find_all
from energy_ls.program.program import Program
from energy_ls.report.power_report import PowerReport, TaskRow, power_report, task_row

_MAX_LINES = 8


@query
def lens_title(program: Program, method_id: MethodId) -> str | None:
    """A function's cost. A `main` of firmware has its power as well, and a task its rate, load and deadline."""
    body = program.body(method_id)
    estimate = method_cost(program, method_id) if body and body.platform is Platform.XCORE else None
    if estimate is None:
        return method_label(program, method_id)
    label = brief_label(headline(program, method_id, estimate))
    if report := _whole(program, method_id):
        return f"{label} · {report.figure}"
    rows = _rows(program, method_id) if estimate.status == "endless" else []
    busiest = max((row for _, row in rows if row.turns_per_second or row.load), key=lambda row: row.mw, default=None)
    return f"{label} · {busiest.brief}" if busiest else label


def power_notes(program: Program, method_id: MethodId, node: Node | None, estimate: Estimate) -> list[str]:
    """Lines of plain text about a main loop, a statement of a `par` or, for None, the whole function."""
    body = program.body(method_id)
    if body is None or body.platform is not Platform.XCORE:
        return []
    if node is not None:
        return _node_lines(program, method_id, node, find_all(body.root, TaskStatement))
    lines = list(_waiting_lines(program, method_id, estimate))
    if report := _whole(program, method_id):
        lines += [f"Power {report.headline}", *(f"On {each.summary}" for each in report.tiles)]
    elif estimate.status == "endless":
        lines += _task_lines(program, _rows(program, method_id))
    return [*lines, *(capitalised(each.text) for _, each in budgets_on(program, method_id) if each)]


def _whole(program: Program, method_id: MethodId) -> PowerReport | None:
    method = program.method(method_id)
    schedule = (
        schedule_of(program, method_id) if method and method.name == MAIN and method_id in mains(program) else None
    )
    is_lasting = schedule is not None and any(task.turn or task.is_unread for task in schedule.graph.tasks)
    return power_report(program, schedule) if schedule and is_lasting else None


def _rows(program: Program, method_id: MethodId) -> list[tuple[Schedule, TaskRow]]:
    return [(schedule, _row(program, schedule, task)) for schedule, task in runs_of(program, method_id)]


def _row(program: Program, schedule: Schedule, task: Task) -> TaskRow:
    return task_row(program, schedule, task, power_of(schedule), deadlines_of(schedule).get(task))


def _node_lines(program: Program, method_id: MethodId, node: Node, statements: list[TaskStatement]) -> list[str]:
    around = [each for each in statements if contains(each, node)]
    if not around and not isinstance(node, Loop):
        return []
    sites = {Site(method_id, each.start, each.end) for each in (*around, node)}
    rows = [
        (schedule, _row(program, schedule, task))
        for schedule in schedules_running(program, method_id)
        for task in schedule.graph.tasks
        if (task.turn and task.turn.site in sites) or any(each.site in sites for each in task.lineage[1:])
    ]
    return _task_lines(program, rows)


def _task_lines(program: Program, rows: list[tuple[Schedule, TaskRow]]) -> list[str]:
    has_several = len({schedule for schedule, _ in rows}) > 1
    lines = []
    for schedule, row in rows:
        where = f" in {basename(program.locate_name(schedule.graph.function).path)}" * has_several
        lines.append(f"On {row.tile}{where}: {row.summary}{f', paced by {row.pace}' if row.pace else ''}")
    return first_of(list(dict.fromkeys(lines)), _MAX_LINES)


def _waiting_lines(program: Program, method_id: MethodId, estimate: Estimate) -> Iterator[str]:
    if estimate.status != "endless":
        return
    gaps = headline(program, method_id, estimate).gaps
    if wait := wait_of(program, method_id):
        waiting = format_energy(wait.energy.nj)
        yield f"A turn comes every {seconds(wait.period)}; alone on its tile, ≈ {waiting} of its cost is waiting"
    elif not _whole(program, method_id) and any(ASK_FOR_RATE in gap.reason for gap in gaps):
        yield f"To price its waiting, say how often a turn comes with {ASK_FOR_RATE}"
