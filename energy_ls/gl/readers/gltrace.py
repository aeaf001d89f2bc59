"""Reads the .gltrace files of Android's former tracer: protobuf records, each after its length."""

import gzip
import zlib
from collections.abc import Iterator
from typing import Any

from google.protobuf.message import DecodeError

from energy_ls.core.errors import EnergyLsError
from energy_ls.gl.calls import MAX_RECORD_BYTES, Address, Call, Warn
from energy_ls.gl.readers.gltrace_quirks import as_apitrace_has_them
from energy_ls.gl.readers.gltrace_schema import function_names, record_class

_CHAR, _INT, _FLOAT, _BOOL, _ENUM, _INT64 = 2, 4, 5, 6, 7, 8


def read_calls(path: str, zipped: bool, warn: Warn) -> Iterator[Call]:
    return as_apitrace_has_them(path, _decoded(path, zipped, warn))


def _decoded(path: str, zipped: bool, warn: Warn) -> Iterator[Call]:
    parse, names = record_class().FromString, function_names()
    for number, data in enumerate(_records(path, zipped, warn)):
        try:
            record = parse(data)
        except DecodeError:
            record = None
        if record is None or not record.HasField("function"):
            raise EnergyLsError(f"{path}: not a GL trace, or damaged: record {number} is not a call")
        name = names.get(record.function) or f"glFunction{record.function}"
        result = _value(record.result) if record.HasField("result") else None
        # Contexts count from 0 in the file, but 0 stands for none.
        yield Call(number, name, tuple(map(_value, record.arguments)), result, record.context + 1)


def _records(path: str, zipped: bool, warn: Warn) -> Iterator[bytes]:
    count = 0
    try:
        with gzip.open(path) if zipped else open(path, "rb") as file:
            while header := file.read(4):
                length = int.from_bytes(header, "big")
                if length > MAX_RECORD_BYTES:
                    raise EnergyLsError(
                        f"{path}: record {count} claims an absurd length ({length:,} bytes; the limit is "
                        f"{MAX_RECORD_BYTES >> 20} MiB); the file is damaged"
                    )
                data = file.read(length)
                if len(header) < 4 or len(data) < length:
                    raise EOFError
                yield data
                count += 1
    except EOFError:
        warn(f"the trace is truncated; these are its first {count:,} calls")
    except (gzip.BadGzipFile, zlib.error) as error:
        raise EnergyLsError(f"{path}: damaged after {count:,} calls: {error}") from error


def _value(value: Any) -> Any:
    """The address stays beside captured data, so the kind decides which field is meant."""
    kind = value.kind
    if kind == _INT:
        numbers = list(value.integers)
    elif kind == _ENUM:
        numbers = [each & 0xFFFFFFFF for each in value.integers]
    elif kind == _FLOAT:
        numbers = list(value.floats)
    elif kind == _BOOL:
        numbers = list(map(int, value.booleans))
    elif kind == _CHAR and value.strings:
        return b"".join(value.strings).decode(errors="surrogateescape")
    elif kind == _INT64 and value.is_array:
        return list(value.longs)
    else:
        numbers = []
    if value.raw:
        return b"".join(value.raw)
    if numbers:
        return numbers if value.is_array else numbers[0]
    address = next(iter(value.longs or value.integers), 0)
    return address and Address(address)
