"""Every call that may lead to a given one, through the project's code or by way of a library's callbacks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from energy_ls.core.queries import query
from energy_ls.ir.declarations import Method, MethodId
from energy_ls.ir.expressions import Call, Lambda
from energy_ls.ir.statements import Try
from energy_ls.ir.types import is_in_project
from energy_ls.library.facts import LIBRARY
from energy_ls.library.matching import Methods
from energy_ls.program.call_graph import CallSite, callers, calls_named, search_size
from energy_ls.program.program import Program
from energy_ls.program.unread import may_be_called_unread
from energy_ls.symbols.hierarchy import ancestors, is_fully_known
from energy_ls.symbols.members import functional_method, overridden_by

_MAX_UNITS = 600


class CallsAbove(NamedTuple):
    by_caller: Mapping[MethodId, Sequence[Call]]
    is_complete: bool

    @property
    def sites(self) -> Iterator[CallSite]:
        return (CallSite(caller, call) for caller, calls in self.by_caller.items() for call in calls)

    def made_in(self, method_id: MethodId) -> Sequence[Call]:
        return self.by_caller.get(method_id, ())


def calls_above(program: Program, sites: Iterable[CallSite]) -> CallsAbove:
    """The given calls are among them."""
    found = dict.fromkeys(sites)
    pending, followed = list(found), set[MethodId]()
    budget, is_complete = _MAX_UNITS, True
    for site in pending:
        above, lambdas = list[CallSite](), _lambdas_around(program, site)
        for each in lambdas:
            implemented = functional_method(program.symbols, each.type)
            above += (*(calls_named(program, implemented.name) if implemented else ()), *_other_drivers(program))
        is_complete = is_complete and all(_has_known_callers(program, site.caller, each) for each in lambdas)
        if site.caller not in followed:
            followed.add(site.caller)
            budget -= search_size(program, site.caller)
            is_complete = is_complete and budget >= 0 and not _may_be_called_unseen(program, site.caller)
            above += calls_into(program, site.caller) if budget >= 0 else ()
        pending += (each for each in dict.fromkeys(above) if each not in found)
        found.update(dict.fromkeys(above))
    by_caller: dict[MethodId, list[Call]] = {}
    for caller, call in found:
        by_caller.setdefault(caller, []).append(call)
    return CallsAbove(by_caller, is_complete)


@query
def calls_above_method(program: Program, method_id: MethodId) -> CallsAbove:
    above = calls_above(program, calls_into(program, method_id))
    return above._replace(is_complete=above.is_complete and not _may_be_called_unseen(program, method_id))


@query
def calls_into(program: Program, method_id: MethodId) -> tuple[CallSite, ...]:
    """Its callers, calls of its name that did not resolve, and the library calls that may call it back."""
    method = program.method(method_id)
    if method is None:
        return ()
    is_named = not method.is_initialising and "private" not in method.modifiers
    unresolved = _unresolved_calls(program, method.name) if is_named else ()
    return (*callers(program, method_id), *unresolved, *_drivers_of(program, method))


def may_be_caught(program: Program, site: CallSite) -> bool:
    """Whether the game might go on after this call has thrown."""
    return _is_in_try(program, site) or _may_be_caught_above(program, site.caller)


@query
def _may_be_caught_above(program: Program, method_id: MethodId) -> bool:
    above = calls_above_method(program, method_id)
    return not above.is_complete or any(_is_in_try(program, each) for each in above.sites)


def _is_in_try(program: Program, site: CallSite) -> bool:
    around = program.flow(site.caller).ancestors(site.call)
    return any(isinstance(parent, Try) and parent.catches and child is parent.body for parent, child in around)


def _may_be_called_unseen(program: Program, method_id: MethodId) -> bool:
    method = program.method(method_id)
    if method is None or "private" in method.modifiers:
        return False
    return may_be_called_unread(program, method) or _has_unknown_driver(program, method)


def _has_unknown_driver(program: Program, method: Method) -> bool:
    facts, overridden = LIBRARY.drivers, overridden_by(program.symbols, method)
    owners = {each.owner for each in overridden if not is_in_project(each.owner)}
    if any(f"{each}.{method.name}" in facts.callers for each in owners):
        return False
    if not owners and "@Override" in method.modifiers and not overridden:
        owners = {each for each in ancestors(program.symbols, method.owner) if not program.symbols.header(each)}
    known = (facts.outermost, facts.driven)
    return bool(owners) and not any(types.covers(program.symbols, each) for types in known for each in owners)


@query
def _unresolved_calls(program: Program, name: str) -> tuple[CallSite, ...]:
    return tuple(each for each in calls_named(program, name) if each.call.target is None)


def _drivers_of(program: Program, method: Method) -> Iterator[CallSite]:
    facts = LIBRARY.drivers
    owners = {each.owner for each in overridden_by(program.symbols, method) if not is_in_project(each.owner)}
    known = [name for owner in sorted(owners) for name in facts.callers.get(f"{owner}.{method.name}", ())]
    for name in known:
        yield from _library_calls(program, name)
    is_overriding = bool(owners) or not is_fully_known(program.symbols, method.owner)
    if not known and is_overriding and owners.isdisjoint(facts.outermost):
        yield from _other_drivers(program)


def _lambdas_around(program: Program, site: CallSite) -> list[Lambda]:
    return [each for each, _ in program.flow(site.caller).ancestors(site.call) if isinstance(each, Lambda)]


def _has_known_callers(program: Program, method_id: MethodId, function: Lambda) -> bool:
    taker = program.flow(method_id).parents[function]
    if isinstance(taker, Call) and not taker.is_to_project and taker.name in LIBRARY.frames.immediate_lambdas:
        return True
    return is_in_project(function.type.name) or LIBRARY.drivers.driven.covers(program.symbols, function.type.name)


@query
def _library_calls(program: Program, qualified: str) -> tuple[CallSite, ...]:
    named, method = calls_named(program, qualified.rpartition(".")[2]), Methods([qualified])
    return tuple(each for each in named if method.is_called_by(program.symbols, each.call))


@query
def _other_drivers(program: Program) -> tuple[CallSite, ...]:
    names = LIBRARY.drivers.driving
    return tuple(each for name in names for each in calls_named(program, name) if not each.call.is_to_project)
