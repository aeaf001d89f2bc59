"""Box2D's world: bodies move, stop at static and kinematic ones, and fall asleep. No contact is reported."""

import math
from typing import Any

from energy_ls.library.stand_ins.batches import ShapeRenderer
from energy_ls.library.stand_ins.box2d_bodies import DYNAMIC, STATIC, Body, Box, Fixture, points_of
from energy_ls.library.stand_ins.geometry import Vector2
from energy_ls.library.stand_ins.runtime import Instance, real
from energy_ls.library.stand_ins.sequences import GdxArray

# Box2D's own settings, in metres and seconds.
_LONGEST_MOVE, _SLOWEST_BOUNCE, _SLEEPY_SPEED, _SECONDS_TO_SLEEP, _SLOP = 2.0, 1.0, 0.01, 0.5, 0.005
_REACH = 2 * _LONGEST_MOVE
"""How far around a body its obstacles are remembered."""

_Obstacle = tuple[Box, Fixture]


class PhysicsWorld(Instance, stands_for="gdx.physics.box2d.World"):
    allows_sleep: Any = True

    def prepare(self) -> None:
        self.pull = Vector2(self.world)
        self.members: dict[Body, None] = {}
        self.movable: dict[Body, None] = {}
        self.rearrange()

    def init(self, *given: Any) -> None:
        self.setGravity(given[0])
        self.allows_sleep = given[1]

    def rearrange(self) -> None:
        self._fixed: list[_Obstacle] | None = None
        self._near: dict[Body, tuple[float, float, list[_Obstacle]]] = {}

    def setGravity(self, gravity: Vector2) -> None:
        self.pull.set(*points_of([gravity])[0])

    def getGravity(self) -> Any:
        return self.pull.cpy()

    def createBody(self, wanted: Any) -> Body:
        self.admit(made := self.new(Body, self, wanted))
        return made

    def admit(self, body: Body) -> None:
        """A new body, or one whose type has changed."""
        self.members[body] = self.movable[body] = None
        if body.role == STATIC:
            del self.movable[body]

    def destroyBody(self, body: Body) -> None:
        del self.members[body]
        self.movable.pop(body, None)
        body.setActive(False)
        body.userData = None

    def getBodyCount(self) -> int:
        return len(self.members)

    def getBodies(self, into: GdxArray) -> None:
        self.world.charge("PhysicsWorld.getBodies.body", len(self.members))
        self.world.spend(len(self.members) >> 6)
        into.held[:] = self.members

    def getFixtures(self, into: GdxArray) -> None:
        self.world.spend(len(self.members) >> 3)
        into.held[:] = (fixture for body in self.members for fixture in body.fixtureList.held)

    def QueryAABB(self, callback: Any, *corners: Any) -> None:
        area = Box(*map(real, corners))
        for box, fixture in self._obstacles(list(self.members), with_sensors=True):
            if box.overlaps(area) and not self.world.call(callback, "reportFixture", fixture):
                return

    def step(self, seconds: Any, *_: Any) -> None:
        world, seconds = self.world, real(seconds, self.world.delta)
        movable = [each for each in self.movable if each.active]
        awake = [each for each in movable if each.awake]
        world.spend((len(movable) >> 4) + 3 * len(awake))
        platforms = self._obstacles([each for each in movable if each.role != DYNAMIC]) if awake else []
        for body in awake if seconds > 0 else ():
            self._move(body, seconds, platforms)
        world.charge("PhysicsWorld.step.awake", len(awake))
        world.charge("PhysicsWorld.step.static", len(self.members) - len(awake))
        world.charge("PhysicsWorld.step.contact", sum(each.is_touching for each in awake))

    def _move(self, body: Body, seconds: float, platforms: list[_Obstacle]) -> None:
        obstacles: list[_Obstacle] = []
        if body.role == DYNAMIC:
            weight, kept = real(body.gravityScale, 1), 1 / (1 + seconds * abs(real(body.linearDamping)))
            body.speed_x = (body.speed_x + (self.pull.x * weight + body.force_x) * seconds) * kept
            body.speed_y = (body.speed_y + (self.pull.y * weight + body.force_y) * seconds) * kept
            body.force_x = body.force_y = 0.0
            obstacles = self._obstacles_near(body) + platforms if body.solid else []
            self.world.spend(len(obstacles) >> 3)
        if (length := math.hypot(body.speed_x, body.speed_y) * seconds) > _LONGEST_MOVE:
            body.speed_x, body.speed_y = body.speed_x * _LONGEST_MOVE / length, body.speed_y * _LONGEST_MOVE / length
        _advance(body, seconds, obstacles)
        body.angle += body.angularVelocity * seconds
        is_still = math.hypot(body.speed_x, body.speed_y) < _SLEEPY_SPEED and not body.angularVelocity
        body.still_seconds = body.still_seconds + seconds if is_still else 0.0
        may_sleep = self.allows_sleep and body.sleepingAllowed
        if may_sleep and body.still_seconds >= _SECONDS_TO_SLEEP:
            body.awake, body.speed_x, body.speed_y, body.still_seconds = False, 0.0, 0.0, 0.0
        if may_sleep or not is_still:
            self.world.stir()

    def _obstacles_near(self, body: Body) -> list[_Obstacle]:
        x, y, near = self._near.get(body, (math.inf, math.inf, []))
        if body.solid and max(abs(body.x - x), abs(body.y - y)) > _REACH - _LONGEST_MOVE:
            if self._fixed is None:
                self._fixed = self._obstacles([each for each in self.members if each.role == STATIC])
            self.world.spend(len(self._fixed) >> 4)
            own = body.solid.moved(body.x, body.y)
            near = [each for each in self._fixed if own.overlaps(each[0], _REACH)]
            self._near[body] = body.x, body.y, near
        return near

    def _obstacles(self, bodies: list[Body], *, with_sensors: bool = False) -> list[_Obstacle]:
        found = [
            (box.moved(body.x, body.y), fixture)
            for body in bodies
            if body.active
            for fixture in (body.fixtureList.held if with_sensors else body.solids)
            for box in fixture.shape.boxes()
        ]
        self.world.spend(len(found) >> 1)
        return found


def _advance(body: Body, seconds: float, obstacles: list[_Obstacle]) -> None:
    """Up or down first, and then sideways."""
    body.is_touching = False
    across, up = body.speed_x * seconds, body.speed_y * seconds
    if not (obstacles and body.solid):
        body.x, body.y = body.x + across, body.y + up
        return
    own, reach = body.solid.moved(body.x, body.y), max(abs(across), abs(up)) + _SLOP
    obstacles = [
        (box, fixture)
        for box, fixture in obstacles
        if own.overlaps(box, reach) and any(each.filterData.admits(fixture.filterData) for each in body.solids)
    ]
    up, floor = _room(own, 1, up, obstacles)
    across, wall = _room(own.moved(0, up), 0, across, obstacles)
    body.x, body.y, body.is_touching = body.x + across, body.y + up, bool(floor or wall)
    if floor:
        grip = math.sqrt(abs(real(floor.friction) * real(body.solids[0].friction))) * abs(body.speed_y)
        body.speed_x = math.copysign(max(abs(body.speed_x) - grip, 0), body.speed_x)
        body.speed_y, body.angularVelocity = _rebound(body, body.speed_y, floor), 0.0
    if wall:
        body.speed_x = _rebound(body, body.speed_x, wall)


def _room(own: Box, axis: int, wanted: float, obstacles: list[_Obstacle]) -> tuple[float, Fixture | None]:
    """How far a box gets along an axis, and what stops it. One that starts inside the ground stays on it."""
    other, stopper = 1 - axis, None
    middle = (own[axis] + own[axis + 2]) / 2
    for box, fixture in obstacles if wanted else ():
        if own[other] + _SLOP < box[other + 2] and box[other] < own[other + 2] - _SLOP:
            gap = own[axis] - box[axis + 2] if wanted < 0 else box[axis] - own[axis + 2]
            is_ahead = ((box[axis] + box[axis + 2]) / 2 - middle) * wanted > 0
            if is_ahead and gap <= abs(wanted):
                wanted, stopper = math.copysign(max(gap, 0), wanted), fixture
    return wanted, stopper


def _rebound(body: Body, speed: float, met: Fixture) -> float:
    return -speed * max(real(met.restitution), real(body.solids[0].restitution)) * (abs(speed) > _SLOWEST_BOUNCE)


class DebugRenderer(Instance, stands_for="gdx.physics.box2d.Box2DDebugRenderer"):
    """It draws all outlines, in view or not, and then the points of contact."""

    drawBodies: Any = True
    drawContacts: Any = True

    def init(self, *flags: Any) -> None:
        self.drawBodies, self.drawContacts = (*flags, True)[0], (*flags[5:], True)[0]

    def render(self, physics: PhysicsWorld, *_: Any) -> None:
        shapes, bodies = ShapeRenderer(self.world), [each for each in physics.members if each.active]
        lines = [each.shape.lines() for body in bodies for each in body.fixtureList.held] if self.drawBodies else []
        self.world.spend(len(lines) >> 4)
        self.world.charge("DebugRenderer.render.fixture", len(lines))
        full, rest = divmod(2 * sum(lines), shapes.capacity)
        contacts = sum(each.is_touching for each in bodies) if self.drawContacts else 0
        for vertices in (*[shapes.capacity] * full, rest, contacts):
            shapes.add_vertices(vertices)
            shapes.flush()
