"""A worklist solver for monotone forward dataflow problems."""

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
) -> dict[BasicBlock, State]:
    """The state that flows into each block that can be reached from the entry."""
    states = {graph.entry: start}
    pending, queued = deque([graph.entry]), {graph.entry}
    while pending:
        block = pending.popleft()
        queued.remove(block)
        result = transfer(block, states[block])
        for successor in block.successors:
            merged = join(states[successor], result) if successor in states else result
            if successor not in states or merged != states[successor]:
                states[successor] = merged
                if successor not in queued:
                    queued.add(successor)
                    pending.append(successor)
    return states
