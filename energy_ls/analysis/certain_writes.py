"""The writes that some code must make: on every path through a method, or through one node of it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, reduce
from operator import attrgetter, or_
from typing import NamedTuple, Self

from energy_ls.analysis.slots import Slot, Token, slot_of
from energy_ls.flow.conditions import completes
from energy_ls.flow.solver import Problem, solve_backward, solve_forward, states_after_steps, states_before_steps
from energy_ls.ir.cfg import ControlFlowGraph, build_cfg
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import (
    Assign,
    Binary,
    Call,
    Conditional,
    Expression,
    Lambda,
    Literal,
    Local,
    Node,
    StatementValue,
    This,
    Unary,
)
from energy_ls.ir.statements import ForEach, If, Jump, JumpKind, Loop, Switch
from energy_ls.program.program import Program

_WITHOUT_WRITES = (Local, Literal, This, ForEach)
_POSITION = attrgetter("at")


class Write(NamedTuple):
    """`how` is "=" for an assignment, the operator of an update, or the name of a library method."""

    at: int
    slot: Slot
    how: str
    value: Token | None = None
    is_gradual: bool = False
    is_occasional: bool = False


class CertainWrites:
    """`writes_by` says what one assignment or call writes. Exceptions are left out, as they end a game.

    A slot that every path writes counts even if each does so at another place. Three heuristics add to that:

    - `if (state != next) state = next;` leaves the same state whichever way it goes.
    - A loop that empties or fills something is there to run.
    - A switch lists every value that its subject takes.
    """

    def __init__(
        self, program: Program, method_id: MethodId, writes_by: Callable[[Assign | Call], Sequence[Write]]
    ) -> None:
        self.flow = program.flow(method_id)
        self._program = program
        self._method_id = method_id
        self._writes_by = cache(writes_by)
        self.compared_by = cache(self._compared_by)
        self._solved: dict[Node, _Solution] = {}

    def prepared(self) -> Self:
        """Reads all that `through` will ask of the program."""
        for node in self.flow.parents:
            if isinstance(node, Assign | Call):
                self._writes_by(node)
            elif isinstance(node, If):
                self.compared_by(node.condition)
        return self

    def of_statement(self, statement: Node) -> list[Write]:
        """Such as the whole body."""
        return self._solution(statement).whole

    def through(self, node: Node) -> list[Write]:
        """In the order of their position. Inside a lambda, the paths round the lambda count too."""
        found, step = self.of_expression(node), node
        for parent, child in self.flow.ancestors(node):
            if isinstance(parent, Lambda | StatementValue):
                found += self._solution(child).around(step)
                step = parent
            elif isinstance(parent, Expression):
                siblings = (parent.condition,) if isinstance(parent, Conditional) else parent.children()
                found += (write for each in siblings if each is not child for write in self.of_expression(each))
                found += self._writes_by(parent) if isinstance(parent, Assign | Call) else ()
        found += self._solution(self.flow.body.root).around(step)
        return sorted(dict.fromkeys(found), key=_POSITION)

    def of_step(self, step: Node) -> list[Write]:
        found = self.of_expression(step)
        match statement := self.flow.parents.get(step):
            case Loop(condition=head) | ForEach(collection=head) if head is step:
                found += (each for each in self._solution(statement.body).whole if each.how not in "+-")
            case Switch() if statement.subject is step and not any(each.is_default for each in statement.cases):
                found += shared_by(
                    [self._solution(each.body).whole for each in statement.cases if each.body.statements]
                )
        return found

    def of_expression(self, node: Node) -> list[Write]:
        """The graph leaves the branches inside one expression to this."""
        if type(node) in _WITHOUT_WRITES:
            return []
        match node:
            case Conditional():
                branches = [self.of_expression(each) for each in (node.then, node.otherwise)]
                return self.of_expression(node.condition) + shared_by(branches)
            case Binary(operator="&&" | "||"):
                return self.of_expression(node.left)
            case StatementValue():
                return self._solution(node.statement).whole
        found = [write for child in node.children() for write in self.of_expression(child)]
        return [*found, *self._writes_by(node)] if isinstance(node, Assign | Call) else found

    def _compared_by(self, condition: Expression) -> list[Slot]:
        while isinstance(condition, Unary):
            condition = condition.operand
        if isinstance(condition, Binary) and condition.operator not in ("==", "!="):
            return []
        sides = (condition.left, condition.right) if isinstance(condition, Binary) else (condition,)
        return list(filter(None, (slot_of(self._program, self._method_id, each) for each in sides)))

    def _solution(self, root: Node) -> "_Solution":
        if root not in self._solved:
            self._solved[root] = _Solution(self, self.flow.graph if root is self.flow.body.root else build_cfg(root))
        return self._solved[root]


def shared_by(alternatives: Sequence[Sequence[Write]]) -> list[Write]:
    """The writes to slots that every alternative writes. A value that differs among them is not known."""
    slots = set.intersection(*({each.slot for each in writes} for writes in alternatives)) if alternatives else ()
    values = {slot: {each.value for writes in alternatives for each in writes if each.slot == slot} for slot in slots}
    return [
        each._replace(value=None) if alternatives[1:] and len(values[each.slot]) > 1 else each
        for each in (alternatives[0] if slots else ())
        if each.slot in slots
    ]


_State = tuple[int, int, int]
"""As bits: the writes on every path, the groups that every path settles, and the writes on some path."""
_NOTHING: _State = (0, 0, 0)


class _Solution(Problem[_State]):
    """The same problem serves both directions, since a step only ever adds to a state.

    A group is some writes to one slot: all of them, or those that a comparison of the slot guards. A path settles it
    by writing the slot, or by finding in that comparison that it need not.
    """

    def __init__(self, code: CertainWrites, graph: ControlFlowGraph) -> None:
        self._code = code
        self._graph = graph
        made = {step: code.of_step(step) for block in graph.blocks for step in block.steps}
        self._writes = sorted(dict.fromkeys(each for writes in made.values() for each in writes), key=_POSITION)
        bits = {each: 1 << number for number, each in enumerate(self._writes)}
        self._to_slot = defaultdict[Slot, int](int)
        for write, bit in bits.items():
            self._to_slot[write.slot] |= bit
        self._groups: list[tuple[Slot, int]] = []
        self._groups_of = defaultdict[Slot, int](int)
        for slot, writes in self._to_slot.items():
            self._add_group(slot, writes)
        tests = (each.condition for each in graph.blocks if each.condition and bits)
        self._needless = {(test, holds): self._guarded_by(test, holds) for test in tests for holds in (True, False)}
        self._added = {
            step: (_union(bits[each] for each in writes), _union(self._groups_of[each.slot] for each in writes))
            for step, writes in made.items()
        }

    @cached_property
    def whole(self) -> list[Write]:
        starts = solve_forward(self._graph, self, _NOTHING) if self._writes else {}
        return self._writes_in(starts.get(self._graph.exit, _NOTHING))

    def around(self, node: Node) -> list[Write]:
        """Before and after the step that evaluates a node."""
        while node not in self._added and (parent := self._code.flow.parents.get(node)):
            node = parent
        return [write for states in self._before_and_after for write in self._writes_in(states.get(node, _NOTHING))]

    def join(self, first: _State, second: _State) -> _State:
        return first[0] & second[0], first[1] & second[1], first[2] | second[2]

    def step(self, node: Node, state: _State) -> _State | None:
        if type(node) is Jump and node.kind is JumpKind.THROW:
            return None
        writes, groups = self._added[node]
        return (state[0] | writes, state[1] | groups, state[2] | writes) if writes else state

    def branch(self, condition: Expression, holds: bool, state: _State) -> _State:
        return state[0], state[1] | self._needless[condition, holds], state[2]

    def thrown(self, node: Node, before: _State, after: _State | None) -> None:
        return None

    @cached_property
    def _before_and_after(self) -> tuple[dict[Node, _State], ...]:
        if not self._writes:
            return ()
        ahead = solve_backward(self._graph, self, _NOTHING)
        if endless := [each for each in self._graph.headers.values() if each not in ahead]:
            ahead = solve_backward(self._graph, self, _NOTHING, endless)
        behind = solve_forward(self._graph, self, _NOTHING)
        return dict(states_before_steps(self, behind)), dict(states_after_steps(self, ahead))

    def _add_group(self, slot: Slot, writes: int) -> int:
        bit = 1 << len(self._groups)
        self._groups.append((slot, writes))
        self._groups_of[slot] |= bit
        return bit

    def _guarded_by(self, condition: Expression, holds: bool) -> int:
        """The groups that one way out of a test settles: what the other way writes, or what follows an early exit."""
        choice = self._code.flow.parents.get(condition)
        if not isinstance(choice, If):
            return 0
        taken, other = (choice.then, choice.otherwise) if holds else (choice.otherwise, choice.then)
        skipped = self._within(other) if completes(taken) else -1 << self._count_up_to(choice.start)
        written = {slot: self._to_slot.get(slot, 0) for slot in self._code.compared_by(condition)}
        return _union(
            self._add_group(slot, writes & skipped)
            for slot, writes in written.items()
            if writes & skipped and not writes & self._within(taken)
        )

    def _within(self, branch: Node | None) -> int:
        return (1 << self._count_up_to(branch.end)) - (1 << self._count_up_to(branch.start)) if branch else 0

    def _count_up_to(self, offset: int) -> int:
        return bisect_right(self._writes, offset, key=_POSITION)

    def _writes_in(self, state: _State) -> list[Write]:
        certain, settled, possible = state
        alternatives = defaultdict[Slot, int](int)
        for slot, writes in (self._groups[each] for each in _numbers_in(settled)):
            alternatives[slot] |= 0 if certain & self._to_slot[slot] else possible & writes
        found = [self._writes[each] for each in _numbers_in(certain)]
        for writes in alternatives.values():
            found += shared_by([[self._writes[each]] for each in _numbers_in(writes)])
        return sorted(found, key=_POSITION)


def _union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def _numbers_in(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1
