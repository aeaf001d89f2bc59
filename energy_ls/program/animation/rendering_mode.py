"""Which screens a game renders on demand already."""

from typing import NamedTuple

from energy_ls.core.queries import query
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.types import TypeId
from energy_ls.program.animation.hosts import hosts_of
from energy_ls.program.call_graph import calls_named
from energy_ls.program.constants import constant_value
from energy_ls.program.program import Program
from energy_ls.program.screens import Screen, ScreenKind, screen_kind
from energy_ls.symbols.hierarchy import enclosing_types, is_subtype


class _Switch(NamedTuple):
    method: MethodId
    screen: TypeId | None
    is_on: bool


def is_on_demand(program: Program, screen: Screen) -> bool:
    """The switch is global: thrown by one screen, it counts for the others unless something throws it back."""
    restoring = {each.screen for each in _switches(program) if each.is_on}
    is_reset = is_reset_on_every_frame(program, screen)
    for _, owner, is_on in _switches(program):
        if is_on or (owner is not None and not _share_application(program, owner, screen)):
            continue
        if owner is None or screen_kind(program, owner) is ScreenKind.APPLICATION:
            return True
        if is_subtype(program.symbols, screen.type, owner) or not (is_reset or owner in restoring):
            return True
    return False


def is_reset_on_every_frame(program: Program, screen: Screen) -> bool:
    """Whether the application switches continuous rendering on again before each frame of a screen."""
    frame_methods = {method for host in hosts_of(program, screen) for method in host.frame_methods}
    return any(each.is_on and each.method in frame_methods for each in _switches(program))


def screen_at(program: Program, method_id: MethodId) -> TypeId | None:
    """The screen or the application in whose source a method stands."""
    method = program.method(method_id)
    around = enclosing_types(program.symbols, method.owner if method else None)
    return next((each.id for each in around if screen_kind(program, each.id)), None)


def _share_application(program: Program, type_id: TypeId, screen: Screen) -> bool:
    kind = screen_kind(program, type_id)
    applications = hosts_of(program, screen) or (screen,)
    if kind is ScreenKind.APPLICATION:
        return any(is_subtype(program.symbols, each.type, type_id) for each in applications)
    return kind is not None and hosts_of(program, Screen(type_id, kind, ())) == hosts_of(program, screen)


@query
def _switches(program: Program) -> tuple[_Switch, ...]:
    return tuple(
        _Switch(caller, screen_at(program, caller), constant_value(program, caller, call.arguments[0]) is True)
        for caller, call in calls_named(program, "setContinuousRendering")
        if len(call.arguments) == 1
    )
