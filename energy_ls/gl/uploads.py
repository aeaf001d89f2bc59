"""What a call sends to a texture, and how many bytes GL reads for it."""

from typing import Any, NamedTuple

from energy_ls.gl import enums
from energy_ls.gl.calls import Call, core_name

_CHANNELS = {
    **dict.fromkeys((enums.ALPHA, enums.LUMINANCE, 0x1901, 0x1902, 0x1903, 0x8D94), 1),
    **dict.fromkeys((enums.LUMINANCE_ALPHA, 0x8227, 0x8228), 2),
    **dict.fromkeys((enums.RGB, 0x80E0, 0x8C40, 0x8D98), 3),
    **dict.fromkeys((enums.RGBA, enums.BGRA, 0x8C42, 0x8D99), 4),
}
# Bytes, shorts, ints, floats, both half floats and fixed point.
COMPONENT_BYTES = {0x1400: 1, 0x1401: 1, 0x1402: 2, 0x1403: 2, 0x1404: 4, 0x1405: 4, 0x1406: 4, 0x140B: 2, 0x8D61: 2}
COMPONENT_BYTES[0x140C] = 4
# Types that hold a whole pixel, such as UNSIGNED_SHORT_5_6_5 and UNSIGNED_INT_24_8.
_PIXEL_BYTES = {0x8033: 2, 0x8034: 2, 0x8363: 2, 0x8365: 2, 0x8366: 2, 0x8035: 4, 0x8367: 4, 0x8368: 4, 0x84FA: 4}
INDEX_CODES = {enums.UNSIGNED_BYTE: "B", enums.UNSIGNED_SHORT: "H", enums.UNSIGNED_INT: "I"}

UPLOADS = {
    f"gl{compressed}{kind}{part}Image{dimensions}D": (bool(compressed), bool(part), dimensions, kind == "Texture")
    for compressed in ("", "Compressed")
    for kind, part in (("Tex", ""), ("Tex", "Sub"), ("Texture", "Sub"))
    for dimensions in (1, 2, 3)
}


class Upload(NamedTuple):
    """`texture` is set by the functions that name one, `target` by the others. `offset` is None for a whole image."""

    target: int
    texture: int
    level: int
    offset: tuple[int, ...] | None
    size: tuple[int, ...]
    format: int
    type: int
    compressed_bytes: int | None
    data: Any

    def bytes_read(self, alignment: int = 1) -> int | None:
        """None for a format that is not known here."""
        if self.compressed_bytes is not None:
            return self.compressed_bytes
        width, height, depth = (*self.size, 1, 1)[:3]
        return image_bytes(width, height * depth, self.format, self.type, alignment)


def texture_upload(call: Call) -> Upload:
    """Take apart a call whose core name is in `UPLOADS`."""
    compressed, partial, dimensions, named = UPLOADS[core_name(call.name)]
    # EXT_direct_state_access names the target after the texture.
    skipped = int(named and call.name.endswith("EXT"))
    first, (level, *rest, data) = call.arguments[0], call.arguments[1 + skipped :]
    target, texture = (0, first) if named else (first, 0)
    offset = tuple(rest[:dimensions]) if partial else None
    size = tuple(rest[dimensions if partial else 1 :][:dimensions])
    if compressed:
        return Upload(target, texture, level, offset, size, rest[-2 if partial else 0], 0, rest[-1], data)
    return Upload(target, texture, level, offset, size, rest[-2], rest[-1], None, data)


def image_bytes(width: int, rows: int, pixel_format: int, pixel_type: int, alignment: int) -> int | None:
    pixel = _PIXEL_BYTES.get(pixel_type) or _CHANNELS.get(pixel_format, 0) * COMPONENT_BYTES.get(pixel_type, 0)
    if not pixel:
        return None
    if width <= 0 or rows <= 0:
        return 0
    row = width * pixel
    return (row + -row % alignment) * (rows - 1) + row
