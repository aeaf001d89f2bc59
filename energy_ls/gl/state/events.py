"""What following a call can bring to light, and how a call finds the code that follows it."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from energy_ls.gl.calls import Call
from energy_ls.gl.state.objects import Context, Pixels, Texture


class Built(NamedTuple):
    """Something was made from data that the trace holds in full. The same `identity` means the same thing again.

    `texture` is the share group and the name of the texture that took `pixels`.
    """

    kind: Literal["texture", "blank texture", "part of a texture", "program", "render target"]
    identity: int
    size: tuple[int, ...] = ()
    bytes: int = 0
    pixels: Pixels | None = None
    new_object: bool = True
    texture: tuple[int, int] = (0, 0)


class Uncaptured(NamedTuple):
    """Pixels were sent to a texture, but the trace lacks them."""

    texture: Texture


class Rebound(NamedTuple):
    """A texture was bound where it was bound already."""

    texture: Texture


class Drawn(NamedTuple):
    """Draws of one `material` could be one batch, but for their `inputs`: uniforms, and what textures hold.

    `streamed` says that the vertices are new.
    """

    material: int
    inputs: int
    textures: tuple[Texture, ...]
    streamed: bool
    vertices: int


class Presented(NamedTuple):
    """`picture` is None if nothing was drawn."""

    picture: int | None
    surface: int


Event = Built | Uncaptured | Rebound | Drawn | Presented
Handler = Callable[[Context, Call], Event | None]

HANDLERS: list[tuple[str, Handler]] = []


def handles(pattern: str) -> Callable[[Handler], Handler]:
    """`pattern` is a regular expression for the whole name, less `gl` and a vendor's suffix."""

    def register(handler: Handler) -> Handler:
        HANDLERS.append((pattern, handler))
        return handler

    return register
