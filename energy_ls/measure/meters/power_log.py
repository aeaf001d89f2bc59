"""Reads a meter's log of any kind, and puts it on the run's clock."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from energy_ls.core.errors import EnergyLsError
from energy_ls.measure.meters.log_clock import WallClock
from energy_ls.measure.meters.log_options import LogOptions
from energy_ls.measure.meters.perfetto.energy import read_perfetto
from energy_ls.measure.meters.perfetto.packets import is_perfetto
from energy_ls.measure.meters.powermetrics import is_powermetrics, read_powermetrics
from energy_ls.measure.meters.table_log import read_table_log
from energy_ls.measure.meters.trace import EnergyTrace

_EARLIEST_EPOCH_SECONDS = 1e9
_LATEST_EPOCH_SECONDS = 1e11
_ABSURD_WATTS = 1e9
_HEAD_BYTES = 1 << 16


def read_power_log(
    path: Path, options: LogOptions | None = None, run: tuple[float, float] | None = None
) -> EnergyTrace:
    """A table, a Perfetto trace or the output of powermetrics.

    Given the start and end of a `run`, the log is put on its clock, and refused if it misses the run altogether.
    """
    options = options or LogOptions()
    try:
        trace = _read(path, options, run[0] if run else None)
    except OSError as error:
        raise EnergyLsError(f"{path}: cannot be read: {error.strerror}") from error
    if trace.end > _LATEST_EPOCH_SECONDS:
        raise EnergyLsError(f"{path}: its times lie thousands of years ahead, so their unit is wrong")
    if (np.diff(trace.joules) > _ABSURD_WATTS * np.diff(trace.times)).any():
        raise EnergyLsError(f"{path}: shows more than a gigawatt, so a reading or its unit is wrong")
    shift = options.offset + _origin(path, trace, options.start, run)
    gaps = [(start + shift, end + shift) for start, end in trace.gaps]
    aligned = replace(trace, times=trace.times + shift, gaps=gaps)
    if run and (aligned.end <= run[0] or aligned.start >= run[1]):
        raise EnergyLsError(
            f"{path}: the log misses the run: it starts {aligned.start - run[0]:+,.0f} s from it and lasts "
            f"{aligned.end - aligned.start:,.0f} s; if the meter's clock or time zone differs, use --log-offset"
            + "".join(f"; {warning}" for warning in trace.warnings)
        )
    return aligned


def _read(path: Path, options: LogOptions, near: float | None) -> EnergyTrace:
    # A pipe can be read only once, so it is taken for a table.
    if path.is_file():
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        if not head:
            raise EnergyLsError(f"{path}: is empty; a meter may write its file only when it is stopped")
        if is_perfetto(path, head):
            return read_perfetto(path, options, near)
        if is_powermetrics(head):
            return read_powermetrics(path, head, options.column)
    return read_table_log(path, options, near)


def _origin(path: Path, trace: EnergyTrace, start: str | None, run: tuple[float, float] | None) -> float:
    """What to add to the log's own times."""
    is_absolute = trace.start >= _EARLIEST_EPOCH_SECONDS
    if start is None:
        if run and not is_absolute:
            raise EnergyLsError(
                f"{path}: the log counts time from its own start; say when that was with --log-start, "
                'as "2024-01-31 13:05:00", or as "run" if both began together'
            )
        return 0.0
    if start == "run":
        return run[0] - trace.start if run else 0.0
    try:
        began = (
            float(start) if start.replace(".", "", 1).isdecimal() else WallClock(run[0] if run else None).seconds(start)
        )
    except ValueError as error:
        raise EnergyLsError(f"--log-start: {error}") from error
    return began - trace.start
