"""What the values in one method say about its loops, calls and branches."""

from energy_ls.core.queries import query
from energy_ls.cost.formulas import Formula, Symbol
from energy_ls.cost.turns import Turns
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Node
from energy_ls.program.program import Program


class Values:
    def turns(self, loop: Node) -> Turns:
        return Turns(Symbol("turn", "turn"), reason="its turns are not counted")

    def truth(self, condition: Node, assuming: tuple[Formula, ...]) -> bool | None:
        return None


@query
def values_of(program: Program, method_id: MethodId) -> Values:
    return Values()
