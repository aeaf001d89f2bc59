"""What it takes to render a screen on demand, and what stands in the way."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from energy_ls.core.graphs import reachable
from energy_ls.core.queries import query
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Node
from energy_ls.ir.statements import Labelled, Loop, Try
from energy_ls.program.animation.blockers import Blocker, blockers_of
from energy_ls.program.animation.conditions import Conditions
from energy_ls.program.animation.events import Event
from energy_ls.program.animation.hosts import hosts_of
from energy_ls.program.animation.regions import MAX_METHODS, methods_of
from energy_ls.program.animation.requests import requests_for
from energy_ls.program.animation.wakefulness import conditions_of, wakefulness_of
from energy_ls.program.call_graph import callees
from energy_ls.program.program import Program
from energy_ls.program.screens import Screen, ScreenKind
from energy_ls.rules.on_demand.frame_time import Cap, caps_for


class Plan(NamedTuple):
    """`requests` are the statements that a request goes in front of."""

    requests: tuple[tuple[MethodId, Node], ...]
    caps: tuple[Cap, ...]
    blockers: tuple[Blocker, ...]


@query
def plan_for(program: Program, screen: Screen, is_told_on_leaving: bool) -> Plan:
    conditions, wakefulness = conditions_of(program, screen), wakefulness_of(program, screen)
    if conditions is None:
        raise LookupError(f"{screen.type} is past the limits of the analysis")
    if blockers := blockers_of(conditions, wakefulness.timers):
        return Plan((), (), tuple(blockers))
    due = requests_for(conditions, on_leaving=not is_told_on_leaving)
    blockers = list(_misplaced(conditions, due))
    requests = ((each.method, _insertion_point(program, each, each.statement)) for each in due if each.statement)
    caps = () if blockers else caps_for(conditions)
    return Plan(tuple(dict.fromkeys(requests)), tuple(caps), tuple(blockers))


def _misplaced(conditions: Conditions, due: list[Event]) -> Iterator[Blocker]:
    early = _run_before_graphics(conditions.program, conditions.screen) if due else set()
    for event in due:
        if event.statement is None:
            yield Blocker(event, "needs a frame after it, but is inside an expression where no request can stand")
        elif event.method in early and not event.is_deferred:
            yield Blocker(event, "needs a frame after it, but can also run before `Gdx.graphics` exists")


def _run_before_graphics(program: Program, screen: Screen) -> set[MethodId]:
    """The application is constructed before the back end is."""
    constructing = [
        method.id
        for application in hosts_of(program, screen) or (screen,)
        for method in methods_of(program, application.type)
        if method.is_initialising and application.kind is ScreenKind.APPLICATION
    ]
    return set(islice(reachable(constructing, partial(callees, program)), MAX_METHODS))


def _insertion_point(program: Program, event: Event, statement: Node) -> Node:
    """Nothing can stand between a label and its loop, or inside the head of a `for` or a `try`."""
    for parent, child in program.flow(event.method).ancestors(statement):
        is_in_head = (isinstance(parent, Loop) and child in parent.setup) or (
            isinstance(parent, Try) and child in parent.resources
        )
        if not is_in_head and not isinstance(parent, Labelled):
            break
        statement = parent
    return statement
