"""Searching a graph that is given by a function."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

Vertex = TypeVar("Vertex", bound=Hashable)


def reachable(
    roots: Iterable[Vertex], following: Callable[[Vertex], Iterable[Vertex]], depth: int | None = None
) -> Iterator[Vertex]:
    """The roots and all that they lead to in `depth` steps or fewer, nearest first.

    Each comes when it is first seen, before it is followed.
    """
    distances = dict.fromkeys(roots, 0)
    pending = list(distances)
    yield from pending
    for vertex in pending:
        distance = distances[vertex]
        for each in following(vertex) if distance != depth else ():
            if each not in distances:
                distances[each] = distance + 1
                pending.append(each)
                yield each
