"""The values of expressions: constants, resources, and times as offsets from another."""

from collections.abc import Sequence

from energy_ls.firmware.state import Offset, State, Value
from energy_ls.firmware.traits import place_of
from energy_ls.firmware.work import Resource
from energy_ls.ir.c_arithmetic import apply_binary, apply_unary
from energy_ls.ir.c_nodes import BuiltIn, Comma
from energy_ls.ir.concurrency import port_width
from energy_ls.ir.expressions import (
    Assign,
    Binary,
    Call,
    Convert,
    Element,
    Expression,
    FieldAccess,
    Literal,
    Local,
    Node,
    Opaque,
    Unary,
)
from energy_ls.ir.types import Type
from energy_ls.library.facts import LIBRARY

_BITS = {"byte": 8, "short": 16, "int": 32, "long": 64}
_TIMER_REACH = 2**31
"""A time that is so many ticks ahead is taken by a timer to have passed."""


def known(node: Node, state: State) -> Value:
    """The value of an expression, without its effects."""
    if type(node) is Local:
        return state.values.get(node.variable)
    if type(node) is Literal:
        return node.value if isinstance(node.value, int) else None
    if type(node) is Binary:
        left = known(node.left, state)
        return None if left is None else fitted(applied(node.operator, left, known(node.right, state)), node.type)
    if isinstance(node, Assign | Call):
        return None
    return value_of(node, [known(each, state) for each in node.children()], state)


def constant_of(node: Node, state: State) -> int | None:
    return value if isinstance(value := known(node, state), int) else None


def truth(value: Value) -> bool | None:
    return bool(value) if isinstance(value, int) else None


def value_of(node: Node, parts: Sequence[Value], state: State) -> Value:
    if place := place_of(node):
        return state.values.get(place)
    first = parts[0] if parts else None
    match node:
        case FieldAccess(receiver=None) if not node.type.is_primitive:
            return Resource(node.field.name, node.field.key, pins=port_width(node.type, "pins"))
        case FieldAccess() if isinstance(first, Resource) and not node.type.is_primitive:
            return first.part(node.field.name)
        case Element() if isinstance(first, Resource) and not node.type.is_primitive:
            return first.part(parts[1] if isinstance(parts[1], int) else None)
        case BuiltIn() if node.name in LIBRARY.xcore.null_tests:
            return 0 if isinstance(first, Resource) else 1 if first == 0 else None
        case BuiltIn():
            return first if node.name in LIBRARY.xcore.identities else None
        case Opaque(text="", parts=[array]) if isinstance(first, Resource) and isinstance(array, Expression):
            return first.part(None)
        case Unary(operator="&" | "*"):
            return None if node.type.is_primitive else if_resource(first)
        case Unary() if isinstance(first, int):
            return fitted(apply_unary(node.operator, first), node.type)
        case Binary():
            return fitted(applied(node.operator, first, parts[1]), node.type)
        case Convert():
            return fitted(first, node.type)
        case Comma():
            return parts[-1]
    return None


def applied(operator: str, left: Value, right: Value) -> Value | float:
    if isinstance(left, int) and isinstance(right, int):
        return apply_binary(operator, left, right)
    if isinstance(left, int) and operator == "+":
        left, right = right, left
    if isinstance(left, Offset) and isinstance(right, int) and operator in ("+", "-") and right < _TIMER_REACH:
        return Offset(left.base, left.amount + (right if operator == "+" else -right))
    return None


def fitted(value: Value | float, declared: Type) -> Value:
    if isinstance(value, float) or declared.name in ("float", "double"):
        return None
    if not isinstance(value, int) or declared.name not in _BITS:
        return int(value) if isinstance(value, bool) else value
    span = 1 << _BITS[declared.name]
    return value % span if declared.is_unsigned else (value + span // 2) % span - span // 2


def if_resource(value: Value) -> Value:
    return value if isinstance(value, Resource) else None
