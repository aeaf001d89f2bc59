"""What is known of library calls and of the types that have a size. `library/data/complexity.toml` is the source."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, Protocol, TypeVar

from energy_ls.core.queries import cheap, query
from energy_ls.cost.algebra.arithmetic_text import Reader
from energy_ls.cost.algebra.conditions import Condition
from energy_ls.cost.algebra.formulas import Formula
from energy_ls.cost.algebra.unknowns import LENGTH, REMAINING, SIZE, TEXT_LENGTH, is_whole
from energy_ls.ir.declarations import Field, MethodId
from energy_ls.ir.expressions import Call, Dispatch, Expression
from energy_ls.ir.types import CHAR, Type, TypeId, is_in_project, simple_name
from energy_ls.library.facts import LIBRARY, PACKAGES, TYPES
from energy_ls.library.matching import Types, Words
from energy_ls.library.schema.costs import CallBack, CallCost, Routine, TimedCall
from energy_ls.program.program import Program
from energy_ls.symbols.adoption import adopted_implementations
from energy_ls.symbols.hierarchy import ancestor_names, erased, is_fully_known

Range = tuple[Formula, Formula]

TEXT_COPY, TEXT_SCAN, ZEROING = "text-copy", "text-scan", "fill"
"""Kinds of turn."""

_SPECIAL_RESULTS = ("element", "self", "iterator")


class Pattern(NamedTuple):
    """Which calls of a method an entry of our library facts is about."""

    types: Types
    takes: tuple[str, ...] | None


class _HasPattern(Protocol):
    @property
    def pattern(self) -> Pattern: ...


_Entry = TypeVar("_Entry", bound=_HasPattern)


class Behaviour(NamedTuple):
    pattern: Pattern
    work: Formula | None
    turn: str
    is_exact: bool
    runs_function: bool
    size: Range | None
    returns: Range | None
    returns_object: str | None
    makes: Range | None
    is_true: Condition | None
    is_view: bool
    allocates: Formula | None
    stores: bool
    assumes: frozenset[str]

    @property
    def is_on_text(self) -> bool:
        return self.turn in (TEXT_COPY, TEXT_SCAN)


def behaviour_of(program: Program, call: Call) -> Behaviour | None:
    return first_fitting(program, call, _behaviours(call.name))


def first_fitting(program: Program, call: Call, candidates: Sequence[_Entry]) -> _Entry | None:
    if not candidates or call.is_to_project:
        return None
    owner = "[]" if call.owner.dimensions else call.owner.name
    for each in candidates:
        types, takes = each.pattern
        if types.covers(program.symbols, owner) and (takes is None or _fits(program, takes, call)):
            return each
    return None


def pattern_of(entry: CallCost | CallBack | TimedCall) -> Pattern:
    return Pattern(types_named(entry.types), entry.takes)


@cache
def types_named(names: Words) -> Types:
    """Each is a type, or a group of them."""
    groups = LIBRARY.complexity.groups
    return Types(name for each in names for name in groups.get(each, (each,)))


def routine_named(name: str) -> Routine | None:
    """A function of the vendor's C libraries."""
    return _routines().get(name)


def stand_ins(interface: Type) -> list[Type]:
    """The classes behind a collection's interface that do its job in another way than the usual one."""
    return [Type(each, interface.arguments) for each in LIBRARY.complexity.stand_ins.get(interface.name, ())]


def not_stand_in(interface: Type, other: Type) -> str:
    """The assumption, in words."""
    return f"a {simple_name(interface.name)} is not a {simple_name(other.name)}"


def turn_operations(turn: str) -> tuple[str, ...]:
    return tuple(LIBRARY.complexity.turns.get(turn, ()))


def is_text(program: Program, type_: Type) -> bool:
    """The library's strings and builders, and arrays of characters."""
    if type_.dimensions or type_.is_primitive or is_in_project(type_.name):
        return type_ == CHAR.array()
    return size_name(program, type_) == TEXT_LENGTH


def widest_text(type_: Type) -> int | None:
    """The most characters that a number or its box is written with."""
    return None if type_.dimensions else LIBRARY.complexity.widest_text.get(type_.name)


def may_run_library(program: Program, call: Call, found: Sequence[MethodId]) -> bool:
    """`found` are the call's targets in the project."""
    if not found or call.is_to_library:
        return True
    if call.target is None or call.dispatch is Dispatch.DIRECT:
        return False
    adopted = adopted_implementations(program.symbols, call.owner.name, call.target)
    return not all(is_in_project(each.owner) for each in adopted)


def size_slot(program: Program, type_: Type) -> str | None:
    """The slot that holds the size of such an object. One of an unknown library may be a collection."""
    if type_.dimensions:
        return LENGTH
    return None if type_.is_primitive or type_.name == "*" else _size_slot(program, erased(type_).name)


def is_foreign(program: Program, type_id: TypeId) -> bool:
    """Whether the type is, or inherits from, one of a library that we know nothing about."""
    if is_in_project(type_id):
        return not is_fully_known(program.symbols, type_id)
    return program.symbols.header(type_id) is None


def is_size_field(field: Field) -> bool:
    """LibGDX's collections have a public field where others have a method."""
    return field.name == "size" and field.owner.startswith(PACKAGES.collections_with_size_field)


def size_name(program: Program, type_: Type) -> str:
    names = ancestor_names(program.symbols, erased(type_).name)
    if TYPES.buffer in names:
        return REMAINING
    if TYPES.text in names:
        return TEXT_LENGTH
    return "size" if any(name.startswith(PACKAGES.collections_with_size_field) for name in names) else SIZE


@cheap
@query
def _size_slot(program: Program, type_id: TypeId) -> str | None:
    names, sized = ancestor_names(program.symbols, type_id), LIBRARY.complexity.sized
    if not names.isdisjoint(sized.iterators) and TYPES.iterable not in names:
        return REMAINING
    if not names.isdisjoint((*sized.mutable, *LIBRARY.complexity.groups["hashed"])):
        return SIZE
    if not names.isdisjoint(sized.text):
        return TEXT_LENGTH
    return SIZE if is_foreign(program, type_id) else None


def _fits(program: Program, takes: tuple[str, ...], call: Call) -> bool:
    def is_kind(kind: str, argument: Expression) -> bool:
        if kind == "array":
            return argument.type.dimensions > 0
        if kind == "text":
            return is_text(program, argument.type)
        if kind == "collection":
            return size_slot(program, argument.type) in (SIZE, LENGTH) and not is_text(program, argument.type)
        return kind == "any" or bool(is_whole(argument.type) if kind == "number" else size_slot(program, argument.type))

    return len(takes) == len(call.arguments) and all(map(is_kind, takes, call.arguments))


@cache
def _routines() -> dict[str, Routine]:
    return {name: entry for entry in LIBRARY.c_routines.routine for name in entry.names}


@cache
def _behaviours(method_name: str) -> tuple[Behaviour, ...]:
    return tuple(_behaviour(entry) for entry in LIBRARY.complexity.call if method_name in entry.methods)


def _behaviour(entry: CallCost) -> Behaviour:
    special = next((each for each in _SPECIAL_RESULTS if each == entry.returns), None)
    return Behaviour(
        pattern_of(entry),
        Reader(entry.work).formula() if entry.work else None,
        entry.turn,
        entry.exact,
        entry.runs_function,
        _range(entry.size),
        None if special else _range(entry.returns),
        special,
        _range(entry.makes),
        Reader(entry.is_true).condition() if entry.is_true else None,
        entry.view,
        Reader(entry.allocates).formula() if entry.allocates else None,
        entry.stores,
        frozenset(LIBRARY.complexity.assumptions[each] for each in entry.assumes),
    )


def _range(written: str | tuple[str, str] | None) -> Range | None:
    if written is None:
        return None
    least, most = (written, written) if isinstance(written, str) else written
    return Reader(least).formula(), Reader(most).formula()
