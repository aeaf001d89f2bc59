"""What a finding saves at least, as far as that can be told without rehearsing the game."""

from energy_ls.core.energy import Energy, format_energy, format_power
from energy_ls.core.findings import Waste
from energy_ls.program.program import Program


def least_waste(program: Program, energy: Energy, basis: str) -> Waste | None:
    """In a frame. None if the model has no price for it."""
    if not energy.nj:
        return None
    return Waste(energy, "frame", f"at least {frame_words(program, energy)} ({basis})", is_least=True)


def frame_words(program: Program, energy: Energy) -> str:
    fps = program.settings.java.fps
    return f"≈ {format_energy(energy.nj)} a frame, {format_power(energy.nj, fps)} at {fps:g} fps"
