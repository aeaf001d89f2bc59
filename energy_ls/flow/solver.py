"""The worklist solver for monotone dataflow problems, in either direction."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from typing import Generic, TypeVar

from energy_ls.ir.cfg import BasicBlock, ControlFlowGraph, Passage
from energy_ls.ir.expressions import Expression, Node

State = TypeVar("State")

_PASSAGES_KEPT = 3
"""Inside more `finally` blocks than this at once, the ways through the outer ones are merged."""

_Context = tuple[Passage, ...]
_Edges = Iterable[tuple[BasicBlock, State | None]]


class Problem(ABC, Generic[State]):
    """None for a state means that the path cannot be taken."""

    @abstractmethod
    def join(self, first: State, second: State) -> State: ...

    @abstractmethod
    def step(self, node: Node, state: State) -> State | None: ...

    def branch(self, condition: Expression, holds: bool, state: State) -> State | None:
        """On one edge out of a test."""
        return state

    def thrown(self, node: Node, before: State, after: State | None) -> State | None:
        """On the edge from a step to its handler. By default any step may throw, with any part of it done."""
        return before if after is None else self.join(before, after)

    def uncaught(self, state: State) -> State | None:
        """On the edge that passes all the `catch` clauses of a `try`."""
        return state


def solve_forward(graph: ControlFlowGraph, problem: Problem[State], start: State) -> dict[BasicBlock, State]:
    """The state at the start of each block that can be reached from the entry."""

    def onward(block: BasicBlock, incoming: State) -> _Edges[State]:
        state = problem.uncaught(incoming) if block.is_past_catches else incoming
        for node in block.steps:
            if state is None:
                return
            before, state = state, problem.step(node, state)
            if block.handler:
                yield block.handler, problem.thrown(node, before, state)
        for position, successor in enumerate(block.successors):
            yield successor, _on_edge(problem, block, position, state)

    return _fixed_point(problem, [graph.entry], start, onward, lambda block: (block.enters, block.leaves))


def solve_backward(
    graph: ControlFlowGraph, problem: Problem[State], end: State, other_ends: Iterable[BasicBlock] = ()
) -> dict[BasicBlock, State]:
    """The state at the start of each block from which the exit, or one of the other ends, can be reached."""
    throwing: dict[BasicBlock | None, list[BasicBlock]] = {}
    for block in graph.blocks:
        if block.steps:
            throwing.setdefault(block.handler, []).append(block)

    def through(steps: list[Node], state: State | None) -> State | None:
        for node in reversed(steps):
            state = None if state is None else problem.step(node, state)
        return state

    def onward(block: BasicBlock, incoming: State) -> _Edges[State]:
        state = problem.uncaught(incoming) if block.is_past_catches else incoming
        for earlier in block.predecessors:
            yield earlier, through(earlier.steps, _on_edge(problem, earlier, earlier.successors.index(block), state))
        for earlier in throwing.get(block, ()):
            for position, node in enumerate(earlier.steps):
                thrown = problem.thrown(node, incoming, problem.step(node, incoming))
                yield earlier, through(earlier.steps[:position], thrown)

    return _fixed_point(problem, [graph.exit, *other_ends], end, onward, lambda block: (block.leaves, block.enters))


def states_before_steps(problem: Problem[State], starts: dict[BasicBlock, State]) -> Iterator[tuple[Node, State]]:
    """Of a forward problem that has been solved."""
    for block, start in starts.items():
        state: State | None = start
        for node in block.steps:
            if state is not None:
                yield node, state
                state = problem.step(node, state)


def states_after_steps(problem: Problem[State], starts: dict[BasicBlock, State]) -> Iterator[tuple[Node, State]]:
    """Of a backward problem that has been solved, on the paths that throw nothing."""
    for block in starts:
        edges = (_on_edge(problem, block, at, starts.get(each)) for at, each in enumerate(block.successors))
        ahead = [each for each in edges if each is not None]
        state = reduce(problem.join, ahead) if ahead else None
        for node in reversed(block.steps):
            if state is not None:
                yield node, state
                state = problem.step(node, state)


def _on_edge(problem: Problem[State], block: BasicBlock, position: int, state: State | None) -> State | None:
    if state is None or block.condition is None:
        return state
    return problem.branch(block.condition, position == 0, state)


def _fixed_point(
    problem: Problem[State],
    first: list[BasicBlock],
    start: State,
    onward: Callable[[BasicBlock, State], _Edges[State]],
    passages: Callable[[BasicBlock], tuple[Passage | None, Passage | None]],
) -> dict[BasicBlock, State]:
    states: dict[tuple[BasicBlock, _Context], State] = {(each, ()): start for each in first}
    pending, queued = deque(states), set(states)
    while pending:
        queued.remove(key := pending.popleft())
        for block, state in onward(key[0], states[key]):
            context = _context_at(key[1], *passages(block))
            if state is None or context is None:
                continue
            target = block, context
            merged = problem.join(states[target], state) if target in states else state
            if target not in states or merged != states[target]:
                states[target] = merged
                if target not in queued:
                    queued.add(target)
                    pending.append(target)
    joined: dict[BasicBlock, State] = {}
    for (block, _), state in states.items():
        joined[block] = problem.join(joined[block], state) if block in joined else state
    return joined


def _context_at(context: _Context, opening: Passage | None, closing: Passage | None) -> _Context | None:
    """None where a block leaves a `finally` by another way than it was entered."""
    passage = opening or closing
    if passage is None:
        return context
    others = tuple(each for each in context if each.cleanup is not passage.cleanup)
    if opening:
        return (*others, opening)[-_PASSAGES_KEPT:]
    return others if closing in context or len(others) == len(context) else None
