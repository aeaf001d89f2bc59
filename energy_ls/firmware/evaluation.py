"""Follows expressions: their values where those are known, their instructions, and their calls."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from energy_ls.core.platforms import Platform
from energy_ls.core.queries import query
from energy_ls.cost.facts.attachment import attached
from energy_ls.firmware.communication import Communication
from energy_ls.firmware.exits import STUCK, landed
from energy_ls.firmware.instructions import Step, add_operations, external_work, function_work, own_steps
from energy_ls.firmware.state import RESULT, Exits, Frame, Offset, Part, State, Value, constant_inputs
from energy_ls.firmware.surroundings import Answer, Surroundings
from energy_ls.firmware.traits import Trait, function_traits, only_computes, place_of, resource_kind, variable_of
from energy_ls.firmware.values import applied, fitted, if_resource, known, truth, value_of
from energy_ls.firmware.work import (
    MAYBE,
    Fork,
    Message,
    Omission,
    Outside,
    Resource,
    UnreadCall,
    Work,
)
from energy_ls.ir.c_nodes import Assembly, BuiltIn
from energy_ls.ir.c_operations import entry_operations
from energy_ls.ir.concurrency import InterfaceCall, InterfaceEvent, Transfer
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import (
    Assign,
    Binary,
    Call,
    Conditional,
    Expression,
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
from energy_ls.ir.types import REFERENCE
from energy_ls.library.facts import LIBRARY
from energy_ls.models.xcore import Tile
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
        self._communication = Communication(surroundings)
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
                return self._communication.transfer(frame, node, parts, state)
            case InterfaceCall() | InterfaceEvent():
                self._communication.interface(frame, node, parts, state)
            case BuiltIn():
                return self._communication.built_in(frame, node, parts, state)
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
            self._communication.lose(value, node.value.type)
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
                self._communication.hand_over(frame, call, values, state)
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
            self._communication.vendor_call(frame, call, call.arguments, values, state)
        else:
            work = external_work(self.program, frame, call)
            if Omission(call.name) in work:
                work.add(
                    UnreadCall(frame.site(call), call.name, any(resource_kind(each.type) for each in call.arguments))
                )
            state.work.include(work)
            self._communication.hand_over(frame, call, values, state)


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
