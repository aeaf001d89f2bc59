"""Puts the one expression of a thin method in place of its call."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from posixpath import dirname

from energy_ls.ir.declarations import Field, MethodId
from energy_ls.ir.expressions import (
    Binary,
    Call,
    Convert,
    Expression,
    FieldAccess,
    Lambda,
    Literal,
    Local,
    This,
    Unary,
    is_implied_conversion,
)
from energy_ls.ir.statements import Declare, Evaluate, Loop
from energy_ls.ir.traversal import walk
from energy_ls.java.editing import JavaEditor
from energy_ls.program.call_graph import returned_expression
from energy_ls.program.call_kinds import call_operations
from energy_ls.refactor.candidate import Candidate, Cursor, substituted
from energy_ls.refactor.constancy import may_be_constant
from energy_ls.symbols.members import find_field

_MAX_NODES = 12


def inline_method(cursor: Cursor) -> Iterator[Candidate]:
    call = next((each for each in cursor.path if isinstance(each, Call)), None)
    returned = returned_expression(cursor.program, call) if call else None
    if call and returned and _is_plain_call(cursor, call, returned[0]) and (text := _inlined(cursor, call, *returned)):
        saved = Counter(call_operations(cursor.program, call, cursor.program.model("java")))
        yield Candidate(f"Inline {call.name}()", "call", saved, partial(_write, cursor, call, text))


def _is_plain_call(cursor: Cursor, call: Call, callee: MethodId) -> bool:
    """Its arguments can be evaluated any number of times and in any order, and nothing is locked or loaded."""
    target = call.target
    if target is None or target.id != callee or not target.modifiers.isdisjoint(("synchronized", "variadic")):
        return False
    is_own = target.owner == cursor.flow.body.method.owner
    has_plain_receiver = isinstance(call.receiver, Local) or (is_own and isinstance(call.receiver, This | None))
    arguments = zip(call.arguments, target.parameters, strict=True)
    return (
        has_plain_receiver
        and not _may_be_a_statement(cursor, call)
        and all(isinstance(each, Local) and each.type == parameter for each, parameter in arguments)
    )


def _may_be_a_statement(cursor: Cursor, call: Call) -> bool:
    """Where its value is dropped, a call compiles and a plain expression does not."""
    parent = cursor.flow.parents[call]
    around = (each for each, _ in cursor.flow.ancestors(call))
    return (
        isinstance(parent, Evaluate)
        or (isinstance(parent, Loop) and call in parent.step)
        or any(isinstance(each, Lambda) and each.body.start == call.start and each.end == call.end for each in around)
    )


def _inlined(cursor: Cursor, call: Call, callee: MethodId, value: Expression) -> bytes | None:
    inside = Cursor(cursor.program, callee, [])
    nodes, parameters = list(walk(value)), list(inside.flow.body.parameters)
    is_widened = is_implied_conversion(value)
    if len(nodes) > _MAX_NODES or is_widened or value.type != call.type or not all(map(_is_plain, nodes)):
        return None
    fields = [each for each in nodes if isinstance(each, FieldAccess)]
    # A call on null throws, so the expression must too: by reading a field whatever else happens.
    reads_receiver = bool(fields) and not any(
        isinstance(each, Binary) and each.operator in ("&&", "||") for each in nodes
    )
    used = [each for each in nodes if isinstance(each, Local)]
    if sum(isinstance(each, This) for each in nodes) != len(fields):
        return None
    if (isinstance(call.receiver, Local) and not reads_receiver) or not (fields or used):
        return None
    if not all(_is_visible(cursor, call, each.field) for each in fields) or any(
        each.variable not in parameters for each in used
    ):
        return None
    if not fields and all(may_be_constant(cursor, call.arguments[parameters.index(each.variable)]) for each in used):
        return None
    prefix = cursor.source(call.receiver) + b"." if isinstance(call.receiver, Local) else b"this."
    replacements = [
        *((each, prefix + each.field.name.encode()) for each in fields),
        *((each, cursor.source(call.arguments[parameters.index(each.variable)])) for each in used),
    ]
    text = substituted(inside.source(value), value.start, replacements)
    needs_no_brackets = isinstance(value, FieldAccess | Local) or isinstance(cursor.flow.parents[call], Declare)
    return None if b"\n" in text or b"\r" in text else text if needs_no_brackets else b"(%s)" % text


def _is_plain(node: object) -> bool:
    if isinstance(node, FieldAccess):
        return isinstance(node.receiver, This) and not (node.field.is_final and node.field.initialiser)
    if isinstance(node, Binary | Unary | Convert | Literal):
        return node.type.is_primitive
    return isinstance(node, Local | This)


def _is_visible(cursor: Cursor, call: Call, field: Field) -> bool:
    program, symbols = cursor.program, cursor.program.symbols
    found = find_field(symbols, call.owner, field.name)
    declared, path = symbols.declaration(field.owner), program.locate_name(cursor.method).path
    if found is None or found.key != field.key or declared is None:
        return False
    if "private" in field.modifiers:
        is_through_variable = call.receiver is not None and call.receiver.type.is_variable
        return field.owner == call.owner.name == cursor.flow.body.method.owner and not is_through_variable
    return "public" in field.modifiers or dirname(declared.path) == dirname(path)


def _write(cursor: Cursor, call: Call, text: bytes, editor: JavaEditor) -> None:
    editor.replace(cursor.at(call), text)
