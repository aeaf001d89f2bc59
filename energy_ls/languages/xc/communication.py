"""Lowers input and output on channels, ports and timers."""

from tree_sitter import Node

from energy_ls.ir.c_nodes import Received
from energy_ls.ir.concurrency import Transfer
from energy_ls.ir.expressions import Assign, Expression, Opaque
from energy_ls.ir.statements import Declare, Evaluate, Statement
from energy_ls.languages.xc.c_types import UNKNOWN, CType, Kind
from energy_ls.languages.xc.declarators import only_declared, size_of
from energy_ls.languages.xc.operators import implied, is_scalar, unknown_value
from energy_ls.languages.xc.places import address_of, declare_local, local, overwritten, symbolic_constant
from energy_ls.languages.xc.scope import Scope, Typed
from energy_ls.languages.xc.syntax import parts_of, text_of

_TRANSFERS = {"channel": "channel.word", "port": "port.transfer", "timer": "timer.read"}


def lower_transfer(scope: Scope, node: Node, *, waits: bool = True) -> list[Statement]:
    """An input or an output. As the event of a `select` case it is ready, and waits no more."""
    (start, end), declarations = scope.span(node), list[Statement]()
    resource = lower_resource(scope, node.child_by_field_name("resource") or node.children[0], declarations)
    medium = _medium(resource.type, node)
    operands = [resource.node, *_conditions(scope, node)]
    when = node.child_by_field_name("condition")
    condition = text_of(when.child_by_field_name("function")) if when else ""
    until = operands[1] if node.child_by_field_name("time") or condition == "timerafter" else None
    if node.type == "output":
        target, moved = None, scope.part(node, "value")
        operands.append(moved.node)
    else:
        target = _target(scope, node.child_by_field_name("target"), declarations)
        moved = target or resource
    operands += _terms(scope, node, medium, resource.type, moved.type, waits=waits)
    if stamp := _target(scope, node.child_by_field_name("timestamp"), declarations):
        operands.append(overwritten(stamp, implied(end, "instruction")))
    if node.child_by_field_name("shift") and target is None:
        operands.append(overwritten(moved))
    if target and not is_scalar(target.type):
        operands.append(address_of(scope, (target.node.start, target.node.end), target))
        target = None
    result, is_output = moved.type.ir if target else UNKNOWN.ir, node.type == "output"
    details = is_output, _words(scope, moved.type), condition, until, stamp.node if stamp else None
    transfer: Expression = Transfer(start, end, result, _TRANSFERS[medium], operands, *details)
    if target:
        transfer = Assign(start, end, target.type.ir, target.node, None, transfer)
    return [*declarations, Evaluate(start, end, transfer)]


def lower_resource(scope: Scope, node: Node, declarations: list[Statement]) -> Typed:
    """`c[int i]` stands for whichever of an array is ready, and declares its index."""
    if node.type != "indexed_resource":
        return scope.expression(node)
    array = scope.part(node, "argument")
    if index := node.child_by_field_name("index"):
        declarations += declare_received(scope, index)
    return Typed(Opaque(*scope.span(node), array.type.inner.ir, "", (array.node,)), array.type.inner)


def declare_received(scope: Scope, node: Node, method: str = "") -> list[Statement]:
    """Declare a variable whose value comes from another task: with `method`, as an argument of that."""
    name, declared, *_ = only_declared(scope, node)
    if name is None:
        return []
    variable = declare_local(scope, name, declared).variable
    at, value = variable.end, unknown_value(variable.end, declared)
    if method and variable.type.is_primitive:
        most = symbolic_constant(scope, f"{method}.{variable.name}", variable.type)
        value = Received(at, at, declared.ir, "", most=most)
    return [Declare(at, at, variable, value)]


def _target(scope: Scope, node: Node | None, declarations: list[Statement]) -> Typed | None:
    if node is None or node.type == "discard":
        return None
    if node.type != "input_declaration":
        return scope.expression(node)
    name, declared, *_ = only_declared(scope, node)
    found = declare_local(scope, name or node, declared)
    declarations.append(Declare(found.variable.end, found.variable.end, found.variable, None))
    return local(scope, scope.span(node), found)


def _conditions(scope: Scope, node: Node) -> list[Expression]:
    found: list[Expression] = []
    if node.child_by_field_name("time"):
        time = scope.part(node, "time").node
        found += time, implied(time.end, "instruction")
    if condition := node.child_by_field_name("condition"):
        found += (scope.expression(each).node for each in parts_of(condition.child_by_field_name("arguments")))
        found.append(implied(scope.span(condition)[1], "resource.condition"))
    return found


def _terms(scope: Scope, node: Node, medium: str, resource: CType, moved: CType, *, waits: bool) -> list[Expression]:
    _, end = scope.span(node)
    # Reading a timer with no condition returns at once.
    is_prompt = not waits or (medium == "timer" and node.child_by_field_name("condition") is None)
    terms = [] if is_prompt else [implied(end, f"wait.{medium}")]
    if medium != "channel":
        return terms
    words = _words(scope, moved)
    if words > 1:
        terms.append(implied(end, "channel.word", words - 1))
    if "streaming" not in resource.qualifiers:
        terms.append(implied(end, "channel.handshake"))
    return [*terms, implied(end, "traffic.channel", words)] if node.type == "output" else terms


def _words(scope: Scope, moved: CType) -> int:
    return -(-(size_of(scope, moved) or 4) // 4)


def _medium(resource: CType, node: Node) -> str:
    """Where an absent header hides the type, the statement's form tells it."""
    if resource.kind is Kind.RESOURCE and resource.ir.name in ("port", "timer"):
        return resource.ir.name
    if text_of(node.child_by_field_name("condition")).startswith("timerafter"):
        return "timer"
    is_port_only = any(node.child_by_field_name(each) for each in ("condition", "time", "timestamp", "shift"))
    return "port" if is_port_only else "channel"
