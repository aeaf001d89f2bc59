"""A summary as its callers take it over, with what it leaves out put into words."""

from collections.abc import Iterable
from typing import NamedTuple

from energy_ls.core.wording import listed
from energy_ls.cost.algebra.formulas import Formula
from energy_ls.cost.values.methods import NO_ALIASES
from energy_ls.cost.work.amounts import NOTHING, Amount, either, is_fixed
from energy_ls.cost.work.binding import bound_at, require_at, require_distinct
from energy_ls.cost.work.caveats import Gap, GapKind, Summary
from energy_ls.cost.work.fold import Fold
from energy_ls.ir.expressions import Call


class Callee(NamedTuple):
    """Each of `gaps` lacks only the place of the call. `is_plain` if no value at the call makes any difference."""

    name: str
    amount: Amount
    gaps: tuple[tuple[GapKind, str, tuple[str, ...]], ...]
    needs: frozenset[Formula] = frozenset()
    notes: frozenset[str] = frozenset()
    throws: bool = False
    is_plain: bool = False


def charge(fold: Fold, call: Call, callee: Callee) -> Amount:
    """The callee's work at one call. Its caveats go into the fold."""
    gaps = fold.caveats.gaps
    for kind, reason, names in callee.gaps:
        gaps[Gap(call.start, call.end, kind, reason, names)] = None
    fold.may_throw = fold.may_throw or callee.throws
    fold.caveats.notes |= callee.notes
    if callee.is_plain:
        return callee.amount
    require_at(fold, call, callee.name, callee.needs)
    require_distinct(fold, call, callee.name, callee.amount, callee.notes)
    return bound_at(fold, call, callee.name, callee.amount)


def as_callee(name: str, summary: Summary) -> Callee:
    gaps = []
    if summary.unpriced:
        gaps.append((GapKind.UNPRICED, f"{name} leaves out {listed(summary.unpriced)}", summary.unpriced))
    if summary.unbounded:
        reason = f"{name} has no bound because of {listed(summary.unbounded, 1)}"
        gaps.append((GapKind.UNBOUNDED, reason, summary.unbounded))
    if summary.endless:
        gaps.append((GapKind.ENDLESS, f"{name} may never return", summary.endless))
    return Callee(name, summary.amount, tuple(gaps), summary.needs, summary.notes, summary.throws)


def too_deep(name: str) -> Callee:
    reason = f"the calls below {name} go too deep to follow"
    return Callee(name, NOTHING, ((GapKind.UNBOUNDED, reason, (f"the calls below {name}",)),))


def merged(callees: Iterable[Callee], *, upper: bool, may_alias: bool) -> tuple[Callee, ...]:
    """With one callee for each run of plain ones. `may_alias` if the call can give one collection twice."""
    result: list[Callee] = []
    for callee in callees:
        if callee.needs or not is_fixed(callee.amount) or (may_alias and NO_ALIASES in callee.notes):
            result.append(callee)
        elif result and (last := result[-1]).is_plain:
            result[-1] = last._replace(
                amount=either(last.amount, callee.amount, upper=upper),
                gaps=last.gaps + callee.gaps,
                notes=last.notes | callee.notes,
                throws=last.throws or callee.throws,
            )
        else:
            result.append(callee._replace(is_plain=True))
    return tuple(result)
