"""Whether a resource that is kept starts each frame's work in the state that a new one would."""

from collections.abc import Sequence
from typing import NamedTuple

from energy_ls.core.spans import contains
from energy_ls.flow.conditions import may_jump_out
from energy_ls.flow.method_flow import MethodFlow
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Call
from energy_ls.ir.statements import Block, Evaluate, If, Statement, Try
from energy_ls.ir.traversal import find_all
from energy_ls.program.call_graph import CallSite, targets
from energy_ls.program.program import Program

_BRACKETS = ("begin", "end", "flush")


class Calls(NamedTuple):
    """The calls that set something on a resource, and those that work with it."""

    setting: Sequence[CallSite]
    working: Sequence[CallSite]


def is_set_before_use(program: Program, home: MethodId, built: Call, calls: Calls) -> bool:
    """A setter does no harm if, on every frame, one of its name comes before each piece of work."""
    if any(each.caller != home for each in calls.setting):
        return False
    flow = program.flow(home)
    work = [each.call for each in calls.working if each.caller == home and each.call.name not in _BRACKETS]
    if any(each.caller != home for each in calls.working):
        # Any of the game's own methods may reach it through its field.
        work += [each for each in find_all(flow.body.root, Call) if each.start >= built.end and targets(program, each)]
    setters = [each.call for each in calls.setting]
    return all(
        _is_preceded(flow, each, [setter for setter in setters if setter.name == name])
        for name in {setter.name for setter in setters}
        for each in work
    )


def is_always_ended(program: Program, working: Sequence[CallSite]) -> bool:
    """A kept batch that misses one `end` throws at the next `begin`; a new one would not."""
    return all(
        _reaches_end(program.flow(caller), call, [each.call for each in working if each.call.name == "end"])
        for caller, call in working
        if call.name == "begin"
    )


def _is_preceded(flow: MethodFlow, work: Call, setters: list[Call]) -> bool:
    choices = (each for each in find_all(flow.body.root, If) if _is_among(each, setters))
    return any(flow.dominates(each, work) and not contains(each, work) for each in setters) or any(
        flow.dominates(each.condition, work) and not contains(each, work) for each in choices
    )


def _reaches_end(flow: MethodFlow, begin: Call, ends: list[Call]) -> bool:
    statement = flow.statement_of(begin)
    block = flow.parents[statement]
    for later in block.statements[block.statements.index(statement) + 1 :] if isinstance(block, Block) else ():
        if _is_among(later, ends):
            return True
        if may_jump_out(later):
            return False
    return False


def _is_among(statement: Statement | None, calls: list[Call]) -> bool:
    """Whether a statement makes one of the calls whichever way it goes."""
    if isinstance(statement, If):
        return _is_among(statement.then, calls) and _is_among(statement.otherwise, calls)
    if isinstance(statement, Try):
        return _is_among(statement.cleanup, calls)
    if isinstance(statement, Block):
        return any(_is_among(each, calls) for each in statement.statements)
    return isinstance(statement, Evaluate) and statement.expression in calls
