"""Expected energy and its percentiles, from the probabilities of branches and the distributions of inputs.

Branches are taken to be independent. One that the inputs do not decide, and that has no stated probability, goes
either way equally often; so do the cases of a switch and the targets of a virtual call.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import prod

from energy_ls.core.errors import EnergyLsError
from energy_ls.cost.algebra.conditions import decided
from energy_ls.cost.algebra.formulas import Formula, Number, Symbol, TooComplexError
from energy_ls.cost.algebra.unknowns import closed_form
from energy_ls.cost.facts.attachment import attached
from energy_ls.cost.facts.gotos import Skippable, arranged_blocks
from energy_ls.cost.facts.reach import component_of, is_tractable
from energy_ls.cost.studies.distributions import (
    CERTAINLY_NOTHING,
    Distribution,
    Ends,
    Spread,
    after,
    convolved,
    joined,
    landed,
    mixed,
    repeated,
    scaled,
    spread_of,
    then,
    weighted,
)
from energy_ls.cost.work.amounts import Amount
from energy_ls.cost.work.exits import Exit
from energy_ls.cost.work.fold import View
from energy_ls.cost.work.loops import parts_of_turn
from energy_ls.cost.work.summaries import method_work, new_fold
from energy_ls.cost.work.trust import trusted_call
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Binary, Call, Conditional, Expression, Node, StatementValue
from energy_ls.ir.statements import Block, Body, ForEach, If, Jump, JumpKind, Labelled, Loop, Parallel, Switch, Try
from energy_ls.program.call_graph import callees, targets
from energy_ls.program.program import Program

Choices = Sequence[tuple[int, float]]
"""The values of an input, each with its probability."""

Point = Mapping[Symbol, Number]

PERCENTILES = (50, 90, 99)

_LEFT: Exit = (JumpKind.BREAK, "")
_MIN_POINTS = 24
_MAX_POINTS = 256
_USUAL_STEPS = 5000
_STRETCHES = 12
_MAX_STEPS = 300_000


class NoExpectationError(EnergyLsError):
    pass


def expected_energy(program: Program, method_id: MethodId, inputs: Mapping[str, Choices]) -> Spread:
    body, work = program.body(method_id), method_work(program, method_id, View())
    if body is None or work is None or work.caveats.status != "bounded":
        raise NoExpectationError("it has no bound")
    run = _Run(program)
    symbols = sorted(run.inputs_of(body))
    if missing := [each.name for count in work.amount for each in sorted(count.symbols) if each.name not in inputs]:
        raise NoExpectationError(f"it depends on {missing[0]}; give --at {missing[0]}=100 or {missing[0]}=1..100")
    names = sorted({each.name for each in symbols} & inputs.keys())
    varying = sum(len(inputs[name]) > 1 for name in names)
    run.method(body, {each: inputs[each.name][-1][0] for each in symbols if each.name in inputs})
    points = max(min(_MAX_POINTS, _USUAL_STEPS // max(run.steps, 1)), _MIN_POINTS)
    grids = [_thinned(inputs[name], round(points ** (1 / max(varying, 1)))) for name in names]
    parts = []
    for chosen in product(*grids):
        given = {name: value for name, (value, _) in zip(names, chosen, strict=True)}
        point = {each: given[each.name] for each in symbols if each.name in given}
        parts.append(scaled(run.method(body, point), prod(chance for _, chance in chosen)))
    return spread_of(mixed(parts), PERCENTILES)


def _thinned(choices: Choices, most: int) -> Choices:
    """Runs of neighbouring values are each replaced by their middle one."""
    size = -(-len(choices) // most)
    runs = (choices[start : start + size] for start in range(0, len(choices), size))
    return [(run[len(run) // 2][0], sum(chance for _, chance in run)) for run in runs]


class _Run:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.steps = 0
        self._known: dict[tuple[MethodId, frozenset[tuple[Symbol, Number]]], Distribution] = {}

    def inputs_of(self, body: Body) -> set[Symbol]:
        work = method_work(self.program, body.method.id, View())
        counted = {symbol for count in (work.amount if work else ()) for symbol in count.symbols}
        return counted | new_fold(self.program, body, View()).values.tested_inputs()

    def method(self, body: Body, point: Point) -> Distribution:
        """A recursion, or a cost that is stated, counts at its upper bound."""
        program, method_id = self.program, body.method.id
        key = method_id, frozenset(point.items())
        if key not in self._known:
            is_recursive = not component_of(program, method_id).isdisjoint(callees(program, method_id))
            is_trusted = any(each.is_trusted for _, each in attached(program, method_id).assertions)
            walker = _Walker(self, body)
            if is_recursive or is_trusted or not is_tractable(program, method_id):
                work = method_work(program, method_id, View())
                self._known[key] = walker.fixed(work.amount if work else {}, point)
            else:
                entry = walker.priced(walker.fold.vocabulary.entry_operations(body))
                self._known[key] = convolved(entry, mixed(walker.statement(body.root, point).values()))
        return self._known[key]


class _Walker:
    def __init__(self, run: _Run, body: Body) -> None:
        self._run, self._program = run, run.program
        self.fold = new_fold(run.program, body, View())
        self._arranged = arranged_blocks(run.program, body)
        self._stated = attached(run.program, body.method.id).probabilities
        self._counters_read: set[Symbol] = set()

    def statement(self, node: Node, point: Point, labels: tuple[str, ...] = ()) -> Ends:
        self._run.steps += 1
        if self._run.steps > _MAX_STEPS:
            raise NoExpectationError("it has too many paths; give narrower ranges with --at")
        match node:
            case Block():
                ends = self._sequence(self._arranged.get(node, node.statements), point)
                return landed(ends, (JumpKind.GOTO, node.label)) if isinstance(node, Skippable) else ends
            case If():
                chance = self._chance(node, point)
                ways = ((node.then, chance), (node.otherwise, 1 - chance))
                ends = joined(weighted(self._sequence([way] if way else (), point), p) for way, p in ways if p)
                return after(self._work(node.condition, point, self.fold.vocabulary.operations_of(node)), ends)
            case Loop() | ForEach():
                return self._loop(node, point, labels)
            case Jump():
                return {(node.kind, node.label): self._work(node, point)}
            case Switch():
                return self._switch(node, point)
            case Labelled():
                return landed(self.statement(node.body, point, (*labels, node.label)), (JumpKind.BREAK, node.label))
            case Try():
                last = mixed(self._sequence([node.cleanup] if node.cleanup else (), point).values())
                return after(last, self._sequence((*node.resources, node.body), point))
            case Parallel():
                # Its tasks overlap, so it counts at its upper bound.
                return {None: self.fixed(self.fold.any_end(self.fold.statement(node)), point)}
        return {None: self._work(node, point)}

    def priced(self, performed: Iterable[str]) -> Distribution:
        return [(self.fold.prices.tally(performed).nj, 1.0)]

    def fixed(self, amount: Amount, point: Point) -> Distribution:
        return [(sum((max(self._value(count, point) or 0, 0) * tally.nj for count, tally in amount.items()), 0.0), 1.0)]

    def _value(self, formula: Formula, point: Point) -> Number | None:
        formula = closed_form(formula)
        self._counters_read |= formula.symbols
        return formula.evaluate(point.__getitem__) if formula.symbols <= point.keys() else None

    def _chance(self, node: If | Conditional, point: Point) -> float:
        if node in self._stated:
            return float(self._stated[node].value)
        if isinstance(node, If) and (truth := self.fold.way_taken(node)) is not None:
            return float(truth)
        return self._chance_of(node.condition, point)

    def _chance_of(self, condition: Expression, point: Point) -> float:
        truth = self.fold.truth(condition)
        if truth is None:
            known = self.fold.values.condition(condition)
            truth = decided(known, lambda each: (value := self._value(each, point)) is not None and value >= 0)
        return 0.5 if truth is None else float(truth)

    def _sequence(self, statements: Iterable[Node], point: Point) -> Ends:
        ends: Ends = {None: CERTAINLY_NOTHING}
        for statement in statements:
            ends = then(ends, self.statement(statement, point)) if None in ends else ends
        return ends

    def _switch(self, node: Switch, point: Point) -> Ends:
        following: Ends = {None: CERTAINLY_NOTHING}
        ways = [] if any(case.is_default for case in node.cases) else [following]
        for case in reversed(node.cases):
            following = then(self.statement(case.body, point), following)
            ways.append(following)
        ends = landed(joined(weighted(way, 1 / len(ways)) for way in ways), (JumpKind.BREAK, None))
        return after(self._work(node.subject, point, self.fold.vocabulary.operations_of(node)), ends)

    def _loop(self, loop: Loop | ForEach, point: Point, labels: tuple[str, ...]) -> Ends:
        """It runs to its bound unless a branch leaves it. Turns that differ are sampled in stretches."""
        turns = self.fold.values.turns(loop)
        count = int(self._value(turns.most, point) or 0) if turns.most is not None else 0
        ends = self._sequence(loop.setup if isinstance(loop, Loop) else (loop.collection,), point)
        done, stretches = 0, min(count, _STRETCHES)
        for stretch in range(stretches):
            length = count * (stretch + 1) // stretches - done
            self._counters_read.discard(turns.counter)
            # An even stretch has no middle turn, so take the one before the middle and the one after in turn.
            turn = self._turn(loop, {**point, turns.counter: done + (length - stretch % 2) // 2}, labels)
            length = length if turns.counter in self._counters_read else count - done
            ends, done = then(ends, repeated(turn, length)), done + length
            if done == count:
                break
        if isinstance(loop, Loop) and loop.condition and loop.tests_first:
            ends = then(ends, {None: self._work(loop.condition, {**point, turns.counter: count})})
        return landed(ends, _LEFT)

    def _turn(self, loop: Loop | ForEach, point: Point, labels: tuple[str, ...]) -> Ends:
        """Running on means going round again."""
        first, last, onward, stop = parts_of_turn(loop, labels)
        ends = self._sequence([*first, loop.body], point)
        ends = landed({_LEFT if end == stop else end: each for end, each in ends.items()}, *onward)
        return then(ends, after(self.priced(self.fold.vocabulary.turn_operations(loop)), self._sequence(last, point)))

    def _work(self, root: Node, point: Point, extra: Iterable[str] = ()) -> Distribution:
        vocabulary, performed, result = self.fold.vocabulary, list(extra), CERTAINLY_NOTHING
        pending = [root]
        while pending:
            node = pending.pop()
            performed += self.fold.operations_of(node)
            children = vocabulary.evaluated_children(node)
            if isinstance(node, Conditional):
                chance, children = self._chance(node, point), [node.condition]
                ways = ((node.then, chance), (node.otherwise, 1 - chance))
                result = convolved(result, mixed(scaled(self._work(way, point), p) for way, p in ways if p))
            elif isinstance(node, Binary) and node.operator in ("&&", "||"):
                children = [node.left]
                result = convolved(result, self._work(node.right, point))
            elif isinstance(node, StatementValue):
                result, children = convolved(result, mixed(self.statement(node.statement, point).values())), []
            elif isinstance(node, Call):
                result = convolved(result, self._call(node, point))
            if implied := self.fold.implied_work(node):
                result = convolved(result, self.fixed(implied, point))
            pending += children
        return convolved(result, self.priced(performed))

    def _call(self, call: Call, point: Point) -> Distribution:
        program, found = self._program, targets(self._program, call)
        bodies = [body for each in found if (body := program.body(each))]
        is_own = call.is_to_project and len(bodies) == len(found) > 0
        if not is_own or trusted_call(self.fold, call) is not None:
            return self.fixed(self.fold.callee_work(call), point)
        return mixed(
            scaled(self._run.method(body, self._inside(call, body, point)), 1 / len(bodies)) for body in bodies
        )

    def _inside(self, call: Call, body: Body, point: Point) -> Point:
        values, inner = self.fold.values, {}
        for symbol in self._run.inputs_of(body):
            try:
                given = values.most_given(call, symbol)
            except TooComplexError:
                continue
            if given is not None and (value := self._value(given, point)) is not None:
                inner[symbol] = value
        return inner
