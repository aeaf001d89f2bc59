"""For which inputs a budget holds, is broken or is undecided, under a model.

It holds where the upper bound at the model's high costs fits it, and is broken where the lower bound at the model's
low costs does not.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby, pairwise, product
from typing import Literal, NamedTuple

from energy_ls.cost.algebra.conditions import Condition, decided, formulas_in
from energy_ls.cost.algebra.formulas import Formula, Number, Symbol, of
from energy_ls.cost.algebra.unknowns import Input, range_of
from energy_ls.cost.work.amounts import Amount
from energy_ls.cost.work.bounds import Inputs
from energy_ls.cost.work.caveats import Caveats
from energy_ls.cost.work.fold import View
from energy_ls.cost.work.summaries import Work, method_work, work_assuming
from energy_ls.ir.statements import Body
from energy_ls.program.program import Program

Verdict = Literal["holds", "undecided", "broken"]
Point = Mapping[Symbol, Number]

_WORST_FIRST: tuple[Verdict, ...] = ("broken", "undecided", "holds")
_LARGEST = (1 << 31) - 1
_EVERY_VALUE_UP_TO = 32
_MAX_POINTS = 2000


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
        return float(self.high.evaluate(point.__getitem__)) if self.applies(point) else None

    def applies(self, point: Point) -> bool:
        return decided(self.premise, lambda each: each.evaluate(point.__getitem__) >= 0) is not False

    @property
    def formulas(self) -> list[Formula]:
        return [*formulas_in(self.premise), *(each for each in (self.low, self.high) if each is not None)]


class Stretch(NamedTuple):
    """Values of one input. An end is None where the input's own range ends."""

    verdict: Verdict
    first: int | None
    last: int | None


class Judgement(NamedTuple):
    """`stretches` are along `symbol`, with any other inputs at their worst. `witness` is where the verdict shows."""

    verdict: Verdict
    symbol: str
    stretches: tuple[Stretch, ...]
    witness: Mapping[str, Number]
    least_nj: float
    most_nj: float
    caveats: Caveats

    @property
    def ranges(self) -> str:
        opens = len(self.stretches) > 1
        return ", ".join(_words(each, self.symbol, opens=opens and not at) for at, each in enumerate(self.stretches))


def judge(program: Program, body: Body, budget: Budget) -> Judgement:
    return _Judge(program, body, budget).judgement()


class _Judge:
    def __init__(self, program: Program, body: Body, budget: Budget) -> None:
        self._program, self._body, self._budget = program, body, budget
        upper, lower = (method_work(program, body.method.id, View(upper=side)) for side in (True, False))
        assert upper is not None
        assert lower is not None
        self._general = upper, lower
        used = [*upper.amount, *lower.amount, *budget.formulas, *upper.caveats.needs]
        self._symbols = sorted({symbol for each in used for symbol in each.symbols})
        self._verdicts: dict[tuple[Number, ...], Verdict | None] = {}
        self._sharpenings = 200

    def judgement(self) -> Judgement:
        symbols = self._symbols
        named = [each for each in symbols if any(each in formula.symbols for formula in self._budget.formulas)]
        axis = max(named or symbols, key=self._weight, default=None)
        others = [each for each in symbols if each != axis]
        corners = [dict(zip(others, values, strict=True)) for values in self._corners(others)]
        witnesses: dict[Verdict, Point] = {}

        def verdict_along(value: int) -> Verdict | None:
            points = ({**corner, axis: value} if axis else corner for corner in corners)
            found = {verdict: point for point in points if (verdict := self._verdict(point))}
            worst = next((each for each in _WORST_FIRST if each in found), None)
            if worst is None:
                return None
            if worst not in witnesses or (axis and abs(value) < math.fabs(witnesses[worst][axis])):
                witnesses[worst] = found[worst]
            return worst

        stretches = tuple(_stretches(verdict_along, self._probes(axis))) if axis else ()
        if axis is None:
            verdict_along(0)
        verdict: Verdict = "broken" if "broken" in witnesses else "undecided" if "undecided" in witnesses else "holds"
        point = witnesses.get(verdict) or dict.fromkeys(symbols, 0)
        upper, lower = self._sharpened(point) if verdict != "holds" else self._general
        least, most = _spent(lower.amount, point, "low_nj"), _spent(upper.amount, point, "high_nj")
        witness = {symbol.name: value for symbol, value in point.items()}
        return Judgement(verdict, axis.name if axis else "", stretches, witness, least, most, upper.caveats)

    def _weight(self, symbol: Symbol) -> float:
        point = {**dict.fromkeys(self._symbols, 10), symbol: 1000}
        return _spent(self._general[0].amount, point, "nj")

    def _corners(self, symbols: list[Symbol]) -> Iterator[tuple[int, ...]]:
        """Costs and premises turn at few values: the ends of an input's range, and the numbers in the premise."""
        values = [sorted({0, 1, 10, *self._turning_points(each), self._largest(each)}) for each in symbols]
        if math.prod(map(len, values)) * _EVERY_VALUE_UP_TO > _MAX_POINTS * 2:
            values = [self._allowed(symbol, each) for symbol, each in zip(symbols, values, strict=True)]
        if math.prod(map(len, values)) * _EVERY_VALUE_UP_TO > _MAX_POINTS * 2:
            return iter([tuple(each[0] for each in values), tuple(each[-1] for each in values)])
        return product(*values)

    def _allowed(self, symbol: Symbol, values: list[int]) -> list[int]:
        def fits(value: int) -> bool:
            def is_natural(formula: Formula) -> bool:
                return formula.symbols == {symbol} and formula.evaluate(lambda _: value) >= 0

            return decided(self._budget.premise, is_natural) is not False

        allowed = list(filter(fits, values)) or values
        return sorted({allowed[0], allowed[-1]})

    def _probes(self, symbol: Symbol) -> list[int]:
        """Sizes start at 0, unless the premise speaks of less."""
        turning, largest = self._turning_points(symbol), self._largest(symbol)
        rising = (round(_EVERY_VALUE_UP_TO * 1.5**power) for power in range(46))
        found = {*range(_EVERY_VALUE_UP_TO), *rising, *turning, largest}
        return sorted(each for each in found if each <= largest and (each >= 0 or not symbol.is_natural))

    def _turning_points(self, symbol: Symbol) -> set[int]:
        found = set()
        for formula in formulas_in(self._budget.premise):
            if (slope := formula.slope(symbol)) and formula.symbols == {symbol}:
                root = -formula.offset / slope
                found.update({math.floor(root), math.ceil(root), math.ceil(root) - 1, math.floor(root) + 1})
            elif symbol in formula.symbols:
                found.update({int(math.fabs(formula.offset)), int(math.sqrt(math.fabs(formula.offset)))})
        return {
            each
            for each in found
            if each >= (0 if symbol.is_natural else -_LARGEST) and (each >= 0 or self._is_asked(symbol, each))
        }

    def _is_asked(self, symbol: Symbol, value: int) -> bool:
        """Whether the premise admits a negative value on purpose, by naming it as an end."""
        return any(
            each.symbols == {symbol} and each.evaluate(lambda _: value) == 0
            for each in formulas_in(self._budget.premise)
        )

    def _largest(self, symbol: Symbol) -> int:
        """Just short of where the bounds would stop holding for overflow."""
        held = range_of(symbol.type) if isinstance(symbol, Input) else None
        largest = min(held[1] if held else _LARGEST, _LARGEST)
        for need in self._general[0].caveats.needs:
            if need.symbols == {symbol} and (slope := need.slope(symbol)) and slope < 0 and need.offset > 1 << 20:
                largest = min(largest, math.floor(need.offset / -slope))
        return largest

    def _verdict(self, point: Point) -> Verdict | None:
        """None outside the premise."""
        key = tuple(point[each] for each in self._symbols)
        if key not in self._verdicts:
            found = self._compare(point, *self._general) if self._budget.applies(point) else None
            if found == "undecided" and self._sharpenings > 0 and len(self._symbols) == 1:
                self._sharpenings -= 1
                found = self._compare(point, *self._sharpened(point))
            self._verdicts[key] = found
        return self._verdicts[key]

    def _sharpened(self, point: Point) -> tuple[Work, Work]:
        """Without the branches that these inputs rule out, such as an early return for small ones."""
        facts = tuple((of(symbol) - value) * sign for symbol, value in point.items() for sign in (1, -1))
        if not facts:
            return self._general
        upper, lower = (work_assuming(self._program, self._body, View(upper=side), facts) for side in (True, False))
        return upper, lower

    def _compare(self, point: Point, upper: Work, lower: Work) -> Verdict:
        def value(formula: Formula) -> Number:
            return formula.evaluate(lambda symbol: point.get(symbol, 0))

        least = _spent(lower.amount, point, "low_nj")
        is_met = all(value(need) >= 0 for need in upper.caveats.needs)
        most = _spent(upper.amount, point, "high_nj") if is_met and not upper.caveats.gaps else math.inf
        low = 0.0 if self._budget.low is None else float(value(self._budget.low))
        high = math.inf if self._budget.high is None else float(value(self._budget.high))
        if _exceeds(least, high) or _exceeds(low, most):
            return "broken" if is_met else "undecided"
        return "undecided" if _exceeds(most, high) or _exceeds(low, least) else "holds"


def _exceeds(first: float, second: float) -> bool:
    """By more than the error of adding floats."""
    return first > second and not math.isclose(first, second, rel_tol=1e-12)


def _spent(amount: Amount, point: Point, price: str) -> float:
    counts = (
        (max(float(count.evaluate(lambda each: point.get(each, 0))), 0), tally) for count, tally in amount.items()
    )
    return sum((times * float(getattr(tally, price)) for times, tally in counts), 0.0)


def _stretches(verdict_at: Callable[[int], Verdict | None], probes: list[int]) -> Iterator[Stretch]:
    """Wherever two neighbouring probes differ, bisection finds the exact change."""
    seen = {each: verdict_at(each) for each in probes}
    pending = list(pairwise(probes))
    for low, high in pending:
        if seen[low] != seen[high] and high - low > 1:
            middle = (low + high) // 2
            seen[middle] = verdict_at(middle)
            pending += (low, middle), (middle, high)
    for verdict, group in groupby(sorted(seen), key=seen.__getitem__):
        first, *_, last = [*group] * 2
        if verdict:
            yield Stretch(verdict, None if first == probes[0] == 0 else first, None if last == probes[-1] else last)


def _words(stretch: Stretch, name: str, *, opens: bool) -> str:
    verdict, first, last = stretch
    if last is None:
        return f"{verdict} for every {name}" if first is None else f"{verdict} from {name} = {first:,}"
    if first == last or (first is None and last == 0):
        return f"{verdict} for {name} = {last:,}"
    is_from_start = first is None or (first <= 1 and verdict == "holds" and opens)
    return f"{verdict} for {name} ≤ {last:,}" if is_from_start else f"{verdict} for {first:,} ≤ {name} ≤ {last:,}"
