"""The code of one screen: what runs on its frames, what answers events, and what sets it up."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from energy_ls.analysis.callbacks import is_frame_callback, is_input_callback, overrides_library
from energy_ls.analysis.dependence.events import Event
from energy_ls.analysis.dependence.reading import effects_of
from energy_ls.analysis.dependence.roles import Role
from energy_ls.core.queries import query
from energy_ls.games.animation.hosts import hosts_of
from energy_ls.games.screens import Screen, ScreenKind, screen_kind
from energy_ls.ir.declarations import CONSTRUCTOR, Method, MethodId, TypeKind
from energy_ls.ir.expressions import Call, This
from energy_ls.ir.types import OBJECT, TypeId, is_in_project
from energy_ls.library.facts import TYPES
from energy_ls.program.call_graph import calls_by_name, targets
from energy_ls.program.program import Program
from energy_ls.symbols.hierarchy import ancestors, enclosing_types, is_fully_known
from energy_ls.symbols.members import declared_methods, overridden_by

MAX_METHODS = 1500
MAX_TARGETS = 64
"""A screen that reaches more methods, or a call with more overrides, is not analysed."""


class Link(NamedTuple):
    targets: tuple[MethodId, ...]
    is_on_this: bool
    is_deferred: bool


class ScreenCode(NamedTuple):
    """`roots` run on every frame, and `passing_roots` belong to actors that come and go. `frame` is all they call."""

    roots: tuple[MethodId, ...]
    passing_roots: tuple[MethodId, ...]
    frame: tuple[MethodId, ...]
    handlers: tuple[MethodId, ...]
    set_up: tuple[MethodId, ...]

    @property
    def methods(self) -> tuple[MethodId, ...]:
        return tuple(dict.fromkeys((*self.frame, *self.handlers, *self.set_up)))


class _TooLarge(Exception):
    pass


@query
def code_of_screen(program: Program, screen: Screen) -> ScreenCode | None:
    """None past the limits."""
    try:
        return None if starts_too_wide(program, screen) else _Search(program, screen).screen_code()
    except _TooLarge:
        return None


@query
def starts_too_wide(program: Program, screen: Screen) -> bool:
    """A home-made scene graph shows at once: its `update` hands the call on to the `update` of any member."""
    pending = [method for each in screen.frame_methods if (method := program.method(each))]
    for method in pending:
        for call in calls_by_name(program, method.id).get(method.name, ()):
            called = targets(program, call)
            if len(called) > MAX_TARGETS:
                return True
            if isinstance(call.receiver, This) and call.target and called and call.target not in pending:
                pending.append(call.target)
    return False


@query
def callers_in(program: Program, screen: Screen) -> dict[MethodId, set[MethodId]]:
    """The callers of each method, among the screen's frame code."""
    screen_code = code_of_screen(program, screen)
    found: dict[MethodId, set[MethodId]] = {}
    for caller in screen_code.frame if screen_code else ():
        for link in _summary(program, caller).links:
            for target in link.targets:
                found.setdefault(target, set()).add(caller)
    return found


def calls_of_screen(program: Program, screen: Screen) -> list[Event]:
    """The application's own calls of a screen's frame methods, in the order in which they run."""
    found: list[Event] = []
    seen: set[MethodId] = set()

    def visit(method_id: MethodId) -> None:
        seen.add(method_id)
        for event in effects_of(program, method_id).events:
            if not set(event.targets).isdisjoint(screen.frame_methods):
                found.append(event)
            for target in followed(program, screen.type, method_id, link_of(event)) if event.targets else ():
                if target not in seen:
                    visit(target)

    for host in hosts_of(program, screen):
        for method_id in host.frame_methods:
            visit(method_id)
    return found


def link_of(event: Event) -> Link:
    is_on_this = isinstance(event.node, Call) and isinstance(event.node.receiver, This)
    return Link(event.targets, is_on_this, event.is_deferred)


@query
def followed(program: Program, screen: TypeId, caller: MethodId, link: Link) -> tuple[MethodId, ...]:
    """The targets of a call that run while this screen is the current one."""
    family = ancestors(program.symbols, screen)
    is_from_screen = _screen_around(program, caller) in family
    kept = []
    for target in link.targets:
        owner, method = _screen_around(program, target), program.method(target)
        if owner is None or method is None or method.is_static:
            kept.append(target)
        elif owner in family:
            # A manager's calls of the screen are its roots already, and a new screen is set up only once.
            is_own_part = method.owner not in family or method.name != CONSTRUCTOR or link.is_on_this
            kept += [target] if is_from_screen and is_own_part else []
        elif method.name != CONSTRUCTOR and _is_hand_over(program, caller, link, owner, is_from_screen):
            kept.append(target)
    if link.is_on_this and is_from_screen and len(kept) > 1:
        order = list(family)
        owners = {each: method.owner for each in kept if (method := program.method(each)) and method.owner in family}
        return (min(owners, key=lambda each: order.index(owners[each])),) if owners else tuple(kept)
    return tuple(kept)


def _is_hand_over(program: Program, caller: MethodId, link: Link, other: TypeId, is_from_screen: bool) -> bool:
    """A screen may draw another behind itself, and that one then runs its own methods."""
    if is_from_screen:
        return not link.is_on_this
    return (owner := _screen_around(program, caller)) is not None and (
        owner in ancestors(program.symbols, other) or other in ancestors(program.symbols, owner)
    )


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


class _Summary(NamedTuple):
    """It holds no positions, so most edits leave it, and the regions built from it, as they were."""

    links: tuple[Link, ...]
    created: tuple[TypeId, ...]
    runs_stage: bool


@query
def _summary(program: Program, method_id: MethodId) -> _Summary:
    effects = effects_of(program, method_id)
    return _Summary(
        tuple(dict.fromkeys(link_of(each) for each in effects.events if each.targets)),
        tuple(dict.fromkeys(effects.created)),
        any(each.role in (Role.ACT, Role.DRAW_STAGE) for each in effects.events),
    )


@query
def _screen_around(program: Program, method_id: MethodId) -> TypeId | None:
    """The screen that a method, or the anonymous class that has it, belongs to."""
    method = program.method(method_id)
    for declared in enclosing_types(program.symbols, method.owner if method else None):
        if screen_kind(program, declared.id) in (ScreenKind.LIBRARY, ScreenKind.HOME_MADE):
            return declared.id
        if declared.kind is not TypeKind.ANONYMOUS:
            break
    return None


class _Search:
    def __init__(self, program: Program, screen: Screen) -> None:
        self._program = program
        self._screen = screen
        self._seen: set[MethodId] = set()
        self._later: dict[MethodId, None] = {}
        self._created: dict[TypeId, None] = {}

    def screen_code(self) -> ScreenCode:
        program, screen = self._program, self._screen
        hosts = hosts_of(program, screen)
        roots = [*(each for host in hosts for each in host.frame_methods), *screen.frame_methods]
        frame = self._reach(roots, {})
        has_stage = any(_summary(program, each).runs_stage for each in frame)
        created_in_play, self._created = self._created, {}
        set_up = self._reach(self._set_up_roots(screen.type), {})
        if has_stage and TYPES.stage not in self._created:
            for host in hosts:
                self._reach(self._set_up_roots(host.type), set_up)
        actors = [each for each in self._callbacks(self._created) if is_frame_callback(program, each)]
        roots += actors if has_stage else []
        self._reach(roots, frame)
        self._created.update(created_in_play)
        self._later.update((each.id, None) for each in methods_of(program, screen.type) if self._is_handler(each))
        handlers: dict[MethodId, None] = {}
        passing: list[MethodId] = []
        while new := [
            each
            for each in (*self._later, *self._callbacks(self._created))
            if each not in handlers and each not in roots and each not in passing
        ]:
            passing += [each for each in new if is_frame_callback(program, each)]
            self._reach(passing if has_stage else [], frame)
            self._reach([each for each in new if each not in passing], handlers)
        return ScreenCode(
            tuple(roots), tuple(passing if has_stage else ()), tuple(frame), tuple(handlers), tuple(set_up)
        )

    def _set_up_roots(self, type_id: TypeId) -> list[MethodId]:
        """Its constructors, and whatever it overrides for a library or a manager to call."""
        return [
            method.id
            for method in methods_of(self._program, type_id)
            if method.is_initialising or overridden_by(self._program.symbols, method)
            if method.id not in self._screen.frame_methods
            if not is_frame_callback(self._program, method.id) and not self._is_handler(method)
        ]

    def _is_handler(self, method: Method) -> bool:
        """Any callback but those of the screen's life cycle."""
        overridden = (each.owner for each in overridden_by(self._program.symbols, method))
        return is_input_callback(self._program, method.id) or any(
            not is_in_project(each) and each != OBJECT.name and screen_kind(self._program, each) is None
            for each in overridden
        )

    def _callbacks(self, created: Iterable[TypeId]) -> list[MethodId]:
        program = self._program
        own = (each for each in created if is_in_project(each) and screen_kind(program, each) is None)
        return list(dict.fromkeys(method for each in own for method in callbacks_of(program, each)))

    def _reach(self, roots: Iterable[MethodId], reached: dict[MethodId, None]) -> dict[MethodId, None]:
        pending = [each for each in dict.fromkeys(roots) if each not in reached]
        reached.update(dict.fromkeys(pending))
        for method_id in pending:
            summary = _summary(self._program, method_id)
            self._created.update(dict.fromkeys(summary.created))
            for link in summary.links:
                if len(link.targets) > MAX_TARGETS:
                    raise _TooLarge
                for target in followed(self._program, self._screen.type, method_id, link):
                    self._seen.add(target)
                    if link.is_deferred:
                        self._later[target] = None
                    elif target not in reached:
                        reached[target] = None
                        pending.append(target)
            if len(self._seen) > MAX_METHODS:
                raise _TooLarge
        return reached
