"""The source for a machine with no meter: CPU time, times the model's power."""

from collections.abc import Iterable

import numpy as np

from energy_ls.core.energy import two_digits
from energy_ls.core.errors import EnergyLsError
from energy_ls.measure.meters.trace import EnergyTrace
from energy_ls.models.model import Model


def cpu_time_trace(windows: Iterable[tuple[float, float, float]], model: Model) -> EnergyTrace:
    """Each window is a start, an end and the CPU seconds used in it. Those of different threads may overlap."""
    watts = busy_watts(model)
    starts, ends, seconds = np.array([each for each in windows if each[1] > each[0]], dtype=float).reshape(-1, 3).T
    if not len(starts):
        raise EnergyLsError("the run recorded no CPU time")
    times = np.unique([starts, ends])
    load_changes = np.zeros(len(times))
    np.add.at(load_changes, np.searchsorted(times, starts), seconds / (ends - starts))
    np.add.at(load_changes, np.searchsorted(times, ends), -seconds / (ends - starts))
    used = np.cumsum(np.maximum(np.cumsum(load_changes)[:-1], 0) * np.diff(times))
    return EnergyTrace(times, watts * np.concatenate([[0], used]), "time-derived", cpu_time_label(model))


def busy_watts(model: Model) -> float:
    """The power of one busy thread on the model's device."""
    if "watts" not in model.parameters:
        raise EnergyLsError(
            f"the model {model.name} has no power to multiply CPU time by; use a meter or another model"
        )
    return model.parameters["watts"]


def cpu_time_label(model: Model) -> str:
    return f"CPU time × {two_digits(busy_watts(model))} W ({model.name}), not measured by a meter"
