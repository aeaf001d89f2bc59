"""ENTRA's equation for an xCORE tile, over the `parameters` of a model.

    E = Pb·N_idle·T + Σt Σi (M_t·P_i·O + Pb)·N_i,t·T

A thread issues at most once in `pipeline_depth` cycles, so a tile with fewer threads idles in between. Powers are
given at `reference_mhz` and taken to be proportional to the clock, so the clock changes time and power, not energy.
"""

from collections.abc import Mapping
from typing import NamedTuple

from energy_ls.core.errors import EnergyLsError
from energy_ls.models.model import Model

_REQUIRED = ("base_power_mw", "reference_mhz", "pipeline_depth")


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
