"""The work of a loop: that of one turn, summed over its turns."""

from collections.abc import Callable
from typing import NamedTuple

from energy_ls.core.spans import Span
from energy_ls.cost.algebra.formulas import ONE, ZERO, Formula, TooComplexError, of, positive
from energy_ls.cost.algebra.prover import bound
from energy_ls.cost.algebra.sums import summed
from energy_ls.cost.algebra.unknowns import is_input
from energy_ls.cost.facts.gotos import GotoLoop
from energy_ls.cost.values.turns import Turns
from energy_ls.cost.work.amounts import NOTHING, Amount, added, recounted
from energy_ls.cost.work.caveats import GapKind
from energy_ls.cost.work.exits import Exit
from energy_ls.cost.work.fold import Exits, Fold, after
from energy_ls.ir.expressions import Literal, Node
from energy_ls.ir.statements import ForEach, JumpKind, Loop

_NEVER: Exit = (JumpKind.RETURN, "never")


class Turn(NamedTuple):
    """`full` is a turn that runs to its end, if any can; `leaving` are the ways out of one, the test apart."""

    full: Amount | None
    leaving: Exits
    test: Amount


class TurnParts(NamedTuple):
    """What runs before and after the body, the ends of the body that go round again, and the one that stops."""

    first: list[Node]
    last: list[Node]
    onward: list[Exit]
    stop: Exit


def loop_work(fold: Fold, loop: Loop | ForEach, labels: tuple[str, ...]) -> Exits:
    turns = fold.values.turns(loop)
    setup = NOTHING
    for part in loop.setup if isinstance(loop, Loop) else (loop.collection,):
        setup = added(setup, fold.step(part, (part,), whole=loop if isinstance(loop, ForEach) else None))
    first_inside = len(fold.spent or ())
    turn = turn_work(fold, loop, labels)
    over = _Over(fold, loop, turns)
    if fold.spent is not None:
        jumps_out = turn.full is None
        fold.spent[first_inside:] = [
            step._replace(in_all=over.one_turn(step.in_all) if jumps_out else over.started_turns(step.in_all))
            for step in fold.spent[first_inside:]
        ]
    in_all = over.full_turns(turn.full or NOTHING)
    ways = [after(in_all if fold.upper else NOTHING, {end: over.one_turn(cost)}) for end, cost in turn.leaving.items()]
    if _can_end_by_test(loop):
        ways.append({None: added(in_all, over.last_test(turn.test))})
    elif not ways:
        ways.append({_NEVER: in_all})
    return after(setup, fold.joined(ways))


def turn_work(fold: Fold, loop: Loop | ForEach, labels: tuple[str, ...]) -> Turn:
    test, last, onward, stop = parts_of_turn(loop, labels)
    opening = fold.step(test[0], test) if test else NOTHING
    exits = after(opening, fold.statement(loop.body))
    ends = {end: exits[end] for end in onward if end in exits}
    leaving = fold.joined({None if end == stop else end: amount} for end, amount in exits.items() if end not in ends)
    if not ends:
        return Turn(None, leaving, opening)
    place = next(iter(last + test), loop if isinstance(loop, Loop) else loop.collection)
    closing = fold.step(place, last, fold.vocabulary.turn_operations(loop))
    return Turn(added(fold.any_end(ends), closing), leaving, opening)


def parts_of_turn(loop: Loop | ForEach, labels: tuple[str, ...]) -> TurnParts:
    if isinstance(loop, GotoLoop):
        return TurnParts([], [], [(JumpKind.GOTO, loop.label)], None)
    onward: list[Exit] = [None, *((JumpKind.CONTINUE, label) for label in (None, *labels))]
    if isinstance(loop, ForEach):
        return TurnParts([], [], onward, (JumpKind.BREAK, None))
    test: list[Node] = [loop.condition] if loop.condition else []
    first, last = (test, []) if loop.tests_first else ([], test)
    return TurnParts(first, [*loop.step, *last], onward, (JumpKind.BREAK, None))


def header_of(loop: Loop | ForEach) -> Span:
    """A `do` loop has only its keyword in front."""
    return Span(loop.start, max(loop.body.start, loop.start))


def _can_end_by_test(loop: Loop | ForEach) -> bool:
    if isinstance(loop, ForEach):
        return True
    return loop.condition is not None and not (isinstance(loop.condition, Literal) and loop.condition.value)


class _Over:
    """Takes a loop's counter out of amounts. Where it has no bound, the upper side counts its first turn."""

    def __init__(self, fold: Fold, loop: Loop | ForEach, turns: Turns) -> None:
        self._fold, self._loop, self._turns = fold, loop, turns
        fold.caveats.needs |= turns.needs
        fold.caveats.notes |= turns.notes
        if turns.is_endless:
            fold.gap(header_of(loop), GapKind.ENDLESS, "this loop never ends", self._name)
        elif turns.most is None:
            self._give_up(turns.reason)

    def full_turns(self, amount: Amount) -> Amount:
        turns = self._turns
        if not self._fold.upper:
            return self._each(amount, lambda count: self._sum(count, turns.least))
        return self._each(amount, lambda count: self._sum(count, of(turns.share) if turns.share else turns.full))

    def started_turns(self, amount: Amount) -> Amount:
        turns = self._turns
        return self._each(amount, lambda count: self._sum(count, of(turns.share) if turns.share else turns.most))

    def one_turn(self, amount: Amount) -> Amount:
        most = self._turns.most
        return self._each(amount, lambda count: self._extreme(count, None if most is None else most - 1))

    def last_test(self, amount: Amount) -> Amount:
        return self._each(amount, lambda count: self._extreme(count, self._turns.full))

    @property
    def _name(self) -> str:
        return f"a loop in {self._fold.program.name_of(self._fold.body.method.id)}"

    def _give_up(self, reason: str) -> None:
        self._fold.gap(header_of(self._loop), GapKind.UNBOUNDED, f"this loop has no bound: {reason}", self._name)

    def _each(self, amount: Amount, new_count: Callable[[Formula], Formula | None]) -> Amount:
        def safely(count: Formula) -> Formula:
            try:
                found = new_count(count)
                if found is None and self._fold.upper and self._turns.most is None:
                    return self._without_shares(count).substitute({self._turns.counter: ZERO})
            except TooComplexError:
                found = None
            if found is None and self._fold.upper:
                self._give_up("the formula for its cost grows too large")
            return found if found is not None else ONE if self._fold.upper else ZERO

        return recounted(amount, safely)

    def _sum(self, count: Formula, times: Formula | None) -> Formula | None:
        turns = self._turns
        for share, in_all in turns.shares.items():
            rest = count.substitute({share: ONE})
            if share in count.symbols and rest * of(share) == count:
                each = self._extreme(rest, None if turns.most is None else turns.most - 1)
                return None if each is None else each * in_all
        if times is None:
            return None
        return summed(
            self._without_shares(count), turns.counter, times, turns.facts, turns.counters, upper=self._fold.upper
        )

    def _extreme(self, count: Formula, last: Formula | None) -> Formula | None:
        counter, count = self._turns.counter, self._without_shares(count)
        if counter not in count.symbols:
            return count
        facts = () if last is None else (last - of(counter),)
        outer = self._turns.counters
        found = bound(count, facts, lambda each: is_input(each) or each in outer, upper=self._fold.upper)
        return None if found is None else positive(found)

    def _without_shares(self, count: Formula) -> Formula:
        return self._fold.values.without_shares(count)
