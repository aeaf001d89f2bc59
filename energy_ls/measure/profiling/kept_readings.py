"""RAPL can be read only while a program runs, so its readings are kept beside the recording for later reports."""

import json
from pathlib import Path

import numpy as np

from energy_ls.core.errors import EnergyLsError
from energy_ls.measure.meters.trace import EnergyTrace

_FORMAT = 1
_SUFFIX = ".readings"


def keep_readings(trace: EnergyTrace, recording: Path) -> None:
    content = {"format": _FORMAT, "label": trace.label, "times": trace.times.tolist(), "joules": trace.joules.tolist()}
    recording.with_suffix(_SUFFIX).write_text(json.dumps(content))


def kept_readings(recording: Path) -> EnergyTrace | None:
    file = recording.with_suffix(_SUFFIX)
    if not file.exists():
        return None
    try:
        content = json.loads(file.read_bytes())
        if content["format"] == _FORMAT:
            times, joules = np.array([content["times"], content["joules"]], dtype=float)
            return EnergyTrace(times, joules, "measured", str(content["label"]))
    except (ValueError, LookupError, TypeError):
        pass
    raise EnergyLsError(f"{file}: not readings of format {_FORMAT}; report with --cpu-time, or run again")
