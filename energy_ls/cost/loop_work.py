"""The work of a loop: that of one turn, summed over its turns."""

from typing import NamedTuple

from energy_ls.core.spans import Span
from energy_ls.cost.amounts import NOTHING, Amount, added
from energy_ls.cost.caveats import GapKind
from energy_ls.cost.fold import Exit, Exits, Fold, after
from energy_ls.ir.expressions import Literal
from energy_ls.ir.statements import ForEach, JumpKind, Loop


class Turn(NamedTuple):
    """`full` is a turn that runs to its end, if any can; `leaving` are the ways to jump out of one."""

    full: Amount | None
    leaving: Exits


def loop_work(fold: Fold, loop: Loop | ForEach, labels: tuple[str, ...]) -> Exits:
    turns = fold.values.turns(loop)
    setup = _setup(fold, loop)
    turn = turn_work(fold, loop, labels)
    where = fold.program.name_of(fold.body.method.id)
    fold.gap(header_of(loop), GapKind.UNBOUNDED, f"this loop has no bound: {turns.reason}", f"a loop in {where}")
    return after(setup, fold.joined([{None: turn.full or NOTHING}, turn.leaving]))


def turn_work(fold: Fold, loop: Loop | ForEach, labels: tuple[str, ...]) -> Turn:
    test = [loop.condition] if isinstance(loop, Loop) and loop.condition else []
    is_first = isinstance(loop, Loop) and loop.tests_first
    opening = fold.step(test[0], test) if test and is_first else NOTHING
    exits = after(opening, fold.statement(loop.body))
    onward: list[Exit] = [None, *((JumpKind.CONTINUE, label) for label in (None, *labels))]
    ends = {end: exits[end] for end in onward if end in exits}
    leaving = fold.joined(
        {None if end == (JumpKind.BREAK, None) else end: amount} for end, amount in exits.items() if end not in ends
    )
    if not ends:
        return Turn(None, leaving)
    last = [*loop.step, *([] if is_first else test)] if isinstance(loop, Loop) else []
    closing = fold.step(next(iter(last + test), loop), last, fold.vocabulary.turn_operations(loop))
    return Turn(added(fold.any_end(ends), closing), leaving)


def header_of(loop: Loop | ForEach) -> Span:
    """A `do` loop has only its keyword in front."""
    return Span(loop.start, max(loop.body.start, loop.start))


def can_end_by_test(loop: Loop | ForEach) -> bool:
    if isinstance(loop, ForEach):
        return True
    return loop.condition is not None and not (isinstance(loop.condition, Literal) and loop.condition.value)


def _setup(fold: Fold, loop: Loop | ForEach) -> Amount:
    amount = NOTHING
    for part in loop.setup if isinstance(loop, Loop) else (loop.collection,):
        amount = added(amount, fold.step(part, (part,)))
    return amount
