"""The clocks that the program gives its ports."""

from collections.abc import Sequence

from energy_ls.firmware.state import Value
from energy_ls.firmware.work import Resource
from energy_ls.library.facts import LIBRARY
from energy_ls.models.xcore import TIMER_MHZ


class PortClocks:
    """A port or a clock that is set up in several ways has no known rate."""

    def __init__(self) -> None:
        self._rates: dict[Resource, set[float | None]] = {}
        self._clocks: dict[Resource, set[Value]] = {}

    def __bool__(self) -> bool:
        return bool(self._clocks)

    def configure(self, function: str, arguments: Sequence[Value]) -> None:
        subject = arguments[0] if arguments else None
        if isinstance(subject, Resource) and function in LIBRARY.xcore.clocks:
            self._rates.setdefault(subject, set()).add(_megahertz(LIBRARY.xcore.clocks[function], arguments[1:]))
        elif isinstance(subject, Resource) and (at := LIBRARY.xcore.port_clocks.get(function)):
            self._clocks.setdefault(subject, set()).add(arguments[at] if 0 < at < len(arguments) else None)

    def lose(self, port: Resource) -> None:
        """Code that was not read has had the port."""
        self._clocks.setdefault(port, set()).add(None)

    def is_configured(self, port: Resource) -> bool:
        return any(each.may_be(port) and clocks != {None} for each, clocks in self._clocks.items())

    def ticks_a_cycle(self, port: Resource) -> float | None:
        """The timer ticks in a cycle of the port's clock, which is the reference clock unless it is given another."""
        rates = set[float | None]()
        for clock in (clock for each, clocks in self._clocks.items() if each.may_be(port) for clock in clocks):
            rates |= self._rates.get(clock, {None}) if isinstance(clock, Resource) else {None}
        if not rates:
            return None if port.is_open else 1
        return TIMER_MHZ / mhz if len(rates) == 1 and (mhz := rates.pop()) else None


def _megahertz(form: str, arguments: Sequence[Value]) -> float | None:
    match form, arguments:
        case "ratio", [int(numerator), int(denominator)] if denominator:
            return numerator / denominator
        case "halved", [int(divider)]:
            return TIMER_MHZ / (2 * divider or 1)
    return None
