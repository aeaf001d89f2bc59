"""What stands around one call in its method, as far as it bears on how often the call runs."""

from typing import NamedTuple

from energy_ls.core.queries import query
from energy_ls.flow.conditions import HasElements, Holds, conditions_at
from energy_ls.flow.method_flow import MethodFlow
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Assign, Call, Convert, Element, Expression, FieldAccess, Lambda, Local, Node
from energy_ls.ir.statements import Catch, Declare, ForEach, If, Loop
from energy_ls.program.call_graph import CallSite, calls_by_name, targets
from energy_ls.program.guards.effects import Write, writes_through
from energy_ls.program.guards.formulas import Formula
from energy_ls.program.guards.questions import formula_at
from energy_ls.program.program import Program


class Surroundings(NamedTuple):
    formula: Formula
    writes: tuple[Write, ...]
    is_conditional: bool
    is_in_loop: bool
    is_collected: bool
    """The call's value goes into a collection, an array or a stage."""


def surroundings_of(program: Program, site: CallSite) -> Surroundings | None:
    """None where nothing can be said: in a lambda that is kept for later, in a handler, or after broken text."""
    name = site.call.name
    return _surroundings(program, site.caller, name, calls_by_name(program, site.caller)[name].index(site.call))


@query
def _surroundings(program: Program, method_id: MethodId, name: str, ordinal: int) -> Surroundings | None:
    calls = calls_by_name(program, method_id).get(name, [])
    if ordinal >= len(calls):
        return None
    call, flow = calls[ordinal], program.flow(method_id)
    enclosing = [parent for parent, _ in flow.ancestors(call)]
    if any(
        isinstance(each, Catch) or (isinstance(each, Lambda) and not _runs_at_once(program, flow, each))
        for each in enclosing
    ):
        return None
    conditions = list(conditions_at(flow, call))
    is_conditional = any(
        not isinstance(each, HasElements) and not (isinstance(each, Holds) and each.is_loop) for each in conditions
    )
    if flow.body.broken and (is_conditional or not flow.body.is_intact_before(call.end)):
        return None
    return Surroundings(
        formula_at(program, method_id, call),
        tuple(writes_through(program, method_id, call)),
        is_conditional,
        any(isinstance(each, Loop | ForEach | Lambda) for each in enclosing),
        _is_collected(program, flow, call),
    )


def _runs_at_once(program: Program, flow: MethodFlow, function: Lambda) -> bool:
    call = flow.parents[function]
    if not isinstance(call, Call) or function not in call.arguments:
        return False
    called = targets(program, call)
    if not called:
        return call.name in program.knowledge.immediate_lambdas
    return any(_calls_parameter(program, each, call.arguments.index(function)) for each in called)


def _calls_parameter(program: Program, method_id: MethodId, position: int) -> bool:
    body = program.body(method_id)
    if body is None or position >= len(body.parameters):
        return False
    flow = program.flow(method_id)
    return any(
        isinstance(parent := flow.parents[use], Call)
        and parent.receiver is use
        and not any(isinstance(each, If | Lambda) for each, _ in flow.ancestors(use))
        for use in flow.uses(body.parameters[position])
    )


def _is_collected(program: Program, flow: MethodFlow, value: Node, steps: int = 3) -> bool:
    match parent := flow.parents.get(value):
        case Convert() if steps:
            return _is_collected(program, flow, parent, steps)
        case Assign(target=Element()):
            return True
        case Declare() | Assign(target=Local()) if steps:
            return any(_is_collected(program, flow, use, steps - 1) for use in flow.uses(parent))
        case Assign(target=FieldAccess(field=field)) if steps and value is parent.value:
            later = (each for each in flow.parents if isinstance(each, FieldAccess) and each.start > parent.end)
            return any(_is_collected(program, flow, each, steps - 1) for each in later if each.field.key == field.key)
        case Call() if isinstance(value, Expression) and value in parent.arguments:
            return _keeps_argument(program, parent, parent.arguments.index(value), steps)
    return False


def _keeps_argument(program: Program, call: Call, position: int, steps: int) -> bool:
    called = targets(program, call)
    if not called:
        return call.name in program.knowledge.collections["adding"]
    flows = (program.flow(each) for each in called[:1] if steps and program.body(each))
    return any(
        _is_collected(program, flow, use, steps - 1)
        for flow in flows
        if position < len(flow.body.parameters)
        for use in flow.uses(flow.body.parameters[position])
    )
