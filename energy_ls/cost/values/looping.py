"""Runs one turn of a loop from symbols, and from that tells how many there can be and what they leave behind."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from energy_ls.cost.algebra.conditions import Condition
from energy_ls.cost.algebra.formulas import ONE, ZERO, Formula, Symbol, TooComplexError, floor, minimum, of, positive
from energy_ls.cost.algebra.prover import Facts, holds, numeric_bound
from energy_ls.cost.algebra.unknowns import LENGTH, SIZE, Limit, Unknown, closed_form, is_narrow, is_whole
from energy_ls.cost.facts.attachment import attached
from energy_ls.cost.facts.changes import ModSet, changes_in
from energy_ls.cost.facts.gotos import GotoLoop
from energy_ls.cost.facts.library import size_slot
from energy_ls.cost.values.arithmetic import fitted
from energy_ls.cost.values.closing import close
from energy_ls.cost.values.heads import Heads
from energy_ls.cost.values.memory import State
from energy_ls.cost.values.ranking import Ranking, Round, least_repeats, overflow_needs, rank, stays_in_range
from energy_ls.cost.values.reasons import why_unbounded
from energy_ls.cost.values.strides import Strided, strided, turns_in_all
from energy_ls.cost.values.turns import EntryTurns
from energy_ls.cost.values.wrapping import rank_by_wrapping
from energy_ls.ir.declarations import Field
from energy_ls.ir.expressions import (
    Local,
    Node,
    Variable,
)
from energy_ls.ir.statements import ForEach, JumpKind, Loop
from energy_ls.ir.traversal import walk
from energy_ls.ir.types import INT, Type
from energy_ls.program.call_graph import calls_by_name

if TYPE_CHECKING:
    from energy_ls.cost.values.execution import Execution, Target

_MAX_NESTING = 10


class LoopRun:
    def __init__(self, execution: "Execution", loop: Loop | ForEach, labels: tuple[str, ...]) -> None:
        self._execution = execution
        self._memory = execution.memory
        self._loop = loop
        self._labels = labels
        self._mod_set: ModSet = frozenset()
        self._unsigned = slice(0, 0)
        self._tallies: dict[Node, Variable] = {}
        self._checked: set[Symbol] = set()
        """The counters whose overflow is among the loop's needs."""
        self._guards: list[Formula] = []
        self._inner: list[tuple[Node, Formula, Ranking]] = []
        self._strided: dict[Node, Strided] = {}

    def run(self, state: State) -> State:
        execution, loop = self._execution, self._loop
        was_dead, state.is_dead = state.is_dead, False
        self._unsigned = slice(len(self._memory.unsigned), len(self._memory.unsigned))
        for statement in loop.setup if isinstance(loop, Loop) else ():
            state = execution.run(statement, state)
        collection = execution.named(loop.collection, state) if isinstance(loop, ForEach) else ZERO
        limit = self._annotated(state)
        size = self._size(collection, state)
        parts = [loop.body] if isinstance(loop, ForEach) else loop.children()[len(loop.setup) :]
        changes = changes_in(execution.program, self._memory.body, *parts)
        heads, self._mod_set = Heads(execution, loop, changes, state), changes.mod_set
        counter = self._memory.unknown(INT, loop, is_natural=True)
        found = execution.loops[loop] = EntryTurns(counter, execution.counters, state.facts)
        head = heads.start_turn(state)
        self._start_tallies(head, heads, counter)
        waiting = len(execution.jumps)
        execution.counters, outer = execution.counters | {counter}, execution.counters
        execution.running.append(self)
        tested, back, ended, condition = self._turn(head, collection, waiting)
        execution.running.pop()
        execution.counters = outer
        broken = [] if isinstance(loop, GotoLoop) else execution.landing(waiting, (JumpKind.BREAK, None))
        can_leave = any(not each.is_dead for each in (*broken, *(state for _, state in execution.jumps[waiting:])))
        turn = Round(counter, heads.end_turn(back), state, tested, back)
        try:
            invariants = (
                self._count_elements(found, size, collection, turn)
                if size is not None
                else self._count(found, turn, condition)
            )
        except TooComplexError:
            found.most, found.full, found.reason, invariants = None, None, "its formulas grow too large", ()
        found.is_endless = found.most is None and ended.is_dead and not can_leave
        self._finish(found, limit, can_leave)
        invariants = self._without_wrapping(turn, found, invariants)
        for relation in self._relations(turn, invariants) if not ended.is_dead else ():
            ended.learn(relation)
        close(turn, invariants, self._checked)
        execution.accumulates |= any(each.is_accumulated for each in turn.heads)
        after = self._memory.merged([self._on_ending(ended, found), *broken])
        for way_out in (after, *(state for _, state in execution.jumps[waiting:])):
            way_out.is_dead = way_out.is_dead or was_dead
        return after

    def _annotated(self, state: State) -> tuple[Formula, Formula] | None:
        found = attached(self._execution.program, self._memory.body.method.id)
        if (limit := found.loops.get(self._loop)) is None:
            return None
        values = {name: self._execution.named(each, state) for name, each in found.names[self._loop].items()}
        most, least = (each.substitute({symbol: values[symbol.name] for symbol in each.symbols}) for each in limit[:2])
        return positive(floor(most)), positive(floor(least))

    def _size(self, collection: Formula, state: State) -> Formula | None:
        if not isinstance(self._loop, ForEach):
            return None
        slot = size_slot(self._execution.program, self._loop.collection.type) or SIZE
        return self._memory.read(state, collection, slot, INT, self._loop.collection)

    def _start_tallies(self, state: State, heads: Heads, counter: Unknown) -> None:
        """A made-up local for each inner loop, which holds its turns: see `_shared`."""
        for inner in walk(self._loop.body) if len(heads) > 1 else ():
            if type(inner) is Loop and inner.tests_first and not inner.setup:
                tally = self._tallies[inner] = Variable(0, 0, "", INT)
                state.locals[tally] = ZERO
        if (running := self._execution.running) and (own := running[-1]._tallies.get(self._loop)):
            state.locals[own] = of(counter)

    def _turn(self, head: State, collection: Formula, waiting: int) -> tuple[State, State, State, Condition | None]:
        """The states after the test has passed, on going round again and on ending by the test; and the test."""
        execution, loop = self._execution, self._loop
        test = loop.condition if isinstance(loop, Loop) else None
        state, ended, condition = head, head.copy(is_dead=isinstance(loop, Loop)), None
        if isinstance(loop, ForEach):
            variable = Local(loop.variable.start, loop.variable.end, loop.variable.type, loop.variable)
            execution.assign(variable, execution.element_of(collection, variable, state), state)
        elif test and loop.tests_first:
            state, ended, condition = execution.branch(test, head)
        tested, self._unsigned = state.copy(), slice(self._unsigned.start, len(self._memory.unsigned))
        state = execution.run(loop.body, state)
        if isinstance(loop, GotoLoop):
            again = execution.landing(waiting, (JumpKind.GOTO, loop.label))
            return tested, self._memory.merged([state.copy(is_dead=True), *again]), state, None
        onward: list[Target] = [(JumpKind.CONTINUE, label) for label in (None, *self._labels)]
        state = self._memory.merged([state, *execution.landing(waiting, *onward)])
        if isinstance(loop, Loop):
            for part in loop.step:
                execution.value(part, state)
            if test and not loop.tests_first:
                state, ended, condition = execution.branch(test, state)
        return tested, state, ended, condition

    def _count_elements(self, found: EntryTurns, size: Formula, collection: Formula, turn: Round) -> Facts:
        assert isinstance(self._loop, ForEach)
        program, given = self._execution.program, self._loop.collection
        name = program.text_of(self._memory.body.method.id, given)
        slot = size_slot(program, given.type) or SIZE
        later = self._memory.read(turn.back, collection, slot, INT, given)
        before = turn.tested.heap.get((collection, slot), size)
        found.most = found.full = size
        found.least = size if slot == LENGTH or later == size or turn.back.is_dead else ZERO
        if later != size and not turn.back.is_dead and not holds(before - later, turn.back.facts):
            if (collection, slot) in turn.tested.heap and holds(later - before, turn.back.facts):
                found.most, found.full, found.reason = None, None, f"`{name}` can grow while it is walked"
            found.notes.add(f"{name} does not grow while it is walked")
        if found.full is not None:
            found.counter.highs = [Limit(size)]
        return turn.monotone()

    def _count(self, found: EntryTurns, turn: Round, condition: Condition | None) -> Facts:
        loop, execution = self._loop, self._execution
        is_do = isinstance(loop, Loop) and not loop.tests_first
        if len(execution.counters) >= _MAX_NESTING:
            found.reason = f"it is nested more than {_MAX_NESTING} loops deep"
            return ()
        if turn.back.is_dead:
            ranking: Ranking | None = Ranking(ZERO, turn.tested.is_dead, [], ())
        else:
            ranking = None if loop in execution.refused else rank(turn)
        wrapping = None
        if ranking is None and loop not in execution.refused:
            wrapping = rank_by_wrapping(turn, condition, self._memory.unsigned[self._unsigned.start :])
            ranking = wrapping.ranking if wrapping else None
        if ranking is None:
            found.reason = execution.refused.get(loop) or why_unbounded(self._memory, turn, self._mod_set)
            invariants = turn.monotone()
        else:
            invariants = ranking.invariants
            found.most, found.full = ranking.repeats + (not ranking.is_tested), ranking.repeats + is_do
            found.counter.highs = [Limit(ranking.repeats)]
            self._guards = ranking.guards
            self._checked = {each for guard in ranking.guards for each in guard.symbols}
            for head in (each for guard in ranking.guards for each in turn.heads_in(guard)):
                if head.first is not None:
                    execution.exact(head.symbol, head.first, turn.entry)
            # A signed counter that is compared as unsigned must not start below 0.
            in_header = (
                turn.at_first(each)
                for each in self._memory.unsigned[self._unsigned]
                if all(map(turn.is_steady, each.symbols)) or each.atom in turn.heads
            )
            found.needs = [*ranking.needs, *overflow_needs(turn, ranking), *in_header]
            found.shared = dict(self._shared(turn, ranking))
            found.shared |= self._strides_shared(turn, found.most, invariants)
            if not is_do and execution.running and (stride := strided(turn, ranking)):
                execution.running[-1]._strided[loop] = stride
            countdown = ranking.countdown
            size = turn.at_first(countdown.size) if countdown and countdown.minus else None
            if size is not None and execution.running and loop in execution.running[-1]._tallies:
                execution.running[-1]._inner.append((loop, size, ranking))
        least = (
            ZERO if turn.back.is_dead else wrapping.least if wrapping else least_repeats(turn, condition, invariants)
        )
        found.least = least + is_do
        return invariants

    def _relations(self, turn: Round, invariants: Facts) -> Facts:
        """They show that the parts of a partition do not overlap, so only a method that calls itself needs them."""
        method = self._memory.body.method
        if not self._guards or method.name not in calls_by_name(self._execution.program, method.id):
            return ()
        try:
            return turn.relations(self._guards, invariants)
        except TooComplexError:
            return ()

    def _without_wrapping(self, turn: Round, found: EntryTurns, invariants: Facts) -> Facts:
        """Programs let bytes and shorts wrap round on purpose, so nothing is kept of one that may."""
        for symbol, head in turn.heads.items():
            if is_narrow(symbol.type) and symbol not in self._checked and not stays_in_range(turn, head, found.full):
                head.following = None
                invariants = tuple(each for each in invariants if symbol not in each.symbols)
        return invariants

    def _shared(self, turn: Round, own: Ranking) -> Iterator[tuple[Node, Formula]]:
        """Two pointers: what an inner loop uses up of its distance, the rest of the turn gives back only in part."""
        for loop, size, ranking in self._inner:
            assert ranking.countdown is not None
            stride, taken = ranking.countdown.minus, turn.back.locals.get(self._tallies[loop])
            distance = closed_form(size + (stride - 1))
            is_carried = any(
                head.following is not None and (head.following - of(head.symbol)).value is None
                for head in turn.heads_in(distance)
            )
            first, following = turn.at_first(distance), turn.after_turn(distance)
            if taken is None or first is None or following is None or not is_carried:
                continue
            given_back = numeric_bound(
                following - distance + taken * stride, turn.facts_with(own.invariants), upper=True
            )
            if given_back is not None and all(map(turn.is_visible, distance.symbols)):
                yield loop, floor((positive(first) + own.repeats * max(given_back, 0)) / stride)

    def _strides_shared(self, turn: Round, most: Formula, invariants: Facts) -> dict[Node, Formula]:
        totals = {loop: turns_in_all(inner, turn, most, invariants) for loop, inner in self._strided.items()}
        return {loop: total for loop, total in totals.items() if total is not None}

    def _finish(self, found: EntryTurns, limit: tuple[Formula, Formula] | None, can_leave: bool) -> None:
        is_sure = found.most is not None and found.most.value is not None and found.most == found.least
        if limit is not None and not is_sure:
            is_tighter = found.most is not None and not found.needs and ((found.most - limit[0]).value or 0) < 0
            if not is_tighter:
                found.most = found.full = limit[0]
                found.counter.highs, found.needs, found.shared = [Limit(limit[0])], [], {}
            found.least = limit[1] if found.least == ZERO and not can_leave else minimum(found.least, limit[0])
            found.reason, found.is_endless = "", False
        always_starts = isinstance(self._loop, Loop) and not (self._loop.tests_first and self._loop.condition)
        found.fewest = found.least if not can_leave else ONE if always_starts else minimum(found.least, ONE)

    def _on_ending(self, state: State, found: EntryTurns) -> State:
        is_do = isinstance(self._loop, Loop) and not self._loop.tests_first
        if found.full is None or found.least != found.full:
            state.learn(of(found.counter) - found.least + is_do)
            return state
        last: dict[Symbol, Formula] = {found.counter: found.least - is_do}
        try:
            locals_ = {
                each: _wrapped(closed_form(value).substitute(last), each.type) for each, value in state.locals.items()
            }
            heap = {
                (owner, slot): _wrapped(
                    closed_form(value).substitute(last), slot.type if isinstance(slot, Field) else INT
                )
                for (owner, slot), value in state.heap.items()
            }
        except TooComplexError:
            return state
        state.locals, state.heap = locals_, heap
        state.learn(of(found.counter) - last[found.counter])
        return state


def _wrapped(value: Formula, type_: Type) -> Formula:
    """A sum of constants over all turns can have overflowed."""
    return (fitted(value, type_) or value) if is_whole(type_) else value
