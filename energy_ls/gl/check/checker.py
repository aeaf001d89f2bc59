"""Runs every detector over a trace in one pass, in memory that does not grow with it."""

from collections.abc import Callable
from dataclasses import replace

from energy_ls.core.findings import Finding, TracePoint
from energy_ls.core.spans import Location
from energy_ls.gl.calls import WRONG_ARGUMENTS, malformed
from energy_ls.gl.check.batching import Batching
from energy_ls.gl.check.identical_frames import IdenticalFrames
from energy_ls.gl.check.image_files import ImageFiles
from energy_ls.gl.check.repeated_builds import RepeatedBuilds
from energy_ls.gl.state.events import Built, Drawn, Presented, Rebound, Uncaptured
from energy_ls.gl.state.machine import Machine
from energy_ls.gl.trace import Trace
from energy_ls.models.model import Model


def check_trace(trace: Trace, images: ImageFiles, model: Callable[[], Model]) -> list[Finding]:
    """`model` is asked for only if there is something to price."""
    machine, builds, batching, identical = Machine(), RepeatedBuilds(), Batching(), IdenticalFrames()
    for call in trace:
        try:
            for event in machine.follow(call):
                point = TracePoint(machine.frame, call.number)
                if isinstance(event, Drawn):
                    batching.drawn(event, point)
                elif isinstance(event, Rebound):
                    batching.rebound(event.texture, point)
                elif isinstance(event, Built):
                    builds.built(event, point)
                elif isinstance(event, Presented):
                    batching.end_frame()
                    identical.presented(event.picture, event.surface, point)
                elif isinstance(event, Uncaptured):
                    trace.warn("the pixels of some uploads were not captured, so repeats of those cannot be found")
        except WRONG_ARGUMENTS as error:
            raise malformed(trace.path, call) from error
    _warn_of_blind_spots(trace, machine)
    found = [*builds.findings(images, model), *batching.findings(images), *identical.findings()]
    found.sort(key=lambda each: each.trace_point.call if each.trace_point else 0)
    return [replace(each, location=Location(trace.path, 0, 0)) for each in found]


def _warn_of_blind_spots(trace: Trace, machine: Machine) -> None:
    if not machine.frame:
        trace.warn("the trace has no swap of buffers, so it has no frames to compare")
    elif frequent := [name for name, count in machine.unfollowed.most_common(3) if count * 2 >= machine.frame > 2]:
        trace.warn(f"the effect of {', '.join(frequent)} is not followed, so frames that use it count as different")
