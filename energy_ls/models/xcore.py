"""The power of an xCORE (`Chip`), and the energy and time of one thread's instructions (`Tile`).

    chip = chip_of(model)
    chip.tile_power(500, threads=1.2)                          a tile, with 1.2 threads issuing on average
    chip.tile_power(500, 0) - chip.tile_power(100, 0)          what a slower clock saves, with its range
    chip.issuing(2e6)                                          what 2 million instructions a second add
    chip.switch_power(500)                                     what a chip draws besides its tiles

`Tile` is ENTRA's equation, over the `parameters` of a model:

    E = Pb·N_idle·T + Σt Σi (M_t·P_i·O + Pb)·N_i,t·T

A thread issues at most once in `pipeline_depth` cycles, so a tile with fewer threads idles in between. These energies
are those at `reference_mhz`, whatever the clock.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from energy_ls.core.errors import EnergyLsError
from energy_ls.models.model import Model, OperatingPoint

TIMER_MHZ = 100
"""Timers tick at this rate whatever the tile's clock."""
TICK = 1e-6 / TIMER_MHZ
"""In seconds."""

_USUAL_THREADS = 8
_REQUIRED = ("base_power_mw", "reference_mhz", "pipeline_depth")


@dataclass(frozen=True, slots=True)
class Power:
    """An estimate, and how far each of a model's extremes lies from it. So sums and differences keep true ranges."""

    mw: float = 0.0
    offsets: tuple[float, ...] = ()

    @property
    def low_mw(self) -> float:
        return self.mw + min((0, *self.offsets))

    @property
    def high_mw(self) -> float:
        return self.mw + max((0, *self.offsets))

    def __add__(self, other: "Power") -> "Power":
        return Power(self.mw + other.mw, tuple(map(sum, zip_longest(self.offsets, other.offsets, fillvalue=0))))

    def __sub__(self, other: "Power") -> "Power":
        return self + other * -1

    def __mul__(self, times: float) -> "Power":
        return Power(self.mw * times, tuple(each * times for each in self.offsets))


class Chip(NamedTuple):
    """A nanojoule a cycle is a milliwatt a megahertz, so every term is held as a `Power`.

    The terms are `static_mw` and `clock_nj` for a tile, `issue_nj` for an instruction, `fast_wait_nj` for a slot of a
    thread that waits in fast mode, `switch_nj` for a cycle of the switch, and `rest_mw` for a chip's other parts.
    A `point` is the chip's operating point, by default the fastest: all tiles of a chip share one voltage.
    """

    terms: Mapping[str, Power]
    operating_points: Sequence[OperatingPoint]
    """Slowest first. Empty if no voltage is known."""
    clock_mhz: float
    """The clock that the model's figures were taken at."""
    pipeline_depth: int
    threads: int

    def tile_power(
        self, mhz: float, threads: float, *, fast_waiting: float = 0, point: OperatingPoint | None = None
    ) -> Power:
        """A tile with so many threads issuing, on average, and so many more waiting in fast mode."""
        each = self.thread_mips(mhz, threads + fast_waiting)
        fast = self.terms.get("fast_wait_nj", self.terms["issue_nj"]) * (each * fast_waiting * self._scale(point) ** 2)
        return self.idle_power(mhz, point) + self.issuing(each * threads * 1e6, point) + fast

    def idle_power(self, mhz: float, point: OperatingPoint | None = None) -> Power:
        """A tile whose threads all wait."""
        return self._static("static_mw", point) + self.terms["clock_nj"] * (mhz * self._scale(point) ** 2)

    def issuing(self, instructions_per_second: float, point: OperatingPoint | None = None) -> Power:
        """What instructions add to an idle tile."""
        return self.terms["issue_nj"] * (instructions_per_second * 1e-6 * self._scale(point) ** 2)

    def switch_power(self, mhz: float, point: OperatingPoint | None = None) -> Power | None:
        """The switch and the rest of a chip, or None if the model has no figure for them."""
        if "switch_nj" not in self.terms:
            return None
        return self._static("rest_mw", point) + self.terms["switch_nj"] * (mhz * self._scale(point) ** 2)

    def thread_mips(self, mhz: float, threads: float) -> float:
        """Millions of instructions a second for each of so many threads that issue."""
        return mhz / max(self.pipeline_depth, threads)

    def point_for(self, mhz: float) -> OperatingPoint | None:
        """The lowest voltage that is known to bear the fastest clock on a chip."""
        return next((point for point in self.operating_points if point.mhz >= mhz), None)

    def _static(self, name: str, point: OperatingPoint | None) -> Power:
        return self.terms.get(name, Power()) * self._scale(point)

    def _scale(self, point: OperatingPoint | None) -> float:
        """Static power is taken to go with the voltage, and dynamic power with its square."""
        return point.volts / self.operating_points[-1].volts if point else 1


class Tile(NamedTuple):
    """A turn is the cycles from one instruction of a thread to its next."""

    parameters: Mapping[str, float]

    def cycles_per_turn(self, threads: int) -> float:
        return max(self.parameters["pipeline_depth"], threads)

    def nj_per_turn(self, threads: int, operation: str = "") -> float:
        """One thread's instruction, and its share of the cycles in which no thread issues."""
        given = self.parameters
        base, own = given["base_power_mw"], given.get(f"power_mw.{operation}", given.get("power_mw", 0))
        idle_cycles = self.cycles_per_turn(threads) / threads - 1
        active = given.get(f"thread_scale.{threads}", 1) * own * given.get("overhead", 1) + base
        return (base * idle_cycles + active) / given["reference_mhz"]

    def turns(self, operation: str) -> float | None:
        """The fitted instructions of an operation, and the turns that a division stalls for."""
        instructions = self.parameters.get(f"instructions.{operation}")
        return None if instructions is None else instructions + self.parameters.get(f"stalls.{operation}", 0)


def tile_of(model: Model) -> Tile | None:
    """None for a model that prices operations in some other way."""
    if not all(name in model.parameters for name in _REQUIRED):
        return None
    if not all(model.parameters[name] > 0 for name in _REQUIRED):
        raise EnergyLsError(f"model {model.name}: {', '.join(_REQUIRED)} must be above 0")
    return Tile(model.parameters)


def chip_of(model: Model) -> Chip | None:
    """A model with no `power` has only ENTRA's parameters, by which all of a tile's power goes with its clock."""
    if tile_of(model) is None:
        return None
    given, power = model.parameters, model.power
    mhz = given["reference_mhz"]
    terms = {
        "clock_nj": Power(given["base_power_mw"] / mhz),
        "issue_nj": Power(given.get("power_mw", 0) * given.get("overhead", 1) / mhz),
    }
    for name, term in power.terms.items() if power else ():
        extremes = [each.get(name, term.value) for each in power.extremes] if power else []
        terms[name] = Power(term.value, tuple(each - term.value for each in extremes or (term.low, term.high)))
    points = sorted(power.operating_points if power else (), key=lambda point: point.mhz)
    return Chip(terms, points, mhz, int(given["pipeline_depth"]), int(given.get("threads", _USUAL_THREADS)))
