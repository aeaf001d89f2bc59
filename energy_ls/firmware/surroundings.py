"""What a task takes from the rest of its program: the clocks of its ports, and the constants that clients pass."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from energy_ls.firmware.state import Value
from energy_ls.firmware.work import Resource
from energy_ls.library.facts import LIBRARY
from energy_ls.models.xcore import TIMER_MHZ


class PortClock(NamedTuple):
    """`ticks` are those of the timer in one of its cycles. Unless a port is given a clock, it has the reference."""

    ticks: float | None
    is_configured: bool


class Service(NamedTuple):
    """One method of an interface."""

    home: Hashable
    method: str


Answer = tuple[Resource, PortClock] | tuple[Service, Sequence[Value]]


class Surroundings:
    """It learns as tasks are followed, so it notes its `answers`: one that was given early may not stand."""

    def __init__(self) -> None:
        self.answers: list[Answer] = []
        self.unseen: set[Resource] = set()
        """Channels and interfaces that code with no source has been given."""
        self._rates: dict[Resource, set[float | None]] = {}
        self._clocks: dict[Resource, set[Value]] = {}
        self._passed: dict[Service, Sequence[Value]] = {}
        self._served: dict[Service, Sequence[Value]] = {}

    def clock_of(self, port: Resource) -> PortClock:
        clock = self._clock_of(port)
        self.answers.append((port, clock))
        return clock

    def arguments_of(self, service: Service) -> Sequence[Value]:
        """Those on which all clients agree. None is known before `serve`."""
        given = self._served.get(service, ())
        self.answers.append((service, given))
        return given

    def stands_by(self, answers: Iterable[Answer]) -> bool:
        return all(
            answer == (self._served.get(subject, ()) if isinstance(subject, Service) else self._clock_of(subject))
            for subject, answer in set(answers)
        )

    def configure(self, function: str, arguments: Sequence[Value]) -> None:
        subject, library = arguments[0] if arguments else None, LIBRARY.xcore
        if isinstance(subject, Resource) and function in library.clocks:
            self._rates.setdefault(subject, set()).add(_megahertz(library.clocks[function], arguments[1:]))
        elif isinstance(subject, Resource) and (at := library.port_clocks.get(function)):
            self._clocks.setdefault(subject, set()).add(arguments[at] if 0 < at < len(arguments) else None)

    def lose_port(self, port: Resource) -> None:
        """Code that was not read has had it."""
        self._clocks.setdefault(port, set()).add(None)

    def note_call(self, service: Service, arguments: Sequence[Value]) -> None:
        values = [each if isinstance(each, int) else None for each in arguments]
        earlier = self._passed.get(service, values)
        self._passed[service] = tuple(new if new == old else None for new, old in zip(values, earlier, strict=False))

    def serve(self) -> None:
        """All clients have been followed."""
        self._served = {key: given for key, given in self._passed.items() if any(each is not None for each in given)}

    def _clock_of(self, port: Resource) -> PortClock:
        """A port or a clock that is set up in several ways has no known rate."""
        given = {clock for each, clocks in self._clocks.items() if each.may_be(port) for clock in clocks}
        if not given:
            return PortClock(None if port.is_open else 1, False)
        rates = {
            mhz for each in given for mhz in (self._rates.get(each, [None]) if isinstance(each, Resource) else [None])
        }
        return PortClock(TIMER_MHZ / mhz if len(rates) == 1 and (mhz := rates.pop()) else None, given != {None})


def _megahertz(form: str, arguments: Sequence[Value]) -> float | None:
    match form, arguments:
        case "ratio", [int(numerator), int(denominator)] if denominator:
            return numerator / denominator
        case "halved", [int(divider)]:
            return TIMER_MHZ / (2 * divider or 1)
    return None
