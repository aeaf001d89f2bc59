"""The methods in which a screen can switch continuous rendering off, and on again."""

from collections.abc import Iterable
from typing import NamedTuple

from energy_ls.analysis.dependence.roles import Role, role_of
from energy_ls.core.queries import query
from energy_ls.fixes.on_demand.hooks import Hook, hook_of
from energy_ls.games.animation.hosts import hosts_of
from energy_ls.games.animation.screen_code import calls_of_screen
from energy_ls.games.screens import Screen, ScreenKind, screen_kind
from energy_ls.ir.declarations import CONSTRUCTOR, Method, MethodId
from energy_ls.ir.types import TypeId, is_in_project
from energy_ls.library.facts import LIBRARY, LIFE_CYCLE
from energy_ls.program.call_graph import CallSite, callers, calls_named
from energy_ls.program.program import Program
from energy_ls.symbols.hierarchy import ancestors, direct_subtypes


class LifeCycle(NamedTuple):
    """Either method may be inherited. An application is never left."""

    enter: Hook
    leave: Hook | None


class FrameByFrame(NamedTuple):
    """For a state that is told neither: the application switches on in `reset`, and the state off in `first`."""

    reset: MethodId
    first: MethodId


def life_cycle_of(program: Program, screen: Screen) -> LifeCycle | FrameByFrame | str:
    """The methods, or why there are none to rely on."""
    if subtypes := direct_subtypes(program.symbols, screen.type):
        return f"`{program.type_name(subtypes[0])}` extends it, and would be switched too"
    if screen.kind is ScreenKind.APPLICATION:
        create = hook_of(program, screen.type, LIFE_CYCLE.start)
        return LifeCycle(create, None) if create else "it has no `create` to override"
    is_managed = screen.kind is ScreenKind.LIBRARY and _library_sets_screens(program)
    for names in LIBRARY.animation.life_cycles:
        enter, leave = (hook_of(program, screen.type, name) for name in names)
        is_library_pair = is_managed and names[0] == LIFE_CYCLE.enter
        if enter and leave and (is_library_pair or _are_paired(program, screen, enter.method, leave.method)):
            return LifeCycle(enter, leave)
    if by_frame := _frame_by_frame(program, screen):
        return by_frame
    return "no pair of methods such as `show` and `hide` is sure to be called when it is entered and left"


def _frame_by_frame(program: Program, screen: Screen) -> FrameByFrame | None:
    """It has to be the first call of the frame, or a state that took over after it would rest before it had run."""
    resets = [method for host in hosts_of(program, screen) for method in host.frame_methods]
    calls = calls_of_screen(program, screen)
    if len(resets) != 1 or not calls:
        return None
    first = next(program.method(each) for each in screen.frame_methods if each in calls[0].targets)
    return FrameByFrame(resets[0], first.id) if first and first.owner == screen.type else None


@query
def _library_sets_screens(program: Program) -> bool:
    """`Game.setScreen` calls `hide` and `show`. Where nothing in sight shows screens, it is assumed to."""
    calls = [call for _, call in calls_named(program, LIFE_CYCLE.switch) if call.target]
    by_library = (call.is_to_library and role_of(program, call.owner.name, call.name) is Role.LEAVE for call in calls)
    return any(by_library) or not (calls or _drives_screens(program))


def _drives_screens(program: Program) -> bool:
    return any(
        screen_kind(program, call.owner.name) is ScreenKind.LIBRARY
        and (method := program.method(caller)) is not None
        and screen_kind(program, method.owner) is not ScreenKind.LIBRARY
        for caller, call in calls_named(program, LIFE_CYCLE.frame)
    )


def _are_paired(program: Program, screen: Screen, enter: Method, leave: Method) -> bool:
    """Whether whatever makes any screen current also tells the one before it."""
    entering, leaving = _managers_calling(program, screen, enter), _managers_calling(program, screen, leave)
    first = {each for each in entering - leaving if _is_start_or_resumption(program, each)}
    return bool(entering - first) and entering - first <= leaving


def _managers_calling(program: Program, screen: Screen, hook: Method) -> set[MethodId]:
    if is_in_project(hook.owner) and not hook.is_abstract:
        return _managers_among(program, callers(program, hook.id), screen.kind)
    by_class = _managers_by_class(program, hook.name, screen.kind)
    return {each for owner in ancestors(program.symbols, screen.type) for each in by_class.get(owner, ())}


@query
def _managers_by_class(program: Program, name: str, kind: ScreenKind) -> dict[TypeId, set[MethodId]]:
    """By the class through which they call a method of this name."""
    sites: dict[TypeId, list[CallSite]] = {}
    for site in calls_named(program, name):
        sites.setdefault(site.call.owner.name, []).append(site)
    return {owner: _managers_among(program, each, kind) for owner, each in sites.items()}


def _managers_among(program: Program, sites: Iterable[CallSite], kind: ScreenKind) -> set[MethodId]:
    methods = filter(None, (program.method(each.caller) for each in sites))
    return {each.id for each in methods if screen_kind(program, each.owner) is not kind}


def _is_start_or_resumption(program: Program, method_id: MethodId) -> bool:
    method = program.method(method_id)
    if method is None or method.name == CONSTRUCTOR:
        return True
    return (
        method.name in (LIFE_CYCLE.start, LIFE_CYCLE.wake)
        and screen_kind(program, method.owner) is ScreenKind.APPLICATION
    )
