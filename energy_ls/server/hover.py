"""What the code under the pointer costs."""

import re

from lsprotocol import types

from energy_ls.core.spans import Location
from energy_ls.report.hover import hover_at
from energy_ls.report.profile_views import profile_hover
from energy_ls.server.connection import Connection, FileView

_STILL_INDEXING = "Still indexing: calls into other files are left out."
_MARKUP = re.compile(r"\\(?P<escaped>.)|(?P<fence>`+) ?(?P<code>.+?) ?(?P=fence)|\*+| +$", re.MULTILINE)


def register(server: Connection) -> None:
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        formats = server.capability("text_document.hover.content_format") or [types.MarkupKind.Markdown]
        kind = types.MarkupKind.Markdown if types.MarkupKind.Markdown in formats else types.MarkupKind.PlainText
        uri, position = params.text_document.uri, params.position
        return await server.ask_promptly(
            uri, types.TEXT_DOCUMENT_HOVER, (uri, position.line), lambda view: describe(view, position, kind)
        )


def describe(view: FileView, position: types.Position, kind: types.MarkupKind) -> types.Hover | None:
    offset = view.positions.offset(view.path, position)
    found = hover_at(view.program, view.path, offset, view.deadline)
    if found is None:
        return None
    note = None if view.project.is_indexed else _STILL_INDEXING
    text = "\n\n".join(filter(None, (found.markdown, profile_hover(view.program, view.path, offset), note)))
    if kind is types.MarkupKind.PlainText:
        text = _MARKUP.sub(lambda match: match["escaped"] or match["code"] or "", text)
    return types.Hover(types.MarkupContent(kind, text), view.positions.range(Location(view.path, *found.span)))
