"""Turns file outlines into fine-grained inputs, so that an edit changes only what it touched."""

from posixpath import basename
from typing import NamedTuple

from energy_ls.core.queries import Database, Inputs
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.outline import FileOutline, Unit, UnitId
from energy_ls.ir.types import TypeId
from energy_ls.symbols.table import Symbols

_WORD_BYTES = bytes(byte if byte > 127 or chr(byte).isalnum() or byte in b"_$" else 0x20 for byte in range(256))


class Home(NamedTuple):
    path: str
    unit: UnitId
    owner: TypeId


class SourceIndex:
    def __init__(self, database: Database, symbols: Symbols) -> None:
        self._symbols = symbols
        self._outlines: dict[str, FileOutline] = {}
        self._homes: dict[MethodId, Home] = {}
        self._units: dict[UnitId, Unit] = {}
        self._words: dict[str, frozenset[bytes]] = {}
        self._mentioning: dict[str, set[UnitId]] = {}
        self.outlines = Inputs[str, FileOutline | None](database, self._outlines.get)
        self.homes = Inputs[MethodId, Home | None](database, self._homes.get)
        self.units = Inputs[UnitId, Unit | None](database, self._units.get)
        self.mentions = Inputs[str, tuple[UnitId, ...]](database, self._find_mentions)
        """The units whose text has a word. It is how a search avoids lowering the whole program."""
        self._paths = Inputs[None, tuple[str, ...]](database, lambda _: tuple(sorted(self._outlines)))

    @property
    def paths(self) -> tuple[str, ...]:
        return self._paths[None]

    def including(self, path: str) -> list[str]:
        return [each.path for each in self._outlines.values() if not each.includes.isdisjoint((path, basename(path)))]

    def replace(self, path: str, new: FileOutline | None) -> None:
        old = self._outlines.pop(path, None)
        if new:
            self._outlines[path] = new
        self._words.pop(path, None)
        self.outlines.reload(path)
        if (old is None) != (new is None):
            self._paths.reload(None)
        self._symbols.replace(old.types if old else {}, new.types if new else {})
        self._replace_homes(_homes_in(old), _homes_in(new))
        old_units, new_units = old.units if old else {}, new.units if new else {}
        touched_words: set[str] = set()
        for unit_id in old_units.keys() | new_units.keys():
            before, after = old_units.get(unit_id), new_units.get(unit_id)
            if before != after:
                touched_words.update(self._replace_unit(unit_id, before, after))
        for word in touched_words:
            self.mentions.reload(word)

    def _replace_homes(self, old: dict[MethodId, Home], new: dict[MethodId, Home]) -> None:
        for method_id in old.keys() - new.keys():
            del self._homes[method_id]
        self._homes.update(new)
        for method_id, _ in old.items() ^ new.items():
            self.homes.reload(method_id)

    def _replace_unit(self, unit_id: UnitId, before: Unit | None, after: Unit | None) -> list[str]:
        """Returns the words, of those already searched for, that the unit has gained or lost."""
        if after:
            self._units[unit_id] = after
        else:
            del self._units[unit_id]
        self.units.reload(unit_id)
        if not self._mentioning:
            return []
        changed = _words_in(before.searchable if before else b"") ^ _words_in(after.searchable if after else b"")
        searched = [word for each in changed if (word := each.decode(errors="replace")) in self._mentioning]
        for word in searched:
            self._mentioning[word] ^= {unit_id}
        return searched

    def _find_mentions(self, word: str) -> tuple[UnitId, ...]:
        if word not in self._mentioning:
            encoded = word.encode()
            self._mentioning[word] = {
                unit.id
                for outline in self._outlines.values()
                if encoded in self._words_of(outline)
                for unit in outline.units.values()
                if encoded in unit.searchable and encoded in unit.searchable.translate(_WORD_BYTES).split()
            }
        return tuple(sorted(self._mentioning[word]))

    def _words_of(self, outline: FileOutline) -> frozenset[bytes]:
        if outline.path not in self._words:
            self._words[outline.path] = _words_in(b" ".join(unit.searchable for unit in outline.units.values()))
        return self._words[outline.path]


def _homes_in(outline: FileOutline | None) -> dict[MethodId, Home]:
    if outline is None:
        return {}
    return {
        method.id: Home(outline.path, outline.places[method.id].unit, declared.id)
        for declared in outline.types.values()
        for overloads in declared.methods.values()
        for method in overloads
        if method.id in outline.places
    }


def _words_in(text: bytes) -> frozenset[bytes]:
    return frozenset(text.translate(_WORD_BYTES).split())
