"""The slowest clocks at which a program keeps its timing."""

from collections.abc import Iterator, Mapping

from energy_ls.firmware.advice.search import Levels, best_levels
from energy_ls.firmware.deadlines import deadlines_of
from energy_ls.firmware.layout import Layout, divider_of
from energy_ls.firmware.power import power_of
from energy_ls.firmware.rates import Pace
from energy_ls.firmware.schedule import COUNT_MARGIN, Schedule
from energy_ls.firmware.tasks import Task, all_work
from energy_ls.firmware.work import Omission, Outside, Repeat, Stretch, Ticks, Total
from energy_ls.models.xcore import TICK, TIMER_MHZ

MAX_DIVIDER = 64

_KEPT_RATE = 0.99
"""Of a task that a delay paces."""
_BRIEF = 100_000
"""The instructions of a task that only sets something up."""
_MAX_TRIALS = 600


class Requirements:
    """What another layout of a program has to keep. `obstacles` says why a tile has to stay as it is."""

    def __init__(self, present: Schedule) -> None:
        self.present = present
        self._before = Schedule(present.graph, present.layout, COUNT_MARGIN)
        self._deadlines = deadlines_of(present)
        reasons = {tile: next(self._obstacles(tile), None) for tile in present.layout.clocks}
        self.obstacles: Mapping[str, str] = {tile: reason for tile, reason in reasons.items() if reason}
        self.free_tiles = [tile for tile, reason in reasons.items() if not reason]
        own = [task for task in present.graph.tasks if task.tile in self.free_tiles]
        self._affected = list(present.graph.connected(own))

    def are_met(self, layout: Layout) -> bool:
        graph, before = self.present.graph, self._before
        after = Schedule(graph, layout, COUNT_MARGIN)
        if any(after.thread_counts[tile] > graph.chip.threads for tile in self.free_tiles):
            return False
        elastic = (each for each in graph.sources if each.pace is Pace.DELAY)
        if any(after.source_rates[each] < _KEPT_RATE * before.source_rates[each] for each in elastic):
            return False
        if not all(self._keeps_wire_timing(after, task) for task in self._affected):
            return False
        deadlines = deadlines_of(after)
        return all(deadlines[task].is_met for task in self._affected if task in deadlines)

    def _keeps_wire_timing(self, after: Schedule, task: Task) -> bool:
        """A stretch that did not fit before is a least wait, and must not grow."""
        step, earlier = after.crowded_step(task), self._before.crowded_step(task)
        mhz = after.layout.clocks[after.layout.tiles[task]]
        works = [*all_work(task.branch.work), *(each.event.rearmed for each in task.activities if each.event)]
        if any(2 * key.port_mhz > mhz for work in works for key, _ in work.each(Ticks)) and step > earlier:
            return False
        stretches = (each for work in works for each, _ in work.each(Stretch))
        return step <= earlier or all(each.instructions * step <= each.ticks * TICK for each in stretches)

    def _obstacles(self, tile: str) -> Iterator[str]:
        graph, present = self.present.graph, self.present
        if divider_of(graph, tile) is None:
            yield "the program sets its clock itself"
        if not any(task.turn for task in graph.tasks):
            yield "no task goes on for ever"
        own = [task for task in graph.tasks if task.tile == tile]
        for task in graph.connected(own):
            deadline, flows = self._deadlines.get(task), [graph.flows[each] for each in task.activities]
            omitted = [name for each in task.activities for name in each.omissions]
            streams = (stream for each in task.activities for stream in graph.streams_of(each))
            if task.is_unread or not task.branch.is_counted:
                yield f"what {task.name} does is not known"
            elif task.has_other_loops or any(Total.EXITS in each.work for each in task.activities):
                yield f"{task.name} can go on to other work"
            elif not present.is_known(task):
                yield f"the rate of {task.name} is not known"
            elif task.polls or any(flow.has(Pace.FREE) for flow in flows):
                yield f"{task.name} runs as fast as it can"
            elif omitted:
                yield f"the time of {task.name} leaves out {omitted[0]}"
            elif any(not flow.is_exact and flow.has(Pace.DELAY) for flow in flows) and _waits_outside(task):
                yield f"{task.name} waits for times that are not known"
            elif task.turn is None and not _is_brief(task):
                yield f"{task.name} would take longer to end"
            elif any(stream.is_open or not stream.receivers for stream in streams):
                yield f"{task.name} talks to a task whose timing is not known"
            elif deadline and deadline.is_met is False:
                yield f"{task.name} misses its deadline"


def slowest_clocks(requirements: Requirements, layout: Layout) -> Layout | None:
    """The layout with the operating point and the dividers that draw least. None if no clocks suit it."""
    choices = [requirements.present.layout.system_mhz, *lower_points(requirements)]
    found = (divided_clocks(requirements, layout._replace(system_mhz=mhz)) for mhz in choices)
    return min(filter(None, found), key=lambda each: drawn(requirements, each), default=None)


def lower_points(requirements: Requirements) -> list[float]:
    """An operating point holds for all tiles, and the timers' reference is divided from its clock too."""
    points, system = requirements.present.graph.chip.operating_points, requirements.present.layout.system_mhz
    return [each.mhz for each in points if TIMER_MHZ <= each.mhz < system and not requirements.obstacles]


def drawn(requirements: Requirements, layout: Layout) -> float:
    return power_of(Schedule(requirements.present.graph, layout)).whole.mw


def divided_clocks(requirements: Requirements, layout: Layout) -> Layout | None:
    """The best dividers for its system clock."""
    tiles = requirements.free_tiles

    def at(levels: Levels) -> Layout:
        clocks = {tile: layout.system_mhz / (level + 1) for tile, level in zip(tiles, levels, strict=True)}
        return layout._replace(clocks={**layout.clocks, **clocks})

    def gain(levels: Levels) -> float:
        return -sum(1 / (level + 1) for level in levels)

    best = best_levels([MAX_DIVIDER] * len(tiles), lambda each: requirements.are_met(at(each)), gain, _MAX_TRIALS)
    return None if best is None else at(best)


def _waits_outside(task: Task) -> bool:
    return any(each.work.has(Outside) for each in task.activities)


def _is_brief(task: Task) -> bool:
    work = task.branch.work
    is_open = work.has(Omission) or any(not loop.is_bounded for loop, _ in work.each(Repeat))
    return not is_open and work[Total.INSTRUCTIONS].most <= _BRIEF
