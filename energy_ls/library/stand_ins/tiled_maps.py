"""Tiled maps as game code sees them. A tile or a cell becomes an object only when it is asked for."""

from typing import Any

from energy_ls.assets.tmx_file import MOST_CELLS
from energy_ls.library.stand_ins.geometry import Polygon, Rectangle
from energy_ls.library.stand_ins.maps import ObjectMap
from energy_ls.library.stand_ins.reflection import ClassValue
from energy_ls.library.stand_ins.runtime import Array, Instance, elements_of, first, whole
from energy_ls.library.stand_ins.sequences import GdxArray, Iterator, Sequence
from energy_ls.library.stand_ins.textures import TextureRegion, texture_of


class MapProperties(ObjectMap, stands_for="gdx.maps.MapProperties"):
    getKeys, getValues = ObjectMap.keys, ObjectMap.values

    def get(self, key: Any, otherwise: Any = None, *kind: Any) -> Any:
        return super().get(key, otherwise if kind else None)


class MapPart(Instance):
    name: Any = ""
    visible: Any = True
    opacity: Any = 1.0

    def getProperties(self) -> MapProperties:
        if "properties" not in vars(self):
            self.properties = MapProperties(self.world)
        return self.properties

    def getObjects(self) -> "MapObjects":
        if "objects" not in vars(self):
            self.objects = MapObjects(self.world)
        return self.objects


class MapParts(Sequence):
    """They are found by their position or by their name."""

    def get(self, at: Any) -> Any:
        return next((each for each in self.held if each.name == at), None) if isinstance(at, str) else super().get(at)

    def getIndex(self, part: Any) -> int:
        return self.indexOf(self.get(part) if isinstance(part, str) else part)

    def getCount(self) -> int:
        return len(self.held)

    def remove(self, part: Any) -> None:
        self.removeValue(self.held[part] if type(part) is int else part)

    def getByType(self, kind: ClassValue, into: GdxArray | None = None) -> GdxArray:
        self.world.spend(len(self.held) >> 3)
        into = into or GdxArray(self.world)
        into.held[:] = filter(kind.isInstance, self.held)
        return into

    size, getTileSet, addTileSet, removeTileSet = getCount, get, Sequence.add, remove


class MapLayers(MapParts, stands_for="gdx.maps.MapLayers"):
    pass


class MapObjects(MapParts, stands_for="gdx.maps.MapObjects"):
    pass


class MapObject(MapPart, stands_for="gdx.maps.MapObject"):
    pass


class RectangleMapObject(MapObject, stands_for="gdx.maps.objects.RectangleMapObject EllipseMapObject"):
    def init(self, *bounds: Any) -> None:
        self.rectangle = self.ellipse = self.new(Rectangle, *bounds)


class PolygonMapObject(MapObject, stands_for="gdx.maps.objects.PolygonMapObject PolylineMapObject"):
    def init(self, outline: Any = (), *_: Any) -> None:
        self.polygon = self.polyline = outline if isinstance(outline, Polygon) else self.new(Polygon, outline)


class Tile(MapPart, stands_for="gdx.maps.tiled.tiles.StaticTiledMapTile gdx.maps.tiled.TiledMapTile"):
    id: Any = 0
    textureRegion: Any = None
    edits = 0
    """Counted in the statics, for all maps: each change makes the renderers look at the cells again."""

    def init(self, source: Any = None, *_: Any) -> None:
        self.textureRegion = source.textureRegion if isinstance(source, Tile) else source

    def setTextureRegion(self, region: Any) -> None:
        self.world.statics(Tile).edits += texture_of(region) is not texture_of(self.textureRegion)
        self.textureRegion = region


class AnimatedTile(Tile, stands_for="gdx.maps.tiled.tiles.AnimatedTiledMapTile"):
    """It stays at its first frame, as the others are nearly always on the same texture."""

    def init(self, *given: Any) -> None:
        self.frameTiles = Array(elements_of(self.world, given[-1]))
        self.currentFrame = self.frameTiles[0]
        super().init(self.currentFrame)


class TileSet(MapPart, stands_for="gdx.maps.tiled.TiledMapTileSet"):
    numbers = range(0)
    """Of the tiles that are cut from one image, and all look like `pattern`."""
    pattern: TextureRegion | None = None

    def prepare(self) -> None:
        self.tiles: dict[Any, Any] = {}

    def getTile(self, number: Any) -> Any:
        if number not in self.tiles and type(number) is int and number in self.numbers and self.pattern:
            self.tiles[number] = self.new(Tile, self.pattern.clone())
            self.tiles[number].id = number
        return self.tiles.get(number)

    def putTile(self, number: Any, tile: Any) -> None:
        self.tiles[number] = tile

    def elements(self) -> list[Any]:
        self.world.spend(len(self.numbers))
        return list(map(self.getTile, dict.fromkeys((*self.numbers, *self.tiles))))

    def iterator(self) -> Iterator:
        return Iterator(self.world).over(self.elements())

    def size(self) -> int:
        return len(self.elements())


class TileSets(MapParts, stands_for="gdx.maps.tiled.TiledMapTileSets"):
    def getTile(self, number: Any) -> Any:
        self.world.spend(len(self.held) >> 3)
        return next(filter(None, (each.getTile(number) for each in reversed(self.held))), None)


class TileCell(Instance, stands_for="gdx.maps.tiled.TiledMapTileLayer.Cell"):
    tile: Any = None
    rotation: Any = 0
    places: tuple[tuple["TileLayer", int], ...] = ()

    def setTile(self, tile: Any) -> "TileCell":
        self.tile = tile
        self.world.spend(len(self.places) >> 3)
        for layer, at in self.places:
            if layer.cells.get(at) is self:
                layer.put_tile(at, tile)
        return self


class MapLayer(MapPart, stands_for="gdx.maps.MapLayer"):
    offsetX: Any = 0.0
    offsetY: Any = 0.0
    parallaxX: Any = 1.0
    parallaxY: Any = 1.0


class GroupLayer(MapLayer, stands_for="gdx.maps.MapGroupLayer"):
    def prepare(self) -> None:
        self.layers = MapLayers(self.world)


class ImageLayer(MapLayer, stands_for="gdx.maps.tiled.TiledMapImageLayer"):
    textureRegion: Any = None

    def init(self, region: Any = None, x: Any = 0.0, y: Any = 0.0, *_: Any) -> None:
        self.textureRegion, self.x, self.y = region, x, y


class TileLayer(MapLayer, stands_for="gdx.maps.tiled.TiledMapTileLayer"):
    """`tiles` has each cell's, row by row from the bottom."""

    width = height = edits = 0
    tileWidth: Any = 1
    tileHeight: Any = 1

    def prepare(self) -> None:
        self.tiles: list[Any] = []
        self.cells: dict[int, TileCell | None] = {}

    def init(self, *sizes: Any) -> None:
        self.width, self.tileWidth, self.tileHeight = max(whole(sizes[0]), 0), sizes[2], sizes[3]
        self.height = max(min(whole(sizes[1]), MOST_CELLS // max(self.width, 1)), 0)
        self.world.spend(self.width * self.height >> 6)
        self.tiles = [None] * (self.width * self.height)

    def getCell(self, x: Any, y: Any) -> TileCell | None:
        if not (0 <= x < self.width and 0 <= y < self.height):
            return None
        if (at := y * self.width + x) not in self.cells and self.tiles[at]:
            cell = self.cells[at] = TileCell(self.world)
            cell.tile, cell.places = self.tiles[at], ((self, at),)
        return self.cells.get(at)

    def setCell(self, x: Any, y: Any, cell: TileCell | None) -> None:
        if 0 <= x < self.width and 0 <= y < self.height:
            self.cells[at := y * self.width + x] = cell
            self.put_tile(at, cell and cell.tile)
            if cell:
                self.world.spend(len(cell.places) >> 9)
                cell.places += ((self, at),)

    def put_tile(self, at: int, tile: Any) -> None:
        self.edits += tile is not self.tiles[at]
        self.tiles[at] = tile


class TileMapObject(MapObject, stands_for="gdx.maps.tiled.objects.TiledMapTileMapObject"):
    def init(self, *given: Any) -> None:
        self.tile = first(Tile, given)
        self.textureRegion = self.tile and self.tile.textureRegion
