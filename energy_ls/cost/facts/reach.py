"""How far the cost of a method is followed into its callees.

In a large game nearly every method can reach nearly every other through virtual calls. A method is *settled* if
its calls soon end, or run round a small cycle: it is then analysed in full, once. Any other is followed for a few
levels only. Both depend on the program alone, never on what was asked before.
"""

from energy_ls.core.queries import lasting_query, query
from energy_ls.ir.declarations import MethodId
from energy_ls.program.call_graph import calls_by_name, targets
from energy_ls.program.program import Program

MAX_TARGETS = 24
UNSETTLED_LEVELS = 2

_MAX_DEPTH = 24
_MAX_TANGLE = 24


def is_settled(program: Program, method_id: MethodId) -> bool:
    return _tangle(program, method_id) is not None


@query
def cycle_of(program: Program, method_id: MethodId) -> frozenset[MethodId]:
    """The method, and those that it is mutually recursive with."""
    tangle = _tangle(program, method_id) or ()
    return frozenset({method_id, *(each for each in tangle if method_id in (_tangle(program, each) or ()))})


@lasting_query
def followed_callees(program: Program, method_id: MethodId) -> tuple[MethodId, ...]:
    """Apart from itself, and from the targets of a call that has too many."""
    calls = (call for same_name in calls_by_name(program, method_id).values() for call in same_name)
    found = (each for call in calls if len(some := targets(program, call)) <= MAX_TARGETS for each in some)
    return tuple(sorted(set(found) - {method_id}))


@lasting_query
def _tangle(program: Program, method_id: MethodId) -> frozenset[MethodId] | None:
    """The methods within reach whose calls go deep, or None if there are many."""
    if _ends_within(program, method_id, _MAX_DEPTH):
        return frozenset()
    found = [method_id]
    for current in found:
        for callee in followed_callees(program, current):
            if callee not in found and not _ends_within(program, callee, _MAX_DEPTH):
                found.append(callee)
                if len(found) > _MAX_TANGLE:
                    return None
    return frozenset(found)


def _ends_within(program: Program, method_id: MethodId, depth: int) -> bool:
    return not followed_callees(program, method_id) or (depth > 0 and _callees_end_within(program, method_id, depth))


@lasting_query
def _callees_end_within(program: Program, method_id: MethodId, depth: int) -> bool:
    return all(_ends_within(program, callee, depth - 1) for callee in followed_callees(program, method_id))
