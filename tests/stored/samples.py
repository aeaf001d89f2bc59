"""Files as a release wrote them. Never edit or write them again: a new format gets a directory of its own."""

import json
import shutil
from pathlib import Path

SAMPLES = Path(__file__).parent / "format-1"

# The arguments of a command that reads each file, in a copy of the samples.
READERS = {
    "energy-ls.toml": ["check", "project"],
    "models/time-derived.json": ["cost", "project/Sums.java", "--model", "models/time-derived.json"],
    "models/measured.json": ["cost", "project/Sums.java", "--model", "models/measured.json"],
    "models/published.json": ["cost", "project/filter.xc", "--model", "models/published.json"],
    "measurements.json": ["model", "calibrate", "--from", "measurements.json", "--output", "calibrated"],
    "baseline.json": ["check", "project", "--baseline", "baseline.json"],
    "cost.json": ["cost", "project", "--compare", "cost.json"],
    "run/energy-ls-plan.json": ["profile", "report", "project", "--copy", "run"],
    "run/run.recording": ["profile", "report", "project", "--copy", "run"],
    "run/run.readings": ["profile", "report", "project", "--copy", "run"],
}


def copy_samples(directory):
    copy = shutil.copytree(SAMPLES, directory / "samples")
    (copy / ".git").mkdir()
    return copy


def content_of(name):
    return json.loads((SAMPLES / name).read_bytes())


def leaves(value, path=()):
    """Each value that holds no others, with the keys and indices that lead to it."""
    if value and isinstance(value, dict | list | tuple):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*path, key))
    else:
        yield path, value
