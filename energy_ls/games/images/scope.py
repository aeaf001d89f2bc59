"""The code that belongs to one screen: what it runs from its construction on, short of the other screens."""

from itertools import islice
from typing import NamedTuple

from energy_ls.analysis.callbacks import overrides_library
from energy_ls.core.graphs import reachable
from energy_ls.core.queries import query
from energy_ls.games.screens import ScreenKind, screen_kind, screen_of, screens
from energy_ls.ir.declarations import CONSTRUCTOR, MethodId, TypeKind
from energy_ls.ir.expressions import New
from energy_ls.ir.types import TypeId, is_in_project
from energy_ls.program.call_graph import calls_by_name, targets
from energy_ls.program.program import Program
from energy_ls.symbols.hierarchy import ancestors, direct_subtypes
from energy_ls.symbols.members import declared_methods, overridden_by

MAX_METHODS = 3000
_METHODS_FOR_EACH_SCREEN = 30
"""How much code a check reads for the images of a project's screens: whichever is more."""


class Scope(NamedTuple):
    methods: frozenset[MethodId]
    created: frozenset[TypeId]
    """The classes that it instantiates, and their supertypes."""
    calls_screens: bool


class _Call(NamedTuple):
    targets: tuple[tuple[MethodId, TypeId], ...]
    is_static: bool
    names_one_class: bool


@query
def scope_of(program: Program, screen: TypeId) -> Scope:
    """A virtual call leaves out the subclasses that only other screens create, if this one creates its own."""
    own = _widest_scope(program, screen).created
    return _reach(program, screen, _own_methods(program, screen), own, _created_by_screens(program))


@query
def _created_by_screens(program: Program) -> frozenset[TypeId]:
    shown = (each.type for each in screens(program) if each.kind is not ScreenKind.APPLICATION)
    return frozenset[TypeId]().union(*(_widest_scope(program, each).created for each in shown))


@query
def frame_scope_of(program: Program, application: TypeId, frame_methods: tuple[MethodId, ...]) -> Scope:
    """What an application runs on each frame around its current screen."""
    return _reach(program, application, frame_methods, frozenset(), frozenset())


@query
def screens_reach_too_far(program: Program) -> bool:
    """Methods count when they are first seen, so a large game is refused long before that many are read."""

    def following(method_id: MethodId) -> list[MethodId]:
        calls, created = _calls_in(program, method_id)
        called = {target for call in calls for target, _ in call.targets}
        return sorted(called.union(*(_callbacks_of(program, each) for each in created)))

    roots = (method for each in screens(program) for method in _own_methods(program, each.type))
    most = max(MAX_METHODS, _METHODS_FOR_EACH_SCREEN * len(screens(program)))
    return any(islice(reachable(roots, following), most, None))


@query
def _widest_scope(program: Program, screen: TypeId) -> Scope:
    return _reach(program, screen, _own_methods(program, screen), frozenset(), frozenset())


def _reach(
    program: Program, screen: TypeId, roots: tuple[MethodId, ...], own: frozenset[TypeId], anyones: frozenset[TypeId]
) -> Scope:
    family = ancestors(program.symbols, screen)
    pending, reached, created, calls_screens = list(roots), set(roots), set[TypeId](), False
    while pending:
        calls, new_types = _calls_in(program, pending.pop())
        following: list[MethodId] = []
        for call in calls:
            has_own = any(owner in own for _, owner in call.targets)
            for target, owner in call.targets:
                kind = None if call.is_static or owner in family else screen_kind(program, owner)
                # A pause screen may draw the game below it, but a call on "some screen" reaches only the current one.
                if kind and kind is not ScreenKind.APPLICATION and not call.names_one_class:
                    calls_screens = True
                elif not (has_own and owner in anyones and owner not in own):
                    following.append(target)
        for type_id in new_types:
            if type_id not in created and not screen_kind(program, type_id):
                created.add(type_id)
                following += _callbacks_of(program, type_id)
        pending += set(following) - reached
        reached.update(following)
    with_supertypes = frozenset(each for type_id in created for each in ancestors(program.symbols, type_id))
    return Scope(frozenset(reached), with_supertypes, calls_screens)


@query
def _calls_in(program: Program, method_id: MethodId) -> tuple[frozenset[_Call], frozenset[TypeId]]:
    """Holds no nodes, so that most edits of a method leave every scope as it is."""
    calls, created = set(), set()
    for call in (call for named in calls_by_name(program, method_id).values() for call in named):
        if isinstance(call, New) and is_in_project(call.type.name):
            created.add(call.type.name)
        if call.target and (called := targets(program, call)):
            owned = tuple((each, method.owner) for each in called if (method := program.method(each)))
            names_one_class = call.name[0] != "<" and not direct_subtypes(program.symbols, call.owner.name)
            calls.add(_Call(owned, call.target.is_static, names_one_class))
    return frozenset(calls), frozenset(created)


@query
def _own_methods(program: Program, screen: TypeId) -> tuple[MethodId, ...]:
    symbols = program.symbols
    methods = [
        method
        for owner in filter(is_in_project, ancestors(symbols, screen))
        if (declared := symbols.declaration(owner))
        for name in declared.methods
        if name != CONSTRUCTOR or owner == screen
        for method in declared_methods(symbols, owner, name)
        if not method.is_static
    ]
    replaced = {each.id for method in methods for each in overridden_by(symbols, method)}
    # What a base class offers counts only where it is called, unless a library or a screen manager calls it.
    return tuple(
        method.id
        for method in methods
        if method.id not in replaced
        and (method.owner == screen or overridden_by(symbols, method) or method.id in _frame_methods(program, screen))
    )


def _frame_methods(program: Program, screen: TypeId) -> tuple[MethodId, ...]:
    return found.frame_methods if (found := screen_of(program, screen)) else ()


@query
def _callbacks_of(program: Program, type_id: TypeId) -> tuple[MethodId, ...]:
    """The methods that a library may call on an object: an actor's `draw`, or all those of an anonymous listener."""
    symbols = program.symbols
    return tuple(
        method.id
        for owner in filter(is_in_project, ancestors(symbols, type_id))
        if (declared := symbols.declaration(owner))
        for name in declared.methods
        for method in declared_methods(symbols, owner, name)
        if declared.kind is TypeKind.ANONYMOUS or overrides_library(program, method)
    )
