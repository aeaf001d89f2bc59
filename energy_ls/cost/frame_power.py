"""What a cost comes to in code that runs on every frame."""

from energy_ls.core.energy import format_power, milliwatts_of, two_digits
from energy_ls.cost.estimates import Estimate
from energy_ls.games.frames import frame_chain
from energy_ls.ir.declarations import MethodId
from energy_ls.models.model import Model
from energy_ls.program.program import Program

_LEAST_PERCENT = 0.01


def is_frame_code(program: Program, method_id: MethodId) -> bool:
    return frame_chain(program, method_id) is not None


def power_words(program: Program, estimate: Estimate, nanojoules_per_frame: float) -> str:
    """Where a part is left out, a small figure must not read as next to nothing."""
    fps = program.settings.java.fps
    words = f"{format_power(nanojoules_per_frame, fps)} at {fps:g} fps"
    percent = battery_percent(estimate.model, nanojoules_per_frame, fps)
    if percent is not None and (percent >= _LEAST_PERCENT or not estimate.is_partial):
        words += f", {battery_words(percent)}"
    return f"{words}, for the known part" if estimate.is_partial else words


def battery_percent(model: Model, nanojoules_per_frame: float, fps: float) -> float | None:
    """In an hour. None for a device without a battery."""
    return 100 * milliwatts_of(nanojoules_per_frame, fps) / model.battery_mwh if model.battery_mwh else None


def battery_words(percent: float) -> str:
    figure = two_digits(percent) if percent >= _LEAST_PERCENT else f"under {_LEAST_PERCENT}"
    return f"{figure} % of the battery an hour"
