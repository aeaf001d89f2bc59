"""Finds what each block costs from the energy of windows in which many blocks ran.

Unlike the cases of a calibration, a run's windows are not made to differ: in a game every frame runs much the same
code. So each cost starts from a guess, and moves as far as the data can move it. First the model's prices are scaled
as a whole, then each operation gets a cost of its own, then each of the costliest blocks.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy.sparse import csr_array

from energy_ls.measure.fitting import FOLDS, Matrix, Vector, huber_weights, robust_deviation
from energy_ls.measure.profiling.activity import summing
from energy_ls.measure.profiling.recording import Integers

Flags = NDArray[np.bool_]

FEWEST_WINDOWS = 12
_MOST_COLUMNS = 200
_REWEIGHTINGS = 6
_BISQUARE = 4.685
_LEAST_DEVIATION = 0.005
_SAME_DIRECTION = 0.999
_LEAST_FACTOR = 0.01
_BLOCK_SPREAD = 0.5
_DECIDED = 0.5
"""A cost is decided by the run if its standard error is less than this share of it."""
_SLIGHT_SHARE = 0.01
"""Of a cost below this share of the run, it is enough to know that it is that small."""


class Guess(NamedTuple):
    """What each column is expected to cost, give or take `doubt`."""

    cost: Vector
    doubt: Vector


@dataclass(frozen=True, slots=True, eq=False)
class Observations:
    """`counts` is windows by blocks, and `others` windows by whatever else uses energy, such as idling."""

    counts: csr_array
    performed: csr_array
    routines: Integers
    prices: Guess
    others: Matrix
    other_costs: Guess
    measured: Vector


@dataclass(frozen=True, slots=True, eq=False)
class Costs:
    """A block costs what its operations do, times its own factor."""

    operations: Vector
    factors: Vector
    others: Vector
    is_decided: Flags

    def of_blocks(self, observations: Observations) -> Vector:
        return np.asarray(observations.performed @ self.operations * self.factors)

    def predict(self, observations: Observations) -> Vector:
        return np.asarray(observations.counts @ self.of_blocks(observations) + observations.others @ self.others)


class Regression(NamedTuple):
    """`held_out` is each window's energy by the folds that left it out; None if there are too few for that."""

    costs: Costs
    outliers: Flags
    held_out: Vector | None


def regress(observations: Observations) -> Regression:
    """A window whose energy is NaN plays no part."""
    known = ~np.isnan(observations.measured)
    if known.sum() < FEWEST_WINDOWS:
        return Regression(_costs(observations, known), np.zeros_like(known), None)
    folds = np.random.default_rng(0).permutation(len(known)) % FOLDS
    held_out = np.zeros(len(known))
    for fold in range(FOLDS):
        held_out[folds == fold] = _costs(observations, known & (folds != fold)).predict(observations)[folds == fold]
    # A fit that has seen a pause can blame it on code that ran only then; one that has not, cannot.
    excess = (observations.measured - held_out) / _spread(held_out, observations.measured[known])
    outliers = known & (excess > _BISQUARE * robust_deviation(excess[known], _LEAST_DEVIATION))
    return Regression(_costs(observations, known & ~outliers), outliers, held_out)


def _costs(observations: Observations, rows: Flags) -> Costs:
    counts, others, measured = (
        observations.counts[np.flatnonzero(rows)],
        observations.others[rows],
        observations.measured[rows],
    )

    def fit(columns: Matrix, guess: Guess, *, rejects: bool = False) -> tuple[Vector, Vector, Vector]:
        both = Guess(*(np.concatenate(pair) for pair in zip(guess, observations.other_costs, strict=True)))
        costs, errors = _robust_fit(np.hstack([columns, others]), measured, both, rejects=rejects)
        return costs[: len(guess.cost)], costs[len(guess.cost) :], errors

    performed, prices = csr_array(counts @ observations.performed), observations.prices
    modelled = performed @ prices.cost
    busy = modelled > 0
    rough = float(np.median(measured[busy] / modelled[busy])) if busy.any() else 1.0
    rough = min(rough, measured.sum() / modelled.sum()) if busy.any() else rough
    scale = fit(modelled[:, None], Guess(np.array([rough]), np.array([rough * 10])))[0][0]
    operations = prices.cost * max(scale, rough * 1e-3)

    groups = _pooled(performed.sum(axis=0) * prices.doubt)
    doubts = summing(groups) @ (prices.doubt / prices.cost) / np.bincount(groups)
    operations *= fit(_grouped(performed, operations, groups), Guess(np.ones(len(doubts)), doubts))[0][groups]
    # An operation that came out as free would leave nothing for a block's factor to scale.
    operations = np.maximum(operations, prices.cost * max(scale, rough * 1e-3) * _LEAST_FACTOR)

    blocks = observations.performed @ operations
    units = _units(counts, observations.routines, blocks)
    groups = _pooled(summing(units) @ (counts.sum(axis=0) * blocks))[units]
    ones = np.ones(groups.max() + 1)
    factors, other_costs, errors = fit(_grouped(counts, blocks, groups), Guess(ones, ones), rejects=True)
    is_decided = (errors[groups] < _DECIDED) & (groups < _MOST_COLUMNS) & (rows.sum() >= FEWEST_WINDOWS / 2)
    # Nothing that runs is free: a block that came out so has had its cost taken by one that runs with it.
    is_decided &= factors[groups] > _LEAST_FACTOR
    factors = np.maximum(factors, _LEAST_FACTOR)
    executed = csr_array(summing(units) @ csr_array(observations.performed * counts.sum(axis=0)[:, None]))
    energies = summing(units) @ (counts.sum(axis=0) * blocks * factors[groups])
    decided = np.flatnonzero((summing(units) @ is_decided > 0) & (energies > 0))
    if len(decided) < 2:
        return Costs(operations, factors[groups], other_costs, is_decided)
    operations = _operations_behind(executed[decided], energies[decided], prices)
    modelled = executed @ operations
    unit_factors = np.divide(energies, modelled, out=np.ones(len(energies)), where=modelled > 0)
    return Costs(operations, unit_factors[units], other_costs, is_decided)


def _operations_behind(executed: csr_array, energies: Vector, prices: Guess) -> Vector:
    """The costs that divide a block's energy among its lines.

    A fit to windows bends operations to match each block exactly. But the same operation costs more in one place
    than in another, so here each block counts as one rough observation, however often it ran.
    """
    costs = prices.cost * np.exp(np.median(np.log(energies / (executed @ prices.cost))))
    variances, moved = np.log1p(prices.doubt / prices.cost) ** 2, np.zeros(len(costs))
    for _ in range(_REWEIGHTINGS):
        parts = executed.toarray() * costs * np.exp(moved)
        shares = parts / parts.sum(axis=1)[:, None]
        misses = np.log(energies / parts.sum(axis=1)) + shares @ moved
        covariance = shares * variances @ shares.T + _BLOCK_SPREAD**2 * np.eye(len(energies))
        moved = (moved + variances * (shares.T @ np.linalg.solve(covariance, misses))) / 2
    return np.asarray(costs * np.exp(moved))


def _grouped(counts: csr_array, costs: Vector, groups: Integers) -> Matrix:
    return np.asarray((csr_array(counts * costs) @ summing(groups).T).toarray())


def _pooled(importance: Vector) -> Integers:
    """A group for each of the most important, and one for all the rest."""
    return np.minimum(np.argsort(np.argsort(-importance, kind="stable")), _MOST_COLUMNS).astype(np.int64)


def _units(counts: csr_array, routines: Integers, costs: Vector) -> Integers:
    """Blocks of one routine that always run in the same proportion, as a loop's body and its test, are one unit."""
    costliest = np.argsort(-(counts.sum(axis=0) * costs), kind="stable")[: 4 * _MOST_COLUMNS]
    columns = counts[:, costliest].toarray()
    columns /= np.maximum(np.linalg.norm(columns, axis=0), 1e-300)
    alike = (columns.T @ columns > _SAME_DIRECTION) & (routines[costliest] == routines[costliest, None])
    units = np.arange(len(routines))
    units[costliest] = costliest[(alike | np.eye(len(costliest), dtype=bool)).argmax(axis=1)]
    return np.unique(units, return_inverse=True)[1].astype(np.int64)


def _robust_fit(columns: Matrix, measured: Vector, guess: Guess, *, rejects: bool) -> tuple[Vector, Vector]:
    """Non-negative and reweighted: by Huber's loss, and at last, if it `rejects`, by Tukey's bisquare.

    Returns the costs, and the standard error of each as a share of it.
    """
    costs, doubt = guess.cost, np.maximum(guess.doubt, 1e-300)
    for turn in range(_REWEIGHTINGS + 2 * rejects):
        predicted = columns @ costs
        spread = _spread(predicted, measured)
        errors = np.abs(measured - predicted) / spread
        deviation = robust_deviation(errors, _LEAST_DEVIATION)
        if turn < _REWEIGHTINGS:
            weights = huber_weights(errors, deviation)
        else:
            weights = np.maximum(1 - (errors / (_BISQUARE * deviation)) ** 2, 0) ** 2
        # A guess can be wrong by a large factor, so the doubt grows with a cost that the data keeps raising.
        doubt = np.maximum(doubt, costs)
        root = np.sqrt(weights) / (spread * deviation)
        scaled = columns * doubt * root[:, None]
        gram = scaled.T @ scaled
        upper = scipy.linalg.cholesky(gram + np.diag(1 + 1e-10 * np.diag(gram)))
        target = scipy.linalg.solve_triangular(upper, scaled.T @ (measured * root) + guess.cost / doubt, trans="T")
        costs = scipy.optimize.nnls(upper, target, maxiter=50 * len(costs))[0] * doubt
    # The guesses must not vouch for themselves, so here any one column is allowed to explain everything.
    whole = measured.sum() / np.maximum(columns.sum(axis=0), 1e-100)
    scaled = columns * whole * root[:, None]
    gram = scaled.T @ scaled
    inverse = scipy.linalg.cho_solve(
        (scipy.linalg.cholesky(gram + np.diag(1 + 1e-10 * np.diag(gram))), False), np.eye(len(costs))
    )
    return costs, np.sqrt(np.diag(inverse)) / np.maximum(costs / whole, _SLIGHT_SHARE)


def _spread(predicted: Vector, measured: Vector) -> Vector:
    """What a window's error is measured against: noise grows with energy, but never vanishes."""
    return predicted + max(float(measured.mean()), 1e-9) / 2
