"""How many steps a quantity can take before it is used up. Loops and recursions share this."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from energy_ls.cost.algebra.formulas import ZERO, Applied, Formula, Number, Symbol, apply, floor, positive
from energy_ls.cost.algebra.prover import Facts, holds, numeric_bound
from energy_ls.cost.algebra.unknowns import Unknown

Step = Callable[[Formula], Formula | None]
"""Gives the value that a formula has after one step, if that is known."""


class Countdown(NamedTuple):
    """`size` is at least `smallest` before each step. A step takes `minus` off it, or divides it by `over`."""

    size: Formula
    smallest: Number = 1
    minus: Number = 0
    over: int = 0

    def steps(self, size: Formula) -> Formula:
        if self.over:
            return apply("digits", (size / self.smallest,), self.over)
        return positive(floor((size + (self.minus - self.smallest)) / self.minus))


def fastest_countdown(guard: Formula, step: Step, facts: Facts) -> Countdown | None:
    """The least that each step does to a guard, which is not negative before any step."""
    following = step(guard)
    if following is None:
        return None
    taken = guard - following
    if taken.value is not None:
        return Countdown(guard + 1, minus=taken.value) if taken.value > 0 else None
    for smallest in _thresholds(guard):
        for over in _divisors(following):
            if holds(guard + smallest - (following + smallest) * over, facts):
                return Countdown(guard + smallest, smallest, over=over)
    least = numeric_bound(taken, facts, upper=False)
    if least is not None and least > 0:
        return Countdown(guard + 1, minus=-(-least // 1) if taken.is_integer else least)
    return Countdown(guard + 1, minus=1) if holds(taken - 1, facts) else None


def slowest_countdown(guard: Formula, step: Step, facts: Facts) -> Countdown | None:
    """The most that a step can do to a guard."""
    following = step(guard)
    if following is None:
        return None
    most = numeric_bound(guard - following, facts, upper=True)
    most = 1 if most is None and holds(following - guard + 1, facts) else most
    if most is not None:
        return Countdown(guard + 1, minus=most) if most > 0 else None
    for smallest in sorted({*_thresholds(guard), 2}):
        for over in reversed(_divisors(following)):
            if holds((following + smallest) * over - guard - smallest + (over - 1), facts):
                return Countdown(guard + smallest, smallest, over=over)
    return None


def growth_factor(value: Formula, following: Formula, facts: Facts) -> tuple[int, int] | None:
    """A factor and a shift, such that each step multiplies `value + shift`, at least 1, by that factor or more."""
    atom = value.atom
    own = following.slope(atom) if atom else None
    for shift in (0, 1):
        for factor in dict.fromkeys((int(own) if own and own >= 2 else 2, 2)):
            if holds(value + (shift - 1), facts) and holds(following + shift - (value + shift) * factor, facts):
                return factor, shift
    return None


def square_root_guard(guard: Formula, symbol: Symbol) -> Formula | None:
    """`n - i*i >= 0` means that `i` is at most the root of `n`."""
    square = Formula({(symbol, symbol): 1})
    rest = guard + square
    if guard.terms.get((symbol, symbol)) != -1 or symbol in rest.symbols:
        return None
    return floor(apply("power", (rest,), Fraction(1, 2))) - Formula({(symbol,): 1})


def is_degenerate(hypotheses: Facts) -> bool:
    """`x >= 0` with `x <= 0` would give a true bound that is of no use."""
    return any(
        (value := (first + second).value) is not None and value <= 0 for first, second in combinations(hypotheses, 2)
    )


def _thresholds(guard: Formula) -> Iterator[int]:
    """Measuring from zero, where that works, gives the tighter logarithm."""
    if guard.offset < -1:
        yield int(-guard.offset)
    yield 1


def _divisors(formula: Formula) -> list[int]:
    """The numbers that it divides by, largest first."""
    found, pending, seen = {2}, [formula], set[str]()
    while pending and len(seen) < 40:
        current = pending.pop()
        found.update(factor.denominator for factor in current.terms.values())
        for atom in sorted(current.atoms - seen):
            seen.add(atom)
            if isinstance(atom, Applied):
                pending += atom.arguments
            elif isinstance(atom, Unknown):
                pending += atom.merge.values[atom] if atom.merge else [limit.formula for limit in atom.highs]
    return sorted(found - {1}, reverse=True)[-3:] if formula != ZERO else [2]
