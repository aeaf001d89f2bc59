"""The names that a file and its headers declare. A declaration is read only when its name is looked up."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from tree_sitter import Node

from energy_ls.ir.concurrency import with_port_width
from energy_ls.ir.expressions import Literal
from energy_ls.languages.xc.c_types import Kind
from energy_ls.languages.xc.declarators import TAGGED, declared_by, specified_type, storage_of
from energy_ls.languages.xc.expressions import lower_expression
from energy_ls.languages.xc.operators import converted
from energy_ls.languages.xc.scope import Constant, Entity, Global, Scope, TypeName, read_to_fixed_point
from energy_ls.languages.xc.syntax import declared_name, file_scope_items, parse, parts_of, text_of

_PORT_NAME = re.compile(r"\bXS1_PORT_([1-9]\d?)[A-Z]\b")
"""The vendor's name for a port has its number of pins."""


@dataclass(frozen=True, slots=True)
class FileScope:
    """Equal while the declarations are, so that an edit in one body leaves the others lowered."""

    declarations: Mapping[str, bytes]
    includes: frozenset[str]
    _read: dict[bytes, Mapping[str, Entity]] = field(default_factory=dict, compare=False)
    _anonymous: dict[str, Entity] = field(default_factory=dict, compare=False)

    def __reduce__(self) -> tuple[type["FileScope"], tuple[Mapping[str, bytes], frozenset[str]]]:
        """A cache keeps nothing that was read."""
        return FileScope, (self.declarations, self.includes)

    def __hash__(self) -> int:
        return hash(self.includes)

    def lookup(self, name: str) -> Entity | None:
        text = self.declarations.get(name)
        if text is None:
            return self._anonymous.get(name)
        if text not in self._read:
            self._read[text] = {}  # A declaration that depends on itself finds nothing.
            scope = Scope(self, lower_expression)
            try:
                read_to_fixed_point(text, scope, lambda root: _declare_all(scope, root))
            finally:
                del self._read[text]
            self._read[text] = scope.names
            self._anonymous.update((each, entity) for each, entity in scope.names.items() if "#" in each)
        return self._read[text].get(name)


@lru_cache(maxsize=2048)
def header_declarations(text: bytes) -> Mapping[str, bytes]:
    declarations: dict[str, bytes] = {}
    for item in file_scope_items(parse(text)):
        add_declarations(declarations, item)
    return declarations


def add_declarations(declarations: dict[str, bytes], item: Node) -> None:
    """File the text of an item under each name that it declares. Of a function it is the heading."""
    text = item.text or b""
    if item.type == "function_definition":
        heading = item.child_by_field_name("declarator") or item
        text = text[: heading.end_byte - item.start_byte] + b"{}"
    elif item.type.endswith("specifier"):
        text += b";"
    for name in _names_in(item):
        if name not in declarations or not text.startswith(b"extern"):
            declarations[name] = text


def declare_globals(scope: Scope, declaration: Node, owner: str | None = None) -> None:
    """Declare what needs no code: types, prototypes, and variables that outlive a call."""
    if declaration.type.endswith("specifier"):
        specified_type(scope, declaration)
        return
    storage = storage_of(declaration)
    for name, declared, value, _ in declared_by(scope, declaration):
        entity: Entity = Global(declared, storage, owner)
        if declaration.type == "type_definition":
            entity = TypeName(declared)
        elif value and declared.is_arithmetic and declared.qualifiers & {"const", "volatile"} == {"const"}:
            lowered = converted(scope.expression(value), declared)
            if isinstance(lowered, Literal) and isinstance(lowered.value, int | float):
                entity = Constant(declared, lowered.value)
        elif declared.ir.name == "port" and (named := _PORT_NAME.search(text_of(value))):
            entity = Global(declared._replace(ir=with_port_width(declared.ir, "pins", int(named[1]))), storage, owner)
        elif declared.kind is Kind.FUNCTION:
            entity = Global(declared, storage)
        scope.names[text_of(name)] = entity


def _declare_all(scope: Scope, root: Node) -> None:
    for item in file_scope_items(root):
        declare_globals(scope, item)


def _names_in(item: Node) -> Iterator[str]:
    for declarator in item.children_by_field_name("declarator"):
        yield text_of(declared_name(declarator))
    pending = [item if item.type.endswith("specifier") else item.child_by_field_name("type")]
    while pending:
        specifier = pending.pop()
        if specifier is None or (body := specifier.child_by_field_name("body")) is None:
            continue
        if specifier.type == "enum_specifier":
            yield from (text_of(each.child_by_field_name("name")) for each in parts_of(body))
        elif specifier.type in TAGGED:
            if tag := specifier.child_by_field_name("name"):
                yield f"{TAGGED[specifier.type]} {text_of(tag)}"
            pending += (member.child_by_field_name("type") for member in parts_of(body))
