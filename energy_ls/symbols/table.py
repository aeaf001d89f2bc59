"""Every declared type of a project, and the indexes that find one."""

from collections.abc import Callable, Iterable, Mapping
from itertools import takewhile
from operator import eq

from energy_ls.core.queries import Database, Inputs
from energy_ls.ir.declarations import TypeDeclaration
from energy_ls.ir.types import TypeId, is_in_project, qualified_name
from energy_ls.symbols.library import is_library_type, library_type


class _Lookup:
    """Finds the project's types by a key. Only a change to a key's own list reaches its readers."""

    def __init__(self, database: Database, keys_of: Callable[[TypeDeclaration], Iterable[str]]) -> None:
        self._keys_of = keys_of
        self._ids: dict[str, set[TypeId]] = {}
        self._inputs = Inputs[str, tuple[TypeId, ...]](database, lambda key: tuple(sorted(self._ids.get(key, ()))))

    def __getitem__(self, key: str) -> tuple[TypeId, ...]:
        return self._inputs[key]

    def replace(self, type_id: TypeId, old: TypeDeclaration | None, new: TypeDeclaration | None) -> None:
        old_keys, new_keys = (set(self._keys_of(each)) if each else set() for each in (old, new))
        for key in old_keys ^ new_keys:
            self._ids.setdefault(key, set()).symmetric_difference_update((type_id,))
            self._inputs.reload(key)


class Symbols:
    """`external_types` are qualified names that settings mention: they exist, though nothing declares them."""

    def __init__(self, database: Database, external_types: frozenset[str] = frozenset()) -> None:
        self.database = database
        self._external_types = external_types
        self._declarations = Inputs[TypeId, TypeDeclaration | None](database, library_type)
        self._by_name = _Lookup(database, lambda declared: (qualified_name(declared.id),))
        self._by_kind = _Lookup(database, lambda declared: (declared.kind.value,))
        self._by_method = _Lookup(database, lambda declared: declared.methods)
        self._by_field = _Lookup(database, lambda declared: declared.fields)
        self._by_supertype = _Lookup(
            database, lambda declared: (written.name.rpartition(".")[2] for written in declared.supertypes)
        )

    def declaration(self, type_id: TypeId) -> TypeDeclaration | None:
        return self._declarations[type_id] if is_in_project(type_id) else library_type(type_id)

    def find(self, qualified: str, seen_from: str) -> TypeId | None:
        """Where games in one repository share a name, the declaration nearest to the file `seen_from` wins."""
        if candidates := self._by_name[qualified]:
            return nearest(candidates, seen_from)
        return qualified if is_library_type(qualified) or qualified in self._external_types else None

    def of_kind(self, kind: str) -> tuple[TypeId, ...]:
        return self._by_kind[kind]

    def declaring_method(self, name: str) -> tuple[TypeId, ...]:
        return self._by_method[name]

    def declaring_field(self, name: str) -> tuple[TypeId, ...]:
        return self._by_field[name]

    def naming_supertype(self, simple_name: str) -> tuple[TypeId, ...]:
        """The types that extend or implement something of this name, whatever it resolves to."""
        return self._by_supertype[simple_name]

    def replace(self, old: Mapping[TypeId, TypeDeclaration], new: Mapping[TypeId, TypeDeclaration]) -> None:
        """Swap the declarations of one file."""
        for type_id in old.keys() | new.keys():
            before, after = old.get(type_id), new.get(type_id)
            if before != after:
                self._declarations[type_id] = after
                for lookup in (self._by_name, self._by_kind, self._by_method, self._by_field, self._by_supertype):
                    lookup.replace(type_id, before, after)


def nearest(candidates: tuple[TypeId, ...], path: str) -> TypeId:
    """The type whose file shares the most leading directories with `path`."""
    if len(candidates) == 1:
        return candidates[0]
    parts = path.split("/")

    def closeness(type_id: TypeId) -> tuple[int, int]:
        own_parts = type_id.partition("@")[2].split("/")
        return sum(takewhile(bool, map(eq, parts, own_parts))), -len(own_parts)

    return max(candidates, key=closeness)
