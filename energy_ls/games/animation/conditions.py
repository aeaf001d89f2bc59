"""Which events run on every frame of a screen that is left alone."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from energy_ls.analysis.constants import constant_value
from energy_ls.analysis.dependence.events import Event
from energy_ls.analysis.dependence.paths import START, Arm, Branch, Fold, Path, Shape, steps_of
from energy_ls.analysis.dependence.places import HELD_INPUT, INPUT_EVENT, Kind, Place
from energy_ls.analysis.dependence.roles import Role, role_of
from energy_ls.core.graphs import reachable
from energy_ls.core.queries import query
from energy_ls.games.animation.screen_code import ScreenCode, callers_in, followed, link_of, values_of
from energy_ls.games.animation.statements import events_in, events_of
from energy_ls.games.screens import Screen, screen_kind
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Binary, Call, Expression, FieldAccess, New, Unary, unconverted
from energy_ls.ir.types import NULL, TypeId
from energy_ls.program.program import Program

_PLAIN_WRITES = (Role.ASSIGN, Role.SET, Role.RESET)


class Conditions:
    """Where it cannot tell, it takes an event to run. The screen then counts as animating, and is not reported."""

    def __init__(self, program: Program, screen: Screen, screen_code: ScreenCode) -> None:
        self.program = program
        self.screen = screen
        self.screen_code = screen_code
        self.events = events_of(program, screen)
        self.values = values_of(program, screen)
        self.calls: dict[Event, tuple[MethodId, ...]] = {}
        self.exits: set[Event] = set()
        for method_id in screen_code.frame:
            calls, exits = _calls_and_exits(program, screen.type, method_id)
            self.calls.update(calls)
            self.exits.update(exits)
        self.refilled: set[Place] = set()
        """Collections that frame code is known to keep filling."""
        self.periodic: set[Arm] = set()
        """Arms that a timer is known to lead to again and again."""

    def on_every_frame(self, wanted: Iterable[Event]) -> list[Event]:
        """Those of the events that run on every frame, or of which one or another does."""
        sought = set(wanted)
        search = _Search(self, sought)
        found = (event for root in self.screen_code.roots for event in search.in_method(root)) if sought else ()
        return [event for event in dict.fromkeys(found) if event in sought]

    def callees(self, event: Event) -> tuple[MethodId, ...]:
        """Only for an event of the frame."""
        return self.calls.get(event, ())

    def leaves(self, event: Event) -> bool:
        return event in self.exits

    @cached_property
    def without_input(self) -> list[Event]:
        """The frame's events, less those that only an input event such as `justTouched()` leads to."""
        methods = list(dict.fromkeys((*self.screen_code.roots, *self.screen_code.passing_roots)))
        seen, found = set(methods), []
        asking = {each.owner for each in self._on_input if each.kind is Kind.CONDITION}
        needs_input = Fold(False, lambda needs, path: needs or self._needs_input_event(path.arm))
        for method_id in methods:
            events = events_in(self.program, method_id)[0]
            if method_id in asking:
                events = [each for each in events if not needs_input(each.path)]
            found += events
            for callee in (each for event in events for each in self.calls.get(event, ()) if each not in seen):
                seen.add(callee)
                methods.append(callee)
        return found

    @cached_property
    def relays(self) -> set[Event]:
        """Writes that give a field its own earlier value by way of another: `next = x + 1; x = next;`."""
        made_from: dict[Place, set[Place]] = {}
        found = set()
        for event in (each for each in self.events.frame if each.role in _PLAIN_WRITES):
            written = fields_among(event.written)
            read = fields_among(event.sources) - written
            earlier = {place for each in read for place in made_from.get(each, ())}
            if not written.isdisjoint(earlier):
                found.add(event)
            made_from.update(dict.fromkeys(written, read | earlier))
        return found

    def arms_restarting(self, timers: Iterable[Event]) -> set[Arm]:
        """As in `if (timer > 1) timer = 0;` and `if (now - last > 100) last = now;`."""
        running = {place for each in timers for place in each.written}
        return {
            arm
            for event in self.without_input
            if event.role in (Role.ASSIGN, Role.ACCUMULATE)
            for arm in ([event.path.arm] if event.path else [])
            if not running.isdisjoint(arm.branch.sources) and not event.written.isdisjoint(arm.branch.sources)
        }

    def is_usual(self, method_id: MethodId, arm: Arm) -> bool:
        """Whether an arm is taken for as long as nothing happens."""
        branch, number = arm
        if branch.shape is Shape.LOOP:
            return self._drained & self.values.origins(branch.sources) <= self.refilled
        if branch.condition is None:
            return bool(branch.sources)
        if branch.arms != 2:
            return False
        condition, holds = _unnegated(branch.condition, number == 0)
        origins = self.values.origins(branch.sources)
        if INPUT_EVENT in origins or HELD_INPUT in origins:
            return not holds
        if arm in self.periodic:
            return True
        if is_null_test(condition) and isinstance(condition, Binary):
            return holds == (condition.operator == "!=") and self._assigned_in_play.isdisjoint(origins)
        is_flag = isinstance(condition, FieldAccess) and self._assigned_in_play.isdisjoint(origins)
        return is_flag and constant_value(self.program, method_id, condition) is holds

    def _needs_input_event(self, arm: Arm) -> bool:
        branch, number = arm
        if branch.shape is not Shape.CHOICE or branch.condition is None or branch.sources.isdisjoint(self._on_input):
            return False
        condition, holds = _unnegated(branch.condition, number == 0)
        return holds and self._is_input_event(condition)

    def _is_input_event(self, condition: Expression) -> bool:
        """For a condition that some input event flows into."""
        if isinstance(condition, Binary) and condition.operator == "||":
            return all(map(self._is_asked_directly, (condition.left, condition.right)))
        return True

    def _is_asked_directly(self, condition: Expression) -> bool:
        if isinstance(condition, Binary):
            asked = map(self._is_asked_directly, (condition.left, condition.right))
            return all(asked) if condition.operator == "||" else any(asked)
        role = role_of(self.program, condition.owner.name, condition.name) if isinstance(condition, Call) else None
        return role is Role.INPUT_EVENT

    @cached_property
    def _on_input(self) -> set[Place]:
        return self.values.before_fields([INPUT_EVENT])

    @cached_property
    def _assigned_in_play(self) -> set[Place]:
        return self.fields_written((*self.events.frame, *self.events.handlers), Role.ASSIGN, Role.ACCUMULATE)

    @cached_property
    def _drained(self) -> set[Place]:
        """Collections that are empty until something happens, and again afterwards."""
        shrunk = self.fields_written(self.events.frame, Role.SHRINK)
        return shrunk - self.fields_written(self.events.set_up, Role.GROW)

    def fields_written(self, events: Iterable[Event], *roles: Role) -> set[Place]:
        return self.values.fields_behind(place for each in events if each.role in roles for place in each.written)


@query
def _calls_and_exits(
    program: Program, screen: TypeId, method_id: MethodId
) -> tuple[dict[Event, tuple[MethodId, ...]], list[Event]]:
    events = events_in(program, method_id)[0]
    calls = {each: followed(program, screen, method_id, link_of(each)) for each in events if each.targets}
    exits = [
        each
        for each in events
        if each.role is Role.LEAVE or (isinstance(each.node, New) and screen_kind(program, each.node.type.name))
    ]
    return calls, exits


def is_null_test(condition: Expression | None) -> bool:
    return isinstance(condition, Binary) and any(
        unconverted(each).type == NULL for each in (condition.left, condition.right)
    )


def fields_among(places: Iterable[Place]) -> set[Place]:
    return {each for each in places if each.kind is Kind.FIELD}


def _unnegated(condition: Expression, holds: bool) -> tuple[Expression, bool]:
    while isinstance(condition := unconverted(condition), Unary) and condition.operator == "!":
        condition, holds = condition.operand, not holds
    return condition, holds


class _Search:
    """An arm that leaves the screen counts as having what is wanted, since no further frame follows it."""

    def __init__(self, conditions: Conditions, wanted: set[Event]) -> None:
        self._conditions = conditions
        self._wanted = wanted | conditions.exits
        callers = callers_in(conditions.program, conditions.screen)
        self._on_the_way = set(reachable((each.method for each in self._wanted), lambda each: callers.get(each, ())))
        self._found: dict[MethodId, list[Event]] = {}

    def in_method(self, method_id: MethodId) -> list[Event]:
        if method_id not in self._found:
            self._found[method_id] = []
            calls, on_the_way = self._conditions.calls, self._on_the_way
            events = [
                each
                for each in (events_in(self._conditions.program, method_id)[0] if method_id in on_the_way else ())
                if each in self._wanted or not on_the_way.isdisjoint(calls.get(each, ()))
            ]
            self._found[method_id] = self._among(method_id, events)
        return self._found[method_id]

    def _among(self, method_id: MethodId, events: Sequence[Event]) -> list[Event]:
        standing: dict[Path, list[Event]] = {}
        for event in events:
            if event in self._wanted or any(map(self.in_method, self._conditions.callees(event))):
                standing.setdefault(event.path, []).append(event)
        steps = list(steps_of(each.path for each in events))
        branches: dict[Path, dict[Branch, list[Path]]] = {}
        for path in steps:
            branches.setdefault(path.outer, {}).setdefault(path.arm.branch, []).append(path)
        taken: dict[Path, list[Path]] = {}
        for path in (*reversed(steps), START):
            taken[path] = []
            for branch, arms in branches.get(path, {}).items():
                having = [each for each in arms if each in standing or taken[each]]
                is_in_all = len(having) == branch.arms
                taken[path] += [each for each in having if is_in_all or self._conditions.is_usual(method_id, each.arm)]
        found: list[Event] = []
        pending = [START]
        while pending:
            found += standing.get(path := pending.pop(), ())
            pending += reversed(taken[path])
        return self._with_callees(found)

    def _with_callees(self, events: list[Event]) -> list[Event]:
        """Each call that is not itself wanted gives way to what is found in its callees."""
        found: dict[Event, None] = {}
        entered: set[MethodId] = set()
        for event in events:
            if event in self._wanted:
                found[event] = None
                continue
            for callee in self._conditions.callees(event):
                if callee not in entered:
                    entered.add(callee)
                    found.update(dict.fromkeys(self.in_method(callee)))
        return list(found)
