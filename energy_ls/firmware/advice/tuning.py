"""Chooses the values of `tune` annotations: the largest that keep to the budgets and the deadlines."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cache, partial
from typing import NamedTuple

from energy_ls.core.edits import Edit
from energy_ls.core.spans import Location
from energy_ls.firmware.advice.search import Levels, best_levels
from energy_ls.firmware.annotations import Tunable, firmware_meaning
from energy_ls.firmware.budgets import budgets_in
from energy_ls.firmware.deadlines import deadlines_of
from energy_ls.firmware.power import power_of
from energy_ls.firmware.programs import functions_of, schedule_of
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Assign, Local
from energy_ls.ir.outline import Annotation
from energy_ls.ir.statements import Loop
from energy_ls.ir.traversal import find_all
from energy_ls.program.program import Program
from energy_ls.program.xc_target import firmware_editor

Trying = Callable[[Sequence[Edit]], AbstractContextManager[object]]
"""Gives the program some edits for a while."""

_STRIDE = "stride"
_MAX_TRIALS = 150


class Knob(NamedTuple):
    """`written` gives the text that a value has in each of its places."""

    tunable: Tunable
    title: str
    places: Sequence[Location]
    written: Callable[[int], bytes]

    def edits(self, value: int) -> list[Edit]:
        return [Edit(*place, self.written(value)) for place in self.places]


class Tuning(NamedTuple):
    """With no `values`, `obstacle` says why. `floors` are the least that would do, of those that lessen the work."""

    values: Sequence[tuple[Knob, int]] = ()
    saves_mw: float = 0
    is_present: bool = False
    obstacle: str = ""
    floors: Sequence[tuple[Knob, int]] = ()


class _Outcome(NamedTuple):
    mw: float
    instructions: float
    fault: str


def tuned(program: Program, main: MethodId, trying: Trying) -> Tuning | None:
    """None if there is nothing to tune. Of several values, the sum of their shares of their ranges is the highest."""
    knobs = list(_knobs(program, main))
    if lost := [each.tunable.name for each in knobs if not each.places]:
        return Tuning(obstacle=f"{lost[0]} is neither a macro that the program defines nor the counter of a loop")
    if not knobs:
        return None

    @cache
    def outcome(values: tuple[int, ...]) -> _Outcome:
        with trying([edit for knob, value in zip(knobs, values, strict=True) for edit in knob.edits(value)]):
            return _outcome(program, main)

    present, lowest = _outcome(program, main), tuple(each.tunable.least for each in knobs)
    ranges = []
    for at, knob in enumerate(knobs):
        _, least, most = knob.tunable
        change = outcome((*lowest[:at], most, *lowest[at + 1 :])).instructions - outcome(lowest).instructions
        if not change and least != most:
            return Tuning(obstacle=f"{knob.title} makes no difference to the work that is known")
        ranges.append(range(least if change >= 0 else most, most + 1))

    def values_at(levels: Levels) -> tuple[int, ...]:
        return tuple(values[level] for values, level in zip(ranges, levels, strict=True))

    def gain(levels: Levels) -> float:
        return sum(level / max(len(values) - 1, 1) for values, level in zip(ranges, levels, strict=True))

    best = best_levels([len(each) for each in ranges], lambda at: not outcome(values_at(at)).fault, gain, _MAX_TRIALS)
    if best is None:
        return Tuning(obstacle=f"even with the least work, {outcome(values_at((0,) * len(knobs))).fault}")
    values = values_at(best)

    def floor(at: int) -> int:
        lower = range(lowest[at], ranges[at].start)
        return lower.start + bisect_left(lower, True, key=lambda each: not outcome(replaced(at, each)).fault)

    def replaced(at: int, value: int) -> tuple[int, ...]:
        return *values[:at], value, *values[at + 1 :]

    floors = [(knob, floor(at)) for at, knob in enumerate(knobs) if floor(at) < ranges[at].start]
    chosen = outcome(values)
    return Tuning(list(zip(knobs, values, strict=True)), present.mw - chosen.mw, chosen == present, floors=floors)


def files_of(program: Program, main: MethodId) -> list[str]:
    """The sources and headers that a program is made of."""
    sources = {program.locate_name(each).path for each in functions_of(program, main)}
    included = (each for path in sources if (outline := program.outline(path)) for each in outline.includes)
    return sorted({*sources, *(each for each in included if program.outline(each))})


def tunables_in(program: Program, path: str) -> Iterator[tuple[Annotation, Tunable]]:
    for annotation in program.toolchain.comment_annotations(path):
        if isinstance(meaning := firmware_meaning(annotation.text), Tunable):
            yield annotation, meaning


def _outcome(program: Program, main: MethodId) -> _Outcome:
    schedule = schedule_of(program, main)
    if schedule is None:
        return _Outcome(0, 0, "the program cannot be read")
    faults = [f"{each.subject} is over its budget" for each in budgets_in(program, schedule) if each.mw > each.limit_mw]
    faults += (f"{task.name} may miss its deadline" for task, each in deadlines_of(schedule).items() if not each.is_met)
    faults += (f"the rate of {task.name} is not known" for task in schedule.graph.tasks if not schedule.is_known(task))
    rates = schedule.source_rates | schedule.nominal
    instructions = sum(flow.at(rates) * each.instructions.most for each, flow in schedule.graph.flows.items())
    return _Outcome(power_of(schedule).whole.mw, instructions, next(iter(faults), ""))


def _knobs(program: Program, main: MethodId) -> Iterator[Knob]:
    paths, macros = files_of(program, main), set[str]()
    for path in paths:
        for annotation, tunable in tunables_in(program, path):
            if tunable.name in macros:
                continue
            places = program.toolchain.macro_values(tunable.name, paths, program.locate_name(main).path)
            stride = None if places else _stride(program, path, annotation, tunable)
            macros.update([tunable.name] if places else ())
            yield stride or Knob(tunable, tunable.name, places, lambda value: str(value).encode())


def _stride(program: Program, path: str, annotation: Annotation, tunable: Tunable) -> Knob | None:
    """Of the loop on the annotation's line, or else of the next."""
    method_id, _ = program.method_at(path, annotation.start) or (None, 0)
    body, line = program.body(method_id) if method_id else None, program.lines(path).line_of(annotation.start)
    if body is None or tunable.least < 1:
        return None
    loops = ((loop, program.line_number(program.locate(body.method.id, loop))) for loop in find_all(body.root, Loop))
    for step in next((loop.step for loop, own in loops if own > line), ()):
        if isinstance(step, Assign) and step.operator in ("+", "-") and isinstance(step.target, Local):
            counter, sign, place = step.target.variable.name, step.operator, program.locate(body.method.id, step)
            if tunable.name in (counter, _STRIDE):
                title = f"the stride of {counter} in {body.method.name}"
                return Knob(tunable, title, [place], partial(firmware_editor(program, path).stepping_by, counter, sign))
    return None
