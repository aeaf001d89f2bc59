"""Searching a graph that is given by a function."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

Vertex = TypeVar("Vertex", bound=Hashable)


def reachable(roots: Iterable[Vertex], following: Callable[[Vertex], Iterable[Vertex]]) -> Iterator[Vertex]:
    """The roots and all that they lead to, nearest first. Each comes when it is first seen, before it is followed."""
    pending = list(dict.fromkeys(roots))
    seen = set(pending)
    yield from pending
    for vertex in pending:
        for each in following(vertex):
            if each not in seen:
                seen.add(each)
                pending.append(each)
                yield each
