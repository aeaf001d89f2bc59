"""Finds what each annotation is about, and what the names in it stand for."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from energy_ls.core.queries import query
from energy_ls.cost.algebra.arithmetic_text import MalformedError, Token
from energy_ls.cost.algebra.unknowns import LENGTH, POINTEE, is_pointer, is_whole
from energy_ls.cost.facts.annotations import Assertion, BranchLimit, LoopLimit, Probability, Typical, meaning_of
from energy_ls.cost.facts.gotos import GotoLoop, arranged_blocks
from energy_ls.cost.facts.library import size_slot
from energy_ls.ir.declarations import Field, MethodId
from energy_ls.ir.expressions import (
    Call,
    Conditional,
    Dispatch,
    Element,
    Expression,
    FieldAccess,
    Length,
    Literal,
    Local,
    Node,
    This,
    Unary,
    Variable,
)
from energy_ls.ir.outline import Annotation, Unit
from energy_ls.ir.statements import Block, Body, Declare, ForEach, If, Labelled, Loop, Statement
from energy_ls.ir.traversal import find_all, walk
from energy_ls.ir.types import INT, UNKNOWN, Type, simple_name
from energy_ls.languages.comments import ends_a_declaration, start_of_trailed_line
from energy_ls.library.facts import LIBRARY
from energy_ls.program.program import Program
from energy_ls.symbols.hierarchy import enclosing_types, type_named
from energy_ls.symbols.members import find_field

_SIZES = ("length", "length()", "size", "size()", "remaining()")


class Misuse(NamedTuple):
    """`start` and `end` count characters of the annotation's text."""

    annotation: Annotation
    message: str
    start: int
    end: int


@dataclass(slots=True, eq=False)
class Attached:
    """`names` gives, for each annotation's text and each name in it, the expression that it stands for."""

    loops: dict[Node, LoopLimit] = field(default_factory=dict)
    probabilities: dict[Node, Probability] = field(default_factory=dict)
    branch_limits: dict[Node, BranchLimit] = field(default_factory=dict)
    assertions: list[tuple[Annotation, Assertion]] = field(default_factory=list)
    names: dict[Node | Annotation, Mapping[str, Expression]] = field(default_factory=dict)
    misuses: list[Misuse] = field(default_factory=list)
    seen: set[Annotation] = field(default_factory=set)


_NONE = Attached()


@query
def attached(program: Program, method_id: MethodId) -> Attached:
    home = program.index.homes[method_id]
    unit = program.index.units[home.unit] if home else None
    if unit is None or not unit.annotations:
        return _NONE
    result, body = Attached(), program.body(method_id)
    for annotation in unit.annotations:
        meaning = meaning_of(annotation.text)
        if meaning is None or isinstance(meaning, MalformedError | Typical):
            continue
        if isinstance(meaning, Assertion):
            if _method_after(program, unit, annotation, meaning) == method_id:
                _attach_assertion(program, method_id, annotation, meaning, result)
        elif body and _method_around(program, unit, annotation) == method_id:
            _attach(program, body, unit, annotation, meaning, result)
    return result


def _attach_assertion(
    program: Program, method_id: MethodId, annotation: Annotation, assertion: Assertion, result: Attached
) -> None:
    result.seen.add(annotation)
    body = program.body(method_id)
    if body is None:
        if assertion.is_trusted:
            result.assertions.append((annotation, assertion))
        else:
            result.misuses.append(Misuse(annotation, "this method has no body to check", 0, len(annotation.text)))
        return
    variables = {each.name: each for each in body.parameters}
    variables |= dict(zip(assertion.parameters, body.parameters, strict=False))
    written = {name: token for name, token in assertion.names.items() if not _is_callback_cost(name)}
    if (names := _resolved(program, body, variables, annotation, written, result)) is not None:
        result.assertions.append((annotation, assertion))
        result.names[annotation] = names


def _is_callback_cost(name: str) -> bool:
    """Such as `Comparable.compareTo`, which is a symbol of the bound and no part of the code."""
    return name.rpartition(".")[0] in map(simple_name, LIBRARY.callbacks.types.generic)


def _attach(
    program: Program,
    body: Body,
    unit: Unit,
    annotation: Annotation,
    meaning: LoopLimit | Probability | BranchLimit,
    result: Attached,
) -> None:
    result.seen.add(annotation)
    is_loop = isinstance(meaning, LoopLimit)
    kinds = (Loop, ForEach) if is_loop else (If, Conditional)
    if expanded := _expanded_with(body, annotation):
        # All that a macro holds stands at one place, so a pragma in it has a subject only if there is no choice.
        fitting = [node for node in expanded if isinstance(node, kinds)]
        if len(fitting) != 1 or any(part.start >= annotation.end for part in fitting[0].children()):
            return
        target: Node | None = fitting[0]
    else:
        target = _subject(program, body, unit, annotation, kinds)
    if target is None:
        message = f"this has to stand just before {'a loop' if is_loop else 'an `if`'}"
        result.misuses.append(Misuse(annotation, message, 0, len(annotation.text)))
        return
    if isinstance(meaning, Probability):
        result.probabilities[target] = meaning
        return
    earlier = (node.variable for node in walk(body.root, into_lambdas=True) if isinstance(node, Declare | ForEach))
    locals_ = [each for each in earlier if each.start < target.start] if is_loop else []
    variables = {each.name: each for each in (*body.parameters, *locals_)}
    if (names := _resolved(program, body, variables, annotation, meaning.names, result)) is not None:
        result.names[target] = names
        if isinstance(meaning, LoopLimit):
            result.loops[target] = meaning
        else:
            result.branch_limits[target] = meaning


def _expanded_with(body: Body, annotation: Annotation) -> list[Node]:
    """The statements that come from the same macro as a pragma."""
    return [node for node in find_all(body.root, Statement) if annotation.start <= node.start < annotation.end]


def _subject(program: Program, body: Body, unit: Unit, annotation: Annotation, kinds: tuple[type, ...]) -> Node | None:
    """The one that starts earlier on the annotation's own line, or else in the next statement."""
    made_of_gotos = (each for parts in arranged_blocks(program, body).values() for each in parts)
    nodes: list[Node] = [*(node for part in made_of_gotos for node in walk(part) if isinstance(node, GotoLoop))]
    nodes += walk(body.root, into_lambdas=True)
    line_start = start_of_trailed_line(unit.text, annotation)
    fitting = [node for node in nodes if isinstance(node, kinds)]
    if line_start is not None and (own := [node for node in fitting if line_start <= node.start < annotation.start]):
        return own[0]
    later = [node for node in nodes if isinstance(node, Statement) and annotation.end <= node.start < node.end]
    # The body of a `case` starts where its first statement does.
    following = min(later, key=lambda node: (node.start, isinstance(node, Block)), default=None)
    while isinstance(following, Labelled):
        following = following.body
    if following is None or isinstance(following, kinds):
        return following
    if Conditional not in kinds or isinstance(following, Block | Loop | ForEach):
        return None
    return next((node for node in walk(following) if isinstance(node, Conditional)), None)


def _method_around(program: Program, unit: Unit, annotation: Annotation) -> MethodId | None:
    roots = [(body.root, method_id) for method_id, body in program.bodies(unit.id).items()]
    around = [(root.end - root.start, each) for root, each in roots if root.start <= annotation.start < root.end]
    return min(around)[1] if around else None


def _method_after(program: Program, unit: Unit, annotation: Annotation, assertion: Assertion) -> MethodId | None:
    body = program.body(unit.id)
    if assertion.function:
        method = program.method(unit.id)
        return unit.id if method and method.name == assertion.function else None
    if body is None or annotation.start < body.root.start:
        return unit.id
    later = [(start, each) for start, each in unit.local_methods.items() if start >= annotation.end]
    is_next = later and not ends_a_declaration(unit.text[annotation.end : min(later)[0]])
    return min(later)[1] if is_next else None


def _resolved(
    program: Program,
    body: Body,
    variables: Mapping[str, Variable],
    annotation: Annotation,
    names: Mapping[str, Token],
    result: Attached,
) -> dict[str, Expression] | None:
    found = {}
    for name, token in names.items():
        expression = _expression(program, body, variables, re.findall(r"\[0?\]|[^.\[]+", name))
        if expression is not None and is_pointer(expression.type) and expression.type.arguments:
            expression = Unary(0, 0, expression.type.arguments[0], POINTEE, expression)
        if expression is None or not (is_whole(expression.type) or isinstance(expression, Length | Call)):
            problem = (
                "is not a parameter, a variable or a field here" if expression is None else "is not a whole number"
            )
            result.misuses.append(Misuse(annotation, f"`{name}` {problem}", token.start, token.end))
            return None
        found[name] = expression
    return found


def _expression(program: Program, body: Body, variables: Mapping[str, Variable], parts: list[str]) -> Expression | None:
    symbols, owner = program.symbols, body.method.owner
    this, first, rest = This(0, 0, Type(owner)), parts[0], parts[1:]
    found: Expression | None = this if first == "this" else None
    if variable := variables.get(first):
        found = Local(0, 0, variable.type, variable)
    elif own := _first(_fields_named(program, body, first)):
        found = FieldAccess(0, 0, own.type, None if own.is_static else this, own)
    elif rest and (named := type_named(symbols, owner, first)) and (static := find_field(symbols, named, rest[0])):
        found, rest = FieldAccess(0, 0, static.type, None, static), rest[1:]
    for part in rest:
        found = _member(program, body, found, part) if found else None
    return found


def _member(program: Program, body: Body, holder: Expression, name: str) -> Expression | None:
    if holder.type.name == "&" and holder.type.arguments:
        holder = Unary(0, 0, holder.type.arguments[0], POINTEE, holder)
    type_ = holder.type.arguments[0] if is_pointer(holder.type) and holder.type.arguments else holder.type
    if name.startswith("["):
        # Only the first element is told apart, so any other index stands for all of them.
        index = Literal(0, 0, INT, 0 if name == "[0]" else 1)
        if type_.dimensions:
            return Element(0, 0, type_.element, holder, index)
        is_collection = name == "[]" and len(type_.arguments) == 1 and size_slot(program, type_)
        return Element(0, 0, type_.arguments[0], holder, index) if is_collection else None
    used = (each for each in _fields_used(body) if each.key == (type_.name, name))
    if member := find_field(program.symbols, type_, name) or _first(used):
        return FieldAccess(0, 0, member.type, None if member.is_static else holder, member)
    slot = size_slot(program, type_) if name in _SIZES else None
    if slot == LENGTH:
        return Length(0, 0, INT, holder)
    return Call(0, 0, INT, holder, "size", (), None, Dispatch.DIRECT, type_) if slot else None


def _fields_named(program: Program, body: Body, name: str) -> Iterable[Field | None]:
    owners = enclosing_types(program.symbols, body.method.owner)
    declared = filter(None, (find_field(program.symbols, Type(each.id), name) for each in owners))
    used = (each for each in _fields_used(body) if each.name == name and each.is_static)
    return sorted((*declared, *used), key=lambda each: each.type == UNKNOWN)


def _fields_used(body: Body) -> Iterable[Field]:
    """In C, only these have the types of globals and of the members of structs."""
    return (node.field for node in walk(body.root) if isinstance(node, FieldAccess))


def _first(fields: Iterable[Field | None]) -> Field | None:
    return next(filter(None, fields), None)
