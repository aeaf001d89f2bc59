"""Closed forms of a count summed over the turns of a loop."""

from fractions import Fraction
from functools import cache
from math import comb

from energy_ls.cost.algebra.formulas import (
    ONE,
    ZERO,
    Applied,
    Atom,
    Formula,
    Number,
    Symbol,
    Term,
    apply,
    clamped,
    of,
    positive,
    product,
    total,
)
from energy_ls.cost.algebra.notation import rounding_slack
from energy_ls.cost.algebra.prover import Facts, Keep, bound, holds
from energy_ls.cost.algebra.unknowns import is_input

_MAX_EXACT_DEGREE = 4


def summed(
    count: Formula, counter: Symbol, turns: Formula, facts: Facts, outer: frozenset[Symbol], *, upper: bool
) -> Formula | None:
    """A bound on the sum of `count` for `counter` from 0 up to `turns - 1`. It is exact for plain nests.

    The result is in terms of inputs, the `outer` counters and the symbols of `turns`.
    """
    if counter not in count.symbols:
        return count * turns
    raw = clamped(turns.atom) or turns
    inside = (*facts, raw - 1 - of(counter))
    parts, is_exact = [], True
    is_small = max(map(len, count.terms)) <= _MAX_EXACT_DEGREE

    def keep(symbol: Symbol) -> bool:
        return is_input(symbol) or symbol in outer or symbol in turns.symbols

    for term, factor in count.terms.items():
        found = _Sum(counter, turns, raw, inside, keep, upper == (factor > 0)).of_term(term) if is_small else None
        if found is None:
            extreme = bound(count, inside, keep, upper=upper)
            return (None if upper else ZERO) if extreme is None else positive(extreme) * turns
        parts.append(found[0] * factor)
        is_exact = is_exact and found[1]
    return total(parts) if is_exact or upper else positive(total(parts))


class _Sum:
    """`raw` is `turns` before it was kept from being negative, so the two agree whenever the loop runs."""

    def __init__(self, counter: Symbol, turns: Formula, raw: Formula, facts: Facts, keep: Keep, upper: bool) -> None:
        self._counter, self._turns, self._raw, self._facts, self._upper = counter, turns, raw, facts, upper
        self._keep = keep
        self._is_exact = True

    def of_term(self, term: Term) -> tuple[Formula, bool] | None:
        varying = [atom for atom in term if self._counter in atom.symbols]
        steady = product(of(atom) for atom in term if atom not in varying)
        found = self._geometric(varying) or self._ramp(varying) or self._polynomial(varying)
        if found is None or not (self._is_exact or steady.is_natural or holds(steady, self._facts)):
            return None
        return found * steady, self._is_exact

    def _geometric(self, atoms: list[Atom]) -> Formula | None:
        ratio: Number = 1
        for atom in atoms:
            if not isinstance(atom, Applied) or atom.function != "exp" or atom.arguments[0].atom != self._counter:
                return None
            ratio *= atom.base
        return (apply("exp", (self._turns,), ratio) - 1) / (ratio - 1) if ratio > 1 else None

    def _ramp(self, atoms: list[Atom]) -> Formula | None:
        """A power of `max(b ± counter, 0)` that starts, or ends, at the foot of the ramp."""
        inner = clamped(atoms[0]) if len(set(atoms)) == 1 else None
        slope = self._slope(inner) if inner is not None and inner.is_integer else None
        if inner is None or slope not in (1, -1):
            return None
        first = inner - of(self._counter) * slope
        last = first + (self._raw - 1) * slope
        foot, top = (first, last) if slope > 0 else (last, first)
        # Where the loop does not run, the top is below the foot, and so not above zero either.
        if foot.value is None or foot.value > 1:
            return None
        return _power_sum(len(atoms), positive(top) + 1)

    def _polynomial(self, atoms: list[Atom]) -> Formula | None:
        factors = [self._linear(atom) for atom in atoms]
        known = [each for each in factors if each is not None]
        if len(known) < len(factors):
            return None
        return total(
            Formula({tuple(atom for atom in term if atom != self._counter): factor})
            * _power_sum(term.count(self._counter), self._turns)
            for term, factor in product(known).terms.items()
        )

    def _linear(self, atom: Atom) -> Formula | None:
        """A bound on an atom that is a polynomial in the counter, and is not negative on any turn."""
        counter = of(self._counter)
        if not isinstance(atom, Applied):
            return counter
        inner = clamped(atom) or of(atom)
        if (rounded := self._unrounded(inner)) is None:
            return self._extreme(atom)
        self._is_exact = self._is_exact and rounded == inner
        slope = self._slope(rounded)
        if slope is None:
            return rounded if holds(rounded, self._facts) else self._extreme(atom)
        first = rounded - counter * slope
        foot = first if slope >= 0 else first + (self._raw - 1) * slope
        if not holds(foot, self._facts):
            self._is_exact = False
            if not self._upper:
                return ZERO
        return positive(foot) + (counter * slope if slope >= 0 else (self._turns - 1 - counter) * -slope)

    def _unrounded(self, formula: Formula) -> Formula | None:
        """The formula as a polynomial in the counter, erring to our side."""
        parts = []
        for term, factor in formula.terms.items():
            nested = [atom for atom in term if isinstance(atom, Applied) and self._counter in atom.symbols]
            if not nested:
                parts.append(Formula({term: factor}))
                continue
            if len(term) > 1 or nested[0].function not in ("floor", "truncate"):
                return None
            inner, is_up = nested[0].arguments[0], self._upper == (factor > 0)
            is_floor = nested[0].function == "floor" or holds(inner, self._facts)
            slack = rounding_slack(inner) * (-1 if not is_up else 0 if is_floor else 1)
            if (deeper := self._unrounded((inner + slack) * factor)) is None:
                return None
            parts.append(deeper)
        return total(parts)

    def _slope(self, formula: Formula) -> Number | None:
        slope = formula.slope(self._counter)
        is_linear = slope is not None and self._counter not in (formula - of(self._counter) * slope).symbols
        return slope if is_linear else None

    def _extreme(self, atom: Atom) -> Formula | None:
        self._is_exact = False
        found = bound(of(atom), self._facts, self._keep, upper=self._upper)
        return None if found is None or not atom.is_natural else positive(found)


def _power_sum(power: int, count: Formula) -> Formula:
    """The sum of `k ** power` for `k` from 0 up to `count - 1`."""
    result = ZERO
    for coefficient in _faulhaber(power):
        result = (result + ONE * coefficient) * count
    return result


@cache
def _faulhaber(power: int) -> list[Fraction]:
    """The coefficients, from that of the highest power down to that of the first."""
    return [comb(power + 1, index) * _bernoulli(index) / (power + 1) for index in range(power + 1)]


@cache
def _bernoulli(index: int) -> Fraction:
    earlier = sum((comb(index + 1, each) * _bernoulli(each) for each in range(index)), Fraction(0))
    return -earlier / (index + 1) if index else Fraction(1)
