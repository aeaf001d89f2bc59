"""Finds runs of frames that draw the same thing: the monitor of Kim, Kroening and Kwiatkowska, after the fact."""

from collections.abc import Iterator
from dataclasses import dataclass

from energy_ls.core.findings import Finding, TracePoint
from energy_ls.gl.check.findings import finding

# An app that draws on demand still draws a few frames for one event, and a fast one outruns its clock for a few.
SHORTEST_RUN = 5
_RUNS_SHOWN = 5


@dataclass(slots=True)
class _Run:
    """`repeat` is the swap of its second frame, the first that was needless."""

    picture: int | None
    first_frame: int
    last_frame: int
    length: int = 1
    repeat: TracePoint | None = None


class IdenticalFrames:
    def __init__(self) -> None:
        self._open: dict[int, _Run] = {}
        self._longest: list[_Run] = []
        self._frames = self._runs = self._repeats = 0

    def presented(self, picture: int | None, surface: int, point: TracePoint) -> None:
        self._frames += 1
        run = self._open.get(surface)
        if run and picture is not None and run.picture == picture:
            run.length, run.last_frame, run.repeat = run.length + 1, point.frame, run.repeat or point
            return
        if run:
            self._close(run)
        self._open[surface] = _Run(picture, point.frame, point.frame)

    def findings(self) -> Iterator[Finding]:
        while self._open:
            self._close(self._open.popitem()[1])
        if not self._longest:
            return
        runs = sorted(self._longest, key=lambda run: run.first_frame)
        listed = ", ".join(f"{run.first_frame}–{run.last_frame}" for run in runs)
        message = f"{self._repeats:,} of {self._frames:,} frames draw exactly what the frame before drew"
        note = f"frames {listed}" if self._runs == len(runs) else f"{self._runs:,} runs; the longest are {listed}"
        assert self._longest[0].repeat
        yield finding("identical-frames", self._longest[0].repeat, message, note)

    def _close(self, run: _Run) -> None:
        if run.length >= SHORTEST_RUN:
            self._runs += 1
            self._repeats += run.length - 1
            self._longest = sorted([*self._longest, run], key=lambda each: -each.length)[:_RUNS_SHOWN]
