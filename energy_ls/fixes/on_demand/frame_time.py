"""Where the frame time enters a screen. After a rest it is as long as the rest, and would end any animation at once."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from energy_ls.analysis.dependence.events import Event
from energy_ls.analysis.dependence.roles import Role
from energy_ls.core.queries import query
from energy_ls.games.animation.conditions import Conditions
from energy_ls.games.animation.hosts import hosts_of
from energy_ls.games.animation.screen_code import code_of_screen, values_of
from energy_ls.games.animation.statements import events_of
from energy_ls.games.screens import Screen, ScreenKind, screens
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Assign, Call, Convert, Expression, Lambda, Local, Node, Variable, unconverted
from energy_ls.ir.statements import Body
from energy_ls.ir.traversal import find_all
from energy_ls.ir.types import OBJECT, TypeId
from energy_ls.library.facts import LIBRARY
from energy_ls.program.program import Program
from energy_ls.symbols.hierarchy import ancestors


class Cap(NamedTuple):
    """An expression to wrap, or a parameter to assign at the start of its method."""

    method: MethodId
    subject: Expression | Variable


def caps_for(conditions: Conditions) -> list[Cap]:
    """Those of the screen, and of the screens that can take over just before the frame that ends its rest."""
    program = conditions.program
    screen = conditions.screen
    if screen.kind is ScreenKind.LIBRARY:
        changes = (each.node for each in conditions.events.handlers if each.role is Role.LEAVE)
        given = (argument for each in changes if isinstance(each, Call) for argument in each.arguments)
        shown = [*dict.fromkeys(unconverted(each).type.name for each in given)]
    else:
        shown = [OBJECT.name] if screen.kind is ScreenKind.HOME_MADE else []
    following = (_caps_below(program, each, screen.kind, hosts_of(program, screen)) for each in shown)
    return list(dict.fromkeys(chain(_caps_in(program, screen), *following)))


@query
def _caps_below(program: Program, base: TypeId, kind: ScreenKind, hosts: tuple[Screen, ...]) -> tuple[Cap, ...]:
    """Of a game's screens that a value of some type can be."""
    below = (each for each in _screens_by_ancestor(program).get(base, ()) if each.kind is kind)
    return tuple(cap for each in below if hosts_of(program, each) == hosts for cap in _caps_in(program, each))


@query
def _screens_by_ancestor(program: Program) -> dict[TypeId, list[Screen]]:
    found: dict[TypeId, list[Screen]] = {}
    for screen in screens(program):
        for ancestor in ancestors(program.symbols, screen.type):
            found.setdefault(ancestor, []).append(screen)
    return found


@query
def _caps_in(program: Program, screen: Screen) -> tuple[Cap, ...]:
    events = events_of(program, screen)
    if code_of_screen(program, screen) and not any(_takes_time(program, screen, each) for each in events.frame):
        return ()
    caps = [
        Cap(each.method, each.node)
        for each in dict.fromkeys((*events.frame, *events.handlers))
        if each.role is Role.FRAME_TIME and isinstance(each.node, Call)
        if not _is_limited(program, each.method, each.node) and not _is_reference(program, each)
    ]
    for method_id in screen.frame_methods if screen.kind is ScreenKind.LIBRARY else ():
        if (body := program.body(method_id)) and body.parameters:
            caps += _parameter_caps(program, body)
    return tuple(caps)


def _is_reference(program: Program, call: Event) -> bool:
    """`Gdx.graphics::getDeltaTime` is no call that could be wrapped."""
    around = (each for each, _ in program.flow(call.method).ancestors(call.node))
    return any(isinstance(each, Lambda) and each.start == call.node.start for each in around)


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
    if len(uses) > 1 and not parameter.is_final and not _may_be_captured(program, body, uses):
        yield Cap(method_id, parameter)
    else:
        yield from (Cap(method_id, each) for each in uses)


def _may_be_captured(program: Program, body: Body, uses: list[Local]) -> bool:
    """By a lambda or a local class, which forbids assigning it."""
    is_in_lambda = not set(find_all(body.root, Local)).issuperset(uses)
    return is_in_lambda or len(program.bodies(program.place_of(body.method.id)[1].unit)) > 1


def _is_limited(program: Program, method_id: MethodId, node: Node) -> bool:
    around = (parent for parent, _ in program.flow(method_id).ancestors(node) if not isinstance(parent, Convert))
    parent = next(around, None)
    return isinstance(parent, Call) and parent.name in LIBRARY.frames.capping
