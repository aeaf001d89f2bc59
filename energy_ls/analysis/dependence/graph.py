"""How values flow through several methods, such as those of one screen."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from energy_ls.analysis.dependence.places import DRAWN, FRAME_TIME, Kind, Place
from energy_ls.analysis.dependence.reading import dependences_in
from energy_ls.core.graphs import reachable
from energy_ls.core.queries import query
from energy_ls.ir.declarations import MethodId
from energy_ls.program.program import Program


class ValueGraph:
    """Only data flows into a field. A timer that decides when a drawn field is set is therefore not itself drawn."""

    def __init__(self, sources: Mapping[Place, set[Place]]) -> None:
        self._sources = sources
        self._origins: dict[frozenset[Place], set[Place]] = {}

    @cached_property
    def drawn(self) -> set[Place]:
        """What reaches a drawing call, as data or as a condition."""
        return _closure([DRAWN], self._sources, lambda _: True)

    @cached_property
    def drawn_directly(self) -> set[Place]:
        """What reaches one without resting in a field on the way."""
        return self.origins([DRAWN])

    @cached_property
    def frame_time(self) -> set[Place]:
        """What holds this frame's time, or a value computed from it, short of any field."""
        return self.before_fields([FRAME_TIME])

    def before_fields(self, places: Iterable[Place]) -> set[Place]:
        """What the places flow into within one frame: parameters, results and conditions."""
        reached = _closure(places, self._uses, lambda each: each.kind not in (Kind.FIELD, Kind.RUNS))
        return {each for each in reached if each.kind is not Kind.FIELD}

    def is_drawn(self, places: Iterable[Place]) -> bool:
        return not self.drawn.isdisjoint(places)

    def is_timed(self, places: Iterable[Place]) -> bool:
        return not self.frame_time.isdisjoint(places)

    def is_used(self, field: Place) -> bool:
        return any(each != field for each in self._uses.get(field, ()))

    def after(self, places: Iterable[Place]) -> set[Place]:
        """All that the places flow into, and themselves."""
        return _closure(places, self._uses, lambda each: each.kind is not Kind.RUNS)

    def before(self, places: Iterable[Place]) -> set[Place]:
        """All that have one of the places `after` them."""
        return _closure(places, self._sources, lambda each: each.kind is not Kind.RUNS)

    @cached_property
    def deciding(self) -> set[Place]:
        """What flows into a condition."""
        return self.before(each for each in self._sources if each.kind is Kind.CONDITION)

    @cached_property
    def lasting(self) -> set[Place]:
        """What flows into a field or into the picture."""
        return self.before(each for each in self._sources if each.kind is Kind.FIELD or each == DRAWN)

    def origins(self, places: Iterable[Place]) -> set[Place]:
        """What the places are computed from, as far back as the nearest fields."""
        start = frozenset(places)
        if start not in self._origins:
            self._origins[start] = _closure(start, self._sources, lambda each: each.kind is not Kind.FIELD)
        return self._origins[start]

    def further_origins(self, places: Iterable[Place], seen: set[Place]) -> list[Place]:
        """Those `origins` that are not among the `seen`, to which they are added."""
        found = list(set(places) - seen)
        seen.update(found)
        for place in found:
            new = self._sources[place] - seen if place in self._sources and place.kind is not Kind.FIELD else set()
            seen |= new
            found += new
        return found

    def fields_behind(self, written: Iterable[Place]) -> set[Place]:
        """The fields that a write changes, through aliases and a setter's parameter."""
        through = (Kind.ALIAS, Kind.PARAMETER)
        return {each for each in _closure(written, self._uses, lambda e: e.kind in through) if each.kind is Kind.FIELD}

    @cached_property
    def _uses(self) -> dict[Place, set[Place]]:
        uses: dict[Place, set[Place]] = {}
        for destination, sources in self._sources.items():
            for source in sources:
                uses.setdefault(source, set()).add(destination)
        return uses


def graph_of(program: Program, methods: Iterable[MethodId]) -> ValueGraph:
    sources: dict[Place, set[Place]] = {}
    shared: dict[Place, set[Place]] = {}
    for method_id in methods:
        for destination, places in _flows(program, method_id).items():
            if destination in shared:
                shared[destination] |= places
            elif destination in sources:
                sources[destination] = shared[destination] = sources[destination] | places
            else:
                sources[destination] = places
    return ValueGraph(sources)


@query
def _flows(program: Program, method_id: MethodId) -> Mapping[Place, set[Place]]:
    """A query of its own, so that an edit which leaves the flows as they were leaves the graphs too."""
    return dependences_in(program, method_id).flows


def _closure(start: Iterable[Place], edges: Mapping[Place, set[Place]], passes: Callable[[Place], bool]) -> set[Place]:
    return set(reachable(start, lambda place: edges[place] if place in edges and passes(place) else ()))
