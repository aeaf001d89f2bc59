"""Scene2d animations that bring no frames. An actor requests one only on a stage, and only if the stage lets it."""

from collections.abc import Iterator
from itertools import chain

from energy_ls.analysis.constants import constant_value
from energy_ls.analysis.dependence.events import Event
from energy_ls.analysis.dependence.roles import Role, role_of
from energy_ls.core.queries import query
from energy_ls.games.animation.conditions import Conditions
from energy_ls.games.animation.rendering_mode import screen_at
from energy_ls.games.screens import is_switched_to
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Call, FieldAccess, Local, This
from energy_ls.ir.types import TypeId
from energy_ls.library.facts import LIBRARY
from energy_ls.program.call_graph import calls_named
from energy_ls.program.program import Program
from energy_ls.program.unread import unread_mentioning


def silent_animations(conditions: Conditions) -> Iterator[tuple[Event, str]]:
    """Each with the words that follow its subject."""
    program, events = conditions.program, conditions.events
    for event in chain(events.frame, events.handlers):
        if _acts_by_hand(program, event):
            yield event, "runs an actor by hand, and one that is on no stage requests no frames"
    acting = [each for each in events.frame if each.role in (Role.ACT, Role.DRAW_STAGE)]
    if acting and _may_have_quiet_stage(conditions):
        yield acting[0], "runs a stage that may be told not to request frames for its actions"
    for event in chain(*events):
        if event.role is Role.SILENT_ACTOR:
            yield event, "makes an actor that animates without requesting frames"


def _acts_by_hand(program: Program, event: Event) -> bool:
    call, method = event.node, program.method(event.method)
    if event.role not in (Role.ACT, Role.CALL) or not isinstance(call, Call) or method is None:
        return False
    is_handed_on = isinstance(call.receiver, This) and method.name == call.name
    is_acting = role_of(program, call.owner.name, call.name) is Role.ACT
    return is_acting and not is_handed_on and not LIBRARY.animation.stages.covers(program.symbols, call.owner.name)


def _may_have_quiet_stage(conditions: Conditions) -> bool:
    is_anywhere, methods = _quietening(conditions.program)
    return is_anywhere or not methods.isdisjoint(conditions.screen_code.methods)


@query
def _quietening(program: Program) -> tuple[bool, frozenset[MethodId]]:
    """Whether any stage may be quiet, and the methods in which a screen makes its own so."""
    setter, getter = LIBRARY.animation.quiet_stage
    sites = [
        each
        for each in calls_named(program, setter)
        if not (each.call.arguments and constant_value(program, each.caller, each.call.arguments[0]) is True)
    ]
    is_unseen = program.symbols.declaring_method(getter) or unread_mentioning(program, setter)
    is_shared = any(not _is_on_own_stage(program, screen_at(program, caller), call) for caller, call in sites)
    return bool(is_unseen) or is_shared, frozenset(each.caller for each in sites)


def _is_on_own_stage(program: Program, screen: TypeId | None, call: Call) -> bool:
    stage = call.receiver
    is_own = isinstance(stage, Local) or (isinstance(stage, FieldAccess) and isinstance(stage.receiver, This))
    return is_own and screen is not None and is_switched_to(program, screen)
