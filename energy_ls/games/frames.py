"""Which methods can run on every frame."""

from collections import deque
from itertools import pairwise

from energy_ls.analysis.callbacks import is_frame_callback
from energy_ls.core.queries import query
from energy_ls.games.repetition import first_gated, starts_frames
from energy_ls.games.ways_in import ways_in
from energy_ls.ir.declarations import MethodId
from energy_ls.program.call_graph import search_size
from energy_ls.program.program import Program

MAX_UNITS = 600
MAX_CHAINS_TRIED = 12

_Edge = tuple[MethodId, MethodId]


@query
def frame_chain(program: Program, method_id: MethodId) -> tuple[MethodId, ...] | None:
    """The methods from the start of a frame down to this one; None if no such way is found within the limits.

    Judging guards costs far more than finding callers, so only a finished chain goes to `repetition` for that.
    """
    shut: set[_Edge] = set()
    for _ in range(MAX_CHAINS_TRIED):
        chain = _shortest_chain(program, method_id, shut)
        if chain is None:
            return None
        edges = list(pairwise(chain))[::-1]
        ways = [[site for site in ways_in(program, callee) if site.caller == caller] for caller, callee in edges]
        ways[-1:] = [[site for site in sites if starts_frames(program, site)] for sites in ways[-1:]]
        gated = first_gated(program, ways)
        if gated is None:
            return chain
        shut.add(edges[gated])
    return None


def _shortest_chain(program: Program, method_id: MethodId, shut: set[_Edge]) -> tuple[MethodId, ...] | None:
    if is_frame_callback(program, method_id):
        return (method_id,)
    pending = deque[tuple[MethodId, ...]]([(method_id,)])
    seen, budget = {method_id}, MAX_UNITS
    while pending:
        chain = pending.popleft()
        if (size := search_size(program, chain[0])) > budget:
            continue
        budget -= size
        for caller, is_top in _calling_methods(program, chain[0]):
            if caller not in seen and (caller, chain[0]) not in shut:
                if is_top:
                    return caller, *chain
                seen.add(caller)
                pending.append((caller, *chain))
    return None


@query
def _calling_methods(program: Program, method_id: MethodId) -> tuple[tuple[MethodId, bool], ...]:
    """Each with whether it starts frames. Ids, not call sites, so that most edits of a caller change nothing here."""
    found: dict[MethodId, bool] = {}
    for site in ways_in(program, method_id):
        found[site.caller] = found.get(site.caller, False) or starts_frames(program, site)
    return tuple(found.items())
