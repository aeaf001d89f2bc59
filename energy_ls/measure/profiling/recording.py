"""Reads what `Probe.java` wrote, a line at a time, up to the last whole window."""

import codecs
from array import array
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from energy_ls.core.errors import EnergyLsError
from energy_ls.core.stored import version_fault
from energy_ls.measure.profiling.plan import FIRST_SITE, Plan

RECORDING_SUFFIX = ".recording"
RECORDING_FORMAT = 1

_MAGIC = b"energy-ls-recording"
_LATEST_START_MILLISECONDS = 10**13

Integers = NDArray[np.int64]


@dataclass(frozen=True, slots=True, eq=False)
class Recording:
    """Times are nanoseconds since `started`, which is in seconds since the epoch.

    A row of `paths` is a window, a thread, a routine, a path and its count. A row of `pieces` is a window, a thread,
    the site that the thread was in, when it entered and left, and its CPU time there, which is negative if unknown.
    """

    started: float
    window_ends: Integers
    thread_names: dict[int, str]
    paths: Integers
    pieces: Integers
    is_complete: bool = True

    @property
    def seconds(self) -> float:
        return float(self.window_ends[-1]) / 1e9


def read_recording(file: Path, plan: Plan) -> Recording:
    ends, names, is_complete = array("q"), dict[int, str](), False
    tables = {b"P": _Table(3), b"C": _Table(4)}
    with file.open("rb") as lines:
        header = lines.readline(200).removeprefix(codecs.BOM_UTF8).split()
        if len(header) < 2 or header[0] != _MAGIC or not header[1].isdigit():
            raise EnergyLsError(f"{file}: not a recording")
        if fault := version_fault(int(header[1]), RECORDING_FORMAT):
            raise EnergyLsError(f"{file}: {fault}")
        if len(header) != 4 or not header[3].isdigit() or int(header[3]) > _LATEST_START_MILLISECONDS:
            raise EnergyLsError(f"{file}:1: the recording is damaged")
        if header[2] != plan.id.encode():
            raise EnergyLsError(f"{file} was recorded by another instrumented copy; build and run this one")
        for number, line in enumerate(lines, 2):
            if not line.endswith(b"\n"):
                break
            kind, *fields = line.split() or [b""]
            try:
                if kind in tables:
                    tables[kind].add(len(ends), fields)
                elif kind == b"W":
                    ends.append(int(fields[0]))
                elif kind == b"T":
                    names[int(fields[0])] = b" ".join(fields[1:]).decode(errors="replace")
                elif kind == b"E":
                    is_complete = True
                elif kind:
                    raise ValueError(kind)
            except (ValueError, IndexError, OverflowError) as error:
                raise EnergyLsError(f"{file}:{number}: the recording is damaged") from error
    paths, pieces = (each.rows(len(ends)) for each in tables.values())
    if not len(paths):
        raise EnergyLsError(f"{file}: the run ended before any of its code was recorded")
    recording = Recording(int(header[3]) / 1e3, np.array(ends), names, paths, pieces, is_complete)
    if not _fits(recording, plan):
        raise EnergyLsError(f"{file}: the recording is damaged")
    return recording


def newest_recording(copy: Path) -> Path:
    found = list(copy.glob(f"*{RECORDING_SUFFIX}"))
    if not found:
        raise EnergyLsError(f"no recording in {copy}: build and run that copy first, or give --recording")
    return max(found, key=lambda each: each.stat().st_mtime)


class _Table:
    def __init__(self, width: int) -> None:
        self._width = width
        self._values, self._lines = array("q"), array("q")

    def add(self, window: int, fields: list[bytes]) -> None:
        rows, extra = divmod(len(fields) - 1, self._width)
        if extra:
            raise ValueError(fields)
        self._lines.extend((window, int(fields[0]), rows))
        self._values.extend(map(int, fields[1:]))

    def rows(self, windows: int) -> Integers:
        lines = np.array(self._lines, dtype=np.int64).reshape(-1, 3)
        values = np.array(self._values, dtype=np.int64).reshape(-1, self._width)
        rows: Integers = np.hstack([np.repeat(lines[:, :2], lines[:, 2], axis=0), values])
        return rows[rows[:, 0] < windows]


def _fits(recording: Recording, plan: Plan) -> bool:
    sizes, paths, pieces = np.array([each.size for each in plan.routines]), recording.paths, recording.pieces
    return bool(
        len(pieces)
        and paths.min() >= 0
        and pieces[:, :5].min() >= 0
        and paths[:, 2].max() < len(sizes)
        and np.all(paths[:, 3] < sizes[paths[:, 2]])
        and pieces[:, 2].max() < FIRST_SITE + len(plan.sites)
        and {*np.unique(paths[:, 1]), *np.unique(pieces[:, 1])} <= recording.thread_names.keys()
        and np.all(np.diff(recording.window_ends, prepend=0) >= 0)
    )
