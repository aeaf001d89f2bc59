"""Reads the values in a map of Tiled's: the tiles of a layer, properties and outlines."""

import struct
import zlib
from base64 import b64decode
from collections.abc import Callable
from typing import Any
from xml.etree.ElementTree import Element

from energy_ls.core.errors import EnergyLsError

MOST_CELLS = 1 << 20
WITHOUT_FLIPS = 0x1FFFFFFF

_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
_TYPES: dict[str, Callable[[str], Any]] = {"int": int, "float": float, "bool": lambda text: text.lower() == "true"}


def tile_numbers(layer: Element) -> list[int]:
    """Row by row from the top, with 0 for an empty cell."""
    count, data = int(layer.get("width", 0)) * int(layer.get("height", 0)), layer.find("data")
    if data is None or not 0 <= count <= MOST_CELLS:
        raise EnergyLsError(f"a layer has no data, or more than {MOST_CELLS:,} cells")
    try:
        if data.get("encoding") == "csv":
            numbers = tuple(map(int, (data.text or "").replace(",", " ").split()))
        else:
            packed = b64decode(data.text or "")
            if data.get("compression"):
                packed = zlib.decompressobj(_ZLIB_OR_GZIP).decompress(packed, 4 * count + 1)
            numbers = struct.unpack_from(f"<{count}I", packed)
    except (ValueError, zlib.error, struct.error) as error:
        raise EnergyLsError("a layer's data cannot be decoded") from error
    if len(numbers) < count:
        raise EnergyLsError("a layer's data is cut short")
    return [number & WITHOUT_FLIPS for number in numbers[:count]]


def properties_of(element: Element) -> dict[str, Any]:
    return {
        each.get("name", ""): _TYPES.get(each.get("type", ""), str)(each.get("value", each.text or ""))
        for each in element.iterfind("properties/property")
    }


def corners_of(outline: Element) -> list[float]:
    """Each x and its y, which points up."""
    numbers = map(float, outline.get("points", "").replace(",", " ").split())
    return [-number if at % 2 else number for at, number in enumerate(numbers)]
