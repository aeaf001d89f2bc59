"""The one record that every reader gives, and the families of calls that every analysis asks about."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from energy_ls.core.errors import EnergyLsError

MAX_RECORD_BYTES = 512 * 1024 * 1024

Warn = Callable[[str], None]


class Address(int):
    """A pointer whose target is not in the trace. Equal addresses say nothing of equal contents."""

    __slots__ = ()


class Call(NamedTuple):
    """Arguments are numbers, `str`, `bytes`, lists of those, or an `Address`; a null pointer is 0.

    `context` is the handle of the context that was current, or 0. An `inserted` call is the tracer's, not the app's.
    """

    number: int
    name: str
    arguments: tuple[Any, ...] = ()
    result: Any = None
    context: int = 0
    inserted: bool = False


# What unpacking and computing with a call's arguments raises if they are not those of the function that it names.
WRONG_ARGUMENTS = (ValueError, TypeError, IndexError, OverflowError)

SWAPS = frozenset(
    {
        "eglSwapBuffers",
        "eglSwapBuffersWithDamageEXT",
        "eglSwapBuffersWithDamageKHR",
        "glXSwapBuffers",
        "glXSwapBuffersMscOML",
        "wglSwapBuffers",
        "wglSwapLayerBuffers",
        "wglSwapMultipleBuffers",
        "CGLFlushDrawable",
        "glFrameTerminatorGREMEDY",
    }
)

_VENDOR = re.compile(r"(?<=[a-zD\d])(ARB|EXT|OES|KHR|NV|ANGLE|APPLE|AMD|IMG)$")
_DRAW = re.compile(
    r"gl(Multi)?Draw(Range)?(Arrays|Elements|TransformFeedback|Pixels|Tex[sifx])\w*|glEnd|glRect[sifd]v?"
)


def malformed(path: str, call: Call) -> EnergyLsError:
    return EnergyLsError(f"{path}: call {call.number} is damaged: its arguments are not those of {call.name}")


@lru_cache(maxsize=8192)
def core_name(name: str) -> str:
    """The name without its vendor's suffix: an extension's function does what the core one does."""
    return _VENDOR.sub("", name)


@lru_cache(maxsize=8192)
def is_draw(name: str) -> bool:
    return _DRAW.fullmatch(core_name(name)) is not None


def is_window_system(name: str) -> bool:
    return name.startswith(("egl", "glX", "wgl", "CGL"))


def is_query(name: str) -> bool:
    return name.startswith(("glGet", "glIs", "glAre", "glCheck"))
