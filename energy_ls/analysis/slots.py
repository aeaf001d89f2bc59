"""The state that outlasts a call, and the known values that it can hold."""

from enum import Enum

from energy_ls.analysis.constants import Value, constant_value
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import (
    Call,
    Element,
    Expression,
    FieldAccess,
    Literal,
    Local,
    New,
    This,
    Variable,
    unconverted,
)
from energy_ls.ir.types import is_in_project
from energy_ls.program.call_graph import returned_expression, targets
from energy_ls.program.fields import FieldKey
from energy_ls.program.program import Program

MAX_CALL_DEPTH = 3
MAX_TARGETS = 4


class Sentinel(Enum):
    NULL = "null"
    OBJECT = "some object"
    THIS = "what the current object inherits from a library"
    SCREEN = "which screen is current"
    MEMBERSHIP = "which entities are in the game"
    UNREAD = "whatever source that was not read may change"


Slot = FieldKey | Variable | Sentinel
"""A field, whichever object has it; or a local that holds a collection. An array stands for its elements."""

Token = Value | FieldKey | Sentinel
"""A value that is known: a constant, an enum constant, null, or just "not null"."""


def slot_of(
    program: Program, method_id: MethodId, expression: Expression | None, depth: int = MAX_CALL_DEPTH
) -> Slot | None:
    """The slot that an expression names, seen through locals and getters."""
    match expression and unconverted(expression):
        case FieldAccess(field=field, receiver=receiver):
            return field.key if is_in_project(field.owner) else slot_of(program, method_id, receiver, depth)
        case Element(array=array):
            return slot_of(program, method_id, array, depth)
        case This():
            return Sentinel.THIS
        case Local() as local if not local.type.is_primitive:
            value = program.flow(method_id).value_of(local) if depth else None
            return slot_of(program, method_id, value, depth - 1) or local.variable
        case Call() as call if depth and (returned := returned_expression(program, call)):
            slot = slot_of(program, *returned, depth - 1)
            return None if isinstance(slot, Variable) else slot
        case Call() as call if call.receiver and not isinstance(call, New) and not targets(program, call, 1):
            return slot_of(program, method_id, call.receiver, depth)
    return None


def token_of(program: Program, method_id: MethodId, expression: Expression) -> Token | None:
    match expression := unconverted(expression):
        case Literal():
            return Sentinel.NULL if expression.value is None else expression.value
        case New():
            return Sentinel.OBJECT
        case FieldAccess(field=field) if field.is_static and field.is_final:
            value = constant_value(program, method_id, expression)
            return field.key if value is None and not field.type.is_primitive else value
    return None
