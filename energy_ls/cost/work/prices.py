"""What a body's operations are, and what its model asks for each."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from energy_ls.core.energy import Energy
from energy_ls.core.platforms import Platform
from energy_ls.core.queries import query
from energy_ls.cost.work.amounts import Tally
from energy_ls.ir import c_operations, operations
from energy_ls.ir.expressions import Node
from energy_ls.ir.statements import Body, ForEach, Loop
from energy_ls.models.model import Model
from energy_ls.program.program import Program

TRUSTED = "trusted"
"""One nanojoule of a cost that an annotation states."""
TEXTURE = "texture.load"
TEXTURE_BYTE = "texture.load.byte"
TEXTURE_PIXEL = "texture.load.pixel"

_TALLIES_KEPT = 4096


class Vocabulary(NamedTuple):
    operations_of: Callable[[Node], Sequence[str]]
    evaluated_children: Callable[[Node], Sequence[Node]]
    turn_operations: Callable[[Loop | ForEach], Sequence[str]]
    entry_operations: Callable[[Body], Sequence[str]]


class Prices(dict[str, Energy | None]):
    """Filled in as it is asked. A library call has its usual price here: `library_work` says if that is a bound."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.tally_with_unpriced = lru_cache(_TALLIES_KEPT)(self._tally_with_unpriced)
        self[TRUSTED] = Energy(1, 1, 1)
        if upload := model.texture_upload:
            self.update({TEXTURE: upload.fixed.energy, TEXTURE_BYTE: upload.per_byte.energy})
            self[TEXTURE_PIXEL] = upload.per_pixel.energy if upload.per_pixel else None

    def __missing__(self, operation: str) -> Energy | None:
        price = self.model.typical_price(operation)
        energy = self[operation] = price.energy if price else None
        return energy

    def tally(self, performed: Iterable[str]) -> Tally:
        """An operation with no price is counted all the same."""
        return self._tally_with_unpriced(tuple(performed))[0]

    def _tally_with_unpriced(self, performed: tuple[str, ...]) -> tuple[Tally, list[str]]:
        parts: dict[Hashable, float] = {}
        nj = low_nj = high_nj = 0.0
        for operation in performed:
            parts[operation] = parts.get(operation, 0) + 1
            if price := self[operation]:
                nj, low_nj, high_nj = nj + price.nj, low_nj + price.low_nj, high_nj + price.high_nj
        return Tally(nj, low_nj, high_nj, parts), [each for each in dict.fromkeys(performed) if self[each] is None]


@query
def prices(program: Program, platform: Platform) -> Prices:
    return Prices(program.model(platform))


@cache
def vocabulary(platform: Platform) -> Vocabulary:
    if platform is Platform.XCORE:
        c = c_operations
        return Vocabulary(c.operations_of, c.evaluated_children, c.turn_operations, c.entry_operations)
    return Vocabulary(operations.operations_of, operations.evaluated_children, operations.turn_operations, lambda _: ())
