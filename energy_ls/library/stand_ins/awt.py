"""The points, sizes and rectangles of `java.awt`, which desktop games use beside LibGDX's own."""

from typing import Any

from energy_ls.library.stand_ins.geometry import Rectangle, Vector2
from energy_ls.library.stand_ins.runtime import Instance


class Point(Vector2, stands_for="java.awt.Point java.awt.geom.Point2D Point2D.Float Point2D.Double"):
    setLocation = move = Vector2.set
    translate, distance, distanceSq, getLocation = Vector2.add, Vector2.dst, Vector2.dst2, Vector2.cpy

    def getX(self) -> Any:
        return self.x * 1.0

    def getY(self) -> Any:
        return self.y * 1.0


class Dimension(Instance, stands_for="java.awt.Dimension"):
    width: Any = 0
    height: Any = 0

    def init(self, *given: Any) -> None:
        self.width, self.height = (given[0].width, given[0].height) if len(given) == 1 else given or (0, 0)

    setSize = init

    def getWidth(self) -> Any:
        return self.width * 1.0

    def getHeight(self) -> Any:
        return self.height * 1.0


class AwtRectangle(Rectangle, stands_for="java.awt.geom.RectangularShape"):
    setBounds = setRect = setFrame = Rectangle.set
    setLocation = Rectangle.setPosition

    def intersects(self, *given: Any) -> bool:
        return self.overlaps(self.new(Rectangle, *given))

    def getCenterX(self) -> Any:
        return self.x + self.width / 2

    def getCenterY(self) -> Any:
        return self.y + self.height / 2
