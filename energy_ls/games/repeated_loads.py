"""The resources that are built again and again, and the call at which each is best reported."""

from collections.abc import Iterator
from typing import NamedTuple

from energy_ls.analysis.definitions import consumers_of, context_of
from energy_ls.core.queries import query
from energy_ls.core.recall import stored_query
from energy_ls.games.repetition import Repetition, repetition_of
from energy_ls.games.resources import Construction, constructions_in, file_loaded_by, resource_built_by
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Call, Expression, New, Node
from energy_ls.ir.statements import Jump, JumpKind
from energy_ls.ir.traversal import walk
from energy_ls.ir.types import is_in_project
from energy_ls.program.call_graph import CallSite, callers
from energy_ls.program.program import Program

_MAX_FACTORY_DEPTH = 3


class RepeatedLoad(NamedTuple):
    """`site` is the construction or, where a shared factory also has one-off callers, the repeated call."""

    construction: Construction
    site: CallSite
    repetition: Repetition
    file: str | None


def repeated_loads_in(program: Program, method_id: MethodId) -> tuple[RepeatedLoad, ...]:
    return _repeated_loads_in(program, method_id) if _has_repeated_loads(program, method_id) else ()


@stored_query
def _has_repeated_loads(program: Program, method_id: MethodId) -> bool:
    """Most searches find nothing, and that much a cache can keep."""
    return bool(_repeated_loads_in(program, method_id))


@query
def _repeated_loads_in(program: Program, method_id: MethodId) -> tuple[RepeatedLoad, ...]:
    built = constructions_in(program, method_id)
    # In `new Texture(new Pixmap(...))` one finding says it all.
    inner = {node for each in built for part in each.call.children() for node in walk(part, into_lambdas=True)}
    return tuple(
        RepeatedLoad(
            each, site, repetition, file_loaded_by(program, each, context_of(repetition.chain[:-1], method_id))
        )
        for each in built
        if each.call not in inner
        for site, repetition in _repeated_sites(program, (CallSite(method_id, each.call),))
    )


def _repeated_sites(program: Program, sites: tuple[CallSite, ...]) -> Iterator[tuple[CallSite, Repetition]]:
    site = sites[-1]
    repetition = repetition_of(program, sites)
    if repetition is None:
        return
    if len(sites) <= _MAX_FACTORY_DEPTH and _is_returned(program, site.caller, site.call):
        uses = [
            list(_repeated_sites(program, (*sites, each)))
            for each in callers(program, site.caller)
            if each not in sites
        ]
        found = [each for use in uses for each in use]
        is_shared = not all(uses) or any(each not in callers(program, site.caller) for each, _ in found)
        if found and is_shared:
            yield from found
            return
    yield site, repetition


def _is_returned(program: Program, method_id: MethodId, value: Call) -> bool:
    """Whether a method is a factory: it returns the resource, perhaps inside a library's wrapper."""

    def wrapped(consumer: Node, _: Expression) -> list[Expression]:
        if isinstance(consumer, New) and not is_in_project(consumer.type.name):
            return [consumer]
        return [consumer] if isinstance(consumer, Call) and resource_built_by(program, consumer) else []

    consumers = consumers_of(program.flow(method_id), value, wrapped)
    return any(isinstance(each, Jump) and each.kind is JumpKind.RETURN for each, _ in consumers)
