"""What a piece of code may do, with the methods that it calls. `certain_writes` has what it must."""

from typing import NamedTuple

from energy_ls.core.queries import query
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Assign, Call, Element, FieldAccess, Local, Node, Opaque, Variable
from energy_ls.ir.traversal import walk
from energy_ls.program.call_graph import targets
from energy_ls.program.fields import FieldKey
from energy_ls.program.program import Program
from energy_ls.program.unread import may_run_unread


class MayEffects(NamedTuple):
    """`variables` and `fields` are those that it assigns."""

    variables: frozenset[Variable] = frozenset()
    fields: frozenset[FieldKey] = frozenset()
    writes_elements: bool = False
    library_calls: frozenset[Call] = frozenset()
    """Those that reach none of the project's methods."""
    is_cut_short: bool = False
    """It calls the project's methods beyond the depth that was asked for, or has text that did not resolve."""
    runs_unread: bool = False

    @property
    def is_complete(self) -> bool:
        return not (self.is_cut_short or self.runs_unread)

    def __or__(self, other: "MayEffects") -> "MayEffects":
        return MayEffects(*(mine | theirs for mine, theirs in zip(self, other, strict=True)))  # type: ignore[operator]


def may_effects(program: Program, code: Node, depth: int = 0) -> MayEffects:
    """Lambdas count as if they ran, and calls are followed `depth` levels down."""
    nodes = list(walk(code, into_lambdas=True))
    assigned = [each.target for each in nodes if isinstance(each, Assign)]
    called = {each: targets(program, each, None if depth else 1) for each in nodes if isinstance(each, Call)}
    effects = MayEffects(
        frozenset(each.variable for each in assigned if isinstance(each, Local)),
        frozenset(each.field.key for each in assigned if isinstance(each, FieldAccess)),
        any(isinstance(each, Element) for each in assigned),
        frozenset(call for call, methods in called.items() if not methods),
        (not depth and any(called.values())) or any(isinstance(each, Opaque) for each in nodes),
        any(may_run_unread(program, call) for call in called),
    )
    for method_id in sorted({each for methods in called.values() for each in methods}) if depth else ():
        effects |= _effects_of_method(program, method_id, depth - 1)
    return effects


@query
def _effects_of_method(program: Program, method_id: MethodId, depth: int) -> MayEffects:
    body = program.body(method_id)
    return may_effects(program, body.root, depth)._replace(variables=frozenset()) if body else MayEffects()
