"""Works out which columns of a log hold time and power, and in which units."""

import re
from collections.abc import Sequence
from contextlib import suppress
from statistics import median
from typing import Literal, NamedTuple

from energy_ls.core.errors import EnergyLsError
from energy_ls.measure.tables import Table

Quantity = Literal["time", "power", "current", "voltage", "energy"]

_SPELLINGS: dict[Quantity, tuple[str, ...]] = {
    "time": ("s", "sec", "secs", "second", "seconds"),
    "power": ("w", "watt", "watts"),
    "current": ("a", "amp", "amps", "ampere", "amperes"),
    "voltage": ("v", "volt", "volts"),
    "energy": ("j", "joule", "joules"),
}
_PREFIXES = {"": 1.0, "m": 1e-3, "milli": 1e-3, "u": 1e-6, "μ": 1e-6, "micro": 1e-6, "n": 1e-9, "nano": 1e-9}
_UNITS: dict[str, tuple[Quantity, float]] = {
    **{
        prefix + spelling: (quantity, scale)
        for quantity, spellings in _SPELLINGS.items()
        for spelling in spellings
        for prefix, scale in _PREFIXES.items()
    },
    "millis": ("time", 1e-3),
    "nanos": ("time", 1e-9),
    "min": ("time", 60),
    "kw": ("power", 1e3),
    "wh": ("energy", 3600),
    "mwh": ("energy", 3.6),
}
_EXAMPLES = {"time": "s, ms or us", "power": "W or mW", "current": "A, mA or uA", "voltage": "V or mV", "energy": "J"}
_NAMES: dict[Quantity, set[str]] = {
    "time": {"time", "timestamp", "date", "datetime", "elapsed", "epoch", "t", "ts", "utc", "gmt"},
    "power": {"power"},
    "current": {"current"},
    "voltage": {"voltage"},
    "energy": {"energy"},
}
_NOT_A_READING = {"min", "max", "minimum", "maximum", "peak", "limit"}
_WHOLE_DEVICE = {"total", "main", "processor", "package", "now"}
# Exports whose header has no units, but whose maker fixes them at seconds, watts and so on.
_SI_HEADERS = ({"date", "cpu utilization", "cpu power"}, {"#time", "current", "voltage", "power", "charge", "energy"})
IMPOSSIBLE_MILLIAMPERES = 20_000
# Monsoon's Python library writes these names, and puts seconds under the first.
_MONSOON_TIME = "Time(ms)"
_MONSOON_CURRENTS = ("Main(mA)", "USB(mA)", "Aux(mA)")
_IMPOSSIBLE_MONSOON_STEP_MS = 0.1
"""The meter takes a sample every 0.2 ms."""


class Column(NamedTuple):
    """`scale` turns a cell into seconds, watts, amperes, volts or joules; None if the header does not say."""

    at: int
    quantity: Quantity
    scale: float | None
    words: frozenset[str]


class LogColumns:
    def __init__(self, table: Table, units: Sequence[str]) -> None:
        self._table = table
        self._given = dict(map(given_unit, units))
        header = {each.casefold() for each in table.header}
        is_si = any(each <= header for each in _SI_HEADERS)
        found = (
            _column(at, name, 1.0 if is_si and name.casefold() != "date" else None)
            for at, name in enumerate(table.header)
        )
        self._columns = [each for each in found if each]
        self.corrections: dict[str, str] = {}
        """The names of the columns that were not read in the unit they state, each with the unit that was used."""
        self._given_spellings = {given_unit(each)[0]: each for each in units}

    def times(self) -> list[Column]:
        found = [each for each in self._columns if each.quantity == "time" and "duration" not in each.words]
        if not found:
            names = self._table.listed(range(len(self._table.header)))
            raise EnergyLsError(f"{self._table.name}: not a power log: no column of times among {names}")
        return found

    def reading(self, named: str | None) -> Column:
        """The column to take energy from: a running total if there is one, else power, else current."""
        if named:
            at = self._table.column_named(named)
            chosen = next((each for each in self._columns if each.at == at), None)
            kinds = [each for each in self._given if each in ("power", "current", "energy")]
            if chosen is None and len(kinds) == 1:
                return Column(at, kinds[0], None, frozenset())
            if chosen is None or chosen.quantity in ("time", "voltage"):
                raise EnergyLsError(f"{self._table.name}: say what {named!r} holds with --log-unit, as W, mA or J")
            return chosen
        energies = self._readings("energy")
        totals = [each for each in energies if "cumulative" in each.words]
        candidates = totals or self._readings("power") or self._readings("current") or energies
        named_so = (each for each in self._columns if each.quantity in ("power", "current", "energy"))
        unread = next((each.at for each in named_so if not self._table.is_numeric(each.at)), None)
        if not candidates and unread is not None:
            raise EnergyLsError(
                f"{self._table.name}: {self._table.header[unread]!r} holds no plain numbers; "
                "a unit belongs in the column's name, not in its cells"
            )
        if not candidates:
            names = self._table.listed(range(len(self._table.header)))
            raise EnergyLsError(
                f"{self._table.name}: not a power log: no column of power, current or energy among {names}; "
                "name one with --log-column"
            )
        return self._only(candidates)

    def voltage(self, current: Column) -> Column:
        voltages = self._readings("voltage")
        if not voltages:
            raise EnergyLsError(f"{self._table.name}: has current but no voltage; give one with --log-volts")
        closest = max(len(each.words & current.words) for each in voltages)
        return self._only([each for each in voltages if len(each.words & current.words) == closest])

    def scale(self, column: Column) -> float:
        if column.scale and (unit := self._corrected_unit(column)):
            self.corrections[self._table.header[column.at]] = unit
            return given_unit(unit)[1]
        scale = column.scale or self._given.get(column.quantity) or self._implied_scale(column)
        if scale is None and "date" in column.words:
            raise EnergyLsError(
                f"{self._table.name}: {self._table.header[column.at]!r} holds numbers, as a spreadsheet stores dates; "
                "save them as 2024-01-31 13:05:00"
            )
        if scale is None:
            raise EnergyLsError(
                f"{self._table.name}: the unit of {self._table.header[column.at]!r} is not stated; "
                f"give it with --log-unit, as {_EXAMPLES[column.quantity]}"
            )
        return scale

    def _corrected_unit(self, column: Column) -> str | None:
        """The unit that counts in place of the one that a column states."""
        if given := self._given.get(column.quantity):
            # A log may hold one reading in two units, and then the flag contradicts neither.
            is_stated = any(each.words == column.words and each.scale == given for each in self._columns)
            return None if is_stated else self._given_spellings[column.quantity]
        return "s" if column.quantity == "time" and self._holds_monsoon_seconds(column) else None

    def _holds_monsoon_seconds(self, column: Column) -> bool:
        table = self._table
        currents = {_column(0, each, None) for each in _MONSOON_CURRENTS}
        has_current = any(each._replace(at=0) in currents for each in self._columns)
        if not has_current or column._replace(at=0) != _column(0, _MONSOON_TIME, None):
            return False
        times = self._numbers(column)
        if len(times) < 2 or times[-1] - times[0] < _IMPOSSIBLE_MONSOON_STEP_MS * (len(times) - 1):
            return True
        if table.header[column.at].casefold() == _MONSOON_TIME.casefold():
            raise EnergyLsError(
                f"{table.name}: Monsoon's Python library writes seconds under {table.header[column.at]!r}, but these "
                "times could also be milliseconds; say which with --log-unit s or --log-unit ms"
            )
        return False

    def _numbers(self, column: Column) -> list[float]:
        """Those of the first rows."""
        numbers = []
        for row in self._table.sample:
            with suppress(ValueError, IndexError):
                numbers.append(self._table.number(row[column.at]))
        return numbers

    def _implied_scale(self, column: Column) -> float | None:
        """Only where no other unit is possible."""
        if {"extra", "voltage"} <= column.words:
            return 1e-3
        typical = median([abs(each) for each in self._numbers(column)] or [0])
        if column.quantity == "time":
            # Since the epoch, between the years 2001 and 2096.
            return next((scale for scale in (1, 1e-3, 1e-6, 1e-9) if 1e9 <= typical * scale < 4e9), None)
        # Android documents microamperes, but some phones report milliamperes.
        return 1e-6 if {"battery", "property"} <= column.words and typical > IMPOSSIBLE_MILLIAMPERES else None

    def _readings(self, quantity: Quantity) -> list[Column]:
        return [
            each
            for each in self._columns
            if each.quantity == quantity and each.words.isdisjoint(_NOT_A_READING) and self._table.is_numeric(each.at)
        ]

    def _only(self, candidates: list[Column]) -> Column:
        preferred = [each for each in candidates if each.words & _WHOLE_DEVICE] or candidates
        # Columns that differ in their unit alone hold the same reading.
        if len({each.words for each in preferred}) > 1 or len({each.scale for each in preferred}) < len(preferred):
            names = self._table.listed([each.at for each in preferred])
            raise EnergyLsError(f"{self._table.name}: choose one of {names} with --log-column")
        return preferred[0]


def _column(at: int, name: str, default_scale: float | None) -> Column | None:
    words = re.findall(r"[^\W_]+|\ufffd", re.sub(r"(?<=[a-z]{3})(?=[A-Z])", " ", name).casefold())
    if len(words) > 1 and words[-2] in _PREFIXES and words[-2] + words[-1] in _UNITS:
        words[-2:] = [words[-2] + words[-1]]
    named = next((quantity for quantity, names in _NAMES.items() if names.intersection(words)), None)
    # A unit after a byte that is not UTF-8 has lost its µ.
    unit = _UNITS.get(words[-1]) if words and "\ufffd" not in words else None
    if unit and (named is None or _NAMES[unit[0]].intersection(words)):
        return Column(at, unit[0], unit[1], frozenset(words[:-1]))
    return Column(at, named, default_scale, frozenset(words)) if named else None


def given_unit(written: str) -> tuple[Quantity, float]:
    if written.casefold() not in _UNITS:
        raise EnergyLsError(f"--log-unit: {written!r} is no unit of time, power, current, voltage or energy")
    return _UNITS[written.casefold()]
