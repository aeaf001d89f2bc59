"""Cameras and viewports: how much of the world is in sight."""

from typing import Any

from energy_ls.library.stand_ins.geometry import Vector2, Vector3
from energy_ls.library.stand_ins.runtime import Instance, first, numbers


class Matrix(Instance, stands_for="gdx.math.Matrix4"):
    """Only its translation is kept, which is where games have the place of a model."""

    camera: "Camera | None" = None
    place: tuple[Any, ...] = (0.0, 0.0, 0.0)

    def init(self, *given: Any) -> None:
        source = first(Matrix, given) or Matrix
        self.camera, self.place = source.camera, source.place
        if place := first(Vector2, given):
            self.setTranslation(place)

    def set(self, *given: Any) -> "Matrix":
        self.init(*given)
        return self

    def idt(self, *_: Any) -> "Matrix":
        return self.set()

    setToRotation = setToScaling = idt

    def setTranslation(self, *given: Any) -> "Matrix":
        self.place = self.new(Vector3, *given).value_key()
        return self

    setToTranslation = setTranslation

    def trn(self, *given: Any) -> "Matrix":
        return self.setTranslation(self.new(Vector3, *self.place).add(*given))

    translate = trn

    def getTranslation(self, into: Vector3) -> Vector3:
        return into.set(*self.place)

    def cpy(self) -> "Matrix":
        return self.new(Matrix, self)


class Frustum(Instance, stands_for="gdx.math.Frustum"):
    camera: "Camera | None" = None

    def boundsInFrustum(self, *given: Any) -> bool:
        """Only an orthographic camera leaves anything out."""
        x, y, _, *half = [
            part for each in given for part in (each.value_key() if isinstance(each, Vector2) else [each])
        ]
        if not isinstance(camera := self.camera, OrthographicCamera):
            return True
        left, bottom, width, height = camera.sight()
        wide, high = (*half, *half, 0, 0)[:2]
        return not (x + wide < left or x - wide > left + width or y + high < bottom or y - high > bottom + height)

    pointInFrustum = sphereInFrustum = boundsInFrustum


class Camera(Instance, stands_for="gdx.graphics.Camera PerspectiveCamera"):
    viewportWidth: Any = 0.0
    viewportHeight: Any = 0.0
    zoom: Any = 1.0

    def prepare(self) -> None:
        self.position, self.frustum, self.combined = Vector3(self.world), Frustum(self.world), Matrix(self.world)
        self.frustum.camera = self.combined.camera = self

    def init(self, *given: Any) -> None:
        self.viewportWidth, self.viewportHeight = given[-2:] or (0.0, 0.0)

    def sight(self) -> tuple[Any, Any, Any, Any]:
        """The left, the bottom, the width and the height."""
        width, height = self.viewportWidth * self.zoom, self.viewportHeight * self.zoom
        return self.position.x - width / 2, self.position.y - height / 2, width, height

    def translate(self, *given: Any) -> None:
        self.position.add(*given)

    def unproject(self, point: Vector2, *_: Any) -> Vector2:
        left, bottom, width, height = self.sight()
        return point.set(left + point.x / self.world.width * width, bottom + (1 - point.y / self.world.height) * height)

    def project(self, point: Vector2, *_: Any) -> Vector2:
        left, bottom, width, height = self.sight()
        return point.set((point.x - left) / width * self.world.width, (point.y - bottom) / height * self.world.height)


class OrthographicCamera(Camera, stands_for="gdx.graphics.OrthographicCamera"):
    def setToOrtho(self, _is_y_down: Any, *size: Any) -> None:
        self.init(*(size or (float(self.world.width), float(self.world.height))))
        self.position.set(self.zoom * self.viewportWidth / 2, self.zoom * self.viewportHeight / 2)


class Viewport(Instance, stands_for="gdx.utils.viewport.Viewport"):
    worldWidth: Any = 0.0
    worldHeight: Any = 0.0

    def prepare(self) -> None:
        self.camera: Camera = OrthographicCamera(self.world)

    def init(self, *given: Any) -> None:
        self.camera = first(Camera, given) or self.camera
        self.worldWidth, self.worldHeight = numbers(given)[:2] or (0.0, 0.0)

    def setWorldSize(self, width: Any, height: Any) -> None:
        self.worldWidth, self.worldHeight = width, height

    def getScreenWidth(self) -> int:
        return self.world.width

    def getScreenHeight(self) -> int:
        return self.world.height

    def getScreenX(self) -> int:
        return 0

    getScreenY = getLeftGutterWidth = getRightGutterWidth = getTopGutterHeight = getBottomGutterHeight = getScreenX

    def update(self, width: Any, height: Any, centres: Any = False) -> None:
        self.apply(centres)

    def apply(self, centres: Any = False) -> None:
        self.camera.init(self.worldWidth, self.worldHeight)
        if centres:
            self.camera.position.set(self.worldWidth / 2, self.worldHeight / 2)

    def unproject(self, point: Vector2) -> Vector2:
        return self.camera.unproject(point)

    def project(self, point: Vector2) -> Vector2:
        return self.camera.project(point)


class ScreenViewport(Viewport, stands_for="gdx.utils.viewport.ScreenViewport"):
    unitsPerPixel: Any = 1.0

    def setUnitsPerPixel(self, units: Any) -> None:
        self.unitsPerPixel = units

    def update(self, width: Any, height: Any, centres: Any = False) -> None:
        self.setWorldSize(width * self.unitsPerPixel, height * self.unitsPerPixel)
        self.apply(centres)


class ExtendViewport(Viewport, stands_for="gdx.utils.viewport.ExtendViewport"):
    least: tuple[Any, Any] = (0.0, 0.0)

    def init(self, *given: Any) -> None:
        super().init(*given)
        self.least = self.worldWidth, self.worldHeight

    def update(self, width: Any, height: Any, centres: Any = False) -> None:
        scale = max(self.least[0] / width, self.least[1] / height)
        self.setWorldSize(width * scale, height * scale)
        self.apply(centres)
