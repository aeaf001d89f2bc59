"""Signatures and enumerants of OpenGL ES 2, from the copy of Khronos's gl.xml that glad ships."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple
from xml.etree import ElementTree

# Those whose functions need nothing that the core ones don't.
_EXTENSIONS = (
    "GL_OES_vertex_array_object",
    "GL_OES_mapbuffer",
    "GL_EXT_map_buffer_range",
    "GL_EXT_discard_framebuffer",
    "GL_EXT_debug_marker",
    "GL_EXT_draw_buffers",
    "GL_EXT_multisampled_render_to_texture",
    "GL_IMG_multisampled_render_to_texture",
    "GL_EXT_instanced_arrays",
    "GL_ANGLE_instanced_arrays",
)


class Parameter(NamedTuple):
    """`kind` is the sort of object that it names, such as "texture". `length` is an expression such as "count*4"."""

    name: str
    type: str
    group: str
    kind: str
    length: str


class Command(NamedTuple):
    name: str
    result: str
    parameters: tuple[Parameter, ...]
    is_core: bool


class Enumerant(NamedTuple):
    name: str
    value: int
    groups: frozenset[str]
    is_core: bool


@dataclass(frozen=True, slots=True)
class Registry:
    """Among the enumerants of one value, the core ones come first."""

    commands: dict[str, Command]
    enumerants: dict[int, list[Enumerant]]

    def enumerant(self, value: int, group: str) -> Enumerant | None:
        candidates = self.enumerants.get(value, [])
        in_group = [each for each in candidates if group in each.groups]
        if value < 0x200:  # Small values have many meanings.
            return next(iter(in_group), None)
        named = [each for each in in_group + candidates if not each.name.endswith("_BIT")]
        return min(named, key=lambda each: not each.is_core, default=None)


@cache
def registry() -> Registry:
    root = ElementTree.fromstring((files("glad.files") / "gl.xml").read_bytes())
    core = _required(root.findall("feature[@name='GL_ES_VERSION_2_0']"))
    extensions = [each for each in root.iterfind("extensions/extension") if "gles2" in each.get("supported", "")]
    replayed = core | _required([each for each in extensions if each.get("name") in _EXTENSIONS])
    known = core | _required(extensions) | _required(root.findall("feature[@api='gles2']"))
    commands = {}
    for element in root.iterfind("commands/command"):
        prototype, *parameters = [*element.iterfind("proto"), *element.iterfind("param")]
        if (name := prototype.findtext("name", "")) in replayed:
            commands[name] = Command(name, _type(prototype), tuple(map(_parameter, parameters)), name in core)
    enumerants = defaultdict(list)
    for element in root.iterfind("enums/enum"):
        if (name := element.get("name", "")) in known and element.get("api") != "gl":
            value, groups = int(element.get("value", ""), 0), frozenset(element.get("group", "").split(","))
            enumerants[value].append(Enumerant(name, value, groups, name in core))
    return Registry(commands, {value: sorted(each, key=lambda e: not e.is_core) for value, each in enumerants.items()})


def _required(elements: list[ElementTree.Element]) -> set[str]:
    blocks = (block for element in elements for block in element.iterfind("require") if block.get("api") != "gl")
    return {each.get("name", "") for block in blocks for each in block}


def _parameter(element: ElementTree.Element) -> Parameter:
    group, kind, length = (element.get(each, "") for each in ("group", "class", "len"))
    return Parameter(element.findtext("name", ""), _type(element), group, kind, length)


def _type(element: ElementTree.Element) -> str:
    return "".join(element.itertext()).removesuffix(element.findtext("name", "")).strip()
