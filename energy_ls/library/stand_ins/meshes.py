"""What is drawn from meshes of its own: sprite caches, polygons, decals and models."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from energy_ls.assets.model_file import parts_of_model
from energy_ls.library.stand_ins.batches import SpriteBatch
from energy_ls.library.stand_ins.cameras import Matrix
from energy_ls.library.stand_ins.files import path_of
from energy_ls.library.stand_ins.geometry import Vector2
from energy_ls.library.stand_ins.runtime import (
    DRAW_CALL,
    GDX,
    VERTEX,
    Instance,
    World,
    elements_of,
    first,
    numbers,
    spread,
    whole,
)
from energy_ls.library.stand_ins.textures import TextureRegion, texture_of

_MODEL = f"{GDX}graphics.g3d.Model"


def _draw_quads(world: World, runs: Iterable[int]) -> None:
    """Each run has one texture."""
    counts = list(runs)
    world.charge(DRAW_CALL, len(counts))
    world.charge(VERTEX, 4 * sum(counts))


def _runs_in(textures: list[Any]) -> list[int]:
    return [len(list(run)) for _, run in groupby(textures)]


class SpriteCache(Instance, stands_for="gdx.graphics.g2d.SpriteCache"):
    number = 0

    def prepare(self) -> None:
        self.caches: dict[int, list[int]] = {}
        self.added: list[Any] = []

    def beginCache(self, number: Any = None) -> None:
        self.number, self.added = whole(number, len(self.caches)), []

    def add(self, picture: Any, *_: Any) -> None:
        self.added.append(texture_of(picture))

    def endCache(self) -> int:
        self.caches[self.number], self.added = _runs_in(self.added), []
        return self.number

    def clear(self) -> None:
        self.caches.clear()

    def draw(self, number: Any, *_: Any) -> None:
        _draw_quads(self.world, self.caches.get(number, [1]))


class PolygonSprite(Instance, stands_for="gdx.graphics.g2d.PolygonSprite PolygonRegion RepeatablePolygonSprite"):
    region: Any = None

    @property
    def texture(self) -> Any:
        return texture_of(self.region)

    def init(self, region: Any = None, *_: Any) -> None:
        self.region = region

    def setPolygon(self, region: Any, *_: Any) -> None:
        self.region = region

    def draw(self, batch: SpriteBatch, *_: Any) -> None:
        batch.add_sprites(self)


class Decal(Instance, stands_for="gdx.graphics.g3d.decals.Decal"):
    textureRegion: Any = None
    is_blended = False

    def newDecal(self, *given: Any) -> "Decal":
        made = Decal(self.world)
        made.textureRegion = first(TextureRegion, given)
        made.is_blended = given[-1] is not False and given[-1] is not made.textureRegion
        return made

    def setBlending(self, source: Any, _destination: Any) -> None:
        self.is_blended = source != -1


class DecalBatch(Instance, stands_for="gdx.graphics.g3d.decals.DecalBatch"):
    """Opaque decals are grouped by texture. The others are drawn as they came, where the library goes by distance."""

    def prepare(self) -> None:
        self.decals: list[Decal] = []

    def add(self, decal: Any) -> None:
        self.decals.append(decal if isinstance(decal, Decal) else Decal(self.world))

    def flush(self) -> None:
        decals, self.decals = self.decals, []
        _draw_quads(
            self.world, Counter(texture_of(each.textureRegion) for each in decals if not each.is_blended).values()
        )
        _draw_quads(self.world, _runs_in([texture_of(each.textureRegion) for each in decals if each.is_blended]))


class Model(Instance, stands_for="gdx.graphics.g3d.ModelInstance Model"):
    parts = 1
    doubt = ""

    def prepare(self) -> None:
        self.transform = Matrix(self.world)

    def init(self, *given: Any) -> None:
        """An instance of some named nodes is taken to have one part for each."""
        if source := first(Model, given):
            names = [each for each in spread(given[1:]) if isinstance(each, str)]
            self.parts, self.doubt = len(names) or source.parts, source.doubt
            self.transform = first(Matrix, given) or self.transform
            if place := first(Vector2, given) or (len(numbers(given)) == 3 and self.new(Vector2, *given[1:])):
                self.transform.setTranslation(place)

    def load_asset(self, file: Any, *_: Any) -> None:
        self.world.charge("FileHandle.readBytes.byte", len(content := self.world.read(path_of(file)) or b""))
        self.world.spend(len(content) >> 10)
        self.parts = (parts := parts_of_model(content)) or 1
        self.doubt = "" if parts else "a model that was not read has one part"

    def copy(self) -> "Model":
        return self.new(Model, self, self.transform.cpy())


class ModelLoader(Instance, stands_for="gdx.assets.loaders.ModelLoader"):
    def loadModel(self, file: Any, *_: Any) -> Model:
        made = Model(self.world, self.world.kind(_MODEL))
        made.load_asset(file)
        return made


class ModelBuilder(Instance, stands_for="gdx.graphics.g3d.utils.ModelBuilder"):
    """Each of its ready shapes is a model of one part."""

    parts = 0

    def begin(self) -> None:
        self.parts = 0

    def part(self, *_: Any) -> Any:
        self.parts += 1
        return self.world.create(f"{GDX}graphics.g3d.utils.MeshBuilder")

    def end(self) -> Model:
        made = Model(self.world, self.world.kind(_MODEL))
        made.parts = max(self.parts, 1)
        return made


class ModelBatch(Instance, stands_for="gdx.graphics.g3d.ModelBatch"):
    waiting = 0

    def render(self, given: Any, *_: Any) -> None:
        is_collection = isinstance(given, Instance) and given.elements() is not None
        shown = elements_of(self.world, given) if is_collection else [given]
        self.world.spend(len(shown) >> 4)
        self.world.charge("ModelBatch.render", max(len(shown) - 1, 0))
        self.waiting += sum(each.parts if isinstance(each, Model) else 1 for each in shown)
        for doubt in {each.doubt for each in shown if isinstance(each, Model) and each.doubt}:
            self.world.assume(doubt)

    def flush(self) -> None:
        self.world.charge("ModelBatch.end.renderable", self.waiting)
        self.world.charge(DRAW_CALL, self.waiting)
        self.waiting = 0

    end = flush
