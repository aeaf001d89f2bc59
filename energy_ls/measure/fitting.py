"""Fits a non-negative cost to each column of a table of counts, robustly, and validates it on unseen rows."""

from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from energy_ls.models.model import Validation

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]

FOLDS = 4
_HUBER = 1.345
_OUTLIER_DEVIATIONS = 5.0
_REWEIGHTINGS = 8
_NORMAL_95 = 1.96
# Far too small to move a cost that the data decides; it shares evenly among columns that are copies of each other.
_RIDGE = 1e-9
# A column is not told apart if the others explain all but this share of it (a variance inflation of 1,000).
_INSEPARABLE_SHARE = 1e-3


@dataclass(frozen=True, slots=True)
class Fit:
    """`low` and `high` are 95 % intervals. `predicted` is each row's value from the folds that left it out."""

    costs: Vector
    low: Vector
    high: Vector
    predicted: Vector
    validation: Validation
    outliers: list[int]
    inseparable: list[list[int]]


def fit_costs(counts: Matrix, measured: Vector) -> Fit:
    """Minimise relative error, as NMAE measures it. Every measurement is positive, and no column is all zero."""
    relative = counts / measured[:, None]
    costs, weights = _robust_costs(relative)
    predicted = np.empty_like(measured)
    fold_of = _folds(len(measured))
    for held_out in (np.flatnonzero(fold_of == fold) for fold in range(FOLDS)):
        predicted[held_out] = counts[held_out] @ _robust_costs(np.delete(relative, held_out, axis=0))[0]
    residuals = 1 - relative @ costs
    gram, norms = _normalised_gram(relative, weights)
    inverse = scipy.linalg.cho_solve((scipy.linalg.cholesky(gram), False), np.eye(len(costs)))
    margin = _NORMAL_95 * _standard_errors(relative / norms, residuals, weights, inverse) / norms
    # No cost can be so high that it alone exceeds the typical row that it occurs in.
    ceiling = np.maximum(costs, [1 / np.median(column[column > 0]) for column in relative.T])
    return Fit(
        costs=costs,
        low=np.maximum(costs - margin, 0),
        high=np.minimum(costs + margin, ceiling),
        predicted=predicted,
        validation=Validation(len(measured), FOLDS, nmae(predicted, measured), correlation(predicted, measured)),
        outliers=np.flatnonzero(np.abs(residuals) > _OUTLIER_DEVIATIONS * robust_deviation(residuals)).tolist(),
        inseparable=_inseparable(inverse),
    )


def robust_costs(counts: Matrix, measured: Vector) -> Vector:
    """The costs alone, without validation."""
    return _robust_costs(counts / measured[:, None])[0]


def nmae(predicted: Vector, measured: Vector) -> float:
    """The normalised mean absolute error of Li and Gallagher: the mean of each row's relative error."""
    return float(np.mean(np.abs(predicted - measured) / measured))


def correlation(first: Vector, second: Vector) -> float:
    """Pearson's r; 0 if either side never varies."""
    return float(np.corrcoef(first, second)[0, 1]) if np.ptp(first) and np.ptp(second) else 0.0


def robust_deviation(residuals: Vector, least: float = 1e-6) -> float:
    """The standard deviation that the median error implies, which outliers do not move."""
    return max(1.4826 * float(np.median(np.abs(residuals))), least)


def huber_weights(errors: Vector, deviation: float) -> Vector:
    return np.minimum(1, _HUBER * deviation / np.maximum(errors, 1e-300))


def _folds(rows: int) -> NDArray[np.int64]:
    """Each four rows in turn are dealt out at random, so that no fold takes a whole run of related cases."""
    dealt = np.tile(np.arange(FOLDS), (rows // FOLDS + 1, 1))
    return np.random.default_rng(0).permuted(dealt, axis=1).ravel()[:rows]


def _robust_costs(relative: Matrix) -> tuple[Vector, Vector]:
    """Non-negative least squares, reweighted by Huber's loss. Returns the costs and each row's weight."""
    # A row measured far too low has huge relative counts, and would bend an unweighted first fit to itself.
    totals = (relative / np.maximum(relative.mean(axis=0), 1e-300)).sum(axis=1)
    weights = np.minimum(1, (3 * np.median(totals) / np.maximum(totals, 1e-300)) ** 2) + 1e-12
    for _ in range(_REWEIGHTINGS):
        gram, norms = _normalised_gram(relative, weights)
        upper = scipy.linalg.cholesky(gram)
        target = scipy.linalg.solve_triangular(upper, weights @ relative / norms, trans="T")
        costs = scipy.optimize.nnls(upper, target, maxiter=30 * len(norms))[0] / norms
        estimates = relative @ costs
        errors = np.abs(1 - estimates)
        huber = huber_weights(errors, robust_deviation(errors))
        weights = huber / np.maximum(estimates / 2, 1) ** 2
    return costs, weights


def _normalised_gram(relative: Matrix, weights: Vector) -> tuple[Matrix, Vector]:
    gram = relative.T @ (relative * weights[:, None])
    norms = np.sqrt(np.diag(gram))
    norms = np.where(norms > 0, norms, 1)
    return gram / np.outer(norms, norms) + _RIDGE * np.eye(len(norms)), norms


def _standard_errors(normalised: Matrix, residuals: Vector, weights: Vector, inverse: Matrix) -> Vector:
    rows, columns = normalised.shape
    variance = np.sum((weights * residuals) ** 2) / max(rows - columns, 1) / np.mean(weights)
    errors: Vector = np.sqrt(variance * np.diag(inverse))
    return errors


def _inseparable(inverse: Matrix) -> list[list[int]]:
    """Groups of columns among which cost can be moved with hardly any change to the fit."""
    inflation = np.diag(inverse)
    doubtful = np.flatnonzero(inflation > 1 / _INSEPARABLE_SHARE)
    partial = np.abs(inverse / np.sqrt(np.outer(inflation, inflation)))[np.ix_(doubtful, doubtful)]
    groups, group_of = scipy.sparse.csgraph.connected_components(partial > 0.3, directed=False)
    return [doubtful[group_of == group].tolist() for group in range(groups)]
