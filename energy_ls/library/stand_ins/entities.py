"""Ashley's entities, their components, and the families that they fall into."""

from typing import TYPE_CHECKING, Any

from energy_ls.library.stand_ins.reflection import ClassValue
from energy_ls.library.stand_ins.runtime import UNKNOWN, Array, Instance, spread
from energy_ls.library.stand_ins.sequences import Sequence

if TYPE_CHECKING:
    from energy_ls.library.stand_ins.entity_systems import Engine


class ImmutableArray(Sequence, stands_for="com.badlogic.ashley.utils.ImmutableArray"):
    SEARCH = "GdxArray"
    peek = Sequence.last

    def init(self, *arguments: Any) -> None:
        self.held = arguments[0].held

    def size(self) -> int:
        return len(self.held)

    def random(self) -> Any:
        return self.held[int(self.world.random() * len(self.held))] if self.held else None

    def drop(self, value: Any) -> None:
        """Ashley's arrays are unordered: the last element fills the gap."""
        self.world.spend(len(self.held) >> 7)
        self.held[self.held.index(value)] = self.held[-1]
        self.held.pop()


class Signal(Sequence, stands_for="com.badlogic.ashley.signals.Signal"):
    remove, removeAllListeners = Sequence.removeValue, Sequence.clear

    def dispatch(self, value: Any) -> None:
        for listener in tuple(self.held):
            self.world.call(listener, "receive", self, value)


class Entity(Instance, stands_for="com.badlogic.ashley.core.Entity"):
    home: "Engine | None" = None
    scheduledForRemoval = removing = False
    id = 0

    def prepare(self) -> None:
        self.by_type: dict[str, Any] = {}

    def add(self, component: Any) -> "Entity":
        if self.by_type.get(component.kind.id) is not component:
            self.by_type[component.kind.id] = component
            self._announce("componentAdded")
        return self

    def addAndReturn(self, component: Any) -> Any:
        self.add(component)
        return component

    def remove(self, kind: ClassValue) -> Any:
        if component := self.by_type.pop(kind.type_id, None):
            self._announce("componentRemoved")
        return component

    def removeAll(self) -> None:
        self.by_type.clear()
        self._announce("componentRemoved")

    def getComponent(self, kind: ClassValue) -> Any:
        return self.by_type.get(kind.type_id)

    def getComponents(self) -> ImmutableArray:
        made = ImmutableArray(self.world)
        made.held += self.by_type.values()
        return made

    def _announce(self, signal: str) -> None:
        if self.home:
            self.home.carry_out(self.home.sort_into_families, self)
        # The signal exists only once the game has asked for it.
        if isinstance(listeners := getattr(self, signal, None), Signal):
            listeners.dispatch(self)


class ComponentMapper(Instance, stands_for="com.badlogic.ashley.core.ComponentMapper"):
    type_id = ""

    def getFor(self, kind: ClassValue) -> "ComponentMapper":
        made = ComponentMapper(self.world)
        made.type_id = kind.type_id
        return made

    def get(self, entity: Entity) -> Any:
        return entity.by_type.get(self.type_id) if self.type_id else UNKNOWN

    def has(self, entity: Entity) -> bool:
        return self.type_id in entity.by_type


class ComponentType(Instance, stands_for="com.badlogic.ashley.core.ComponentType"):
    def getBitsFor(self, *kinds: Any) -> Array:
        return Array(spread(kinds))


class FamilyBuilder(Instance, stands_for="com.badlogic.ashley.core.Family.Builder"):
    needed = wanted = barred = frozenset[str]()

    def all(self, *kinds: Any) -> "FamilyBuilder":
        self.needed = _types(kinds)
        return self

    def one(self, *kinds: Any) -> "FamilyBuilder":
        self.wanted = _types(kinds)
        return self

    def exclude(self, *kinds: Any) -> "FamilyBuilder":
        self.barred = _types(kinds)
        return self

    def get(self) -> "Family":
        """Equal families are one object."""
        known, terms = self.world.statics(Family).known, (self.needed, self.wanted, self.barred)
        if terms not in known:
            known[terms] = Family(self.world)
            known[terms].terms = terms
        return known[terms]


_Terms = tuple[frozenset[str], frozenset[str], frozenset[str]]


class Family(Instance, stands_for="com.badlogic.ashley.core.Family"):
    terms: _Terms = (frozenset(), frozenset(), frozenset())

    def prepare(self) -> None:
        self.known: dict[_Terms, Family] = {}

    def all(self, *kinds: Any) -> FamilyBuilder:
        return FamilyBuilder(self.world).all(*kinds)

    def one(self, *kinds: Any) -> FamilyBuilder:
        return FamilyBuilder(self.world).one(*kinds)

    def exclude(self, *kinds: Any) -> FamilyBuilder:
        return FamilyBuilder(self.world).exclude(*kinds)

    def getFor(self, *given: Any) -> "Family":
        """Before version 1.4 it took classes, or the bits of all three terms."""
        if len(given) == 3 and not isinstance(given[0], ClassValue):
            return self.all(given[0]).one(given[1]).exclude(given[2]).get()
        return self.all(*given).get()

    getFamilyFor = getFor

    def matches(self, entity: Entity) -> bool:
        (needed, wanted, barred), held = self.terms, entity.by_type.keys()
        return held >= needed and held.isdisjoint(barred) and not (wanted and held.isdisjoint(wanted))


def _types(kinds: tuple[Any, ...]) -> frozenset[str]:
    return frozenset(each.type_id for each in spread(kinds) if isinstance(each, ClassValue))
