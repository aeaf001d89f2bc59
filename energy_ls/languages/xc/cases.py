"""Lowers `switch` and `select`, which share the syntax of their cases."""

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from energy_ls.core.spans import Span
from energy_ls.ir.concurrency import InterfaceEvent, Select, SelectCase
from energy_ls.ir.expressions import Expression, Intrinsic, StatementValue
from energy_ls.ir.statements import Block, Case, Declare, Evaluate, Jump, JumpKind, Loop, Statement, Switch
from energy_ls.languages.xc.c_types import UNKNOWN
from energy_ls.languages.xc.calls import INTERFACE_OPERATIONS
from energy_ls.languages.xc.communication import declare_received, lower_resource, lower_transfer
from energy_ls.languages.xc.declarators import declared_by
from energy_ls.languages.xc.loops import loop_header
from energy_ls.languages.xc.operators import implied
from energy_ls.languages.xc.places import declare_local
from energy_ls.languages.xc.scope import Scope
from energy_ls.languages.xc.syntax import parts_of, text_of


class _Arm(NamedTuple):
    heading: Node
    statements: list[Node]

    def span(self, scope: Scope) -> tuple[int, int]:
        end = self.statements[-1].end_byte if self.statements else _heading_end(self.heading)
        return scope.map.span(self.heading.start_byte, end)


def lower_switch(scope: Scope, node: Node) -> Sequence[Statement]:
    subject = scope.part(node, "condition").node
    with scope.block():
        before, arms = _arms(node.child_by_field_name("body"))
        for declaration in before:
            scope.statements(declaration)  # It declares names, but never runs.
        cases = []
        for arm in arms:
            labels = [scope.expression(each).node for each in arm.heading.children_by_field_name("value")]
            body, is_entered = _body(scope, arm, []), _has_inner_labels(arm)
            cases.append(Case(*arm.span(scope), labels, not labels, None, body, has_inner_labels=is_entered))
    return (Switch(*scope.span(node), subject, cases),)


def lower_select(scope: Scope, node: Node) -> Sequence[Statement]:
    """`node` is a `select` statement, or the definition of a select function."""
    body = node.child_by_field_name("body")
    start, end = scope.span(node if node.type == "select_statement" else body or node)
    before, arms = _arms(body)
    enabling: list[Expression] = []
    with scope.block():
        stray = [each for statement in before for each in scope.statements(statement)]
        cases = [_select_case(scope, arm, enabling) for arm in arms]
    if node.type == "select_statement" and not any(case.is_default for case in cases):
        enabling.append(implied(start, "wait.select"))
    return *stray, Select(start, end, Intrinsic(start, start, UNKNOWN.ir, "select", enabling), cases)


def statements_of_case(heading: Node) -> list[Node]:
    after = _heading_end(heading)
    return [each for each in heading.named_children if each.start_byte >= after]


def _arms(body: Node | None) -> tuple[list[Node], list[_Arm]]:
    """What stands before the first case, and the cases. The parser nests one behind an attribute in the last."""
    before: list[Node] = []
    arms: list[_Arm] = []
    pending = body.named_children[::-1] if body else []
    while pending:
        node = pending.pop()
        inner = node.named_children[-1] if node.type == "attributed_statement" else node
        if inner.type == "case_statement":
            arms.append(_Arm(inner, []))
            pending += statements_of_case(inner)[::-1]
        else:
            (arms[-1].statements if arms else before).append(node)
    return before, arms


def _has_inner_labels(arm: _Arm) -> bool:
    pending = list(arm.statements)
    while pending:
        node = pending.pop()
        if node.type == "case_statement":
            return True
        if node.type.endswith(("_statement", "_clause")) and node.type not in ("switch_statement", "select_statement"):
            pending += node.named_children
    return False


def _heading_end(heading: Node) -> int:
    return next((child.end_byte for child in heading.children if child.type in (":", ";")), heading.end_byte)


def _body(scope: Scope, arm: _Arm, first: list[Statement]) -> Block:
    statements = [*first, *(each for node in arm.statements for each in scope.statements(node))]
    start, end = arm.span(scope)
    return Block(start if first else statements[0].start if statements else end, end, statements)


def _select_case(scope: Scope, arm: _Arm, enabling: list[Expression]) -> SelectCase:
    heading, (start, end) = arm.heading, arm.span(scope)
    event = heading.child_by_field_name("value")
    with scope.block():
        if event is not None:
            enabling.append(_enabled(scope, heading, heading.children_by_field_name("replicator")))
        for replicator in heading.children_by_field_name("replicator"):
            for declaration in replicator.children_by_field_name("initializer"):
                for name, declared, *_ in declared_by(scope, declaration):
                    declare_local(scope, name or declaration, declared)
        body = _body(scope, arm, _event(scope, event) if event else [])
    if not arm.statements and heading.children[-1].type == ";":
        body.statements = [*body.statements, Jump(end, end, JumpKind.BREAK)]
    return SelectCase(start, end, (), event is None, None, body, Span(*scope.span(event or heading.children[0])))


def _enabled(scope: Scope, heading: Node, replicators: list[Node]) -> Expression:
    """Each time that the select runs, every case tests its guard and enables its event."""
    start, _ = scope.span(heading)
    if not replicators:
        guards = [scope.expression(each).node for each in heading.children_by_field_name("guard")]
        return Intrinsic(
            start, start, UNKNOWN.ir, "select.enable", [*guards, *(implied(start, "branch") for _ in guards)]
        )
    span = scope.span(replicators[0])
    with scope.block():
        setup, condition, step = loop_header(scope, replicators[0])
        body = Evaluate(span[1], span[1], _enabled(scope, heading, replicators[1:]))
    return StatementValue(*span, UNKNOWN.ir, Loop(*span, setup, condition, body, step))


def _event(scope: Scope, event: Node) -> list[Statement]:
    span = scope.span(event)
    if event.type in ("input", "output"):
        return lower_transfer(scope, event, waits=False)
    if event.type == "slave_event":
        body = event.child_by_field_name("body") or event.children[0]
        return list(scope.statements(body)) if body.type == "compound_statement" else _event(scope, body)
    callee = event.child_by_field_name("function")
    if event.type != "interface_event" and (callee is None or callee.type != "field_expression"):
        return [Evaluate(*span, scope.expression(event).node)]
    declarations: list[Statement] = []
    served = event.child_by_field_name("interface") or (callee or event).children[0]
    receiver = lower_resource(scope, served, declarations).node
    arguments = parts_of(event.child_by_field_name("parameters"))
    received = list(arguments)
    for result in event.children_by_field_name("result"):
        listed = result.child_by_field_name("type")
        received += parts_of(listed) if listed and listed.type == "return_types" else [result]
    method = text_of(event.child_by_field_name("name") or (callee or event).child_by_field_name("field"))
    declared = [declare_received(scope, each, method if each in arguments else "") for each in received]
    variables = [next((each.variable for each in own if isinstance(each, Declare)), None) for own in declared]
    operands = (receiver, *(implied(span[1], each) for each in INTERFACE_OPERATIONS))
    answered = InterfaceEvent(*span, UNKNOWN.ir, "call.interface", operands, method, variables)
    return [*declarations, *(each for own in declared for each in own), Evaluate(*span, answered)]
