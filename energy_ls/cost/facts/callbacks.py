"""Which methods a library call runs on the objects that it is given. `library/data/callbacks.toml` is the source."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from energy_ls.analysis.callbacks import is_frame_callback, overrides_library
from energy_ls.core.queries import lasting, query
from energy_ls.cost.algebra.arithmetic_text import Reader
from energy_ls.cost.algebra.formulas import Formula
from energy_ls.cost.algebra.unknowns import ELEMENT, Slot
from energy_ls.cost.facts.library import Pattern, first_fitting, pattern_of
from energy_ls.ir.expressions import Call, Expression, Lambda, Literal, New, unconverted
from energy_ls.ir.traversal import find_all
from energy_ls.ir.types import OBJECT, UNKNOWN, Type, TypeId, is_in_project, simple_name
from energy_ls.library.facts import LIBRARY
from energy_ls.library.schema.costs import CallBack
from energy_ls.program.program import Program
from energy_ls.symbols.hierarchy import ancestor_names, ancestors, as_ancestor, erased, is_subtype
from energy_ls.symbols.members import declared_methods


@dataclass(slots=True, eq=False)
class Part(Expression):
    """An object that the source does not spell out: a slot of `whole`, or with no whole any object."""

    whole: Expression | None = None
    slot: Slot = ELEMENT


class Callback(NamedTuple):
    receiver: Expression
    name: str
    arguments: tuple[Expression, ...]
    times: Formula
    is_sorted: bool = False


class _Entry(NamedTuple):
    pattern: Pattern
    calls: tuple[str, ...]
    times: Formula
    unless: str | None
    is_sorted: bool


def callbacks_of(program: Program, call: Call) -> Iterator[Callback]:
    entry = first_fitting(program, call, _entries(call.name))
    if entry is None or any(_is_true(each) for each in _operands(program, call, entry.unless or "")):
        return
    for written in entry.calls:
        on, _, rest = written.partition(".")
        name, _, given = rest.removesuffix(")").partition("(")
        arguments = tuple(_operands(program, call, given))
        for receiver in _operands(program, call, on):
            yield Callback(receiver, name, arguments, entry.times, entry.is_sorted)


def given_comparator(call: Call) -> Expression | None:
    """The argument that orders in place of `compareTo`."""
    formals = call.target.parameters if call.target else [each.type for each in call.arguments]
    given = (each for each, formal in zip(call.arguments, formals, strict=False) if formal.name == comparator_type())
    return next((each for each in given if not isinstance(each, Literal)), None)


def comparator_type() -> TypeId:
    name: TypeId = LIBRARY.callbacks.types.comparator
    return name


@lasting
@query
def is_built_with_comparator(program: Program, type_id: TypeId) -> bool:
    """Whether the project gives a comparator to any sorted collection that a variable of this type can hold."""
    classes = [
        each
        for each in LIBRARY.callbacks.types.sorted
        if is_subtype(program.symbols, each, type_id) or is_subtype(program.symbols, type_id, each)
    ]
    return any(
        made.owner.name == name and _may_take_comparator(made)
        for name in classes
        for body in program.bodies_mentioning(simple_name(name))
        for made in find_all(body.root, New, into_lambdas=True)
    )


@lasting
@query
def own_implementation(program: Program, type_id: TypeId) -> TypeId | None:
    """A class of the project whose methods the library may use to go through a collection of this type."""
    symbols = program.symbols
    found = (
        owner
        for name in LIBRARY.callbacks.methods.walking
        for owner in symbols.declaring_method(name)
        if is_subtype(symbols, owner, type_id) or is_subtype(symbols, type_id, owner)
        if any(overrides_library(program, each) for each in declared_methods(symbols, owner, name))
    )
    return next(found, None)


@lasting
@query
def has_unlisted_overrides(program: Program, heir: TypeId, base: TypeId) -> bool:
    """Whether a class of the project overrides methods of a library's class whose own calls our facts do not list."""
    facts, symbols = LIBRARY.callbacks, program.symbols
    declared = symbols.declaration(base)
    is_listed = any(not ancestor_names(symbols, base).isdisjoint(pattern_of(each).types) for each in facts.call)
    if declared is None or is_listed:
        return False
    return any(
        overrides_library(program, method) and not is_frame_callback(program, method.id)
        for owner in filter(is_in_project, ancestors(symbols, heir))
        for name in declared.methods.keys() - set(facts.methods.universal)
        for method in declared_methods(symbols, owner, name)
    )


def _may_take_comparator(made: New) -> bool:
    is_unsure = any(made.target is None or isinstance(each, Lambda) for each in made.arguments)
    return is_unsure or given_comparator(made) is not None


def _operands(program: Program, call: Call, written: str) -> list[Expression]:
    name = written.rstrip("[]{}")
    wholes: list[Expression | None]
    if name in ("", "?"):
        return [Part(call.start, call.end, OBJECT)] if name else []
    if name == "this":
        wholes = [None if isinstance(call, New) else call.receiver]
    else:
        wholes = list(call.arguments if name == "*" else call.arguments[ord(name) - ord("a") :][:1])
    if name == written:
        return list(filter(None, wholes))
    at = 0 if written.endswith("[]") else -1
    return [Part(each.start, each.end, _held_type(program, each.type, at), each) for each in filter(None, wholes)]


def _held_type(program: Program, holder: Type, at: int) -> Type:
    """The type of an array's elements, or a collection's first or last type argument."""
    if holder.dimensions:
        return holder.element
    owners = (each for each in ancestors(program.symbols, erased(holder).name) if not is_in_project(each))
    generic = (found for each in owners if (found := as_ancestor(program.symbols, holder, each)) and found.arguments)
    return next((each.arguments[at] for each in generic), UNKNOWN)


def _is_true(argument: Expression) -> bool:
    return isinstance(literal := unconverted(argument), Literal) and literal.value is True


@cache
def _entries(method_name: str) -> tuple[_Entry, ...]:
    return tuple(_entry(each) for each in LIBRARY.callbacks.call if method_name in each.methods)


def _entry(written: CallBack) -> _Entry:
    times = Reader(written.times).formula()
    return _Entry(pattern_of(written), written.calls, times, written.unless, written.sorted)
