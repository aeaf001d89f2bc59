"""`energy-ls profile report` for a terminal, and the rankings and sentences that its other formats share."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from posixpath import join
from typing import NamedTuple

from energy_ls.core.energy import format_energy, two_digits
from energy_ls.core.lines import LineIndex
from energy_ls.core.wording import counted, percent, shortened
from energy_ls.models.profile import MethodProfile, Profile
from energy_ls.report.terminal import printable
from energy_ls.workspace.disk import relative

VIEWS = ("method", "block", "line", "operation")
TOO_LITTLE_DATA = "the run could not tell this from other code, so the model decided its share"

_LONGEST_CODE = 60
_POOR_FIT = 0.8
_SHOWN_THREADS = 4

Texts = Mapping[tuple[str, int, str], str]
"""The source of each method as it ran, by its path, line and digest."""


class Entry(NamedTuple):
    nj: float
    executions: float
    place: str
    what: str
    too_little_data: bool = False


def profile_as_text(profile: Profile, tree: str, texts: Texts, views: Sequence[str], top: int) -> str:
    lines, is_marked = list(overview(profile)), False
    for view in views:
        entries = sorted((each for each in _entries(profile, tree, texts, view) if each.nj), key=lambda each: -each.nj)
        shown = entries[:top]
        is_marked = is_marked or any(each.too_little_data for each in shown)
        more = f", the costliest {top} of {len(entries):,}" if len(entries) > top else ""
        lines += ["", f"By {view} ({profile.how}){more}", *_table(shown, profile.totals.attributed_nj)]
    return "\n".join(map(printable, [*lines, "", f"? {TOO_LITTLE_DATA}"] if is_marked else lines))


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


def _parts(energies: Mapping[str, float]) -> str:
    return ", ".join(f"{format_energy(nj)} {where}" for where, nj in energies.items() if nj > 0)


def _entries(profile: Profile, tree: str, texts: Texts, view: str) -> Iterator[Entry]:
    if view == "operation":
        yield from (Entry(nj, count, "", name) for name, (count, nj) in operation_totals(profile.methods).items())
        return
    for method in profile.methods:
        path = relative(join(tree, method.path))
        if view == "method":
            name = method.name + method.signature
            yield Entry(method.nj, method.calls, f"{path}:{method.line}", name, method.too_little_data)
        for block in method.blocks if view == "block" else ():
            span = f"{block.line}-{block.end_line}" if block.end_line > block.line else block.line
            yield Entry(block.nj, block.count, f"{path}:{span}", method.name, block.too_little_data)
        source = LineIndex(texts[method.path, method.line, method.digest].encode())
        for line in method.lines if view == "line" else ():
            code = shortened(" ".join(source.line_bytes(line.line - method.line).decode().split()), _LONGEST_CODE)
            yield Entry(line.nj, line.count, f"{path}:{line.line}", code, line.too_little_data)


def operation_totals(methods: Sequence[MethodProfile]) -> dict[str, tuple[float, float]]:
    """The count and the energy of each operation."""
    totals: dict[str, tuple[float, float]] = defaultdict(lambda: (0, 0))
    for method in methods:
        for name, each in method.operations.items():
            totals[name] = totals[name][0] + each.count, totals[name][1] + each.nj
    return totals


def _table(entries: Sequence[Entry], whole: float) -> Iterator[str]:
    counts = [f"{each.executions:,.0f}×" if each.executions else "" for each in entries]
    count_width = max(map(len, counts), default=0)
    place_width = max((len(each.place) + 2 for each in entries if each.place), default=0)
    for each, count in zip(entries, counts, strict=True):
        figures = f"{format_energy(each.nj):>8} {percent(each.nj, whole):>5} {'?' if each.too_little_data else ' '}"
        yield f" {figures} {count:>{count_width}}  {each.place:<{place_width}}{each.what}"
