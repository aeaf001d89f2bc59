"""Turns the plainest busy waits into waits that block."""

from energy_ls.core.edits import Fix
from energy_ls.cost.algebra.unknowns import is_pointer
from energy_ls.firmware.polling import BusyWait
from energy_ls.ir.c_nodes import BuiltIn, VolatileElement
from energy_ls.ir.concurrency import InterfaceEvent, Select, SelectCase, Transfer, port_width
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
    Node,
    Unary,
    Variable,
    unconverted,
)
from energy_ls.ir.statements import Block, Declare, Evaluate, Jump, JumpKind, Loop, Statement
from energy_ls.ir.traversal import find_all, walk
from energy_ls.languages.toolchain import Wait
from energy_ls.library.facts import LIBRARY
from energy_ls.program.program import Program
from energy_ls.program.xc_target import firmware_editor


def blocking_fix(program: Program, method_id: MethodId, wait: BusyWait) -> Fix | None:
    loop, poll = wait
    if loop.setup or loop.step:
        return None
    match _statements(loop.body):
        case [Select() as select] if select is poll:
            return _without_default(program, method_id, loop, select)
        case [Evaluate(expression=Assign(target=Local() as target, value=Transfer() as read)) as only] if read is poll:
            return _with_condition(program, method_id, loop, only, read, target.variable)
    return None


def _without_default(program: Program, method_id: MethodId, loop: Loop, select: Select) -> Fix | None:
    """Nothing may be tested between two events that could change meanwhile: not by the loop, nor by a guard."""
    default = next(case for case in select.cases if case.is_default)
    if not all(isinstance(each, Jump) and each.kind is JumpKind.BREAK for each in _statements(default.body)):
        return None
    tested = [select.subject, *([loop.condition] if loop.condition else [])]
    cases = [case for case in select.cases if isinstance(case, SelectCase) and case is not default]
    if not cases or not all(map(_is_own_state, tested)) or not all(map(_has_plain_event, cases)):
        return None
    # `do { select {…} } while (0)` is a single look, and a test that fails at first makes any `do` loop one.
    if not loop.tests_first and not isinstance(loop.condition, Literal):
        return None
    place = program.locate(method_id, default)
    edits = firmware_editor(program, place.path).remove_default(place)
    return Fix("remove the empty default", tuple(edits)) if edits else None


def _with_condition(
    program: Program, method_id: MethodId, loop: Loop, statement: Statement, read: Transfer, value: Variable
) -> Fix | None:
    resource, is_timer = read.operands[0], read.operation == "timer.read"
    is_written_out = loop.start < statement.start <= resource.start and resource.end < statement.end
    if loop.condition is None or not is_written_out or read.stamp:
        return None
    test = unconverted(loop.condition)
    until = _time_awaited(program, method_id, test, value) if is_timer else _pins_awaited(test, value, resource)
    if until is None or (loop.tests_first and _is_before_else(program, method_id, loop)):
        return None
    whole, inner, source = (program.locate(method_id, each) for each in (loop, statement, resource))
    wait = Wait(source, value.name, *until)
    edits = firmware_editor(program, whole.path).block_on_input(whole, inner, wait, tests_first=loop.tests_first)
    caveat = f"{wait.condition} allows for the timer's wrapping round, which the comparison did not" if is_timer else ""
    return Fix(f"wait with when {wait.condition}", tuple(edits), safe=not is_timer, caveat=caveat) if edits else None


def _pins_awaited(test: Expression, value: Variable, port: Expression) -> tuple[str, bytes] | None:
    """The pins are compared with as many bits as the port has, and the variable has to hold them all."""
    match test:
        case Unary(operator="!") if _is(test.operand, value):
            goes_on_if_equal, level = True, 0
        case Binary(operator="==" | "!=", right=Literal(value=int(level))) if _is(test.left, value):
            goes_on_if_equal = test.operator == "=="
        case _ if _is(test, value):
            goes_on_if_equal, level = False, 0
        case _:
            return None
    pins = port_width(port.type, "pins")
    holds_all = value.type.name == "int" or (pins or 32) < 8
    if not holds_all or not 0 <= level < 1 << min(pins or 1, 31):
        return None
    return LIBRARY.xcore.pins_differ if goes_on_if_equal else LIBRARY.xcore.pins_equal, b"%d" % level


def _time_awaited(program: Program, method_id: MethodId, test: Expression, now: Variable) -> tuple[str, bytes] | None:
    if not (isinstance(test, Binary) and test.operator in ("<", "<=") and _is(test.left, now)):
        return None
    is_steady = _is_own_state(test.right) and all(each.variable is not now for each in find_all(test.right, Local))
    is_written_out = test.left.end <= test.right.start
    return (
        (LIBRARY.xcore.timed_wait, program.source_of(method_id, test.right)) if is_steady and is_written_out else None
    )


def _is(expression: Expression, variable: Variable) -> bool:
    return isinstance(named := unconverted(expression), Local) and named.variable is variable


def _is_own_state(code: Node) -> bool:
    """Whether it reads only locals, their elements and constants."""
    return not any(map(_may_change_elsewhere, walk(code)))


def _may_change_elsewhere(node: Node) -> bool:
    match node:
        case FieldAccess():
            return not node.field.is_final and (node.receiver is None or is_pointer(node.receiver.type))
        case Element():
            return isinstance(node, VolatileElement) or not node.array.type.dimensions
    return isinstance(node, Assign | Call | BuiltIn | Transfer) or (isinstance(node, Unary) and node.operator == "*")


def _has_plain_event(case: SelectCase) -> bool:
    """A select function has guards of its own, and a condition is worked out anew each time that the select runs."""
    event = next((each for each in case.body.statements if not isinstance(each, Declare)), case.body)
    found = next((each for each in walk(event) if isinstance(each, Transfer | InterfaceEvent | Call)), None)
    return isinstance(found, InterfaceEvent) or (
        isinstance(found, Transfer) and all(map(_is_own_state, found.operands[1:]))
    )


def _is_before_else(program: Program, method_id: MethodId, loop: Loop) -> bool:
    """An `if` in place of a loop with no braces round it could take an `else` that is another's."""
    parent = next((parent for parent, _ in program.flow(method_id).ancestors(loop)), None)
    return not isinstance(parent, Block) or parent.end == loop.end


def _statements(body: Statement) -> list[Statement]:
    return [each for part in body.statements for each in _statements(part)] if type(body) is Block else [body]
