"""A line over each method with its cost."""

from lsprotocol import types

from energy_ls.cost.views import method_labels
from energy_ls.report.profile_views import profile_lens
from energy_ls.server.connection import NAME, Connection, FileView
from energy_ls.server.hover import describe
from energy_ls.server.scheduler import Urgency

EXPLAIN = f"{NAME}.explain"


def register(server: Connection) -> None:
    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    async def code_lenses(params: types.CodeLensParams) -> list[types.CodeLens]:
        if not server.display.lenses:
            return []
        return await server.ask_about(params.text_document.uri, Urgency.DECORATE, _lenses) or []

    @server.command(EXPLAIN)
    async def explain(uri: str, line: int, character: int) -> None:
        """What a click on a lens does. Our own plugins open the hover instead."""
        position = types.Position(line, character)
        hover = await server.ask_about(
            uri, Urgency.PROMPT, lambda view: describe(view, position, types.MarkupKind.PlainText)
        )
        if hover and isinstance(hover.contents, types.MarkupContent):
            server.window_show_message(types.ShowMessageParams(types.MessageType.Info, hover.contents.value))


def _lenses(view: FileView) -> list[types.CodeLens]:
    lenses = []
    for label in method_labels(view.program, view.path):
        estimate = label.text if view.project.is_indexed else f"{label.text} (indexing…)"
        titles = filter(None, (estimate, profile_lens(view.program, view.path, label.method)))
        lenses += [_lens(view, view.positions.range(label.location), title) for title in titles]
    return lenses


def _lens(view: FileView, name: types.Range, title: str) -> types.CodeLens:
    # Neovim indents a lens as far as its range, which must therefore start where the line's text does.
    line = view.program.lines(view.path).line_bytes(name.start.line)
    start = types.Position(name.start.line, len(line) - len(line.lstrip()))
    arguments = [view.positions.uri(view.path), name.start.line, name.start.character]
    return types.CodeLens(types.Range(start, name.end), types.Command(title, command=EXPLAIN, arguments=arguments))
