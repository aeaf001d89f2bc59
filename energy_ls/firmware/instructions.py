"""The instructions of code that only computes, from its cost bounds."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from energy_ls.core.platforms import Platform
from energy_ls.core.queries import query
from energy_ls.core.wording import listed
from energy_ls.cost.estimates import loops_in, method_cost, node_cost
from energy_ls.cost.work.bounds import Bound, Inputs
from energy_ls.cost.work.caveats import Caveats, GapKind
from energy_ls.cost.work.fold import View
from energy_ls.cost.work.prices import TRUSTED
from energy_ls.cost.work.summaries import new_fold
from energy_ls.firmware.state import Frame
from energy_ls.firmware.work import MAYBE, Count, Omission, Outside, Total, Work
from energy_ls.ir.c_operations import UNPRICED, evaluated_children, operations_of
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Binary, Call, Convert, Element, FieldAccess, Literal, Local, Node, Unary
from energy_ls.ir.statements import Loop
from energy_ls.ir.traversal import find_all
from energy_ls.models.xcore import Tile
from energy_ls.program.program import Program

_COUNTED_APART = ("wait.", "traffic.", "runtime.interface", "runtime.par")
_PLAIN = (Local, Literal, FieldAccess, Element, Unary, Binary, Convert)

_Arguments = tuple[tuple[str, float], ...]


class Step(NamedTuple):
    """What an expression does itself, and the operands that are evaluated for it.

    A plain one has no effect and no branch, and its `work` includes that of its operands. `size` counts those too.
    """

    work: Sequence[tuple[Hashable, Count]]
    operands: Sequence[Node]
    is_plain: bool = False
    size: int = 1


def add_operations(work: Work, tile: Tile, operations: Iterable[str]) -> None:
    total = 0.0
    for operation in operations:
        turns = tile.turns(operation)
        if turns is None and not operation.startswith(_COUNTED_APART):
            work.add(Omission(UNPRICED.get(operation, operation)))
        total += turns or 0
    if total:
        work.add(Total.INSTRUCTIONS, Count.of(total))


@query
def own_steps(program: Program, method_id: MethodId) -> Callable[[Node], Step]:
    """For the expressions of one function, which many calls and programs come to."""
    program.body(method_id)  # An edit makes the nodes anew.
    tile = Tile(program.model(Platform.XCORE).parameters)

    @cache
    def step(node: Node) -> Step:
        work = Work()
        add_operations(work, tile, operations_of(node))
        operands = evaluated_children(node)
        is_branch = isinstance(node, Binary) and node.operator in ("&&", "||")
        if not isinstance(node, _PLAIN) or is_branch or not all(step(each).is_plain for each in operands):
            return Step(tuple(work.items()), operands)
        for key, count in (pair for each in operands for pair in step(each).work):
            work.add(key, count)
        return Step(tuple(work.items()), (), True, 1 + sum(step(each).size for each in operands))

    return step


def bounded_work(program: Program, frame: Frame, loop: Loop) -> Work | None:
    """None unless it has a bound that the frame's arguments fix."""
    method_id = frame.body.method.id
    return _loop_work(program, method_id, loops_in(program, method_id).index(loop), tuple(frame.inputs.items()))


def function_work(program: Program, method_id: MethodId, inputs: Inputs) -> Work:
    estimate = method_cost(program, method_id)
    return _work(program, estimate.lower, estimate.upper, estimate.caveats, inputs) if estimate else Work()


def external_work(program: Program, frame: Frame, call: Call) -> Work:
    """Of a callee with no source in C or XC."""
    method_id = frame.body.method.id
    work, waits = _call_work(program, method_id, _calls(program, method_id).index(call), tuple(frame.inputs.items()))
    work = Work(work)
    if waits:
        work.add(Outside(frame.site(call), f"{call.name} to return"), MAYBE)
    return work


@query
def _loop_work(program: Program, method_id: MethodId, at: int, arguments: _Arguments) -> Work | None:
    estimate, inputs = node_cost(program, method_id, loops_in(program, method_id)[at]), dict(arguments)
    if estimate.status != "bounded" or estimate.upper.at(inputs) is None or estimate.unmet(inputs):
        return None
    return _work(program, estimate.lower, estimate.upper, estimate.caveats, inputs)


@query
def _call_work(program: Program, method_id: MethodId, at: int, arguments: _Arguments) -> tuple[Work, bool]:
    """And whether it may wait."""
    body, call = program.known_body(method_id), _calls(program, method_id)[at]
    lower, upper = (new_fold(program, body, View(upper=side)) for side in (False, True))
    bounds = Bound(lower.callee_work(call), is_upper=False), Bound(upper.callee_work(call), is_upper=True)
    waits = any(name.startswith("wait.") for name in upper.caveats.names(GapKind.UNPRICED))
    return _work(program, *bounds, upper.caveats, dict(arguments)), waits


@query
def _calls(program: Program, method_id: MethodId) -> list[Call]:
    return find_all(program.known_body(method_id).root, Call)


def _work(program: Program, lower: Bound, upper: Bound, caveats: Caveats, inputs: Inputs) -> Work:
    tile, work = Tile(program.model(Platform.XCORE).parameters), Work()
    open_inputs = [name for name in upper.symbols if name not in inputs]
    most = upper.operations({**dict.fromkeys(open_inputs, 1), **inputs}) or {}
    least, greatest = _instructions(tile, lower.operations(inputs) or {}), _instructions(tile, most)
    work.add(Total.INSTRUCTIONS, Count(min(least, greatest), greatest, greatest))
    omitted = [name for kind in GapKind for name in caveats.names(kind) if not name.startswith(_COUNTED_APART)]
    omitted += [f"work that depends on {listed(open_inputs)}"] * bool(open_inputs)
    omitted += ["the time of a function with a trusted cost"] * (TRUSTED in most)
    for name in omitted:
        work.add(Omission(UNPRICED.get(name, name)))
    return work


def _instructions(tile: Tile, operations: Mapping[str, float]) -> float:
    return sum(times * (tile.turns(name) or 0) for name, times in operations.items())
