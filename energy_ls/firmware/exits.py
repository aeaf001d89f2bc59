"""The ways in which a statement can end, each with what is known there."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from energy_ls.ir.statements import JumpKind

Fact = TypeVar("Fact")

End = JumpKind | str | None
"""A jump, running on (None), or `STUCK`."""

STUCK = "stuck"
"""In a loop that never ends."""


def joined(ways: Iterable[Mapping[End, Fact]], either: Callable[[Fact, Fact], Fact]) -> dict[End, Fact]:
    result: dict[End, Fact] = {}
    for way in ways:
        for end, fact in way.items():
            result[end] = either(result[end], fact) if end in result else fact
    return result


def landed(exits: Mapping[End, Fact], either: Callable[[Fact, Fact], Fact], *jumps: JumpKind) -> dict[End, Fact]:
    """After the statement that these jumps lead out of."""
    return joined(({None if end in jumps else end: fact} for end, fact in exits.items()), either)
