"""Adds waiting to the cost of a turn, and to the budgets on it, where the turn's rate is known.

As in ENTRA's equation, a thread that is alone on its tile pays for every cycle in which it waits, at the idle power.
"""

from dataclasses import replace
from typing import NamedTuple

from energy_ls.core.energy import Energy
from energy_ls.core.queries import query
from energy_ls.cost import main_loops
from energy_ls.cost.algebra.formulas import ONE
from energy_ls.cost.budgets import CheckedBudget, budgets_of
from energy_ls.cost.estimates import Estimate, method_cost
from energy_ls.cost.verdicts import Judgement, Verdict
from energy_ls.cost.work.amounts import Tally, added
from energy_ls.cost.work.caveats import Gap, GapKind
from energy_ls.firmware.programs import runs_of, schedule_of, schedules_running
from energy_ls.firmware.rates import Pace
from energy_ls.firmware.schedule import Schedule
from energy_ls.firmware.tasks import Task
from energy_ls.firmware.wording import ASK_FOR_RATE, seconds
from energy_ls.firmware.work import Choice, Message, Outside, Total
from energy_ls.ir.declarations import MethodId
from energy_ls.models.xcore import chip_of
from energy_ls.program.program import Program

WAITING = "waiting"
"""The part of a tally that counts the nanojoules of a turn's idle cycles."""

_WAIT, _TRAFFIC = "wait.", "traffic.channel"


class Wait(NamedTuple):
    """Of an average turn. If it `is_regular`, all turns last equally long, and the set-up waits for nothing."""

    period: float
    energy: Energy
    is_regular: bool


def headline(program: Program, method_id: MethodId, estimate: Estimate) -> Estimate:
    """What stands for a function: its estimate or, if it never ends, a turn with its waiting."""
    bare = (estimate.status == "endless" and method_cost(program, method_id)) or estimate
    turn = main_loops.headline(program, method_id, bare)
    return estimate if turn is bare else with_waiting(program, method_id, turn)


def waiting_nj(estimate: Estimate) -> float:
    """The part of an estimate that `with_waiting` has added."""
    tally = estimate.upper.amount.get(ONE)
    return tally.parts.get(WAITING, 0) if tally else 0


def with_waiting(program: Program, method_id: MethodId, estimate: Estimate) -> Estimate:
    """For an estimate of an endless function. If the rate is not known, its gaps ask for it."""
    if estimate.status != "endless":
        return estimate
    estimate = _without_local_traffic(program, method_id, estimate)
    if not any(_waits(gap) for gap in estimate.gaps):
        return estimate
    wait = wait_of(program, method_id)
    if wait is None:
        remedy = _remedy(program, method_id)
        gaps = [gap._replace(reason=f"{gap.reason}: {remedy}") if _waits(gap) else gap for gap in estimate.gaps]
        amount = estimate.upper.amount
    else:
        rest = (gap._replace(names=tuple(each for each in gap.names if not _is_wait(each))) for gap in estimate.gaps)
        gaps = [gap for gap in rest if gap.names or gap.is_unbounded]
        energy = wait.energy
        idle = Tally(energy.nj, energy.low_nj, energy.high_nj, {WAITING: energy.nj})
        amount = added(estimate.upper.amount, {ONE: idle})
    caveats = replace(estimate.caveats, gaps=dict.fromkeys(gaps))
    return Estimate(estimate.model, amount, lambda: estimate.lower.amount, caveats)


@query
def budgets_with_waiting(program: Program, method_id: MethodId) -> tuple[CheckedBudget, ...]:
    """A plain limit on an endless function is one on a turn."""
    budgets = budgets_of(program, method_id)
    is_open = any(each.judgement.doubt == "unknown" for each in budgets)
    estimate = method_cost(program, method_id) if is_open else None
    wait = wait_of(program, method_id) if estimate and estimate.status == "endless" else None
    if estimate is None or wait is None:
        return budgets
    return tuple(_rejudged(each, with_waiting(program, method_id, estimate), wait) for each in budgets)


@query
def wait_of(program: Program, method_id: MethodId) -> Wait | None:
    """At the rate that the function sets itself or, failing that, at the one that all its uses as a task agree on."""
    alone = schedule_of(program, method_id)
    if alone is None or len(alone.graph.tasks) != 1:
        return None
    if own := _wait(alone, alone.graph.tasks[0]):
        return own
    waits = {_wait(schedule, task) for schedule, task in runs_of(program, method_id)}
    return waits.pop() if len(waits) == 1 else None


def _without_local_traffic(program: Program, method_id: MethodId, estimate: Estimate) -> Estimate:
    """Only a word that leaves its tile passes the switch, and a model's figure for the switch includes such words."""
    chip = chip_of(estimate.model)
    if chip is None or not any(_TRAFFIC in gap.names for gap in estimate.gaps):
        return estimate
    if chip.switch_power(chip.clock_mhz) is not None:
        note = "words between tiles cost no more than the switch draws anyway"
    elif all(len(set(each.layout.tiles.values())) <= 1 for each in schedules_running(program, method_id)):
        note = "its channels stay on one tile"
    else:
        return estimate
    rest = (gap._replace(names=tuple(each for each in gap.names if each != _TRAFFIC)) for gap in estimate.gaps)
    gaps = dict.fromkeys(gap for gap in rest if gap.names or gap.is_unbounded)
    caveats = replace(estimate.caveats, gaps=gaps, notes={*estimate.caveats.notes, note})
    return Estimate(estimate.model, estimate.upper.amount, lambda: estimate.lower.amount, caveats)


def _wait(schedule: Schedule, task: Task) -> Wait | None:
    turn, chip = task.turn, schedule.graph.chip
    flow = schedule.graph.flows[turn] if turn else None
    if turn is None or flow is None or flow.has(Pace.UNKNOWN) or not flow.is_exact or not schedule.rate(turn):
        return None
    period, mhz = 1 / schedule.rate(turn), schedule.layout.clocks[task.tile]
    issued = sum(schedule.rate(each) * each.instructions.most for each in task.activities) * period
    idle = max(period - issued * chip.pipeline_depth / (mhz * 1e6), 0) * 1e6
    power = chip.idle_power(mhz)
    energy = Energy(power.mw, power.low_mw, power.high_mw) * idle
    is_own = [source.activity for source in flow.shares] == task.activities[-1:] and len(task.activities) <= 2
    is_prompt = not task.set_up.has(Choice, Message, Outside) and not task.set_up[Total.DELAY].most
    is_alone = not any(each.work.has(Message) for each in task.activities)
    return Wait(period, energy, is_own and is_prompt and is_alone and flow.has(Pace.PERIOD))


def _rejudged(checked: CheckedBudget, estimate: Estimate, wait: Wait) -> CheckedBudget:
    budget, lasting = checked.budget, f"a turn lasts {seconds(wait.period)}"
    limit = budget.high.value if budget.high is not None and budget.premise is None and budget.low is None else None
    if limit is None or checked.judgement.doubt != "unknown":
        return checked
    most = estimate.upper.typical({}).high_nj
    is_whole = not estimate.is_partial and not estimate.upper.symbols
    caveats = replace(estimate.caveats, gaps={gap: None for gap in estimate.gaps if gap.kind is not GapKind.ENDLESS})
    figures = checked.judgement._replace(least_nj=wait.energy.low_nj, most_nj=most, caveats=caveats)
    if wait.energy.low_nj > limit:
        reason = f"{lasting}, and its tile draws power while it waits"
        return checked._replace(judgement=_decided(figures, "broken", reason))
    if wait.is_regular and is_whole and most <= limit:
        return checked._replace(judgement=_decided(figures, "holds", "")._replace(assumes=(lasting,)))
    return checked._replace(
        judgement=figures._replace(reason=f"{lasting}, which may cost more") if is_whole else figures
    )


def _decided(judgement: Judgement, verdict: Verdict, reason: str) -> Judgement:
    return judgement._replace(verdict=verdict, doubt=None, reason=reason, stretches=(), is_mapped=True)


def _is_wait(name: str) -> bool:
    return name.startswith(_WAIT)


def _waits(gap: Gap) -> bool:
    return gap.kind is GapKind.UNPRICED and any(map(_is_wait, gap.names))


def _remedy(program: Program, method_id: MethodId) -> str:
    """Tasks at different rates have no turn in common."""
    schedule = schedule_of(program, method_id)
    if schedule and len(schedule.graph.tasks) > 1 and all(map(schedule.is_known, schedule.graph.tasks)):
        return "`energy-ls power` prices the waiting of these tasks"
    return f"say how often a turn comes with {ASK_FOR_RATE}"
