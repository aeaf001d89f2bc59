"""Follows a function through its statements and calls, and gives the work of its loops, cases and tasks."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from typing import NamedTuple

from energy_ls.core.queries import query
from energy_ls.cost.facts.attachment import attached
from energy_ls.cost.facts.threads import lone_statement, task_name
from energy_ls.firmware.annotations import stated_rates
from energy_ls.firmware.evaluation import Evaluator, Outcome, StuckError
from energy_ls.firmware.exits import STUCK, joined, landed
from energy_ls.firmware.instructions import add_operations
from energy_ls.firmware.loops import copies_of, follow_loop, forget, stated_ticks
from energy_ls.firmware.state import RESULT, Awaited, Exits, Frame, Head, Offset, State, constant_inputs
from energy_ls.firmware.surroundings import Answer, Surroundings
from energy_ls.firmware.timers import close_turn
from energy_ls.firmware.traits import Trait, resource_kind, share_taken, traits_of, writes_in
from energy_ls.firmware.values import constant_of, known, truth
from energy_ls.firmware.work import (
    Assumption,
    Branch,
    Choice,
    Event,
    Fork,
    Message,
    Outside,
    Repeat,
    Resource,
    Site,
    Ticks,
    Total,
    Work,
)
from energy_ls.ir.c_operations import operations_of
from energy_ls.ir.concurrency import Par, Replicated, Select, SelectCase, Task
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Call, FieldAccess, Intrinsic, Node, unconverted
from energy_ls.ir.statements import Block, Declare, Evaluate, If, Jump, JumpKind, Labelled, Loop, Switch
from energy_ls.ir.traversal import find_all
from energy_ls.ir.types import POINTER
from energy_ls.program.program import Program

_ENABLE = "select.enable"

_Branches = dict[Hashable, tuple[Work, Sequence[Answer]]]
"""The work of each task that has been followed, and what it took from its surroundings."""


class Trace(NamedTuple):
    """`unseen` are the channels and interfaces that code with no source has been given."""

    work: Work
    unseen: frozenset[Resource]


class _Placing(NamedTuple):
    tile: str | None = None
    tile_site: Site | None = None
    thread: Hashable = None
    is_distributed: bool = False
    is_copy: bool = False
    is_counted: bool = True


@query
def trace_of(program: Program, method_id: MethodId) -> Trace:
    """Tasks that asked too early for the clock of a port, or for what their clients pass, are followed again."""
    body, surroundings, branches = program.known_body(method_id), Surroundings(), _Branches()
    given = [None if each.type.is_primitive else Resource(each.name, each, is_open=True) for each in body.parameters]
    for _ in range(2):
        state = State()
        with suppress(StuckError):
            _Tracer(program, surroundings, branches).run(Frame(body, (), {}), given, state)
        surroundings.serve()
        if surroundings.stands_by(surroundings.answers):
            break
    return Trace(state.work, frozenset(surroundings.unseen))


@query
def _computation(program: Program, method_id: MethodId, arguments: tuple[int | None, ...]) -> Outcome:
    body, state = program.known_body(method_id), State()
    frame = Frame(body, (body.method.name,), constant_inputs(body, arguments))
    try:
        last = _Tracer(program, Surroundings(), {}).run(frame, arguments, state)
    except StuckError:
        return Outcome(state.work, is_stuck=True)
    result, *constants = (each if isinstance(each, int) else None for each in (state.values[RESULT], *last))
    return Outcome(state.work, result, constants)


class _Tracer(Evaluator):
    def __init__(self, program: Program, surroundings: Surroundings, branches: _Branches) -> None:
        super().__init__(program, surroundings)
        self._followed = branches

    def computation(self, method_id: MethodId, arguments: tuple[int | None, ...]) -> Outcome:
        return _computation(self.program, method_id, arguments)

    def statement(self, frame: Frame, node: Node, state: State) -> Exits:
        if checkpoint := self.program.database.checkpoint:
            checkpoint()
        try:
            return self._statement(frame, node, state)
        except StuckError:
            return {STUCK: state}

    def _statement(self, frame: Frame, node: Node, state: State) -> Exits:
        match node:
            case Block():
                return self._sequence(frame, node.statements, {None: state})
            case Labelled():
                return self.statement(frame, node.body, state)
            case If():
                return self._if(frame, node, state)
            case Loop():
                return follow_loop(self, frame, node, state)
            case Select():
                return self._select(frame, node, state)
            case Switch():
                return self._switch(frame, node, state)
            case Par():
                return self._par(frame, node, state)
            case Jump():
                add_operations(state.work, self.tile, operations_of(node))
                state.values[RESULT] = self.evaluate(frame, node.value, state) if node.value else None
                return {node.kind: state}
            case Evaluate() | Declare():
                self._simple(frame, node, state)
        return {None: state}

    def _simple(self, frame: Frame, node: Evaluate | Declare, state: State) -> None:
        stated = stated_ticks(self.program, frame, node)
        before = Work(state.work) if stated else None
        if isinstance(node, Evaluate):
            self.evaluate(frame, node.expression, state)
        else:
            variable = node.variable
            add_operations(state.work, self.tile, operations_of(node))
            value = self.evaluate(frame, node.value, state) if node.value else None
            is_new = not node.value and not variable.type.is_primitive and variable.type.name != POINTER
            state.values[variable] = Resource(variable.name, (frame.trail, variable)) if is_new else value
        if stated and before is not None:
            # The stated rate takes the place of whatever the statement waits for.
            for key, count in list(state.work.items()):
                if isinstance(key, Outside | Awaited) and count != before[key]:
                    del state.work[key]
            state.work.add(*stated)

    def _sequence(self, frame: Frame, statements: Iterable[Node], exits: Exits) -> Exits:
        for statement in statements:
            if None not in exits:
                break
            following = self.statement(frame, statement, exits.pop(None))
            exits = joined([exits, following], State.either) if exits else following
        return exits

    def _if(self, frame: Frame, node: If, state: State) -> Exits:
        add_operations(state.work, self.tile, operations_of(node))
        holds = truth(self.evaluate(frame, node.condition, state))
        if holds is not None:
            arm = node.then if holds else node.otherwise
            return self.statement(frame, arm, state) if arm else {None: state}
        chance = share_taken(self.program, frame.body.method.id, node, lambda each: constant_of(each, state))
        if chance is None and (stated := attached(self.program, frame.body.method.id).probabilities.get(node)):
            chance = float(stated.value)
            state.work.add(Assumption(f"the probability that is stated in {frame.body.method.name}"))
        other, earlier = state.copy(), set(state.work)
        ways = [self.statement(frame, node.then, state)]
        ways.append(self.statement(frame, node.otherwise, other) if node.otherwise else {None: other})
        alive = [way for way in ways if not _is_trap(way, earlier)] or ways
        return joined(
            alive, partial(State.either, chance=chance if all(way.keys() == {None} for way in ways) else None)
        )

    def _switch(self, frame: Frame, node: Switch, state: State) -> Exits:
        add_operations(state.work, self.tile, operations_of(node))
        subject = self.evaluate(frame, node.subject, state)
        entered = list(node.cases)
        if isinstance(subject, int):
            matching = [case for case in node.cases if any(known(each, state) == subject for each in case.labels)]
            is_open = any(known(each, state) is None for case in node.cases for each in case.labels)
            entered = entered if is_open else matching or [case for case in node.cases if case.is_default]
        is_sure = any(case.is_default for case in entered) or (isinstance(subject, int) and len(entered) == 1)
        exits: Exits = {}
        for case in node.cases:
            exits = joined([exits, {None: state.copy()}], State.either) if case in entered else exits
            exits = self._sequence(frame, [case.body], exits)
        exits = joined([exits, {} if is_sure else {None: state}], State.either)
        return landed(exits, State.either, JumpKind.BREAK)

    def _select(self, frame: Frame, node: Select, state: State) -> Exits:
        self.evaluate(frame, node.subject, state)
        guards = {case: holds for case, holds in _guards(node, state) if holds is not False}
        stated = stated_rates(self.program, frame.body.method.id)
        if len(guards) == 1 and not any(case in stated for case in guards):
            return landed(self.statement(frame, next(iter(guards)).body, state), State.either, JumpKind.BREAK)
        ends = {
            case: landed(self.statement(frame, case.body, state.afresh()), State.either, JumpKind.BREAK)
            for case in guards
        }
        # A case that always leaves the loop comes once, and has no rate.
        onward = {case: landed(exits, State.either, JumpKind.CONTINUE).get(None) for case, exits in ends.items()}
        heads = dict.fromkeys(each.base for each in state.values.values() if isinstance(each, Offset))
        movers = {
            head: {case for case, end in onward.items() if end and end.values.get(at) != state.values.get(at)}
            for head in heads
            if isinstance(head, Head) and (at := head.variable)
        }
        events = []
        for case, end in onward.items():
            if end := end or ends[case].get(STUCK):
                events.append(self._event(frame, case, end.copy(), movers))
                events[-1].is_guarded = guards[case] is None
        state.work.add(Choice(events))
        after = (
            {end: replace(state.copy(), values=each.values)} for exits in ends.values() for end, each in exits.items()
        )
        return joined(after, State.either) or {STUCK: state}

    def _event(self, frame: Frame, case: SelectCase, end: State, movers: Mapping[Head, set[SelectCase]]) -> Event:
        """`movers` are the cases that change each time. One that another case moves is a time-out, not a period."""
        for head, cases in movers.items():
            if len(cases) > (case in cases):
                end.values.pop(head.variable, None)
        waits = (key for key in end.work if isinstance(key, Message | Outside | Awaited | Ticks | Choice))
        trigger = None if case.is_default else next(waits, None)
        event = Event(Site(frame.body.method.id, *case.event), end.work, Work(), trigger, case.is_default)
        close_turn(end, list(movers), event.rearmed)
        if case.is_default:
            event.work.add(Total.SAMPLES)
        if stated := stated_ticks(self.program, frame, case):
            event.work.add(*stated)
        return event

    def _par(self, frame: Frame, node: Par, state: State) -> Exits:
        branches = list(self._branches(frame, node, state, _Placing()))
        state.work.add(Fork(frame.site(node), branches))
        forget(state, [variable for variable, _ in writes_in(node)])
        return {None: state}

    def _branches(self, frame: Frame, node: Node, state: State, placing: _Placing) -> Iterator[Branch]:
        if isinstance(node, Par):
            if "combine" in node.attributes:
                placing = placing._replace(thread=(frame.trail, node))
            placing = placing._replace(is_distributed=placing.is_distributed or "distribute" in node.attributes)
            for task in node.tasks:
                yield from self._branches(frame, task, state, placing)
        elif isinstance(node, Replicated):
            copies = copies_of(self, frame, node, state)
            for at, own in enumerate([state] if copies is None else copies):
                inner = placing._replace(is_copy=True, is_counted=placing.is_counted and copies is not None)
                yield from self._branches(frame._replace(trail=(*frame.trail, at)), node.body, own, inner)
        elif isinstance(node, Task) and (inner_node := lone_statement(node)):
            placing = _placed(frame, node, state, placing)
            if isinstance(inner_node, Par | Task):
                yield from self._branches(frame, inner_node, state, placing)
            else:
                yield self._branch(frame, node, state, placing)

    def _branch(self, frame: Frame, task: Task, state: State, placing: _Placing) -> Branch:
        given = State({at: value for at, value in state.values.items() if isinstance(value, int | Resource)})
        key, answers = (frame.trail, task, *given.values.items()), self.surroundings.answers
        if key not in self._followed or not self.surroundings.stands_by(self._followed[key][1]):
            asked, exits = len(answers), self.statement(frame, task, given)
            self._followed[key] = reduce(State.either, exits.values()).work, answers[asked:]
        work = self._followed[key][0]
        calls = find_all(task, Call)
        name = task_name(self.program, frame.body.method.id, task)
        target = next((call.target for call in reversed(calls) if call.name == name), None)
        kinds = {
            resource_kind(each.type) or ("" if each.type.is_primitive else "memory")
            for call in calls
            for each in call.arguments
        }
        is_free = target and len(calls) == 1 and kinds <= {"", "channel", "interface"}
        is_distributable = target and len(calls) == 1 and "distributable" in target.modifiers
        return Branch(
            frame.site(task),
            name,
            target.id if target else None,
            work,
            placing.tile,
            placing.thread,
            placing.tile_site,
            frame.site(lone_statement(task) or task),
            is_pinned=not is_free or Trait.PINNED in traits_of(self.program, task),
            is_distributed=placing.is_distributed or bool(is_distributable and placing.thread is None),
            is_copy=placing.is_copy,
            is_counted=placing.is_counted,
            has_interface=not kinds.isdisjoint(("interface", "memory")),
            calls={call.name: call.target.id for call in calls if call.target},
        )


def _placed(frame: Frame, task: Task, state: State, placing: _Placing) -> _Placing:
    """Macros of an absent header are taken to name different tiles."""
    if task.tile_name is None:
        return placing
    index = unconverted(task.tile_index) if task.tile_index else None
    value = index.field.name if isinstance(index, FieldAccess) else constant_of(index, state) if index else None
    tile = task.tile_name + ("" if index is None else f"[{'?' if value is None else value}]")
    core = constant_of(task.core_index, state) if task.core_index else None
    thread = placing.thread if task.core_index is None else ("core", core)
    return placing._replace(tile=tile, tile_site=frame.site(index) if index else None, thread=thread)


def _guards(select: Select, state: State) -> Iterator[tuple[SelectCase, bool | None]]:
    """Each case, and whether it is enabled. The subject has a part for every case but the default."""
    enabling = iter(select.subject.children())
    for case in select.cases:
        if isinstance(case, SelectCase):
            part = None if case.is_default else next(enabling, None)
            steps = find_all(part, Intrinsic) if part else []
            guard = next((each.operands[0] for each in steps if each.operation == _ENABLE and each.operands), None)
            yield case, True if guard is None else truth(known(guard, state))


def _is_trap(exits: Exits, earlier: set[Hashable]) -> bool:
    """A branch that only halts in a loop, as after a failed assertion."""
    if exits.keys() != {STUCK}:
        return False
    loops = [loop for loop, _ in exits[STUCK].work.each(Repeat) if loop not in earlier and loop.is_endless]
    kinds = (Message, Choice, Outside, Ticks, Repeat, Fork)
    return bool(loops) and not any(loop.turn.has(*kinds) or loop.turn[Total.DELAY].most for loop in loops)
