"""What a calibration observed. Models are made from this file alone, so anyone can make them again."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import cattrs

from energy_ls.core.stored import parse_stored

MEASUREMENTS_FORMAT = 1


@dataclass(frozen=True, slots=True)
class Observation:
    """One run of a case: its operations, its CPU time under each compiler and, with a meter, its energy."""

    name: str
    ns: Mapping[str, float]
    counts: Mapping[str, float]
    nj: float | None = None
    windows: Sequence[tuple[float, float, int]] = field(default_factory=list)
    """When it ran for a meter, in seconds since the epoch, and how many runs each time."""


@dataclass(frozen=True, slots=True)
class Measurements:
    """`programs` are whole programs that no fit may see."""

    format: int
    processor: str
    virtual_machine: str
    timing: str
    coremark_score: float | None = None
    coremark_flags: str | None = None
    libgdx: str | None = None
    meter: str | None = None
    cases: Sequence[Observation] = field(default_factory=list)
    programs: Sequence[Observation] = field(default_factory=list)


def measurements_file(measurements: object) -> str:
    """JSON with one case to a line."""
    content = cattrs.Converter(omit_if_default=True).unstructure(measurements)
    return "{\n" + ",\n".join(f'"{key}": {_lines(value)}' for key, value in content.items()) + "\n}\n"


def read_measurements(path: Path) -> Measurements:
    return parse_stored(path.read_bytes(), path, "a measurements file", MEASUREMENTS_FORMAT, Measurements)


def _lines(value: object) -> str:
    if not isinstance(value, list | tuple):
        return json.dumps(value)
    return "[\n" + ",\n".join(json.dumps(each, separators=(",", ":")) for each in value) + "\n]"
