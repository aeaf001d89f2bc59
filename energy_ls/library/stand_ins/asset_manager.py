"""The asset manager. All that is queued is loaded at once, and each asset is built when it is first asked for."""

from posixpath import splitext
from typing import Any

from energy_ls.library.stand_ins.files import Bundle, FileHandle, path_of
from energy_ls.library.stand_ins.reflection import ClassValue
from energy_ls.library.stand_ins.runtime import GDX, UNKNOWN, Instance, first
from energy_ls.library.stand_ins.sequences import GdxArray

_TYPES_BY_SUFFIX = {
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".bmp"), "graphics.Texture"),
    **dict.fromkeys((".atlas", ".pack"), "graphics.g2d.TextureAtlas"),
    **dict.fromkeys((".fnt", ".ttf", ".otf"), "graphics.g2d.BitmapFont"),
    **dict.fromkeys((".wav", ".ogg", ".mp3"), "audio.Sound"),
    ".json": "scenes.scene2d.ui.Skin",
    ".tmx": "maps.tiled.TiledMap",
}


class AssetDescriptor(Instance, stands_for="gdx.assets.AssetDescriptor"):
    fileName = ""
    type: ClassValue | None = None
    params: Any = None

    def init(self, file: Any = "", kind: Any = None, parameters: Any = None, *_: Any) -> None:
        self.fileName, self.type, self.params = (
            path_of(file),
            kind if isinstance(kind, ClassValue) else None,
            parameters,
        )


class AssetManager(Instance, stands_for="gdx.assets.AssetManager"):
    """A stand-in with a method `load_asset(file, parameters, manager)` is given those in place of a constructor's."""

    def prepare(self) -> None:
        self.queued: dict[str, AssetDescriptor] = {}
        self.built: dict[str, Any] = {}

    def load(self, *given: Any) -> None:
        wanted = first(AssetDescriptor, given) or self.new(AssetDescriptor, *given)
        self.queued.setdefault(wanted.fileName, wanted)

    def get(self, *given: Any) -> Any:
        wanted = first(AssetDescriptor, given) or self.new(AssetDescriptor, *given)
        if (name := wanted.fileName) not in self.built:
            with self.world.aside():
                self.built[name] = self._built(self.queued.setdefault(name, wanted))
        return self.built[name]

    finishLoadingAsset = get

    def getAll(self, kind: ClassValue, into: GdxArray) -> GdxArray:
        into.add(*(self.get(name) for name, each in tuple(self.queued.items()) if each.type is kind))
        return into

    def isLoaded(self, asset: Any, *_: Any) -> bool:
        return getattr(asset, "fileName", asset) in self.queued

    contains = isLoaded

    def update(self, *_: Any) -> bool:
        return True

    isFinished = update

    def getProgress(self) -> float:
        return 1.0

    def getQueuedAssets(self) -> int:
        return 0

    def _built(self, wanted: AssetDescriptor) -> Any:
        by_suffix = _TYPES_BY_SUFFIX.get(splitext(wanted.fileName)[1].lower())
        type_id = wanted.type.type_id if wanted.type else by_suffix and GDX + by_suffix
        if not type_id:
            return UNKNOWN
        kind, file = self.world.kind(type_id), self.new(FileHandle, wanted.fileName)
        if kind.stand_in is Bundle:
            return Bundle(self.world).createBundle(file)
        if not hasattr(kind.stand_in, "load_asset"):
            return self.world.create(type_id, file)
        made: Any = kind.stand_in(self.world, kind)
        made.load_asset(file, wanted.params, self)
        return made
