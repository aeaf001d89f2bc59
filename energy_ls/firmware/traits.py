"""What can be told of firmware from its syntax: whether it talks, what ties it to a tile, what a loop counts."""

import math
from collections.abc import Callable, Iterator, Mapping
from enum import Flag, auto
from functools import partial
from typing import NamedTuple

from energy_ls.core.graphs import reachable
from energy_ls.core.queries import query
from energy_ls.firmware.annotations import stated_rates
from energy_ls.firmware.state import Part, Place
from energy_ls.ir.c_nodes import Assembly, BuiltIn, Repeated
from energy_ls.ir.concurrency import InterfaceCall, Par, Select, Transfer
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
from energy_ls.ir.statements import Block, Evaluate, If, Loop, statements_of
from energy_ls.ir.traversal import find_all, walk
from energy_ls.ir.types import POINTER, REFERENCE, Type
from energy_ls.library.facts import LIBRARY
from energy_ls.program.call_graph import callees, targets
from energy_ls.program.program import Program

Constants = Callable[[Expression], int | None]

_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


class Trait(Flag):
    NONE = 0
    TALKS = auto()
    """It waits, communicates, starts threads or sets something up for that."""
    PINNED = auto()
    """It uses a port, a clock or memory of its tile."""


class _Setting(NamedTuple):
    """The writes of the outermost loop around a branch, and the expressions that run as often as it is tested."""

    writes: Mapping[Place, list[Node]]
    beside: list[Node]


def traits_of(program: Program, code: Node) -> Trait:
    """Those of the code and of all that it calls."""
    found = _traits_in(code)
    for call in find_all(code, Call):
        for target in targets(program, call):
            found |= function_traits(program, target)
    return found


@query
def function_traits(program: Program, method_id: MethodId) -> Trait:
    found = Trait.NONE
    for each in reachable([method_id], lambda caller: callees(program, caller)):
        found |= _own_traits(program, each)
    return found


@query
def only_computes(program: Program, method_id: MethodId) -> bool:
    """It does not talk, is not recursive, and can hand no resource back or keep one."""
    body, called = program.known_body(method_id), reachable(callees(program, method_id), partial(callees, program))
    types = (body.method.returns, *(each.type for each in body.parameters))
    is_plain = all(_is_data(each) for each in types)
    return is_plain and Trait.TALKS not in function_traits(program, method_id) and method_id not in called


def resource_kind(declared: Type) -> str:
    """ "channel", "interface", "port" or "clock" for one of those, or an array of them. Otherwise empty."""
    while declared.name in (POINTER, REFERENCE) and declared.arguments:
        declared = declared.arguments[0]
    name = declared.name.partition(" ")[0]
    return "channel" if name in ("chan", "chanend") else name if name in ("interface", "port", "clock") else ""


def variable_of(place: Node) -> Variable | None:
    """The local, or the parameter passed by reference, that an expression names."""
    if type(place) is Unary and place.operator == "*" and place.operand.type.name == REFERENCE:
        place = place.operand
    return place.variable if isinstance(place, Local) else None


def place_of(node: Node) -> Place | None:
    match node:
        case FieldAccess(receiver=None) if node.type.is_primitive and "volatile" not in node.field.modifiers:
            return Part(None, node.field.key)
        case FieldAccess(receiver=Node() as holder) if node.type.is_primitive and (whole := variable_of(holder)):
            return Part(whole, node.field.name)
        case Element(index=Literal(value=index)) if node.type.is_primitive and (whole := variable_of(node.array)):
            return Part(whole, index)
    return variable_of(node)


def writes_in(code: Node) -> Iterator[tuple[Place, Node]]:
    for node in walk(code):
        if isinstance(node, Assign) and (variable := place_of(node.target)):
            yield variable, node
        elif isinstance(node, Call):
            handed = (each for each in node.arguments if isinstance(each, Local) and each.type.name == REFERENCE)
            yield from ((each.variable, node) for each in handed)


def counted_turns(loop: Loop, constant: Constants, invariant: Constants) -> int | None:
    """For a counter with a constant step. `invariant` evaluates what no turn changes; `constant` knows the start."""
    test = _comparison(loop.condition, invariant) if loop.condition and loop.tests_first else None
    if test is None or not isinstance(test[0], Local):
        return None
    counter, operator, limit = test[0], test[1], test[2]
    turn = (part for part in loop.children() if part not in loop.setup)
    writes = [node for part in turn for variable, node in writes_in(part) if variable is counter.variable]
    step = _step(writes[0], invariant) if len(writes) == 1 and writes[0] in loop.step else None
    start = constant(counter)
    if start is None or not step or (counter.type.is_unsigned and step < 0 and operator == ">=" and not limit):
        return None
    return _steps_until(start, step, _NEGATED[operator], limit)


def share_taken(program: Program, method_id: MethodId, branch: If, constant: Constants) -> float | None:
    """How often a branch is taken that a counter picks: `++n == 8` with a reset, `n % 8 == 0` or `(n & 7) == 0`."""
    test = _comparison(branch.condition, constant)
    setting = _settings(program, method_id).get(branch)
    if test is None or setting is None:
        return None
    subject, operator, limit = test
    cycle = None
    if isinstance(subject, Binary) and subject.operator in ("%", "&") and (operand := constant(subject.right)):
        cycle = operand if subject.operator == "%" else operand + 1 if (operand + 1).bit_count() == 1 else 0
        subject = unconverted(subject.left)
    counter = variable_of(subject.target if isinstance(subject, Assign) else subject)
    writes = setting.writes.get(counter, []) if counter else []
    steps = [node for node in writes if node is subject or node in setting.beside]
    step = _step(steps[0], constant) if len(steps) == 1 else None
    if not step:
        return None
    if cycle is not None:
        is_plain = len(writes) == 1 and abs(step) == 1 and operator in ("==", "!=") and 0 <= limit < cycle
        return (1 / cycle if operator == "==" else 1 - 1 / cycle) if is_plain else None
    resets = [node for node in _evaluated(branch.then) if node in writes and isinstance(node, Assign)]
    start = constant(resets[0].value) if len(resets) == 1 and len(writes) == 2 and not resets[0].operator else None
    if start is None:
        return None
    is_stepped_late = isinstance(subject, Assign) and subject.yields_old_value
    waited = _steps_until(start if is_stepped_late else start + step, step, operator, limit)
    return None if waited is None else 1 / (waited + 1)


@query
def _own_traits(program: Program, method_id: MethodId) -> Trait:
    body = program.body(method_id)
    found = _traits_in(body.root) if body else Trait.NONE
    return found | Trait.TALKS if stated_rates(program, method_id) else found


def _is_data(declared: Type) -> bool:
    """A number, or an array of numbers or a pointer to one."""
    while declared.name in (POINTER, REFERENCE) and declared.arguments:
        declared = declared.arguments[0]
    return declared._replace(dimensions=0).is_primitive


def _traits_in(code: Node) -> Trait:
    found = Trait.NONE
    for node in walk(code):
        match node:
            case Transfer() | InterfaceCall() | Select() | Par():
                found |= Trait.TALKS
            case Repeated() if node.operation.startswith("wait."):
                found |= Trait.TALKS
            case Assembly() if not LIBRARY.xcore.waiting.isdisjoint(node.mnemonics):
                found |= Trait.TALKS
            case BuiltIn() | Call() if LIBRARY.xcore.bears_on_timing(node.name):
                found |= Trait.TALKS
            case Call(target=None) if any(resource_kind(each.type) for each in node.arguments):
                found |= Trait.TALKS
            case FieldAccess(receiver=None) if not node.field.is_final:
                found |= Trait.PINNED
    return found


def _comparison(condition: Expression, constant: Constants) -> tuple[Expression, str, int] | None:
    """With the constant on the right."""
    match unconverted(condition):
        case Binary(operator=operator, left=left, right=right) if operator in _FLIPPED:
            if (limit := constant(right)) is not None:
                return unconverted(left), operator, limit
            return None if (limit := constant(left)) is None else (unconverted(right), _FLIPPED[operator], limit)
        case Unary(operator="!", operand=operand):
            return unconverted(operand), "==", 0
        case other:
            return other, "!=", 0


def _step(write: Node, constant: Constants) -> int | None:
    if not isinstance(write, Assign) or write.operator not in ("+", "-") or not (size := constant(write.value)):
        return None
    return size if write.operator == "+" else -size


def _steps_until(start: int, step: int, operator: str, limit: int) -> int | None:
    """The steps after which a counter first compares so with a limit."""
    if step < 0:
        start, step, operator, limit = -start, -step, _FLIPPED[operator], -limit
    if operator == "==":
        return (limit - start) // step if limit >= start and (limit - start) % step == 0 else None
    return max(math.ceil((limit + (operator == ">") - start) / step), 0) if operator in (">", ">=") else None


@query
def _settings(program: Program, method_id: MethodId) -> Mapping[If, _Setting]:
    found: dict[If, _Setting] = {}
    for loop in find_all(program.known_body(method_id).root, Loop):
        writes: dict[Place, list[Node]] = {}
        for place, write in writes_in(loop):
            writes.setdefault(place, []).append(write)
        for branch in (each for each in statements_of(loop.body) if isinstance(each, If)):
            found.setdefault(branch, _Setting(writes, _evaluated(loop.body))).beside.extend(loop.step)
        for block in find_all(loop, Block):
            for branch in (each for each in block.statements if isinstance(each, If)):
                found.setdefault(branch, _Setting(writes, _evaluated(block)))
    return found


def _evaluated(code: Node) -> list[Node]:
    statements = code.statements if isinstance(code, Block) else [code]
    return [each.expression for each in statements if isinstance(each, Evaluate)]
