"""Follows expressions: their values where those are known, their instructions, and what they send and wait for."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from energy_ls.core.platforms import Platform
from energy_ls.core.queries import query
from energy_ls.cost.facts.attachment import attached
from energy_ls.firmware.exits import STUCK, landed
from energy_ls.firmware.instructions import Step, add_operations, external_work, function_work, own_steps
from energy_ls.firmware.state import RESULT, Exits, Frame, Offset, Part, Reading, State, Value, constant_inputs
from energy_ls.firmware.surroundings import Answer, Service, Surroundings
from energy_ls.firmware.timers import VARYING_TIME, delay, wait_until
from energy_ls.firmware.traits import Trait, function_traits, only_computes, place_of, resource_kind, variable_of
from energy_ls.firmware.values import applied, fitted, if_resource, known, truth, value_of
from energy_ls.firmware.work import (
    MAYBE,
    NEVER,
    Burst,
    Count,
    Divider,
    FastMode,
    Fork,
    Message,
    Omission,
    Outside,
    Resource,
    Ticks,
    Total,
    UnreadCall,
    Work,
)
from energy_ls.ir.c_nodes import Assembly, BuiltIn, Repeated
from energy_ls.ir.c_operations import entry_operations
from energy_ls.ir.concurrency import InterfaceCall, InterfaceEvent, Transfer, port_width
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import (
    Assign,
    Binary,
    Call,
    Conditional,
    Expression,
    FieldAccess,
    Local,
    Node,
    Opaque,
    StatementValue,
    Unary,
    Variable,
    unconverted,
)
from energy_ls.ir.statements import Body, Jump, JumpKind
from energy_ls.ir.traversal import find_all, walk
from energy_ls.ir.types import REFERENCE, Type
from energy_ls.library.facts import LIBRARY
from energy_ls.models.xcore import TIMER_MHZ, Tile
from energy_ls.program.program import Program

_NOT_FOLLOWED = "it has a goto, is recursive, or lies past the limit of the search"
_MAX_STEPS = 150_000
_MAX_DEPTH = 40


class StuckError(Exception):
    """A call never returns. The state has all that it did."""


class Outcome(NamedTuple):
    """Of a call. `last` are the final values of the parameters, and `answers` what it took from its surroundings."""

    work: Work
    result: Value = None
    last: Sequence[Value] = ()
    answers: frozenset[Answer] = frozenset()
    is_stuck: bool = False


class Evaluator(ABC):
    def __init__(self, program: Program, surroundings: Surroundings) -> None:
        self.program = program
        self.tile = Tile(program.model(Platform.XCORE).parameters)
        self.surroundings = surroundings
        self.steps_left = _MAX_STEPS
        self.copies = 1
        """How often the code at hand is followed, by the loops around it that are unrolled."""
        self._steps: dict[Node, Step] = {}
        self._calls: dict[Hashable, Outcome] = {}
        self._active: list[Body] = []

    @abstractmethod
    def statement(self, frame: Frame, node: Node, state: State) -> Exits: ...

    @abstractmethod
    def computation(self, method_id: MethodId, arguments: tuple[int | None, ...]) -> Outcome:
        """Of a function that `only_computes`, which is the same in every program."""

    def evaluate(self, frame: Frame, node: Node, state: State) -> Value:
        if (step := self._steps.get(node)) is None:
            step = self._steps[node] = own_steps(self.program, frame.body.method.id)(node)
        self.steps_left -= step.size
        for key, count in step.work:
            state.work.add(key, count)
        if step.is_plain:
            return known(node, state)
        match node:
            case Assign():
                return self._assign(frame, node, state)
            case Call():
                return self._call(frame, node, state)
            case Conditional():
                return self._choose(frame, node.condition, node.then, node.otherwise, state)
            case Binary(operator="&&" | "||"):
                return self._logical(frame, node, state)
            case StatementValue():
                state.become(self.statement(frame, node.statement, state).get(None, state))
                return None
        values = {child: self.evaluate(frame, child, state) for child in step.operands}
        parts = [values[each] if each in values else known(each, state) for each in node.children()]
        match node:
            case Transfer():
                return self._transfer(frame, node, parts, state)
            case InterfaceCall() | InterfaceEvent():
                self._interface(frame, node, parts, state)
            case BuiltIn():
                return self._built_in(frame, node, parts, state)
            case Assembly() if not LIBRARY.xcore.waiting.isdisjoint(node.mnemonics):
                state.work.add(Outside(frame.site(node), "an instruction in assembly"), MAYBE)
                self.surroundings.unseen.update(each for each in parts if isinstance(each, Resource))
            case Opaque(is_syntax_error=True):
                state.work.add(Omission("code that does not parse"))
        return value_of(node, parts, state)

    def run(self, frame: Frame, arguments: Sequence[Value], state: State) -> list[Value]:
        """Follow a function, leaving `RESULT` in the state. It gives the last values of the parameters."""
        body, outer = frame.body, state.values
        state.values = dict(zip(body.parameters, arguments, strict=False))
        add_operations(state.work, self.tile, entry_operations(body))
        self._active.append(body)
        exits = landed(
            self.statement(frame, body.root, state), State.either, JumpKind.RETURN, JumpKind.BREAK, JumpKind.CONTINUE
        )
        self._active.pop()
        end = exits.get(None)
        if end is None:
            state.become(exits.get(STUCK, state))
            raise StuckError
        if STUCK in exits:
            end.work.allow_for(exits[STUCK].work)
        last = end.values
        state.become(end)
        state.values = {**outer, RESULT: last.get(RESULT)}
        return [last.get(each) for each in body.parameters]

    def _assign(self, frame: Frame, node: Assign, state: State) -> Value:
        values = {child: self.evaluate(frame, child, state) for child in self._steps[node].operands}
        value = values[node.value] if node.value in values else known(node.value, state)
        old = known(node.target, state) if node.operator or node.yields_old_value else None
        new = fitted(applied(node.operator, old, value) if node.operator else value, node.type)
        place = place_of(node.target)
        if place:
            state.values[place] = new if isinstance(place, Variable) or isinstance(new, Offset) else None
        if not isinstance(place, Part) and (whole := place or _first_local(node.target)):
            state.forget_parts(whole)
        if not isinstance(place, Variable) and isinstance(value, Resource) and resource_kind(node.value.type):
            self._lose(value, node.value.type)
        return old if node.yields_old_value else new

    def _logical(self, frame: Frame, node: Binary, state: State) -> Value:
        deciding = node.operator == "||"
        left = truth(self.evaluate(frame, node.left, state))
        if left is deciding:
            return int(deciding)
        skipped = state.copy() if left is None else None
        right = truth(self.evaluate(frame, node.right, state))
        if skipped:
            state.become(state.either(skipped))
        return None if right is None or (left is None and right is not deciding) else int(right)

    def _choose(self, frame: Frame, condition: Node, then: Node, otherwise: Node, state: State) -> Value:
        if (holds := truth(self.evaluate(frame, condition, state))) is not None:
            return self.evaluate(frame, then if holds else otherwise, state)
        other = state.copy()
        first, second = self.evaluate(frame, then, state), self.evaluate(frame, otherwise, other)
        state.become(state.either(other))
        return first if first == second else None

    def _call(self, frame: Frame, call: Call, state: State) -> Value:
        references = [_referenced(each) for each in call.arguments]
        before = [state.values.get(each) if each else None for each in references]
        values = [self.evaluate(frame, each, state) for each in call.arguments]
        values = [old if variable else new for variable, old, new in zip(references, before, values, strict=True)]
        body = self.program.body(call.target.id) if call.target else None
        last: Sequence[Value] = ()
        if body is None:
            self._external(frame, call, values, state)
        else:
            inputs = constant_inputs(body, values)
            if self._can_follow(body):
                inner = Frame(body, (*frame.trail, call.start, call.name), inputs)
                last = self._recalled(inner, values, state)
            else:
                state.work.include(function_work(self.program, body.method.id, inputs))
                self._hand_over(frame, call, values, state)
                if Trait.TALKS in function_traits(self.program, body.method.id):
                    state.work.add(Outside(frame.site(call), f"{call.name} to return"), MAYBE)
                    state.work.add(UnreadCall(frame.site(call), call.name, True, _NOT_FOLLOWED))
        for given in (each for argument in call.arguments for each in _wholes(argument)):
            state.forget_parts(given)
        if body and Trait.PINNED in function_traits(self.program, body.method.id):
            state.forget_parts(None)
        for at, variable in enumerate(references):
            if variable:
                state.values[variable] = last[at] if at < len(last) else if_resource(values[at])
        return state.values.pop(RESULT, None)

    def _recalled(self, frame: Frame, arguments: Sequence[Value], state: State) -> Sequence[Value]:
        """As `run`, but once for each set of arguments, unless times, channels or threads tie the call to its place."""
        key, answers = (frame.body, *arguments), self.surroundings.answers
        if outcome := self._calls.get(key) or self._computed(frame.body, arguments):
            state.work.include(outcome.work)
            if outcome.is_stuck:
                raise StuckError
            state.values[RESULT] = outcome.result
            answers += outcome.answers
            return (
                outcome.last
                if key in self._calls
                else [if_resource(old) or new for old, new in zip(arguments, outcome.last, strict=False)]
            )
        before, asked = Work(state.work), len(answers)
        last = self.run(frame, arguments, state)
        work = Work({each: count.since(before[each]) for each, count in state.work.items() if count != before[each]})
        result = state.values[RESULT]
        if not any(isinstance(each, Offset) for each in (*arguments, *last, result)) and not work.has(Message, Fork):
            self._calls[key] = Outcome(work, result, last, frozenset(answers[asked:]))
        return last

    def _computed(self, body: Body, arguments: Sequence[Value]) -> Outcome | None:
        if not only_computes(self.program, body.method.id) or any(isinstance(each, Offset) for each in arguments):
            return None
        return self.computation(body.method.id, tuple(each if isinstance(each, int) else None for each in arguments))

    def _can_follow(self, body: Body) -> bool:
        if body in self._active or len(self._active) > _MAX_DEPTH or self.steps_left <= 0:
            return False
        return _is_plain(self.program, body.method.id)

    def _external(self, frame: Frame, call: Call, values: Sequence[Value], state: State) -> None:
        if LIBRARY.xcore.bears_on_timing(call.name):
            self._vendor(frame, call, call.arguments, values, state)
        else:
            work = external_work(self.program, frame, call)
            if Omission(call.name) in work:
                work.add(
                    UnreadCall(frame.site(call), call.name, any(resource_kind(each.type) for each in call.arguments))
                )
            state.work.include(work)
            self._hand_over(frame, call, values, state)

    def _hand_over(self, frame: Frame, call: Call, values: Sequence[Value], state: State) -> None:
        for argument, value in zip(call.arguments, values, strict=True):
            if isinstance(value, Resource):
                self._lose(value, argument.type)
            if resource_kind(argument.type) and value != 0 and call.name != "asm":
                state.work.add(Outside(frame.site(call), f"{call.name} to return"), MAYBE)

    def _lose(self, resource: Resource, declared: Type) -> None:
        self.surroundings.unseen.add(resource)
        if resource_kind(declared) == "port" or declared.name.startswith("struct"):
            self.surroundings.lose_port(resource)

    def _vendor(
        self, frame: Frame, call: Call | BuiltIn, arguments: Sequence[Node], values: Sequence[Value], state: State
    ) -> None:
        name, facts, work = call.name, LIBRARY.xcore, state.work
        self.surroundings.configure(name, values)
        if name in facts.delays and values and isinstance(values[0], int):
            delay(work, values[0] * facts.delays[name], NEVER)
        elif name in facts.delays:
            work.add(Outside(frame.site(call), "a delay that is not constant"))
        elif name in facts.fast_mode_on | facts.fast_mode_off:
            work.add(FastMode(name in facts.fast_mode_on))
        elif name in facts.exits:
            work.add(Total.EXITS)
        elif name in facts.samples:
            work.add(Total.SAMPLES)
        elif name in facts.control_writes and arguments:
            if any(each.field.name == facts.control_register for each in find_all(arguments[0], FieldAccess)):
                work.add(Total.CONTROLS)
        elif name in facts.register_writes and len(values) == 3:
            registers = (each.field.name for each in find_all(arguments[1], FieldAccess))
            is_own = any(each.name == facts.own_tile for each in find_all(arguments[0], BuiltIn))
            if facts.clock_divider_register in registers:
                written = values[2] if is_own and isinstance(values[2], int) and 0 <= values[2] < 2**16 else None
                work.add(Divider(None if written is None else written + 1))

    def _built_in(self, frame: Frame, node: BuiltIn, parts: Sequence[Value], state: State) -> Value:
        operations = {each.operation for each in node.parts if isinstance(each, Repeated)}
        values = [value for each, value in zip(node.parts, parts, strict=True) if not isinstance(each, Repeated)]
        first = values[0] if values else None
        if LIBRARY.xcore.bears_on_timing(node.name):
            self._vendor(frame, node, node.parts, values, state)
        elif "wait.channel" in operations and node.name not in LIBRARY.xcore.peeks:
            self._message(frame, node, first, "traffic.channel" in operations, 1, state)
        elif "wait.port" in operations:
            state.work.add(Outside(frame.site(node), "a port"), MAYBE)
        return value_of(node, parts, state)

    def _message(self, frame: Frame, node: Node, end: Value, is_sent: bool, words: int, state: State) -> None:
        if isinstance(end, Resource):
            message, before = Message(end, is_sent), next(reversed(state.last_used), None)
            if message in state.work and (before != end or Message(end, not is_sent) in state.work):
                state.work.add(Total.INTERLEAVINGS)
            state.work.add(message, Count.of(words))
            now = state.work[Total.INSTRUCTIONS]
            state.work.add(Burst(end), now.since(state.last_used.pop(end, now)))
            state.last_used[end] = now
        else:
            state.work.add(Outside(frame.site(node), "a channel whose other end was not found"))

    def _transfer(self, frame: Frame, node: Transfer, parts: Sequence[Value], state: State) -> Value:
        resource, site, work = parts[0], frame.site(node), state.work
        time = parts[1] if node.until else None
        if node.operation == "channel.word":
            self._message(frame, node, resource, node.is_output, node.words, state)
            return None
        if node.operation == "timer.read":
            if node.until:
                is_cut_short = unconverted(node.operands[1]).type.name in ("byte", "short")
                wait_until(state, None if is_cut_short else time, site)
            else:
                work.add(Total.SAMPLES)
            return Offset(Reading(state.epoch, work[Total.INSTRUCTIONS], time if isinstance(time, Offset) else None))
        port = resource if isinstance(resource, Resource) else None
        scale, is_configured = self.surroundings.clock_of(port) if port else (None, False)
        buffer = port_width(node.operands[0].type, "buffer")
        if node.condition:
            work.add(Outside(site, "pins"))
        elif node.until and scale:
            wait_until(state, time, site, scale)
        elif node.until:
            work.add(Outside(site, VARYING_TIME))
        elif port and scale and is_configured and (port.pins or not buffer):
            cycles = buffer / port.pins if buffer and port.pins else 1
            work.add(Ticks(port, f"the clock of port {port}", port_mhz=TIMER_MHZ / scale), Count.of(cycles * scale))
        elif buffer or is_configured:
            work.add(Outside(site, "a port whose clock is not known"))
        elif not node.is_output:
            work.add(Total.SAMPLES)
        if node.stamp and (variable := place_of(node.stamp)):
            state.values[variable] = Offset(Reading(state.epoch, work[Total.INSTRUCTIONS]))
        return None

    def _interface(
        self, frame: Frame, node: InterfaceCall | InterfaceEvent, parts: Sequence[Value], state: State
    ) -> None:
        end = parts[0]
        if not isinstance(end, Resource):
            state.work.add(Outside(frame.site(node), "an interface whose other end was not found"))
        elif isinstance(node, InterfaceEvent):
            state.work.add(Message(end, False, node.method))
            given = self.surroundings.arguments_of(Service(end.home, node.method))
            state.values.update((each, value) for each, value in zip(node.parameters, given, strict=False) if each)
        else:
            state.work.add(Message(end, True, node.method, node.is_notification))
            self.surroundings.note_call(Service(end.home, node.method), parts[1 : len(node.arguments) + 1])


@query
def _is_plain(program: Program, method_id: MethodId) -> bool:
    """It has no trusted cost and no `goto`."""
    is_trusted = any(each.is_trusted for _, each in attached(program, method_id).assertions)
    jumps = find_all(program.known_body(method_id).root, Jump)
    return not is_trusted and not any(jump.kind is JumpKind.GOTO for jump in jumps)


def _first_local(place: Expression) -> Variable | None:
    return next((each.variable for each in walk(place) if isinstance(each, Local)), None)


def _wholes(argument: Expression) -> list[Variable]:
    """The locals whose parts a callee could reach through an argument."""
    return [] if argument.type.is_primitive else [each.variable for each in find_all(argument, Local)]


def _referenced(argument: Expression) -> Variable | None:
    """The variable that an argument passes by reference."""
    match unconverted(argument):
        case Unary(operator="&", operand=Assign(target=target)):
            return variable_of(target)
        case Local(variable=variable) if variable.type.name == REFERENCE:
            return variable
    return None
