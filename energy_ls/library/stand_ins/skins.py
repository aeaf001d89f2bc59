"""A skin: the fonts, drawables and styles of its JSON file and its atlas, by type and name."""

from posixpath import basename, dirname, splitext
from typing import Any

from energy_ls.assets.gdx_json import parse_gdx_json
from energy_ls.core.errors import EnergyLsError
from energy_ls.ir.types import TypeId, simple_name
from energy_ls.library.stand_ins.batches import NinePatch, Sprite
from energy_ls.library.stand_ins.drawables import UI, Drawable, Style, drawable_of
from energy_ls.library.stand_ins.files import FileHandle, path_of
from energy_ls.library.stand_ins.fonts import BitmapFont
from energy_ls.library.stand_ins.geometry import Color
from energy_ls.library.stand_ins.maps import Mapping
from energy_ls.library.stand_ins.reflection import ClassValue
from energy_ls.library.stand_ins.runtime import GDX, Array, Instance, first
from energy_ls.library.stand_ins.sequences import GdxArray
from energy_ls.library.stand_ins.textures import Texture, TextureAtlas, TextureRegion

_DRAWN_BY_MOST_STYLES = ("up", "background", "knob", "checkboxOff")


class Skin(Instance, stands_for="gdx.scenes.scene2d.ui.Skin"):
    """The real one throws for a name that it lacks, so such a name is taken to be on one page with all others."""

    atlas: TextureAtlas | None = None
    spare_page: Texture | None = None

    def prepare(self) -> None:
        self.resources: dict[tuple[str, Any], Any] = {}
        """By a type's simple name, and their own."""

    def init(self, *given: Any) -> None:
        file, self.atlas = first(FileHandle, given), first(TextureAtlas, given)
        if file and not self.atlas and self.world.asset(beside := f"{file.pathWithoutExtension()}.atlas"):
            self.atlas = self.new(TextureAtlas, beside)
        if self.atlas:
            self.addRegions(self.atlas)
        if file:
            self.load(file)

    def load_asset(self, file: FileHandle, parameters: Any, manager: Any) -> None:
        path = getattr(parameters, "textureAtlasPath", None) or f"{file.pathWithoutExtension()}.atlas"
        atlas = manager.get(path, self.world.statics(ClassValue).of(TextureAtlas.NAME))
        if isinstance(resources := getattr(parameters, "resources", None), Mapping):
            for entry in resources.elements() or ():
                self.add(entry.key, entry.value)
        self.init(file, atlas)

    def addRegions(self, atlas: TextureAtlas) -> None:
        self.world.spend(len(atlas.named) >> 2)
        for region in atlas.getRegions().held:
            self.resources["TextureRegion", region.name if region.index < 0 else f"{region.name}_{region.index}"] = (
                region
            )

    def load(self, file: FileHandle) -> None:
        self.world.charge("Skin.<init>.byte", len(content := self.world.read(file.where) or b""))
        self.world.spend(len(content) >> 5)
        try:
            sections = parse_gdx_json(content.decode("utf-8-sig", "replace"))
        except EnergyLsError:
            return
        for written, entries in sections.items() if isinstance(sections, dict) else ():
            for name, fields in entries.items() if isinstance(entries, dict) else ():
                self._read_entry(written.replace("$", "."), name, fields, dirname(file.where))

    def add(self, name: Any, resource: Any, kind: Any = None) -> None:
        if isinstance(resource, Instance):
            type_id = kind.type_id if isinstance(kind, ClassValue) else resource.kind.id
            self.resources[simple_name(type_id), name] = resource

    def optional(self, name: Any, kind: ClassValue) -> Any:
        return self.resources.get((simple_name(kind.type_id), name))

    def has(self, name: Any, kind: ClassValue) -> bool:
        return self.optional(name, kind) is not None

    def remove(self, name: Any, kind: ClassValue) -> None:
        self.resources.pop((simple_name(kind.type_id), name), None)

    def get(self, *given: Any) -> Any:
        return self.named(given[0] if given[1:] else "default", given[-1].type_id)

    def named(self, name: Any, type_id: TypeId) -> Any:
        key = simple_name(type_id), name
        if key not in self.resources:
            self.resources[key] = self._derived(name, type_id)
        return self.resources[key]

    def getDrawable(self, name: Any) -> Any:
        return self.named(name, Drawable.NAME)

    def getTiledDrawable(self, name: Any) -> Any:
        return self.world.create(f"{GDX}scenes.scene2d.utils.TiledDrawable", self.getRegion(name))

    def newDrawable(self, source: Any, *_: Any) -> Any:
        return (source if isinstance(source, Drawable) else self.getDrawable(source)).clone()

    def getRegion(self, name: Any) -> Any:
        return self.named(name, TextureRegion.NAME)

    def getRegions(self, name: Any) -> GdxArray | None:
        found = Array()
        while region := self.resources.get(("TextureRegion", f"{name}_{len(found)}")):
            found.append(region)
        return self.new(GdxArray, found) if found else None

    def getPatch(self, name: Any) -> Any:
        return self.named(name, NinePatch.NAME)

    def getSprite(self, name: Any) -> Any:
        return self.named(name, Sprite.NAME)

    def getFont(self, name: Any) -> Any:
        return self.named(name, BitmapFont.NAME)

    def getColor(self, name: Any) -> Any:
        return self.named(name, Color.NAME)

    def _derived(self, name: Any, type_id: TypeId) -> Any:
        kind, held = self.world.kind(type_id), self.resources
        if issubclass(kind.stand_in, Drawable):
            pictures = (held.get((each, name)) for each in ("TextureRegion", "Texture", "NinePatch", "Sprite"))
            picture = next(filter(None, pictures), None) or self.getRegion(name)
            return drawable_of(self.getPatch(name) if getattr(picture, "is_nine_patch", False) else picture)
        if kind.stand_in in (NinePatch, Sprite):
            return self.new(kind.stand_in, self.getRegion(name))
        if kind.stand_in is TextureRegion:
            return self.new(TextureRegion, held.get(("Texture", name)) or self._page())
        made: Any = kind.stand_in(self.world, kind)
        if isinstance(made, BitmapFont):
            made.texture = self._page()
        elif isinstance(made, Style):
            font, drawable = self.getFont(""), self.getDrawable("")
            vars(made).update(font=font, titleFont=font)
            vars(made).update(dict.fromkeys(_DRAWN_BY_MOST_STYLES if "Label" not in type_id else (), drawable))
        return made

    def _page(self) -> Texture:
        """For what the skin lacks."""
        if self.spare_page is None:
            self.spare_page = self.atlas.pages[0] if self.atlas and self.atlas.pages else Texture(self.world)
        return self.spare_page

    def _read_entry(self, written: str, name: str, fields: Any, folder: str) -> None:
        simple = written.rpartition(".")[2]
        if simple in ("BitmapFont", "FreeTypeFontGenerator") and isinstance(fields, dict):
            self.resources["BitmapFont", name] = self._font(fields, folder)
        elif simple == "TintedDrawable" and isinstance(fields, dict):
            self.resources["Drawable", name] = self.newDrawable(str(fields.get("name")))
        elif type_id := self._type_named(written):
            made = self.resources[simple, name] = self._value(fields, type_id)
            if isinstance(made, Drawable):
                self.resources["Drawable", name] = made
        elif simple.endswith("Drawable") and isinstance(fields, dict):
            self.resources["Drawable", name] = self.newDrawable(str(fields.get("region")))

    def _type_named(self, written: str) -> TypeId | None:
        """The library's own types may be written without their package."""
        tags = f"{UI}{written.removesuffix('Style')}.{written}", f"{GDX}scenes.scene2d.utils.{written}"
        return next(filter(None, map(self.world.type_named, (written, *tags, f"{GDX}graphics.{written}"))), None)

    def _font(self, fields: dict[str, Any], folder: str) -> BitmapFont:
        """Its image is the atlas's region of the file's name, if there is one."""
        path = str(fields.get("file"))
        path = beside if self.world.asset(beside := f"{folder}/{path}".lstrip("/")) else path
        stem = splitext(path)[0]
        named = (self.resources.get(("TextureRegion", basename(stem) + suffix)) for suffix in ("_0", ""))
        image = next(filter(None, named), None) or (self.world.asset(f"{stem}.png") and f"{stem}.png")
        return self.new(BitmapFont, path_of(path), image)

    def _value(self, written: Any, type_id: TypeId) -> Any:
        """A name refers to a resource, and an object is built field by field."""
        if not isinstance(written, dict):
            return self.named(str(written), type_id)
        kind = self.world.kind(type_id)
        made, declared = (
            kind.stand_in(self.world, kind),
            self.world.fields_of(type_id) if kind.stand_in is not Color else {},
        )
        if isinstance(parent := written.get("parent"), str):
            owners = (type_id, *sorted(kind.ancestors, key=lambda each: (-len(self.world.kind(each).ancestors), each)))
            inherited = next(filter(None, (self.resources.get((simple_name(each), parent)) for each in owners)), made)
            vars(made).update(vars(inherited), kind=kind)
        if isinstance(made, Drawable):
            made.init(self.getRegion(str(written.get("region") or written.get("patch") or written.get("sprite"))))
        for name in (each for each in written if each in declared and written[each] is not None):
            (attribute, of_type), value = declared[name], written[name]
            if not of_type.is_primitive and simple_name(of_type.name) != "String":
                vars(made)[attribute] = self._value(value, of_type.name)
            elif not isinstance(value, dict | list):
                vars(made)[attribute] = value
        return made
