"""Puts findings about images into words and places."""

from collections.abc import Sequence

from energy_ls.core.spans import Location
from energy_ls.ir.types import TypeId
from energy_ls.program.program import Program

_MOST_NAMES = 6


def some_of(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMES:
        names = [*names[: _MOST_NAMES - 1], f"{len(names) - _MOST_NAMES + 1} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def locate_type(program: Program, type_id: TypeId) -> Location:
    declared = program.symbols.declaration(type_id)
    outline = program.outline(declared.path) if declared else None
    if outline is None:
        raise LookupError(f"{type_id} is not in the project")
    return Location(outline.path, *outline.type_names[type_id])
