"""What stands around one call in its method, as far as it bears on how often the call runs."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from energy_ls.analysis.certain_writes import Write
from energy_ls.analysis.definitions import consumers_of
from energy_ls.core.queries import query
from energy_ls.flow.conditions import HasElements, Holds, conditions_at
from energy_ls.flow.method_flow import MethodFlow
from energy_ls.games.game_loops import is_game_loop
from energy_ls.games.guards.formulas import Formula
from energy_ls.games.guards.questions import formula_at
from energy_ls.games.guards.writes import writes_through
from energy_ls.games.screens import is_drawing
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Assign, Call, Convert, Element, Expression, FieldAccess, Lambda, New, Node
from energy_ls.ir.statements import Catch, Declare, ForEach, If, Loop
from energy_ls.ir.types import is_in_project
from energy_ls.library.facts import LIBRARY
from energy_ls.program.call_graph import CallSite, calls_by_name, targets
from energy_ls.program.program import Program

_MAX_CALLS_TO_COLLECTION = 3


class Surroundings(NamedTuple):
    formula: Formula
    writes: tuple[Write, ...]
    is_conditional: bool
    is_in_loop: bool
    is_collected: bool
    """The call's value goes into a collection, an array or a stage."""
    is_in_game_loop: bool
    is_temporary: bool
    """The call's value is drawn at once and dropped, or each run of the method puts another in its field."""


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
    loops = [each for each in enclosing if isinstance(each, Loop | ForEach | Lambda)]
    inner_loops = [each for each in loops if not is_game_loop(program, each)]
    return Surroundings(
        formula_at(program, method_id, call),
        tuple(writes_through(program, method_id, call)),
        is_conditional,
        bool(inner_loops),
        _is_collected(program, flow, call),
        len(inner_loops) < len(loops),
        _is_temporary(flow, call) or (not is_conditional and _goes_into_field(flow, call)),
    )


def entity_given(program: Program, site: CallSite) -> CallSite | None:
    """The creation that a call is an argument of, as in `new Bullet(new Sprite(new Texture(...)))`."""
    for parent, _ in program.flow(site.caller).ancestors(site.call):
        if not isinstance(parent, New | Convert):
            break
        if isinstance(parent, New) and is_in_project(parent.type.name):
            return CallSite(site.caller, parent)
    return None


def _is_temporary(flow: MethodFlow, value: Call) -> bool:
    if not isinstance(value, New):
        return False
    holder = flow.parents[value]
    uses: Sequence[Expression] = flow.uses(holder) if isinstance(holder, Declare) else [value]
    calls = [call for each in uses if isinstance(call := flow.parents[each], Call) and call.receiver is each]
    return len(calls) == len(uses) and any(map(is_drawing, calls))


def _goes_into_field(flow: MethodFlow, value: Call) -> bool:
    is_initialising = flow.body.method.is_initialising
    return (
        not is_initialising
        and isinstance(parent := flow.parents[value], Assign)
        and isinstance(parent.target, FieldAccess)
    )


def _runs_at_once(program: Program, flow: MethodFlow, function: Lambda) -> bool:
    call = flow.parents[function]
    if not isinstance(call, Call) or function not in call.arguments:
        return False
    called = targets(program, call)
    if not called:
        return call.name in LIBRARY.frames.immediate_lambdas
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


def _is_collected(program: Program, flow: MethodFlow, value: Expression, depth: int = _MAX_CALLS_TO_COLLECTION) -> bool:
    def read_back(consumer: Node, operand: Expression) -> Iterable[Expression]:
        match consumer:
            case Assign(target=FieldAccess(field=field)) if operand is consumer.value:
                return (each for each in flow.accesses[field.key] if each.start > consumer.end)
        return ()

    return any(
        _keeps_argument(program, consumer, consumer.arguments.index(operand), depth)
        if isinstance(consumer, Call) and operand in consumer.arguments
        else isinstance(consumer, Assign) and isinstance(consumer.target, Element)
        for consumer, operand in consumers_of(flow, value, read_back)
    )


def _keeps_argument(program: Program, call: Call, position: int, depth: int) -> bool:
    called = targets(program, call, 1)
    if not called:
        return call.name in LIBRARY.frames.collections.adding
    flows = (program.flow(each) for each in called[:1] if depth and program.body(each))
    return any(
        _is_collected(program, flow, use, depth - 1)
        for flow in flows
        if position < len(flow.body.parameters)
        for use in flow.uses(flow.body.parameters[position])
    )
