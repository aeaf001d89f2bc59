"""Turns an estimate for a lone xCORE thread into cycles and energy at some number of threads."""

from collections.abc import Callable

from energy_ls.core.spans import contains
from energy_ls.cost.amounts import Tally
from energy_ls.cost.bounds import Bound
from energy_ls.cost.estimates import Estimate, loop_cost, loops_in, method_cost, node_cost
from energy_ls.cost.formulas import ZERO, TooComplexError, number
from energy_ls.cost.notation import Smoother, pretty
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Call, Node
from energy_ls.ir.traversal import find_all
from energy_ls.models.xcore import Tile
from energy_ls.program.call_graph import targets
from energy_ls.program.program import Program

_MAX_WRAPPERS = 8


def cycles(work: Bound, tile: Tile, threads: int = 1) -> Bound:
    """A bound whose figures are cycles of the tile's clock, without waiting."""
    return _repriced(work, tile, lambda _: tile.cycles_per_turn(threads))


def written_cycles(taken: Bound) -> str:
    """The formula of `cycles`, to two digits."""
    try:
        terms = (
            Smoother().smooth(count, upper=True) * number(round(tally.nj)) for count, tally in taken.amount.items()
        )
        return pretty(sum(terms, ZERO), rounded=True)
    except TooComplexError:
        return taken.expression


def energy_among(work: Bound, tile: Tile, threads: int) -> Bound:
    """A thread's share of the tile's energy while so many threads are active."""
    return _repriced(work, tile, lambda operation: tile.nj_per_turn(threads, operation))


def stage_cost(program: Program, method_id: MethodId, task: Node) -> tuple[Estimate, bool]:
    """The cost of a task, and whether that is for one turn of its main loop because it has no end."""
    whole = node_cost(program, method_id, task)
    if whole.status == "bounded":
        return whole, False
    turn = main_turn(program, method_id, task)
    # A callee's turn is in terms of its own parameters, where the whole has the arguments put in.
    return turn if turn and not (turn.upper.symbols and not whole.upper.symbols) else whole, turn is not None


def main_turn(program: Program, method_id: MethodId, code: Node, wrappers: int = _MAX_WRAPPERS) -> Estimate | None:
    """A turn of the costliest loop that has no bound, in the code or else in what it calls."""
    loops = (loop_cost(program, method_id, loop) for loop in loops_in(program, method_id) if contains(code, loop))
    turns = [loop.turn for loop in loops if loop.most is None]
    if turns or not wrappers:
        return max(turns, key=lambda turn: turn.upper.typical_nj, default=None)
    for target in (each for call in find_all(code, Call)[::-1] for each in targets(program, call)):
        body, cost = program.body(target), method_cost(program, target)
        if body and cost and cost.status != "bounded":
            return main_turn(program, target, body.root, wrappers - 1)
    return None


def _repriced(work: Bound, tile: Tile, per_turn: Callable[[str], float]) -> Bound:
    def repriced(tally: Tally) -> Tally:
        total = sum(times * (tile.turns(str(name)) or 0) * per_turn(str(name)) for name, times in tally.parts.items())
        return Tally(total, total, total, tally.parts)

    return Bound({count: repriced(tally) for count, tally in work.amount.items()}, is_upper=work.is_upper)
