"""Checks the framing of an apitrace file, which apitrace itself takes on trust."""

import gzip
import os
import shutil
import zlib
from typing import NamedTuple

from energy_ls.core.errors import EnergyLsError

LAST_CALL = "energyLsEnd"

_LARGEST_COPY = 1024**3
_FIRST_VERSION_WITH_THREADS = 4
_CHUNK_BYTES = 1024 * 1024
_LARGEST_PACKED_CHUNK = 32 + _CHUNK_BYTES + _CHUNK_BYTES // 6  # Snappy's worst case.


class Container(NamedTuple):
    unpacked_bytes: int
    is_cut_off: bool


def survey(path: str, zipped: bool) -> Container:
    """Raises if the framing is damaged in any other way than by being cut off."""
    return _survey_gzip(path) if zipped else _survey_chunks(path)


def copy_with_last_call(path: str, zipped: bool, copy: str) -> bool:
    """apitrace takes a record that runs past the end for the end. In the copy, such a record swallows `LAST_CALL`.

    False if the file is too large or too old for this, or if the copy cannot be written.
    """
    if os.path.getsize(path) > _LARGEST_COPY or _version(path, zipped) < _FIRST_VERSION_WITH_THREADS:
        return False
    # Its start, thread 0, an unused signature number, the name, no parameters, its end.
    call = b"\0\0\xd0\x86\x03%c%s\0\0" % (len(LAST_CALL), LAST_CALL.encode())
    literal = b"%c%c%s" % (len(call), len(call) - 1 << 2, call)
    try:
        with open(shutil.copyfile(path, copy), "ab") as file:
            file.write(gzip.compress(call) if zipped else len(literal).to_bytes(4, "little") + literal)
    except OSError:
        return False
    return True


def _version(path: str, zipped: bool) -> int:
    """The first byte of the content. A Snappy chunk starts with its length and then a literal."""
    with gzip.open(path) if zipped else open(path, "rb") as file:
        start = file.read(20).ljust(20, b"\0")
    if zipped:
        return start[0]
    tag = next((at + 1 for at in range(6, 11) if start[at] < 0x80), 11)
    return start[tag + 1 + max((start[tag] >> 2) - 59, 0)]


def _survey_chunks(path: str) -> Container:
    size, position, unpacked, total = os.path.getsize(path), len(b"at"), 0, 0
    with open(path, "rb") as file:
        while position < size:
            file.seek(position)
            header = file.read(9)
            packed, unpacked = int.from_bytes(header[:4], "little"), _varint(header[4:])
            if packed > _LARGEST_PACKED_CHUNK or unpacked > _CHUNK_BYTES:
                raise EnergyLsError(
                    f"{path}: not a GL trace, or damaged: the chunk at byte {position:,} claims an absurd length "
                    f"({max(packed, unpacked):,} bytes)"
                )
            if not packed:
                return Container(total, True)  # Space that was set aside and never written.
            position += 4 + packed
            total += unpacked
    # An app that is killed leaves only full chunks: the last, partial one was still in its memory.
    return Container(total, position > size or unpacked == _CHUNK_BYTES)


def _varint(data: bytes) -> int:
    value = 0
    for index, byte in enumerate(data):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            break
    return value


def _survey_gzip(path: str) -> Container:
    total = 0
    try:
        with gzip.open(path) as file:
            while chunk := file.read(_CHUNK_BYTES):
                total += len(chunk)
    except EOFError:
        return Container(total, True)
    except (gzip.BadGzipFile, zlib.error) as error:
        raise EnergyLsError(f"{path}: damaged: {error}") from error
    return Container(total, False)
