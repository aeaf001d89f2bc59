"""Streams the packets of a Perfetto trace, which is a protobuf message with one repeated field."""

import gzip
import io
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from energy_ls.core.errors import EnergyLsError
from energy_ls.core.protobuf_schema import message_class
from energy_ls.core.wording import counted

_MESSAGES = {
    "TracePacket": {
        6: "ClockSnapshot clock_snapshot",
        8: "uint64 timestamp",
        10: "uint32 trusted_packet_sequence_id",
        38: "BatteryCounters battery",
        40: "PowerRails power_rails",
        50: "bytes compressed_packets",
        58: "uint32 timestamp_clock_id",
        59: "TracePacketDefaults trace_packet_defaults",
        133: "bytes zstd_compressed_packets",
    },
    "TracePacketDefaults": {58: "uint32 timestamp_clock_id"},
    "ClockSnapshot": {1: "repeated Clock clocks"},
    "Clock": {1: "uint32 clock_id", 2: "uint64 timestamp", 4: "uint64 unit_multiplier_ns"},
    "BatteryCounters": {
        1: "int64 charge_counter_uah",
        3: "int64 current_ua",
        4: "int64 current_avg_ua",
        5: "bytes name",
        6: "int64 energy_counter_uwh",
        7: "int64 voltage_uv",
    },
    "PowerRails": {1: "repeated RailDescriptor rail_descriptor", 2: "repeated EnergyData energy_data"},
    "RailDescriptor": {1: "uint32 index", 2: "bytes rail_name", 3: "bytes subsys_name"},
    "EnergyData": {1: "uint32 index", 2: "uint64 timestamp_ms", 3: "uint64 energy"},
}
_PACKET_TAG = b"\n"
_GZIP = b"\x1f\x8b"
_SUFFIXES = (".perfetto-trace", ".pftrace", ".perfetto")
_NOT_IN_TEXT = frozenset(range(1, 9)) | frozenset(range(14, 26))
_LARGEST_PACKET = 1 << 28
"""Perfetto's own limit."""


class TruncatedError(Exception):
    """The file ends inside a packet. Those before it were whole."""


class _DamagedError(Exception):
    pass


def is_perfetto(path: Path, head: bytes) -> bool:
    """A packet's tag is also a line feed, with which a table may begin."""
    if head.startswith(_GZIP):
        try:
            head = zlib.decompressobj(wbits=31).decompress(head, len(head) * 8)
        except zlib.error:
            head = b""
    is_binary = not _NOT_IN_TEXT.isdisjoint(head)
    return (head.startswith(_PACKET_TAG) and is_binary) or not set(_SUFFIXES).isdisjoint(map(str.lower, path.suffixes))


def read_packets(path: Path) -> Iterator[Any]:
    """Compressed packets come in their place. Only one packet is held at a time."""
    count = 0
    with path.open("rb") as file:
        try:
            for packet in _packets(gzip.GzipFile(fileobj=file) if file.peek().startswith(_GZIP) else file):
                yield packet
                count += 1
        except EOFError as error:
            raise TruncatedError from error
        except (_DamagedError, gzip.BadGzipFile, zlib.error) as error:
            where = f"is damaged after {counted(count, 'packet')}" if count else "is damaged at its start, or is none"
            raise EnergyLsError(f"{path}: the Perfetto trace {where}: {error}") from error
        except ModuleNotFoundError as error:
            advice = "run pip install '.[trace]' in a checkout of energy-ls"
            raise EnergyLsError(f"{path}: its compressed packets need {error.name}; {advice}") from error


def _packets(stream: io.BufferedIOBase, *, is_nested: bool = False) -> Iterator[Any]:
    from google.protobuf.message import DecodeError

    parse = _packet_class().FromString
    while tag := stream.read(1):
        if tag != _PACKET_TAG:
            raise _DamagedError(f"byte 0x{tag.hex()} stands where a packet should begin")
        length = _length(stream)
        if len(content := stream.read(length)) < length:
            raise EOFError
        try:
            packet = parse(content)
        except DecodeError as error:
            raise _DamagedError("a packet cannot be decoded") from error
        if not (packet.compressed_packets or packet.zstd_compressed_packets):
            yield packet
        elif is_nested:
            raise _DamagedError("compressed packets hold more of them")
        else:
            try:
                yield from _packets(io.BytesIO(_decompressed(packet)), is_nested=True)
            except EOFError as error:
                raise _DamagedError("compressed packets end in the middle of one") from error


def _length(stream: io.BufferedIOBase) -> int:
    length = 0
    for shift in range(0, 70, 7):
        if not (byte := stream.read(1)):
            raise EOFError
        length |= (byte[0] & 0x7F) << shift
        if byte[0] < 0x80 and length <= _LARGEST_PACKET:
            return length
        if length > _LARGEST_PACKET:
            break
    raise _DamagedError(f"a packet claims more than the limit of {_LARGEST_PACKET >> 20} MiB")


def _decompressed(packet: Any) -> bytes:
    content = _inflated(packet.compressed_packets) or _from_zstd(packet.zstd_compressed_packets)
    if len(content) == _LARGEST_PACKET:
        raise _DamagedError(f"compressed packets grow past the limit of {_LARGEST_PACKET >> 20} MiB")
    return content


def _inflated(compressed: bytes) -> bytes:
    stream = zlib.decompressobj()
    content = stream.decompress(compressed, _LARGEST_PACKET)
    if compressed and not stream.eof and len(content) < _LARGEST_PACKET:
        raise EOFError
    return content


def _from_zstd(compressed: bytes) -> bytes:
    if not compressed:
        return b""
    import zstandard

    try:
        content: bytes = zstandard.ZstdDecompressor().stream_reader(compressed).read(_LARGEST_PACKET)
    except zstandard.ZstdError as error:
        raise _DamagedError(error) from error
    if not content:
        raise EOFError
    return content


@cache
def _packet_class() -> Any:
    return message_class("TracePacket", _MESSAGES)
