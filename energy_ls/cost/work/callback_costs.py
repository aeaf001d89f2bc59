"""A callback's cost as a symbol, so that generic code has a bound whatever it is given to call."""

from collections.abc import Sequence

from energy_ls.cost.algebra.formulas import Rate, of
from energy_ls.cost.facts.implied_calls import ImpliedCall
from energy_ls.cost.work.amounts import Amount, Tally, is_fixed, repeated
from energy_ls.cost.work.callees import Callee
from energy_ls.cost.work.caveats import GapKind
from energy_ls.cost.work.fold import Fold
from energy_ls.ir.expressions import Call
from energy_ls.ir.types import simple_name
from energy_ls.library.facts import LIBRARY


def is_callback(fold: Fold, call: Call) -> bool:
    """Whether generic code makes it, on an object of which it knows only one of the library's interfaces."""
    target, generic = call.target, LIBRARY.callbacks.types.generic
    is_written = fold.upper and not isinstance(call, ImpliedCall)
    return is_written and target is not None and target.is_abstract and call.owner.name == target.owner in generic


def varies(callees: Sequence[Callee]) -> bool:
    """Whether any depends on the objects that it meets. Such a cost would take the bound from all that pass them on."""
    kinds = {kind for each in callees for kind, _, _ in each.gaps}
    is_varying = GapKind.UNBOUNDED in kinds or any(each.needs or not is_fixed(each.amount) for each in callees)
    return is_varying and GapKind.ENDLESS not in kinds


def callback_work(fold: Fold, call: Call) -> Amount:
    name = f"{simple_name(call.owner.name)}.{call.name}"
    fold.caveats.notes.add(f"the cost of one call, in nJ, is at most the symbol {name}")
    fold.may_throw = True
    return repeated(fold.spend(Tally(1, 1, 1, {})), of(Rate(name)))
