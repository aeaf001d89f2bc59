"""The totals and sentences that every format of `energy-ls profile report` shares."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from energy_ls.core.energy import format_energy, two_digits
from energy_ls.core.wording import counted
from energy_ls.models.profile import MethodProfile, Profile

TOO_LITTLE_DATA = "the run could not tell this from other code, so the model decided its share"
_POOR_FIT = 0.8
_SHOWN_THREADS = 4
Texts = Mapping[tuple[str, int, str], str]
"""The source of each method as it ran, by its path, line and digest."""


def overview(profile: Profile) -> Iterator[str]:
    """Where the figures come from, where the energy went, and how far to trust them."""
    totals, quality = profile.totals, profile.quality
    cut_short = "" if profile.is_complete else " that was cut short"
    yield f"A run of {two_digits(profile.seconds)} s{cut_short}. Energy: {profile.source}."
    inside = _parts({"in timed library calls": totals.library_nj, "in radio tails": totals.tail_nj})
    yield f"The program's code took ≈ {format_energy(totals.attributed_nj)}{f', of which {inside}' if inside else ''}."
    beside = {"in outliers": totals.outlier_nj, "outside its methods": totals.outside_nj, "idle": totals.idle_nj}
    if parts := _parts(beside):
        yield f"Set aside: {parts}."
    if len(threads := {f"in {name}": nj for name, nj in profile.threads.items() if nj}) > 1:
        yield f"Threads: {_parts(dict(list(threads.items())[:_SHOWN_THREADS]))}."
    windows = counted(quality.windows, "window")
    if quality.r_squared is None or quality.total_error is None:
        yield f"Too little data to check the fit ({windows}); a longer run gives more."
    else:
        fit = f"R² {quality.r_squared:.2f}, total error {100 * quality.total_error:.1f} %, cross-validated on {windows}"
        yield f"Fit: {fit}, {counted(quality.outliers, 'outlier')} left out."
        if quality.r_squared < _POOR_FIT:
            yield "Counts explain little of how windows differ: the work was uniform, or still being compiled."
    if quality.unmetered:
        yield f"{counted(quality.unmetered, 'window')} had no reading, so the fit stands in."


def operation_totals(methods: Sequence[MethodProfile]) -> dict[str, tuple[float, float]]:
    """The count and the energy of each operation."""
    totals: dict[str, tuple[float, float]] = defaultdict(lambda: (0, 0))
    for method in methods:
        for name, each in method.operations.items():
            totals[name] = totals[name][0] + each.count, totals[name][1] + each.nj
    return totals


def _parts(energies: Mapping[str, float]) -> str:
    return ", ".join(f"{format_energy(nj)} {where}" for where, nj in energies.items() if nj > 0)
