"""box2dlights: each light in view casts its rays and is drawn, and then the light map is blurred and shown."""

from typing import Any

from energy_ls.library.stand_ins.box2d_bodies import Box, points_of
from energy_ls.library.stand_ins.cameras import Camera
from energy_ls.library.stand_ins.geometry import Vector2
from energy_ls.library.stand_ins.runtime import DRAW_CALL, VERTEX, Instance, numbers, real, whole


class RayHandler(Instance, stands_for="box2dLight.RayHandler"):
    culling: Any = True
    shadows: Any = True
    blur: Any = True
    blurNum: Any = 1
    lightMapRendering: Any = True
    lightRenderedLastFrame = 0
    view: Box | None = None

    def prepare(self) -> None:
        self.lights: list[Light] = []

    def setCombinedMatrix(self, source: Any, *middle_and_size: Any) -> None:
        if middle_and_size:
            x, y, width, height = map(real, middle_and_size)
            self.view = Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
        elif isinstance(camera := getattr(source, "camera", source), Camera):
            left, bottom, width, height = map(real, camera.sight())
            self.view = Box(left, bottom, left + width, bottom + height)

    def update(self) -> None:
        self.world.charge("RayHandler.update.ray", sum(each.rayNum for each in self._lit() if not each.staticLight))

    def prepareRender(self) -> None:
        lit = self._lit()
        soft = [each for each in lit if each.soft and not each.xray]
        self.lightRenderedLastFrame = len(lit)
        self.world.charge("RayHandler.render.light", len(lit))
        self.world.charge(DRAW_CALL, len(lit) + len(soft) + (2 * whole(self.blurNum, 1) if lit and self.blur else 0))
        self.world.charge(VERTEX, sum(each.rayNum for each in (*lit, *soft, *soft)))

    def renderOnly(self) -> None:
        self.world.charge(DRAW_CALL, bool(self.lightMapRendering and (self.shadows or self.lightRenderedLastFrame)))

    def render(self) -> None:
        self.prepareRender()
        self.renderOnly()

    def updateAndRender(self) -> None:
        # Its two halves have measured prices, which take the place of the call's.
        self.world.charge(f"{self.NAME}.updateAndRender", -1)
        self.world.call(self, "update")
        self.world.call(self, "render")

    def removeAll(self) -> None:
        self.lights.clear()

    def _lit(self) -> list["Light"]:
        self.world.spend(len(self.lights) >> 2)
        view = self.view if self.culling else None
        return [each for each in self.lights if each.active and (view is None or each.reaches(view))]


class Light(Instance, stands_for="box2dLight.Light"):
    """One that has no place, such as the sun's, is always in view."""

    rayNum = 0
    x = y = distance = 0.0
    active: Any = True
    soft: Any = True
    xray: Any = False
    staticLight: Any = False
    body: Any = None
    rayHandler: Any = None

    def init(self, *given: Any) -> None:
        self.rayNum = max(whole(given[1]), 3)
        self.add(given[0])

    def add(self, handler: RayHandler) -> None:
        self.rayHandler = handler
        handler.lights.append(self)

    def remove(self, *_: Any) -> None:
        self.rayHandler.lights.remove(self)

    def reaches(self, view: Box) -> bool:
        return True


class PositionalLight(Light, stands_for="box2dLight.PositionalLight"):
    distance = 15.0

    def init(self, *given: Any) -> None:
        super().init(*given)
        self.distance, self.x, self.y = map(real, numbers(given)[1:4] or (self.distance, 0, 0))

    def setPosition(self, *given: Any) -> None:
        [(self.x, self.y)] = points_of(given)

    def getPosition(self) -> Vector2:
        return self.new(Vector2, self.x, self.y)

    def attachToBody(self, body: Any, *_: Any) -> None:
        self.body = body

    def reaches(self, view: Box) -> bool:
        if self.body and not self.staticLight:
            self.x, self.y = self.body.x, self.body.y
        return view.overlaps(Box(self.x, self.y, self.x, self.y), real(self.distance))
