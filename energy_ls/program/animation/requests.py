"""Where a screen that is rendered on demand has to ask for its next frame."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Assign, Call, unconverted
from energy_ls.ir.types import NULL
from energy_ls.program.animation.conditions import Conditions, fields_among, is_null_test
from energy_ls.program.animation.events import Event, Kind, Path, Place, Shape
from energy_ls.program.animation.library import Role
from energy_ls.program.animation.regions import calls_of_screen
from energy_ls.program.animation.statements import animations_of, events_in, is_in_constructor
from energy_ls.program.animation.wakefulness import keeps_time, moves_picture

_WRITES = (Role.ASSIGN, Role.SET, Role.RESET, Role.GROW, Role.SHRINK)


def requests_for(conditions: Conditions, *, on_leaving: bool) -> list[Event]:
    """The events after which another frame is due, less those that an earlier request always precedes.

    One with no `statement` stands where no request can be put. With `on_leaving`, making another screen current
    counts too: nothing else would bring that screen's first frame.
    """
    program, events = conditions.program, conditions.events
    calls = calls_of_screen(program, conditions.screen) if on_leaving else []
    changes = _Changes(conditions, fields_among(conditions.values.origins(p for each in calls for p in each.sources)))
    due = [
        each
        for each in events.frame
        if not is_in_constructor(program, each)
        if moves_picture(conditions, each) or keeps_time(conditions, each) or changes.is_seen_next_frame(each)
    ]
    in_frame = set(events.frame)
    due += [
        each
        for each in animations_of(program, conditions.screen)
        if each.role is Role.ACCUMULATE and each.statement and not each.is_scratch and each not in in_frame
    ]
    standing = [each for each in (*events.frame, *events.handlers) if each.role is Role.REQUEST]
    cover = _Cover(conditions, [*standing, *(each for each in due if each.statement)])
    return [each for each in dict.fromkeys(due) if not cover.has(each)]


class _Changes:
    """Plain writes that only the following frame acts upon."""

    def __init__(self, conditions: Conditions, current_screen: set[Place]) -> None:
        self._conditions = conditions
        self._current_screen = current_screen
        self._values = conditions.values
        self._without_input = set(conditions.without_input)
        self._written: dict[MethodId, set[Place]] = {}

    def is_seen_next_frame(self, event: Event) -> bool:
        choices = [arm.branch for arm in event.path if arm.branch.shape is Shape.CHOICE]
        if not choices or (event.role not in _WRITES and event.role is not Role.CALL):
            return False
        written = self._fields_written(event)
        if not written:
            return False
        if not written.isdisjoint(self._current_screen):
            return True
        if event not in self._without_input:
            return not written.isdisjoint(self._read_without_input)
        if event.role in (Role.SET, Role.RESET) and event.spellings:
            # A library object has many parts, and testing one says nothing about another.
            is_tested = any(not event.spellings.isdisjoint(each.sources) for each in choices)
            is_emptied = isinstance(event.node, Call) and event.node.name == "clear"
            return is_tested or (is_emptied and self._ends_own_guard(event, written))
        if is_null_test(choices[-1].condition) and not _clears(event):
            written = written - fields_among(choices[-1].sources)
        return self._ends_own_guard(event, written)

    def _ends_own_guard(self, event: Event, written: set[Place]) -> bool:
        """A step of a state machine: it writes what decided that it would run."""
        guards = [Place(Kind.RUNS, event.method), *(arm.branch.place for arm in event.path)]
        return not written.isdisjoint(self._values.origins(guards))

    def _fields_written(self, event: Event) -> set[Place]:
        """By the event itself or, whenever they are called, by its callees."""
        if event.role in _WRITES:
            return self._values.fields_behind(event.written)
        return {place for callee in self._conditions.callees(event) for place in self._always_written(callee)}

    def _always_written(self, method_id: MethodId) -> set[Place]:
        if method_id not in self._written:
            self._written[method_id] = set()
            program = self._conditions.program
            self._written[method_id] = {
                place
                for each in events_in(program, method_id)[0]
                if all(arm.branch.shape is Shape.LOOP for arm in each.path) and not is_in_constructor(program, each)
                if each.role not in (Role.SET, Role.RESET) or each not in self._without_input
                for place in self._fields_written(each)
            }
        return self._written[method_id]

    @cached_property
    def _read_without_input(self) -> set[Place]:
        read: set[Place] = set()
        for event in self._without_input:
            read.update(event.sources, (arm.branch.place for arm in event.path))
        return fields_among(self._values.origins(read))


def _clears(event: Event) -> bool:
    return isinstance(event.node, Assign) and unconverted(event.node.value).type == NULL


class _Cover:
    """Dominance, within a method and across calls."""

    def __init__(self, conditions: Conditions, requests: Iterable[Event]) -> None:
        self._conditions = conditions
        self._requests: dict[MethodId, list[Event]] = {}
        for request in dict.fromkeys(requests):
            self._requests.setdefault(request.method, []).append(request)
        self._calls: dict[MethodId, list[Event]] = {}
        for event in conditions.events.frame:
            for callee in conditions.callees(event):
                self._calls.setdefault(callee, []).append(event)
        self._covered = dict.fromkeys((*conditions.region.roots, *conditions.region.passing_roots), False)

    def has(self, event: Event) -> bool:
        earlier = self._requests.get(event.method, ())
        if any(each is not event and self._precedes(each, event) for each in earlier):
            return True
        if any(self._precedes(each, event) for each in self._requesting_calls(event)):
            return True
        return not event.is_deferred and self._is_covered(event.method)

    def _precedes(self, request: Event, event: Event) -> bool:
        if not _leads_to(request.path, event.path) or request.is_deferred != event.is_deferred:
            return False
        if request.statement is not event.statement:
            return (request.statement or request.node).start <= event.node.start
        # Of two in one statement, the first stands for both.
        own = self._requests.get(event.method, [])
        return event not in own or (request in own and own.index(request) < own.index(event))

    def _requesting_calls(self, event: Event) -> Iterator[Event]:
        """Earlier calls in the event's method whose only target requests a frame whenever it runs."""
        for call in events_in(self._conditions.program, event.method)[0]:
            if len(call.targets) == 1 and call.node.end <= event.node.start and call.targets[0] != event.method:
                yield from (call for each in self._requests.get(call.targets[0], ()) if not each.path)

    def _is_covered(self, method_id: MethodId) -> bool:
        if method_id not in self._covered:
            self._covered[method_id] = False
            calls = self._calls.get(method_id, [])
            self._covered[method_id] = bool(calls) and all(map(self._is_after_request, calls))
        return self._covered[method_id]

    def _is_after_request(self, call: Event) -> bool:
        return call in self._requests.get(call.method, ()) or self.has(call)


def _leads_to(outer: Path, inner: Path) -> bool:
    return inner[: len(outer)] == outer
