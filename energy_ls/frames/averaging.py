"""Makes one typical frame of those that a rehearsal has counted.

What runs on most frames counts by its mean. What comes and goes, as behind a timer or a chance, counts by how often it
comes. What ran once, or has stopped, is left out.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from energy_ls.frames.running.ledger import Charge, Frame, Stretch, Visit


class Repeat(NamedTuple):
    """Frames in a row that counted the same."""

    frame: Frame
    start: int
    end: int


_Series = list[tuple[int, int, float]]


def typical_of(repeats: Sequence[Repeat], window: range) -> Frame:
    """The mean is taken over the frames of the `window`, and all frames show what comes and goes."""
    series = defaultdict[tuple[Visit, Stretch | Charge], _Series](list)
    for frame, start, end in repeats:
        for visit, counts in frame.items():
            for key, count in counts.items():
                if count:
                    series[visit, key].append((start, end, count))
    typical: Frame = {}
    for (visit, key), counted in series.items():
        if count := _typical_count(counted, window, repeats[-1].end):
            typical.setdefault(visit, {})[key] = count
    return typical


def _typical_count(series: _Series, window: range, end: int) -> float:
    overlaps = [(max(min(stop, window.stop) - max(start, window.start), 0), count) for start, stop, count in series]
    mean = sum(frames * count for frames, count in overlaps) / len(window)
    if 2 * sum(frames for frames, _ in overlaps) > len(window):
        return mean
    bursts = [
        start for (_, stop, _), (start, _, _) in zip([(0, -1, 0.0), *series], series, strict=False) if start != stop
    ]
    if len(bursts) < 2:
        return mean if series[-1][1] == end and end - bursts[0] > 1 else 0
    period = (bursts[-1] - bursts[0]) / (len(bursts) - 1)
    if end - series[-1][1] > max(3 * period, end / 4):
        return 0
    return sum((stop - start) * count for start, stop, count in series if start < bursts[-1]) / (bursts[-1] - bursts[0])
