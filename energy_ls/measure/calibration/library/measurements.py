"""What was observed of the libraries. `tools/library_prices` writes it, and the table is made from it alone."""

import gzip
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import cattrs

from energy_ls.core.errors import EnergyLsError
from energy_ls.core.stored import parse_stored
from energy_ls.models.library_table import Part

LIBRARY_FORMAT = 1
SCENES_FILE, CODE_FILE = "library-scenes.json", "library-code.json.gz"


@dataclass(frozen=True, slots=True)
class Scene:
    """One run of it. Times are on the scale of the execution cases: the first decile and the median of its slices."""

    part: Part
    counts: Mapping[str, float]
    ns: float
    median_ns: float
    gl_calls: float = 0
    shaders: float = 0


@dataclass(frozen=True, slots=True)
class Scenes:
    """`speeds` are the reference programs' times among the execution cases, over their times in each run here.

    Nine in ten of the programs agree with their run's speed to within the factors `low` and `high`.
    """

    format: int
    libraries: Sequence[str]
    timing: str
    speeds: Sequence[float]
    low: float
    high: float
    scenes: Sequence[Scene]
    frames: Sequence[Scene]
    """Whole frames that no fit may see."""


@dataclass(frozen=True, slots=True)
class MethodCode:
    """The operations on a method's usual path. `longest` is its dearest path over that one, if none has a loop."""

    counts: Mapping[str, float]
    longest: float | None = None


@dataclass(frozen=True, slots=True)
class Code:
    """`same_as` leads from an interface's method, or an override, to the timed method that stands for it."""

    format: int
    methods: Mapping[str, MethodCode]
    same_as: Mapping[str, str] = field(default_factory=dict)


def read_scenes(directory: Path) -> Scenes:
    file = directory / SCENES_FILE
    return parse_stored(file.read_bytes(), file, "a file of timed scenes", LIBRARY_FORMAT, Scenes)


def read_code(directory: Path) -> Code:
    file = directory / CODE_FILE
    try:
        text = gzip.decompress(file.read_bytes())
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise EnergyLsError(f"{file}: cannot be unpacked: {error}") from error
    return parse_stored(text, file, "a file of code's counts", LIBRARY_FORMAT, Code)


def code_file(code: Code) -> bytes:
    content = cattrs.Converter(omit_if_default=True).unstructure(code)
    return gzip.compress(json.dumps(content, separators=(",", ":"), sort_keys=True).encode(), mtime=0)
