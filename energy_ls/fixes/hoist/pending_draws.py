"""What may happen while a sprite waits in a batch, which reads its texture only when it is flushed."""

from collections.abc import Collection, Iterable
from enum import Enum

from energy_ls.analysis.calls_above import (
    CallsAbove,
    calls_above_method,
    calls_into,
)
from energy_ls.core.spans import contains
from energy_ls.fixes.hoist.inert_code import may_run_project
from energy_ls.flow.conditions import may_jump_out
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Call, Node
from energy_ls.ir.statements import Block, Evaluate, ForEach, If, Loop
from energy_ls.library.facts import LIBRARY, LIFE_CYCLE
from energy_ls.program.program import Program


class _Outcome(Enum):
    STRUCK = "one of the calls may come first"
    FLUSHED = "flushed on every path"
    PENDING = "the sprite may still wait"


def may_precede_flush(
    program: Program, method_id: MethodId, use: Node, calls: CallsAbove, last_statements: Collection[Node] = ()
) -> bool:
    """Whether one of the calls may run between a use and the next flush, or one of `last_statements`."""
    # Most methods make none of the calls, and then need not be read at all if no caller does.
    if calls.is_complete and not calls.made_in(method_id) and not _may_precede_flush_above(program, method_id, calls):
        return False
    outcome = _Window(program, method_id, calls, last_statements).after(use)
    if outcome is _Outcome.PENDING:
        return _may_precede_flush_above(program, method_id, calls)
    return outcome is _Outcome.STRUCK


def _may_precede_flush_above(program: Program, method_id: MethodId, calls: CallsAbove) -> bool:
    if not calls.is_complete or not calls_above_method(program, method_id).is_complete:
        return True
    pending = [method_id]
    for callee in pending:
        for caller, call in calls_into(program, callee):
            if call in calls.made_in(caller) and _calls_back_many(call):
                return True
            outcome = _Window(program, caller, calls).after(call)
            if outcome is _Outcome.STRUCK:
                return True
            if outcome is _Outcome.PENDING and caller not in pending:
                pending.append(caller)
    return False


def _calls_back_many(call: Call) -> bool:
    """A stage goes on from one actor to the next. A game renders one screen."""
    return not call.is_to_project and call.name != LIFE_CYCLE.frame


class _Window:
    def __init__(
        self, program: Program, method_id: MethodId, calls: CallsAbove, last_statements: Collection[Node] = ()
    ) -> None:
        self._program = program
        self._flow = program.flow(method_id)
        self._is_complete = calls.is_complete
        self._calls = calls.made_in(method_id)
        self._last_statements = last_statements
        self._may_have_left = False

    def after(self, node: Node) -> _Outcome:
        for parent, child in self._flow.ancestors(node):
            if isinstance(parent, Block):
                outcome = self._through(self._flow.statements_after(child))
                if outcome is _Outcome.STRUCK or (outcome is _Outcome.FLUSHED and not self._may_have_left):
                    return outcome
            elif self._is_struck_within(parent, child):
                return _Outcome.STRUCK
        return _Outcome.PENDING

    def _is_struck_within(self, parent: Node, child: Node) -> bool:
        if isinstance(parent, Loop | ForEach):
            return self._has_call(parent)
        is_branch = isinstance(parent, If) and child is not parent.condition
        later = [] if is_branch else [each for each in parent.children() if each.start >= child.end]
        return parent in self._calls or any(map(self._has_call, later))

    def _through(self, statements: Iterable[Node]) -> _Outcome:
        for statement in statements:
            if statement in self._last_statements or self._is_flush(statement):
                return _Outcome.FLUSHED
            if isinstance(statement, If) and not self._has_call(statement.condition):
                branches = (each for each in (statement.then, statement.otherwise) if each)
                if any(self._through([each]) is _Outcome.STRUCK for each in branches):
                    return _Outcome.STRUCK
            elif isinstance(statement, Block):
                if (outcome := self._through(statement.statements)) is not _Outcome.PENDING:
                    return outcome
            elif self._has_call(statement):
                return _Outcome.STRUCK
            else:
                self._may_have_left |= may_jump_out(statement)
        return _Outcome.PENDING

    def _is_flush(self, statement: Node) -> bool:
        call = statement.expression if isinstance(statement, Evaluate) else None
        return isinstance(call, Call) and LIBRARY.hoisting.flushing.is_called_by(self._program.symbols, call)

    def _has_call(self, node: Node) -> bool:
        return any(contains(node, each) for each in self._calls) or (
            not self._is_complete and may_run_project(self._program, node)
        )
