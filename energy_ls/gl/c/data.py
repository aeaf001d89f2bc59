"""The arrays, strings and bytes that statements point at. Equal data is stored once."""

import hashlib
from array import array
from collections.abc import Sequence
from typing import IO

from energy_ls.gl.c.literals import Numbers, string_literal

_LONGEST_ARRAY_IN_SOURCE = 64
_LONGEST_STRING_IN_PLACE = 60
_ALIGNMENT = 16


class Data:
    """Small data becomes `declarations`; the rest goes to the file of assets as it comes."""

    def __init__(self, assets: IO[bytes], numbers: Numbers) -> None:
        self.declarations: list[str] = []
        self.asset_bytes = 0
        self._assets, self._numbers = assets, numbers
        self._stored: dict[bytes, str] = {}
        self._declared: dict[tuple[str, str], str] = {}

    def blob(self, content: bytes) -> str:
        key = hashlib.sha256(content).digest()
        if key not in self._stored:
            self._stored[key] = f"ASSET({self.asset_bytes})"
            self.asset_bytes += self._assets.write(content)
            self.asset_bytes += self._assets.write(bytes(-len(content) % _ALIGNMENT))
        return self._stored[key]

    def array(self, values: Sequence[float], c_type: str, group: str = "") -> str:
        if len(values) > _LONGEST_ARRAY_IN_SOURCE and c_type in ("GLfloat", "GLint"):
            return self.blob(array("f" if c_type == "GLfloat" else "i", values).tobytes())
        elements = ", ".join([self._numbers.write(each, c_type, group) for each in values]) or "0"
        return self._declare(c_type, f"{{{elements}}}", "values")

    def string(self, text: str) -> str:
        literal = string_literal(text)
        if len(literal) <= _LONGEST_STRING_IN_PLACE and "\n" not in literal:
            return literal
        return self._declare("GLchar", f"\n    {literal}", "text")

    def _declare(self, c_type: str, initialiser: str, stem: str) -> str:
        if (c_type, initialiser) not in self._declared:
            name = self._declared[c_type, initialiser] = f"{stem}{len(self._declared)}"
            self.declarations.append(f"const {c_type} {name}[] = {initialiser};".replace("= \n", "=\n", 1))
        return self._declared[c_type, initialiser]
