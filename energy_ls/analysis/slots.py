"""What an expression reads that lasts from one frame to the next."""

from enum import Enum
from typing import NamedTuple

from energy_ls.analysis.constants import Value, constant_value
from energy_ls.core.recall import stored_query
from energy_ls.flow.method_flow import MethodFlow
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import (
    Assign,
    Binary,
    Call,
    Element,
    Expression,
    FieldAccess,
    Literal,
    Local,
    New,
    Node,
    Opaque,
    This,
    Variable,
    unconverted,
)
from energy_ls.ir.statements import Declare, Loop
from energy_ls.ir.traversal import walk
from energy_ls.ir.types import FLOAT, is_in_project
from energy_ls.library.facts import LIBRARY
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


class Reading(NamedTuple):
    slots: frozenset[Slot] = frozenset()
    is_occasional: bool = False
    """It reads an input event or chance."""
    is_gradual: bool = False
    """It reads the frame time."""
    has_clock: bool = False
    is_unsure: bool = False
    library_calls: frozenset[str] = frozenset()

    def __or__(self, other: "Reading") -> "Reading":
        return Reading(*(mine | theirs for mine, theirs in zip(self, other, strict=True)))  # type: ignore[operator]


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


def reading_of(program: Program, method_id: MethodId, root: Node, depth: int = MAX_CALL_DEPTH) -> Reading:
    """All that a node reads, through the locals that it uses and the methods that it calls."""
    reading, pending, seen = Reading(), [root], {root}
    slots: set[Slot] = set()
    while pending:
        for node in walk(pending.pop()):
            if isinstance(node, FieldAccess) and is_in_project(node.field.owner):
                slots.add(node.field.key)
            elif isinstance(node, Local):
                definitions = program.flow(method_id).definitions(node)
                values = [each.value for each in definitions if isinstance(each, Declare | Assign) and each.value]
                pending += [value for value in values if value not in seen]
                seen.update(values)
                slots.update(() if node.type.is_primitive else (node.variable,))
                reading |= Reading(is_gradual=node.type == FLOAT and node.variable in definitions)
            elif isinstance(node, Call):
                reading |= _call_reading(program, node, depth)
            elif isinstance(node, Opaque):
                reading |= Reading(is_unsure=True)
            elif isinstance(node, Binary) and node.operator == "%":
                reading |= Reading(is_occasional=not _counts_turns(program.flow(method_id), node.left))
    return reading | Reading(frozenset(slots))


def _counts_turns(flow: MethodFlow, value: Expression) -> bool:
    """`(row + column) % 2` picks some turns of a loop on every frame; `ticks % 60` picks some frames."""
    loops = (each for each, _ in flow.ancestors(value) if isinstance(each, Loop))
    counters = {each.variable for loop in loops for each in loop.setup if isinstance(each, Declare)}
    return all(
        isinstance(each, Binary | Literal) or (isinstance(each, Local) and each.variable in counters)
        for each in walk(value)
    )


def _call_reading(program: Program, call: Call, depth: int) -> Reading:
    frames = LIBRARY.frames
    if called := targets(program, call, MAX_TARGETS + 1):
        if not depth or len(called) > MAX_TARGETS:
            return Reading(is_unsure=True)
        reading = Reading()
        for target in () if isinstance(call, New) else called:
            reading |= _method_reading(program, target, depth - 1)
        return reading
    return Reading(
        frozenset({Sentinel.THIS} if isinstance(call.receiver, This) else ()),
        is_occasional=frames.input_events.covers_call(program.symbols, call)
        or frames.chance.covers_call(program.symbols, call),
        is_gradual=frames.frame_time.covers_call(program.symbols, call),
        has_clock=frames.clocks.covers_call(program.symbols, call),
        is_unsure=call.target is None or is_in_project(call.target.owner),
        library_calls=frozenset({call.name}),
    )


@stored_query
def _method_reading(program: Program, method_id: MethodId, depth: int) -> Reading:
    body = program.body(method_id)
    if body is None:
        return Reading(is_unsure=True)
    reading = reading_of(program, method_id, body.root, depth)
    slots = frozenset(each for each in reading.slots if not isinstance(each, Variable))
    return reading._replace(slots=slots, is_unsure=reading.is_unsure or body.broken)
