"""Finds the tiles that are given more threads than they have."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations, islice
from typing import NamedTuple

from energy_ls.core.edits import Fix
from energy_ls.core.platforms import Platform
from energy_ls.core.wording import some_of
from energy_ls.cost.facts.threads import UNPLACED, outermost_pars, started_by
from energy_ls.firmware.advice.edits import layout_edits
from energy_ls.firmware.advice.placement import can_share_a_thread, is_combinable
from energy_ls.firmware.deadlines import deadlines_of
from energy_ls.firmware.graph import TaskGraph, graph_of_par
from energy_ls.firmware.layout import layout_of
from energy_ls.firmware.programs import has_syntax_error
from energy_ls.firmware.schedule import Schedule
from energy_ls.firmware.tasks import Task, all_work
from energy_ls.firmware.tracing import trace_of
from energy_ls.firmware.work import Fork, Site
from energy_ls.ir.declarations import MethodId
from energy_ls.models.xcore import chip_of
from energy_ls.program.program import Program

_MAX_GROUPS = 64


class Crowd(NamedTuple):
    site: Site
    tile: str
    threads: int
    limit: int
    tasks: Mapping[str, int]
    fix: Fix | None


def crowds(program: Program, method_id: MethodId) -> Iterator[Crowd]:
    """Of a function's own `par`s. A callee that is too much on its own is left to itself."""
    chip = chip_of(program.model(Platform.XCORE))
    if chip is None or _at_most(program, method_id) <= chip.threads or has_syntax_error(program, method_id):
        return
    forks = {fork.site: fork for work in all_work(trace_of(program, method_id).work) for fork, _ in work.each(Fork)}
    for par in outermost_pars(program.known_body(method_id).root):
        site = Site(method_id, par.start, par.end)
        if site not in forks:
            continue
        graph = graph_of_par(program, chip, forks[site])
        schedule = Schedule(graph, layout_of(program, graph))
        for tile in (each for each in schedule.layout.clocks if "?" not in each):
            tasks = [task for task in schedule.threads if task.tile == tile and _surely_has_thread(task)]
            threads = len({schedule.threads[task] for task in tasks})
            if threads > chip.threads and not _is_reported_below(program, tasks):
                names = Counter(task.branch.name for task in tasks)
                fix = _combining(program, schedule, tasks, threads - chip.threads)
                yield Crowd(site, tile, threads, chip.threads, names, fix)


def _at_most(program: Program, method_id: MethodId) -> float:
    """The threads on any one tile, from the syntax alone, which spares most functions a closer look."""
    most = 0
    for started in (started_by(program, par) for par in outermost_pars(program.known_body(method_id).root)):
        if not all(each.is_counted for each in started):
            return math.inf
        tiles = Counter[str]()
        for each in started:
            tiles[each.tile] += max(each.threads, 1)
        # A task that is not placed, or whose index is no constant, may be on any tile.
        anywhere = sum(tiles.pop(tile) for tile in list(tiles) if tile == UNPLACED or "?" in tile)
        most = max(most, anywhere + max(tiles.values(), default=0))
    return most


def _surely_has_thread(task: Task) -> bool:
    branch = task.branch
    return not task.is_optional and not (branch.function is None and branch.has_interface)


def _is_reported_below(program: Program, tasks: list[Task]) -> bool:
    callers = {task.branch.site.method for task in tasks} - {tasks[0].lineage[1].site.method}
    return any(next(crowds(program, each), None) for each in callers)


def _combining(program: Program, schedule: Schedule, tasks: list[Task], excess: int) -> Fix | None:
    graph: TaskGraph = schedule.graph
    willing = sorted((task for task in tasks if is_combinable(program, task)), key=schedule.loads.__getitem__)
    for chosen in islice(combinations(willing, excess + 1), _MAX_GROUPS):
        group = tuple(sorted(chosen, key=graph.tasks.index))
        layout = schedule.layout._replace(groups={**schedule.layout.groups, **dict.fromkeys(group, group)})
        is_late = any(each.is_met is False for each in deadlines_of(Schedule(graph, layout)).values())
        if can_share_a_thread(graph, group) and not is_late and (edits := layout_edits(program, schedule, layout)):
            title = f"combine {some_of([task.branch.name for task in group])} on one thread"
            return Fix(title, edits, safe=False, caveat="each waits while another handles an event")
    return None
