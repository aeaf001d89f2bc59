"""The edits that give a program another layout."""

from collections.abc import Hashable

from energy_ls.core.edits import Edit
from energy_ls.firmware.layout import Layout, is_undivided
from energy_ls.firmware.schedule import Schedule
from energy_ls.firmware.tasks import Task
from energy_ls.firmware.wording import located
from energy_ls.program.program import Program
from energy_ls.program.xc_target import firmware_editor


def layout_edits(program: Program, present: Schedule, wanted: Layout) -> tuple[Edit, ...]:
    """Empty if some part cannot be written, as in a macro, a replicator or a tile that divides its own clock."""
    old = present.layout
    groups: dict[Hashable, list[Task]] = {}
    for task in (each for each in wanted.groups if each not in old.groups):
        groups.setdefault(wanted.groups[task], []).append(task)
    parts = [_moved(program, task, tile) for task, tile in wanted.tiles.items() if tile != old.tiles[task]]
    parts += (_combined(program, present, tasks) for tasks in groups.values())
    changed = (tile for tile, mhz in wanted.clocks.items() if mhz != old.clocks[tile])
    parts += (_divided(program, wanted, tile) if is_undivided(present.graph, tile) else [] for tile in changed)
    is_whole = all(parts) and wanted.system_mhz == old.system_mhz
    return tuple(edit for part in parts for edit in part) if is_whole else ()


def _moved(program: Program, task: Task, tile: str) -> list[Edit]:
    site = task.branch.tile_site
    if site is None or not _is_written_out(program, task) or not tile.startswith(task.tile.partition("[")[0] + "["):
        return []
    return [Edit(*located(program, site), tile.partition("[")[2].removesuffix("]").encode())]


def _combined(program: Program, present: Schedule, tasks: list[Task]) -> list[Edit]:
    if not all(_is_written_out(program, task) for task in tasks):
        return []
    places = [located(program, task.branch.site) for task in tasks]
    editor, indexes = firmware_editor(program, places[0].path), [task.branch.tile_site for task in tasks]
    if not any(task.branch.tile for task in tasks):
        return editor.combine(places)
    taken = set(present.layout.groups.values())
    core = next(each for each in range(len(taken) + 1) if ("core", each) not in taken)
    parts = [editor.place_on_core(located(program, site), core) if site else [] for site in indexes]
    return [edit for part in parts for edit in part] if all(parts) else []


def _divided(program: Program, wanted: Layout, tile: str) -> list[Edit]:
    """In the statement of a task that has a thread of its own there."""
    divider = round(wanted.system_mhz / wanted.clocks[tile])
    for task in (each for each, own in wanted.tiles.items() if own == tile):
        starter = task.lineage[:2][-1]
        if starter.statement is None:
            body = located(program, starter.site)
            return firmware_editor(program, body.path).divide_clock_in(body, divider)
        is_own = task not in wanted.groups and not starter.is_distributed and task.lineage[2:] == ()
        if is_own and _is_written_out(program, task):
            statement = located(program, starter.statement)
            return firmware_editor(program, statement.path).divide_clock_before(statement, divider)
    return []


def _is_written_out(program: Program, task: Task) -> bool:
    branch = task.branch
    if branch.is_copy or branch.statement is None:
        return False
    statement = located(program, branch.statement)
    return firmware_editor(program, statement.path).is_plain_call(statement, branch.name)
