"""Inside one statement: its operations by line, counters on its conditional operands, and timers on its calls."""

import re
from collections.abc import Callable, Iterable
from typing import cast

from energy_ls.ir.declarations import CONSTRUCTOR
from energy_ls.ir.expressions import (
    Binary,
    Call,
    Conditional,
    Convert,
    Expression,
    FieldAccess,
    Intrinsic,
    Literal,
    Local,
    New,
    Node,
    Opaque,
    Unary,
)
from energy_ls.ir.operations import evaluated_children, operations_of, turn_operations
from energy_ls.ir.statements import Block, Body, Case, Declare, ForEach, If, Jump, JumpKind, Loop, Switch
from energy_ls.ir.traversal import find_all, walk
from energy_ls.measure.profiling.plan import FIRST_SITE, OWN_CODE, Plan, PlannedBlock, Routine, Site, SiteKind
from energy_ls.measure.profiling.timed_calls import called_operation, timed_kind
from energy_ls.program.call_kinds import call_operations
from energy_ls.program.program import Program

Insertion = tuple[int, str | Callable[[], str]]
"""Text for an offset. A probe's text is known only once the paths are numbered."""

_FINAL = re.compile(rb"\bfinal\b")
_YIELD = re.compile(rb"yield\b")
_DIAMOND = re.compile(rb"<\s*>")


class Steps:
    """Offsets are the body's. Insertions at one offset keep their order, which is what nests them."""

    def __init__(self, program: Program, body: Body, root: Node, plan: Plan, routine: Routine) -> None:
        outline, place = program.place_of(body.method.id)
        self.number = len(plan.routines)
        self.probe, self.counters = f"$$t{self.number}", f"$$c{self.number}"
        self.text = outline.units[place.unit].text
        self.insertions: list[Insertion] = []
        self.operands: list[int] = []
        self.can_insert = True
        self.has_timers = False
        self._program, self._symbols, self._plan, self._routine = program, program.symbols, plan, routine
        self._lines, self._origin = program.lines(outline.path), outline.places[place.unit].start
        self._uses_radio = any(timed_kind(self._symbols, each) == "radio" for each in find_all(root, Call))
        declared = find_all(body.root, Declare, into_lambdas=True)
        variables = (
            each.variable for each in declared if not _FINAL.search(self.text, each.start, each.variable.start)
        )
        self._never_constant = {*body.parameters, *variables}
        self._never_constant |= {each.variable for each in find_all(body.root, ForEach, into_lambdas=True)}

    def new_block(self, part_of: int | None = None, derived: dict[int, float] | None = None) -> int:
        if part_of is not None and (outer := self._routine.blocks[part_of].part_of) is not None:
            part_of = outer
        self._routine.blocks.append(PlannedBlock({}, part_of, derived or {}))
        return len(self._routine.blocks) - 1

    def note(self, block: int, offset: int, operations: Iterable[str]) -> None:
        line = self._routine.blocks[block].lines.setdefault(self._line(offset), {})
        for operation in operations:
            line[operation] = line.get(operation, 0) + 1

    def statement(self, block: int, statement: Node, expression: Expression) -> None:
        """An expression that stands as a statement, where a call may have no value to pass through a timer."""
        site = self._site(block, expression) if isinstance(expression, Call) else None
        if site:
            self.insertions.append((statement.start, f"{self.probe}.enter({site});"))
        self.add(block, expression, is_value=False)
        if site:
            self.insertions.append((statement.end, f"{self.probe}.enter({OWN_CODE});"))

    def add(self, block: int, node: Node, *, is_value: bool = True) -> None:
        operations = call_operations(self._program, node) if isinstance(node, Call) else operations_of(node)
        if operations or (isinstance(node, Jump) and node.start < node.end):
            self.note(block, self._offset(node), operations)
        match node:
            case Binary(operator="&&" | "||"):
                self.add(block, node.left)
                self._add_right_operand(block, node)
            case Conditional():
                self._add_conditional(block, node)
            case Call():
                self._add_call(block, node, is_value=is_value)
            case Block() if self.can_insert and not self.text.startswith(b"synchronized", node.start):
                self._add_statements(block, node)
            case If() | Loop() | ForEach() | Switch():
                self._add_in_switch_expression(block, node)
            case _:
                for child in evaluated_children(node):
                    self.add(block, child, is_value=isinstance(node, Expression | Declare | Jump))

    def is_implied_yield(self, statement: Node) -> bool:
        """Whether it is the bare value after a case's arrow."""
        is_yield = isinstance(statement, Jump) and statement.kind is JumpKind.YIELD
        return is_yield and not _YIELD.match(self.text, statement.start)

    def _add_call(self, block: int, call: Call, *, is_value: bool) -> None:
        if operation := called_operation(call):
            self.note(block, self._offset(call), [operation])
        site = self._site(block, call) if is_value and not self._takes_type_from_context(call) else None
        if site:
            self.insertions.append((call.start, f"{self.probe}.leave({self.probe}.enter({site}), "))
        for child in call.children():
            self.add(block, child)
        if site:
            self.insertions.append((call.end, ")"))

    def _add_right_operand(self, block: int, node: Binary) -> None:
        """The constant beside the counter keeps what the compiler knows about assignments and patterns."""
        if not self._can_count(node):
            self.add(self.new_block(block, {block: 0.5}), node.right)
            return
        operand, count = self._counted_block(block)
        neutral = "|| true) &&" if node.operator == "&&" else "&& false) ||"
        self.insertions.append((node.right.start, lambda: f"({count()} > 0 {neutral} ("))
        self.add(operand, node.right)
        self.insertions.append((node.right.end, ")"))

    def _add_conditional(self, block: int, node: Conditional) -> None:
        parts = list(walk(node.condition))
        is_negated = any(isinstance(each, Unary) and each.operator == "!" for each in parts)
        binds_when_false = is_negated and any(isinstance(each, Intrinsic) for each in parts)
        if self._can_count(node) and not binds_when_false:
            then, count = self._counted_block(block)
            self.insertions.append((node.condition.start, "("))
            self.add(block, node.condition)
            self.insertions.append((node.condition.end, lambda: f") && ({count()} > 0 || true)"))
        else:
            then = self.new_block(block, {block: 0.5})
            self.add(block, node.condition)
        self.add(then, node.then)
        self.add(self.new_block(block, {block: 1, then: -1}), node.otherwise)

    def _add_in_switch_expression(self, block: int, node: If | Loop | ForEach | Switch) -> None:
        """No path leaves a switch expression, so its branches get plain counters."""
        branches = (
            (node.then, node.otherwise) if isinstance(node, If) else () if isinstance(node, Switch) else (node.body,)
        )
        for child in node.children():
            if isinstance(child, Case):
                if child.body.statements:
                    self._add_case(block, child, len(node.children()) - 1)
            elif child in branches and self.can_insert:
                self._add_branch(block, node, child)
            else:
                self.add(block, child, is_value=not (isinstance(node, Loop) and child in node.step))

    def _add_statements(self, block: int, statements: Block) -> None:
        may_have_left = False
        for statement in statements.statements:
            if may_have_left and statement.start < statement.end:
                block = self._count_before(block, statement)
            self.add(block, statement)
            # A jump within a declaration ends there, and a counter could not stand between its variables.
            may_have_left = not isinstance(statement, Declare) and bool(find_all(statement, Jump))

    def _count_before(self, block: int, statement: Node) -> int:
        inner, count = self._counted_block(block)
        self.insertions.append((statement.start, lambda: f"{count()};"))
        return inner

    def _add_branch(self, block: int, parent: Node, branch: Node) -> None:
        self.insertions.append((branch.start, "{"))
        inner = self._count_before(block, branch)
        self.note(inner, parent.start, turn_operations(parent) if isinstance(parent, Loop | ForEach) else ())
        self.add(inner, branch)
        self.insertions.append((branch.end, "}"))

    def _add_case(self, block: int, case: Case, cases: int) -> None:
        if not self.can_insert:
            self.add(self.new_block(block, {block: 1 / cases}), case.body)
            return
        inner, count = self._counted_block(block)
        first, last = case.body.statements[0], case.body.statements[-1]
        is_bare_value = self.is_implied_yield(first)
        has_arrow = is_bare_value or last.start == last.end
        opening = "{" * has_arrow
        self.insertions.append((first.start, lambda: f"{opening}{count()}; {'yield ' * is_bare_value}"))
        self.note(inner, first.start, ())
        self.add(inner, case.body)
        if has_arrow:
            self.insertions.append((first.end, "}"))

    def _counted_block(self, part_of: int) -> tuple[int, Callable[[], str]]:
        """Its counter comes after those of the paths."""
        block, position = self.new_block(part_of), len(self.operands)
        self.operands.append(block)
        return block, lambda: f"++{self.counters}[{self._routine.size - len(self.operands) + position}]"

    def _can_count(self, node: Expression) -> bool:
        """A counter would make a constant expression an ordinary one, which changes typing and reachability."""
        return self.can_insert and not all(map(self._may_be_constant, walk(node)))

    def _may_be_constant(self, node: Node) -> bool:
        match node:
            case Local():
                return node.variable not in self._never_constant
            case FieldAccess():
                return node.field.is_final
        is_implied = node.start == node.end
        return is_implied or isinstance(node, Literal | Binary | Unary | Conditional | Convert | Opaque)

    def _takes_type_from_context(self, call: Call) -> bool:
        if isinstance(call, New):
            return bool(_DIAMOND.search(self.text, call.start, call.end))
        return bool(call.target and call.target.type_parameters)

    def _site(self, block: int, call: Call) -> int | None:
        kind = timed_kind(self._symbols, call) if self.can_insert else None
        if kind is None or (call.name == CONSTRUCTOR and not isinstance(call, New)):
            return None
        if kind == "stream":
            kind = "radio" if self._uses_radio else "device"
        line, operation = self._line(self._offset(call)), called_operation(call) or call.name
        self.note(block, self._offset(call), ())
        self._plan.sites.append(Site(self.number, block, line, operation, cast(SiteKind, kind)))
        self.has_timers = True
        return FIRST_SITE + len(self._plan.sites) - 1

    def _offset(self, node: Node) -> int:
        """A call in a chain belongs to the line of its name."""
        if isinstance(node, Call) and node.receiver:
            return max(self.text.find(node.name.encode(), node.receiver.end, node.end), node.start)
        return node.start

    def _line(self, offset: int) -> int:
        return self._lines.line_of(self._origin + offset) + 1
