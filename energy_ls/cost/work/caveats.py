"""What goes with a figure: the parts that it leaves out, and what it takes for granted."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, NamedTuple

from energy_ls.cost.algebra.formulas import Formula
from energy_ls.cost.work.amounts import Amount

Status = Literal["bounded", "endless", "unknown"]

_MAX_NAMES = 6


class GapKind(StrEnum):
    UNPRICED = "unpriced"
    """Work that the model has no figure for. It leaves the rest bounded."""
    UNBOUNDED = "unbounded"
    ENDLESS = "endless"


class Gap(NamedTuple):
    """`names` are the things at the root of it, which callers repeat. Offsets are those of the method's body."""

    start: int
    end: int
    kind: GapKind
    reason: str
    names: tuple[str, ...]

    @property
    def is_unbounded(self) -> bool:
        return self.kind is not GapKind.UNPRICED


@dataclass(slots=True)
class Caveats:
    """`needs` must not be negative; `notes` are assumptions in words."""

    gaps: dict[Gap, None] = field(default_factory=dict)
    needs: set[Formula] = field(default_factory=set)
    notes: set[str] = field(default_factory=set)

    @property
    def status(self) -> Status:
        kinds = {gap.kind for gap in self.gaps}
        return "endless" if GapKind.ENDLESS in kinds else "unknown" if GapKind.UNBOUNDED in kinds else "bounded"

    def names(self, kind: GapKind) -> tuple[str, ...]:
        return tuple(sorted({name for gap in self.gaps if gap.kind is kind for name in gap.names})[:_MAX_NAMES])


class Summary(NamedTuple):
    """What callers need to know of a method. It holds no position, so most edits leave it equal."""

    amount: Amount
    unpriced: tuple[str, ...] = ()
    unbounded: tuple[str, ...] = ()
    endless: tuple[str, ...] = ()
    needs: frozenset[Formula] = frozenset()
    notes: frozenset[str] = frozenset()
    throws: bool = False
