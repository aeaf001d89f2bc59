"""The ways out of a statement, each with what it takes to leave by it: an amount of work, or a distribution."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from energy_ls.ir.statements import JumpKind

Exit = tuple[JumpKind, str | None] | None
"""A jump and its label, or None for running to the end."""

Cost = TypeVar("Cost")


def by_exit(ways: Iterable[Mapping[Exit, Cost]], merge: Callable[[list[Cost]], Cost]) -> dict[Exit, Cost]:
    """With one cost for the ways that leave by the same exit."""
    costs: dict[Exit, list[Cost]] = {}
    for way in ways:
        for end, cost in way.items():
            costs.setdefault(end, []).append(cost)
    return {end: each[0] if len(each) == 1 else merge(each) for end, each in costs.items()}


def landing(exits: Mapping[Exit, Cost], *jumps: Exit) -> Iterator[dict[Exit, Cost]]:
    """The ways out of a statement at whose end the jumps arrive."""
    return ({None if end in jumps else end: cost} for end, cost in exits.items())
