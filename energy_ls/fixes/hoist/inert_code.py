"""Code that a kept resource can safely wait through."""

from energy_ls.games.resources import resource_built_by
from energy_ls.ir.expressions import Call, Node
from energy_ls.ir.statements import Try
from energy_ls.ir.traversal import find_all
from energy_ls.library.facts import LIBRARY, NAMING
from energy_ls.program.call_graph import targets
from energy_ls.program.program import Program


def may_run_project(program: Program, node: Node) -> bool:
    """Whether it does more than draw, build resources and ask a library for values."""

    def is_inert(call: Call) -> bool:
        if not call.is_to_library or targets(program, call, 1):
            return False
        is_plain = LIBRARY.hoisting.plain_drawers.covers(program.symbols, call.owner.name)
        return is_plain or call.name.startswith(NAMING.getters) or resource_built_by(program, call) is not None

    closes = any(each.resources for each in find_all(node, Try))
    return closes or not all(map(is_inert, find_all(node, Call)))
