"""The energy that a radio goes on using after a call, given to the call that it followed."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from energy_ls.measure.fitting import Vector
from energy_ls.measure.profiling.activity import Activity
from energy_ls.measure.profiling.plan import FIRST_SITE, TIMINGS_PER_WINDOW, Plan
from energy_ls.measure.profiling.recording import Recording

Tail = Sequence[tuple[float, float]]
"""The states that follow a transfer, each as its seconds and watts."""

RADIOS: dict[str, Tail] = {"wifi": [(0.25, 0.403)], "3g": [(4, 1.30), (10, 0.30)], "lte": [(10, 1.06)]}
"""From the device profiles of AT&T's Video Optimizer."""


def tail_energy(recording: Recording, plan: Plan, activity: Activity, tail: Tail, bounds: Vector) -> csr_array:
    """Nanojoules by site, between each two `bounds`. The next transfer cuts a tail short, and starts its own."""
    ends = np.cumsum([0, *(seconds for seconds, _ in tail)])
    spent = np.cumsum([0, *(seconds * watts * 1e9 for seconds, watts in tail)])
    rows, sites, energies = list[int](), list[int](), list[float]()
    transfers = sorted(_transfers(recording, plan, activity))
    quiet_from, cause = -np.inf, 0
    for start, end, site in [*transfers, (bounds[-1], bounds[-1], 0)]:
        if cause and start > quiet_from:
            stop = min(start, quiet_from + ends[-1])
            first = max(int(np.searchsorted(bounds, quiet_from, "right")) - 1, 0)
            edges = bounds[first : np.searchsorted(bounds, stop) + 1]
            parts = np.diff(np.interp(np.clip(edges, quiet_from, stop) - quiet_from, ends, spent))
            rows += range(first, first + len(parts))
            sites += [cause] * len(parts)
            energies += parts.tolist()
        if end >= quiet_from:
            quiet_from, cause = end, site
    return csr_array((energies, (rows, sites)), shape=(len(bounds) - 1, activity.cpu.shape[1]), dtype=float)


def _transfers(recording: Recording, plan: Plan, activity: Activity) -> list[tuple[float, float, int]]:
    column_of = {block: column for column, block in enumerate(activity.blocks)}
    found, exhausted = [], _exhausted(recording)
    for number, site in enumerate(plan.sites, FIRST_SITE):
        if site.kind != "radio" or (site.routine, site.block) not in column_of:
            continue
        pieces = recording.pieces[recording.pieces[:, 2] == number]
        found += [(start / 1e9, end / 1e9, number) for start, end in pieces[:, 3:5].tolist()]
        # A thread that had used up its timings still counted the call, which places it to within a window. A path
        # is counted when it ends, which for a timed call can be in the next window.
        counted = activity.windows[activity.counts[:, [column_of[site.routine, site.block]]].nonzero()[0]]
        untimed = recording.window_ends[np.setdiff1d(counted, [*pieces[:, 0], *(pieces[:, 0] + 1)])]
        found += [(end / 1e9, end / 1e9, number) for end in np.intersect1d(untimed, exhausted).tolist()]
    return found


def _exhausted(recording: Recording) -> Vector:
    """The ends of the windows in which a thread may have run out of timings."""
    pieces = np.bincount(recording.pieces[:, 0], minlength=len(recording.window_ends))
    return recording.window_ends[pieces >= TIMINGS_PER_WINDOW].astype(float)
