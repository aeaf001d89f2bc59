"""Figures inside the code: on each loop, and on the few lines that take much of their method's energy."""

from functools import partial

from lsprotocol import types

from energy_ls.cost.views import loop_labels, methods_between
from energy_ls.ir.declarations import MethodId
from energy_ls.report.frames_views import frame_hints, frame_loop_hints, is_negligible
from energy_ls.server.connection import AT_ONCE, Connection, FileView
from energy_ls.server.line_figures import LineFigure, line_figures
from energy_ls.server.scheduler import Urgency

_COSTLY_SHARE = 0.3
_COSTLY_NANOJOULES = 100
"""Every getter has a line with all of its cost, and nobody needs to be told."""
_FEWEST_LINES = 3
_PATIENCE = AT_ONCE._replace(warm=0.1)
"""An editor keeps the old hints while it waits. Leaving out an edited method's would make them blink on every key."""


def register(server: Connection) -> None:
    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    async def inlay_hints(params: types.InlayHintParams) -> list[types.InlayHint]:
        if not server.display.hints:
            return []
        shown = range(params.range.start.line, params.range.end.line + 1)
        uri, answer = params.text_document.uri, partial(_hints, shown=shown)

        async def finish() -> None:
            await server.ask_about(uri, Urgency.COMPLETE, answer)
            if not server.was_shut_down:
                server.workspace_inlay_hint_refresh(None)

        def late() -> None:
            server.spawn_instead(uri, finish())

        if server.supports("workspace.inlay_hint.refresh_support"):
            return await server.ask_about(uri, Urgency.DECORATE, answer, patience=_PATIENCE, late=late) or []
        return await server.ask_about(uri, Urgency.COMPLETE, answer) or []


def _hints(view: FileView, shown: range) -> list[types.InlayHint]:
    """Each stands at the end of its line, where it moves no code.

    A hint has no room to say that it is partial, so a method that is not priced yet has none.
    """
    if not view.project.is_indexed:
        return []
    program, lines = view.program, view.program.lines(view.path)
    methods = methods_between(program, view.path, lines.line_start(shown.start), lines.line_start(shown.stop))
    texts: dict[int, str] = {}
    for method in methods:
        texts |= view.deadline.attempt(_method_hints, view, method) or {}
    ends = {line: lines.line_start(line) + len(lines.line_bytes(line)) for line in texts if line in shown}
    return [
        types.InlayHint(view.positions.position(view.path, ends[line]), texts[line], padding_left=True)
        for line in sorted(ends)
    ]


def _method_hints(view: FileView, method: MethodId) -> dict[int, str]:
    """By line. What a typical frame spends comes before what a call may."""
    program, rehearsed, lines = view.program, view.rehearsed, view.program.lines(view.path)
    if is_negligible(program, rehearsed, method):
        return {}
    if rehearsed and method in rehearsed.methods:
        texts, loops = frame_hints(program, rehearsed, method), frame_loop_hints(program, rehearsed, method)
    else:
        figures, loops = line_figures(program, view.path, [method]), loop_labels(program, method)
        texts = {each.line: f"at most ≈ {each.label}" for each in figures if _is_costly(each)}
    for header, text in loops:
        _, start, end = program.locate(method, header)
        texts[lines.line_of(start + len(lines.source[start:end].rstrip()) - 1)] = text
    return texts


def _is_costly(figure: LineFigure) -> bool:
    return figure.share >= _COSTLY_SHARE and figure.nj >= _COSTLY_NANOJOULES and figure.siblings >= _FEWEST_LINES
