"""The power of a scheduled task graph, for each task and each tile."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from energy_ls.firmware.layout import divider_of
from energy_ls.firmware.rates import Pace
from energy_ls.firmware.schedule import COUNT_MARGIN, Schedule
from energy_ls.firmware.tasks import Task, all_work
from energy_ls.firmware.work import FastMode, Fork, UnreadCall
from energy_ls.models.xcore import TICK, Power

_TILES_ON_A_CHIP = 2


class TilePower(NamedTuple):
    """`active` is the average number of threads that issue."""

    threads: int
    active: float
    idle: Power
    whole: Power


class ProgramPower(NamedTuple):
    """A task's power is what it adds to its idle tile. `rest` is the switch and the chip's other parts."""

    tasks: Mapping[Task, Power]
    tiles: Mapping[str, TilePower]
    rest: Power | None

    @property
    def whole(self) -> Power:
        return sum((each.whole for each in self.tiles.values()), self.rest or Power())


class Link(NamedTuple):
    """The words, or the calls, that go from one task to another. Unless it `is_known`, there are more."""

    sender: Task
    receiver: Task
    name: str
    is_interface: bool
    per_second: float
    is_known: bool
    is_exact: bool


def power_of(schedule: Schedule) -> ProgramPower:
    """Of the work whose rate is known."""
    chip, layout = schedule.graph.chip, schedule.layout
    point = chip.point_for(layout.system_mhz)
    tasks = {task: chip.issuing(schedule.instructions_per_second(task), point) for task in schedule.graph.tasks}
    for task in (each for each in schedule.threads if each.is_fast):
        waiting = max(1 - sum(schedule.loads[each] for each in schedule.sharing(task)), 0)
        mhz = layout.clocks[layout.tiles[task]]
        slots = chip.tile_power(mhz, 0, fast_waiting=1, point=point) - chip.idle_power(mhz, point)
        tasks[task] += slots * (waiting * chip.pipeline_depth / schedule.cycles[task])
    tiles = {}
    for tile, mhz in layout.clocks.items():
        own, idle = [task for task in tasks if layout.tiles[task] == tile], chip.idle_power(mhz, point)
        active = sum(schedule.loads[task] for task in own if task in schedule.threads)
        tiles[tile] = TilePower(schedule.thread_counts[tile], active, idle, sum((tasks[each] for each in own), idle))
    rest = chip.switch_power(layout.system_mhz, point)
    rest = rest and rest * math.ceil(len(tiles) / _TILES_ON_A_CHIP)
    if word := schedule.graph.word:
        crossing = (each for each in links_of(schedule) if layout.tiles[each.sender] != layout.tiles[each.receiver])
        price = Power(word.nj, (word.low_nj - word.nj, word.high_nj - word.nj))
        rest = (rest or Power()) + price * (sum(each.per_second for each in crossing) * 1e-6)
    return ProgramPower(tasks, tiles, rest)


def links_of(schedule: Schedule) -> list[Link]:
    """One for each pair of tasks, direction and channel. Words are shared out by what each receiver takes."""
    links: dict[tuple[Task, Task, str], Link] = {}
    for stream in schedule.graph.streams:
        for sender in stream.senders:
            receivers = stream.receivers_of(sender)
            taken = [schedule.rate(each.activity) * each.words.most for each in receivers]
            flow = schedule.graph.flows[sender.activity]
            is_known, is_exact = (
                not flow.has(Pace.UNKNOWN),
                not flow.shares or (flow.is_exact and sender.words.is_exact),
            )
            for receiver, part in zip(receivers, taken, strict=True):
                share = part / sum(taken) if sum(taken) else 1 / len(taken)
                named = min(sender.message.resource, receiver.message.resource, key=lambda each: None in each.path)
                key = sender.activity.task, receiver.activity.task, str(named)
                old = links.get(key, Link(*key, bool(stream.method), 0, True, True))
                words = old.per_second + share * schedule.rate(sender.activity) * sender.words.most
                links[key] = Link(*old[:4], words, old.is_known and is_known, old.is_exact and is_exact)
    order = {task: at for at, task in enumerate(schedule.graph.tasks)}
    between = (each for each in links.values() if each.sender is not each.receiver)
    return sorted(between, key=lambda each: (order[each.sender], order[each.receiver]))


def power_range(schedule: Schedule) -> tuple[float, float]:
    """In mW, at the model's extremes, with the least and the most that each thread can issue."""
    chip, layout, figures = schedule.graph.chip, schedule.layout, power_of(schedule)
    point = chip.point_for(layout.system_mhz)
    low = high = figures.rest or Power()
    for tile, mhz in layout.clocks.items():
        own = [task for task in schedule.graph.tasks if layout.tiles[task] == tile]
        least = sum(_least_issued(schedule, task) for task in own)
        most = min(sum(_most_issued(schedule, task) for task in own), mhz * 1e6)
        low += chip.idle_power(mhz if divider_of(schedule.graph, tile) else 0, point) + chip.issuing(least, point)
        high += chip.idle_power(mhz, point) + chip.issuing(most, point)
    return min(low.low_mw, figures.whole.mw), max(high.high_mw, figures.whole.mw)


def task_range(schedule: Schedule, task: Task) -> tuple[float, float]:
    """What a task adds to its tile at least and at most, in mW."""
    chip, layout = schedule.graph.chip, schedule.layout
    point, most = chip.point_for(layout.system_mhz), layout.clocks[layout.tiles[task]] * 1e6
    highest = chip.issuing(min(_most_issued(schedule, task), most), point).high_mw
    return chip.issuing(_least_issued(schedule, task), point).low_mw, highest


def is_bounded(schedule: Schedule, task: Task) -> bool:
    """Whether its rates and counts say all that it can do. A task that ends, or changes its loop, can drive others."""
    flows = schedule.graph.flows
    if not schedule.is_known(task) or task.may_leave or task.turn is None:
        return False
    is_driven = any(schedule.graph.partners[each] or not flows[each].shares for each in task.activities)
    if is_driven and any(each.may_leave for each in schedule.graph.tasks):
        return False
    own = [(each, flows[each]) for each in task.activities if flows[each].shares]
    # What is left over from an upper bound is no upper bound.
    return not any(each.omissions or (not flow.is_exact and min(flow.shares.values()) < 0) for each, flow in own)


def _most_issued(schedule: Schedule, task: Task) -> float:
    chip, mhz = schedule.graph.chip, schedule.layout.clocks[schedule.layout.tiles[task]]
    flat_out = chip.thread_mips(mhz, 1) * 1e6
    if _may_start_threads(task):
        return math.inf
    may_be_fast = any(FastMode(True) in work for work in (task.set_up, *all_work(task.branch.work)))
    if may_be_fast or task.polls or not is_bounded(schedule, task):
        return flat_out
    # A delay's rate is highest if its work takes no time.
    rates = {each: 1 / (each.ticks * TICK) for each in schedule.graph.sources if each.ticks}
    flows = [(schedule.graph.flows[each], each) for each in task.activities]
    if any(flow.has(Pace.FREE) for flow, _ in flows):
        return flat_out
    return min(COUNT_MARGIN * sum(flow.at(rates) * each.instructions.most for flow, each in flows), flat_out)


def _may_start_threads(task: Task) -> bool:
    works = list(all_work(task.branch.work))
    has_unread = task.is_unread or any(call.has_resource for work in works for call, _ in work.each(UnreadCall))
    has_pars = any(work.has(Fork) for work in works) or task.is_optional
    return has_unread or has_pars or not task.branch.is_counted


def _least_issued(schedule: Schedule, task: Task) -> float:
    if divider_of(schedule.graph, task.tile) is None:
        return 0
    flows = schedule.graph.flows
    certain = [each for each in task.activities if flows[each].is_exact and not task.may_leave]
    issued = sum(schedule.rate(each) * each.instructions.least for each in certain)
    return min(issued, 1 / schedule.timing.step[task]) / COUNT_MARGIN
