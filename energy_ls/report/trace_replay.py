"""The times of replaying a trace: as text, as JSON and as a plot."""

import html
import math
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from energy_ls.core.energy import format_energy
from energy_ls.core.wording import counted
from energy_ls.gl.c.project import ReplayProject
from energy_ls.gl.replay import Timing
from energy_ls.report.axes import round_step
from energy_ls.report.terminal import printable
from energy_ls.report.trace_project import shortfalls_json

_ROWS, _BAR_CELLS = 20, 40
_PLOT_WIDTH, _PLOT_HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = 900, 380, 70, 30, 64, 50


@dataclass(frozen=True, slots=True)
class Replay:
    project: ReplayProject
    timing: Timing
    size: tuple[int, int]
    in_window: bool
    sync: str

    @property
    def conditions(self) -> str:
        where = "in a window" if self.in_window else "offscreen"
        return (
            f"{self.size[0]}×{self.size[1]}, {where}, synchronised by {self.sync}, on {printable(self.timing.renderer)}"
        )

    @property
    def caution(self) -> str:
        return "A software renderer: these are times of the CPU, and say nothing of a GPU." * self.timing.is_software


def replay_json(replay: Replay, warnings: list[str]) -> dict[str, Any]:
    timing = replay.timing
    energy = (
        None
        if timing.metered_nj is None
        else {"nj": timing.metered_nj, "meter": timing.meter, "covers": _covered(timing)}
    )
    return {
        "schema": 1,
        "frames": len(timing.milliseconds),
        "width": replay.size[0],
        "height": replay.size[1],
        "window": replay.in_window,
        "sync": replay.sync,
        "renderer": timing.renderer,
        "software_renderer": timing.is_software,
        "energy": energy,
        **{f"{name}_ms": round(value, 4) for name, value in _summary(timing.milliseconds).items()},
        "frame_ms": timing.milliseconds,
        **shortfalls_json(replay.project),
        "warnings": warnings,
    }


def replay_text(replay: Replay) -> Iterator[str]:
    times = replay.timing.milliseconds
    yield f"{counted(len(times), 'frame')} at {replay.conditions}\n"
    yield f"{'frame':<14}{'median ms':>10}{'worst ms':>10}"
    # The first frame also loads everything, so it has a row of its own and does not set the scale.
    step = max(1, math.ceil((len(times) - 1) / _ROWS))
    groups = [range(1), *(range(start, min(start + step, len(times))) for start in range(1, len(times), step))]
    medians = [statistics.median(times[each] for each in group) for group in groups]
    full = max(medians[1:] or medians) or 1
    for group, median in zip(groups, medians, strict=True):
        label = f"{group[0]}–{group[-1]}" if len(group) > 1 else str(group[0])
        bar = "█" * max(1, round(min(median / full, 1) * _BAR_CELLS)) + "▸" * (median > full)
        yield f"{label:<14}{median:>10.2f}{max(times[each] for each in group):>10.2f}  {bar}"
    summary = _summary(times)
    yield f"\nMedian {summary['median']:.2f} ms, 95th percentile {summary['p95']:.2f} ms, total {sum(times):,.0f} ms."
    if replay.caution:
        yield replay.caution
    yield _energy_text(replay.timing)


def replay_plot(replay: Replay) -> str:
    """An SVG image. Times far above the rest, as the first frame's is, are cut off and marked."""
    times = replay.timing.milliseconds
    highest = min(max(times), 3 * _summary(times)["p95"]) or 1
    tick = round_step(highest / 4)
    top, last = math.ceil(highest / tick) * tick, max(len(times) - 1, 1)
    right, bottom = _PLOT_WIDTH - _RIGHT, _PLOT_HEIGHT - _BOTTOM

    def x(frame: float) -> str:
        return f"{_LEFT + (right - _LEFT) * frame / last:.1f}"

    def y(time: float) -> str:
        return f"{bottom - (bottom - _TOP) * min(time / top, 1):.1f}"

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_PLOT_WIDTH} {_PLOT_HEIGHT}" '
        'font-family="sans-serif" font-size="12" fill="#333">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{_LEFT}" y="24" font-size="14">Frame times at {html.escape(replay.conditions)}</text>',
        f'<text x="{_LEFT}" y="42">{replay.caution}</text>',
        f'<text x="{x(last / 2)}" y="{_PLOT_HEIGHT - 10}" text-anchor="middle">frame</text>',
    ]
    for time in (tick * each for each in range(round(top / tick) + 1)):
        parts.append(f'<path d="M{_LEFT} {y(time)}H{right}" stroke="#ddd"/>')
        parts.append(f'<text x="{_LEFT - 8}" y="{y(time)}" dy="4" text-anchor="end">{time:g} ms</text>')
    for frame in range(0, len(times), max(1, round(round_step(last / 8)))):
        parts.append(f'<text x="{x(frame)}" y="{bottom + 18}" text-anchor="middle">{frame}</text>')
    points = " ".join(f"{x(frame)},{y(time)}" for frame, time in enumerate(times))
    parts.append(f'<polyline points="{points}" fill="none" stroke="#1f6feb" stroke-linejoin="round"/>')
    for frame, time in enumerate(times):
        if time > top or len(times) == 1:
            title = f"<title>frame {frame}: {time:.2f} ms</title>"
            parts.append(f'<circle cx="{x(frame)}" cy="{y(time)}" r="3" fill="#cf222e">{title}</circle>')
    return "\n".join([*parts, "</svg>\n"])


def _energy_text(timing: Timing) -> str:
    energy = timing.metered_nj
    if energy is None:
        return "Energy: not measured, as no meter can be read here."
    each = format_energy(energy / len(timing.milliseconds))
    return f"Energy: {format_energy(energy)}, {each} a frame. {timing.meter}: {_covered(timing)}."


def _covered(timing: Timing) -> str:
    if timing.is_software:
        return "the CPU rendering in software, not GPU energy"
    return "the processor and a GPU inside it, but no separate GPU"


def _summary(times: list[float]) -> dict[str, float]:
    ordered = sorted(times)
    return {"median": statistics.median(times), "p95": ordered[math.ceil(0.95 * len(times)) - 1], "total": sum(times)}
