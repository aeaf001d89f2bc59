"""JSON and XML as trees that game code walks. A node becomes an object only when it is asked for."""

import json
from collections.abc import Callable
from functools import cached_property
from typing import Any
from xml.etree.ElementTree import Element

from energy_ls.assets.gdx_json import parse_gdx_json
from energy_ls.assets.xml_file import parse_xml
from energy_ls.core.errors import EnergyLsError
from energy_ls.library.stand_ins.files import FileHandle, Reader
from energy_ls.library.stand_ins.maps import ObjectMap
from energy_ls.library.stand_ins.runtime import UNKNOWN, Array, Instance, World, whole
from energy_ls.library.stand_ins.sequences import GdxArray, Iterator


def read_document(world: World, source: Any, parse: Callable[[str], Any], unit: str) -> Any:
    """Unknown if it is missing or broken. The source is a text, a file or a reader."""
    text = source.content() if isinstance(source, FileHandle) else source.rest if isinstance(source, Reader) else source
    if isinstance(text, str) and (text or isinstance(source, str)):
        world.charge(unit, len(text))
        world.spend(len(text) >> 5)
        try:
            return parse(text)
        except EnergyLsError:
            pass
    world.assume("nothing depends on a document that was not read")
    return UNKNOWN


def as_text(data: Any) -> Any:
    return data if data is None or isinstance(data, str) else json.dumps(data)


def as_int(data: Any) -> int:
    return data if type(data) is int else whole(float(data))


def as_boolean(data: Any) -> bool:
    return data.lower() == "true" if isinstance(data, str) else bool(data)


def _reading(convert: Callable[[Any], Any]) -> tuple[Callable[..., Any], Callable[..., Any], Callable[..., Any]]:
    """The methods `asX`, `asXArray` and `getX` of a JSON value."""

    def own(self: "JsonValue") -> Any:
        return convert(self.data)

    def listed(self: "JsonValue") -> Array:
        self.world.spend(len(self.data) >> 4)
        return Array(map(convert, self.data.values() if self.isObject() else self.data))

    def member(self: "JsonValue", key: Any, otherwise: Any = UNKNOWN) -> Any:
        found = self.get(key)
        return convert(found.data) if found and found.isValue() and found.data is not None else otherwise

    return own, listed, member


class JsonValue(Instance, stands_for="gdx.utils.JsonValue"):
    """Its fields are also methods, which have `_` after their names here."""

    data: Any = UNKNOWN
    name: str | None = None
    parent: "JsonValue | None" = None
    next: "JsonValue | None" = None

    asString, asStringArray, getString = _reading(as_text)
    asInt, asIntArray, getInt = asLong, asLongArray, getLong = asShort, asShortArray, getShort = _reading(as_int)
    asFloat, asFloatArray, getFloat = asDouble, asDoubleArray, getDouble = _reading(float)
    asBoolean, asBooleanArray, getBoolean = _reading(as_boolean)

    def of(self, data: Any) -> "JsonValue":
        made = JsonValue(self.world)
        made.data = data
        return made

    @cached_property
    def children(self) -> dict[Any, "JsonValue"]:
        pairs = self.data.items() if self.isObject() else enumerate(self.data if self.isArray() else ())
        found, following = {key: self.of(data) for key, data in pairs}, None
        self.world.spend(len(found) >> 1)
        for key, each in reversed(found.items()):
            each.name = key if isinstance(key, str) else None
            each.parent, each.next, following = self, following, each
        return found

    @property
    def child(self) -> "JsonValue | None":
        return next(iter(self.children.values()), None)

    @property
    def size(self) -> int:
        return len(self.children)

    def child_(self) -> "JsonValue | None":
        return self.child

    def size_(self) -> int:
        return self.size

    def name_(self) -> str | None:
        return self.name

    def next_(self) -> "JsonValue | None":
        return self.next

    def parent_(self) -> "JsonValue | None":
        return self.parent

    def elements(self) -> list[Any]:
        return list(self.children.values())

    def iterator(self) -> Iterator:
        return Iterator(self.world).over(self.elements())

    def get(self, key: Any) -> "JsonValue | None":
        """Names are compared without regard to case."""
        if self.data is UNKNOWN:
            return self
        if key in self.children or self.isArray():
            return self.children.get(key)
        self.world.spend(len(self.children) >> 4)
        found = (each for at, each in enumerate(self.elements()) if key == at or str(key).lower() == each.name.lower())
        return next(found, None)

    require = get

    def has(self, key: Any) -> bool:
        return self.data is not UNKNOWN and self.get(key) is not None

    def getChild(self, key: Any) -> "JsonValue | None":
        return found.child if (found := self.get(key)) else None

    def hasChild(self, key: Any) -> bool:
        return self.getChild(key) is not None

    def isObject(self) -> bool:
        return isinstance(self.data, dict)

    def isArray(self) -> bool:
        return isinstance(self.data, list)

    def isString(self) -> bool:
        return isinstance(self.data, str)

    def isNumber(self) -> bool:
        return type(self.data) in (int, float)

    def isBoolean(self) -> bool:
        return type(self.data) is bool

    def isNull(self) -> bool:
        return self.data is None

    def isValue(self) -> bool:
        return not (self.isObject() or self.isArray() or self.data is UNKNOWN)

    def isEmpty(self) -> bool:
        return not self.children

    def notEmpty(self) -> bool:
        return bool(self.children)

    def toString(self) -> Any:
        return "" if self.data is UNKNOWN else as_text(self.data) or "null"


class JsonReader(Instance, stands_for="gdx.utils.JsonReader"):
    def parse(self, source: Any) -> JsonValue | None:
        data = read_document(self.world, source, parse_gdx_json, "JsonReader.parse.byte")
        return None if data is None else JsonValue(self.world).of(data)


def _looking_up(convert: Callable[[str], Any]) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """The methods `getXAttribute` and `getX` of an element. The second also finds a child's text."""

    def attribute(self: "XmlElement", name: str, otherwise: Any = UNKNOWN) -> Any:
        return otherwise if (found := self.node.get(name)) is None else convert(found)

    def value(self: "XmlElement", name: str, otherwise: Any = UNKNOWN) -> Any:
        child = self.getChildByName(name)
        return attribute(self, name, convert(text) if child and (text := child.getText()) else otherwise)

    return attribute, value


class XmlElement(Instance, stands_for="gdx.utils.XmlReader.Element"):
    node = Element("")
    parent: "XmlElement | None" = None

    getAttribute, get = _looking_up(str)
    getIntAttribute, getInt = _looking_up(int)
    getFloatAttribute, getFloat = _looking_up(float)
    getBooleanAttribute, getBoolean = _looking_up(as_boolean)

    def of(self, node: Element) -> "XmlElement":
        self.world.spend(1)
        made = XmlElement(self.world)
        made.node, made.parent = node, self
        return made

    def getName(self) -> str:
        return self.node.tag

    def getText(self) -> str | None:
        return (self.node.text or "").strip() or None

    def hasAttribute(self, name: str) -> bool:
        return name in self.node.attrib

    def getAttributes(self) -> ObjectMap:
        made = ObjectMap(self.world)
        for name, value in self.node.items():
            made.put(name, value)
        return made

    def getChildCount(self) -> int:
        return len(self.node)

    def getChild(self, at: int) -> "XmlElement":
        return self.of(self.node[at])

    def getChildrenByName(self, name: str) -> GdxArray:
        self.world.spend(len(self.node) >> 5)
        return self.new(GdxArray, Array(self.of(each) for each in self.node if each.tag == name))

    def getChildrenByNameRecursively(self, name: str) -> GdxArray:
        return self.new(GdxArray, Array(self.of(each) for each in self.node.iter(name) if each is not self.node))

    def getChildByName(self, name: str) -> Any:
        self.world.spend(len(self.node) >> 5)
        return next((self.of(each) for each in self.node if each.tag == name), None)

    def getChildByNameRecursive(self, name: str) -> Any:
        return self.getChildrenByNameRecursively(name).first()

    def hasChild(self, name: str) -> bool:
        return self.getChildByName(name) is not None


class XmlReader(Instance, stands_for="gdx.utils.XmlReader"):
    def parse(self, source: Any) -> XmlElement:
        node = read_document(self.world, source, parse_xml, "XmlReader.parse.byte")
        root = XmlElement(self.world)
        root.node = root.node if node is UNKNOWN else node
        return root
