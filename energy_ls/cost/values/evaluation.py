"""Works out the values of expressions."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from energy_ls.cost.algebra.formulas import ZERO, Formula, Symbol, TooComplexError, number, of, positive, total
from energy_ls.cost.algebra.unknowns import (
    ELEMENT,
    FIRST,
    LENGTH,
    POINTEE,
    SIZE,
    TEXT_LENGTH,
    Merge,
    Slot,
    Unknown,
    is_narrow,
    is_pointer,
    is_whole,
)
from energy_ls.cost.facts.changes import ANYTHING, is_struct, mod_set_of_store
from energy_ls.cost.facts.fixed_fields import fixed, is_plainly_fixed, text_length
from energy_ls.cost.facts.implied_calls import is_joining
from energy_ls.cost.facts.library import is_size_field
from energy_ls.cost.values.arithmetic import Value, converted, operate
from energy_ls.cost.values.branching import Branching
from energy_ls.cost.values.memory import STATIC, Memory, State, is_tracked
from energy_ls.cost.values.texts import new_text
from energy_ls.ir.c_nodes import Comma, Received
from energy_ls.ir.expressions import (
    Assign,
    Binary,
    Call,
    Conditional,
    Convert,
    Element,
    Expression,
    FieldAccess,
    Lambda,
    Length,
    Literal,
    Local,
    NewArray,
    Node,
    StatementValue,
    This,
    Unary,
)
from energy_ls.ir.operators import COMPARISONS
from energy_ls.ir.types import BOOLEAN, INT, LONG, STRING

_DIVISIONS = ("/", ">>")


class Extent(NamedTuple):
    """The length of a new array, or of a text that is copied or read, with what is known where that happens."""

    length: Formula
    facts: tuple[Formula, ...]
    counters: frozenset[Symbol]


class Evaluation(Branching):
    """Each method changes the state that it is given. A subclass supplies calls and statements."""

    def __init__(self, memory: Memory) -> None:
        super().__init__(memory)
        self.counters: frozenset[Symbol] = frozenset()
        self.extents: dict[Node, Extent] = {}

    def call(self, call: Call, state: State) -> Value:
        raise NotImplementedError

    def inner_code(self, node: Lambda | StatementValue, state: State) -> Value:
        raise NotImplementedError

    def lengths_as_text(self, node: Node, operands: Mapping[Expression, Value], state: State) -> list[Formula]:
        """Also makes the calls that the node implies."""
        raise NotImplementedError

    def measure(self, node: Node, length: Formula, state: State) -> Formula:
        self.extents[node] = Extent(length, state.facts, self.counters)
        return length

    def measure_text(self, node: Expression, text: Value, state: State) -> None:
        self.measure(node, self.memory.read(state, text, TEXT_LENGTH, INT, node), state)

    def value(self, node: Node, state: State) -> Value:
        if type(node) is Local:
            return state.locals.get(node.variable)
        if isinstance(node, Call):
            return self.call(node, state)
        if handler := _HANDLERS.get(type(node)):
            return handler(self, node, state)
        if isinstance(node, Element):
            return self._element(node, state)
        if isinstance(node, Lambda | StatementValue):
            return self.inner_code(node, state)
        if isinstance(node, Unary):
            return self._unary(node, state)
        values = [self.value(child, state) for child in node.children()]
        return values[-1] if isinstance(node, Comma) and values else None

    def assign(self, target: Expression, value: Value, state: State, owner: Value = None) -> None:
        """`owner` is the object of a target that is not a local."""
        if isinstance(target, Local):
            if value is None and is_tracked(target.type):
                value = of(self.memory.unknown(target.type, target))
            if value is None:
                state.locals.pop(target.variable, None)
            else:
                state.locals[target.variable] = value
            return
        share(value)
        self.memory.forget(state, frozenset(mod_set_of_store(self.program, target, self.memory.body.platform)))
        if slot := slot_of(target):
            self.memory.write(state, owner, slot, value if is_tracked(target.type) else None)

    def owner_of(self, place: Expression, state: State) -> Value:
        if isinstance(place, FieldAccess) and place.field.is_static:
            if place.receiver:
                self.value(place.receiver, state)
            return STATIC
        values = [self.value(each, state) for each in place.children()]
        return values[0] if values and values[0] != STATIC else None

    def _literal(self, node: Literal, state: State) -> Value:
        value = node.value
        if isinstance(value, str) and node.type == STRING:
            return new_text(self.memory, number(text_length(value)), node)
        is_whole_number = isinstance(value, int) or (isinstance(value, float) and abs(value) < 1e7 and value % 1 == 0)
        return number(int(value)) if is_whole_number and isinstance(value, int | float) else None

    def _this(self, node: This, state: State) -> Value:
        return of(self.memory.this)

    def _field(self, node: FieldAccess, state: State) -> Value:
        return self._read(node, self.owner_of(node, state), state)

    def _received(self, node: Received, state: State) -> Value:
        if not is_whole(node.type):
            return None
        return self.memory.between(None, self.memory.read(state, STATIC, node.most, node.type, node), node.type, node)

    def _read(self, place: Expression, owner: Value, state: State) -> Value:
        if isinstance(place, FieldAccess):
            if "volatile" in place.field.modifiers:
                return None
            if is_plainly_fixed(place.field) and place.type.is_primitive:
                value = fixed(self.program, place.field).value
                if value is not None:
                    return number(value)
        slot = slot_of(place)
        return self.memory.read(state, owner, slot, place.type, place) if slot and is_tracked(place.type) else None

    def _element(self, node: Element, state: State) -> Value:
        array, index = self.value(node.array, state), self.value(node.index, state)
        if node.type.is_primitive or not self.memory.body.platform.has_classes:
            return None
        return self.memory.read(state, array, FIRST if index == ZERO else ELEMENT, node.type, node)

    def _length(self, node: Length, state: State) -> Value:
        return self.memory.read(state, self.value(node.array, state), LENGTH, INT, node)

    def _unary(self, node: Unary, state: State) -> Value:
        if node.operator == "*":
            return self._read(node, self.owner_of(node, state), state)
        if node.operator == "&" and isinstance(place := node.operand, Element):
            array, index = self.value(place.array, state), self.value(place.index, state)
            return operate(self.memory, node, "+", array, index)
        if node.operator == "&" and isinstance(place := node.operand, Unary) and place.operator == "*":
            return self.value(place.operand, state)
        value = self.value(node.operand, state)
        if node.operator == "&":
            return value if is_struct(node.operand.type) else None
        if value is None or node.operator == "!":
            return None
        minuend = number(-1) if node.operator == "~" else ZERO
        return value if node.operator == "+" else operate(self.memory, node, "-", minuend, value)

    def _binary(self, node: Binary, state: State) -> Value:
        if node.operator in ("&&", "||"):
            state.become(self.memory.merged(self._branch(node, state.copy())[:2]))
            return None
        left, right = self.value(node.left, state), self.value(node.right, state)
        if is_joining(node):
            return self._joined(node, {node.left: left, node.right: right}, state)
        if node.operator in COMPARISONS or node.type == BOOLEAN:
            return None
        if left is not None and node.operator in _DIVISIONS:
            self.exact(node.left, left, state)
        return operate(self.memory, node, node.operator, left, right)

    def _joined(self, node: Expression, operands: Mapping[Expression, Value], state: State) -> Value:
        lengths = zip(operands, self.lengths_as_text(node, operands, state), strict=True)
        measured = [self.measure(operand, length, state) for operand, length in lengths]
        try:
            return new_text(self.memory, total(measured), node)
        except TooComplexError:
            return None

    def _conditional(self, node: Conditional, state: State) -> Value:
        states = self.branch(node.condition, state.copy())[:2]
        values = [self.value(part, way) for part, way in zip((node.then, node.otherwise), states, strict=True)]
        live = [(value, way.facts) for value, way in zip(values, states, strict=True) if not way.is_dead]
        known = [value for value, _ in live if value is not None]
        unequal = [way.unequal for way in states if not way.is_dead]
        state.become(self.memory.merged(states))
        if not live or len(known) < len(live):
            return None
        own_facts = [tuple(fact for fact in facts if fact not in state.facts) for _, facts in live]
        return self.memory.one_of(Merge(own_facts, unequal), known, node.type)

    def _convert(self, node: Convert, state: State) -> Value:
        value = self.value(node.operand, state)
        if value is not None and node.type.name == LONG.name:
            self.exact(node.operand, value, state)
        return converted(self.memory, node, node.operand.type, value)

    def _assign(self, node: Assign, state: State) -> Value:
        target = node.target
        owner = None if isinstance(target, Local) else self.owner_of(target, state)
        old: Value = None
        if node.operator is not None:
            old = self.value(target, state) if isinstance(target, Local) else self._read(target, owner, state)
        value = self.value(node.value, state)
        if is_joining(node):
            value = self._joined(node, {target: old, node.value: value}, state)
        elif node.operator is not None:
            is_arithmetic = node.type != BOOLEAN and (node.type.is_primitive or is_pointer(node.type))
            is_exact = is_arithmetic and not _was_rounded(node)
            value = operate(self.memory, node, node.operator, old, value) if is_exact else None
            # A narrow counter is checked for overflow with its loop.
            if is_narrow(node.type) and not self.counters:
                value = converted(self.memory, node, INT, value)
        if is_struct(node.type):
            self.memory.forget(state, frozenset((ANYTHING,)))
            value = None
        if value is None and isinstance(target, Local) and is_tracked(target.type):
            value = of(self.memory.unknown(target.type, node.value if node.operator is None else node))
        self.assign(target, value, state, owner)
        return old if node.yields_old_value else value

    def _new_array(self, node: NewArray, state: State) -> Value:
        sizes = [
            self.measure(each, positive(self.exact(each, self.named(each, state), state)), state) for each in node.sizes
        ]
        for element in node.elements:
            share(self.value(element, state))
        inner: Value = None
        for size in reversed(sizes or [number(len(node.elements))]):
            array = self.memory.unknown(node.type, node)
            array.slots = {LENGTH: size} if inner is None else {LENGTH: size, ELEMENT: inner}
            inner = of(array)
        return inner


def slot_of(place: Expression) -> Slot | None:
    if isinstance(place, FieldAccess):
        return SIZE if is_size_field(place.field) else place.field
    return POINTEE if isinstance(place, Unary) else None


def share(value: Value) -> None:
    """Other code can now reach the object."""
    if value is not None and isinstance(value.atom, Unknown):
        value.atom.is_shared = True


def _was_rounded(node: Assign) -> bool:
    """`i *= 1.5` computes with the float, whatever its conversion says."""
    given = node.value
    return is_whole(node.type) and isinstance(given, Convert) and given.operand.type.name in ("float", "double")


_HANDLERS: dict[type, Callable[..., Value]] = {
    Literal: Evaluation._literal,
    This: Evaluation._this,
    FieldAccess: Evaluation._field,
    Received: Evaluation._received,
    Length: Evaluation._length,
    Binary: Evaluation._binary,
    Conditional: Evaluation._conditional,
    Convert: Evaluation._convert,
    Assign: Evaluation._assign,
    NewArray: Evaluation._new_array,
}
