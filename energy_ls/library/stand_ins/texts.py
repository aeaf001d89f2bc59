"""Strings, builders and printing. A string is Python's own, so its methods take it after `self`."""

import re
from typing import Any

from energy_ls.ir.expressions import Call
from energy_ls.ir.types import CHAR
from energy_ls.library.stand_ins.runtime import MOST_CHARACTERS, Array, Instance, World, elements_of, spread, whole
from energy_ls.library.stand_ins.values import ordered

_FORMAT_FIELD = re.compile(r"%(?:\d+\$)?([-+ 0,]*)(\d{0,3})(?:\.(\d{1,2}))?([a-zA-Z%])")
_SIMPLE_PATTERN = re.compile(r"(?:(?:\\\W|\\[sdwnrt]|\[[^\[\]]*\]|[^\\()\[\]{}*+?|^$.])[+*?]?){1,4}")
"""A project's own pattern is run only if it cannot take long."""


def written_text(world: World, value: Any, position: int = 0) -> str:
    """An argument as a string. Only the call's own types tell a character from a number."""
    given = world.site.arguments[position:] if isinstance(world.site, Call) else ()
    if isinstance(value, Array) and all(type(each) is int for each in value):
        return "".join(map(chr, value))
    return chr(value) if given and given[0].type == CHAR and type(value) is int else world.text(value)


def formatted(world: World, arguments: tuple[Any, ...]) -> str:
    template, *rest = arguments if isinstance(arguments[0], str) else arguments[1:]
    values = iter(spread(rest))

    def field(found: re.Match[str]) -> str:
        flags, width, places, conversion = found.groups()
        if conversion in "%n":
            return "%" if conversion == "%" else "\n"
        value = next(values, "")
        text = f"{value:.{places or 6}f}" if conversion == "f" and type(value) in (int, float) else world.text(value)
        return text.rjust(int(width or 0), "0" if "0" in flags else " ")

    return _FORMAT_FIELD.sub(field, template)[:MOST_CHARACTERS]


def _needle(value: Any) -> str:
    return chr(value) if type(value) is int else str(value)


def _pattern(written: str) -> str:
    return written if _SIMPLE_PATTERN.fullmatch(written) else re.escape(written)


class String(Instance, stands_for="java.lang.String"):
    def init(self, value: Any = "", *_: Any) -> Any:
        return written_text(self.world, value)

    valueOf = init

    def format(self, *arguments: Any) -> str:
        return formatted(self.world, arguments)

    def join(self, between: str, *parts: Any) -> str:
        listed = parts if isinstance(parts[0], str) else elements_of(self.world, parts[0])
        return between.join(map(self.world.text, listed[:1000]))[:MOST_CHARACTERS]

    def length(self, text: str) -> int:
        return len(text)

    def isEmpty(self, text: str) -> bool:
        return not text

    def charAt(self, text: str, at: int) -> int:
        return ord(text[at])

    def equals(self, text: Any, other: Any = None) -> Any:  # type: ignore[override]
        return text == other

    contentEquals = equals

    def equalsIgnoreCase(self, text: str, other: Any) -> bool:
        return isinstance(other, str) and text.lower() == other.lower()

    def compareTo(self, text: str, other: str) -> int:
        return ordered(text, other)

    def hashCode(self, text: str = "") -> Any:
        return sum(text[:64].encode(errors="replace"))

    def contains(self, text: str, part: Any) -> bool:
        return self.world.text(part) in text

    def startsWith(self, text: str, start: str) -> bool:
        return text.startswith(start)

    def endsWith(self, text: str, end: str) -> bool:
        return text.endswith(end)

    def indexOf(self, text: str, part: Any, start: int = 0) -> int:
        return text.find(_needle(part), start)

    def lastIndexOf(self, text: str, part: Any) -> int:
        return text.rfind(_needle(part))

    def substring(self, text: str, start: int, end: int | None = None) -> str:
        return text[start:end]

    subSequence = substring

    def toString(self, text: str = "") -> Any:
        return text

    intern = toString

    def trim(self, text: str) -> str:
        return text.strip()

    strip = trim

    def toUpperCase(self, text: str, *_: Any) -> str:
        return text.upper()[:MOST_CHARACTERS]

    def toLowerCase(self, text: str, *_: Any) -> str:
        return text.lower()

    def concat(self, text: str, other: str) -> str:
        return (text + other)[:MOST_CHARACTERS]

    def replace(self, text: str, old: Any, new: Any) -> str:
        return text.replace(_needle(old), _needle(new), MOST_CHARACTERS // (len(_needle(new)) + 1))[:MOST_CHARACTERS]

    def replaceAll(self, text: str, pattern: str, new: str) -> str:
        return re.sub(_pattern(pattern), lambda _: new[:100], text[:10_000])

    def split(self, text: str, pattern: str, most: int = 0) -> Array:
        parts = re.split(_pattern(pattern), text, maxsplit=max(most - 1, 0)) if pattern else list(text)
        while parts[1:] and not parts[-1] and not most:
            parts.pop()
        self.world.spend(len(parts) >> 4)
        return Array(parts)

    def toCharArray(self, text: str, *_: Any) -> Array:
        self.world.spend(len(text) >> 5)
        return Array(map(ord, text))

    getBytes = toCharArray


class Pattern(Instance, stands_for="java.util.regex.Pattern"):
    """A pattern that is not simple splits at white space, which is what most of those are for."""

    written = r"\s+"

    def compile(self, written: str, *_: Any) -> "Pattern":
        made = Pattern(self.world)
        made.written = written if _SIMPLE_PATTERN.fullmatch(written) else made.written
        return made

    def split(self, text: Any, *_: Any) -> Array:
        return self.world.statics(String).split(self.world.text(text), self.written)


class Locale(Instance, stands_for="java.util.Locale"):
    def getLanguage(self) -> str:
        return "en"


class StringBuilder(Instance, stands_for="java.lang.StringBuilder StringBuffer gdx.utils.StringBuilder"):
    held = ""

    def init(self, start: Any = "", *_: Any) -> None:
        self.held = "" if type(start) is int else self.world.text(start)

    def append(self, value: Any, *_: Any) -> "StringBuilder":
        self.held = (self.held + written_text(self.world, value))[:MOST_CHARACTERS]
        self.world.spend(len(self.held) >> 12)
        return self

    def insert(self, at: int, value: Any) -> "StringBuilder":
        self.held = (self.held[:at] + written_text(self.world, value, 1) + self.held[at:])[:MOST_CHARACTERS]
        return self

    def delete(self, start: int, end: int) -> "StringBuilder":
        self.held = self.held[:start] + self.held[end:]
        return self

    def deleteCharAt(self, at: int) -> "StringBuilder":
        return self.delete(at, at + 1)

    def setLength(self, length: int = 0) -> None:
        self.held = self.held[: whole(length)]

    clear = setLength

    def length(self) -> int:
        return len(self.held)

    def charAt(self, at: int) -> int:
        return ord(self.held[at])

    def toString(self) -> Any:
        return self.held


class PrintStream(Instance, stands_for="java.io.PrintStream"):
    def println(self, value: Any = "") -> None:
        self.world.charge("PrintStream.println.character", len(self.world.text(value)))

    def print(self, value: Any = "") -> None:
        self.world.charge("PrintStream.print.character", len(self.world.text(value)))

    def printf(self, *arguments: Any) -> None:
        self.world.charge("PrintStream.printf.character", len(formatted(self.world, arguments)))
