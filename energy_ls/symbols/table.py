"""Every declared type of a project, and the indexes that find one."""

from collections.abc import Callable, Iterable, Mapping
from itertools import takewhile
from operator import attrgetter, eq
from typing import NamedTuple

from energy_ls.core.queries import Database, Inputs
from energy_ls.ir.declarations import TypeDeclaration
from energy_ls.ir.types import TypeId, is_in_project, qualified_name
from energy_ls.symbols.library import is_library_type, library_type


class TypeKeys(NamedTuple):
    """The names by which a type is found."""

    id: TypeId
    methods: tuple[str, ...]
    fields: tuple[str, ...]
    supertypes: tuple[str, ...]

    @staticmethod
    def of(declared: TypeDeclaration) -> "TypeKeys":
        supertypes = tuple(written.name.rpartition(".")[2] for written in declared.supertypes)
        return TypeKeys(declared.id, tuple(declared.methods), tuple(declared.fields), supertypes)


class Symbols:
    """`declared` gives the project's present declaration of a type.

    `external_types` are qualified names that settings mention: they exist, though nothing declares them.
    """

    def __init__(
        self, database: Database, declared: Callable[[TypeId], TypeDeclaration | None], external_types: frozenset[str]
    ) -> None:
        self.database = database
        self._external_types = external_types
        self._declarations = Inputs(database, "declarations", declared, is_announced=True)
        self._by_name = _Lookup(database, "types by name", lambda keys: (qualified_name(keys.id),))
        self._by_method = _Lookup(database, "types by method", attrgetter("methods"))
        self._by_field = _Lookup(database, "types by field", attrgetter("fields"))
        self._by_supertype = _Lookup(database, "types by supertype", attrgetter("supertypes"))
        self._lookups = (self._by_name, self._by_method, self._by_field, self._by_supertype)

    def declaration(self, type_id: TypeId) -> TypeDeclaration | None:
        return self._declarations[type_id] if is_in_project(type_id) else library_type(type_id)

    def find(self, qualified: str, seen_from: str) -> TypeId | None:
        """Where games in one repository share a name, the declaration nearest to the file `seen_from` wins."""
        if candidates := self._by_name[qualified]:
            return nearest(candidates, seen_from)
        return qualified if is_library_type(qualified) or qualified in self._external_types else None

    def declaring_method(self, name: str) -> tuple[TypeId, ...]:
        return self._by_method[name]

    def declaring_field(self, name: str) -> tuple[TypeId, ...]:
        return self._by_field[name]

    def naming_supertype(self, simple_name: str) -> tuple[TypeId, ...]:
        """The types that extend or implement something of this name, whatever it resolves to."""
        return self._by_supertype[simple_name]

    def add_unread(self, types: Iterable[TypeKeys]) -> None:
        """Make types findable whose declarations are yet to be read. Only before the first query."""
        for lookup in self._lookups:
            lookup.unfiled += types

    def replace(self, old: Mapping[TypeId, TypeDeclaration], new: Mapping[TypeId, TypeDeclaration]) -> None:
        """Catch up with the changed declarations of one file."""
        for type_id in old.keys() | new.keys():
            before, after = old.get(type_id), new.get(type_id)
            if before != after:
                self._declarations.reload(type_id)
                keys = before and TypeKeys.of(before), after and TypeKeys.of(after)
                for lookup in self._lookups:
                    lookup.replace(type_id, *keys)


def nearest(candidates: tuple[TypeId, ...], path: str) -> TypeId:
    """The type whose file shares the most leading directories with `path`."""
    if len(candidates) == 1:
        return candidates[0]
    parts = path.split("/")

    def closeness(type_id: TypeId) -> tuple[int, int]:
        own_parts = type_id.partition("@")[2].split("/")
        return sum(takewhile(bool, map(eq, parts, own_parts))), -len(own_parts)

    return max(candidates, key=closeness)


class _Lookup:
    """Finds the project's types by a key. Only a change to a key's own list reaches its readers."""

    def __init__(self, database: Database, name: str, keys_of: Callable[[TypeKeys], Iterable[str]]) -> None:
        self.unfiled: list[TypeKeys] = []
        self._keys_of = keys_of
        self._ids: dict[str, list[TypeId]] = {}
        self._inputs = Inputs[str, tuple[TypeId, ...]](database, name, self._find, is_announced=True)

    def __getitem__(self, key: str) -> tuple[TypeId, ...]:
        return self._inputs[key]

    def replace(self, type_id: TypeId, old: TypeKeys | None, new: TypeKeys | None) -> None:
        old_keys, new_keys = (set(self._keys_of(each)) if each else set() for each in (old, new))
        for key in old_keys - new_keys:
            self._filed()[key].remove(type_id)
        for key in new_keys - old_keys:
            self._filed().setdefault(key, []).append(type_id)
        for key in old_keys ^ new_keys:
            self._inputs.reload(key)

    def _find(self, key: str) -> tuple[TypeId, ...]:
        return tuple(sorted(self._filed().get(key, ())))

    def _filed(self) -> dict[str, list[TypeId]]:
        while self.unfiled:
            keys = self.unfiled.pop()
            for key in set(self._keys_of(keys)):
                self._ids.setdefault(key, []).append(keys.id)
        return self._ids
