"""Which methods make the frames of a game's screens."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from energy_ls.core.queries import query
from energy_ls.core.wording import some_of
from energy_ls.games.screens import ScreenKind, screens
from energy_ls.ir.declarations import MethodId
from energy_ls.program.program import Program


class FrameMethod(NamedTuple):
    """Screens that inherit one method cannot be told apart in a run, so `screen` names them all."""

    screen: str
    is_application: bool


@query
def frame_methods(program: Program) -> Mapping[MethodId, FrameMethod]:
    sharing = defaultdict(list)
    for screen in screens(program):
        for method in screen.frame_methods:
            sharing[method].append(screen)
    return {
        method: FrameMethod(
            some_of([program.type_name(each.type) for each in found], 3), found[0].kind is ScreenKind.APPLICATION
        )
        for method, found in sharing.items()
    }
