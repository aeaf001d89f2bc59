"""The cost of loading a texture, from the only measurements of it that are public."""

import numpy as np

from energy_ls.models.model import Price, TextureUpload

SOURCE_KEY = "textures"
SOURCE = (
    "Kim, Kroening and Kwiatkowska, Static Program Analysis for Identifying Energy Bugs in Graphics-Intensive Mobile "
    "Apps, Table I: three LibGDX games with a texture created and disposed on every frame, on a Monsoon meter; "
    "3.85 V assumed"
)

MEASURED = ((2_000, 0.37), (271, 1.54), (2_000, 0.93), (229_000, 9.42), (203_000, 5.58), (141_000, 6.14))
"""File size in bytes and millijoules: the extra charge of a 25 s run, times the voltage, over its frames."""


def fit_texture_upload() -> TextureUpload:
    """A least-squares line, between two lines that enclose all six points."""
    sizes, millijoules = np.array(MEASURED).T
    energies = millijoules * 1e6
    slope, intercept = np.polyfit(sizes, energies, 1)
    is_small = sizes < sizes.mean()
    low, high = (bound((energies - slope * sizes)[is_small]) for bound in (np.min, np.max))
    # Rounding outward keeps the extreme points inside.
    low, high = np.floor(low / 1e4) * 1e4, np.ceil(high / 1e4) * 1e4
    low_slope = np.floor(np.min(((energies - low) / sizes)[~is_small]))
    high_slope = np.ceil(np.max(((energies - high) / sizes)[~is_small]))
    return TextureUpload(
        fixed=Price(float(round(intercept, -4)), float(low), float(high), "published", SOURCE_KEY),
        per_byte=Price(float(round(slope, 1)), float(low_slope), float(high_slope), "published", SOURCE_KEY),
        largest_bytes=int(sizes.max()),
        device="Samsung Galaxy S5",
    )
