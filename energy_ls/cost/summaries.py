"""The work of whole methods, and of calls to them."""

from energy_ls.core.queries import query
from energy_ls.cost.amounts import NOTHING, Amount, any_of
from energy_ls.cost.caveats import Caveats, GapKind, Summary, listed
from energy_ls.cost.fold import Exits, Fold, View
from energy_ls.cost.formulas import Formula
from energy_ls.cost.library_work import library_work
from energy_ls.cost.loop_work import loop_work
from energy_ls.cost.reach import MAX_TARGETS, UNSETTLED_LEVELS, cycle_of, is_settled
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Call
from energy_ls.ir.statements import Body, ForEach, JumpKind, Loop
from energy_ls.ir.types import is_in_project
from energy_ls.program.call_graph import targets
from energy_ls.program.program import Program


def new_fold(program: Program, body: Body, view: View, assuming: tuple[Formula, ...] = ()) -> Fold:
    return Fold(program, body, view, _Pricing(), assuming)


@query
def method_work(program: Program, method_id: MethodId, view: View) -> tuple[Amount, Caveats, bool] | None:
    """The work of one call, what goes with it, and whether the method throws."""
    body = program.body(method_id)
    if body is None:
        return None
    fold = new_fold(program, body, view)
    exits = fold.whole()
    return fold.any_end(exits), fold.caveats, (JumpKind.THROW, None) in exits


@query
def summary(program: Program, method_id: MethodId, view: View) -> Summary:
    work = method_work(program, method_id, view)
    if work is None:
        return Summary(NOTHING, unpriced=(program.name_of(method_id),))
    amount, caveats, throws = work
    names = map(caveats.names, (GapKind.UNPRICED, GapKind.UNBOUNDED, GapKind.ENDLESS))
    unpriced, unbounded, endless = names
    return Summary(amount, unpriced, unbounded, endless, frozenset(caveats.needs), frozenset(caveats.notes), throws)


class _Pricing:
    def loop(self, fold: Fold, loop: Loop | ForEach, labels: tuple[str, ...]) -> Exits:
        return loop_work(fold, loop, labels)

    def call(self, fold: Fold, call: Call) -> Amount:
        """A virtual call takes the range over its targets."""
        found = targets(fold.program, call)
        if len(found) > MAX_TARGETS:
            reason = f"{call.name} can be any of {len(found)} methods, which is too many to follow"
            fold.gap(call, GapKind.UNBOUNDED, reason, f"a call of {call.name} with {len(found)} targets")
            return NOTHING
        ways = [self._callee(fold, call, target) for target in found]
        if not found or (call.target and not is_in_project(call.target.owner)):
            ways.append(library_work(fold, call))
        return any_of(ways, upper=fold.upper)

    def _callee(self, fold: Fold, call: Call, target: MethodId) -> Amount:
        program, view = fold.program, fold.view
        name = program.name_of(target)
        if target in cycle_of(program, fold.body.method.id):
            fold.gap(call, GapKind.UNBOUNDED, f"the recursion of {name} has no bound", f"the recursion of {name}")
            return NOTHING
        levels = UNSETTLED_LEVELS if is_settled(program, target) else view.levels - 1
        if levels < 0:
            reason = f"the calls below {name} go too deep to follow"
            fold.gap(call, GapKind.UNBOUNDED, reason, f"the calls below {name}")
            return NOTHING
        callee = summary(program, target, view._replace(levels=levels))
        if callee.unpriced:
            fold.gap(call, GapKind.UNPRICED, f"{name} leaves out {listed(callee.unpriced)}", *callee.unpriced)
        if callee.unbounded:
            reason = f"{name} has no bound because of {listed(callee.unbounded, 1)}"
            fold.gap(call, GapKind.UNBOUNDED, reason, *callee.unbounded)
        if callee.endless:
            fold.gap(call, GapKind.ENDLESS, f"{name} may never return", *callee.endless)
        fold.may_throw = fold.may_throw or callee.throws
        return callee.amount
