"""The profile file: what each method, block and line cost in one run."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from energy_ls.core.stored import Signed, parse_stored
from energy_ls.models.model import Basis

PROFILE_FORMAT = 1
PROFILE_DIRECTORY = ".energy-ls"
PROFILE_FILE = f"{PROFILE_DIRECTORY}/profile.json"
"""Relative to the directory that was profiled, as are the paths in it."""
FEWEST_SAMPLES = 5
"""A figure from fewer has too little data."""

_POOR_FIT = 0.8


@dataclass(frozen=True, slots=True)
class LineProfile:
    """`nj` includes `library_nj`, spent inside timed library calls, and `tail_nj`, the radio tails that they left.

    With `too_little_data`, the run could not tell this line from others, and the model decided its share;
    or it has too few `samples`. Sampling counts nothing, so here and elsewhere its counts are None.
    """

    line: int
    count: int | None
    nj: float
    library_nj: float = 0.0
    tail_nj: float = 0.0
    too_little_data: bool = False
    samples: int | None = None


@dataclass(frozen=True, slots=True)
class BlockProfile:
    line: int
    end_line: int
    count: int
    nj: float
    too_little_data: bool = False


@dataclass(frozen=True, slots=True)
class OperationProfile:
    count: float | None
    nj: float


@dataclass(frozen=True, slots=True)
class BranchProfile:
    """An `if` or a loop while one screen showed. `number` counts those of its method in the order of the source.

    `taken` is how often the condition held, or the turns of the loop.
    """

    screen: str
    number: int
    reached: int
    taken: int


@dataclass(frozen=True, slots=True)
class MethodProfile:
    """`nj` is the method's own, with its lambdas and library calls but without the project's other methods."""

    path: str
    name: str
    signature: str
    line: int
    digest: str
    calls: int | None
    nj: float
    lines: Sequence[LineProfile]
    blocks: Sequence[BlockProfile]
    operations: Mapping[str, OperationProfile]
    samples: int | None = None
    branches: Sequence[BranchProfile] = ()

    @property
    def too_little_data(self) -> bool:
        if self.samples is not None:
            return self.samples < FEWEST_SAMPLES
        return sum(each.nj for each in self.lines if each.too_little_data) > self.nj / 2


@dataclass(frozen=True, slots=True)
class Totals:
    """Where the run's energy went. `outside_nj` was used by the program's threads outside its own methods.

    `others_nj` is the build's and, under a meter, that of other processes. Only sampling tells it apart.
    """

    code_nj: float
    library_nj: float
    tail_nj: float
    outlier_nj: Signed
    outside_nj: float
    idle_nj: float
    others_nj: float = 0.0

    @property
    def attributed_nj(self) -> float:
        return self.code_nj + self.library_nj + self.tail_nj


@dataclass(frozen=True, slots=True)
class Quality:
    """Both figures are cross-validated, leave the outliers out, and are None if there were too few windows.

    `unmetered` windows had no reading, so that the fit stands in for one.
    """

    windows: int
    outliers: int
    unmetered: int
    r_squared: Signed | None
    total_error: float | None

    @property
    def is_poor(self) -> bool:
        return self.r_squared is not None and self.r_squared < _POOR_FIT


@dataclass(frozen=True, slots=True)
class JvmProfile:
    name: str
    is_program: bool
    cpu_seconds: float
    project_cpu_seconds: float


@dataclass(frozen=True, slots=True)
class Sampling:
    """`samples` and `cpu_seconds` are those in the project's code, and `period` is in seconds."""

    samples: int
    period: float
    cpu_seconds: float
    jvms: Sequence[JvmProfile]
    doubts: Sequence[str]


@dataclass(frozen=True, slots=True)
class ScreenProfile:
    """What a screen's frames took in all, over the `seconds` that it showed. `frames` is None if none were counted."""

    name: str
    frames: int | None
    seconds: float
    cpu_seconds: float
    nj: float
    samples: int | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Profile:
    """`source` says where the energy comes from, and belongs beside every figure. `started` is in epoch seconds."""

    format: int
    basis: Basis
    source: str
    model: str
    started: float
    seconds: float
    is_complete: bool
    threads: Mapping[str, float]
    totals: Totals
    quality: Quality
    methods: Sequence[MethodProfile]
    screens: Sequence[ScreenProfile] = ()
    sampling: Sampling | None = None

    @property
    def how(self) -> str:
        """For a place with no room for `source`."""
        if self.sampling:
            return "measured, shared by samples" if self.basis == "measured" else "from sampled CPU time"
        return "measured" if self.basis == "measured" else "from CPU time"


def text_digest(text: bytes) -> str:
    """The same while a method keeps its lines, whatever its line ends and indentation."""
    return hashlib.sha256(b"\n".join(line.strip() for line in text.splitlines())).hexdigest()[:16]


def profile_file(profile: Profile) -> str:
    return json.dumps(asdict(profile), separators=(",", ":")) + "\n"


def parse_profile(text: bytes, name: str) -> Profile:
    return parse_stored(text, name, "a profile", PROFILE_FORMAT, Profile)
