"""What translating one call works with: the statements so far, and the little GL state that decides their form."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import IO, NamedTuple

from energy_ls.gl import enums
from energy_ls.gl.c.data import Data
from energy_ls.gl.c.literals import Numbers
from energy_ls.gl.c.names import Names
from energy_ls.gl.c.registry import Command, registry
from energy_ls.gl.deinline.functions import Operation, Statement

GENERATORS = {
    "textures": "glGenTextures",
    "buffers": "glGenBuffers",
    "framebuffers": "glGenFramebuffers",
    "renderbuffers": "glGenRenderbuffers",
    "vertex_arrays": "glGenVertexArraysOES",
}


class NotReplayableError(Exception):
    """The message is the reason."""


class Argument(NamedTuple):
    """`form` has `{}` where `value`, a constant of the C type `type`, goes. Without a type there is no constant."""

    form: str
    type: str = ""
    value: str = ""


@dataclass(slots=True)
class VertexState:
    """`client_arrays` says how many vertices the trace holds of each array that is in the app's memory."""

    enabled: set[int] = field(default_factory=set)
    client_arrays: dict[int, int] = field(default_factory=dict)
    instanced: set[int] = field(default_factory=set)
    index_buffer: int = 0


@dataclass(slots=True)
class ContextState:
    """Objects are given by their slots."""

    slot: int
    group: int
    program: int = 0
    framebuffer: int = 0
    on_window: bool = True
    buffers: dict[int, int] = field(default_factory=dict)
    vertex_array: int = 0
    vertex_states: defaultdict[int, VertexState] = field(default_factory=lambda: defaultdict(VertexState))
    pixel_store: dict[int, int] = field(default_factory=dict)

    @property
    def vertices(self) -> VertexState:
        return self.vertex_states[self.vertex_array]

    def buffer(self, target: int) -> int:
        return self.vertices.index_buffer if target == enums.ELEMENT_ARRAY_BUFFER else self.buffers.get(target, 0)


class Mapped(NamedTuple):
    address: int
    size: int


class Translation:
    def __init__(self, assets: IO[bytes]) -> None:
        self.numbers = Numbers()
        self.data = Data(assets, self.numbers)
        self.names = Names()
        self.frames: list[list[Statement]] = [[]]
        self.extensions: dict[str, Command] = {}
        self.caveat = ""
        """Set by a call that is replayed, but not exactly."""
        self.context = ContextState(0, 0)
        self.locations: dict[int, dict[int, str]] = defaultdict(dict)
        """The name of the uniform at each recorded location of each program."""
        self.buffer_sizes: dict[int, int] = {}
        self.mapped: dict[int, Mapped] = {}
        self.unwritten: set[int] = set()
        self.viewport = self.scissor = (0, 0)
        self.scratch_bytes = 1 << 16
        self._known: dict[tuple[str, tuple[Argument, ...]], Statement] = {}

    def emit(self, form: str, *arguments: Argument) -> None:
        """`form` has a `{}` for each argument."""
        if (form, arguments) not in self._known:
            constants = [each for each in arguments if each.type]
            operation = Operation(form.format(*(each.form for each in arguments)), tuple(e.type for e in constants))
            self._known[form, arguments] = Statement(operation, tuple(each.value for each in constants))
        self.frames[-1].append(self._known[form, arguments])

    def call(self, function: str, *arguments: Argument) -> None:
        self.emit(f"{function}({', '.join(['{}'] * len(arguments))})", *arguments)

    def note_use(self, command: Command) -> None:
        if not command.is_core:
            self.extensions[command.name] = command

    def number(self, value: float, c_type: str, group: str = "") -> Argument:
        return Argument("{}", c_type, self.numbers.write(value, c_type, group))

    def create(self, table: str, name: int) -> int:
        return self.names.create(table, self.context.group, self.context.slot, name)

    def find(self, table: str, name: int) -> int | None:
        return self.names.find(table, self.context.group, self.context.slot, name)

    def slot_of(self, table: str, name: int, *, binding: bool = False) -> int:
        slot = self.find(table, name)
        if slot is None and binding and table in GENERATORS:
            # OpenGL ES lets an app choose a name itself, by binding it.
            slot = self.create(table, name)
            self.emit(f"{GENERATORS[table]}(1, &{{}})", entry(table, slot))
            self.note_use(registry().commands[GENERATORS[table]])
        if slot is None:
            raise NotReplayableError("it names an object that the trace does not create")
        return slot


def entry(table: str, slot: int) -> Argument:
    """The index is the constant, so the entry is read or written when the statement runs."""
    return Argument(f"{table}[{{}}]", "int", str(slot))


def integer(value: int) -> Argument:
    return Argument("{}", "int", str(int(value)))
