"""What would stall if a screen were rendered on demand."""

from collections.abc import Iterable, Iterator
from itertools import islice, starmap
from typing import NamedTuple

from energy_ls.analysis.callbacks import callbacks_of
from energy_ls.analysis.dependence.events import Event
from energy_ls.analysis.dependence.paths import steps_of
from energy_ls.analysis.dependence.places import DRAWN, Kind, Place
from energy_ls.analysis.dependence.reading import dependences_in
from energy_ls.analysis.dependence.roles import Role, names_with
from energy_ls.core.graphs import reachable
from energy_ls.core.queries import query
from energy_ls.core.spans import contains
from energy_ls.games.animation.conditions import Conditions, fields_among
from energy_ls.games.animation.scene2d import silent_animations
from energy_ls.games.animation.statements import events_in
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Call, Expression, Lambda
from energy_ls.ir.types import is_in_project
from energy_ls.languages.front_end import Use
from energy_ls.library.facts import LIBRARY, OBJECTS
from energy_ls.program.program import Program
from energy_ls.program.references import units_using_name
from energy_ls.symbols.hierarchy import is_fully_known

_MAX_BACKGROUND_METHODS = 200
_WRITES = (Role.ASSIGN, Role.ACCUMULATE, Role.SET, Role.RESET, Role.GROW, Role.SHRINK)
_POLLED = {
    Role.HELD_INPUT: "is polled input, and holding it brings no frames",
    Role.POLL: "is polled, and its changes bring no frame",
    Role.DRAW_MAP: "draws a map, whose tiles may be animated by the clock",
}
_TIMERS = {
    Role.ACCUMULATE: "is a timer that runs on every frame",
    Role.CLOCK: "is a clock that is watched on every frame",
    Role.CHANCE: "is a chance that is taken on every frame",
}


class Blocker(NamedTuple):
    """`reason` follows the event's subject in a sentence."""

    event: Event
    reason: str


def blockers_of(conditions: Conditions, timers: Iterable[Event]) -> list[Blocker]:
    leaving = _polls_that_only_leave(conditions)
    found = [
        Blocker(each, _POLLED[each.role])
        for each in conditions.without_input
        if each.role in _POLLED and each not in leaving
    ]
    found += [Blocker(each, _TIMERS[each.role]) for each in timers]
    found += starmap(Blocker, silent_animations(conditions))
    read = _read_by_frames(conditions)
    return [*found, *_threads(conditions, read), *_frameless_callbacks(conditions, read)]


def _polls_that_only_leave(conditions: Conditions) -> set[Event]:
    """As in `if (isTouched()) setScreen(…)`: the touch itself brings the one frame that is needed."""
    values, found = conditions.values, set[Event]()

    def leading_to(events: Iterable[Event]) -> set[Place]:
        arms = (each.arm for each in steps_of(event.path for event in events))
        return values.before(branch.place for branch, number in arms if number == 0)

    for method_id in {each.method for each in conditions.without_input if each.role is Role.HELD_INPUT}:
        events = events_in(conditions.program, method_id)[0]
        leaving = leading_to(filter(conditions.leaves, events))
        leaving -= leading_to(each for each in events if each.role is Role.ACCUMULATE)
        polls = (each for each in events if each.role is Role.HELD_INPUT)
        found.update(each for each in polls if each.written <= leaving and values.lasting.isdisjoint(each.written))
    return found


def _read_by_frames(conditions: Conditions) -> set[Place]:
    tested = {each.arm.branch.place for each in steps_of(event.path for event in conditions.events.frame)}
    return fields_among(conditions.values.origins(tested) | conditions.values.drawn)


def _threads(conditions: Conditions, read: set[Place]) -> Iterator[Blocker]:
    own = set(conditions.screen_code.methods)
    for start, roles, written in _thread_starts(conditions.program):
        if start.method in own:
            is_seen = DRAWN in written or Role.POST not in roles or not read.isdisjoint(written)
        else:
            is_seen = not read.isdisjoint(written)
        if is_seen and Role.REQUEST not in roles:
            yield Blocker(start, "runs code on another thread, whose results bring no frame")


@query
def _thread_starts(program: Program) -> tuple[tuple[Event, set[Role], set[Place]], ...]:
    """Each with what its thread does, and what it writes."""
    units = {unit for name in names_with(Role.THREAD) for unit in units_using_name(program, name, Use.CALL)}
    methods = (method_id for unit in sorted(units) for method_id in program.bodies(unit))
    starts = (event for each in methods for event in dependences_in(program, each).events if event.role is Role.THREAD)
    runs = ((start, _run_by(program, start)) for start in starts)
    return tuple((start, {each.role for each in run}, _written_by(run)) for start, run in runs)


def _run_by(program: Program, start: Event) -> list[Event]:
    """What a thread may run: the lambdas and the callbacks that the method which starts it has at hand."""
    dependences = dependences_in(program, start.method)
    handed = [each.type.name for each in start.node.children() if isinstance(each, Expression)]
    method = program.method(start.method)
    types = filter(is_in_project, dict.fromkeys([*dependences.created, *handed]))
    callbacks = [each for type_id in types for each in callbacks_of(program, type_id)]
    if method:
        callbacks += [each for each in callbacks_of(program, method.owner) if _name_of(program, each) == OBJECTS.task]
    return _with_callees(program, [each for each in dependences.events if each.is_deferred], callbacks)


def _name_of(program: Program, method_id: MethodId) -> str:
    method = program.method(method_id)
    return method.name if method else ""


def _with_callees(program: Program, events: list[Event], methods: list[MethodId]) -> list[Event]:
    """What is handed to `postRunnable` is left out: it runs on the rendering thread."""

    def inside(method_id: MethodId) -> list[Event]:
        return _unposted(dependences_in(program, method_id).events)

    def called_by(calls: list[Event]) -> Iterator[MethodId]:
        return (target for each in calls for target in each.targets)

    found = _unposted(events)
    run = reachable([*methods, *called_by(found)], lambda each: called_by(inside(each)))
    return [*found, *(event for each in islice(run, _MAX_BACKGROUND_METHODS) for event in inside(each))]


def _unposted(events: list[Event]) -> list[Event]:
    posts = [each for each in events if each.role is Role.POST]
    return [each for each in events if each in posts or not any(contains(post.node, each.node) for post in posts)]


def _written_by(events: Iterable[Event]) -> set[Place]:
    written = (place for each in events if each.role in _WRITES for place in each.written)
    return {place for place in written if place.kind is Kind.FIELD or place == DRAWN}


def _frameless_callbacks(conditions: Conditions, read: set[Place]) -> Iterator[Blocker]:
    """Listeners of libraries that are not known, such as a socket's, may be called at any time on any thread."""
    program = conditions.program
    for method_id in conditions.screen_code.methods:
        events = _run_by_frameless_listeners(program, method_id)
        seen = (each for each in events if any(place == DRAWN or place in read for place in _written_by([each])))
        if events and not any(each.role is Role.REQUEST for each in events) and (first := next(seen, None)):
            yield Blocker(first, "is changed by a listener whose library may bring no frame")


@query
def _run_by_frameless_listeners(program: Program, method_id: MethodId) -> list[Event]:
    dependences = dependences_in(program, method_id)
    listeners = [each for each in dependences.created if is_in_project(each) and _is_frameless(program, each)]
    handed = [
        argument
        for each in dependences.events
        if each.role is Role.UNKNOWN and isinstance(each.node, Call)
        for argument in each.node.arguments
        if isinstance(argument, Lambda) and not is_fully_known(program.symbols, each.node.owner.name)
    ]
    inside = [each for each in dependences.events if any(contains(one, each.node) for one in handed)]
    return _with_callees(program, inside, [one for each in listeners for one in callbacks_of(program, each)])


def _is_frameless(program: Program, type_id: str) -> bool:
    return not is_fully_known(program.symbols, type_id) or LIBRARY.animation.frameless_listeners.covers(
        program.symbols, type_id
    )
