"""Typestate in one method: the paths on which something that it acquires, and means to release, is still held."""

from collections.abc import Iterator
from enum import Enum
from functools import partial
from typing import NamedTuple

from energy_ls.core.graphs import reachable
from energy_ls.core.queries import query
from energy_ls.core.recall import stored_query
from energy_ls.flow.conditions import Holds, conditions_at
from energy_ls.flow.solver import Problem, solve_forward
from energy_ls.ir.access_paths import AccessPath, access_path, access_paths_in
from energy_ls.ir.cfg import evaluated_part
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Assign, Binary, Call, Expression, FieldAccess, Literal, Node, Unary, unconverted
from energy_ls.ir.statements import Declare, Jump, JumpKind
from energy_ls.ir.traversal import find_all, walk
from energy_ls.ir.types import NULL
from energy_ls.library.facts import LIBRARY
from energy_ls.library.matching import Methods
from energy_ls.library.schema.general import Protocol
from energy_ls.program.call_graph import CallSite, calling_methods, calls_named, targets
from energy_ls.program.program import Program
from energy_ls.program.unread import may_run_unread, unread_mentioning

_MAX_CALLS_TO_RELEASE = 4


class Way(Enum):
    RETURN = "returns early"
    THROW = "throws"


class Leak(NamedTuple):
    """`escape` is the `return`, or the call or `throw` whose exception skips the release."""

    acquisition: Call
    way: Way
    escape: Node


@stored_query
def acquiring_methods(program: Program, protocol: str) -> tuple[MethodId, ...]:
    return tuple(sorted({each.caller for each in _calls_of(program, LIBRARY.protocols.protocols[protocol].acquire)}))


def leaks_in(program: Program, method_id: MethodId, protocol: str) -> Iterator[Leak]:
    """One for each acquisition. A method whose ordinary end leaves it held is taken to hand it on."""
    facts, flow = LIBRARY.protocols.protocols[protocol], program.flow(method_id)
    calls = [] if flow.body.broken else find_all(flow.body.root, Call)
    for call in calls:
        is_followed = facts.acquire.is_called_by(program.symbols, call) and not call.arguments
        if is_followed and (held := access_path(call.receiver)) is not None:
            problem = _Holding(program, CallSite(method_id, call), held, protocol)
            if any(map(problem.releases, calls)) and (leak := _leak(program, problem)):
                yield leak


class _Held(NamedTuple):
    """`escape` began the exception or the early return that took this path, if there was one."""

    escape: Node | None = None


_Paths = frozenset[_Held]
_FREE: _Paths = frozenset()


class _Holding(Problem[_Paths]):
    """The ways in which one acquisition may still hold. Where it cannot be told, it is taken to be released."""

    def __init__(self, program: Program, acquisition: CallSite, held: AccessPath, protocol: str) -> None:
        self.acquisition = acquisition
        self.protocol = protocol
        self._program = program
        self._held = held
        self._facts: Protocol = LIBRARY.protocols.protocols[protocol]
        flow = program.flow(acquisition.caller)
        self._last_statement = flow.body.root.statements[-1]
        guards = (each.expression for each in conditions_at(flow, acquisition.call) if isinstance(each, Holds))
        flags = (each.target for each in find_all(flow.body.root, Assign) if _is_truth_value(each.value))
        self._correlated = {path for each in (*guards, *flags) for path in access_paths_in(each)} - {held}

    def releases(self, call: Call) -> bool:
        return self._is_on_it(call, self._facts.release)

    def join(self, first: _Paths, second: _Paths) -> _Paths:
        return first | second

    def step(self, node: Node, state: _Paths) -> _Paths | None:
        if isinstance(node, Jump) and node.kind is JumpKind.THROW:
            return None
        for each in sorted(walk(part) if (part := evaluated_part(node)) else (), key=lambda each: each.end):
            if each is self.acquisition.call:
                state = frozenset({_Held()})
            elif self._may_let_go(each):
                state = _FREE
        is_early_return = _is_return(node) and node is not self._last_statement
        return frozenset(_Held(each.escape or node) for each in state) if is_early_return else state

    def branch(self, condition: Expression, holds: bool, state: _Paths) -> _Paths:
        value = self._value_while_held(condition)
        if value is None and not self._correlated.isdisjoint(access_paths_in(condition)):
            return _FREE  # A flag, or the test that it was acquired under, may well say whether it is held.
        return state if value in (None, holds) else _FREE

    def thrown(self, node: Node, before: _Paths, after: _Paths | None) -> _Paths | None:
        """Only declared exceptions count: any other ends the process, and the lock with it."""
        part = evaluated_part(node)
        calls = find_all(part, Call) if part else ()
        declaring = (each for each in calls if each.target and "throws" in each.target.modifiers)
        thrower = node if isinstance(node, Jump) and node.kind is JumpKind.THROW else next(declaring, None)
        if thrower is None or any(map(self._may_let_go, walk(thrower))):
            return None
        return frozenset(_Held(each.escape or thrower) for each in before)

    def uncaught(self, state: _Paths) -> None:
        """Signatures do not say which types are thrown, so a `catch` is taken to fit."""

    def _may_let_go(self, node: Node) -> bool:
        """It is released, replaced, given another name, or handed to code that may release it."""
        if isinstance(node, Assign | Declare):
            names = (node.value, node.target if isinstance(node, Assign) else None)
            return any(each and access_path(each) == self._held for each in names)
        if not isinstance(node, Call):
            return False
        if self._facts.release.is_called_by(self._program.symbols, node):
            return True
        is_handed_on = any(access_path(each) == self._held for each in node.arguments)
        releasing = _releasing_methods(self._program, self.protocol)
        return (
            is_handed_on
            or may_run_unread(self._program, node)
            or not releasing.isdisjoint(targets(self._program, node))
        )

    def _value_while_held(self, condition: Expression) -> bool | None:
        match condition := unconverted(condition):
            case Call() if self._is_on_it(condition, self._facts.tests):
                return True
            case Unary(operator="!"):
                value = self._value_while_held(condition.operand)
                return None if value is None else not value
            case Binary(operator="==" | "!=", left=left, right=right) if NULL in (left.type, right.type):
                return condition.operator == "!=" if self._held in map(access_path, (left, right)) else None
            case Binary(operator="&&" | "||"):
                deciding = condition.operator == "||"
                values = {self._value_while_held(each) for each in (condition.left, condition.right)}
                return deciding if deciding in values else None if None in values else not deciding
        return None

    def _is_on_it(self, call: Call, methods: Methods) -> bool:
        return methods.is_called_by(self._program.symbols, call) and access_path(call.receiver) == self._held


def _leak(program: Program, problem: _Holding) -> Leak | None:
    method_id, acquisition = problem.acquisition
    flow = program.flow(method_id)
    starts = solve_forward(flow.graph, problem, _FREE)
    at_end = starts.get(flow.graph.exit, _FREE) | starts.get(flow.graph.unwinding, _FREE)
    escapes = sorted((each.escape for each in at_end if each.escape), key=lambda each: each.start)
    if _Held() in at_end or (any(map(_is_return, escapes)) and _is_released_elsewhere(program, problem)):
        return None
    return Leak(acquisition, Way.RETURN if _is_return(escapes[0]) else Way.THROW, escapes[0]) if escapes else None


def _is_released_elsewhere(program: Program, problem: _Holding) -> bool:
    """By a method that does not acquire it, or by a lambda: an early return may then start work that ends there."""
    facts, home = LIBRARY.protocols.protocols[problem.protocol], problem.acquisition.caller
    if any(unread_mentioning(program, name) for name in facts.release.method_names):
        return True
    own, acquiring = find_all(program.flow(home).body.root, Call), acquiring_methods(program, problem.protocol)
    others = (each for each in _calls_of(program, facts.release) if each.call not in own)
    return any(
        each.caller == home or each.caller not in acquiring for each in others if _may_be_same(each.call, problem)
    )


def _may_be_same(release: Call, problem: _Holding) -> bool:
    held = [each.receiver for each in (release, problem.acquisition.call)]
    return len({each.field.key for each in held if isinstance(each, FieldAccess)}) < 2


@query
def _releasing_methods(program: Program, protocol: str) -> frozenset[MethodId]:
    direct = (each.caller for each in _calls_of(program, LIBRARY.protocols.protocols[protocol].release))
    return frozenset(reachable(direct, partial(calling_methods, program), _MAX_CALLS_TO_RELEASE - 1))


def _calls_of(program: Program, methods: Methods) -> Iterator[CallSite]:
    named = (site for name in methods.method_names for site in calls_named(program, name))
    return (each for each in named if methods.is_called_by(program.symbols, each.call))


def _is_return(node: Node) -> bool:
    return isinstance(node, Jump) and node.kind is JumpKind.RETURN


def _is_truth_value(value: Expression) -> bool:
    return isinstance(value, Literal) and isinstance(value.value, bool)
