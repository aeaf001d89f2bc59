"""GL's objects and contexts, reduced to what decides the picture."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from energy_ls.gl import enums
from energy_ls.gl.calls import Call
from energy_ls.gl.state.digests import Content, Settings, unique

_group_numbers = count()


class Pixels(NamedTuple):
    """An uploaded image. `digest` is the hash of its bytes."""

    size: tuple[int, ...]
    format: int
    type: int
    digest: int


@dataclass(eq=False, slots=True)
class Texture:
    """A `volatile` one is filled from outside GL, as a camera's is."""

    name: int = 0
    target: int = 0
    images: defaultdict[tuple[int, int], Content] = field(default_factory=lambda: defaultdict(Content))
    settings: Settings = field(default_factory=Settings)
    parameters: dict[int, object] = field(default_factory=dict)
    size: tuple[int, ...] = ()
    pixels: Pixels | None = None
    written_in_frame: int = 0
    filled: bool = False
    rendered_to: bool = False
    volatile: bool = False

    @property
    def digest(self) -> int:
        if self.volatile or self.target == enums.TEXTURE_EXTERNAL:
            return unique()
        return hash((self.settings.digest, *[(key, image.digest) for key, image in self.images.items()]))


@dataclass(eq=False, slots=True)
class Buffer:
    content: Content = field(default_factory=Content)
    captured: bool = False
    volatile: bool = False

    @property
    def digest(self) -> int:
        return unique() if self.volatile else self.content.digest


@dataclass(eq=False, slots=True)
class Mapping:
    address: int
    offset: int
    seen_written: bool = False


@dataclass(eq=False, slots=True)
class Shader:
    source: str | None = None


@dataclass(eq=False, slots=True)
class Program:
    """`samplers` is how many it declares, or None if that, or which units they read, cannot be told."""

    shaders: dict[int, Shader] = field(default_factory=dict)
    locations: Settings = field(default_factory=Settings)
    code: int = field(default_factory=unique)
    uniforms: Settings = field(default_factory=Settings)
    samplers: int | None = None
    integers: dict[Hashable, int] = field(default_factory=dict)


class Pointer(NamedTuple):
    """A vertex array. `layout` covers the data too if it is not in a buffer; it is None if that was not captured."""

    layout: int | None
    buffer: Buffer | None


@dataclass(eq=False, slots=True)
class VertexArray:
    pointers: dict[Hashable, Pointer] = field(default_factory=dict)
    enabled: set[Hashable] = field(default_factory=set)
    divisors: Settings = field(default_factory=Settings)
    indices: Buffer | None = None


Framebuffer = dict[int, Content]


def _new_buffers() -> Framebuffer:
    return {each: Content() for each in (enums.COLOR_ATTACHMENT0, enums.DEPTH_ATTACHMENT, enums.STENCIL_ATTACHMENT)}


@dataclass(eq=False, slots=True)
class Surface:
    """A window or a pbuffer. Several contexts may draw to one, and one context to several."""

    handle: int = 0
    buffers: Framebuffer = field(default_factory=_new_buffers)
    touched: bool = False
    swap_keeps_picture: bool = False


@dataclass(eq=False, slots=True)
class ShareGroup:
    """`unfollowed` digests every call so far whose effect is unknown, and `written` this frame's data."""

    number: int = field(default_factory=lambda: next(_group_numbers))
    textures: dict[int, Texture] = field(default_factory=dict)
    buffers: defaultdict[int, Buffer] = field(default_factory=lambda: defaultdict(Buffer))
    renderbuffers: defaultdict[int, Content] = field(default_factory=lambda: defaultdict(Content))
    shaders: defaultdict[int, Shader] = field(default_factory=lambda: defaultdict(Shader))
    programs: defaultdict[int, Program] = field(default_factory=lambda: defaultdict(Program))
    mappings: dict[Buffer, Mapping] = field(default_factory=dict)
    display_lists: dict[int, list[Call]] = field(default_factory=dict)
    unfollowed: int = 0
    written: int = 0
    written_last_frame: int = 0

    def note_write(self, value: int) -> None:
        self.written = hash((self.written, value))


@dataclass(eq=False, slots=True)
class Context:
    """`inputs` are the fixed pipeline's uniforms. `barriers` counts the calls that no batch could reach across."""

    group: ShareGroup
    surface: Surface = field(default_factory=Surface)
    frame: int = 0
    settings: Settings = field(default_factory=Settings)
    inputs: Settings = field(default_factory=Settings)
    overlapping: defaultdict[str, Content] = field(default_factory=lambda: defaultdict(Content))
    clear_values: Settings = field(default_factory=Settings)
    masked_bits: set[int] = field(default_factory=set)
    pixel_store: dict[int, int] = field(default_factory=dict)

    unit: int = 0
    textures: dict[tuple[int, int], Texture] = field(default_factory=dict)
    unfollowed_at_bind: dict[tuple[int, int], int] = field(default_factory=dict)
    program: Program | None = None
    buffers: dict[int, Buffer | None] = field(default_factory=dict)
    indexed_buffers: dict[tuple[int, int], tuple[Buffer, int]] = field(default_factory=dict)
    vertex_arrays: defaultdict[int, VertexArray] = field(default_factory=lambda: defaultdict(VertexArray))
    vertex_array_name: int = 0
    vertices_written: bool = False

    framebuffers: defaultdict[int, Framebuffer] = field(default_factory=lambda: defaultdict(dict))
    drawing_to: int = 0
    reading_from: int = 0
    renderbuffer: int = 0
    barriers: int = 0

    client_unit: int = 0
    matrix_mode: int = enums.MODELVIEW
    matrices: defaultdict[tuple[int, int], list[int]] = field(default_factory=lambda: defaultdict(lambda: [0]))
    primitive: int | None = None
    open_list: list[Call] | None = None
    open_list_runs: bool = False

    def framebuffer(self, name: int) -> Framebuffer:
        return self.framebuffers[name] if name else self.surface.buffers

    @property
    def vertex_array(self) -> VertexArray:
        return self.vertex_arrays[self.vertex_array_name]
