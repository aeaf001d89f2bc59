"""Box2D's bodies, fixtures and shapes. Only upright boxes around the shapes take part in collisions."""

import math
from typing import TYPE_CHECKING, Any, NamedTuple

from energy_ls.library.stand_ins.geometry import Vector2
from energy_ls.library.stand_ins.runtime import GDX, Instance, real
from energy_ls.library.stand_ins.sequences import GdxArray

if TYPE_CHECKING:
    from energy_ls.library.stand_ins.box2d_world import PhysicsWorld

STATIC, DYNAMIC = "StaticBody", "DynamicBody"

_BOX2D = f"{GDX}physics.box2d."
_LINES_OF_A_CIRCLE = 21


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    def moved(self, x: float, y: float) -> "Box":
        return Box(self.left + x, self.bottom + y, self.right + x, self.top + y)

    def overlaps(self, other: "Box", margin: float = 0) -> bool:
        is_beside = self.left - margin < other.right and other.left < self.right + margin
        return is_beside and self.bottom - margin < other.top and other.bottom < self.top + margin


def box_around(points: list[tuple[float, float]]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def points_of(given: Any) -> list[tuple[float, float]]:
    """Of vectors, or of each x and its y."""
    flat = [real(part) for each in given for part in ((each.x, each.y) if isinstance(each, Vector2) else (each,))]
    return list(zip(flat[::2], flat[1::2], strict=False))


class Shape(Instance, stands_for="gdx.physics.box2d.Shape PolygonShape"):
    points: list[tuple[float, float]] = [(0.0, 0.0)]  # noqa: RUF012
    radius: Any = 0.0

    def set(self, *given: Any) -> None:
        self.points = points_of(given[0] if isinstance(given[0], list) else given) or self.points
        self.world.spend(len(self.points) >> 2)

    def setAsBox(self, *given: Any) -> None:
        (across, up), (x, y) = (*points_of(given), (0.0, 0.0))[:2]
        self.points = [(x - across, y - up), (x + across, y - up), (x + across, y + up), (x - across, y + up)]

    def getVertexCount(self) -> int:
        return len(self.points)

    def getVertex(self, at: int, into: Vector2) -> None:
        into.set(*self.points[at])

    def getType(self) -> Any:
        return self.world.constant(f"{_BOX2D}Shape.Type", self.kind.id.removeprefix(_BOX2D).removesuffix("Shape"))

    def boxes(self) -> list[Box]:
        radius, (left, bottom, right, top) = real(self.radius), box_around(self.points)
        return [Box(left - radius, bottom - radius, right + radius, top + radius)]

    def lines(self) -> int:
        """Those that the debug renderer draws."""
        return len(self.points)


class CircleShape(Shape, stands_for="gdx.physics.box2d.CircleShape"):
    setPosition = Shape.set

    def getPosition(self) -> Vector2:
        return self.new(Vector2, *self.points[0])

    def lines(self) -> int:
        return _LINES_OF_A_CIRCLE


class ChainShape(Shape, stands_for="gdx.physics.box2d.ChainShape EdgeShape"):
    createChain = Shape.set

    def createLoop(self, *given: Any) -> None:
        self.set(*given)
        self.points = [*self.points, self.points[0]]

    def boxes(self) -> list[Box]:
        return [box_around(self.points[at : at + 2]) for at in range(max(len(self.points) - 1, 1))]


class Filter(Instance, stands_for="gdx.physics.box2d.Filter"):
    categoryBits: Any = 1
    maskBits: Any = -1
    groupIndex: Any = 0

    def admits(self, other: "Filter") -> bool:
        if self.groupIndex and self.groupIndex == other.groupIndex:
            return bool(self.groupIndex > 0)
        bits = (self.maskBits, other.categoryBits), (other.maskBits, self.categoryBits)
        return all(type(mask) is not int or type(category) is not int or mask & category for mask, category in bits)


class FixtureDef(Instance, stands_for="gdx.physics.box2d.FixtureDef"):
    shape: Any = None
    friction: Any = 0.2
    restitution: Any = 0.0
    density: Any = 0.0
    isSensor: Any = False

    def prepare(self) -> None:
        self.filter = Filter(self.world)


class Fixture(Instance, stands_for="gdx.physics.box2d.Fixture"):
    userData: Any = None

    def init(self, *given: Any) -> None:
        self.body: Body = given[0]
        self.shape: Shape = (given[1].shape if isinstance(given[1].shape, Shape) else Shape(self.world)).clone()
        self.filterData: Filter = given[1].filter.clone()
        self.friction, self.restitution = real(given[1].friction), real(given[1].restitution)
        self.density, self.sensor = real(given[1].density), given[1].isSensor

    def setFilterData(self, given: Filter) -> None:
        self.filterData = given.clone()
        self.body.reshape()

    def setSensor(self, is_sensor: Any) -> None:
        self.sensor = is_sensor
        self.body.reshape()

    def getType(self) -> Any:
        return self.shape.getType()


class BodyDef(Instance, stands_for="gdx.physics.box2d.BodyDef"):
    type: Any = None
    angle: Any = 0.0
    angularVelocity: Any = 0.0
    linearDamping: Any = 0.0
    gravityScale: Any = 1.0
    allowSleep: Any = True
    awake: Any = True
    active: Any = True

    def prepare(self) -> None:
        self.position, self.linearVelocity = Vector2(self.world), Vector2(self.world)


class Body(Instance, stands_for="gdx.physics.box2d.Body"):
    """`solid` is the box around what collides, seen from the body's position."""

    x = y = speed_x = speed_y = force_x = force_y = angle = angularVelocity = linearDamping = still_seconds = 0.0
    mass = gravityScale = 1.0
    role = STATIC
    active: Any = True
    awake: Any = True
    sleepingAllowed: Any = True
    userData: Any = None
    solid: Box | None = None
    is_touching = False
    home: "PhysicsWorld | None" = None

    def prepare(self) -> None:
        self.fixtureList, self.solids = GdxArray(self.world), list[Fixture]()
        self.place, self.velocity = Vector2(self.world), Vector2(self.world)

    def init(self, *given: Any) -> None:
        self.home, wanted = given
        self.role = getattr(wanted.type, "constant_name", "") or STATIC
        (self.x, self.y), (self.speed_x, self.speed_y) = points_of((wanted.position, wanted.linearVelocity))
        self.angle, self.angularVelocity = real(wanted.angle), real(wanted.angularVelocity)
        self.linearDamping, self.gravityScale = real(wanted.linearDamping), real(wanted.gravityScale, 1)
        self.active, self.awake, self.sleepingAllowed = wanted.active, wanted.awake, wanted.allowSleep

    def reshape(self) -> None:
        self.solids = [each for each in self.fixtureList.held if not each.sensor]
        boxes = [box for each in self.solids for box in each.shape.boxes()]
        self.world.spend(len(boxes) + len(self.fixtureList.held) >> 1)
        self.solid = box_around([corner for box in boxes for corner in (box[:2], box[2:])]) if boxes else None
        self.mass = sum(map(_mass_of, self.fixtureList.held)) or 1.0
        self._tell_home()

    def createFixture(self, wanted: Any, density: Any = None) -> Fixture:
        if isinstance(shape := wanted, Shape):
            wanted = FixtureDef(self.world)
            wanted.shape, wanted.density = shape, density
        self.fixtureList.add(made := self.new(Fixture, self, wanted))
        self.reshape()
        return made

    def destroyFixture(self, fixture: Fixture) -> None:
        self.fixtureList.held.remove(fixture)
        self.reshape()

    def getWorld(self) -> Any:
        return self.home or self.world.create(f"{_BOX2D}World")

    def getType(self) -> Any:
        return self.world.constant(f"{_BOX2D}BodyDef.BodyType", self.role)

    def setType(self, role: Instance) -> None:
        if self.home and role.constant_name != self.role:
            self.role, self.awake = role.constant_name, True
            self.home.admit(self)
            self.home.rearrange()

    def setActive(self, is_active: Any) -> None:
        if is_active != self.active:
            self._tell_home()
        self.active = is_active

    def getPosition(self) -> Vector2:
        return self.place.set(self.x, self.y)

    getWorldCenter = getPosition

    def getWorldPoint(self, local: Vector2) -> Vector2:
        return self.new(Vector2, self.x + local.x, self.y + local.y)

    def setTransform(self, *given: Any) -> None:
        [place], self.angle = points_of(given[:-1]), real(given[-1])
        if place != (self.x, self.y):
            self.x, self.y = place
            self.world.stir()
            self._tell_home()

    def getLinearVelocity(self) -> Vector2:
        return self.velocity.set(self.speed_x, self.speed_y)

    def setLinearVelocity(self, *given: Any) -> None:
        if self.role != STATIC:
            [(self.speed_x, self.speed_y)] = points_of(given)
            self.awake = self.awake or bool(self.speed_x or self.speed_y)

    def setAngularVelocity(self, speed: Any) -> None:
        self.angularVelocity, self.awake = real(speed), self.awake or bool(speed)

    def applyLinearImpulse(self, *given: Any) -> None:
        x, y = self._push(given)
        self.speed_x, self.speed_y = self.speed_x + x, self.speed_y + y

    def applyForce(self, *given: Any) -> None:
        x, y = self._push(given)
        self.force_x, self.force_y = self.force_x + x, self.force_y + y

    applyForceToCenter = applyForce

    def setMassData(self, data: Any) -> None:
        self.mass = max(real(getattr(data, "mass", 0)), 0) or 1.0

    def _push(self, given: tuple[Any, ...]) -> tuple[float, float]:
        """For each unit of mass. The last argument says whether it wakes the body."""
        self.awake = self.awake or given[-1] is not False
        x, y = points_of(given)[0] if self.awake and self.role == DYNAMIC else (0.0, 0.0)
        return x / self.mass, y / self.mass

    def _tell_home(self) -> None:
        if self.home and self.role == STATIC:
            self.home.rearrange()


def _mass_of(fixture: Fixture) -> float:
    left, bottom, right, top = fixture.shape.boxes()[0]
    share = math.pi / 4 if isinstance(fixture.shape, CircleShape) else 1
    return real(fixture.density) * (right - left) * (top - bottom) * share
