"""Turns paths and byte offsets into the editor's URIs and positions, and back."""

import codecs
from collections.abc import Mapping
from dataclasses import dataclass

from lsprotocol import types

from energy_ls.core.lines import ColumnUnit, Position
from energy_ls.core.spans import Location, Span
from energy_ls.program.program import Program
from energy_ls.server.documents import Document, file_uri


@dataclass(frozen=True, slots=True)
class Positions:
    program: Program
    documents: Mapping[str, Document]
    unit: ColumnUnit

    def uri(self, path: str) -> str:
        """An open file keeps the editor's own spelling."""
        return self.documents[path].uri if path in self.documents else file_uri(path)

    def position(self, path: str, offset: int) -> types.Position:
        line, column = self.program.lines(path).position(offset, self.unit)
        return types.Position(line, column + self._bom_columns(path, line))

    def range(self, location: Location) -> types.Range:
        return types.Range(self.position(location.path, location.start), self.position(location.path, location.end))

    def location(self, location: Location) -> types.Location:
        return types.Location(self.uri(location.path), self.range(location))

    def offset(self, path: str, position: types.Position) -> int:
        column = max(position.character - self._bom_columns(path, position.line), 0)
        return self.program.lines(path).offset(Position(position.line, column), self.unit)

    def span(self, path: str, selection: types.Range) -> Span:
        return Span(self.offset(path, selection.start), self.offset(path, selection.end))

    def _bom_columns(self, path: str, line: int) -> int:
        """Most editors keep a BOM out of their text. One that sends it also counts it."""
        if line > 0 or path not in self.documents or not self.documents[path].text.startswith(codecs.BOM_UTF8):
            return 0
        return len(codecs.BOM_UTF8) if self.unit == "utf-8" else 1
