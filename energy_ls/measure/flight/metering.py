"""Turns CPU time into energy: by the model's power, or by what a meter read at the time."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import scipy  # Loads each of its slow parts at first use, and a run without a meter fits nothing.

from energy_ls.core.errors import EnergyLsError
from energy_ls.measure.fitting import FOLDS, Vector
from energy_ls.measure.flight.sampled_run import SampledRun, Samples, Spans
from energy_ls.measure.meters.cpu_time import busy_watts, cpu_time_label
from energy_ls.measure.meters.trace import EnergyTrace
from energy_ls.measure.profiling.regression import Flags
from energy_ls.models.model import Basis, Model
from energy_ls.models.profile import Quality

_SHORTEST_WINDOW = 0.2
_READINGS_IN_A_WINDOW = 2
_MOST_WINDOWS = 5000
_FIT_TO_KNOW_IDLE = 0.5
_WATCHED = 0.9


@dataclass(frozen=True, slots=True, eq=False)
class Metering:
    """For each window between `bounds`: the energy of a CPU second, all CPU time, and the energy fitted (or NaN)."""

    basis: Basis
    source: str
    bounds: Vector
    rates: Vector
    cpu_seconds: Vector
    measured: Vector
    quality: Quality
    idle_nj: float = 0.0

    def nanojoules_of(self, spans: Spans) -> float:
        """Each span pays the mean rate of the windows that it lies in, so the parts add up to what was read."""
        starts, ends = _clipped(spans, self.bounds)
        paid = np.concatenate([[0], np.cumsum(self.rates * np.diff(self.bounds))])
        means = (np.interp(ends, self.bounds, paid) - np.interp(starts, self.bounds, paid)) / (ends - starts)
        return float(means @ np.array(spans.seconds))


def spans_of(samples: Iterable[Samples]) -> Spans:
    """A sample stands for the CPU time that leads up to it."""
    spans = Spans()
    for each in samples:
        for time, seconds in zip(each.times, each.seconds, strict=True):
            spans.add(time - seconds, time, seconds)
    return spans


def metering(run: SampledRun, model: Model, meter: EnergyTrace | None) -> Metering:
    length = max(_SHORTEST_WINDOW, _READINGS_IN_A_WINDOW * meter.resolution if meter else 0)
    bounds = np.linspace(0, run.seconds, int(np.clip(run.seconds // length, 1, _MOST_WINDOWS)) + 1)
    cpu = sum((_spread(each, bounds) for each in (run.outside, run.build)), _spread(spans_of(run.samples), bounds))
    if meter is None:
        rates = np.full(len(cpu), busy_watts(model) * 1e9)
        quality = Quality(len(cpu), 0, 0, None, None)
        return Metering("time-derived", cpu_time_label(model), bounds, rates, cpu, cpu * rates, quality)
    # A meter also reads the processes that were not recorded.
    return _from_meter(run, meter, bounds, np.max([cpu, *(_spread(each, bounds) for each in run.machines)], axis=0))


def _from_meter(run: SampledRun, meter: EnergyTrace, bounds: Vector, cpu: Vector) -> Metering:
    """Fits idle power and the power of a busy processor. What a window used beyond idling is shared by CPU time."""
    measured = meter.nanojoules_in(run.started + bounds[:-1], run.started + bounds[1:])
    is_read = ~np.isnan(measured)
    if not (measured[is_read].sum() > 0 and cpu[is_read].sum() > 0):
        raise EnergyLsError(f"{meter.label} has no energy for the time of the run")
    terms, is_watched = np.column_stack([np.diff(bounds), cpu]), _watched(run, bounds)
    is_fitted = is_read & is_watched if cpu[is_read & is_watched].any() else is_read
    r_squared, total_error = _validation(terms[is_fitted], measured[is_fitted])
    if r_squared is not None and r_squared >= _FIT_TO_KNOW_IDLE:
        costs = scipy.optimize.nnls(terms[is_fitted], measured[is_fitted])[0]
    else:
        costs = np.array([0, measured[is_fitted].sum() / cpu[is_fitted].sum()])
    energy = np.where(is_read, np.maximum(measured, 0), terms @ costs)
    active = np.maximum(energy - terms[:, 0] * costs[0], 0)
    if costs[1] > 0:  # Where no JVM watched the machine, only the meter tells how busy the build was.
        cpu = np.where(is_fitted, cpu, np.maximum(cpu, active / costs[1]))
    active *= cpu > 0
    rates = np.divide(active, cpu, out=np.zeros(len(cpu)), where=cpu > 0)
    quality = Quality(len(cpu), 0, int((~is_read).sum()), r_squared, total_error)
    cases, idle = np.where(is_fitted, measured, np.nan), float((energy - active).sum())
    return Metering(meter.basis, meter.label, bounds, rates, cpu, cases, quality, idle)


def _watched(run: SampledRun, bounds: Vector) -> Flags:
    """The windows in which a JVM was reading the machine's load. Between the forks of a build none is."""
    lives = Spans()
    for each in (each for each in run.machines if each.starts):
        lives.add(each.starts[0], each.ends[-1], each.ends[-1] - each.starts[0])
    return _spread(lives, bounds) > _WATCHED * np.diff(bounds)


def _validation(terms: Vector, measured: Vector) -> tuple[float | None, float | None]:
    """R² and the total error, of each window against a fit that left it out."""
    if len(measured) < 2 * FOLDS:
        return None, None
    folds, predicted = np.arange(len(measured)) % FOLDS, np.zeros(len(measured))
    for fold in range(FOLDS):
        predicted[folds == fold] = (
            terms[folds == fold] @ scipy.optimize.nnls(terms[folds != fold], measured[folds != fold])[0]
        )
    errors = measured - predicted
    # Readings that differ only by rounding say nothing about CPU time.
    varies = measured.std() > 1e-3 * measured.mean()
    return 1 - float(np.mean(errors**2) / measured.var()) if varies else 0.0, abs(float(errors.sum() / measured.sum()))


def _spread(spans: Spans, bounds: Vector) -> Vector:
    """The CPU time in each window, if that of a span is even over it."""
    starts, ends = _clipped(spans, bounds)
    loads = np.array(spans.seconds) / (ends - starts)
    times, steps = np.concatenate([[0], starts, ends]), np.concatenate([[0], loads, -loads])
    order = np.argsort(times, kind="stable")
    used = np.concatenate([[0], np.cumsum(np.cumsum(steps[order])[:-1] * np.diff(times[order]))])
    return np.asarray(np.maximum(np.diff(np.interp(bounds, times[order], used)), 0))


def _clipped(spans: Spans, bounds: Vector) -> tuple[Vector, Vector]:
    starts = np.clip(spans.starts, 0, bounds[-1] - 1e-4)
    return starts, np.clip(spans.ends, starts + 1e-4, bounds[-1])
