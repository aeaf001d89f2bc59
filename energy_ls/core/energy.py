"""Energy quantities, in nanojoules, and how they are written for people."""

from dataclasses import dataclass

NANOJOULES_PER_UNIT = {"pJ": 1e-3, "nJ": 1.0, "uJ": 1e3, "µJ": 1e3, "mJ": 1e6, "J": 1e9}
_PREFIXES = (("k", 1e3), ("", 1.0), ("m", 1e-3), ("µ", 1e-6), ("n", 1e-9), ("p", 1e-12))


@dataclass(frozen=True, slots=True)
class Energy:
    """An estimate with its range."""

    nj: float
    low_nj: float
    high_nj: float

    def __add__(self, other: "Energy") -> "Energy":
        return Energy(self.nj + other.nj, self.low_nj + other.low_nj, self.high_nj + other.high_nj)

    def __mul__(self, times: float) -> "Energy":
        return Energy(self.nj * times, self.low_nj * times, self.high_nj * times)


NO_ENERGY = Energy(0.0, 0.0, 0.0)


def format_energy(nanojoules: float) -> str:
    return _with_prefix(nanojoules * 1e-9, "J") if nanojoules else "0 nJ"


def format_power(nanojoules_per_frame: float, fps: float) -> str:
    return _with_prefix(nanojoules_per_frame * 1e-9 * fps, "W")


def milliwatts_of(nanojoules_per_frame: float, fps: float) -> float:
    return nanojoules_per_frame * fps * 1e-6


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def two_digits(value: float) -> str:
    """Two significant digits, which is all that an estimate can claim."""
    rounded = significant(value, 2)
    return f"{rounded:,.0f}" if 10 <= abs(rounded) < 1e9 else f"{rounded:.2g}"


def _with_prefix(value: float, unit: str) -> str:
    rounded = significant(value, 2)
    prefix, scale = next((entry for entry in _PREFIXES if abs(rounded) >= entry[1]), _PREFIXES[-1])
    return f"{two_digits(rounded / scale)} {prefix}{unit}"
