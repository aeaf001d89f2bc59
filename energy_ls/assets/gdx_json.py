"""Reads LibGDX's dialect of JSON, in which quotes and commas are optional and comments are allowed.

It is not Hjson, whose unquoted values run to the end of the line.
"""

import re
from typing import Any

from energy_ls.core.errors import EnergyLsError

_DEEPEST = 100
_GAP = re.compile(r"(?:[\s,\ufeff]|//[^\r\n]*|/\*.*?\*/)*+", re.DOTALL)
_QUOTED = r'"((?:[^"\\]|\\.)*+)"'
_NAME = re.compile(_QUOTED + r'|(?!")((?:[^:/\r\n]|/(?![/*]))++)', re.DOTALL)
_VALUE = re.compile(_QUOTED + r'|(?![":])((?:[^,}\]/\r\n]|/(?![/*]))++)', re.DOTALL)
_NUMBER = re.compile(r"([-+]?[0-9]{1,18})|[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}
_WORDS = {"true": True, "false": False, "null": None}


def parse_gdx_json(text: str) -> Any:
    """Dicts, lists and scalars, or None for an empty text. Objects that have the same name are merged, as in a skin."""
    parser = _Parser(text)
    found = parser.value(0) if parser.next_character() else None
    if parser.next_character() and not isinstance(found, dict | list):
        raise EnergyLsError("it starts with neither `{` nor `[`")
    return found


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0

    def next_character(self) -> str:
        self._take(_GAP, "")
        return self._text[self._at : self._at + 1]

    def value(self, depth: int) -> Any:
        if depth > _DEEPEST:
            raise self._error(f"values are nested more than {_DEEPEST} deep")
        if self._skips("["):
            items = []
            while not self._skips("]"):
                items.append(self.value(depth + 1))
            return items
        if self._skips("{"):
            return self._members(depth)
        quoted, bare = self._take(_VALUE, "a value").groups()
        return _unescaped(quoted) if bare is None else _scalar(bare.rstrip())

    def _members(self, depth: int) -> dict[str, Any]:
        members: dict[str, Any] = {}
        while not self._skips("}"):
            quoted, bare = self._take(_NAME, "a name or `}`").groups()
            if not self._skips(":"):
                raise self._error("`:` is missing")
            name, value = _unescaped(quoted if bare is None else bare.rstrip()), self.value(depth + 1)
            if isinstance(value, dict) and isinstance(members.get(name), dict):
                members[name].update(value)
            else:
                members[name] = value
        return members

    def _skips(self, mark: str) -> bool:
        is_there = self.next_character() == mark
        self._at += is_there
        return is_there

    def _take(self, pattern: re.Pattern[str], wanted: str) -> re.Match[str]:
        if not (found := pattern.match(self._text, self._at)):
            raise self._error(f"{wanted} is missing")
        self._at = found.end()
        return found

    def _error(self, cause: str) -> EnergyLsError:
        line = self._text.count("\n", 0, self._at) + 1
        return EnergyLsError(f"line {line}: {cause}")


def _scalar(word: str) -> Any:
    if number := _NUMBER.fullmatch(word):
        return int(word) if number[1] else float(word)
    return _WORDS[word] if word in _WORDS else _unescaped(word)


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(
        lambda found: chr(int(found[1][1:], 16)) if found[1][1:] else _ESCAPED.get(found[1], found[1]), text
    )
