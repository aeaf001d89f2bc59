"""The calls of a method, without those that belong to a change of screen."""

from energy_ls.analysis.callbacks import is_event_callback, is_frame_callback
from energy_ls.core.queries import query
from energy_ls.games.screens import ScreenKind, is_switched_to, role_method_names, screen_kind
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import New
from energy_ls.program.call_graph import CallSite, callers
from energy_ls.program.program import Program
from energy_ls.symbols.hierarchy import is_subtype
from energy_ls.symbols.members import overridden_by


@query
def ways_in(program: Program, method_id: MethodId) -> tuple[CallSite, ...]:
    method = program.method(method_id)
    if method is None or (method.is_initialising and is_switched_to(program, method.owner)):
        return ()
    return tuple(site for site in callers(program, method_id) if not _is_screen_change(program, site, method_id))


def is_dead_end(program: Program, method_id: MethodId) -> bool:
    """A screen's set-up is long and leads nowhere, so its guards are not worth judging."""
    method = program.method(method_id)
    if method is None or is_frame_callback(program, method_id) or is_event_callback(program, method_id):
        return False
    return screen_kind(program, method.owner) is not None and not ways_in(program, method_id)


def _is_screen_change(program: Program, site: CallSite, callee: MethodId) -> bool:
    """Building a screen, or a manager's call of a screen's `show`, `load` or the like."""
    method, caller = program.method(callee), program.method(site.caller)
    if method is None or caller is None or (kind := screen_kind(program, method.owner)) is None:
        return isinstance(site.call, New) and is_switched_to(program, site.call.type.name)
    is_own_call = is_subtype(program.symbols, caller.owner, site.call.owner.name) and caller.name != method.name
    if is_own_call or kind is ScreenKind.APPLICATION:
        return False
    is_lifecycle = bool(overridden_by(program.symbols, method))
    return is_lifecycle and method.name not in role_method_names(program, method.owner)
