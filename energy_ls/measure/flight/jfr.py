"""Reads Flight Recorder's file format, as JDK 11 and later write it.

A file is a series of chunks. Each has a header, metadata that describes its types, pools of constants and events, and
stands by itself. Whole numbers are LEB128, except that a ninth byte has eight bits.
"""

import re
import struct
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from energy_ls.core.errors import EnergyLsError
from energy_ls.core.wording import byte_size

MAX_CHUNK_BYTES = 1 << 30

_MAGIC = b"FLR\0"
_HEADER = struct.Struct(">4sHHqqqqqqqB3x")
_ARCHIVES = (b"\x1f\x8b", b"PK\x03\x04", b"\x04\x22\x4d\x18", b"\x28\xb5\x2f\xfd")
_METADATA, _CONSTANTS = 0, 1
_WHOLE_NUMBERS = frozenset({"char", "short", "int", "long"})
_FIXED = {"boolean": "?", "byte": "b", "float": ">f", "double": ">d"}
_DEEPEST_TYPE = 32

Record = dict[str, Any]
"""An event or a constant, by field. A field that refers to a constant holds its key."""


@dataclass(frozen=True, slots=True, eq=False)
class Chunk:
    """`events` and `constants` are by the name of their type. Times are seconds since the epoch."""

    started: float
    ended: float
    is_finished: bool
    first_tick: int
    ticks_per_second: int
    type_names: Mapping[int, str]
    events: Mapping[str, Sequence[Record]]
    constants: Mapping[str, Mapping[int, Any]]

    def time_of(self, event: Record) -> float:
        return float(self.started + (event["startTime"] - self.first_tick) / self.ticks_per_second)

    def text(self, value: str | int | None) -> str:
        """A string stands in its field, or in the pool."""
        return (self.constants["java.lang.String"].get(value) if isinstance(value, int) else value) or ""


def read_chunks(file: Path, wanted: Collection[str]) -> Iterator[Chunk]:
    """Each chunk with its events of the `wanted` types. One that is still being written is read to its last flush."""
    length = file.stat().st_size
    with file.open("rb") as stream:
        while (offset := stream.tell()) < length or not length:
            start = stream.read(_HEADER.size)
            header = _checked_header(start, offset, length, file)
            try:
                yield _chunk(start + stream.read(header.size - len(start)), header, wanted)
            except (ValueError, LookupError, struct.error) as error:
                cause = error if type(error) is ValueError else "its contents do not match their description"
                raise EnergyLsError(f"{file}: damaged in the chunk at byte {offset:,}: {cause}") from error
            if header.is_unfinished:
                return


class _Header(NamedTuple):
    magic: bytes
    major: int
    minor: int
    size: int
    constants_at: int
    metadata_at: int
    started_ns: int
    duration_ns: int
    first_tick: int
    ticks_per_second: int
    is_unfinished: int


def _checked_header(start: bytes, offset: int, length: int, file: Path) -> _Header:
    def refusal(cause: str) -> EnergyLsError:
        return EnergyLsError(f"{file}: {cause}")

    if not start:
        raise refusal("empty; a JVM fills the file only when the recording stops, and not if it is killed")
    if not _MAGIC.startswith(start[:4]):
        if offset:
            raise refusal(f"damaged: no chunk starts at byte {offset:,}, where the one before ends")
        raise refusal("compressed; unpack it first" if start.startswith(_ARCHIVES) else "not a Flight Recorder file")
    if len(start) < _HEADER.size:
        raise refusal(f"truncated in the header of the chunk at byte {offset:,}")
    header = _Header(*_HEADER.unpack(start))
    if header.major != 2:
        raise refusal(f"has format {header.major}.{header.minor}; only format 2, of JDK 11 and later, can be read")
    if not header.metadata_at:
        raise refusal("unfinished: the JVM ended before it wrote what its events mean")
    if not _HEADER.size <= header.metadata_at < header.size or header.ticks_per_second <= 0 or header.duration_ns < 0:
        raise refusal(f"damaged in the header of the chunk at byte {offset:,}")
    if offset + header.size > length:
        raise refusal(f"truncated: it has {length:,} bytes, and its last chunk ends at {offset + header.size:,}")
    if header.size > MAX_CHUNK_BYTES:
        raise refusal(f"has a chunk of more than the limit of {byte_size(MAX_CHUNK_BYTES)}")
    return header


def _chunk(data: bytes, header: _Header, wanted: Collection[str]) -> Chunk:
    cursor = _Cursor(data, header.metadata_at)
    types = _Types(cursor)
    events: dict[str, list[Record]] = defaultdict(list)
    constants: dict[str, dict[int, Any]] = defaultdict(dict)
    end = _HEADER.size
    while (start := end) < len(data):
        cursor.at = start
        end, kind = start + cursor.number(), cursor.number()
        if not cursor.at <= end <= len(data):
            raise ValueError(f"the event at its byte {start:,} has an impossible size")
        if kind == _CONSTANTS:
            _read_constants(cursor, types, constants)
        elif kind != _METADATA and (name := types.names.get(kind, "")) in wanted:
            events[name].append(types.reader(kind)())
        if cursor.at > end:
            raise ValueError(f"the event at its byte {start:,} is longer than it says")
    started, ended = header.started_ns / 1e9, (header.started_ns + header.duration_ns) / 1e9
    clock = header.first_tick, header.ticks_per_second
    return Chunk(started, ended, not header.is_unfinished, *clock, types.names, events, constants)


class _Cursor:
    def __init__(self, data: bytes, at: int) -> None:
        self.data, self.at = data, at

    def number(self) -> int:
        data, at, value = self.data, self.at, 0
        for shift in range(0, 56, 7):
            byte = data[at]
            at += 1
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                self.at = at
                return value
        self.at = at + 1
        return value | data[at] << 56

    def count(self) -> int:
        if (count := self.number()) > len(self.data) - self.at:
            raise ValueError(f"a length before its byte {self.at:,} is more than the chunk holds")
        return count

    def take(self, size: int) -> bytes:
        self.at += size
        return self.data[self.at - size : self.at]

    def string(self) -> str | int | None:
        match self.take(1)[0]:
            case 0:
                return None
            case 1:
                return ""
            case 2:
                return self.number()
            case 3:
                return self.take(self.count()).decode(errors="replace")
            case 4:
                units = [self.number() for _ in range(self.count())]
                return struct.pack(f">{len(units)}H", *units).decode("utf-16-be", "replace")
            case 5:
                return self.take(self.count()).decode("latin-1")
        raise ValueError(f"the string at its byte {self.at:,} has no known encoding")


class _Element(NamedTuple):
    name: str
    attributes: Mapping[str, str]
    children: Sequence["_Element"]


class _Types:
    """The metadata, as a function for each type that reads a value at the cursor."""

    def __init__(self, cursor: _Cursor) -> None:
        self._cursor = cursor
        start = cursor.at
        size, kind, *_ = (cursor.number() for _ in ("size", "type", "time", "duration", "id"))
        if kind != _METADATA:
            raise ValueError("its metadata is not where the header says")
        self._classes = _declared_classes(cursor.data[cursor.at : start + size])
        self.names = {kind: each.attributes["name"] for kind, each in self._classes.items()}
        self._readers: dict[int, Callable[[], Any]] = {}
        self._numbers_only: dict[int, Sequence[str]] = {}

    def reader(self, kind: int, depth: int = 0) -> Callable[[], Any]:
        if kind not in self._readers:
            self._readers[kind] = self._new_reader(kind, depth)
        return self._readers[kind]

    def _new_reader(self, kind: int, depth: int) -> Callable[[], Any]:
        cursor, name = self._cursor, self.names[kind]
        if name in _WHOLE_NUMBERS:
            return cursor.number
        if name == "java.lang.String":
            return cursor.string
        if name in _FIXED:
            layout = struct.Struct(_FIXED[name])
            return lambda: layout.unpack(cursor.take(layout.size))[0]
        if depth > _DEEPEST_TYPE:
            raise ValueError(f"its type {name} contains itself")
        fields = [each.attributes for each in self._classes[kind].children if each.name == "field"]
        readers = [(each["name"], self._field_reader(each, depth + 1)) for each in fields]
        if all(read == cursor.number for _, read in readers):
            self._numbers_only[kind] = [field for field, _ in readers]
        return lambda: {field: read() for field, read in readers}

    def _field_reader(self, field: Mapping[str, str], depth: int) -> Callable[[], Any]:
        cursor = self._cursor
        kind = None if field.get("constantPool") == "true" else int(field["class"])
        read = cursor.number if kind is None else self.reader(kind, depth)
        if field.get("dimension") != "1":
            return read
        if kind is not None and (fields := self._numbers_only.get(kind)):
            return self._stack_reader(fields)
        return lambda: [read() for _ in range(cursor.count())]

    def _stack_reader(self, fields: Sequence[str]) -> Callable[[], list[Record]]:
        """Most of a recording is the same few thousand frames, so a stack is cut up in one go and each decoded once."""
        cursor, frame = self._cursor, _numbers(len(fields))

        @cache
        def decoded(encoded: bytes) -> Record:
            within = _Cursor(encoded, 0)
            return {each: within.number() for each in fields}

        def read() -> list[Record]:
            if (found := _numbers(len(fields) * cursor.count()).match(cursor.data, cursor.at)) is None:
                raise ValueError("a stack runs past its end")
            cursor.at = found.end()
            return list(map(decoded, frame.findall(found[0])))

        return read


@lru_cache(4096)
def _numbers(count: int) -> re.Pattern[bytes]:
    return re.compile(rb"(?:[\x80-\xff]{0,8}+.){%d}+" % count, re.DOTALL)


@lru_cache(4)
def _declared_classes(metadata: bytes) -> Mapping[int, _Element]:
    """It takes longer to read than a short recording's events, and the JVMs of a build mostly have the same."""
    cursor = _Cursor(metadata, 0)
    root = _element(cursor, [str(cursor.string()) for _ in range(cursor.count())], 0)
    return {
        int(each.attributes["id"]): each for part in root.children for each in part.children if each.name == "class"
    }


def _element(cursor: _Cursor, strings: Sequence[str], depth: int) -> _Element:
    if depth > _DEEPEST_TYPE:
        raise ValueError("its metadata is nested without end")
    name = strings[cursor.number()]
    attributes = {strings[cursor.number()]: strings[cursor.number()] for _ in range(cursor.count())}
    return _Element(name, attributes, [_element(cursor, strings, depth + 1) for _ in range(cursor.count())])


def _read_constants(cursor: _Cursor, types: _Types, constants: dict[str, dict[int, Any]]) -> None:
    for _ in ("time", "duration", "distance to the pools before"):
        cursor.number()
    cursor.take(1)
    for _ in range(cursor.count()):
        kind = cursor.number()
        pool, read = constants[types.names[kind]], types.reader(kind)
        for _ in range(cursor.count()):
            key = cursor.number()
            pool[key] = read()
