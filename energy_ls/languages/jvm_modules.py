"""Reads `module-info.java`, which declares a module whatever its language, and writes directives into it."""

from collections.abc import Iterable
from typing import NamedTuple

from energy_ls.languages.java.syntax import child_of_type, parse, parts_of, text_of, with_plain_line_ends


class ModuleDeclaration(NamedTuple):
    """`end` is the offset of its closing brace."""

    name: str
    requires: frozenset[str]
    end: int

    def insertion(self, exports: Iterable[str], requires: Iterable[str]) -> tuple[int, str]:
        """What adds these packages and modules, on no new line."""
        missing = (each for each in requires if each not in {self.name, *self.requires})
        directives = [*(f"exports {each}" for each in exports), *(f"requires {each}" for each in missing)]
        return self.end, "".join(f" {each}; " for each in directives)


def module_declaration(source: bytes) -> ModuleDeclaration | None:
    declared = child_of_type(parse(with_plain_line_ends(source)).root_node, "module_declaration")
    name, body = (declared and declared.child_by_field_name(each) for each in ("name", "body"))
    if name is None or body is None:
        return None
    required = (each.child_by_field_name("module") for each in parts_of(body) if each.type.startswith("requires"))
    return ModuleDeclaration(text_of(name), frozenset(map(text_of, filter(None, required))), body.end_byte - 1)
