"""A trace's counts as text or JSON, a line at a time, since a long trace has many frames."""

import json
from collections.abc import Iterator
from itertools import groupby

from energy_ls.core.wording import counted
from energy_ls.gl.stats import Counts, Stats
from energy_ls.report.terminal import printable

_HEADINGS = ("calls", "draws", "binds", "of textures", "bytes uploaded")
_FUNCTIONS_SHOWN = 5


def stats_json(stats: Stats, warnings: list[str]) -> Iterator[str]:
    summary = {
        "schema": 1,
        "frames": stats.frames,
        **stats.total._asdict(),
        "inserted_calls": stats.inserted_calls,
        "warnings": warnings,
        "functions": dict(stats.functions.most_common()),
    }
    yield json.dumps(summary, indent=2).removesuffix("\n}") + ',\n  "per_frame": ['
    for frame, counts in enumerate(stats.per_frame()):
        yield f"    {json.dumps({'frame': frame, **counts._asdict()})}{',' if frame + 1 < stats.frames else ''}"
    yield "  ]\n}"


def stats_text(stats: Stats) -> Iterator[str]:
    """Frames in a row with the same counts share a line."""
    yield f"{'frame':<16}" + "".join(f"{heading:>{_width(heading)}}" for heading in _HEADINGS)
    first, in_frames = 0, Counts()
    for counts, equal in groupby(stats.per_frame()):
        length = sum(1 for _ in equal)
        yield _row(f"{first}–{first + length - 1}" if length > 1 else str(first), counts)
        first += length
        in_frames = Counts(*(total + each * length for total, each in zip(in_frames, counts, strict=True)))
    if in_frames != stats.total:
        yield _row("after the last", Counts(*(a - b for a, b in zip(stats.total, in_frames, strict=True))))
    yield _row("total", stats.total)
    inserted = f", {stats.inserted_calls:,} of them inserted by the tracer" if stats.inserted_calls else ""
    yield f"\n{counted(stats.frames, 'frame')}, {counted(stats.total.calls, 'call')}{inserted}."
    commonest = stats.functions.most_common(_FUNCTIONS_SHOWN)
    yield "Commonest: " + ", ".join(f"{printable(name)} {count:,}" for name, count in commonest)


def _row(label: str, counts: Counts) -> str:
    return f"{label:<16}" + "".join(f" {count:>{_width(h) - 1},}" for h, count in zip(_HEADINGS, counts, strict=True))


def _width(heading: str) -> int:
    return max(len(heading), 9) + 2
