"""LibGDX's `Json` and Gson, which turn documents into the game's objects and back."""

import json
from collections.abc import Callable
from typing import Any

from energy_ls.assets.gdx_json import parse_gdx_json
from energy_ls.ir.types import OBJECT, STRING, Type, is_in_project
from energy_ls.library.stand_ins.documents import JsonValue, as_boolean, as_int, as_text, read_document
from energy_ls.library.stand_ins.maps import Mapping
from energy_ls.library.stand_ins.reflection import ClassValue
from energy_ls.library.stand_ins.runtime import GDX, UNKNOWN, Array, Instance
from energy_ls.library.stand_ins.sequences import GdxArray, Sequence

_SERIALISABLE = f"{GDX}utils.Json.Serializable"
_DEEPEST = 30
_SCALARS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("int", "long", "short", "byte"), as_int),
    **dict.fromkeys(("java.lang.Integer", "java.lang.Long", "java.lang.Short", "java.lang.Byte"), as_int),
    **dict.fromkeys(("float", "double", "java.lang.Float", "java.lang.Double"), float),
    **dict.fromkeys(("boolean", "java.lang.Boolean"), as_boolean),
    **dict.fromkeys(("char", "java.lang.Character"), lambda data: ord(str(data)[0])),
    STRING.name: as_text,
}


class Json(Instance, stands_for="gdx.utils.Json"):
    PRICED_AS = "Json"
    typeName: Any = "class"

    def prepare(self) -> None:
        self.tags: dict[str, str] = {}
        self.serialisers: dict[str, Any] = {}
        self.element_types: dict[tuple[str, str], Type] = {}

    def addClassTag(self, tag: str, kind: ClassValue) -> None:
        self.tags[tag] = kind.type_id

    def setSerializer(self, kind: ClassValue, serialiser: Any) -> None:
        self.serialisers[kind.type_id] = serialiser

    def setElementType(self, kind: ClassValue, field: str, element: ClassValue) -> None:
        self.element_types[kind.type_id, field] = _type_of(element)

    def fromJson(self, kind: Any, *given: Any) -> Any:
        data = read_document(self.world, given[-1], parse_gdx_json, f"{self.PRICED_AS}.fromJson.byte")
        return self._value(_type_of(kind, *given[:-1]), data)

    def readValue(self, *given: Any) -> Any:
        """With a name first, it reads that member, for which a default may come last but one."""
        *described, source = given
        if not isinstance(described[0], str):
            return self._value(_type_of(*described), source.data) if source else None
        if (member := source.get(described[0])) is None:
            return None if isinstance(described[-1], ClassValue) else described[-1]
        return self._value(_type_of(*described[1:]), member.data)

    def readFields(self, target: Instance, source: JsonValue) -> None:
        self._fill(target, source.data)

    def toJson(self, value: Any, *_: Any) -> str:
        text = json.dumps(self._data(value, ()), separators=(",", ":"))
        self.world.charge(f"{self.PRICED_AS}.toJson.byte", len(text))
        return text

    prettyPrint = toJson

    def _value(self, wanted: Type, data: Any) -> Any:
        world = self.world
        world.spend(1)
        if data is None or data is UNKNOWN:
            return data
        if isinstance(data, list) and (wanted.dimensions or self._is_element(wanted)):
            return Array(self._value(wanted.element if wanted.dimensions else wanted, each) for each in data)
        if isinstance(data, dict) and isinstance(named := data.get(self.typeName), str):
            wanted = wanted._replace(name=self.tags.get(named) or world.type_named(named) or wanted.name)
        if serialiser := self.serialisers.get(wanted.name):
            source, kind = JsonValue(world).of(data), world.statics(ClassValue).of(wanted.name)
            return world.call(serialiser, "read", self, source, kind)
        if wanted.name in _SCALARS:
            return _SCALARS[wanted.name](data["value"] if isinstance(data, dict) else data)
        if wanted.is_variable or wanted.name == OBJECT.name:
            if isinstance(data, dict):
                return JsonValue(world).of(data)
            return self._object(Type(GdxArray.NAME), data) if isinstance(data, list) else data
        return self._object(wanted, data)

    def _is_element(self, wanted: Type) -> bool:
        """The value of `Level[].class` does not tell it from `Level.class`, but a list in the document does."""
        if wanted.is_variable or wanted.name == OBJECT.name or wanted.name in self.serialisers:
            return False
        return not issubclass(self.world.kind(wanted.name).stand_in, Sequence)

    def _object(self, wanted: Type, data: Any) -> Any:
        world, kind = self.world, self.world.kind(wanted.name)
        if "java.lang.Enum" in kind.ancestors:
            name = data.get("value") if isinstance(data, dict) else data
            return next((each for each in world.constants(kind.id) if each.constant_name == name), None)
        made = world.create(kind.id) if is_in_project(kind.id) else kind.stand_in(world, kind)
        element = (OBJECT, *wanted.arguments)[-1]
        if _SERIALISABLE in kind.ancestors:
            world.call(made, "read", self, JsonValue(world).of(data))
        elif isinstance(made, Sequence):
            items = data.get("items") or data.get("values") or () if isinstance(data, dict) else data
            made.addAll(Array(self._value(element, each) for each in items))
        elif isinstance(made, Mapping):
            key = Type("int") if kind.id.endswith(("utils.IntMap", "utils.LongMap")) else STRING
            for name in (each for each in data if each != self.typeName):
                made.put(self._value(key, name), self._value(element, data[name]))
        else:
            self._fill(made, data)
        return made

    def _fill(self, target: Instance, data: Any) -> None:
        fields = self.world.fields_of(target.kind.id)
        for name in (each for each in data if each in fields) if isinstance(data, dict) else ():
            attribute, declared = fields[name]
            if element := self.element_types.get((target.kind.id, name)):
                declared = declared._replace(arguments=(element,))
            setattr(target, attribute, self._value(declared, data[name]))

    def _data(self, value: Any, holders: tuple[Any, ...]) -> Any:
        """An object that holds itself, on which the library would fail, is cut off there."""
        self.world.spend(1)
        if value is UNKNOWN or len(holders) > _DEEPEST or any(value is each for each in holders):
            return None
        if not isinstance(value, Instance | list):
            return value if isinstance(value, str | int | float) else None
        holders = (*holders, value)
        if isinstance(value, list | Sequence):
            return [self._data(each, holders) for each in (value if isinstance(value, list) else value.held)]
        if isinstance(value, Mapping):
            return {self.world.text(each.key): self._data(each.value, holders) for each in value.elements()}
        if "java.lang.Enum" in value.kind.ancestors:
            return value.constant_name
        held = {
            name: vars(value).get(attribute) for name, (attribute, _) in self.world.fields_of(value.kind.id).items()
        }
        return {name: data for name, each in held.items() if (data := self._data(each, holders)) is not None}


class Gson(Json, stands_for="com.google.gson.Gson"):
    """Its adapters and annotations are not followed."""

    PRICED_AS = "Gson"

    def fromJson(self, source: Any, *kind: Any) -> Any:
        return super().fromJson(kind[0], source) if isinstance(kind[0], ClassValue) else UNKNOWN


class GsonBuilder(Instance, stands_for="com.google.gson.GsonBuilder"):
    def create(self) -> Gson:
        return Gson(self.world)


def _type_of(kind: Any, element: Any = None, *_: Any) -> Type:
    if not isinstance(kind, ClassValue):
        return OBJECT
    return Type(kind.type_id, (_type_of(element),))
