"""A worklist solver for monotone dataflow problems."""

from collections import deque
from collections.abc import Callable
from typing import TypeVar

from energy_ls.ir.cfg import BasicBlock, ControlFlowGraph

State = TypeVar("State")


def solve(
    graph: ControlFlowGraph,
    start: State,
    transfer: Callable[[BasicBlock, State], State],
    join: Callable[[State, State], State],
    *,
    backward: bool = False,
) -> dict[BasicBlock, State]:
    """The state that flows into each block that can be reached, from the entry or, backward, from the exit."""
    first = graph.exit if backward else graph.entry
    states = {first: start}
    pending, queued = deque([first]), {first}
    while pending:
        block = pending.popleft()
        queued.remove(block)
        result = transfer(block, states[block])
        for neighbour in block.predecessors if backward else block.successors:
            merged = join(states[neighbour], result) if neighbour in states else result
            if neighbour not in states or merged != states[neighbour]:
                states[neighbour] = merged
                if neighbour not in queued:
                    queued.add(neighbour)
                    pending.append(neighbour)
    return states
