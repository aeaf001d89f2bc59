"""Ashley's engine, and the systems that it runs in the order of their priorities."""

from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from energy_ls.library.stand_ins.entities import Entity, Family, ImmutableArray
from energy_ls.library.stand_ins.reflection import ClassValue
from energy_ls.library.stand_ins.runtime import Instance, first, numbers, real, whole


class _Listening(NamedTuple):
    priority: int
    family: Family
    listener: Any


class Engine(Instance, stands_for="com.badlogic.ashley.core.Engine"):
    """While a system or a listener runs, changes to the families wait."""

    is_busy = False
    entities_ever = 0

    def prepare(self) -> None:
        self.entities, self.systems = ImmutableArray(self.world), ImmutableArray(self.world)
        self.families: dict[Family, ImmutableArray] = {}
        self.memberships: dict[Entity, set[Family]] = {}
        self.listenings: list[_Listening] = []
        self.waiting: deque[tuple[Callable[[Entity], None], Entity]] = deque()

    def createEntity(self) -> Entity:
        return Entity(self.world)

    def createComponent(self, kind: ClassValue) -> Any:
        return kind.newInstance()

    def addEntity(self, entity: Entity) -> None:
        self.entities_ever = entity.id = self.entities_ever + 1
        self.carry_out(self._add, entity)

    def removeEntity(self, entity: Entity) -> None:
        entity.scheduledForRemoval = True
        self.carry_out(self.take_out, entity)

    def removeAllEntities(self, family: Family | None = None) -> None:
        for each in tuple((self.getEntitiesFor(family) if family else self.entities).held):
            self.removeEntity(each)

    def getEntity(self, number: Any) -> Any:
        return next((each for each in self.entities.held if each.id == number), None)

    def getEntitiesFor(self, family: Family) -> ImmutableArray:
        if family not in self.families:
            self.world.spend(len(self.memberships) >> 2)
            members = self.families[family] = ImmutableArray(self.world)
            members.held += filter(family.matches, self.entities.held)
            for each in members.held:
                self.memberships[each].add(family)
        return self.families[family]

    def addEntityListener(self, *given: Any) -> None:
        self.getEntitiesFor(family := first(Family, given) or self.world.statics(Family))
        self.listenings.append(_Listening(whole(next(iter(numbers(given)), 0)), family, given[-1]))
        self.listenings.sort(key=lambda each: each.priority)

    def removeEntityListener(self, listener: Any) -> None:
        self.listenings = [each for each in self.listenings if each.listener is not listener]

    def addSystem(self, system: "EntitySystem") -> None:
        if old := self.getSystem(system.getClass()):
            self.removeSystem(old)
        self.systems.held[:] = sorted([*self.systems.held, system], key=lambda each: whole(each.priority))
        system.engine = self
        system.run_own("addedToEngine", self)

    def removeSystem(self, system: "EntitySystem") -> None:
        self.systems.held.remove(system)
        system.engine = None
        system.run_own("removedFromEngine", self)

    def removeAllSystems(self) -> None:
        for each in tuple(self.systems.held):
            self.removeSystem(each)

    def getSystem(self, kind: ClassValue) -> Any:
        return next((each for each in self.systems.held if each.kind.id == kind.type_id), None)

    def update(self, delta: Any) -> None:
        self.world.charge("Engine.update.system", len(self.systems.held))
        for system in self.systems.held:
            self.world.spend(1)
            if system.run_own("checkProcessing"):
                self._while_busy(self.world.call, system, "update", delta)

    def carry_out(self, change: Callable[[Entity], None], entity: Entity) -> None:
        self.waiting.append((change, entity)) if self.is_busy else self._while_busy(change, entity)

    def sort_into_families(self, entity: Entity) -> None:
        if (before := self.memberships.get(entity)) is None:
            return
        self.world.spend(1 + (len(self.families) >> 2))
        after = self.memberships[entity] = {
            each for each in self.families if each.matches(entity) and not entity.removing
        }
        for family in before - after:
            self.families[family].drop(entity)
        for family in after - before:
            self.families[family].add(entity)
        for event, families in ("entityRemoved", before - after), ("entityAdded", after - before):
            for each in [each for each in self.listenings if each.family in families]:
                self.world.call(each.listener, event, entity)

    def take_out(self, entity: Entity) -> None:
        if entity in self.memberships:
            entity.scheduledForRemoval, entity.removing = False, True
            self.entities.drop(entity)
            self.sort_into_families(entity)
            entity.home, entity.removing = None, False
            del self.memberships[entity]

    def _add(self, entity: Entity) -> None:
        if entity not in self.memberships:
            entity.home, self.memberships[entity] = self, set()
            self.entities.add(entity)
            self.sort_into_families(entity)

    def _while_busy(self, work: Callable[..., Any], *arguments: Any) -> None:
        self.is_busy = True
        try:
            work(*arguments)
            while self.waiting:
                change, entity = self.waiting.popleft()
                change(entity)
        finally:
            self.is_busy = False


class PooledEngine(Engine, stands_for="com.badlogic.ashley.core.PooledEngine"):
    def createComponent(self, kind: ClassValue) -> Any:
        """In a steady game it comes from the pool, so its constructor is no part of a frame."""
        with self.world.aside():
            return kind.newInstance()


class EntitySystem(Instance, stands_for="com.badlogic.ashley.core.EntitySystem"):
    priority: Any = 0
    processing: Any = True
    engine: Any = None

    def init(self, *given: Any) -> None:
        self.priority = next((each for each in given if type(each) is int), 0)

    def checkProcessing(self) -> Any:
        return self.processing

    def addedToEngine(self, engine: Engine) -> None:
        pass

    def removedFromEngine(self, engine: Engine) -> None:
        pass


class IteratingSystem(EntitySystem, stands_for="com.badlogic.ashley.systems.IteratingSystem"):
    def prepare(self) -> None:
        self.family, self.entities = Family(self.world), ImmutableArray(self.world)

    def init(self, *given: Any) -> None:
        super().init(*given)
        self.family = first(Family, given) or self.family

    def addedToEngine(self, engine: Engine) -> None:
        self.entities = engine.getEntitiesFor(self.family)

    def update(self, *delta: Any) -> None:
        self.world.charge("IteratingSystem.update.entity", len(self.entities.held))
        self.world.for_each(self.entities.held, lambda each: self.world.call(self, "processEntity", each, *delta))


class SortedSystem(IteratingSystem, stands_for="com.badlogic.ashley.systems.SortedIteratingSystem"):
    comparator: Any = None
    is_sorted = True

    def init(self, *given: Any) -> None:
        super().init(*given)
        self.comparator = given[1]

    def addedToEngine(self, engine: Engine) -> None:
        self.entities.held[:], self.is_sorted = engine.getEntitiesFor(self.family).held, False
        engine.addEntityListener(self.family, self)

    def removedFromEngine(self, engine: Engine) -> None:
        engine.removeEntityListener(self)
        self.entities.clear()

    def entityAdded(self, entity: Entity) -> None:
        self.entities.add(entity)
        self.forceSort()

    def entityRemoved(self, entity: Entity) -> None:
        self.entities.drop(entity)
        self.forceSort()

    def forceSort(self) -> None:
        self.is_sorted = False

    def getEntities(self) -> ImmutableArray:
        if not self.is_sorted:
            self.is_sorted = True
            self.entities.sort(self.comparator)
        return self.entities

    def update(self, *delta: Any) -> None:
        self.getEntities()
        super().update(*delta)


class IntervalSystem(IteratingSystem, stands_for="com.badlogic.ashley.systems.IntervalSystem IntervalIteratingSystem"):
    interval = elapsed = 0.0

    def init(self, *given: Any) -> None:
        self.family = first(Family, given) or self.family
        interval, self.priority = (*numbers(given), 0)[:2]
        self.interval = real(interval)

    def update(self, *delta: Any) -> None:
        self.world.stir()
        turns, self.elapsed = divmod(self.elapsed + real(delta[0]), self.interval) if self.interval > 0 else (1, 0.0)
        for _ in range(whole(turns)):
            self.world.spend(1)
            self.run_own("updateInterval")

    def updateInterval(self) -> None:
        super().update()
