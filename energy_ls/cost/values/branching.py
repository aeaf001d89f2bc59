"""What a condition tells about values, on each of its two ways."""

from typing import NamedTuple

from energy_ls.cost.algebra.conditions import Condition, both, compared, negated, one_of
from energy_ls.cost.algebra.formulas import ZERO, Formula, TooComplexError, of
from energy_ls.cost.algebra.unknowns import (
    Unknown,
    is_pointer,
    is_whole,
    range_of,
)
from energy_ls.cost.values.arithmetic import Value
from energy_ls.cost.values.memory import Memory, State
from energy_ls.ir.expressions import (
    Assign,
    Binary,
    Call,
    Convert,
    Expression,
    Node,
    StatementValue,
    Unary,
    unconverted,
)
from energy_ls.ir.operators import COMPARISONS
from energy_ls.ir.traversal import walk
from energy_ls.ir.types import BOOLEAN, Type


class Branches(NamedTuple):
    when_true: State
    when_false: State
    condition: Condition | None


class Operand(NamedTuple):
    """A value, the range of the type that holds it, and what is known where it is used."""

    value: Formula
    held: tuple[int, int]
    facts: tuple[Formula, ...]
    node: Node | None


class Branching:
    """The first of four layers. `Evaluation` adds expressions, `Calling` calls and `Execution` statements."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.program = memory.program
        self.conditions: dict[Node, Condition] = {}
        self.operands: list[Operand] = []
        self.accumulates = False
        """Whether any variable of a loop `is_accumulated`."""
        self.call_condition: Condition | None = None
        """What the boolean result of the call just made stands for."""

    def value(self, node: Node, state: State) -> Value:
        raise NotImplementedError

    def named(self, node: Expression, state: State) -> Formula:
        """The value, as a new symbol if nothing is known of it."""
        value = self.value(node, state)
        return of(self.memory.unknown(node.type, node)) if value is None else value

    def exact(self, node: Expression | Unknown, value: Formula, state: State) -> Formula:
        """Notes a use that shows whether the value has overflowed. Sums and products do not: they wrap back."""
        held = range_of(node.type)
        if held and value.symbols and is_whole(node.type) and not state.is_dead:
            self.operands.append(Operand(value, held, state.facts, node.origin if isinstance(node, Unknown) else node))
        return value

    def branch(self, node: Expression, state: State) -> Branches:
        """Uses up `state`."""
        branches = self._branch(node, state)
        if branches.condition:
            self.conditions[node] = branches.condition
        return branches

    def _branch(self, node: Expression, state: State) -> Branches:
        if isinstance(node, Convert) and node.type == BOOLEAN and not node.operand.type.is_primitive:
            return self._split(state, self._opaque(node, state))
        if isinstance(node, Unary) and node.operator == "!":
            when_true, when_false, condition = self._branch(node.operand, state)
            return Branches(when_false, when_true, negated(condition))
        if isinstance(node, Convert) and node.operand.type == BOOLEAN:
            return self._branch(node.operand, state)
        if isinstance(node, Binary) and (node.operator == "&&" or _is_eager_and(node)):
            first = self._branch(node.left, state)
            second = self._branch(node.right, first.when_true)
            when_false = self.memory.merged([first.when_false, second.when_false])
            return Branches(second.when_true, when_false, both(first.condition, second.condition))
        if isinstance(node, Binary) and node.operator == "||":
            first = self._branch(node.left, state)
            second = self._branch(node.right, first.when_false)
            when_true = self.memory.merged([first.when_true, second.when_true])
            return Branches(when_true, second.when_false, one_of(first.condition, second.condition))
        try:
            return self._split(state, self._condition(node, state))
        except TooComplexError:
            return self._split(state, None)

    def _condition(self, node: Expression, state: State) -> Condition | None:
        if isinstance(node, Binary) and node.operator in COMPARISONS:
            sides = (node.left, node.right)
            are_addresses = self.memory.body.platform.has_pointers and all(_is_address(each.type) for each in sides)
            if are_addresses or any(is_whole(each.type) for each in sides):
                first, second = (self.exact(each, self.named(each, state), state) for each in sides)
                return compared(node.operator, first, second)
            left, right = self.value(node.left, state), self.value(node.right, state)
            is_float = node.left.type.name in ("float", "double") and not node.left.type.dimensions
            return compared(node.operator, left, right) if is_float and left is not None and right is not None else None
        if isinstance(node, Convert) and node.type == BOOLEAN:
            node = node.operand
        if is_whole(node.type):
            return compared("!=", self.exact(node, self.named(node, state), state), ZERO)
        return self._opaque(node, state)

    def _opaque(self, node: Expression, state: State) -> Condition | None:
        self.call_condition = None
        value = self.value(node, state)
        if value is not None and value.value is not None:
            return compared("!=", value, ZERO)
        return self.call_condition if isinstance(node, Call) else None

    def _split(self, state: State, condition: Condition | None) -> Branches:
        other = state.copy()
        _learn(state, condition)
        _learn(other, negated(condition))
        return Branches(state, other, condition)


def _is_eager_and(node: Binary) -> bool:
    """`a < b & c < d` is as good as `&&` if nothing happens on the right."""
    if node.operator != "&" or any(unconverted(each).type != BOOLEAN for each in (node.left, node.right)):
        return False
    return not any(isinstance(each, Assign | Call | StatementValue) for each in walk(node.right))


def _is_address(type_: Type) -> bool:
    return is_pointer(type_) or type_.dimensions > 0


def _learn(state: State, condition: Condition | None) -> None:
    if condition is None:
        return
    if condition.formula is not None:
        state.learn(condition.formula)
        if condition.kind == "==":
            state.learn(-condition.formula)
    elif condition.kind == "not" and (equal := condition.parts[0]) and equal.formula is not None:
        state.learn_unequal(equal.formula)
