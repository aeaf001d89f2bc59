"""`energy-ls frames` for a terminal."""

from collections.abc import Iterator, Sequence
from posixpath import basename

from energy_ls.core.energy import format_energy
from energy_ls.core.wording import counted, first_of
from energy_ls.frames.profiled import AS_PROFILED
from energy_ls.frames.shares import parts_words
from energy_ls.report.frames_compare import Growth
from energy_ls.report.frames_profiled import profiled_basis
from energy_ls.report.frames_report import Line, Note, ScreenReport
from energy_ls.report.terminal import printable, styled
from energy_ls.workspace.disk import relative

NO_GAME = "No game was found: no class here is a LibGDX Screen or ApplicationListener."

_SHOWN = 3


def frames_text(reports: Sequence[ScreenReport], *, colour: bool = False) -> str:
    if not reports:
        return NO_GAME
    screens = ("\n".join(_screen(each, colour)) for each in reports)
    basis = f"{counted(len(reports), 'screen')}. {basis_words(reports)}", profiled_basis(it.profiled for it in reports)
    return "\n\n".join([*screens, "\n".join(map(printable, filter(None, basis)))])


def growth_text(grown: Sequence[Growth]) -> str:
    lines = [printable(f"{each.path}:{each.line}: {each.screen}: {each.change}") for each in grown]
    return "\n".join([*lines, "", f"{counted(len(grown), 'screen')} grew."]) if grown else "No screen has grown."


def basis_words(reports: Sequence[ScreenReport]) -> str:
    bases = dict.fromkeys(f"{each.model.name} ({each.model.basis}) at {each.fps:g} fps" for each in reports)
    is_played = any(note.text.endswith(AS_PROFILED) for each in reports for note in each.assumes)
    inputs = f"no input except {AS_PROFILED}" if is_played else "no input"
    return f"Estimated with {' and '.join(bases)}, with {inputs}, and without the display."


def short_place(line: Line) -> str:
    return f"{basename(line.path)}:{line.number}"


def note_words(note: Note) -> str:
    return f"{note.text} ({short_place(note.line)})" if note.line else note.text


def _screen(report: ScreenReport, colour: bool) -> Iterator[str]:
    place = f"{relative(report.line.path)}:{report.line.number}"
    yield f"{styled(f'{place}: {report.name}', 'bold', colour)} {report.headline}"
    spots = [f"{each.name} {format_energy(each.nj)} ({short_place(each.line)})" for each in report.spots[:_SHOWN]]
    details = [
        ("", report.shares_line, ""),
        ("parts: ", parts_words(report.frame), "dim"),
        ("profiled: ", report.profiled.words if report.profiled else "", "dim"),
        ("hot spots, with their draw calls: ", ", ".join(spots), "dim"),
        *((f"{it.rule}: ", f"{report.saving_words(it)} ({short_place(it.line)})", "green") for it in report.savings),
        ("", report.budget.text if report.budget else "", ""),
        ("assumes: ", "; ".join(first_of([each.text for each in report.assumes], _SHOWN)), "dim"),
        ("unknown: ", "; ".join(first_of(list(map(note_words, report.unknown)), _SHOWN)), "yellow"),
    ]
    yield from (f"  {styled(label, style, colour)}{printable(text)}" for label, text, style in details if text)
