"""C's literals, for `#if` and for folding."""

import re
from typing import NamedTuple

_INTEGER = re.compile(r"(0x[0-9a-f]+|0b[01]+|0[0-7]*|[1-9][0-9]{0,30})([ul]*)")
_ESCAPES = {"a": 7, "b": 8, "t": 9, "n": 10, "v": 11, "f": 12, "r": 13, "e": 27}


class IntegerLiteral(NamedTuple):
    value: int
    is_decimal: bool
    suffix: str


def integer_literal(text: str) -> IntegerLiteral | None:
    found = _INTEGER.fullmatch(text.lower())
    if found is None:
        return None
    digits = found[1]
    return IntegerLiteral(int(digits, 8 if digits.isdigit() and digits[0] == "0" else 0), digits[0] != "0", found[2])


def character_code(literal: str) -> int | None:
    inside = literal.partition("'")[2][:-1]
    if len(inside) == 1:
        return ord(inside)
    if found := re.fullmatch(r"\\(?:x([0-9a-fA-F]+)|([0-7]+)|(.))", inside):
        return (
            int(found[1], 16) if found[1] else int(found[2], 8) if found[2] else _ESCAPES.get(found[3], ord(found[3]))
        )
    return None
