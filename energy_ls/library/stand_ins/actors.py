"""scene2d's tree of actors and groups.

A call that the game makes is charged where it is linked. What the library calls by itself is charged here.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from energy_ls.library.stand_ins.batches import ShapeRenderer, SpriteBatch
from energy_ls.library.stand_ins.geometry import Color, Rectangle, Vector2
from energy_ls.library.stand_ins.runtime import GDX, Instance, whole
from energy_ls.library.stand_ins.sequences import GdxArray

if TYPE_CHECKING:
    from energy_ls.library.stand_ins.stages import Stage

CENTRE, TOP, BOTTOM, LEFT, RIGHT = 1, 2, 4, 8, 16

_CHANGE_EVENT = f"{GDX}scenes.scene2d.utils.ChangeListener.ChangeEvent"
_MOST_LISTENERS = 100


def tell(receiver: Instance, name: str, *arguments: Any) -> None:
    """Calls a method that does nothing unless the project has overridden it."""
    if receiver.kind.overrides(name, len(arguments)):
        receiver.world.call(receiver, name, *arguments)


def shares_of(alignment: Any) -> tuple[float, float]:
    """How far across, and how far up, an alignment lies."""
    bits = whole(alignment, CENTRE)
    return 0.0 if bits & LEFT else 1.0 if bits & RIGHT else 0.5, 0.0 if bits & BOTTOM else 1.0 if bits & TOP else 0.5


class Actor(Instance, stands_for="gdx.scenes.scene2d.Actor"):
    DRAW = "Actor.draw"
    """The operation that prices one of these being drawn by its group."""

    x: Any = 0.0
    y: Any = 0.0
    width: Any = 0.0
    height: Any = 0.0
    originX: Any = 0.0
    originY: Any = 0.0
    rotation: Any = 0.0
    scaleX: Any = 1.0
    scaleY: Any = 1.0
    visible: Any = True
    debugged: Any = False
    programmaticChangeEvents: Any = True
    change_listeners: tuple[Instance, ...] = ()
    name = userObject = None
    parent: "Group | None" = None
    stage: "Stage | None" = None

    def prepare(self) -> None:
        self.color, self.actions = Color(self.world), GdxArray(self.world)

    def act(self, delta: Any) -> None:
        world, running = self.world, self.actions.held
        if not running:
            return
        world.stir()
        world.charge("Actor.act.action", len(running))
        for action in tuple(running):
            if action in running and (action).run_own("act", delta) and action in running:
                running.remove(action)
        world.spend(len(running) ** 2 >> 8)

    def draw(self, batch: SpriteBatch, alpha: Any) -> None:
        pass

    def draw_in_group(self, batch: SpriteBatch, alpha: Any) -> None:
        if self.kind.overrides("draw", 2):
            self.world.call(self, "draw", batch, alpha)
        else:
            self.world.charge(self.DRAW)
            self.draw(batch, alpha)

    def addAction(self, action: Instance) -> None:
        (action).run_own("setActor", self)
        self.actions.held.append(action)

    def removeAction(self, action: Any) -> None:
        self.actions.held[:] = (each for each in self.actions.held if each is not action)

    def hasActions(self) -> bool:
        return bool(self.actions.held)

    def clearActions(self) -> None:
        self.actions.clear()

    def clear(self, *_: Any) -> None:
        self.clearActions()
        self.clearListeners()

    def addListener(self, listener: Any) -> bool:
        if isinstance(listener, Instance) and listener.kind.overrides("changed", 2):
            self.change_listeners = (*self.change_listeners[-_MOST_LISTENERS:], listener)
        return True

    def clearListeners(self) -> None:
        self.change_listeners = ()

    def announce_change(self) -> None:
        """The only event that comes without input. Menus use it to show their first tab."""
        for each in self.ascendants() if self.programmaticChangeEvents else ():
            for listener in each.change_listeners:
                self.world.call(listener, "changed", self.world.create(_CHANGE_EVENT), self)

    def setStage(self, stage: "Stage | None") -> None:
        self.stage = stage

    def remove(self) -> bool:
        return self.parent is not None and self.parent.removeActor(self)

    def hasParent(self) -> bool:
        return self.parent is not None

    def ascendants(self) -> Iterator["Actor"]:
        """From itself up to the root."""
        actor: Actor | None = self
        while actor:
            self.world.spend(1)
            yield actor
            actor = actor.parent

    def isDescendantOf(self, other: Any) -> bool:
        return other in self.ascendants()

    def getZIndex(self) -> int:
        return self.parent.children.held.index(self) if self.parent else -1

    def setZIndex(self, at: Any) -> bool:
        if self.parent:
            self.parent.children.held.remove(self)
            self.parent.children.held.insert(whole(at), self)
        return self.parent is not None

    def toFront(self) -> None:
        self.setZIndex(1 << 30)

    def toBack(self) -> None:
        self.setZIndex(0)

    def getX(self, alignment: Any = LEFT) -> Any:
        return self.x if alignment == LEFT else self.x + self.width * shares_of(alignment)[0]

    def getY(self, alignment: Any = BOTTOM) -> Any:
        return self.y if alignment == BOTTOM else self.y + self.height * shares_of(alignment)[1]

    def getRight(self) -> Any:
        return self.x + self.width

    def getTop(self) -> Any:
        return self.y + self.height

    def setPosition(self, x: Any, y: Any, alignment: Any = None) -> None:
        if alignment is not None:
            across, up = shares_of(alignment)
            x, y = x - self.width * across, y - self.height * up
        if x != self.x or y != self.y:
            self.x, self.y = x, y
            self.world.stir()
            tell(self, "positionChanged")

    def setX(self, x: Any, alignment: Any = LEFT) -> None:
        self.setPosition(x, self.y, alignment & ~TOP | BOTTOM)

    def setY(self, y: Any, alignment: Any = BOTTOM) -> None:
        self.setPosition(self.x, y, alignment | LEFT)

    def moveBy(self, x: Any, y: Any) -> None:
        self.setPosition(self.x + x, self.y + y)

    def setSize(self, width: Any, height: Any) -> None:
        if width != self.width or height != self.height:
            self.width, self.height = width, height
            (self).run_own("sizeChanged")

    def sizeChanged(self) -> None:
        pass

    def setWidth(self, width: Any) -> None:
        self.setSize(width, self.height)

    def setHeight(self, height: Any) -> None:
        self.setSize(self.width, height)

    def sizeBy(self, *amounts: Any) -> None:
        self.setSize(self.width + amounts[0], self.height + amounts[-1])

    def setBounds(self, x: Any, y: Any, width: Any, height: Any) -> None:
        self.setPosition(x, y)
        self.setSize(width, height)

    def setOrigin(self, *given: Any) -> None:
        across, up = shares_of(given[0])
        self.originX, self.originY = given if given[1:] else (self.width * across, self.height * up)

    def setScale(self, *scales: Any) -> None:
        self.scaleX, self.scaleY = scales[0], scales[-1]

    def scaleBy(self, *amounts: Any) -> None:
        self.setScale(self.scaleX + amounts[0], self.scaleY + amounts[-1])

    def rotateBy(self, degrees: Any) -> None:
        self.rotation += degrees

    def setColor(self, *given: Any) -> None:
        self.color.set(*given)

    def localToStageCoordinates(self, point: Vector2) -> Vector2:
        for each in self.ascendants():
            point.set(point.x + each.x, point.y + each.y)
        return point

    def stageToLocalCoordinates(self, point: Vector2) -> Vector2:
        return point.sub(self.localToStageCoordinates(Vector2(self.world)))

    def clipBegin(self, *area: Any) -> bool:
        width, height = area[2:] or (self.width, self.height)
        return self.stage is not None and not (width <= 0 or height <= 0)

    def hit(self, x: Any, y: Any, _is_touchable: Any) -> "Actor | None":
        return self if self.visible and 0 <= x < self.width and 0 <= y < self.height else None

    def setDebug(self, is_on: Any = True, *_: Any) -> "Actor":
        self.debugged = is_on
        # As in the library, every stage looks for outlines once any actor has had one.
        self.world.statics(Actor).debugged |= bool(is_on)
        return self

    def debug(self, *_: Any) -> "Actor":
        return self.setDebug()

    def draw_outlines(self, shapes: ShapeRenderer, is_forced: bool) -> None:
        if self.debugged or is_forced:
            self.world.charge("ShapeRenderer.rect")
            shapes.rect()


class UnknownActor(Actor):
    """It takes the place of what the game adds to a group from a library that is not known."""

    def draw(self, batch: SpriteBatch, alpha: Any) -> None:
        self.world.leave_out("an actor whose class is not known")


class Group(Actor, stands_for="gdx.scenes.scene2d.Group"):
    DRAW = "Group.draw"

    transform: Any = True
    cullingArea: Any = None

    def prepare(self) -> None:
        super().prepare()
        self.children = GdxArray(self.world)

    def act(self, delta: Any) -> None:
        super().act(delta)
        world, children, own = self.world, tuple(self.children.held), 0
        for child in children:
            if child.kind.overrides("act", 1):
                own += 1
                world.call(child, "act", delta)
            else:
                child.act(delta)
        world.spend(len(children))
        if own:
            # These are charged for their own call of `Actor.act`, which the price of a stage's actor includes.
            world.charge("Group.act.child", own)
            world.charge("Stage.hit.actor", own)
        if len(children) > own:
            world.charge("Stage.act.actor", len(children) - own)

    def draw(self, batch: SpriteBatch, alpha: Any) -> None:
        if self.transform:
            self.world.charge("Group.draw.transform")
            batch.send()
        self.draw_contents(batch, alpha)
        if self.transform:
            batch.send()

    def draw_contents(self, batch: SpriteBatch, alpha: Any) -> None:
        (self).run_own("drawChildren", batch, alpha)

    def applyTransform(self, batch: Any, *_: Any) -> None:
        batch.flush()

    resetTransform = applyTransform

    def drawChildren(self, batch: SpriteBatch, alpha: Any) -> None:
        children, area = tuple(self.children.held), self.cullingArea
        if not children:
            return
        self.world.charge("Group.draw.child", len(children))
        self.world.spend(len(children) >> 1)
        alpha, culls = alpha * self.color.a, isinstance(area, Rectangle)
        for child in children:
            if child.visible and not (culls and _is_outside(child, area)):
                child.draw_in_group(batch, alpha)

    def draw_outlines(self, shapes: ShapeRenderer, is_forced: bool) -> None:
        super().draw_outlines(shapes, is_forced)
        if self.transform:
            shapes.flush()
        self.world.spend(len(self.children.held) >> 1)
        for child in self.children.held:
            if child.visible:
                child.draw_outlines(shapes, is_forced)
        if self.transform:
            shapes.flush()

    def addActorAt(self, at: Any, actor: Any) -> None:
        if actor is None:
            return
        if not isinstance(actor, Actor):
            actor = UnknownActor(self.world)
        if actor.parent is not self and not (isinstance(actor, Group) and self.isDescendantOf(actor)):
            actor.remove()
            self.children.held.insert(whole(at), actor)
            actor.parent = self
            tell(actor, "setParent", self)
            (actor).run_own("setStage", self.stage)
            (self).run_own("childrenChanged")

    def addActor(self, actor: Any) -> None:
        self.addActorAt(len(self.children.held), actor)

    def addActorBefore(self, other: Actor, actor: Any) -> None:
        self.addActorAt(other.getZIndex(), actor)

    def addActorAfter(self, other: Actor, actor: Any) -> None:
        self.addActorAt(other.getZIndex() + 1, actor)

    def removeActor(self, actor: Any, *_: Any) -> bool:
        if not isinstance(actor, Actor) or actor.parent is not self:
            return False
        self.children.removeValue(actor, True)
        actor.parent = None
        (actor).run_own("setStage", None)
        (self).run_own("childrenChanged")
        return True

    def removeActorAt(self, at: int, *_: Any) -> Any:
        self.removeActor(actor := self.children.held[at])
        return actor

    def clearChildren(self, *_: Any) -> None:
        for child in tuple(self.children.held):
            self.removeActor(child)

    def clear(self, *_: Any) -> None:
        super().clear()
        self.clearChildren()

    def childrenChanged(self) -> None:
        pass

    def setStage(self, stage: "Stage | None") -> None:
        self.stage = stage
        self.world.spend(len(self.children.held))
        for child in tuple(self.children.held):
            (child).run_own("setStage", stage)

    def getChild(self, at: Any) -> Any:
        return self.children.get(at)

    def hasChildren(self) -> bool:
        return bool(self.children.held)

    def findActor(self, name: Any) -> Any:
        children = self.children.held
        self.world.spend(len(children) >> 2)
        below = (each.findActor(name) for each in children if isinstance(each, Group))
        return next((each for each in children if each.name == name), None) or next(filter(None, below), None)

    def debugAll(self) -> Actor:
        return self.setDebug()


def _is_outside(actor: Actor, area: Rectangle) -> bool:
    is_beside = actor.x > area.x + area.width or actor.x + actor.width < area.x
    return bool(is_beside or actor.y > area.y + area.height or actor.y + actor.height < area.y)
