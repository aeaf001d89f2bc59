"""The state of reading one body: where the reader stands, and what it has found."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from energy_ls.analysis.dependence.access_paths import as_places
from energy_ls.analysis.dependence.events import Dependences, Event
from energy_ls.analysis.dependence.paths import START, Branch, Fold, Path, Shape
from energy_ls.analysis.dependence.places import NOWHERE, Kind, Place, Places
from energy_ls.analysis.dependence.roles import Role
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Expression, Node
from energy_ls.program.program import Program


class Recorder:
    def __init__(self, program: Program, method: MethodId) -> None:
        self.program = program
        self.method = method
        self.dependences = Dependences([], {}, [])
        self.path = START
        self.statement: tuple[Node, Path] | None = None
        self._resets: dict[str, tuple[Path, Places]] = {}
        self._places = 0
        self._conditions: dict[int, Fold[Places]] = {}

    def new_place(self, kind: Kind) -> Place:
        """Numbered in order, not by position, so that most edits leave the flows as they were."""
        self._places += 1
        return Place(kind, self.method, self._places)

    def flow(self, sources: Iterable[Place], *destinations: Place) -> None:
        if flowing := [each for each in sources if each.kind is not Kind.ACCESS_PATH]:
            for destination in destinations:
                self.dependences.flows.setdefault(destination, set()).update(flowing)

    def branch(self, shape: Shape, sources: Places, condition: Expression | None, arms: int = 2) -> Branch:
        place = self.new_place(Kind.CONDITION)
        self.flow(sources, place)
        return Branch(shape, place, sources, condition, arms)

    @contextmanager
    def inside(self, branch: Branch, arm: int) -> Iterator[None]:
        outer = self.path
        self.path = outer.into(branch, arm)
        yield
        self.path = outer

    def conditions(self, depth: int = 0) -> Places:
        """What decides that the reader's path is taken, from `depth` on."""
        if depth not in self._conditions:
            self._conditions[depth] = Fold(NOWHERE, lambda way, path: self.merged(way | {path.arm.branch.place}), depth)
        return self._conditions[depth](self.path)

    def merged(self, sources: Places) -> Places:
        """The same sources, with one place for all the conditions among them."""
        conditions = [each for each in sources if each.kind in (Kind.CONDITION, Kind.CONDITIONS)]
        if len(conditions) < 2:
            return sources
        place = self.new_place(Kind.CONDITIONS)
        self.flow(conditions, place)
        return sources.difference(conditions) | {place}

    def control(self, destination: Place) -> None:
        """Note that the conditions around, and the method's being called at all, decide about a place."""
        self.flow((*self.conditions(), Place(Kind.RUNS, self.method)), destination)

    def record(self, role: Role, node: Node, sources: Places = NOWHERE, written: Places = NOWHERE) -> Event:
        statement = self.statement[0] if self.statement and self.statement[1] is self.path else None
        event = Event(role, self.method, node, self.path, statement, sources, written)
        self.dependences.events.append(event)
        return event

    def write(self, role: Role, node: Node, sources: Places, written: Places, access_paths: list[str]) -> None:
        """A change of something that outlives the call; `written` is empty for anything else."""
        self.flow(sources, *written)
        if not written:
            return
        event = self.record(role, node, sources, written)
        event.access_paths = as_places(access_paths)
        if role in (Role.ACCUMULATE, Role.GROW):
            earlier = self._reset_of(access_paths[0])
            event.is_scratch = earlier is not None
            event.sources |= earlier or NOWHERE
        elif role is not Role.SHRINK:
            self._resets.update((each, (self.path, sources)) for each in access_paths if self._reset_of(each) is None)

    def _reset_of(self, access_path: str) -> Places | None:
        """What a place, or the object that it is part of, was set from on the way here."""
        while access_path:
            path, sources = self._resets.get(access_path, (None, NOWHERE))
            if path is not None and path.leads_to(self.path):
                return sources
            access_path = access_path.rpartition(".")[0]
        return None
