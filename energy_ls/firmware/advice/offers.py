"""All the advice on one program, in words and as edits."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from energy_ls.core.edits import Fix
from energy_ls.core.wording import capitalised, some_of
from energy_ls.firmware.advice.clocks import Requirements, drawn, slowest_clocks
from energy_ls.firmware.advice.edits import layout_edits
from energy_ls.firmware.advice.placement import best_combination, best_placement
from energy_ls.firmware.advice.tuning import Trying, tuned
from energy_ls.firmware.layout import Layout
from energy_ls.firmware.programs import schedule_of
from energy_ls.firmware.schedule import Schedule
from energy_ls.firmware.wording import megahertz, milliwatts
from energy_ls.ir.declarations import MethodId
from energy_ls.program.program import Program

Kind = Literal["clock", "placement", "combine", "parameter"]

_WORTH_MW = 0.05
_TIMING_CAVEAT = "instruction counts are estimates, so check the timing on the board"


class Advice(NamedTuple):
    """Savings add up: each is counted on top of those before it. A `fix` includes the layouts before it.

    A parameter is chosen for the present layout, and the layouts for the present parameters.
    """

    kind: Kind
    saves_mw: float
    message: str
    fix: Fix | None
    layout: Layout | None = None
    values: tuple[tuple[str, int], ...] = ()


class Counsel(NamedTuple):
    """`obstacles` says what got no advice, and why."""

    advice: list[Advice]
    obstacles: list[str]


def advise(program: Program, main: MethodId, trying: Trying) -> Counsel:
    schedule = schedule_of(program, main)
    if schedule is None:
        return Counsel([], [])
    requirements = Requirements(schedule)
    advice = list(layout_advice(program, requirements))
    obstacles = [f"{tile} stays as it is: {reason}" for tile, reason in requirements.obstacles.items()]
    if requirements.free_tiles and not advice:
        obstacles.append(f"no slower clock for {some_of(requirements.free_tiles)} is sure to keep the timing")
    tuning = tuned(program, main, trying)
    if tuning and tuning.obstacle:
        obstacles.append(f"nothing is tuned: {tuning.obstacle}")
    elif tuning:
        values = some_of([f"{knob.title} to {value}" for knob, value in tuning.values])
        edits = tuple(edit for knob, value in tuning.values for edit in knob.edits(value))
        fix = Fix(f"Set {values}", edits, safe=False, caveat="it changes what is computed")
        reason = "the largest that keeps to the budgets and deadlines at the present clocks"
        reason += "".join(f" ({knob.title} could be as low as {value})" for knob, value in tuning.floors)
        if tuning.is_present:
            obstacles.append(f"{some_of([knob.title for knob, _ in tuning.values])}: already {reason}")
        else:
            chosen = tuple((knob.tunable.name, value) for knob, value in tuning.values)
            reason += "; this is in place of the advice above, so ask again after applying either" * bool(advice)
            advice.append(Advice("parameter", tuning.saves_mw, f"set {values}, {reason}", fix, values=chosen))
    return Counsel(advice, obstacles)


def layout_advice(program: Program, requirements: Requirements) -> Iterator[Advice]:
    present = requirements.present
    clocked = slowest_clocks(requirements, present.layout) or present.layout
    yield from clock_advice(program, requirements, clocked)
    placed = best_placement(requirements, clocked)
    if drawn(requirements, clocked) - drawn(requirements, placed) >= _WORTH_MW:
        moves = [f"{task.name} to {tile}" for task, tile in placed.tiles.items() if tile != task.tile]
        yield _step(program, requirements, "placement", f"move {some_of(moves)}", clocked, placed)
    else:
        placed = clocked
    combined = best_combination(program, requirements, placed)
    if drawn(requirements, placed) - drawn(requirements, combined) >= _WORTH_MW:
        groups = dict.fromkeys(key for task, key in combined.groups.items() if task not in placed.groups)
        names = [some_of([task.name for task, own in combined.groups.items() if own == key]) for key in groups]
        yield _step(program, requirements, "combine", f"combine {'; and '.join(names)} on one thread", placed, combined)


def clock_advice(program: Program, requirements: Requirements, clocked: Layout) -> Iterator[Advice]:
    """One for each tile, unless the whole chip goes to another operating point."""
    present = requirements.present
    old, before = present.layout, drawn(requirements, present.layout)
    if clocked.system_mhz != old.system_mhz:
        point = present.graph.chip.point_for(clocked.system_mhz)
        words = f"run the chip at {megahertz(clocked.system_mhz)}" + (f" and {point.volts:g} V" if point else "")
        yield _step(program, requirements, "clock", words, old, clocked)
        return
    for tile, mhz in clocked.clocks.items():
        alone = old._replace(clocks={**old.clocks, tile: mhz})
        if (saved := before - drawn(requirements, alone)) >= _WORTH_MW:
            words = f"divide the clock of {tile} by {round(old.system_mhz / mhz)}, to {megahertz(mhz)}"
            yield Advice("clock", saved, words, _fix(program, present, alone, words, saved), alone)


def _step(program: Program, requirements: Requirements, kind: Kind, words: str, old: Layout, new: Layout) -> Advice:
    clocks = [f"{tile} at {megahertz(new.clocks[tile])}" for tile in requirements.free_tiles]
    message, present, after = f"{words}, with {some_of(clocks)}", requirements.present, drawn(requirements, new)
    fix = _fix(program, present, new, message, drawn(requirements, present.layout) - after)
    return Advice(kind, drawn(requirements, old) - after, message, fix, new)


def _fix(program: Program, present: Schedule, layout: Layout, words: str, saved: float) -> Fix | None:
    edits, title = layout_edits(program, present, layout), f"{capitalised(words)}: saves ≈ {milliwatts(saved)}"
    return Fix(title, edits, safe=False, caveat=_TIMING_CAVEAT) if edits else None
