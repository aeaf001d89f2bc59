"""Vectors, shapes and LibGDX's mathematics."""

import math
from typing import Any, Self

from energy_ls.library.stand_ins.runtime import UNKNOWN, Array, Instance
from energy_ls.library.stand_ins.values import Math, of_numbers


class Vector2(Instance, stands_for="gdx.math.Vector2 GridPoint2"):
    """It has a `z` that stays 0, so that `Vector3` shares its methods."""

    x: Any = 0.0
    y: Any = 0.0
    z: Any = 0.0

    def value_key(self) -> tuple[Any, ...]:
        return self.x, self.y, self.z

    def equals(self, other: Any) -> Any:
        return isinstance(other, Vector2) and self.value_key() == other.value_key()

    def set(self, *given: Any) -> Self:
        self.x, self.y, self.z = _coordinates(given)
        return self

    def init(self, *given: Any) -> None:
        if given:
            self.set(*given)

    def setZero(self) -> Self:
        return self.set(0.0, 0.0)

    def cpy(self) -> Any:
        return self.clone()

    def add(self, *given: Any) -> Self:
        x, y, z = _coordinates(given)
        if x or y:
            self.world.stir()
        return self.set(self.x + x, self.y + y, self.z + z)

    def sub(self, *given: Any) -> Self:
        x, y, z = _coordinates(given)
        return self.set(self.x - x, self.y - y, self.z - z)

    def scl(self, *given: Any) -> Self:
        x, y, z = _coordinates(given)
        return self.set(self.x * x, self.y * y, self.z * z)

    def mulAdd(self, other: "Vector2", factor: Any) -> Self:
        return self.add(other.cpy().scl(factor))

    def lerp(self, target: "Vector2", share: Any, *_: Any) -> Self:
        return self.mulAdd(target.cpy().sub(self), share)

    def dot(self, *given: Any) -> Any:
        x, y, z = _coordinates(given)
        return self.x * x + self.y * y + self.z * z

    def len2(self) -> Any:
        return self.dot(self)

    def len(self) -> Any:
        return math.hypot(self.x, self.y, self.z)

    def dst(self, *given: Any) -> Any:
        if len(given) == 4:
            return math.hypot(given[0] - given[2], given[1] - given[3])
        return math.dist(self.value_key(), _coordinates(given))

    def dst2(self, *given: Any) -> Any:
        return self.dst(*given) ** 2

    def setLength(self, length: Any = 1.0) -> Self:
        return self.scl(length / own) if (own := self.len()) else self

    nor = setLength

    def limit(self, most: Any) -> Self:
        return self.setLength(most) if self.len() > most else self

    def isZero(self, margin: float = 0) -> bool:
        return bool(self.len2() <= margin)

    def epsilonEquals(self, other: "Vector2", margin: float = 1e-6) -> bool:
        return bool(self.dst(other) <= margin)

    def angleRad(self, *_: Any) -> float:
        return math.atan2(self.y, self.x)

    def angleDeg(self, *_: Any) -> float:
        return math.degrees(self.angleRad()) % 360

    def setAngleRad(self, angle: float) -> Self:
        return self.set(self.len() * math.cos(angle), self.len() * math.sin(angle))

    def setAngleDeg(self, angle: float) -> Self:
        return self.setAngleRad(math.radians(angle))

    def rotateRad(self, angle: float) -> Self:
        return self.setAngleRad(self.angleRad() + angle)

    def rotateDeg(self, angle: float) -> Self:
        return self.rotateRad(math.radians(angle))

    angle, setAngle, rotate = angleDeg, setAngleDeg, rotateDeg


class Vector3(Vector2, stands_for="gdx.math.Vector3"):
    pass


def _coordinates(given: tuple[Any, ...]) -> tuple[Any, Any, Any]:
    """Of a vector, of two or three numbers, or of one that stands for all."""
    first = given[0]
    if isinstance(first, Vector2):
        return first.x, first.y, first.z
    if first is None or isinstance(first, Instance | Array):
        raise TypeError("no vector")
    return (first, given[1], given[2] if given[2:] else 0.0) if given[1:] else (first, first, first)


class Rectangle(Instance, stands_for="gdx.math.Rectangle"):
    x: Any = 0.0
    y: Any = 0.0
    width: Any = 0.0
    height: Any = 0.0

    def set(self, *given: Any) -> Self:
        other = given[0]
        self.x, self.y, self.width, self.height = given if given[1:] else (other.x, other.y, other.width, other.height)
        return self

    def init(self, *given: Any) -> None:
        if given:
            self.set(*given)

    def setPosition(self, *given: Any) -> Self:
        self.x, self.y, _ = _coordinates(given)
        return self

    def setSize(self, *given: Any) -> Self:
        self.width, self.height, _ = _coordinates(given)
        return self

    def setCenter(self, *given: Any) -> Self:
        x, y, _ = _coordinates(given)
        return self.setPosition(x - self.width / 2, y - self.height / 2)

    def getCenter(self, into: Vector2) -> Vector2:
        return into.set(self.x + self.width / 2, self.y + self.height / 2)

    def getPosition(self, into: Vector2) -> Vector2:
        return into.set(self.x, self.y)

    def contains(self, *given: Any) -> bool:
        if isinstance(other := given[0], Rectangle):
            return self.contains(other.x, other.y) and self.contains(other.x + other.width, other.y + other.height)
        x, y, _ = _coordinates(given)
        return bool(self.x <= x <= self.x + self.width and self.y <= y <= self.y + self.height)

    def overlaps(self, other: "Rectangle") -> bool:
        is_beside = self.x < other.x + other.width and other.x < self.x + self.width
        return bool(is_beside and self.y < other.y + other.height and other.y < self.y + self.height)


class Circle(Instance, stands_for="gdx.math.Circle"):
    x: Any = 0.0
    y: Any = 0.0
    radius: Any = 0.0

    def set(self, *given: Any) -> None:
        self.setPosition(*given[:-1])
        self.radius = given[-1]

    def init(self, *given: Any) -> None:
        if given:
            self.set(*given)

    def setPosition(self, *given: Any) -> None:
        self.x, self.y, _ = _coordinates(given)

    def contains(self, *given: Any) -> bool:
        return bool(math.dist((self.x, self.y), _coordinates(given)[:2]) <= self.radius)

    def overlaps(self, other: Any) -> bool:
        if isinstance(other, Circle):
            return bool(math.dist((self.x, self.y), (other.x, other.y)) < self.radius + other.radius)
        return self.contains(
            min(max(self.x, other.x), other.x + other.width), min(max(self.y, other.y), other.y + other.height)
        )


class Polygon(Instance, stands_for="gdx.math.Polygon Polyline"):
    """It is moved, but neither turned nor scaled, and overlaps as its bounds do."""

    x: Any = 0.0
    y: Any = 0.0
    corners: Any = ()

    def init(self, corners: Any = (), *_: Any) -> None:
        self.corners = corners

    setVertices = init

    def getVertices(self) -> Any:
        return self.corners

    def setPosition(self, x: Any, y: Any) -> None:
        self.x, self.y = x, y

    def translate(self, x: Any, y: Any) -> None:
        self.setPosition(self.x + x, self.y + y)

    def getTransformedVertices(self) -> Array:
        self.world.charge("Polygon.getTransformedVertices.vertex", len(self.corners) / 2)
        return Array(each + (self.y if at % 2 else self.x) for at, each in enumerate(self.corners))

    def getBoundingRectangle(self) -> Rectangle:
        xs, ys = self.corners[::2], self.corners[1::2]
        return self.new(Rectangle, self.x + min(xs), self.y + min(ys), max(xs) - min(xs), max(ys) - min(ys))


class Intersector(Instance, stands_for="gdx.math.Intersector"):
    def overlaps(self, first: Any, second: Any, *_: Any) -> Any:
        return first.overlaps(second)

    intersectRectangles = overlaps

    def overlapConvexPolygons(self, first: Polygon, second: Polygon, *_: Any) -> bool:
        first, second = (self.new(Polygon, each) if isinstance(each, Array) else each for each in (first, second))
        return first.getBoundingRectangle().overlaps(second.getBoundingRectangle())


class Interpolation(Instance, stands_for="gdx.math.Interpolation"):
    def apply(self, *given: Any) -> Any:
        return given[0] + (given[1] - given[0]) * given[2] if given[1:] else given[0]


class MathUtils(Math, stands_for="gdx.math.MathUtils"):
    PI2, HALF_PI = math.tau, math.pi / 2
    radiansToDegrees = radDeg = 180 / math.pi
    degreesToRadians = degRad = math.pi / 180
    nanoToSec, FLOAT_ROUNDING_ERROR = 1e-9, 1e-6
    floor, ceil = of_numbers(math.floor), of_numbers(math.ceil)
    sinDeg, cosDeg = of_numbers(lambda x: math.sin(math.radians(x))), of_numbers(lambda x: math.cos(math.radians(x)))
    clamp = of_numbers(lambda value, low, high: min(max(value, low), high))
    lerp = of_numbers(lambda start, end, share: start + (end - start) * share)
    isEqual = of_numbers(lambda first, second, margin=1e-6: abs(first - second) <= margin)
    isZero = of_numbers(lambda value, margin=1e-6: abs(value) <= margin)
    nextPowerOfTwo = of_numbers(lambda value: 1 << max(value - 1, 0).bit_length())

    def random(self, *limits: Any) -> Any:
        """Whole limits are both included."""
        low, high = (0, *limits)[-2:] if limits else (0.0, 1.0)
        if type(low) is type(high) is int:
            return low + int((high - low + 1) * self.world.random())
        return low + (high - low) * self.world.random()

    def randomBoolean(self, chance: Any = 0.5) -> bool:
        return bool(self.world.random() < chance)

    def randomSign(self) -> int:
        return 1 if self.randomBoolean() else -1


class Color(Instance, stands_for="gdx.graphics.Color"):
    """The library's own colours are opaque, which is all that matters of them."""

    r: Any = 1.0
    g: Any = 1.0
    b: Any = 1.0
    a: Any = 1.0

    def set(self, *given: Any) -> Self:
        if isinstance(other := given[0], Color):
            given = other.r, other.g, other.b, other.a
        elif len(given) == 1:
            given = tuple((other >> shift & 255) / 255 for shift in (24, 16, 8, 0))
        self.r, self.g, self.b, self.a = given
        return self

    def init(self, *given: Any) -> None:
        if given and given[0] is not UNKNOWN:
            self.set(*given)

    def rgba8888(self, *given: Any) -> int:
        color = self.new(Color, *given)
        return int.from_bytes([round(each * 255) for each in (color.r, color.g, color.b, color.a)], signed=True)

    def rgba8888ToColor(self, color: "Color", packed: Any) -> None:
        color.set(packed)

    def cpy(self) -> Any:
        return self.clone()
