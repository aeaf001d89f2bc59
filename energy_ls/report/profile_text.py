"""`energy-ls profile report` for a terminal."""

from collections.abc import Iterator, Sequence
from posixpath import join
from typing import NamedTuple

from energy_ls.core.energy import format_energy
from energy_ls.core.lines import LineIndex
from energy_ls.core.wording import percent, shortened
from energy_ls.models.profile import Profile
from energy_ls.report.frames_profiled import ProfiledFrame
from energy_ls.report.profile_report import Texts, how_often, operation_totals, overview, screen_frames, too_little_data
from energy_ls.report.terminal import printable
from energy_ls.workspace.disk import relative

VIEWS = ("method", "block", "line", "operation", "thread")

_LONGEST_CODE = 60


class Entry(NamedTuple):
    nj: float
    how_often: str
    place: str
    what: str
    too_little_data: bool = False


def profile_text(
    profile: Profile, tree: str, texts: Texts, views: Sequence[str], top: int, predicted: Sequence[ProfiledFrame] = ()
) -> str:
    lines, is_marked = list(overview(profile)), False
    if frames := list(screen_frames(profile, predicted)):
        lines += ["", f"By screen ({profile.how})", *(f"  {each}" for each in frames)]
    for view in views:
        entries = sorted((each for each in _entries(profile, tree, texts, view) if each.nj), key=lambda each: -each.nj)
        shown = entries[:top]
        is_marked = is_marked or any(each.too_little_data for each in shown)
        more = f", the costliest {top} of {len(entries):,}" if len(entries) > top else ""
        lines += ["", f"By {view} ({profile.how}){more}", *_table(shown, profile.totals.attributed_nj)]
    return "\n".join(map(printable, [*lines, "", f"? {too_little_data(profile)}"] if is_marked else lines))


def _entries(profile: Profile, tree: str, texts: Texts, view: str) -> Iterator[Entry]:
    if view == "operation":
        totals = operation_totals(profile.methods)
        yield from (Entry(nj, how_often(count, None), "", name) for name, (count, nj) in totals.items())
        return
    if view == "thread":
        yield from (Entry(nj, "", "", name) for name, nj in profile.threads.items())
        return
    for method in profile.methods:
        path = relative(join(tree, method.path))
        if view == "method":
            name, calls = method.name + method.signature, how_often(method.calls, method.samples)
            yield Entry(method.nj, calls, f"{path}:{method.line}", name, method.too_little_data)
        for block in method.blocks if view == "block" else ():
            span = f"{block.line}-{block.end_line}" if block.end_line > block.line else block.line
            yield Entry(block.nj, how_often(block.count, None), f"{path}:{span}", method.name, block.too_little_data)
        source = LineIndex(texts[method.path, method.line, method.digest].encode())
        for line in method.lines if view == "line" else ():
            code = shortened(" ".join(source.line_bytes(line.line - method.line).decode().split()), _LONGEST_CODE)
            runs = how_often(line.count, line.samples)
            yield Entry(line.nj, runs, f"{path}:{line.line}", code, line.too_little_data)


def _table(entries: Sequence[Entry], whole: float) -> Iterator[str]:
    count_width = max((len(each.how_often) for each in entries), default=0)
    place_width = max((len(each.place) + 2 for each in entries if each.place), default=0)
    for each in entries:
        figures = f"{format_energy(each.nj):>8} {percent(each.nj, whole):>5} {'?' if each.too_little_data else ' '}"
        yield f" {figures} {each.how_often:>{count_width}}  {each.place:<{place_width}}{each.what}"
