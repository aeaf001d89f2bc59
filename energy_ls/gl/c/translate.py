"""Turns the calls of a trace into statements, and accounts for every call that it cannot."""

from dataclasses import dataclass, field
from typing import IO

from energy_ls.gl.c.gl_calls import translate_gl
from energy_ls.gl.c.translation import NotReplayableError, Translation
from energy_ls.gl.c.vertex_calls import copy_to_mapping
from energy_ls.gl.c.window_system import WindowSystem
from energy_ls.gl.calls import SWAPS, WRONG_ARGUMENTS, Call, is_query, is_window_system, malformed
from energy_ls.gl.trace import Trace

_SIZE_IF_UNKNOWN = (640, 480)


@dataclass(slots=True)
class Shortfall:
    """Calls of one function that are left out or, if `replayed`, not exact, for one reason."""

    function: str
    reason: str
    replayed: bool
    first_call: int
    count: int = 0


@dataclass(slots=True)
class Translated:
    """`code.frames` has one more entry than `frames` if calls follow the last swap."""

    code: Translation
    window_system: WindowSystem
    frames: int = 0
    calls: int = 0
    set_up_calls: int = 0
    shortfalls: dict[tuple[str, str], Shortfall] = field(default_factory=dict)

    @property
    def size(self) -> tuple[int, int]:
        """A trace does not hold the size of its window; the largest viewport on it stands in."""
        if pbuffer := self.window_system.shown_pbuffer:
            return pbuffer[1]
        return next(each for each in (self.code.viewport, self.code.scissor, _SIZE_IF_UNKNOWN) if min(each) > 0)


def translate(trace: Trace, assets: IO[bytes]) -> Translated:
    code = Translation(assets)
    result = Translated(code, WindowSystem(trace.path, code))
    for call in trace:
        result.calls += 1
        code.caveat = ""
        try:
            _translate_call(result, call)
        except NotReplayableError as reason:
            _note(result, call, str(reason), replayed=False)
        except WRONG_ARGUMENTS as error:
            raise malformed(trace.path, call) from error
        else:
            if code.caveat:
                _note(result, call, code.caveat, replayed=True)
    if not code.frames[-1]:
        code.frames.pop()
    return result


def _translate_call(result: Translated, call: Call) -> None:
    if call.name in SWAPS:
        result.window_system.swap(call.context)
        result.code.frames.append([])
        result.frames += 1
    elif is_window_system(call.name):
        result.set_up_calls += not result.window_system.translate(call)
    elif call.name == "memcpy":
        copy_to_mapping(result.code, call)
    elif call.inserted and is_query(call.name) and call.name != "glGetUniformLocation":
        result.set_up_calls += 1
    else:
        result.window_system.enter(call.context)
        translate_gl(result.code, call)


def _note(result: Translated, call: Call, reason: str, *, replayed: bool) -> None:
    result.shortfalls.setdefault((call.name, reason), Shortfall(call.name, reason, replayed, call.number)).count += 1
