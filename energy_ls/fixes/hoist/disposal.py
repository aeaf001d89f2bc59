"""When the owner of a kept resource is disposed, and whether the resource can go with it."""

from itertools import takewhile
from typing import NamedTuple

from energy_ls.analysis.calls_above import CallsAbove, calls_above, calls_above_method
from energy_ls.core.queries import query
from energy_ls.fixes.hoist.exposure import exposure_of
from energy_ls.fixes.hoist.inert_code import may_run_project
from energy_ls.fixes.hoist.pending_draws import may_precede_flush
from energy_ls.fixes.hoist.uses import Uses
from energy_ls.fixes.new_methods import family_of
from energy_ls.flow.conditions import completes
from energy_ls.games.repetition import repetition_of
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Dispatch, This
from energy_ls.ir.statements import Block
from energy_ls.ir.types import TypeId, is_in_project
from energy_ls.library.facts import LIFE_CYCLE
from energy_ls.program.call_graph import CallSite, calls_named
from energy_ls.program.program import Program
from energy_ls.program.unread import unread_mentioning
from energy_ls.symbols.hierarchy import is_subtype


class Disposal(NamedTuple):
    calls: CallsAbove
    """Those that may dispose the owner, and all that lead to them."""
    is_called: bool
    is_in_play: bool
    """The game may go on afterwards, and use the owner again: a screen that is disposed when hidden may be shown."""
    is_on_every_frame: bool


@query
def disposal_of(program: Program, owner: TypeId) -> Disposal:
    sites = [each for each in calls_named(program, LIFE_CYCLE.end) if _may_dispose(program, each, owner)]
    above = calls_above(program, sites)
    above = above._replace(is_complete=above.is_complete and not unread_mentioning(program, LIFE_CYCLE.end))
    is_in_play = not above.is_complete or any(not _is_dispose_method(program, each) for each in above.by_caller)
    own = (each for each in sites if is_subtype(program.symbols, each.call.owner.name, owner))
    repetitions = (repetition_of(program, [each]) for each in own)
    return Disposal(above, bool(sites), is_in_play, any(each and each.is_every_frame for each in repetitions))


def may_be_used_after_disposal(program: Program, method_id: MethodId, uses: Uses) -> bool:
    """In play, or by code that draws once more while the game shuts down."""
    users = {method_id, *uses.users}
    callers = (caller for each in users for caller in calls_above_method(program, each).by_caller)
    is_in_play = disposal_of(program, program.flow(method_id).body.method.owner).is_in_play
    return is_in_play or any(_is_dispose_method(program, each) for each in (*users, *callers))


def is_disposed_between(program: Program, method_id: MethodId, start: int, end: int) -> bool:
    """Whether a method can dispose its own object in this stretch, and then go on to the stretch's end."""
    flow = program.flow(method_id)
    return any(
        start <= call.start < end
        and all(completes(each) for each, _ in flow.ancestors(call) if isinstance(each, Block) and each.end <= end)
        for call in disposal_of(program, flow.body.method.owner).calls.made_in(method_id)
    )


def harm_of_disposing(program: Program, built: CallSite, uses: Uses) -> str:
    """What could go wrong if the owner's `dispose` freed a resource that a method builds and uses."""
    method_id = built.caller
    owner = program.flow(method_id).body.method.owner
    disposal = disposal_of(program, owner)
    if exposure_of(program, owner).may_be_cloned:
        return "a clone would share it"
    if not may_be_used_after_disposal(program, method_id, uses):
        return ""
    if uses.outlives_call and not uses.releases:
        return "it may be used after that"
    if not disposal.calls.is_complete:
        # Any call may then empty the field, so the window opens at the construction and must span the last use.
        flow = program.flow(method_id)
        later = flow.statements_after(flow.statement_of(built.call))
        spanned = [flow.statement_of(built.call), *takewhile(lambda each: each.start <= uses.last_use.start, later)]
        if uses.last_use.end > spanned[-1].end or any(may_run_project(program, each) for each in spanned):
            return "that may be called by code that could not be followed"
    if may_precede_flush(program, method_id, uses.last_use, disposal.calls, uses.releases):
        return "a batch may still have to draw it then"
    return ""


def _may_dispose(program: Program, site: CallSite, owner: TypeId) -> bool:
    call = site.call
    # The call of the overriding method stands for its `super.dispose()`.
    if (
        isinstance(call.receiver, This)
        and call.dispatch is Dispatch.DIRECT
        and _is_dispose_method(program, site.caller)
    ):
        return False
    if call.target is None and not is_in_project(call.owner.name):
        return program.symbols.header(call.owner.name) is None
    return any(is_subtype(program.symbols, each, call.owner.name) for each in family_of(program, owner))


def _is_dispose_method(program: Program, method_id: MethodId) -> bool:
    return program.flow(method_id).body.method.name == LIFE_CYCLE.end
