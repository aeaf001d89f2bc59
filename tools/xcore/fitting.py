"""Fits the instructions of each operation. Unlike a fit to joules, it knows the least that some of them take."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import least_squares

from energy_ls.measure.fitting import FOLDS, Fit, Matrix, Vector, correlation, nmae
from energy_ls.models.model import Validation

# Operations that always occur together can trade cost freely. Without these floors a fit makes some of them free,
# which suits whole programs and misleads on a single statement.
_ONE_INSTRUCTION = ("multiply.", "divide.", "arithmetic.", "array.write", "loop.turn", "switch", "copy")
_OFTEN_OPTIMISED_AWAY = (
    *("add.", "bitwise.", "shift.", "compare.", "negate", "not", "branch", "call.direct", "function.entry"),
    *("array.read", "pointer.", "field.", "static."),
)
_ONLY_UNOPTIMISED = ("local.", "parameter", "jump", "address")
_HUBER_SCALE = 0.1


def fit_instructions(names: Sequence[str], counts: Matrix, executed: Vector, level: int) -> Fit:
    """Minimises relative error. `low` and `high` are the extremes over the folds."""
    floors = np.array([_floor(name, level) for name in names])
    relative = counts / executed[:, None]
    costs = _solve(relative, floors)
    predicted, fits = np.empty_like(executed), [costs]
    for held_out in np.array_split(np.random.default_rng(0).permutation(len(executed)), FOLDS):
        fits.append(_solve(np.delete(relative, held_out, axis=0), floors))
        predicted[held_out] = counts[held_out] @ fits[-1]
    validation = Validation(len(executed), FOLDS, nmae(predicted, executed), correlation(predicted, executed))
    return Fit(costs, np.min(fits, axis=0), np.max(fits, axis=0), predicted, validation, [], [])


def _floor(name: str, level: int) -> float:
    if name == "compare.zero":
        return 0
    if name.startswith(_ONE_INSTRUCTION):
        return 1
    if name.startswith(_OFTEN_OPTIMISED_AWAY) and name != "branch.else":
        return 0.5 if level else 1
    return 1 if level == 0 and name.startswith(_ONLY_UNOPTIMISED) else 0


def _solve(relative: Matrix, floors: Vector) -> Vector:
    options = {"bounds": (floors, np.inf), "loss": "huber", "f_scale": _HUBER_SCALE}
    return least_squares(lambda costs: relative @ costs - 1, floors + 0.5, lambda _: relative, **options).x
