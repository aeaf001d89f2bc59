"""Finds what breaks a frame into more draws and binds than it needs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import prod

from energy_ls.assets.pages import PAGE_SIDE
from energy_ls.core.findings import Finding, TracePoint
from energy_ls.gl import enums
from energy_ls.gl.check.findings import FRAMES_FOR_A_HABIT, dimensions, finding
from energy_ls.gl.check.image_files import ImageFiles
from energy_ls.gl.state.events import Drawn
from energy_ls.gl.state.objects import Texture

# An image of more than half the side of a page is a backdrop, or an atlas already.
_LARGEST_SIDE = PAGE_SIDE // 2
# A packed game still draws from its atlas, a font and a backdrop, and binds each of them at every flush.
_TEXTURES_WORTH_PACKING = 4
_MANY_A_FRAME = 8
# A batch that is flushed because it is full has far more.
_FEW_VERTICES = 600
_MOST_SETS = 256
_NAMES_SHOWN = 8


@dataclass(slots=True)
class _Tally:
    """What one frame does too often, from where."""

    point: TracePoint
    count: int = 0
    textures: dict[Texture, None] = field(default_factory=dict)


@dataclass(slots=True)
class _Habit:
    worst: _Tally
    frames: int = 1

    def add(self, tally: _Tally) -> None:
        self.frames += 1
        self.worst = max(self.worst, tally, key=lambda each: each.count)


class Batching:
    def __init__(self) -> None:
        self._last_draw: Drawn | None = None
        self._rebound: TracePoint | None = None
        self._switches: dict[tuple[object, ...], _Tally] = {}
        self._tallies: dict[str, _Tally] = {}
        self._texture_sets: list[_Habit] = []
        self._habits: dict[str, _Habit] = {}

    def rebound(self, texture: Texture, point: TracePoint) -> None:
        if not texture.size or texture.written_in_frame == point.frame:
            return  # Engines bind a texture for each step of loading it.
        self._count("rebind", point)
        self._rebound = point

    def drawn(self, draw: Drawn, point: TracePoint) -> None:
        last, self._last_draw = self._last_draw, draw
        rebound, self._rebound = self._rebound, None
        if last is None or last.material != draw.material:
            return
        if last.textures == draw.textures:
            if draw.streamed and draw.inputs == last.inputs and 0 < last.vertices < _FEW_VERTICES:
                self._count("flush", point)
                if rebound:
                    self._tallies["rebind"].count -= 1  # It goes with the flush.
        elif len(last.textures) == len(draw.textures) == 1:
            before, after = last.textures[0], draw.textures[0]
            if _fits_atlas(before, point) and _fits_atlas(after, point) and _filters(before) == _filters(after):
                tally = self._switches.setdefault(_filters(after), _Tally(point))
                tally.count += 1
                tally.textures |= {before: None, after: None}

    def end_frame(self) -> None:
        for tally in self._switches.values():
            if len(tally.textures) >= _TEXTURES_WORTH_PACKING or tally.count >= _MANY_A_FRAME:
                self._add_texture_set(tally)
        for kind, tally in self._tallies.items():
            if tally.count >= _MANY_A_FRAME:
                self._habits.setdefault(kind, _Habit(tally, frames=0)).add(tally)
        self._switches, self._tallies, self._last_draw, self._rebound = {}, {}, None, None

    def findings(self, images: ImageFiles) -> Iterator[Finding]:
        yield from (_unpacked(each, images) for each in self._texture_sets if each.frames >= FRAMES_FOR_A_HABIT)
        for kind, habit in self._habits.items():
            if habit.frames < FRAMES_FOR_A_HABIT:
                continue
            count, point = habit.worst.count, habit.worst.point
            if kind == "flush":
                message = f"A batch is flushed up to {count:,} times a frame with no change of texture or state"
                yield finding("frame-loop-flush", point, message, f"in {habit.frames:,} frames")
            else:
                message = f"A texture that is bound already is bound again, up to {count:,} times a frame"
                yield finding("unpacked-textures", point, message, f"in {habit.frames:,} frames")

    def _count(self, kind: str, point: TracePoint) -> None:
        self._tallies.setdefault(kind, _Tally(point)).count += 1

    def _add_texture_set(self, tally: _Tally) -> None:
        """A screen's set varies from frame to frame, and is loaded anew on each visit: the images tell it again."""
        images = {each.pixels or each for each in tally.textures}
        for habit in self._texture_sets:
            if 2 * sum((each.pixels or each) in images for each in habit.worst.textures) >= len(habit.worst.textures):
                habit.add(tally)
                return
        if len(self._texture_sets) == _MOST_SETS:
            self._texture_sets.remove(min(self._texture_sets, key=lambda each: each.frames))
        self._texture_sets.append(_Habit(tally))


def _fits_atlas(texture: Texture, point: TracePoint) -> bool:
    wraps = (texture.parameters.get(each) for each in (enums.TEXTURE_WRAP_S, enums.TEXTURE_WRAP_T))
    return (
        texture.target == enums.TEXTURE_2D
        and 0 < max(texture.size, default=0) <= _LARGEST_SIDE
        and (texture.written_in_frame < point.frame or not point.frame)
        and not (texture.rendered_to or texture.volatile)
        and not any(each in (enums.REPEAT, enums.MIRRORED_REPEAT) for each in wraps)
    )


def _filters(texture: Texture) -> tuple[object, ...]:
    return texture.parameters.get(enums.TEXTURE_MIN_FILTER), texture.parameters.get(enums.TEXTURE_MAG_FILTER)


def _unpacked(habit: _Habit, images: ImageFiles) -> Finding:
    worst = habit.worst
    textures = list({each.pixels or each: each for each in worst.textures}.values())  # Copies count once.
    names = [_name(each, images) for each in textures[:_NAMES_SHOWN]]
    more = f" and {len(textures) - len(names)} more" if len(textures) > len(names) else ""
    filled = sum(prod(each.size) for each in textures) / PAGE_SIDE**2
    return finding(
        "unpacked-textures",
        worst.point,
        f"Drawing switches between {len(worst.textures)} separate textures up to {worst.count:,} times a frame",
        f"in {habit.frames:,} frames: {', '.join(names)}{more}",
        f"their pixels would fill {max(filled, 0.01):.0%} of an atlas page of {PAGE_SIDE}×{PAGE_SIDE}",
    )


def _name(texture: Texture, images: ImageFiles) -> str:
    file = images.source_of(texture.pixels)
    return file.quoted if file else f"texture {texture.name} ({dimensions(texture.size)})"
