"""Puts work that is in terms of a callee's inputs into terms of the caller's."""

from collections.abc import Callable, Iterable
from fractions import Fraction

from energy_ls.cost.algebra.formulas import ZERO, Formula, Symbol, TooComplexError, number, of, positive, total
from energy_ls.cost.algebra.notation import conditions
from energy_ls.cost.algebra.prover import numeric_bound
from energy_ls.cost.algebra.unknowns import SIZE, TEXT_LENGTH, Input
from energy_ls.cost.facts.changes import effects_of
from energy_ls.cost.facts.library import TEXT_COPY, TEXT_SCAN, size_slot, turn_operations
from energy_ls.cost.values.methods import NO_ALIASES
from energy_ls.cost.values.outcomes import Site
from energy_ls.cost.work.amounts import Amount, Tally, is_fixed, recounted
from energy_ls.cost.work.caveats import GapKind
from energy_ls.cost.work.fold import Fold
from energy_ls.ir.declarations import Field
from energy_ls.ir.expressions import Call
from energy_ls.program.call_graph import targets

RECURSION = Symbol("recursion", "recursion")
"""Counts the calls that a method makes of itself, until its recurrence is solved."""
RECURSION.is_natural = True

MAX_COUNTS = 60
A_STRING = "the length of a string"

_COVERED = 10
"""The price of an allocation, or of an operation on strings, is that of about so many elements."""
_SHORT = 64

Translate = Callable[[Site, Formula], Formula]


def bound_at(fold: Fold, call: Call, name: str, amount: Amount, translate: Translate = Site.inside) -> Amount:
    """Work that depends on a value which is not known here is counted as if that value were 1."""
    if is_fixed(amount):
        return amount
    values = fold.values
    is_text = {count: _is_only_text(count, tally) for count, tally in amount.items()}

    def translated(count: Formula) -> Formula:
        if not count.symbols:
            return count
        try:
            here, found = values.at_call(call, count, translate, upper=fold.upper)
            reason = "" if found is not None else values.why_unknown(here, call)
        except TooComplexError:
            found, reason = None if fold.upper else ZERO, "its formula grows too large"
        if found is None and is_text[count]:
            _leave_out_text(fold, call, name)
        elif found is None:
            _give_up(fold, call, name, reason)
        return _as_if_one(count) if found is None else found

    result = recounted(amount, translated)
    if len(result) > MAX_COUNTS and fold.upper:
        kept = {count: tally for count, tally in result.items() if not _is_only_text(count, tally)}
        if len(kept) <= MAX_COUNTS:
            _leave_out_text(fold, call, name)
            result = kept
    if len(result) <= MAX_COUNTS:
        return result
    if fold.upper:
        _give_up(fold, call, name, "it depends on too many inputs")
    return without_symbols(result, upper=fold.upper)


def times_at(fold: Fold, call: Call, name: str, count: Formula) -> Formula:
    """A count from our library facts, in terms of the caller's inputs."""
    times = bound_at(fold, call, name, {positive(count): Tally(1, 1, 1, {})}, Site.written_out)
    return total(each * Fraction(tally.nj).limit_denominator() for each, tally in times.items())


def characters_at(fold: Fold, call: Call, name: str, count: Formula) -> Formula:
    """Those that the call's own price does not cover."""
    return beyond_price(length_at(fold, call, name, count))


def length_at(fold: Fold, call: Call, name: str, count: Formula) -> Formula:
    """As `times_at`, except that a string of unknown length leaves the rest of the method bounded."""
    try:
        found = fold.values.at_call(call, positive(count), Site.written_out, upper=fold.upper)[1]
    except TooComplexError:
        found = None
    if found is None:
        _leave_out_text(fold, call, name)
    return ZERO if found is None else found


def beyond_price(elements: Formula, *, upper: bool = True) -> Formula:
    """Nothing for so few that the operation's own price covers them, and a number for a few more."""
    most = numeric_bound(elements, (), upper=True)
    if most is None or most > _SHORT:
        return elements
    return ZERO if most <= _COVERED else number(most) if upper else elements


def without_symbols(amount: Amount, *, upper: bool) -> Amount:
    """For work that has no bound anyway."""
    return recounted(amount, lambda count: _as_if_one(count) if upper else ZERO if count.symbols else count)


def require_at(
    fold: Fold, call: Call, name: str, needs: Iterable[Formula], translate: Translate = Site.inside, words: str = ""
) -> None:
    """What a callee takes for granted has to follow from what its caller does."""
    for need in sorted(needs, key=repr):
        try:
            site = fold.values.site(call)
            found = fold.values.needs([translate(site, need)], site.state.facts)
        except TooComplexError:
            found = None
        if found is None:
            _give_up(fold, call, name, f"it needs {words or ', '.join(conditions([need]))}, which may not hold here")
        else:
            fold.caveats.needs |= found


def require_distinct(fold: Fold, call: Call, name: str, amount: Amount, notes: frozenset[str]) -> None:
    """A callee takes collections with different names for different objects, which its caller may know better."""
    if NO_ALIASES not in notes:
        return
    sizes = {each for count in amount for each in count.symbols if isinstance(each, Input) and each.step == SIZE}
    # Most calls are cleared by their types, which saves running the caller's body.
    collections = sum(size_slot(fold.program, each.type) == SIZE for each in call.arguments)
    if (collections < 2 and not sizes) or not fold.values.knows(call):
        return
    site = fold.values.site(call)
    if site.has_aliases():
        _give_up(fold, call, name, "it is given the same collection twice")
    elif _resizes_by_another_name(fold, site, sizes):
        _give_up(fold, call, name, "it is given a collection that it also reaches through a field")


def _resizes_by_another_name(fold: Fold, site: Site, sizes: set[Input]) -> bool:
    effects = effects_of(fold.program, site.call, targets(fold.program, site.call))
    resized = {site.value_given(each) for each in effects.resized_arguments(site.call)}
    for size in sorted(sizes):
        if size.parent is None:
            continue
        collection = site.inside(of(size.parent))
        if isinstance(size.parent.step, Field) and collection in resized:
            return True
        is_given, held = isinstance(size.parent.step, int), collection.atom
        if is_given and isinstance(held, Input) and (SIZE, held.holder) in effects.mod_set:
            return True
    return False


def _is_only_text(count: Formula, tally: Tally) -> bool:
    """Whether it is the copying or comparing of strings, and no loop over them."""
    has_text = any(isinstance(each, Input) and each.name.endswith(TEXT_LENGTH) for each in count.symbols)
    return has_text and tally.parts.keys() <= {*turn_operations(TEXT_COPY), *turn_operations(TEXT_SCAN)}


def _leave_out_text(fold: Fold, call: Call, name: str) -> None:
    fold.gap(call, GapKind.UNPRICED, f"{name} works on a string whose length is not known", A_STRING)


def _give_up(fold: Fold, call: Call, name: str, reason: str) -> None:
    where = fold.program.name_of(fold.body.method.id)
    fold.gap(call, GapKind.UNBOUNDED, f"this call of {name} has no bound: {reason}", f"the call of {name} in {where}")


def _as_if_one(count: Formula) -> Formula:
    if RECURSION in count.symbols:
        return of(RECURSION)
    return number(min(max(count.evaluate(lambda _: 1), 0), 1)) if count.symbols else count
