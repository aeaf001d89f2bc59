"""Amounts of work: so many times this, plus so many times that."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import NamedTuple

from energy_ls.cost.algebra.formulas import ONE, Formula


class Tally(NamedTuple):
    """Work that is done together, at the model's usual, low and high prices. `parts` says what it is made of."""

    nj: float
    low_nj: float
    high_nj: float
    parts: Mapping[Hashable, float]

    def plus(self, other: "Tally") -> "Tally":
        larger, smaller = (self, other) if len(self.parts) > len(other.parts) else (other, self)
        parts = dict(larger.parts)
        for part, count in smaller.parts.items():
            parts[part] = parts.get(part, 0) + count
        return Tally(self.nj + other.nj, self.low_nj + other.low_nj, self.high_nj + other.high_nj, parts)

    def times(self, factor: float) -> "Tally":
        parts = {part: count * factor for part, count in self.parts.items()}
        return Tally(self.nj * factor, self.low_nj * factor, self.high_nj * factor, parts)


Amount = Mapping[Formula, Tally]
"""How often each tally is spent. No count is ever negative, so each can be bounded on its own."""

NOTHING: Amount = {}


def is_fixed(amount: Amount) -> bool:
    """Whether it is the same for all inputs."""
    return not any(count.symbols for count in amount)


def added(first: Amount, second: Amount) -> Amount:
    if not first or not second:
        return first or second
    result = dict(first)
    for count, tally in second.items():
        result[count] = before.plus(tally) if (before := result.get(count)) else tally
    return result


def either(first: Amount, second: Amount, *, upper: bool) -> Amount:
    """A bound on both. The costlier way at the usual prices need not be the costlier at the high ones."""
    if first is second:
        return first
    pick = max if upper else min
    result = {**first, **second} if upper else {}
    for count, one in first.items():
        if other := second.get(count):
            own, others = (one.nj, len(one.parts)), (other.nj, len(other.parts))
            chosen = one if pick(own, others) is own else other
            result[count] = Tally(
                chosen.nj, pick(one.low_nj, other.low_nj), pick(one.high_nj, other.high_nj), chosen.parts
            )
    return result


def any_of(amounts: Iterable[Amount], *, upper: bool) -> Amount:
    result: Amount | None = None
    for amount in amounts:
        result = amount if result is None else either(result, amount, upper=upper)
    return result or NOTHING


def recounted(amount: Amount, new_count: Callable[[Formula], Formula]) -> Amount:
    """Numbers go into the tallies, so that like counts meet."""
    result: dict[Formula, Tally] = {}
    for old, tally in amount.items():
        count = new_count(old)
        if not count.terms:
            continue
        if len(count.terms) == 1:
            ((term, factor),) = count.terms.items()
            if factor != 1:
                count, tally = (
                    Formula({term: 1 if factor > 0 else -1}) if term else ONE,
                    tally.times(abs(float(factor))),
                )
        result[count] = before.plus(tally) if (before := result.get(count)) else tally
    return result


def repeated(amount: Amount, times: Formula) -> Amount:
    return recounted(amount, lambda count: count * times)
