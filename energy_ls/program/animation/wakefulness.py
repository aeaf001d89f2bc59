"""Whether a screen always animates, animates under conditions, or is still."""

from enum import Enum
from typing import NamedTuple

from energy_ls.core.queries import query
from energy_ls.ir.expressions import Call
from energy_ls.ir.types import VOID, TypeId
from energy_ls.program.animation.calls import DRAWING
from energy_ls.program.animation.conditions import Conditions
from energy_ls.program.animation.events import Event, Kind
from energy_ls.program.animation.library import Role
from energy_ls.program.animation.regions import hosts_of, region_of
from energy_ls.program.animation.statements import animations_of, is_drawn_at_once, is_in_constructor
from energy_ls.program.call_graph import calls_named
from energy_ls.program.constants import constant_value
from energy_ls.program.program import Program
from energy_ls.program.screens import Screen, ScreenKind, screen_kind, screens
from energy_ls.symbols.hierarchy import ancestor_names, enclosing_types, is_fully_known, is_subtype

_GAME = "com.badlogic.gdx.Game"
_STEPPING = ("update", "step", "tick", "act", "process", "render")


class State(Enum):
    ALWAYS = "always animates"
    SOMETIMES = "animates under conditions"
    STILL = "is still"
    ON_DEMAND = "is rendered on demand"
    UNKNOWN = "cannot be judged"


class Wakefulness(NamedTuple):
    """`causes` keep the screen awake, always or under conditions. `timers` run on every frame but are not drawn."""

    state: State
    causes: tuple[Event, ...] = ()
    timers: tuple[Event, ...] = ()


@query
def wakefulness_of(program: Program, screen: Screen) -> Wakefulness:
    conditions = conditions_of(program, screen) if _is_shown(program, screen) else None
    if conditions is None or not _draws(conditions):
        return Wakefulness(State.UNKNOWN)
    events = conditions.events
    moving = {each: None for each in events.frame if moves_picture(conditions, each)}
    timers = tuple(conditions.on_every_frame(lambda each: each not in moving and keeps_time(conditions, each)))
    conditions.refilled = conditions.fields_written(conditions.without_input, Role.GROW) if timers else set()
    always = conditions.on_every_frame(lambda each: each in moving or each.role is Role.ACTION)
    if any(each.role is Role.ACT for each in events.frame):
        always += [each for each in events.set_up if each.role is Role.ENDLESS_ACTION]
    if always:
        return Wakefulness(State.ALWAYS, tuple(always))
    if _is_on_demand(program, screen):
        return Wakefulness(State.ON_DEMAND)
    animations = (each for each in animations_of(program, screen) if each.role is not Role.ACT and not each.is_scratch)
    causes = tuple(dict.fromkeys((*moving, *animations)))
    return Wakefulness(State.SOMETIMES if causes else State.STILL, causes, timers)


def conditions_of(program: Program, screen: Screen) -> Conditions | None:
    region = region_of(program, screen)
    return Conditions(program, screen, region) if region else None


def moves_picture(conditions: Conditions, event: Event) -> bool:
    """Whether the next frame may differ from this one because the event ran."""
    match event.role:
        case Role.ACCUMULATE | Role.GROW:
            return _carries_over(conditions, event) and conditions.values.is_drawn(event.written)
        case Role.CLOCK | Role.CHANCE | Role.POLL:
            return is_drawn_at_once(conditions.program, conditions.screen, event)
        case Role.UNKNOWN if isinstance(event.node, Call):
            call = event.node
            is_foreign = not is_fully_known(conditions.program.symbols, call.owner.name)
            return conditions.values.is_timed(event.sources) or (is_foreign and call.name.startswith(_STEPPING))
    return event.role in (Role.ADVANCE, Role.WORK)


def keeps_time(conditions: Conditions, event: Event) -> bool:
    """Whether the game would go on differently if frames with this event were left out."""
    values = conditions.values
    if event.role is Role.ACCUMULATE:
        return _carries_over(conditions, event) and any(map(values.is_used, values.fields_behind(event.written)))
    if event.role in (Role.CLOCK, Role.CHANCE) and not is_in_constructor(conditions.program, event):
        return any(each.kind is Kind.CONDITION for each in values.after(event.written))
    return False


def _carries_over(conditions: Conditions, event: Event) -> bool:
    return not event.is_scratch and not is_in_constructor(conditions.program, event)


def _is_shown(program: Program, screen: Screen) -> bool:
    """An application that has screens is judged as part of each."""
    if not screen.frame_methods or not is_fully_known(program.symbols, screen.type):
        return False
    if screen.kind is not ScreenKind.APPLICATION:
        return screen.kind is ScreenKind.LIBRARY or bool(hosts_of(program, screen))
    is_game = _GAME in ancestor_names(program.symbols, screen.type)
    return not is_game and not any(screen in hosts_of(program, each) for each in screens(program))


def _draws(conditions: Conditions) -> bool:
    """A screen that draws nothing of its own is a stub or a base class."""
    own = {*conditions.screen.frame_methods}
    pending = list(own)
    by_method: dict[str, list[Event]] = {}
    for event in conditions.events.frame:
        by_method.setdefault(event.method, []).append(event)
    for method_id in pending:
        for event in by_method.get(method_id, ()):
            if event.role in DRAWING:
                return True
            pending += [each for each in conditions.callees(event) if each not in own]
            own.update(pending)
    return False


def _is_on_demand(program: Program, screen: Screen) -> bool:
    """The switch is global, so it counts for one screen alone only if that screen also switches it back."""
    off, on = _switchers(program)
    return any(
        each is None or each not in on or is_subtype(program.symbols, screen.type, each)
        for each in off
        if each is None or _share_application(program, each, screen)
    )


def _share_application(program: Program, type_id: TypeId, screen: Screen) -> bool:
    kind = screen_kind(program, type_id)
    if kind is ScreenKind.APPLICATION:
        applications = hosts_of(program, screen) or (screen,)
        return any(is_subtype(program.symbols, each.type, type_id) for each in applications)
    return kind is not None and hosts_of(program, Screen(type_id, kind, ())) == hosts_of(program, screen)


@query
def _switchers(program: Program) -> tuple[frozenset[TypeId | None], frozenset[TypeId | None]]:
    """The screens that may switch continuous rendering off, and those that switch it on. None is any other class."""
    off: set[TypeId | None] = set()
    on: set[TypeId | None] = set()
    for caller, call in calls_named(program, "setContinuousRendering"):
        method = program.method(caller)
        around = enclosing_types(program.symbols, method.owner if method else None)
        owner = next((each.id for each in around if screen_kind(program, each.id)), None)
        if len(call.arguments) == 1 and call.type == VOID:
            (on if constant_value(program, caller, call.arguments[0]) is True else off).add(owner)
    applications = {each for each in on if each and screen_kind(program, each) is ScreenKind.APPLICATION}
    return frozenset(off), frozenset(on - applications)
