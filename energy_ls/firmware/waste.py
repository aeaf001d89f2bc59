"""The power that a finding on firmware would save."""

from energy_ls.core.energy import Energy, two_digits
from energy_ls.core.findings import Waste
from energy_ls.core.platforms import Platform
from energy_ls.models.xcore import Power, chip_of
from energy_ls.program.program import Program
from energy_ls.program.xc_target import clock_mhz

_NJ_A_SECOND_PER_MW = 1e6


def issuing_waste(program: Program, path: str, *, is_fast_mode: bool = False) -> Waste | None:
    """Of a thread that issues when it could be paused, in a pipeline with room for it. None if power is flat."""
    model, mhz = program.model(Platform.XCORE), clock_mhz(program, path)
    chip = chip_of(model)
    if chip is None:
        return None
    issuing = chip.tile_power(mhz, 0, fast_waiting=1) if is_fast_mode else chip.tile_power(mhz, 1)
    power = issuing - chip.idle_power(mhz)
    if power.mw <= 0:
        return None
    when = "waits" if is_fast_mode else "spins"
    words = f"≈ {two_digits(power.mw)} mW for as long as the thread {when} ({model.name} at {mhz:g} MHz)"
    return waste_of(power, words)


def waste_of(power: Power, words: str) -> Waste:
    return Waste(Energy(power.mw, power.low_mw, power.high_mw) * _NJ_A_SECOND_PER_MW, "second", words)
