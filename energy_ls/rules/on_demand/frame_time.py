"""Where the frame time enters a screen. After a rest it is as long as the rest, and would end any animation at once."""

from collections.abc import Iterator
from typing import NamedTuple

from energy_ls.core.queries import query
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Assign, Call, Convert, Expression, Lambda, Local, Node, Variable, unconverted
from energy_ls.ir.statements import Body
from energy_ls.ir.traversal import find_all
from energy_ls.program.animation.conditions import Conditions
from energy_ls.program.animation.events import Event
from energy_ls.program.animation.hosts import hosts_of
from energy_ls.program.animation.library import Role
from energy_ls.program.animation.regions import region_of
from energy_ls.program.animation.statements import events_of
from energy_ls.program.animation.values import values_of
from energy_ls.program.program import Program
from energy_ls.program.screens import Screen, ScreenKind, screens
from energy_ls.symbols.hierarchy import is_subtype

_LIMITING = ("min", "clamp")


class Cap(NamedTuple):
    """An expression to wrap, or a parameter to assign at the start of its method."""

    method: MethodId
    subject: Expression | Variable


def caps_for(conditions: Conditions) -> list[Cap]:
    """Those of the screen, and of the screens that can take over just before the frame that ends its rest."""
    program = conditions.program
    screens_with_long_frame = dict.fromkeys((conditions.screen, *_successors(conditions)))
    return list(dict.fromkeys(cap for each in screens_with_long_frame for cap in _caps_in(program, each)))


def _successors(conditions: Conditions) -> list[Screen]:
    program, screen, handlers = conditions.program, conditions.screen, conditions.events.handlers
    hosts = hosts_of(program, screen)
    siblings = [each for each in screens(program) if each.kind is screen.kind and hosts_of(program, each) == hosts]
    if screen.kind is not ScreenKind.LIBRARY:
        return siblings if screen.kind is ScreenKind.HOME_MADE else []
    changes = (each.node for each in handlers if each.role is Role.LEAVE and isinstance(each.node, Call))
    shown = [argument.type.name for change in changes for argument in map(unconverted, change.arguments)]
    return [each for each in siblings if any(is_subtype(program.symbols, each.type, other) for other in shown)]


@query
def _caps_in(program: Program, screen: Screen) -> tuple[Cap, ...]:
    events = events_of(program, screen)
    if region_of(program, screen) and not any(_takes_time(program, screen, each) for each in events.frame):
        return ()
    caps = [
        Cap(each.method, each.node)
        for each in dict.fromkeys((*events.frame, *events.handlers))
        if each.role is Role.FRAME_TIME and isinstance(each.node, Call)
        if not _is_limited(program, each.method, each.node)
    ]
    for method_id in screen.frame_methods if screen.kind is ScreenKind.LIBRARY else ():
        if (body := program.body(method_id)) and body.parameters:
            caps += _parameter_caps(program, body)
    return tuple(caps)


def _takes_time(program: Program, screen: Screen, event: Event) -> bool:
    return event.role not in (Role.CALL, Role.DRAW) and values_of(program, screen).is_timed(event.sources)


def _parameter_caps(program: Program, body: Body) -> Iterator[Cap]:
    method_id, parameter = body.method.id, body.parameters[0]
    flow = program.flow(method_id)
    mentions = [each for each in find_all(body.root, Local, into_lambdas=True) if each.variable is parameter]
    if any(isinstance(parent := flow.parents[each], Assign) and parent.target is each for each in mentions):
        is_limited_already = any(_is_limited(program, method_id, each) for each in mentions)
        yield from [] if is_limited_already else [Cap(method_id, parameter)]
        return
    uses = [each for each in mentions if not _is_limited(program, method_id, each)]
    if len(uses) > 1 and _can_be_assigned(program, body, uses):
        yield Cap(method_id, parameter)
    else:
        yield from (Cap(method_id, each) for each in uses)


def _can_be_assigned(program: Program, body: Body, uses: list[Local]) -> bool:
    """Not if it is `final`, or if a lambda or a local class may capture it."""
    flow = program.flow(body.method.id)
    outline, place = program.place_of(body.method.id)
    signature = outline.source[place.name_end : program.locate(body.method.id, body.root).start]
    is_captured = any(isinstance(parent, Lambda) for each in uses for parent, _ in flow.ancestors(each))
    return b"final" not in signature and not is_captured and len(program.bodies(place.unit)) == 1


def _is_limited(program: Program, method_id: MethodId, node: Node) -> bool:
    around = (parent for parent, _ in program.flow(method_id).ancestors(node) if not isinstance(parent, Convert))
    parent = next(around, None)
    return isinstance(parent, Call) and parent.name in _LIMITING
