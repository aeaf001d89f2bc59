"""What it takes to render a screen on demand, and what stands in the way."""

from collections.abc import Iterator
from posixpath import dirname
from typing import NamedTuple

from energy_ls.analysis.callbacks import methods_of
from energy_ls.analysis.dependence.events import Event
from energy_ls.analysis.reachability import Reach
from energy_ls.core.queries import query
from energy_ls.fixes.on_demand.frame_time import Cap, caps_for
from energy_ls.games.animation.blockers import Blocker, blockers_of
from energy_ls.games.animation.conditions import Conditions
from energy_ls.games.animation.hosts import hosts_of
from energy_ls.games.animation.requests import requests_for
from energy_ls.games.animation.screen_code import MAX_METHODS
from energy_ls.games.animation.wakefulness import conditions_of, wakefulness_of
from energy_ls.games.screens import Screen, ScreenKind
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Node
from energy_ls.ir.statements import Jump, JumpKind, Labelled, Loop, Try
from energy_ls.ir.types import TypeId
from energy_ls.languages.comments import without_comments
from energy_ls.library.facts import LIBRARY, PACKAGES
from energy_ls.program.program import Program

_LATE = "is set after it is used for the picture, so a change would not show until a further frame"


class OnDemandPlan(NamedTuple):
    """`requests` are the statements that a request goes in front of."""

    requests: tuple[tuple[MethodId, Node], ...]
    caps: tuple[Cap, ...]
    blockers: tuple[Blocker, ...]


@query
def plan_for(program: Program, screen: Screen, is_told_on_leaving: bool) -> OnDemandPlan:
    conditions, wakefulness = conditions_of(program, screen), wakefulness_of(program, screen)
    if conditions is None:
        raise LookupError(f"{screen.type} is past the limits of the analysis")
    if blockers := blockers_of(conditions, wakefulness.timers):
        return OnDemandPlan((), (), tuple(blockers))
    due, late = requests_for(conditions, on_leaving=not is_told_on_leaving)
    blockers = [*_misplaced(conditions, due), *(Blocker(each, _LATE) for each in late)]
    requests = ((each.method, _insertion_point(program, each, each.statement)) for each in due if each.statement)
    caps = () if blockers else caps_for(conditions)
    return OnDemandPlan(tuple(dict.fromkeys(requests)), tuple(caps), tuple(blockers))


def _misplaced(conditions: Conditions, due: list[Event]) -> Iterator[Blocker]:
    program, screen = conditions.program, conditions.screen
    applications = hosts_of(program, screen) or ((screen,) if screen.kind is ScreenKind.APPLICATION else ())
    for event in due:
        if event.statement is None or _is_bare_value(program, event.method, event.statement):
            yield Blocker(event, "needs a frame after it, but is inside an expression where no request can stand")
        elif not event.is_deferred and event.method in _run_before_graphics(program, applications):
            yield Blocker(event, "needs a frame after it, but can also run before `Gdx.graphics` exists")
        elif (method := program.method(event.method)) and not _can_use_library(program, method.owner):
            yield Blocker(event, "needs a frame after it, but is in a module that does not use LibGDX")


def _is_bare_value(program: Program, method_id: MethodId, statement: Node) -> bool:
    """As after the arrow of a switch expression, where braces would need a `yield`."""
    if not isinstance(statement, Jump) or statement.kind is not JumpKind.YIELD:
        return False
    location = program.locate(method_id, statement)
    return program.editor(location.path).is_bare_value(location)


@query
def _run_before_graphics(program: Program, applications: tuple[Screen, ...]) -> frozenset[MethodId]:
    """A launcher runs, and the application is constructed, before the back end is."""
    symbols = program.symbols
    roots = [method.id for each in applications for method in methods_of(program, each.type) if method.is_initialising]
    for name in LIBRARY.animation.launching:
        roots += [each.id for owner in symbols.declaring_method(name) for each in symbols.methods(owner, name)]
    return frozenset(Reach(program, limit=MAX_METHODS).enter(roots).methods)


def _can_use_library(program: Program, owner: TypeId) -> bool:
    """A game's rules may be a module of their own, which a server shares."""
    header = program.symbols.header(owner)
    folder = dirname(header.path).removesuffix(header.imports.package.replace(".", "/")) if header else ""
    return _uses_library(program, folder)


@query
def _uses_library(program: Program, folder: str) -> bool:
    sources = (program.lines(each).source for each in program.index.paths if each.startswith(folder))
    return any(PACKAGES.games.encode() in b"".join(without_comments(each).split()) for each in sources)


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
