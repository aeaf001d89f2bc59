"""Lets the current screen run for as many frames as are affordable, and makes a typical one of them."""

from collections.abc import Callable
from typing import NamedTuple

from energy_ls.frames.averaging import Repeat, typical_of
from energy_ls.frames.running.ledger import Frame
from energy_ls.frames.running.machine import Machine

_STEPS_FOR_A_GAME = 90_000
_STEPS_FOR_A_SCREEN = 3_000, 30_000
"""The least and the most."""
_SETTLED, _MEASURED, _WATCHED = 1, 4, 10
"""In seconds: when the mean starts and ends, and how long a timer or a chance is waited for."""
_LONGEST_FRAME = 1 / 8
_FEWEST_FRAMES = 2
"""With fewer, what runs once could not be told from what runs always."""
_STILL_FRAMES = 3

RunFrame = Callable[[float], Frame | None]
"""Takes the frame time. None once the screen has left."""


class Take(NamedTuple):
    typical: Frame
    leaves_after: int = 0


def typical_take(machine: Machine, run: RunFrame, fps: int, screens: int) -> Take | None:
    """None if the screen leaves at once. It shares the time with the other `screens` of its game."""
    least, most = _STEPS_FOR_A_SCREEN
    budget = min(max(_STEPS_FOR_A_GAME // screens, least), most)
    repeats: list[Repeat] = []
    start, still, leaves_after = machine.steps_taken(), 0, 0
    for number in range(_WATCHED * fps):
        if (frame := run(1 / fps)) is None:
            leaves_after = number + 1
            break
        is_same = bool(repeats) and repeats[-1].frame == frame
        repeats[len(repeats) - is_same :] = [Repeat(frame, repeats[-1].start if is_same else number, number + 1)]
        if (still := still + 1 if is_same and not machine.is_stirred else 0) == _STILL_FRAMES:
            return Take(typical_of(repeats[-1:], range(number, number + 1)))
        if (spent := machine.steps_taken() - start) > budget and number + 1 >= _FEWEST_FRAMES:
            is_early = number < _SETTLED * fps and spent < 2 * budget
            repeats = (_hurried(run, fps, number + 1) if is_early else []) or repeats
            break
    if not repeats:
        return None
    end = min(repeats[-1].end, _MEASURED * fps)
    return Take(typical_of(repeats, range(min(_SETTLED * fps, end // 4), end)), leaves_after)


def _hurried(run: RunFrame, fps: int, affordable: int) -> list[Repeat]:
    """Long frames take a costly screen past its first second. Nothing, if it leaves meanwhile."""
    count = max(affordable // 2, _FEWEST_FRAMES)
    if any(run(min(2 * _SETTLED / count, _LONGEST_FRAME)) is None for _ in range(count)):
        return []
    frames = [run(1 / fps) for _ in range(1 + max(affordable // 4, _FEWEST_FRAMES))][1:]
    return [Repeat(each, at, at + 1) for at, each in enumerate(filter(None, frames))]
