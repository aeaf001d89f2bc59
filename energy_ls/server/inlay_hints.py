"""Figures inside the code: on each loop, and on the few lines that take much of their method's energy."""

from functools import partial

from lsprotocol import types

from energy_ls.cost.views import loop_labels
from energy_ls.server.connection import Connection, FileView
from energy_ls.server.line_figures import LineFigure, line_figures
from energy_ls.server.scheduler import Urgency

_COSTLY_SHARE = 0.3
_COSTLY_NANOJOULES = 100
"""Every getter has a line with all of its cost, and nobody needs to be told."""
_FEWEST_LINES = 3


def register(server: Connection) -> None:
    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    async def inlay_hints(params: types.InlayHintParams) -> list[types.InlayHint]:
        if not server.display.hints:
            return []
        shown = range(params.range.start.line, params.range.end.line + 1)
        return await server.ask_about(params.text_document.uri, Urgency.DECORATE, partial(_hints, shown=shown)) or []


def _hints(view: FileView, shown: range) -> list[types.InlayHint]:
    """Each stands at the end of its line, where it moves no code. A hint has no room to say that it is partial."""
    if not view.project.is_indexed:
        return []
    lines = view.program.lines(view.path)
    start, end = lines.line_start(shown.start), lines.line_start(shown.stop)
    figures = line_figures(view.program, view.path, start, end)
    texts = {each.line: f"≈ {each.label}" for each in figures if _is_costly(each)}
    for label in loop_labels(view.program, view.path, start, end):
        texts[lines.line_of(label.location.end - 1)] = label.text
    ends = {line: lines.line_start(line) + len(lines.line_bytes(line)) for line in texts if line in shown}
    return [
        types.InlayHint(view.positions.position(view.path, ends[line]), texts[line], padding_left=True)
        for line in sorted(ends)
    ]


def _is_costly(figure: LineFigure) -> bool:
    return figure.share >= _COSTLY_SHARE and figure.nj >= _COSTLY_NANOJOULES and figure.siblings >= _FEWEST_LINES
