"""Figures inside the code: on each loop, and on the few lines that take much of their method's energy."""

from collections import Counter
from collections.abc import Iterator

from lsprotocol import types

from energy_ls.core.energy import format_energy
from energy_ls.cost.views import line_costs, loop_labels
from energy_ls.server.connection import Connection, FileView
from energy_ls.server.scheduler import Urgency

_COSTLY_SHARE = 0.3
_COSTLY_NANOJOULES = 100
"""Every getter has a line with all of its cost, and nobody needs to be told."""
_FEWEST_LINES = 3


def register(server: Connection) -> None:
    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    async def inlay_hints(params: types.InlayHintParams) -> list[types.InlayHint]:
        def answer(view: FileView) -> list[types.InlayHint]:
            return [
                hint for hint in _hints(view) if params.range.start.line <= hint.position.line <= params.range.end.line
            ]

        if not server.display.hints:
            return []
        return await server.ask_about(params.text_document.uri, Urgency.DECORATE, answer) or []


def _hints(view: FileView) -> list[types.InlayHint]:
    """Each stands at the end of its line, where it moves no code. A hint has no room to say that it is partial."""
    if not view.project.is_indexed:
        return []
    lines = view.program.lines(view.path)
    texts = dict(_costly_lines(view))
    for label in loop_labels(view.program, view.path):
        texts[lines.line_of(label.location.end - 1)] = label.text
    ends = {line: lines.line_start(line) + len(lines.line_bytes(line)) for line in texts}
    return [
        types.InlayHint(view.positions.position(view.path, ends[line]), texts[line], padding_left=True)
        for line in sorted(texts)
    ]


def _costly_lines(view: FileView) -> Iterator[tuple[int, str]]:
    costs = line_costs(view.program, view.path)
    lengths = Counter(each.method for each in costs)
    for each in costs:
        if each.share >= _COSTLY_SHARE and each.nj >= _COSTLY_NANOJOULES and lengths[each.method] >= _FEWEST_LINES:
            yield each.line - 1, f"≈ {format_energy(each.nj)} · {each.share:.0%}"
