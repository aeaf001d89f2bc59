"""What the code under the pointer costs."""

from lsprotocol import types

from energy_ls.core.spans import Location
from energy_ls.report.hover import hover_at
from energy_ls.report.profile_views import profile_hover
from energy_ls.server.connection import Connection, FileView
from energy_ls.server.plain_text import as_plain_text

_STILL_INDEXING = "Still indexing: calls into other files are left out."


def register(server: Connection) -> None:
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        formats = server.capability("text_document.hover.content_format") or ()
        kind = next((each for each in formats if isinstance(each, types.MarkupKind)), types.MarkupKind.PlainText)
        uri, position = params.text_document.uri, params.position
        return await server.ask_promptly(
            uri, types.TEXT_DOCUMENT_HOVER, (uri, position.line), lambda view: describe(view, position, kind)
        )


def describe(view: FileView, position: types.Position, kind: types.MarkupKind) -> types.Hover | None:
    offset = view.positions.offset(view.path, position)
    found = hover_at(view.program, view.path, offset, view.deadline, view.rehearsed)
    if found is None:
        return None
    note = None if view.project.is_indexed else _STILL_INDEXING
    text = "\n\n".join(filter(None, (found.markdown, profile_hover(view.program, view.path, offset), note)))
    if kind is types.MarkupKind.PlainText:
        text = as_plain_text(text)
    return types.Hover(types.MarkupContent(kind, text), view.positions.range(Location(view.path, *found.span)))
