"""Puts a budget and a method's bounds into conditions on its inputs, for the solver to decide."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Literal, NamedTuple

from energy_ls.cost.algebra.conditions import Condition, decided, formulas_in
from energy_ls.cost.algebra.formulas import Formula, Number, Symbol, Term, of, positive
from energy_ls.cost.algebra.intervals import Box
from energy_ls.cost.algebra.prover import Facts, holds
from energy_ls.cost.algebra.solver import ALWAYS, NEVER, Point, all_of, not_negative, opposite, some_of
from energy_ls.cost.algebra.unknowns import Input, Unknown, closed_form, is_input, range_of
from energy_ls.cost.values.methods import values_of
from energy_ls.cost.work.amounts import Amount, recounted
from energy_ls.cost.work.fold import View
from energy_ls.cost.work.summaries import Work, method_work, work_assuming
from energy_ls.ir.expressions import Conditional, Node
from energy_ls.ir.statements import Body, If, Switch
from energy_ls.ir.traversal import walk
from energy_ls.ir.types import LONG
from energy_ls.program.program import Program

Price = Literal["low_nj", "high_nj"]

MAX_CASES = 24

_WIDEST = (-(1 << 63), (1 << 63) - 1)
_LEAST_EXCESS_NJ = Fraction(1, 10**9)


class Limits(NamedTuple):
    """The energy has to reach `low`, and to stay within one of `highs`, if there are any."""

    low: Formula | None
    highs: tuple[Formula, ...]


class Case(NamedTuple):
    """A method's bounds for the inputs that make none of `facts` negative."""

    facts: Facts
    upper: Work
    lower: Work

    @property
    def region(self) -> Condition:
        return all_of(map(not_negative, self.facts))

    @property
    def needs(self) -> list[Formula]:
        return sorted(self.upper.caveats.needs | self.lower.caveats.needs, key=repr)

    @property
    def formulas(self) -> list[Formula]:
        return [*self.facts, *self.upper.amount, *self.lower.amount, *self.needs]

    def outcomes(
        self, limits: Limits, assumed: Collection[Formula], wraps: Condition = NEVER, *, is_in_doubt: bool = False
    ) -> "Outcomes":
        """`assumed` are the needs that the caller answers for. Where a value `wraps`, the bounds say nothing."""
        has_gaps, (low, highs) = bool(self.upper.caveats.gaps), limits
        most, least = _energy(self.upper.amount, "high_nj"), _energy(self.lower.amount, "low_nj")

        def outside(top: Formula, bottom: Formula | None) -> Condition:
            over = all_of(_exceeds(top, high) for high in highs) if highs else NEVER
            return over if low is None or bottom is None else some_of((over, _exceeds(low, bottom)))

        met = all_of((opposite(wraps), *(not_negative(need) for need in self.needs if need not in assumed)))
        return Outcomes(
            broken=all_of((met, outside(least, None if has_gaps else most))),
            exceeded=all_of((met, outside(most, least))),
            unmet=ALWAYS if is_in_doubt and not (has_gaps and highs) else opposite(met),
            unknown=ALWAYS if has_gaps and highs else NEVER,
        )


class Outcomes(NamedTuple):
    """The ways in which a budget can fail to hold, the worst first."""

    broken: Condition
    """Even the bound that favours it is past a limit."""
    exceeded: Condition
    """The other bound is."""
    unmet: Condition
    """The bounds assume something that is not so."""
    unknown: Condition
    """The upper bound leaves something out."""


class Aliases:
    """Gives inputs short stand-ins. An input's text spells out the whole way to it, and an atom's text has a limit."""

    def __init__(self) -> None:
        self._aliases: dict[Symbol, Formula] = {}

    def formula(self, formula: Formula) -> Formula:
        for symbol in sorted(formula.symbols - self._aliases.keys()):
            type_ = symbol.type if isinstance(symbol, Input | Unknown) and range_of(symbol.type) else LONG
            alias = Input(None, len(self._aliases), symbol.name, type_)
            alias.is_natural = symbol.is_natural
            self._aliases[symbol] = of(alias)
        return formula.substitute(self._aliases)

    def case(self, facts: Facts, upper: Work, lower: Work) -> Case:
        return Case(tuple(map(self.formula, facts)), self._work(upper), self._work(lower))

    def _work(self, work: Work) -> Work:
        caveats = replace(work.caveats, needs=set(map(self.formula, sorted(work.caveats.needs, key=repr))))
        return work._replace(amount=recounted(work.amount, self.formula), caveats=caveats)


def general_case(program: Program, body: Body, aliases: Aliases) -> Case:
    upper, lower = (method_work(program, body.method.id, View(upper=side)) for side in (True, False))
    assert upper is not None
    assert lower is not None
    return aliases.case((), upper, lower)


def cases_by_branch(program: Program, body: Body, aliases: Aliases, is_possible: Callable[[Facts], bool]) -> list[Case]:
    """Shares out the inputs by the tests that the method makes of them, so that each case counts only its own way."""
    regions: list[Facts] = [()]
    unwrapped = [each for each in wrapping_values(program, body) if is_possible((-each - 1,))]
    for test in _input_tests(program, body):
        for formula in formulas_in(test):
            finer = [part for facts in regions for part in _divided(facts, test, formula, is_possible)]
            regions = finer if len(finer) <= MAX_CASES else regions
    general = general_case(program, body, aliases)
    if regions == [()]:
        return [general]
    cases = []
    for facts in regions:
        upper, lower = (work_assuming(program, body, View(upper=side), facts) for side in (True, False))
        cases.append(aliases.case((*facts, *unwrapped), upper, lower))
    # Where a value wraps round, a test of it does not go the way that its formula says.
    for at, value in enumerate(unwrapped):
        cases.append(general._replace(facts=tuple(map(aliases.formula, (*unwrapped[:at], -value - 1)))))
    return cases


def wrapping_values(program: Program, body: Body) -> list[Formula]:
    """What the method works out from its inputs and takes not to be negative, as `n - 1` for an unsigned `n`."""
    values = map(closed_form, values_of(program, body.method.id).unsigned)
    return list(dict.fromkeys(each for each in values if each.symbols and all(map(is_input, each.symbols))))


def type_ranges(formulas: Iterable[Formula]) -> Box:
    return {symbol: _type_range(symbol) for symbol in sorted({each for one in formulas for each in one.symbols})}


def spent(amount: Amount, point: Point, price: Price) -> float:
    counts = ((max(count.evaluate(lambda each: point.get(each, 0)), 0), tally) for count, tally in amount.items())
    return sum((float(times) * float(getattr(tally, price)) for times, tally in counts), 0.0)


def _type_range(symbol: Symbol) -> tuple[int, int]:
    low, high = (isinstance(symbol, Input) and range_of(symbol.type)) or _WIDEST
    return max(low, 0) if symbol.is_natural else low, high


def _energy(amount: Amount, price: Price) -> Formula:
    """Prices are cut to twelve digits, which takes out the noise of adding floats."""
    return _sum((positive(count), Fraction(f"{getattr(tally, price):.12g}")) for count, tally in amount.items())


def _exceeds(first: Formula, second: Formula) -> Condition:
    return not_negative(_sum(((first, 1), (second, -1), (Formula({(): 1}), -_LEAST_EXCESS_NJ))))


def _sum(parts: Iterable[tuple[Formula, Number]]) -> Formula:
    """With no limit on its terms, since a bound has many counts."""
    terms: dict[Term, Number] = {}
    for formula, times in parts:
        for term, factor in formula.terms.items():
            terms[term] = terms.get(term, 0) + factor * times
    return Formula({term: factor for term, factor in terms.items() if factor}, limit=math.inf)


def _input_tests(program: Program, body: Body) -> Iterator[Condition]:
    values = values_of(program, body.method.id)
    for node in walk(body.root):
        tested: Sequence[Node] = node.cases if isinstance(node, Switch) else ()
        for each in (node.condition,) if isinstance(node, If | Conditional) else tested:
            if test := values.condition(each):
                yield test


def _divided(facts: Facts, test: Condition, formula: Formula, is_possible: Callable[[Facts], bool]) -> list[Facts]:
    """By the sign of one of a test's formulas, unless the facts decide the test."""
    is_about_inputs = formula.symbols and formula.is_integer and all(map(is_input, formula.symbols))
    if not is_about_inputs or decided(test, lambda each: holds(each, facts)) is not None:
        return [facts]
    signs: list[Facts] = [(formula,), (-formula - 1,)]
    if _is_equated(test, formula):
        signs[:1] = (formula, -formula), (formula - 1,)
    return [finer for sign in signs if is_possible(finer := (*facts, *sign))]


def _is_equated(test: Condition | None, formula: Formula) -> bool:
    return test is not None and (test[:2] == ("==", formula) or any(_is_equated(part, formula) for part in test.parts))
