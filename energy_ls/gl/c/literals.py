"""Writes values as C."""

import math
import struct
from functools import lru_cache

from energy_ls.gl.c.registry import registry

_FLOAT = struct.Struct("f")
_BITS = {"GLboolean": 8, "GLintptr": 64, "GLsizeiptr": 64}
_UNSIGNED = ("GLuint", "GLenum", "GLbitfield", "GLboolean")
# `?` could start a trigraph. Octal escapes end after three digits, where hexadecimal ones swallow what follows.
_ESCAPES = [
    {"\n": "\\n", "\t": "\\t", "\r": "\\r", '"': '\\"', "\\": "\\\\", "?": "\\?"}.get(chr(byte))
    or (chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}")
    for byte in range(256)
]


def string_literal(text: str) -> str:
    lines = text.encode(errors="surrogateescape").splitlines(keepends=True) or [b""]
    return "\n    ".join('"' + "".join(_ESCAPES[byte] for byte in line) + '"' for line in lines)


def float_literal(value: float) -> str:
    if math.isnan(value):
        return "NAN"
    if abs(value) > 3.4028235e38:
        return "INFINITY" if value > 0 else "-INFINITY"
    return _shortest_float(_FLOAT.pack(value))


@lru_cache(maxsize=1 << 16)
def _shortest_float(exact: bytes) -> str:
    (value,) = _FLOAT.unpack(exact)
    text = f"{value:.9g}"
    for shorter in (f"{value:.{digits}g}" for digits in (6, 7, 8) if abs(value) < 3e38):
        if _FLOAT.pack(float(shorter)) == exact:
            text = shorter
            break
    return f"{text}f" if "." in text or "e" in text else f"{text}.0f"


def wrapped(value: int, c_type: str) -> int:
    """The value as that type holds it: Android's tracer stores unsigned values as signed."""
    span = 1 << _BITS.get(c_type, 32)
    value = int(value) % span
    return value if c_type in _UNSIGNED or value < span // 2 else value - span


class Numbers:
    """`defined` collects the enumerants that came after OpenGL ES 2.0, which a system's headers may lack."""

    def __init__(self) -> None:
        self.defined: dict[str, int] = {}
        self._integers: dict[tuple[int, str, str], str] = {}

    def write(self, value: float, c_type: str, group: str = "") -> str:
        if c_type == "GLfloat":
            return float_literal(value)
        if not isinstance(value, int):
            raise TypeError(value)
        if (value, c_type, group) not in self._integers:
            self._integers[value, c_type, group] = self._integer(wrapped(value, c_type), c_type, group)
        return self._integers[value, c_type, group]

    def _integer(self, value: int, c_type: str, group: str) -> str:
        if c_type == "GLboolean":
            return "GL_TRUE" if value else "GL_FALSE"
        if c_type == "GLbitfield":
            bits = [1 << bit for bit in range(32) if value >> bit & 1]
            return " | ".join(self._named(bit, group, is_bit=True) for bit in bits) or "0"
        if c_type == "GLenum" or (group and value >= 0x200):
            return self._named(value, group)
        return f"{value}u" if value >= 1 << 31 and c_type in _UNSIGNED else str(value)

    def _named(self, value: int, group: str, *, is_bit: bool = False) -> str:
        if is_bit:
            found = next((each for each in registry().enumerants.get(value, ()) if group in each.groups), None)
        else:
            found = registry().enumerant(value, group)
        if found is None:
            return f"0x{value:04X}"
        if not found.is_core:
            self.defined[found.name] = value
        return found.name
