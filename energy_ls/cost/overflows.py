"""Values that the bounds take to be exact, and that some inputs could push past the end of their type."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from energy_ls.core.graphs import reachable
from energy_ls.core.queries import query
from energy_ls.cost.algebra.conditions import Condition
from energy_ls.cost.algebra.formulas import ZERO, Formula, Symbol, TooComplexError
from energy_ls.cost.algebra.notation import plain
from energy_ls.cost.algebra.prover import Facts, bound
from energy_ls.cost.algebra.solver import all_of, not_negative, some_of
from energy_ls.cost.algebra.unknowns import Unknown, closed_form, is_input
from energy_ls.cost.facts.fixed_fields import with_fixed_fields
from energy_ls.cost.facts.reach import component_of, followed_targets, levels_followed, methods_within_reach
from energy_ls.cost.values.methods import values_of
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Call
from energy_ls.ir.traversal import find_all
from energy_ls.program.program import Program

_MAX_OVERFLOWS = 400
_LONGEST_QUOTE = 60
_ANY = "one of its many values"


class Overflow(NamedTuple):
    """Wherever none of `facts` is negative, `least` must not be below `low`, nor `most` above `high`.

    They bound one value, which `name` stands for in the source. Without one of them, nothing rules the overflow out.
    """

    least: Formula | None
    most: Formula | None
    low: int
    high: int
    facts: Facts = ()
    name: str = _ANY

    @property
    def happens(self) -> Condition:
        reached = map(not_negative, self.facts)
        if self.least is None or self.most is None:
            return all_of(reached)
        outside = not_negative(self.most - self.high - 1), not_negative(-self.least + self.low - 1)
        return all_of((*reached, some_of(outside)))

    @property
    def formulas(self) -> list[Formula]:
        return [*(each for each in (self.least, self.most) if each is not None), *self.facts]

    @property
    def symbols(self) -> set[Symbol]:
        """The inputs that the value is made of."""
        return {symbol for each in (self.least, self.most) if each is not None for symbol in each.symbols}

    @property
    def has_limits(self) -> bool:
        return self.least is not None and self.most is not None

    @property
    def assumption(self) -> str:
        is_exact = self.most is not None and self.least == self.most and self.most.symbols
        return f"{plain(self.most) if is_exact and self.most is not None else self.name} does not overflow"

    def rewritten(self, rewrite: Callable[[Formula], Formula]) -> "Overflow":
        least, most = (None if each is None else rewrite(each) for each in (self.least, self.most))
        return self._replace(least=least, most=most, facts=tuple(map(rewrite, self.facts)))


def overflows(program: Program, method_id: MethodId, rewrite: Callable[[Formula], Formula]) -> Iterator[Overflow]:
    """In a method and the callees that its bounds follow, in terms of its inputs."""
    for each in _overflows(program, method_id, levels_followed(program, method_id)):
        if each.low < 0 or each.least is None or not each.least.is_natural:
            yield each.rewritten(rewrite)


@query
def _overflows(program: Program, method_id: MethodId, levels: int) -> tuple[Overflow, ...]:
    body = program.body(method_id)
    if body is None:
        return ()
    values, found = values_of(program, method_id), list[Overflow | None]()
    for value, held, facts, node in values.operands:
        name = f"`{program.text_of(method_id, node)[:_LONGEST_QUOTE]}`" if node else "a counter"
        name += f" in {program.name_of(method_id)}"
        found.append(_in_inputs(program, Overflow(value, value, *held, facts, name)))
    for call in filter(values.knows, find_all(body.root, Call, into_lambdas=True)) if levels else ():
        site = values.site(call)
        for target in followed_targets(program, call):
            is_recursive = target in component_of(program, method_id)
            below = min(levels, len(component_of(program, method_id))) if is_recursive else levels
            for each in _overflows(program, target, below - 1):
                try:
                    here = each.rewritten(site.inside)
                    found.append(_in_inputs(program, here._replace(facts=(*site.state.facts, *here.facts))))
                except TooComplexError:
                    found.append(each._replace(least=None, most=None, facts=()))
    distinct = tuple(dict.fromkeys(filter(None, found)))
    if len(distinct) > _MAX_OVERFLOWS:
        distinct = tuple(dict.fromkeys(each._replace(facts=(), name=_ANY) for each in distinct))
    return distinct if len(distinct) <= _MAX_OVERFLOWS else (Overflow(None, None, 0, 0),)


def _in_inputs(program: Program, overflow: Overflow) -> Overflow | None:
    """None if no bound can rest on it: it is in range, or nothing is known of it."""

    def limit(value: Formula | None, *, upper: bool) -> Formula | None:
        found = None if value is None else bound(value, overflow.facts, is_input, upper=upper)
        return None if found is None else with_fixed_fields(program, found)

    try:
        least, most = limit(overflow.least, upper=False), limit(overflow.most, upper=True)
        facts = (with_fixed_fields(program, closed_form(each)) for each in overflow.facts)
        told = tuple(each for each in facts if each.symbols and all(map(is_input, each.symbols)))
        if overflow.least is not None and overflow.most is not None and not _is_accumulated(program, overflow):
            # An end that is not known is that of something stored, which is in range.
            least, most = (ZERO if each is None else each for each in (least, most))
    except TooComplexError:
        return overflow._replace(least=None, most=None, facts=())
    found = overflow._replace(least=least, most=most, facts=told)
    is_fixed = least is not None and most is not None and not found.symbols
    is_in_range = is_fixed and all(found.low <= each.offset <= found.high for each in (least, most) if each is not None)
    return None if is_in_range else found


def _is_accumulated(program: Program, overflow: Overflow) -> bool:
    """Whether it rests on a variable that a loop is taken to move one way only, which is so until it wraps round."""

    def parts(symbol: Symbol) -> Iterator[Symbol]:
        if isinstance(symbol, Unknown):
            merged = symbol.merge.values[symbol] if symbol.merge else []
            for formula in (*merged, *(each.formula for each in (*symbol.lows, *symbol.highs))):
                yield from closed_form(formula).symbols

    def is_one(symbol: Unknown) -> bool:
        if symbol.is_accumulated or not isinstance(symbol.origin, Call) or not (symbol.highs or symbol.lows):
            return symbol.is_accumulated
        reached = (
            each for one in followed_targets(program, symbol.origin) for each in methods_within_reach(program, one)
        )
        return any(program.body(each) and values_of(program, each).accumulates for each in reached)

    roots = (symbol for each in (overflow.least, overflow.most) if each for symbol in closed_form(each).symbols)
    return any(isinstance(each, Unknown) and is_one(each) for each in reachable(roots, parts))
