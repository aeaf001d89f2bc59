"""Which screens a game renders on demand already."""

from typing import NamedTuple

from energy_ls.analysis.constants import constant_value
from energy_ls.analysis.dependence.roles import Role, names_with
from energy_ls.core.queries import query
from energy_ls.games.animation.hosts import hosts_of
from energy_ls.games.screens import Screen, ScreenKind, screen_kind
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.types import TypeId
from energy_ls.program.call_graph import calls_named
from energy_ls.program.program import Program
from energy_ls.symbols.hierarchy import ancestors, enclosing_types, is_subtype


class _Switch(NamedTuple):
    method: MethodId
    screen: TypeId | None
    is_on: bool


def is_on_demand(program: Program, screen: Screen) -> bool:
    """The switch is global: thrown by one screen, it counts for the others unless something throws it back."""
    hosts = hosts_of(program, screen)
    off, left_off = _switched_off(program, hosts, hosts or ((screen,) if screen.kind is ScreenKind.APPLICATION else ()))
    if any(each in off for each in (None, *ancestors(program.symbols, screen.type))):
        return True
    return left_off and not is_reset_on_every_frame(program, screen)


@query
def _switched_off(
    program: Program, hosts: tuple[Screen, ...], applications: tuple[Screen, ...]
) -> tuple[frozenset[TypeId | None], bool]:
    """The screens of a game that switch it off, with None for all, and whether any never switches it on again."""
    owners = {each.screen for each in _switches(program) if not each.is_on}
    off: set[TypeId | None] = {None} if None in owners else set()
    for owner in filter(None, owners):
        kind = screen_kind(program, owner)
        if kind is ScreenKind.APPLICATION:
            off.update([None] if any(is_subtype(program.symbols, each.type, owner) for each in applications) else [])
        elif kind and hosts_of(program, Screen(owner, kind, ())) == hosts:
            off.add(owner)
    return frozenset(off), bool(off - {each.screen for each in _switches(program) if each.is_on})


def is_reset_on_every_frame(program: Program, screen: Screen) -> bool:
    """Whether the application switches continuous rendering on again before each frame of a screen."""
    restoring = _methods_switching_on(program)
    return any(method in restoring for host in hosts_of(program, screen) for method in host.frame_methods)


def screen_at(program: Program, method_id: MethodId) -> TypeId | None:
    """The screen or the application in whose source a method stands."""
    method = program.method(method_id)
    around = enclosing_types(program.symbols, method.owner if method else None)
    return next((each.id for each in around if screen_kind(program, each.id)), None)


@query
def _methods_switching_on(program: Program) -> frozenset[MethodId]:
    return frozenset(each.method for each in _switches(program) if each.is_on)


@query
def _switches(program: Program) -> tuple[_Switch, ...]:
    return tuple(
        _Switch(caller, screen_at(program, caller), constant_value(program, caller, call.arguments[0]) is True)
        for name in names_with(Role.RENDERING_MODE)
        for caller, call in calls_named(program, name)
        if len(call.arguments) == 1
    )
