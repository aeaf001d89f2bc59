"""What a model knows: the price of each operation, and where each price comes from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import add
from typing import Literal

from energy_ls.core.energy import Energy
from energy_ls.core.platforms import Platform
from energy_ls.core.stored import Signed
from energy_ls.ir.declarations import Method
from energy_ls.ir.operations import general_operation, library_operation, overload_operation
from energy_ls.models.library_table import Part, Times, shipped_table

MODEL_FORMAT = 1

OWN_CONVERSION = "library"
"""The source of `cpu_nanosecond` in a model that was calibrated with it."""

Basis = Literal["measured", "time-derived", "published"]

_DRAWING: dict[str, Part] = {"frame": "present", "draw.call": "driver", "upload": "driver", "upload.pixel": "driver"}


@dataclass(frozen=True, slots=True)
class Price:
    """The energy of one operation. `source` is a key of the model's `sources`."""

    nj: float
    low_nj: float
    high_nj: float
    basis: Basis
    source: str

    @property
    def energy(self) -> Energy:
        return Energy(self.nj, self.low_nj, self.high_nj)

    def __add__(self, other: "Price") -> "Price":
        """The sum keeps the first one's basis and source."""
        total = self.energy + other.energy
        return replace(self, nj=total.nj, low_nj=total.low_nj, high_nj=total.high_nj)

    def scaled(self, ns: float, times: Times) -> "Price":
        """As the price of a nanosecond: that of `ns` of them, with the range and the source of `times`."""
        return Price(
            self.nj * ns, self.low_nj * ns * times.low, self.high_nj * ns * times.high, self.basis, times.source
        )


@dataclass(frozen=True, slots=True)
class Validation:
    """Cross-validated, with the NMAE as a fraction."""

    cases: int
    folds: int
    nmae: float
    r: Signed


@dataclass(frozen=True, slots=True)
class HeldOut:
    """The error on whole programs that played no part in the fit."""

    programs: int
    nmae: float
    r: Signed


@dataclass(frozen=True, slots=True)
class TextureUpload:
    """Loading and disposing a texture, as a line on the size of its file, measured up to `largest_bytes`.

    With `per_pixel`, the image's pixels count as well.
    """

    fixed: Price
    per_byte: Price
    largest_bytes: int
    device: str
    per_pixel: Price | None = None
    largest_pixels: int | None = None

    def energy(self, file_bytes: int, pixels: int = 0) -> Energy:
        by_file = self.fixed.energy + self.per_byte.energy * file_bytes
        return by_file + self.per_pixel.energy * pixels if self.per_pixel else by_file

    def is_extrapolated(self, file_bytes: int, pixels: int = 0) -> bool:
        return file_bytes > self.largest_bytes or pixels > (self.largest_pixels or pixels)

    def origin(self, file_bytes: int, pixels: int = 0) -> str:
        how = "extrapolated from smaller files" if self.is_extrapolated(file_bytes, pixels) else "from measurements"
        return f"{how} on a {self.device}"


@dataclass(frozen=True, slots=True)
class Drawing:
    """What drawing adds to an idle device, at one size of the screen.

    `frame` clears and presents one. `fill_pixel` is a textured, blended pixel. An upload makes a texture from pixels
    in memory and disposes of it; `TextureUpload` includes its own.
    """

    width: int
    height: int
    idle_second: Price | None = None
    frame: Price | None = None
    draw_call: Price | None = None
    fill_pixel: Price | None = None
    upload: Price | None = None
    upload_pixel: Price | None = None


@dataclass(frozen=True, slots=True)
class Term:
    """A coefficient of a chip's power, in the unit that ends its name."""

    value: float
    low: float
    high: float
    basis: Basis
    source: str


@dataclass(frozen=True, slots=True)
class OperatingPoint:
    """A core voltage, and the fastest clock that it is known to bear."""

    mhz: float
    volts: float
    source: str


@dataclass(frozen=True, slots=True)
class ChipPower:
    """The terms hold at the fastest operating point.

    Where a source gives only the sum of two terms, they cannot both be low: `extremes` then lists the sets of values
    that span a range. Without it, a range runs from all terms low to all terms high.
    """

    terms: Mapping[str, Term]
    operating_points: Sequence[OperatingPoint] = ()
    extremes: Sequence[Mapping[str, float]] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Model:
    """An operation with no price has an unknown cost, not a cost of zero.

    With `cpu_nanosecond`, the calls that `operations` lacks are priced by their times in the library table.
    """

    format: int
    name: str
    language: str
    device: str
    runtime: str
    method: str
    basis: Basis
    sources: Mapping[str, str]
    operations: Mapping[str, Price]
    validation: Validation | None = None
    battery_mwh: float | None = None
    texture_upload: TextureUpload | None = None
    parameters: Mapping[str, float] = field(default_factory=dict)
    held_out: HeldOut | None = None
    power: ChipPower | None = None
    drawing: Drawing | None = None
    cpu_nanosecond: Price | None = None

    @property
    def platform(self) -> Platform:
        return Platform(self.language)

    def price(self, operation: str) -> Price | None:
        """The price of an operation or, failing that, of the one that it refines. It is fit for a bound.

        A call from the library table has none if its work depends on a size, or may be the project's own code.
        """
        if own := self._own_price(operation):
            return own
        times = self._times(operation)
        return self.typical_price(operation) if times and times.is_bounded else None

    def typical_price(self, operation: str) -> Price | None:
        """The sum of `typical_parts`."""
        parts = self.typical_parts(operation)
        return reduce(add, parts.values()) if parts else None

    def typical_parts(self, operation: str) -> dict[Part, Price]:
        """What an operation usually costs, by the part of a frame; empty if that is not known.

        Units, draw calls, uploads and the project's callbacks are not included: each is an operation of its own.
        """
        if own := self._own_price(operation):
            return {"library": own}
        if operation in _DRAWING and (own := self.drawing_prices().get(operation)):
            return {_DRAWING[operation]: own}
        times, nanosecond = self._times(operation), self.cpu_nanosecond
        return (
            {part: nanosecond.scaled(ns, times) for part, ns in times.by_part.items()} if times and nanosecond else {}
        )

    def is_borrowed(self, operation: str) -> bool:
        """Whether its price is from the library table, though the model was made in another way or without it."""
        nanosecond = self.cpu_nanosecond
        is_alike = nanosecond is None or (nanosecond.basis, nanosecond.source) == (self.basis, OWN_CONVERSION)
        return not (is_alike or self._own_price(operation))

    def call_operation(self, method: Method) -> str:
        """The name under which a library's method is priced: its overload's, if that has a price of its own."""
        general = library_operation(method)
        if self.cpu_nanosecond is None or self._own_price(general):
            return general
        overload = overload_operation(method)
        return overload if shipped_table().get(overload) else general

    def drawing_prices(self) -> dict[str, Price]:
        """Those of `drawing` and `texture_upload`, under the names that reports give them."""
        found: dict[str, Price | None] = {}
        if drawing := self.drawing:
            found |= {"idle.second": drawing.idle_second, "frame": drawing.frame, "draw.call": drawing.draw_call}
            found |= {"fill.pixel": drawing.fill_pixel, "upload": drawing.upload, "upload.pixel": drawing.upload_pixel}
        if load := self.texture_upload:
            found |= {"texture.load": load.fixed, "texture.load.pixel": load.per_pixel}
            found |= {"texture.load.byte": load.per_byte}
        return {name: price for name, price in found.items() if price}

    def _own_price(self, operation: str) -> Price | None:
        return self.operations.get(operation) or self.operations.get(general_operation(operation) or "")

    def _times(self, operation: str) -> Times | None:
        if self.cpu_nanosecond is None:
            return None
        general = operation.partition("(")[0] if operation.endswith(")") else operation
        return shipped_table().get(operation) or shipped_table().get(general)
