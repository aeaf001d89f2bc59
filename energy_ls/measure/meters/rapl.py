"""The processor's own energy counters, through Linux's powercap files."""

import threading
import time
from array import array
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from energy_ls.core.errors import EnergyLsError
from energy_ls.measure.meters.trace import EnergyTrace

POWERCAP = Path("/sys/class/powercap")


class _Domain(NamedTuple):
    name: str
    counter: Path
    range_uj: int


class RaplRecorder:
    """Reads the counters in the background while it is open: `with RaplRecorder() as rapl: ...`, then `trace()`.

    Creating it fails at once, with the cause, if there are no counters or they may not be read.
    """

    def __init__(self, root: Path = POWERCAP, interval: float = 0.005) -> None:
        self._domains = _domains(root)
        self._interval = interval
        self._last = [_number(each.counter) for each in self._domains]
        self._total_uj = 0
        self._times, self._joules = array("d"), array("d")
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._record, name="rapl", daemon=True)
        self._failure: EnergyLsError | None = None

    def __enter__(self) -> Self:
        self.sample()
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._thread.join()

    def sample(self) -> None:
        """Take one reading now. Only for a recorder that is not open."""
        for at, domain in enumerate(self._domains):
            reading = _number(domain.counter)
            self._total_uj += reading - self._last[at] + (domain.range_uj if reading < self._last[at] else 0)
            self._last[at] = reading
        now = time.time()
        # The clock can be set back; the energy then goes to the next reading.
        if not self._times or now > self._times[-1]:
            self._times.append(now)
            self._joules.append(self._total_uj / 1e6)

    def trace(self) -> EnergyTrace:
        if self._failure:
            raise self._failure
        if len(self._times) < 2 or self._joules[-1] == self._joules[0]:
            raise EnergyLsError("RAPL's counters did not move; virtual machines often show them without feeding them")
        label = f"RAPL ({' + '.join(each.name for each in self._domains)}), the whole machine's"
        return EnergyTrace(np.array(self._times), np.array(self._joules), "measured", label)

    def _record(self) -> None:
        try:
            while not self._stopped.wait(self._interval):
                self.sample()
            self.sample()
        except EnergyLsError as failure:
            self._failure = failure


def rapl_is_readable(root: Path = POWERCAP) -> bool:
    try:
        RaplRecorder(root)
    except EnergyLsError:
        return False
    return True


def _domains(root: Path) -> list[_Domain]:
    """Packages and their memory. Cores lie within a package, `psys` around it, and `intel-rapl-mmio` repeats it."""
    named = [(each, _text(each / "name")) for each in sorted(root.glob("intel-rapl:*"))]
    if not any(name.startswith("package") for _, name in named):
        raise EnergyLsError(f"no RAPL package counter under {root}: it needs Linux on Intel or AMD hardware")
    return [
        _Domain(name, each / "energy_uj", _number(each / "max_energy_range_uj"))
        for each, name in named
        if name.startswith("package") or name == "dram"
    ]


def _number(path: Path) -> int:
    text = _text(path)
    if not text.isdecimal():
        raise EnergyLsError(f"{path} holds {text[:20]!r}, not a number of microjoules")
    return int(text)


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="ascii", errors="replace").strip()
    except PermissionError as error:
        raise EnergyLsError(f"{path} is readable only by root; allow it with `sudo chmod a+r {path}`") from error
    except OSError as error:
        raise EnergyLsError(f"{path} cannot be read: {error.strerror}") from error
