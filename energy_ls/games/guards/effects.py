"""The writes that are certain to happen."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, islice
from operator import attrgetter
from typing import NamedTuple

from energy_ls.analysis.slots import (
    MAX_CALL_DEPTH,
    MAX_TARGETS,
    Reading,
    Sentinel,
    Slot,
    Token,
    reading_of,
    slot_of,
    token_of,
)
from energy_ls.core.queries import query
from energy_ls.core.recall import stored_query
from energy_ls.core.spans import contains
from energy_ls.flow.conditions import Holds, conditions_at, may_jump_out, may_return
from energy_ls.flow.method_flow import MethodFlow
from energy_ls.games.screens import ScreenKind, is_switched_to, screen_kind
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import (
    Assign,
    Binary,
    Call,
    Conditional,
    Expression,
    Literal,
    Local,
    New,
    Node,
    This,
    Unary,
    Variable,
)
from energy_ls.ir.statements import Block, Case, ForEach, If, Jump, Loop, Switch, Try
from energy_ls.ir.types import NULL, VOID, is_in_project
from energy_ls.library.facts import LIBRARY, LIFE_CYCLE, NAMING, OBJECTS
from energy_ls.program.call_graph import targets
from energy_ls.program.program import Program
from energy_ls.program.unread import may_run_unread

_WITHOUT_WRITES = (Local, Literal, This)


class Write(NamedTuple):
    """`how` is "=" for an assignment, the operator of an update, or the name of a library method."""

    at: int
    slot: Slot
    how: str
    value: Token | None = None
    is_gradual: bool = False
    is_occasional: bool = False


def writes_through(program: Program, method_id: MethodId, node: Node) -> list[Write]:
    """The writes on every path through a node, in the order of their position."""
    finder = _Finder(program, method_id, MAX_CALL_DEPTH)
    found = finder.certain(node)
    flow, goes_on = program.flow(method_id), True
    for parent, child in flow.ancestors(node):
        if isinstance(parent, Block):
            block, position = _block_writes(program, method_id, flow.blocks[parent]), flow.position_of(child)
            found += block.before(position)
            found += block.after(position) if goes_on else ()
            goes_on = goes_on and not isinstance(child, Jump) and block.last_return <= position
        elif isinstance(parent, If | Conditional | Loop) and parent.condition and child is not parent.condition:
            found += finder.certain(parent.condition)
        elif isinstance(parent, Try) and parent.cleanup and child is not parent.cleanup:
            found += finder.certain(parent.cleanup)
        elif isinstance(parent, Expression):
            found += (write for other in parent.children() if other is not child for write in finder.certain(other))
            found += finder.own(parent)
    end = _end_of_guarded_code(flow, node)
    related = (each for each in found if each.at <= end or each.slot is not Sentinel.MEMBERSHIP)
    return sorted(related, key=attrgetter("at"))


def write_of(program: Program, method_id: MethodId, assignment: Assign) -> Write | None:
    target, how, value = assignment.target, assignment.operator or "=", assignment.value
    slot = None if isinstance(target, Local) else slot_of(program, method_id, target)
    if slot is None:
        return None
    if (
        how == "="
        and isinstance(value, Call)
        and value.name in LIBRARY.frames.clamps
        and not is_in_project(value.owner.name)
    ):
        value = next((each for each in value.arguments if isinstance(each, Binary)), value)
    if (
        how == "="
        and isinstance(value, Binary)
        and value.operator in "+-"
        and slot_of(program, method_id, value.left) == slot
    ):
        how, value = value.operator, value.right
    token = token_of(program, method_id, value)
    # Following calls for every assignment would lower half the program; the library calls in plain sight do.
    reading = reading_of(program, method_id, value, 0) if token is None and value.type.is_primitive else Reading()
    return Write(assignment.end, slot, how, token, reading.is_gradual and how != "=", reading.is_occasional)


def _end_of_guarded_code(flow: MethodFlow, node: Node) -> int:
    """A removal past this point happens whatever the guards say, so it tells nothing about them."""
    guards = [parent for parent, _ in flow.ancestors(node) if isinstance(parent, If | Switch | Loop | ForEach)]
    tests = (each.expression for each in conditions_at(flow, node) if isinstance(each, Holds))
    return guards[-1].end if guards and all(contains(guards[-1], each) for each in tests) else flow.body.root.end


class _BlockWrites(NamedTuple):
    """Those of each statement of a block, end to end."""

    writes: Sequence[Write] = ()
    offsets: Sequence[int] = (0,)
    """Where each statement's start, and where the last one's end."""
    exits: Sequence[int] = ()
    """The positions of the statements that may jump out."""
    compared_at_exits: Sequence[frozenset[Slot]] = ()
    last_return: int = -1

    def before(self, position: int) -> Sequence[Write]:
        return self.writes[: self.offsets[position]]

    def after(self, position: int) -> list[Write]:
        """Past a statement that may jump out, only writes to what its condition compares still count."""
        found: list[Write] = []
        start, counting = self.offsets[position + 1], None
        for index in range(bisect_right(self.exits, position), len(self.exits) + 1):
            is_last = index == len(self.exits)
            end = self.offsets[-1 if is_last else self.exits[index] + 1]
            stretch = self.writes[start:end]
            found += stretch if counting is None else (each for each in stretch if each.slot in counting)
            compared = frozenset() if is_last else self.compared_at_exits[index]
            start, counting = end, compared if counting is None else counting & compared
            if not counting:
                break
        return found


@query
def _block_writes(program: Program, method_id: MethodId, ordinal: int) -> _BlockWrites:
    block = next(islice(program.flow(method_id).blocks, ordinal, None), None) if program.body(method_id) else None
    if block is None:
        return _BlockWrites()
    finder, statements = _Finder(program, method_id, MAX_CALL_DEPTH), block.statements
    each_statement = [finder.certain(each) for each in statements]
    exits = [position for position, each in enumerate(statements) if may_jump_out(each)]
    return _BlockWrites(
        [write for writes in each_statement for write in writes],
        [0, *accumulate(map(len, each_statement))],
        exits,
        [finder.compared_by(statements[each]) for each in exits],
        max((each for each in exits if may_return(statements[each])), default=-1),
    )


@stored_query
def _method_writes(program: Program, method_id: MethodId, depth: int) -> tuple[Write, ...]:
    body = program.body(method_id)
    found = _Finder(program, method_id, depth).certain(body.root) if body else ()
    return tuple(dict.fromkeys(each._replace(at=0) for each in found if not isinstance(each.slot, Variable)))


class _Finder:
    def __init__(self, program: Program, method_id: MethodId, depth: int) -> None:
        self._program = program
        self._method_id = method_id
        self._depth = depth

    def certain(self, node: Node | None) -> list[Write]:
        if node is None or type(node) in _WITHOUT_WRITES:
            return []
        match node:
            case Block():
                return self.in_sequence(node.statements)
            case If() | Conditional():
                return self.certain(node.condition) + self._in_branches(node.condition, (node.then, node.otherwise))
            case Binary(operator="&&" | "||"):
                return self.certain(node.left)
            case Loop() | ForEach():
                # A loop that empties or fills what a guard looks at is there to run.
                return [each for each in self.certain(node.body) if each.how not in "+-"]
            case Switch():
                return self.certain(node.subject) + _shared(
                    [self.certain(each) for each in node.cases if each.body.statements]
                )
            case Case() | Try():
                return self.certain(node.body) + (self.certain(node.cleanup) if isinstance(node, Try) else [])
        return [write for child in node.children() for write in self.certain(child)] + self.own(node)

    def in_sequence(self, statements: Sequence[Node]) -> list[Write]:
        found: list[Write] = []
        for position, statement in enumerate(statements):
            found += self.certain(statement)
            if may_jump_out(statement):
                rest = statements[position + 1 :]
                compared = self.compared_by(statement) if rest else frozenset()
                return found + [each for each in (self.in_sequence(rest) if compared else ()) if each.slot in compared]
        return found

    def compared_by(self, statement: Node) -> frozenset[Slot]:
        return self._compared(statement.condition) if isinstance(statement, If) else frozenset()

    def own(self, node: Node) -> list[Write]:
        if isinstance(node, Assign):
            write = write_of(self._program, self._method_id, node)
            is_screen = screen_kind(self._program, node.type.name) is ScreenKind.HOME_MADE and node.value.type != NULL
            return [write, *([Write(node.end, Sentinel.SCREEN, "=")] if is_screen else [])] if write else []
        if not isinstance(node, Call):
            return []
        unseen = [Write(node.end, Sentinel.UNREAD, "=")] if may_run_unread(self._program, node) else []
        return self._call_writes(node) + unseen

    def _call_writes(self, call: Call) -> list[Write]:
        program = self._program
        if LIBRARY.frames.screen_changes.covers_call(program.symbols, call):
            return [Write(call.end, Sentinel.SCREEN, "=")]
        if isinstance(call, New):
            return [Write(call.end, Sentinel.SCREEN, "=")] if is_switched_to(program, call.type.name) else []
        # Behind a library's type there may as well be a library's object.
        if is_in_project(call.owner.name) and (called := targets(program, call, MAX_TARGETS + 1)):
            followed = called if self._depth and len(called) <= MAX_TARGETS else ()
            each_target = [list(_method_writes(program, target, self._depth - 1)) for target in followed]
            is_removal = _is_named_as_removal(call, [write for writes in each_target for write in writes])
            removals = [Write(call.end, Sentinel.MEMBERSHIP, call.name)] if is_removal else []
            return [*(each._replace(at=call.end) for each in _shared(each_target)), *removals]
        roles = LIBRARY.frames.collections
        is_removal = call.name in roles.removing
        is_change = (
            is_removal
            or call.type == VOID
            or call.name.startswith((*NAMING.setters, *NAMING.storing))
            or call.name in roles.adding | roles.storing
        )
        slot = slot_of(program, self._method_id, call.receiver) if is_change else None
        slots = [
            *([slot] if slot else []),
            *([Sentinel.MEMBERSHIP] if is_removal and call.name != OBJECTS.emptying else []),
        ]
        return [Write(call.end, each, call.name) for each in slots]

    def _in_branches(self, condition: Expression, branches: Iterable[Node | None]) -> list[Write]:
        written = [self.certain(each) for each in branches]
        compared = self._compared(condition) if any(written) else frozenset()
        return _shared(written) + [each for writes in written for each in writes if each.slot in compared]

    def _compared(self, condition: Expression) -> frozenset[Slot]:
        """`if (state != next) state = next;` leaves the same state whichever way it goes."""
        while isinstance(condition, Unary):
            condition = condition.operand
        if isinstance(condition, Binary) and condition.operator not in ("==", "!="):
            return frozenset()
        sides = condition.children() if isinstance(condition, Binary) else (condition,)
        return frozenset(
            slot
            for each in sides
            if isinstance(each, Expression) and (slot := slot_of(self._program, self._method_id, each))
        )


def _is_named_as_removal(call: Call, writes: Sequence[Write]) -> bool:
    """A game that puts off removals to the end of the frame shows them only in a method's name.

    One that is given nothing and only sets numbers, as `removeFog()` may, takes no entity out.
    """
    if call.name in NAMING.removing or (call.name == LIFE_CYCLE.end and isinstance(call.receiver, This)):
        return True
    sets_numbers = bool(writes) and all(type(each.value) in (int, float) for each in writes)
    return call.name.startswith(NAMING.removing) and (bool(call.arguments) or not sets_numbers)


def _shared(alternatives: list[list[Write]]) -> list[Write]:
    """The writes to slots that every alternative writes. A value that differs among them is not known."""
    if len(alternatives) < 2:
        return alternatives[0] if alternatives else []
    slots = set.intersection(*({each.slot for each in writes} for writes in alternatives))
    values = {slot: {each.value for writes in alternatives for each in writes if each.slot == slot} for slot in slots}
    return [
        each._replace(value=None) if len(values[each.slot]) > 1 else each
        for each in alternatives[0]
        if each.slot in slots
    ]
