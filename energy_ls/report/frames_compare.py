"""Which screens have grown since an earlier report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from energy_ls.core.energy import NO_ENERGY, format_energy, two_digits
from energy_ls.core.errors import EnergyLsError
from energy_ls.core.stored import parse_stored
from energy_ls.frames.figures import Part
from energy_ls.frames.profiled import AS_PROFILED
from energy_ls.frames.shares import PART_NAMES, work_nj
from energy_ls.report.frames_json import SCHEMA
from energy_ls.report.frames_report import ScreenReport, amount_of
from energy_ls.workspace.disk import relative

_ROUNDING = 1e-9
_LEAST_RISE = 0.005
"""Of the whole frame: a few draw calls."""


@dataclass(frozen=True, slots=True)
class _Typical:
    nj: float
    draw_calls: float | None = None
    parts: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class EarlierScreen:
    screen: str
    path: str
    complete: bool
    typical: _Typical
    line: int = 0
    model: str | None = None
    assumes: list[str] = field(default_factory=list)

    @property
    def rests_on_profile(self) -> bool:
        return any(each.endswith(AS_PROFILED) for each in self.assumes)


@dataclass(frozen=True, slots=True)
class _Earlier:
    screens: list[EarlierScreen]


class Growth(NamedTuple):
    screen: str
    path: str
    line: int
    change: str


def read_frames(path: str) -> list[EarlierScreen]:
    kind = "a report of `energy-ls frames --format json`"
    try:
        return parse_stored(Path(path).read_bytes(), path, kind, SCHEMA, _Earlier, "schema").screens
    except OSError as error:
        raise EnergyLsError(f"{path}: cannot be read: {error.strerror}") from error


def grown_screens(earlier: Sequence[EarlierScreen], now: Sequence[ScreenReport], threshold: float) -> list[Growth]:
    """Screens are matched by file and name; one that has moved, by name. `threshold` is in percent."""
    found, pairs = [], list(_pairs(earlier, now))
    if earlier and not pairs:
        raise EnergyLsError("the earlier report has none of these screens, so there is nothing to compare")
    for before, after in pairs:
        if before.model not in (None, after.model.name):
            raise EnergyLsError(
                f"the earlier report is for the model {before.model}, and this one for {after.model.name}"
            )
        if change := _change(before, after, threshold):
            found.append(Growth(after.name, relative(after.line.path), after.line.number, change))
    return found


def _pairs(
    earlier: Sequence[EarlierScreen], now: Sequence[ScreenReport]
) -> Iterator[tuple[EarlierScreen, ScreenReport]]:
    waiting, left = sorted(earlier, key=lambda each: (each.path, each.line)), sorted(now, key=lambda each: each.line)
    for may_have_moved in (False, True):
        for after in list(left):
            path = relative(after.line.path)
            same = (each for each in waiting if each.screen == after.name and (may_have_moved or each.path == path))
            if before := next(same, None):
                waiting.remove(before)
                left = [each for each in left if each is not after]
                yield before, after


def _change(before: EarlierScreen, after: ScreenReport, threshold: float) -> str | None:
    """Presenting is most of a frame and never changes, so the rest is also compared by itself."""
    allowed, was = 1 + threshold / 100 + _ROUNDING, before.typical
    if after.nj > was.nj * allowed:
        return f"its typical frame {_rise(was.nj, after.nj)}{_cause(was, after)}"
    work_was, work = sum(nj for part, nj in was.parts.items() if part != Part.PRESENT), work_nj(after.frame)
    if was.parts and work > max(work_was * allowed, work_was + _LEAST_RISE * was.nj):
        return f"besides presenting, its typical frame {_rise(work_was, work)}{_cause(was, after)}"
    if before.complete and after.unknown:
        return f"its figure was complete, and now leaves out a part: {after.unknown[0].text}"
    return None


def _rise(was_nj: float, nj: float) -> str:
    percent = f" by {two_digits(100 * (nj / was_nj - 1))} %" if nj < 1e6 * was_nj else ""
    return f"rose{percent}, from ≈ {format_energy(was_nj)} to ≈ {format_energy(nj)}"


def _cause(before: _Typical, after: ScreenReport) -> str:
    if not before.parts:
        return ""
    part = max(Part, key=lambda each: after.frame.parts.get(each, NO_ENERGY).nj - before.parts.get(each, 0))
    if part is Part.DRIVER and before.draw_calls is not None and after.frame.draw_calls > before.draw_calls:
        return f": {amount_of(before.draw_calls, 'draw call')} became {amount_of(after.frame.draw_calls, 'draw call')}"
    return f", mostly in {PART_NAMES[part]}"
