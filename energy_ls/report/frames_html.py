"""`energy-ls frames --format html`: one page with no scripts, with a picture of where each frame's energy goes."""

from collections.abc import Sequence
from functools import partial
from posixpath import basename
from typing import NamedTuple

from energy_ls.core.energy import format_energy
from energy_ls.core.wording import capitalised, listed, percent, shortened
from energy_ls.frames.shares import PART_NAMES, work_nj
from energy_ls.program.program import Program
from energy_ls.report.frames_profiled import profiled_basis
from energy_ls.report.frames_report import ScreenReport, Spot, amount_of, method_name
from energy_ls.report.frames_text import NO_GAME, basis_words, note_words, short_place
from energy_ls.report.html.icicle import Box, icicle
from energy_ls.report.html.page import template_environment
from energy_ls.report.terminal import printable
from energy_ls.workspace.disk import relative

_MOST_SPOTS = 8
_LONGEST_CODE = 160


class _Section(NamedTuple):
    report: ScreenReport
    parts: Sequence[Box]
    work_nj: float
    calls: Sequence[Box]
    spots: Sequence[tuple[Spot, str]]
    """Each with the code of its line."""


def frames_html(projects: Sequence[tuple[Program, Sequence[ScreenReport]]]) -> str:
    sections = [_section(program, report) for program, reports in projects for report in reports]
    sections.sort(key=lambda each: (-each.report.nj, each.report.line))
    names = sorted({basename(program.root) for program, reports in projects if reports})
    environment = template_environment()
    environment.filters |= {
        "amount": amount_of,
        "capitalised": capitalised,
        "energy": format_energy,
        "note": note_words,
        "percent": percent,
        "place": short_place,
        "relative": relative,
    }
    return environment.get_template("frames.html").render(
        title=f"Typical frames of {listed(names)}" if names else "Typical frames",
        basis=basis_words([each.report for each in sections]) if sections else NO_GAME,
        profiled_basis=profiled_basis(each.report.profiled for each in sections),
        sections=sections,
    )


def _section(program: Program, report: ScreenReport) -> _Section:
    frame = report.frame
    spent = ((part, frame.parts[part].nj) for part in PART_NAMES if part in frame.parts)
    return _Section(
        report,
        [Box(PART_NAMES[part], part, nj) for part, nj in spent if nj > 0],
        work_nj(frame),
        icicle(frame.root, partial(method_name, program)),
        [(each, _code(program, each)) for each in report.spots[:_MOST_SPOTS]],
    )


def _code(program: Program, spot: Spot) -> str:
    text = program.lines(spot.line.path).line_bytes(spot.line.number - 1).decode(errors="replace")
    return shortened(printable(" ".join(text.split())), _LONGEST_CODE)
