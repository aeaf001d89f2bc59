"""What a frame costs outside the Java code, for models that no meter has given those prices."""

from collections.abc import Mapping
from dataclasses import replace

from energy_ls.core.energy import significant
from energy_ls.models.library_table import LibraryTable
from energy_ls.models.model import Drawing, Model, Price, TextureUpload

_PRESENT, _UPLOAD, _COLD = "present", "upload", "cold-caches"
_SOURCES = {
    _PRESENT: "Arm's rule of thumb of 100 pJ for a byte of DRAM traffic, for writing each 4-byte pixel once and "
    "reading it out once. The range runs from the 0.8 mJ that skipping a frame saved in Table I of Kim, Kroening and "
    "Kwiatkowska to that traffic and 2 ms of a busy thread, for the swap (flutter/flutter issues 192147 and 189535)",
    _COLD: "The CPU time of 28 screens of 10 public LibGDX games on a stub GL, with a 16 ms sleep between frames, over "
    "the same with none: the median and the ninth decile. A virtual machine may add to it",
}
_UPLOAD_SOURCE = (
    "The fixed part of the line through the Galaxy S5's texture loads (see `textures`), whose smallest files have next "
    "to nothing to decode. It includes opening one. The range starts at the CPU time of an upload in Mesa"
)
_COLD_CACHES = {"cold_cache_factor": 11.9, "cold_cache_factor_high": 20.9}
_NJ_A_BYTE = 0.1
_BYTES_A_PIXEL = 4 + 4
_LEAST_PRESENT_NJ = 0.8e6
_LONGEST_SWAP_NS = 2e6

_TEXTURE, _FILE = "com.badlogic.gdx.graphics.Texture.<init>", "com.badlogic.gdx.files.FileHandle.readBytes"
_LARGEST_BYTES, _LARGEST_PIXELS = 400_000, 2_700_000
"""Of the images that were timed."""


def with_drawing(model: Model, table: LibraryTable, screen: tuple[int, int]) -> Model:
    """A model that has the S5's metered texture loads keeps them, and their fixed part is its price for an upload."""
    if model.cpu_nanosecond is None:
        return model
    nanosecond = model.cpu_nanosecond

    def timed(*operations: str) -> Price:
        times = [each for name in operations if (each := table.get(name))]
        prices = [nanosecond.scaled(ns, each) for each in times for ns in each.by_part.values()]
        return _rounded(sum(prices[1:], prices[0]))

    upload, metered = timed("upload"), model.texture_upload
    if metered:
        upload = replace(metered.fixed, low_nj=upload.low_nj, source=_UPLOAD)
    by_pixels = TextureUpload(
        fixed=timed(_TEXTURE, "upload"),
        per_byte=timed(f"{_FILE}.byte"),
        largest_bytes=_LARGEST_BYTES,
        device="desktop processor, by CPU time",
        per_pixel=timed(f"{_TEXTURE}.pixel", "upload.pixel"),
        largest_pixels=_LARGEST_PIXELS,
    )
    present = _present(screen, model.parameters)
    drawing = Drawing(
        *screen, frame=present, draw_call=timed("draw.call"), upload=upload, upload_pixel=timed("upload.pixel")
    )
    return replace(
        model,
        sources={**model.sources, **_SOURCES, **({_UPLOAD: _UPLOAD_SOURCE} if metered else {})},
        parameters={**model.parameters, **_COLD_CACHES},
        texture_upload=metered or by_pixels,
        drawing=drawing,
    )


def _present(screen: tuple[int, int], parameters: Mapping[str, float]) -> Price:
    traffic = screen[0] * screen[1] * _BYTES_A_PIXEL * _NJ_A_BYTE
    return _rounded(
        Price(traffic, _LEAST_PRESENT_NJ, traffic + _LONGEST_SWAP_NS * parameters["watts"], "published", _PRESENT)
    )


def _rounded(price: Price) -> Price:
    nj, low_nj, high_nj = (significant(each, 3) for each in (price.nj, price.low_nj, price.high_nj))
    return replace(price, nj=nj, low_nj=low_nj, high_nj=high_nj)
