"""Checks the framing of an apitrace file, which apitrace itself takes on trust."""

import gzip
import os
import zlib
from typing import NamedTuple

from energy_ls.core.errors import EnergyLsError

_CHUNK_BYTES = 1024 * 1024
_LARGEST_PACKED_CHUNK = 32 + _CHUNK_BYTES + _CHUNK_BYTES // 6  # Snappy's worst case.


class Container(NamedTuple):
    unpacked_bytes: int
    is_cut_off: bool


def survey(path: str, zipped: bool) -> Container:
    """Raises if the framing is damaged in any other way than by being cut off."""
    return _survey_gzip(path) if zipped else _survey_chunks(path)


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
