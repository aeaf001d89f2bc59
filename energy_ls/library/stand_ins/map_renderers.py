"""Draws the cells of a tiled map that are in view, in the library's order."""

from itertools import chain, groupby
from typing import Any, NamedTuple

from energy_ls.library.stand_ins.batches import SpriteBatch
from energy_ls.library.stand_ins.cameras import Camera
from energy_ls.library.stand_ins.geometry import Rectangle
from energy_ls.library.stand_ins.runtime import DRAW_CALL, VERTEX, Instance, elements_of, first, numbers, real, whole
from energy_ls.library.stand_ins.textures import texture_of
from energy_ls.library.stand_ins.tiled_maps import GroupLayer, ImageLayer, Tile, TileLayer
from energy_ls.library.stand_ins.tmx_loader import TiledMap

_FARTHEST_CELL = 1 << 10
"""Bounds the rows and columns of an isometric view, which the library does not cut to the layer."""


class _Sight(NamedTuple):
    """`runs` has each texture in turn, with the number of tiles that it serves."""

    key: tuple[Any, ...]
    runs: list[tuple[Any, int]]
    tiles: int


class MapRenderer(
    Instance,
    stands_for="gdx.maps.tiled.renderers.BatchTiledMapRenderer gdx.maps.MapRenderer gdx.maps.tiled.TiledMapRenderer",
):
    unitScale: Any = 1.0

    def prepare(self) -> None:
        self.map, self.viewBounds = TiledMap(self.world), Rectangle(self.world)
        self.batch = self.spriteBatch = SpriteBatch(self.world)
        self.sights: dict[TileLayer, _Sight] = {}

    def init(self, *given: Any) -> None:
        self.batch = self.spriteBatch = first(SpriteBatch, given) or self.batch
        self.unitScale = next(iter(numbers(given)), 1.0)
        self.setMap(given[0])

    def setMap(self, tiled_map: Any) -> None:
        self.map = tiled_map if isinstance(tiled_map, TiledMap) else TiledMap(self.world)

    def setView(self, source: Any, *bounds: Any) -> None:
        self.batch.send()
        left, bottom, width, height = source.sight() if isinstance(source, Camera) else bounds
        self.viewBounds.set(real(left), real(bottom), real(width, self.world.width), real(height, self.world.height))

    def render(self, positions: Any = None) -> None:
        if not self.map.is_built:
            self.map.load_asset("")
        layers = self.map.layers
        if self.map.doubt:
            self.world.assume(self.map.doubt)
        self.run_own("beginRender")
        for layer in tuple(layers.held) if positions is None else map(layers.get, positions if layers.held else ()):
            self.run_own("renderMapLayer", layer)
        self.run_own("endRender")

    def beginRender(self) -> None:
        self.batch.begin()

    def endRender(self) -> None:
        self.batch.end()

    def renderMapLayer(self, layer: Any) -> None:
        if not layer.visible:
            return
        if isinstance(layer, GroupLayer):
            for each in layer.layers.held:
                self.run_own("renderMapLayer", each)
        elif isinstance(layer, TileLayer):
            self.run_own("renderTileLayer", layer)
        else:
            self.run_own("renderImageLayer" if isinstance(layer, ImageLayer) else "renderObjects", layer)

    def renderObjects(self, layer: Any) -> None:
        objects = elements_of(self.world, layer.getObjects())
        self.world.charge("MapRenderer.render.cell", len(objects))
        for each in tuple(objects) if self.kind.overrides("renderObject", 1) else ():
            self.world.call(self, "renderObject", each)

    def renderImageLayer(self, layer: ImageLayer) -> None:
        self.world.charge("MapRenderer.render.layer")
        if region := layer.textureRegion:
            bounds = (each * self.unitScale for each in (layer.x, layer.y, region.regionWidth, region.regionHeight))
            self.draw_runs([(region, 1)] if self.viewBounds.overlaps(self.new(Rectangle, *bounds)) else [])

    def renderTileLayer(self, layer: TileLayer) -> None:
        view, scale = self.viewBounds, real(self.unitScale, 1)
        width, height = real(layer.tileWidth) * scale or 1, real(layer.tileHeight) * scale or 1
        left = (view.x * layer.parallaxX - layer.offsetX * scale) / width
        bottom = (view.y * layer.parallaxY + layer.offsetY * scale) / height
        columns, rows = self.cells_in(layer, left, bottom, left + view.width / width, bottom + view.height / height)
        key = columns, rows, layer.edits, self.world.statics(Tile).edits
        if (sight := self.sights.get(layer)) is None or sight.key != key:
            runs = self._runs(layer, _within(columns, layer.width), _within(rows, layer.height))
            sight = self.sights[layer] = _Sight(key, runs, sum(count for _, count in runs))
        self.charge_cells(len(columns) * len(rows), sight.tiles)
        self.draw_runs(sight.runs)

    def cells_in(self, layer: TileLayer, left: float, bottom: float, right: float, top: float) -> tuple[range, range]:
        """The columns and the rows that are visited for a view, which is measured in tiles."""
        columns = _within(range(whole(left), whole(right + 1)), layer.width)
        return columns, _within(range(whole(bottom), whole(top + 1) + 1), layer.height + 1)

    def charge_cells(self, cells: int, tiles: int) -> None:
        self.world.charge("MapRenderer.render.layer")
        self.world.charge("MapRenderer.render.cell", cells)
        self.world.charge("MapRenderer.render.tile", tiles)

    def draw_runs(self, runs: list[tuple[Any, int]]) -> None:
        self.world.spend(len(runs) >> 2)
        for texture, count in runs:
            self.batch.add_sprites(texture, count)

    def _runs(self, layer: TileLayer, columns: range, rows: range) -> list[tuple[Any, int]]:
        self.world.spend(len(columns) * len(rows) >> 5)
        starts = (row * layer.width + columns.start for row in reversed(rows))
        lines = (layer.tiles[start : start + len(columns)] for start in starts)
        tiles = list(filter(None, chain.from_iterable(lines)))
        textures = {tile: texture_of(getattr(tile, "textureRegion", None) or tile) for tile in set(tiles)}
        return [(texture, len(list(run))) for texture, run in groupby(map(textures.get, tiles))]


def _within(numbers: range, count: int) -> range:
    return range(max(numbers.start, 0), max(min(numbers.stop, count), 0))


class IsometricRenderer(MapRenderer, stands_for="gdx.maps.tiled.renderers.IsometricTiledMapRenderer"):
    def cells_in(self, layer: TileLayer, left: float, bottom: float, right: float, top: float) -> tuple[range, range]:
        # The library takes a tile to be twice as wide as it is high.
        bottom, top = (2 * each * layer.tileHeight / layer.tileWidth for each in (bottom, top))
        columns = range(whole(left - top) - 2, whole(right - bottom) + 3)
        return columns[:_FARTHEST_CELL], range(whole(left + bottom) - 2, whole(right + top) + 3)[:_FARTHEST_CELL]


class StaggeredRenderer(
    MapRenderer, stands_for="gdx.maps.tiled.renderers.IsometricStaggeredTiledMapRenderer HexagonalTiledMapRenderer"
):
    """Its rows overlap: by a half, or by a quarter for hexagons."""

    def cells_in(self, layer: TileLayer, left: float, bottom: float, right: float, top: float) -> tuple[range, range]:
        pitch = 0.75 if any("Hexagonal" in each for each in self.kind.ancestors) else 0.5
        return super().cells_in(layer, left - 0.5, (bottom - 1) / pitch, right + 0.5, top / pitch)


class CachedRenderer(MapRenderer, stands_for="gdx.maps.tiled.renderers.OrthoCachedTiledMapRenderer"):
    """It keeps half a view more on each side on the GPU, and draws each layer from there."""

    def cells_in(self, layer: TileLayer, left: float, bottom: float, right: float, top: float) -> tuple[range, range]:
        across, up = (right - left) / 2, (top - bottom) / 2
        return super().cells_in(layer, left - across, bottom - up, right + across, top + up)

    def charge_cells(self, cells: int, tiles: int) -> None:
        self.world.charge("MapRenderer.render.layer")

    def draw_runs(self, runs: list[tuple[Any, int]]) -> None:
        self.world.charge(DRAW_CALL, len(runs))
        self.world.charge(VERTEX, 4 * sum(count for _, count in runs))
