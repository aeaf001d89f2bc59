"""XC's `select` and `par`. Each node refines a general one, so most analyses need no case for it."""

from dataclasses import dataclass

from energy_ls.core.spans import Span
from energy_ls.ir.expressions import Expression
from energy_ls.ir.statements import Block, Case, Loop, Parallel, Switch


@dataclass(slots=True, eq=False)
class Select(Switch):
    """The subject enables every case and waits. Its cases have no labels: a body starts with the event."""


@dataclass(slots=True, eq=False)
class SelectCase(Case):
    event: Span


@dataclass(slots=True, eq=False)
class Par(Parallel):
    """With `[[combine]]` its tasks share one thread; with `[[distribute]]` they run on their clients'."""

    attributes: frozenset[str]


@dataclass(slots=True, eq=False)
class Task(Block):
    """One statement of a `par`. `on tile[1].core[2]:` gives the name "tile" and both indexes."""

    tile_name: str | None = None
    tile_index: Expression | None = None
    core_index: Expression | None = None


@dataclass(slots=True, eq=False)
class Replicated(Loop):
    """The only task of `par (int i = 0; i < n; i++)`. Its turns run side by side, and its body is a `Par`."""
