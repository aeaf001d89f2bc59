"""Ball–Larus numbering, with the increments on blocks instead of edges.

Source has no safe place for code on an edge, but always one before a statement. So a block adds the same weight
whichever way it is reached, which leaves gaps between numbers. Every prefix of a path has a number too, so that a
path that an exception ends is still counted.
"""

from dataclasses import dataclass, field

from energy_ls.measure.profiling.plan import CAUGHT, LEFT, Edge, Routine

_MOST_PATHS = 64
"""Paths double with every `if`. A block with more than this ahead of it starts paths of its own."""


@dataclass(slots=True, eq=False)
class Vertex:
    """A block in the graph. A cut ends the path that reaches it, and starts another."""

    index: int
    has_probe: bool
    is_cut: bool = False
    successors: list["Vertex"] = field(default_factory=list)
    leaves: bool = False
    """It can be the last block of its method, or the last before a `finally`."""
    weight: int = 0
    first_path: int = 0


def number_paths(vertices: list[Vertex], routine: Routine, *, catches: bool) -> None:
    """Sets weights and first paths, and the routine's edges. Only an edge to a cut may lead back in `vertices`."""
    probes = [each for each in vertices if each.has_probe]
    routes = {each: _routes(each) for each in probes}
    predecessors: dict[Vertex | None, list[Vertex]] = {}
    for source in probes:
        for target in routes[source]:
            predecessors.setdefault(target, []).append(source)
    reserved = (CAUGHT if catches else LEFT) + 1
    numbers_used = dict.fromkeys(probes, reserved)
    for vertex in [*(each for each in probes if each.is_cut), *(each for each in reversed(probes) if not each.is_cut)]:
        sources = predecessors.get(vertex, [])
        vertex.is_cut = vertex.is_cut or not sources or numbers_used[vertex] > _MOST_PATHS
        vertex.weight = max((numbers_used[each] for each in sources), default=0)
        for source in sources:
            numbers_used[source] = vertex.weight + (1 if vertex.is_cut else numbers_used[vertex])
    for vertex in probes:
        edges = [
            Edge(target.weight if target else LEFT, through, target.index if target and not target.is_cut else None)
            for target, through in routes[vertex].items()
        ]
        routine.edges[vertex.index] = [*edges, Edge(CAUGHT, [], None)] if catches else edges
        if vertex.is_cut:
            vertex.first_path = routine.size
            routine.starts[routine.size] = vertex.index
            routine.size += numbers_used[vertex]


def _routes(source: Vertex) -> dict[Vertex | None, list[int]]:
    """Each probe that can come next, or None for leaving, with the blocks without a probe on the way."""
    found: dict[Vertex | None, list[int]] = {}
    pending, seen = [(source, list[int]())], set[Vertex]()
    for vertex, through in pending:
        if vertex.leaves:
            found.setdefault(None, through)
        for successor in vertex.successors:
            if successor.has_probe:
                found.setdefault(successor, through)
            elif successor not in seen:
                seen.add(successor)
                pending.append((successor, [*through, successor.index]))
    return found
