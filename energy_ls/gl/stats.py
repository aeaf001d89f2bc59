"""Counts what a trace asks of the GPU, frame by frame."""

import struct
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import IO, NamedTuple

from energy_ls.gl import enums
from energy_ls.gl.calls import SWAPS, WRONG_ARGUMENTS, Call, core_name, is_draw, malformed
from energy_ls.gl.trace import Trace
from energy_ls.gl.uploads import UPLOADS, texture_upload

_TEXTURE_BINDS = ("glBindTexture", "glBindTextures", "glBindTextureUnit", "glBindMultiTexture")
_NOT_BINDS = ("glBindAttribLocation", "glBindFragDataLocation", "glBindFragDataLocationIndexed")
# Where each takes its size; the data follows.
_BUFFER_WRITES = {
    **dict.fromkeys(("glBufferData", "glNamedBufferData", "glBufferStorage", "glNamedBufferStorage"), 1),
    **dict.fromkeys(("glBufferSubData", "glNamedBufferSubData"), 2),
}
_ROW = struct.Struct("5Q")


class Counts(NamedTuple):
    """`calls` counts every record. The others leave out what the tracer inserted, except for the data it carries."""

    calls: int = 0
    draws: int = 0
    binds: int = 0
    texture_binds: int = 0
    bytes_uploaded: int = 0


@dataclass(slots=True)
class Stats:
    """A frame ends with a swap. Calls after the last swap count in `total` only."""

    rows: IO[bytes]
    frames: int = 0
    inserted_calls: int = 0
    total: Counts = field(default_factory=Counts)
    functions: Counter[str] = field(default_factory=Counter)

    def per_frame(self) -> Iterator[Counts]:
        self.rows.seek(0)
        for _ in range(self.frames):
            yield Counts(*_ROW.unpack(self.rows.read(_ROW.size)))


@contextmanager
def trace_stats(trace: Trace) -> Iterator[Stats]:
    """The rows wait in a temporary file, so that memory does not grow with the trace."""
    with tempfile.TemporaryFile() as rows:
        stats = Stats(rows)
        _count(trace, stats)
        yield stats


def _count(trace: Trace, stats: Stats) -> None:
    totals, at_last_swap = [0] * len(Counts._fields), [0] * len(Counts._fields)
    unpacking_from_buffer: set[int] = set()
    for call in trace:
        stats.functions[call.name] += 1
        totals[0] += 1
        if call.inserted:
            stats.inserted_calls += 1
        else:
            for column in _columns(call.name):
                totals[column] += 1
        try:
            totals[-1] += min(max(0, _bytes_uploaded(call, unpacking_from_buffer)), 1 << 40)
        except WRONG_ARGUMENTS as error:
            raise malformed(trace.path, call) from error
        if call.name in SWAPS:
            stats.rows.write(_ROW.pack(*(now - then for now, then in zip(totals, at_last_swap, strict=True))))
            stats.frames += 1
            at_last_swap = totals.copy()
    stats.total = Counts(*totals)


@lru_cache(maxsize=8192)
def _columns(name: str) -> list[int]:
    name = core_name(name)
    counted = {
        "draws": is_draw(name) or name in ("glCallList", "glCallLists"),
        "binds": (name.startswith("glBind") and name not in _NOT_BINDS) or name == "glUseProgram",
        "texture_binds": name in _TEXTURE_BINDS,
    }
    return [Counts._fields.index(column) for column, counts in counted.items() if counts]


def _bytes_uploaded(call: Call, unpacking_from_buffer: set[int]) -> int:
    """Textures, buffers, mapped memory and client arrays. Where data was not captured, its size is still known."""
    name, arguments = core_name(call.name), call.arguments
    if name in UPLOADS:
        upload = texture_upload(call)
        if isinstance(upload.data, bytes):
            return len(upload.data)
        return (upload.bytes_read() or 0) if upload.data and call.context not in unpacking_from_buffer else 0
    if name in _BUFFER_WRITES:
        size, data = arguments[_BUFFER_WRITES[name] :][:2]
        return int(size) if data else 0
    if name == "glBindBuffer" and arguments[0] == enums.PIXEL_UNPACK_BUFFER:
        (unpacking_from_buffer.add if arguments[1] else unpacking_from_buffer.discard)(call.context)
    elif name == "memcpy" or name.endswith("Pointer") or is_draw(name):
        return sum(len(each) for each in arguments if isinstance(each, bytes))
    return 0
