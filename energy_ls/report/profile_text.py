"""`energy-ls profile report` for a terminal."""

from collections.abc import Iterator, Sequence
from posixpath import join
from typing import NamedTuple

from energy_ls.core.energy import format_energy
from energy_ls.core.lines import LineIndex
from energy_ls.core.wording import percent, shortened
from energy_ls.models.profile import Profile
from energy_ls.report.profile_report import TOO_LITTLE_DATA, Texts, operation_totals, overview
from energy_ls.report.terminal import printable
from energy_ls.workspace.disk import relative

VIEWS = ("method", "block", "line", "operation")

_LONGEST_CODE = 60


class Entry(NamedTuple):
    nj: float
    executions: float
    place: str
    what: str
    too_little_data: bool = False


def profile_text(profile: Profile, tree: str, texts: Texts, views: Sequence[str], top: int) -> str:
    lines, is_marked = list(overview(profile)), False
    for view in views:
        entries = sorted((each for each in _entries(profile, tree, texts, view) if each.nj), key=lambda each: -each.nj)
        shown = entries[:top]
        is_marked = is_marked or any(each.too_little_data for each in shown)
        more = f", the costliest {top} of {len(entries):,}" if len(entries) > top else ""
        lines += ["", f"By {view} ({profile.how}){more}", *_table(shown, profile.totals.attributed_nj)]
    return "\n".join(map(printable, [*lines, "", f"? {TOO_LITTLE_DATA}"] if is_marked else lines))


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


def _table(entries: Sequence[Entry], whole: float) -> Iterator[str]:
    counts = [f"{each.executions:,.0f}×" if each.executions else "" for each in entries]
    count_width = max(map(len, counts), default=0)
    place_width = max((len(each.place) + 2 for each in entries if each.place), default=0)
    for each, count in zip(entries, counts, strict=True):
        figures = f"{format_energy(each.nj):>8} {percent(each.nj, whole):>5} {'?' if each.too_little_data else ' '}"
        yield f" {figures} {count:>{count_width}}  {each.place:<{place_width}}{each.what}"
