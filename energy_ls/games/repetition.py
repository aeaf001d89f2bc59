"""Whether one call runs on every frame, or again and again in play.

The search goes backward, from a call to the callbacks that reach it, so that it reads only the code on the way.
"""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from energy_ls.analysis.callbacks import is_event_callback, is_frame_callback, is_input_callback
from energy_ls.analysis.certain_writes import Write
from energy_ls.analysis.slots import Sentinel
from energy_ls.games.game_loops import has_game_loops
from energy_ls.games.guards.formulas import AllOf, Formula, Gate
from energy_ls.games.guards.questions import with_arguments
from energy_ls.games.guards.verdicts import verdict
from energy_ls.games.surroundings import Surroundings, entity_given, surroundings_of
from energy_ls.games.ways_in import is_dead_end, ways_in
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import New
from energy_ls.program.call_graph import CallSite, search_size
from energy_ls.program.program import Program
from energy_ls.symbols.hierarchy import is_subtype

MAX_UNITS = 3000
"""How many members one search may read while it follows what could run on every frame."""
MAX_UNITS_IN_PLAY = 300
"""The same behind a constructor or a gate, where the ways to a call fan out through a game's whole interface."""

_UNITS_PER_CALL = 5
"""Judging the guards of one call reads about this many members."""

_LEVELS_ANSWERED_ABOVE = 3
_AFTER_EVERYTHING = 1 << 60


class Repetition(NamedTuple):
    """`chain` runs from the callback down to the call itself. `spawn` is the entity's creation, if there is one."""

    chain: tuple[CallSite, ...]
    is_every_frame: bool
    spawn: CallSite | None
    is_collected: bool
    is_in_loop: bool
    is_gated: bool
    """A guard that comes and goes stands in its way, and not only one that may hold for many frames."""


def repetition_of(program: Program, sites: Sequence[CallSite]) -> Repetition | None:
    """How a call repeats, if it does. Further `sites` fix the callers that it is reached through, innermost first."""
    trail: _Trail | None = _Trail()
    for site in sites:
        trail = _extended(program, trail, site) if trail else None
    return _search(program, trail) if trail else None


def first_gated(program: Program, ways: Sequence[Sequence[CallSite]]) -> int | None:
    """The first link that keeps a chain of methods from running every frame. A link is the calls of one in the next."""
    trail = _Trail()
    for position, sites in enumerate(ways):
        longer = (_extended(program, trail, site) for site in sites)
        if (found := next((each for each in longer if each and each.is_every_frame), None)) is None:
            return position
        trail = found
    return None


def starts_frames(program: Program, site: CallSite) -> bool:
    """Whether a call stands in a frame callback, or in a game's own frame loop."""
    if is_frame_callback(program, site.caller):
        return True
    return has_game_loops(program) and bool((around := surroundings_of(program, site)) and around.is_in_game_loop)


@dataclass(frozen=True, slots=True)
class _Trail:
    """The calls from the one in question up to some caller, and what stands in their way."""

    sites: tuple[CallSite, ...] = ()
    gate: Gate = Gate.OPEN
    writes: tuple[Write, ...] = ()
    unanswered: tuple[Formula, ...] = ()
    """The conditions of the last few methods, which a write further up may yet make false."""
    asks_caller: Formula = Gate.OPEN
    spawn: CallSite | None = None
    is_spawn_conditional: bool = False
    is_collected: bool = False
    is_in_loop: bool = False
    is_in_game_loop: bool = False
    is_spawn_kept: bool = False
    """The entity outlives the frame, or may."""

    @property
    def is_every_frame(self) -> bool:
        return not self.gate and not (self.is_spawn_conditional and (self.is_spawn_kept or self.is_collected))

    @property
    def is_in_constructor(self) -> bool:
        return self.spawn in self.sites

    @property
    def repeats_in_play(self) -> bool:
        if Gate.TRANSIENT in self.gate and self.spawn:
            return self.is_collected and (self.is_in_loop or Gate.OCCASIONAL in self.gate)
        return not self.gate or Gate.OCCASIONAL in self.gate or (Gate.REARMED in self.gate and self.is_collected)


def _search(program: Program, start: _Trail) -> Repetition | None:
    pending, seen = deque[tuple[_Trail, CallSite]](), set[tuple[object, ...]]()
    in_play: _Trail | None = None
    budgets = {True: MAX_UNITS, False: MAX_UNITS_IN_PLAY}
    for trail in chain([start], _judged(program, pending, budgets)):
        method_id = trail.sites[-1].caller
        spawning = (trail.spawn is None, trail.is_spawn_conditional, trail.is_spawn_kept, trail.is_collected)
        kind = (method_id, trail.gate, trail.is_in_game_loop, spawning)
        if kind in seen or (in_play and not trail.is_every_frame):
            continue
        seen.add(kind)
        if trail.is_in_game_loop or is_frame_callback(program, method_id):
            if trail.is_every_frame:
                return _repetition(trail)
        elif is_event_callback(program, method_id):
            # What a button builds and keeps in no collection is a dialog or a choice, not a spawn.
            if trail.is_in_constructor and not trail.is_collected and not is_input_callback(program, method_id):
                continue
            trail = replace(trail, gate=trail.gate | Gate.OCCASIONAL)
        else:
            is_direct = trail.is_every_frame and not trail.is_in_constructor
            if (size := _expansion_size(program, method_id, budgets[is_direct])) <= budgets[is_direct]:
                budgets[is_direct] -= size
                pending += ((trail, site) for site in ways_in(program, method_id) if site not in trail.sites)
            continue
        if trail.repeats_in_play:
            in_play = in_play or trail
    return _repetition(in_play) if in_play else None


def _expansion_size(program: Program, method_id: MethodId, budget: int) -> int:
    size = search_size(program, method_id)
    return size + _UNITS_PER_CALL * len(ways_in(program, method_id)) if size <= budget else size


def _repetition(trail: _Trail) -> Repetition:
    return Repetition(
        trail.sites[::-1], trail.is_every_frame, trail.spawn, trail.is_collected, trail.is_in_loop, bool(trail.gate)
    )


def _judged(program: Program, pending: deque[tuple[_Trail, CallSite]], budgets: Mapping[bool, int]) -> Iterator[_Trail]:
    """Judging guards is the dear part, so a call waits for its turn, and is dropped if the budget ends there."""
    while pending:
        trail, site = pending.popleft()
        is_indirect = bool(trail.gate) or trail.is_in_constructor
        if is_indirect and not _may_be_top(program, site.caller) and search_size(program, site.caller) > budgets[False]:
            continue
        if not is_dead_end(program, site.caller) and (longer := _extended(program, trail, site)):
            yield longer


def _may_be_top(program: Program, method_id: MethodId) -> bool:
    return is_frame_callback(program, method_id) or is_event_callback(program, method_id) or has_game_loops(program)


def _extended(program: Program, trail: _Trail, site: CallSite) -> _Trail | None:
    """None if the call runs at most once."""
    around = surroundings_of(program, site)
    if around is None:
        return None
    own = AllOf((around.formula, with_arguments(program, trail.asks_caller, *site)))
    writes = (*around.writes, *trail.writes)
    gate = trail.gate | _gate(program, trail, site, around, own)
    if Gate.ONCE in gate or Sentinel.SCREEN in map(attrgetter("slot"), around.writes):
        return None
    is_creation = isinstance(site.call, New) and bool(trail.sites)
    spawn = site if is_creation and not trail.is_collected else trail.spawn
    is_collected = spawn is not None and around.is_collected and _hands_on(program, trail, site)
    if not trail.sites and (spawn := entity_given(program, site)):
        is_collected = bool((entity := surroundings_of(program, spawn)) and entity.is_collected)
    return _Trail(
        (*trail.sites, site),
        gate,
        _after_everything(writes),
        (*trail.unanswered[-_LEVELS_ANSWERED_ABOVE + 1 :], own),
        own,
        spawn,
        trail.is_spawn_conditional or (spawn is not None and around.is_conditional),
        trail.is_collected or is_collected,
        trail.is_in_loop or around.is_in_loop,
        around.is_in_game_loop,
        not around.is_temporary if is_creation else trail.is_spawn_kept,
    )


def _gate(program: Program, trail: _Trail, site: CallSite, around: Surroundings, own: Formula) -> Gate:
    method = program.method(site.caller)
    in_constructor = method is not None and method.is_initialising
    gate = verdict(program, own, (*around.writes, *trail.writes), in_constructor=in_constructor)
    later = (each for each in around.writes if each.at > site.call.end and each.slot is not Sentinel.MEMBERSHIP)
    afterwards = [each._replace(at=_AFTER_EVERYTHING) for each in later] if trail.unanswered else []
    return (
        gate | verdict(program, AllOf(trail.unanswered), afterwards, in_constructor=trail.is_in_constructor)
        if afterwards
        else gate
    )


def _after_everything(writes: Sequence[Write]) -> tuple[Write, ...]:
    return tuple(Write(_AFTER_EVERYTHING, *rest) for rest in dict.fromkeys(each[1:] for each in writes))


def _hands_on(program: Program, trail: _Trail, site: CallSite) -> bool:
    """Whether the call's value is the new entity: its creation, or a factory that returns it."""
    return isinstance(site.call, New) or (
        trail.spawn is not None and is_subtype(program.symbols, trail.spawn.call.type.name, site.call.type.name)
    )
