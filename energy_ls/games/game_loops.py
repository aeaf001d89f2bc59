"""Frame loops that a game writes itself, as one that draws on a `SurfaceView` must."""

from functools import partial

from energy_ls.core.graphs import reachable
from energy_ls.core.recall import stored_query
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Call, Node
from energy_ls.ir.statements import Loop
from energy_ls.ir.traversal import find_all
from energy_ls.library.facts import LIBRARY
from energy_ls.program.call_graph import calling_methods, calls_named, targets
from energy_ls.program.program import Program

_MAX_CALLS_TO_FRAME_START = 2


def is_game_loop(program: Program, node: Node) -> bool:
    if not isinstance(node, Loop) or node.step or not (starting := _methods_starting_a_frame(program)):
        return False
    return any(
        call.name in LIBRARY.frames.frame_starts or not starting.isdisjoint(targets(program, call))
        for call in find_all(node.body, Call)
    )


def has_game_loops(program: Program) -> bool:
    """False if nothing in the project starts a frame by itself."""
    return bool(_methods_starting_a_frame(program))


@stored_query
def _methods_starting_a_frame(program: Program) -> frozenset[MethodId]:
    direct = (site.caller for name in LIBRARY.frames.frame_starts for site in calls_named(program, name))
    return frozenset(reachable(direct, partial(calling_methods, program), _MAX_CALLS_TO_FRAME_START - 1))
