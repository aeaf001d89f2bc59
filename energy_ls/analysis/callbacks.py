"""The methods that a library calls: at the start, on every frame, or on input."""

from collections.abc import Iterator

from energy_ls.core.queries import query
from energy_ls.core.recall import stored_query
from energy_ls.ir.declarations import Method, MethodId
from energy_ls.ir.types import OBJECT, TypeId, is_in_project
from energy_ls.library.facts import LIBRARY
from energy_ls.library.matching import Methods
from energy_ls.program.program import Program
from energy_ls.symbols.hierarchy import ancestors, is_fully_known
from energy_ls.symbols.members import declared_methods, overridden_by


@query
def is_frame_callback(program: Program, method_id: MethodId) -> bool:
    return _is_among(program, method_id, program.knowledge.frame_callbacks)


@query
def is_input_callback(program: Program, method_id: MethodId) -> bool:
    return _is_among(program, method_id, LIBRARY.frames.input_callbacks)


@query
def is_event_callback(program: Program, method_id: MethodId) -> bool:
    """Input, from the window or through a stage, or a collision."""
    return is_input_callback(program, method_id) or _is_among(program, method_id, LIBRARY.frames.event_callbacks)


@query
def is_set_up(program: Program, method_id: MethodId) -> bool:
    """Whether a method runs when its object, a screen or the game starts."""
    method = program.method(method_id)
    is_initialiser = method is not None and method.is_initialising
    return is_initialiser or is_start_callback(program, method_id)


def is_start_callback(program: Program, method_id: MethodId) -> bool:
    return _is_among(program, method_id, LIBRARY.frames.set_up_callbacks)


def overrides_library(program: Program, method: Method) -> bool:
    """Whether a library can call the method, other than as one of `Object`'s."""
    owners = (each.owner for each in overridden_by(program.symbols, method))
    return any(not is_in_project(each) and each != OBJECT.name for each in owners)


@query
def callbacks_of(program: Program, type_id: TypeId) -> tuple[MethodId, ...]:
    """The methods of a class that a library can call."""
    is_known = is_fully_known(program.symbols, type_id)
    return tuple(
        method.id
        for method in methods_of(program, type_id)
        if method.name[0] != "<" and method.modifiers.isdisjoint(("static", "private"))
        if not is_known or overrides_library(program, method)
    )


def methods_of(program: Program, type_id: TypeId) -> Iterator[Method]:
    """Those with a body that a class declares or inherits from the project, less those that it overrides."""
    symbols, hidden = program.symbols, set[MethodId]()
    for owner in filter(is_in_project, ancestors(symbols, type_id)):
        declared = symbols.declaration(owner)
        for name in declared.methods if declared else ():
            for method in declared_methods(symbols, owner, name):
                if not method.is_abstract and method.id not in hidden:
                    hidden.update(each.id for each in overridden_by(symbols, method))
                    yield method


@stored_query
def frame_callbacks(program: Program) -> tuple[MethodId, ...]:
    return tuple(
        method.id
        for name in program.knowledge.frame_callbacks.method_names
        for owner in program.symbols.declaring_method(name)
        for method in declared_methods(program.symbols, owner, name)
        if not method.is_abstract and is_frame_callback(program, method.id)
    )


def _is_among(program: Program, method_id: MethodId, callbacks: Methods) -> bool:
    method, symbols = program.method(method_id), program.symbols
    if method is None or not callbacks.covers(symbols, method.owner, method.name):
        return False
    named = (each for each in ancestors(symbols, method.owner) if callbacks.lists(each, method.name))
    return any(
        is_in_project(owner)
        or symbols.header(owner) is None
        or any(_is_like(method, each) for each in declared_methods(symbols, owner, method.name))
        for owner in named
    )


def _is_like(method: Method, callback: Method) -> bool:
    """Only primitives must match, since older releases of a library had other classes in the same places."""
    return len(method.parameters) == len(callback.parameters) and all(
        own == expected or not (own.is_primitive or expected.is_primitive)
        for own, expected in zip(method.parameters, callback.parameters, strict=True)
    )
