"""Prices operations from the scenes that do them."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares, nnls

from energy_ls.measure.calibration.library.measurements import Scene, Scenes
from energy_ls.measure.fitting import Matrix, Vector
from energy_ls.models.library_table import Part

# Too weak to move a price that the scenes decide; it shares evenly among operations that always occur together.
_RIDGE = 0.01
_CHEAPEST = "add.int"


class Timed(NamedTuple):
    """`low` and `high` are factors. The GL calls and shaders are those that the stub counted."""

    part: Part
    ns: float
    low: float
    high: float
    gl_calls: float
    shaders: float


def fit_scenes(scenes: Scenes, known_ns: Mapping[str, float]) -> dict[str, Timed]:
    """Scenes in a row with the same first operation are fitted together, and price those that have no price yet."""
    timed: dict[str, Timed] = {}
    for _, run in groupby(scenes.scenes, key=lambda each: next(iter(each.counts))):
        group = list(run)
        names = list(dict.fromkeys(name for each in group for name in each.counts))
        new = [name for name in names if name not in timed and name not in known_ns]
        counts = np.array([[each.counts.get(name, 0) for name in new] for each in group])
        earlier = {name: _figures(timed[name]) if name in timed else (known_ns.get(name, 0), 0, 0) for name in names}
        spent = np.array(
            [sum(np.multiply(earlier[name], times) for name, times in each.counts.items()) for each in group]
        )
        ns = np.maximum(_times(counts, spent[:, 0], np.array([each.ns for each in group])), known_ns[_CHEAPEST])
        low, high = _spread(group, spent[:, 0] + counts @ ns)
        gl_calls = _shares(counts, np.array([each.gl_calls for each in group]) - spent[:, 1])
        shaders = _shares(counts, np.array([each.shaders for each in group]) - spent[:, 2])
        for at, name in enumerate(new):
            timed[name] = Timed(group[0].part, ns[at], low * scenes.low, high * scenes.high, gl_calls[at], shaders[at])
    return timed


def _figures(timed: Timed) -> tuple[float, float, float]:
    return timed.ns, timed.gl_calls, timed.shaders


def _times(counts: Matrix, spent: Vector, measured: Vector) -> Vector:
    """Least squares on the logarithms, so that twice too much is as wrong as half."""
    measured = np.maximum(measured, 1.02 * spent + 0.1)
    even = np.log([np.median((measured - spent)[each > 0] / each[each > 0]) / counts.shape[1] for each in counts.T])
    if counts.shape[0] == 1:
        return np.asarray(np.exp(even))

    def errors(logarithms: Vector) -> Vector:
        return np.concatenate(
            [np.log((spent + counts @ np.exp(logarithms) + 1e-9) / measured), _RIDGE * (logarithms - even)]
        )

    return np.asarray(np.exp(least_squares(errors, even).x))


def _spread(group: Sequence[Scene], predicted: Vector) -> tuple[float, float]:
    """From the first deciles of the quickest scenes to the medians of the slowest."""
    low = np.quantile([each.ns for each in group] / predicted, 0.05)
    high = np.quantile([each.median_ns for each in group] / predicted, 0.95)
    return min(float(low), 1), max(float(high), 1)


def _shares(counts: Matrix, totals: Vector) -> Vector:
    if not totals.any():
        return np.zeros(counts.shape[1])
    ridged = np.vstack([counts, _RIDGE * np.eye(counts.shape[1])])
    return np.asarray(nnls(ridged, np.pad(totals, (0, counts.shape[1])))[0].round(1))
