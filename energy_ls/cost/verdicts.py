"""Whether a budget holds, is broken or is undecided, under a model.

It holds if the upper bound at the model's high costs is proved to fit it for every input that the premise allows. It
is broken if there is such an input for which the lower bound at the model's low costs does not.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from energy_ls.cost.algebra.conditions import Condition, formulas_in, rewritten
from energy_ls.cost.algebra.formulas import ASTRONOMICAL, ZERO, Formula, Symbol, of, positive
from energy_ls.cost.algebra.intervals import Box, Intervals
from energy_ls.cost.algebra.notation import conditions
from energy_ls.cost.algebra.prover import Facts
from energy_ls.cost.algebra.solver import (
    ALWAYS,
    Answer,
    Point,
    all_of,
    cut_between,
    is_met,
    not_negative,
    opposite,
    solve,
    some_of,
)
from energy_ls.cost.assumptions import is_about_overflow
from energy_ls.cost.budget_cases import (
    Aliases,
    Case,
    Limits,
    Outcomes,
    cases_by_branch,
    general_case,
    spent,
    type_ranges,
    wrapping_values,
)
from energy_ls.cost.doubts import doubted_assumptions, in_doubt
from energy_ls.cost.overflows import Overflow, overflows
from energy_ls.cost.values.methods import NO_OVERFLOW
from energy_ls.cost.work.bounds import Inputs
from energy_ls.cost.work.caveats import Caveats
from energy_ls.ir.statements import Body
from energy_ls.program.program import Program

Verdict = Literal["holds", "undecided", "broken"]
Doubt = Literal["exceeded", "unmet", "unknown", "unproved", "vacuous", "unchecked", "sizes"]
"""Why a budget is undecided. Past the `Outcomes`: the search gave up, no input meets the premise, the code was not
read, or a frame fits only up to some size."""

STEPS_FOR_A_DETAIL = 5_000

_STEPS_FOR_A_VERDICT = 150_000
_STEPS_FOR_ALL_DETAILS = 100_000
_MAX_STRETCHES = 7


class Budget(NamedTuple):
    """In nanojoules and in terms of the method's inputs."""

    premise: Condition | None
    low: Formula | None
    high: Formula | None

    def limit_at(self, inputs: Inputs) -> float | None:
        """None outside the premise, or if the inputs leave it open."""
        symbols = {symbol for each in self.formulas for symbol in each.symbols}
        if self.high is None or not all(each.name in inputs for each in symbols):
            return None
        point = {each: round(inputs[each.name]) for each in symbols}
        return float(self.high.evaluate(point.__getitem__)) if is_met(self.premise or ALWAYS, point) else None

    def rewritten(self, rewrite: Callable[[Formula], Formula]) -> "Budget":
        low, high = (None if each is None else rewrite(each) for each in (self.low, self.high))
        return Budget(rewritten(self.premise, rewrite), low, high)

    @property
    def formulas(self) -> list[Formula]:
        return [*formulas_in(self.premise), *(each for each in (self.low, self.high) if each is not None)]


class Stretch(NamedTuple):
    """Values of one input, whatever the others are. An end is None where the input's own range ends."""

    verdict: Verdict
    first: int | None
    last: int | None


class Judgement(NamedTuple):
    """`stretches` are along `symbol`, and cover the premise if `is_mapped`. `witness` is where the verdict shows.

    `reason` is the doubt in words, where the stretches and the witness do not tell it.
    """

    verdict: Verdict
    doubt: Doubt | None = None
    reason: str = ""
    assumes: tuple[str, ...] = ()
    symbol: str = ""
    stretches: tuple[Stretch, ...] = ()
    is_mapped: bool = False
    witness: Mapping[str, int] = {}
    least_nj: float = 0
    most_nj: float = 0
    caveats: Caveats | None = None
    """Those of the upper bound at the witness. None if there is no figure to show."""


def judge(program: Program, body: Body, budget: Budget) -> Judgement:
    return _Judge(program, body, budget).judgement()


def first_value(answer_up_to: Callable[[int], Answer], low: int, high: int) -> tuple[int, Point | None]:
    """By bisection, the least value that is not proved impossible, or else `high`; and a solution if one was seen."""
    found = None
    while low < high:
        cut = cut_between(low, high)
        answer = answer_up_to(cut)
        low, high = (cut + 1, high) if answer.is_impossible else (low, cut)
        found = found if answer.point is None else answer.point
    return low, found


class _Judge:
    def __init__(self, program: Program, body: Body, budget: Budget) -> None:
        self._program, self._body, self._aliases = program, body, Aliases()
        self._budget = budget = budget.rewritten(self._aliases.formula)
        self._premise = budget.premise or ALWAYS
        self._limits = Limits(budget.low, () if budget.high is None else (budget.high,))
        self._steps_for_details = _STEPS_FOR_ALL_DETAILS
        self._assumed: list[Formula] = []
        self._sizes: list[Formula] = []
        self._overflows: list[Overflow] = []
        self._assumed_away: list[Overflow] = []
        general = general_case(program, body, self._aliases)
        self._doubted = self._doubts_about([general])
        self._take([general])

    def judgement(self) -> Judgement:
        if self._solve(self._premise).is_impossible:
            return Judgement("undecided", "vacuous", "no input meets its premise")
        self._assume_no_overflow()
        self._find_overflows()
        # Each of these costs time or an assumption, so it is left out if the budget holds without it.
        for refine in (self._split_by_branch, self._count_negative_sizes_as_zero):
            if self._holds():
                break
            refine()
        if self._holds():
            return self._with_ranges(Judgement("holds", assumes=self._assumes()))
        for outcome in Outcomes._fields:
            if (point := self._answer(outcome).point) is not None:
                return self._with_ranges(self._failure(outcome, self._smallest(self._where(outcome), point)))
        reason = "neither a proof nor an input that exceeds it was found"
        return Judgement("undecided", "unproved", reason, self._assumes())

    def _take(self, cases: Sequence[Case]) -> None:
        self._cases = cases
        formulas = [*self._budget.formulas, *self._assumed, *(each for case in cases for each in case.formulas)]
        formulas += (each for overflow in self._overflows for each in overflow.formulas)
        self._box = type_ranges(formulas)
        wraps = some_of(each.happens for each in self._overflows)
        self._outcomes = [
            case.outcomes(self._limits, self._assumed, wraps, is_in_doubt=bool(self._doubted)) for case in cases
        ]
        self._answers: dict[str, Answer] = {}

    def _doubts_about(self, cases: Sequence[Case]) -> list[str]:
        notes = (note for case in cases for work in (case.upper, case.lower) for note in work.caveats.notes)
        return doubted_assumptions(self._program, self._body, set(notes))

    def _solve(self, condition: Condition, box: Box | None = None) -> Answer:
        """One of many small questions, which share their steps. Left open, it makes a verdict vaguer, never wrong."""
        if self._steps_for_details <= 0:
            return Answer()
        answer = solve(condition, {**self._box, **(box or {})}, STEPS_FOR_A_DETAIL, self._program.database.checkpoint)
        self._steps_for_details -= answer.steps
        return answer

    @property
    def _allowed(self) -> Condition:
        return all_of((self._premise, *map(not_negative, self._assumed)))

    def _in_some_case(self, condition_of: Callable[[Outcomes], Condition]) -> Condition:
        ways = zip(self._cases, self._outcomes, strict=True)
        return all_of((self._allowed, some_of(all_of((case.region, condition_of(each))) for case, each in ways)))

    def _where(self, outcome: str) -> Condition:
        return self._in_some_case(lambda each: each[Outcomes._fields.index(outcome)])

    def _answer(self, outcome: str) -> Answer:
        if outcome not in self._answers:
            self._answers[outcome] = solve(
                self._where(outcome), self._box, _STEPS_FOR_A_VERDICT, self._program.database.checkpoint
            )
        return self._answers[outcome]

    def _holds(self) -> bool:
        return all(self._answer(outcome).is_impossible for outcome in ("unknown", "unmet", "exceeded"))

    def _is_open(self, symbol: Symbol, end: int, also: Condition = ALWAYS) -> bool:
        """Whether the premise lets an input go to that end of its type."""
        return self._solve(all_of((self._premise, also)), {symbol: (end, end)}).point is not None

    def _assume_no_overflow(self) -> None:
        """Nobody means `n = 2147483647` by leaving `n` open. A premise that goes near there on purpose is believed."""
        for need in filter(is_about_overflow, self._cases[0].needs):
            fails = opposite(not_negative(need))
            is_left_open = any(self._is_open(each, end, fails) for each in need.symbols for end in self._box[each])
            if is_left_open and self._solve(all_of((self._allowed, not_negative(need)))).point is not None:
                self._assumed.append(need)
        if self._assumed:
            self._take(self._cases)

    def _find_overflows(self) -> None:
        """Those that the premise allows although it limits their inputs count against it. The rest are assumed away."""
        found = list(overflows(self._program, self._body.method.id, self._aliases.formula))
        # The solver's own numbers end there, so past it any two would seem equal.
        vast = (high for high in self._limits.highs if Intervals(self._box).most(high) >= ASTRONOMICAL)
        for overflow in (*found, *(Overflow(ZERO, high, 0, ASTRONOMICAL - 1, name="the limit") for high in vast)):
            box = type_ranges(overflow.formulas)
            if self._solve(all_of((self._allowed, overflow.happens)), box).is_impossible:
                continue
            if overflow.has_limits:
                (self._overflows if self._is_within_limits(overflow, box) else self._assumed_away).append(overflow)
            elif overflow.assumption not in self._doubted:
                self._doubted.append(overflow.assumption)
        if self._overflows or self._doubted:
            self._take(self._cases)

    def _is_within_limits(self, overflow: Overflow, box: Box) -> bool:
        """Whether it may happen with each input that is left open no larger than the premise's own numbers."""
        size = max((abs(int(each.offset)) for each in formulas_in(self._premise)), default=0)

        def end_of(symbol: Symbol, end: int) -> int:
            is_open = self._solve(self._premise, {symbol: (end, end)}).point is not None
            return max(-size, min(end, size)) if is_open else end

        limited = {each: (end_of(each, box[each][0]), end_of(each, box[each][1])) for each in overflow.symbols}
        return not self._solve(all_of((self._allowed, overflow.happens)), {**box, **limited}).is_impossible

    def _counted(self, found: Sequence[Overflow]) -> list[Overflow]:
        formulas = (each for case in self._cases for each in (*case.facts, *case.upper.amount))
        counted = {symbol for each in formulas for symbol in each.symbols}
        return [each for each in found if each.symbols & counted]

    def _is_possible(self, facts: Facts) -> bool:
        facts = tuple(map(self._aliases.formula, facts))
        return not self._solve(all_of((self._allowed, *map(not_negative, facts))), type_ranges(facts)).is_impossible

    def _split_by_branch(self) -> None:
        cases = cases_by_branch(self._program, self._body, self._aliases, self._is_possible)
        if any(case.upper != self._cases[0].upper or case.lower != self._cases[0].lower for case in cases):
            self._doubted = list(dict.fromkeys((*self._doubted, *self._doubts_about(cases))))
            self._take(cases)

    def _count_negative_sizes_as_zero(self) -> None:
        """`20 nJ * n` is meant of a size. The code is still judged for a negative `n`, against the limit for 0."""
        high = self._budget.high
        signed = [each for each in sorted(high.symbols) if self._box[each][0] < 0] if high else []
        sizes = [each for each in signed if self._is_open(each, self._box[each][0])]
        if high is not None and sizes:
            self._sizes = [of(each) for each in sizes]
            lenient = high.substitute({each: positive(of(each)) for each in sizes})
            self._limits = self._limits._replace(highs=(high, lenient))
            self._take(self._cases)

    def _assumes(self) -> tuple[str, ...]:
        notes = {note for case in self._cases for work in (case.upper, case.lower) for note in work.caveats.notes}
        if any(Intervals(self._box).most(high) >= ASTRONOMICAL for high in self._limits.highs):
            notes.add("no count passes 2^900")
        if any(case.facts for case in self._cases) or self._counted(self._assumed_away):
            notes.add(NO_OVERFLOW)
        notes.update(self._doubted)
        return *conditions([*self._sizes, *self._assumed, *self._unwrapped()]), *sorted(notes)

    def _unwrapped(self) -> Iterator[Formula]:
        """The unsigned values that a count may rest on, and that the premise lets wrap round."""
        counted = {symbol for case in self._cases for count in case.upper.amount for symbol in count.symbols}
        needs = [need for case in self._cases for need in case.needs]
        for value in wrapping_values(self._program, self._body):
            own = self._aliases.formula(value)
            if own.symbols & counted and own not in needs and self._is_possible((-value - 1,)):
                yield own

    def _failure(self, outcome: str, point: Point) -> Judgement:
        case = next(each for each in self._cases if is_met(each.region, point))
        found = Judgement(
            "broken",
            assumes=self._assumes(),
            witness={symbol.name: value for symbol, value in point.items()},
            least_nj=spent(case.lower.amount, point, "low_nj"),
            most_nj=spent(case.upper.amount, point, "high_nj"),
            caveats=case.upper.caveats,
        )
        if outcome == "unmet":
            unmet = " and ".join(conditions(need for need in case.needs if need.evaluate(point.__getitem__) < 0))
            wrapped = (each.assumption for each in self._overflows if is_met(each.happens, point))
            if not (unmet := unmet or next(wrapped, "")):
                return Judgement("undecided", "unmet", in_doubt(self._doubted), found.assumes)
            reason = f"there is a bound only if {unmet}, which the premise does not ensure"
            return found._replace(verdict="undecided", doubt="unmet", reason=reason, caveats=None)
        if outcome == "unknown":
            return found._replace(verdict="undecided", doubt="unknown", reason="a part of the cost is unknown")
        if outcome == "broken":
            return found
        is_plain = len(self._box) == 1 and not case.upper.caveats.gaps
        side = "upper bound exceeds" if self._limits.low is None else "bounds do not keep to"
        return found._replace(verdict="undecided", doubt="exceeded", reason="" if is_plain else f"the {side} it")

    def _smallest(self, condition: Condition, point: Point) -> Point:
        """A solution in about the smallest cube that has one, with no negative number if there is such a one."""

        def within(size: int, floor: int) -> Answer:
            cube = {each: (max(low, floor, -size), min(high, size)) for each, (low, high) in self._box.items()}
            found = self._solve(condition, cube).point
            return Answer(found, is_impossible=found is None)

        largest = max((max(-low, high) for low, high in self._box.values()), default=0)
        if min(point.values(), default=0) < 0:
            point = within(largest, 0).point or point
        floor = -largest if min(point.values(), default=0) < 0 else 0
        size = max(map(abs, point.values()), default=0)
        return first_value(lambda each: within(each, floor), 0, size)[1] or point

    def _with_ranges(self, judgement: Judgement) -> Judgement:
        named = {each for formula in formulas_in(self._budget.premise) for each in formula.symbols}
        symbols = named if judgement.verdict == "holds" and named else set(self._box)
        if len(symbols) == 1:
            (axis,) = symbols
            if stretches := self._stretches(axis, judgement.verdict):
                return judgement._replace(symbol=axis.name, stretches=stretches, is_mapped=True)
        if judgement.verdict == "holds" or not symbols:
            return judgement._replace(is_mapped=not named)
        axis = max(sorted(named or symbols), key=self._weight)
        return judgement._replace(symbol=axis.name, stretches=self._first_stretch(axis))

    def _weight(self, symbol: Symbol) -> float:
        point = {**dict.fromkeys(self._box, 10), symbol: 1000}
        return max(spent(case.upper.amount, point, "high_nj") for case in self._cases)

    def _first(self, condition: Condition, axis: Symbol, low: int, high: int) -> int:
        """The least value that is not proved to miss the condition, or one more than `high`."""
        if self._solve(condition, {axis: (low, high)}).is_impossible:
            return high + 1
        return first_value(lambda last: self._solve(condition, {axis: (low, last)}), low, high)[0]

    def _first_stretch(self, axis: Symbol) -> tuple[Stretch, ...]:
        """The smallest values of one input, as far as the budget is proved to hold for them."""
        low, high = self._box[axis]
        first = self._first(self._allowed, axis, low, high)
        last = self._first(self._in_some_case(_fails), axis, first, high) - 1
        return (Stretch("holds", None if first <= 0 else first, last),) if last > max(first, 0) else ()

    def _stretches(self, axis: Symbol, overall: Verdict) -> tuple[Stretch, ...]:
        """Each runs until another verdict may begin. There are none if they are too many or cannot be told apart."""
        assumed = all_of(not_negative(need) for need in self._assumed if need.symbols == {axis})
        low, high = self._box[axis]
        low = self._first(assumed, axis, low, high)
        high = self._first(opposite(assumed), axis, low, high) - 1
        states: dict[Verdict | None, Condition] = {None: opposite(self._premise), "holds": self._premise}
        if overall != "holds":
            states["holds"] = self._in_some_case(lambda each: opposite(_fails(each)))
            states["undecided"] = self._in_some_case(lambda each: all_of((_fails(each), opposite(each.broken))))
            states["broken"] = self._in_some_case(lambda each: each.broken)
        found, first, is_size = list[Stretch](), low, low == 0 or of(axis) in self._sizes
        for _ in range(_MAX_STRETCHES):
            point = {**dict.fromkeys(self._box, 0), axis: first}
            met = [verdict for verdict, condition in states.items() if is_met(condition, point)]
            if len(met) != 1:
                break
            others = some_of(condition for verdict, condition in states.items() if verdict != met[0])
            last = self._first(others, axis, first, high) - 1
            if last < first or (found and found[-1][::2] == (met[0], first - 1)):
                break
            if met[0]:
                start = first if first > low else 0 if is_size and last == 0 else None
                found.append(Stretch(met[0], start, None if last == high else last))
            if last == high:
                return tuple(found)
            first = last + 1
        return ()


def _fails(outcomes: Outcomes) -> Condition:
    return some_of((outcomes.unknown, outcomes.unmet, outcomes.exceeded))
