"""Discrete distributions of energy, kept small by merging neighbouring values. Merging keeps the mean exact."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from energy_ls.cost.work.exits import Exit, by_exit, landing

Distribution = list[tuple[float, float]]
"""Values in rising order, each with its probability. These add up to less than 1 for one of several ways to end."""

Ends = dict[Exit, Distribution]

CERTAINLY_NOTHING: Distribution = [(0.0, 1.0)]

_POINTS = 64
_NEGLIGIBLE = 1e-13


class Spread(NamedTuple):
    mean_nj: float
    percentiles: dict[int, float]


def _mass(distribution: Distribution) -> float:
    return sum(chance for _, chance in distribution)


def scaled(distribution: Distribution, chance: float) -> Distribution:
    return [(value, own * chance) for value, own in distribution] if chance else []


def mixed(parts: Iterable[Distribution]) -> Distribution:
    return _compacted([point for part in parts for point in part])


def convolved(first: Distribution, second: Distribution) -> Distribution:
    """The sum of two independent amounts."""
    if len(first) * len(second) <= 2 * _POINTS:
        return _compacted([(a + b, p * q) for a, p in first for b, q in second])
    import numpy  # The server must start without it.

    left, right = numpy.array(first), numpy.array(second)
    return _binned(numpy.add.outer(left[:, 0], right[:, 0]).ravel(), numpy.outer(left[:, 1], right[:, 1]).ravel())


def spread_of(distribution: Distribution, percentiles: Iterable[int]) -> Spread:
    whole = _mass(distribution)

    def percentile(percent: int) -> float:
        below = 0.0
        for value, chance in distribution:
            below += chance
            if below >= whole * percent / 100 - 1e-9:
                return value
        return distribution[-1][0]

    mean = sum(value * chance for value, chance in distribution) / whole
    return Spread(mean, {each: percentile(each) for each in percentiles})


def weighted(ends: Ends, chance: float) -> Ends:
    return {end: scaled(each, chance) for end, each in ends.items()}


def joined(ways: Iterable[Ends]) -> Ends:
    return {end: each for end, each in by_exit(ways, mixed).items() if each}


def landed(ends: Ends, *jumps: Exit) -> Ends:
    return joined(landing(ends, *jumps))


def after(first: Distribution, ends: Ends) -> Ends:
    return {end: convolved(first, each) for end, each in ends.items()}


def then(first: Ends, second: Ends) -> Ends:
    return joined([{end: each for end, each in first.items() if end}, after(first.get(None, []), second)])


def repeated(turn: Ends, times: int) -> Ends:
    result: Ends = {None: CERTAINLY_NOTHING}
    while times:
        result = then(result, turn) if times % 2 else result
        turn, times = then(turn, turn) if times > 1 else turn, times // 2
    return result


def _compacted(points: Distribution) -> Distribution:
    chances: dict[float, float] = {}
    for value, chance in points:
        if chance > _NEGLIGIBLE:
            chances[value] = chances.get(value, 0) + chance
    return sorted(chances.items()) if len(chances) <= 2 * _POINTS else _binned(list(chances), list(chances.values()))


def _binned(given: Any, given_chances: Any) -> Distribution:
    """Cells are narrow both in probability and in value, so that neither a peak nor a tail is smeared."""
    import numpy

    values, same = numpy.unique(given, return_inverse=True)
    chances = numpy.bincount(same, given_chances)
    values, chances = values[chances > _NEGLIGIBLE], chances[chances > _NEGLIGIBLE]
    if len(values) > _POINTS:
        along = (values - values[0]) / (values[-1] - values[0]) + (numpy.cumsum(chances) - chances) / chances.sum()
        cells = numpy.unique((along * _POINTS / 2).astype(int), return_inverse=True)[1]
        moments, chances = numpy.bincount(cells, values * chances), numpy.bincount(cells, chances)
        values = moments / chances
    return list(zip(values.tolist(), chances.tolist(), strict=True))
