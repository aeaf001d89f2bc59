"""One side of an estimate: a formula for energy, and the operations behind it."""

import math
from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import cached_property

from energy_ls.core.energy import NO_ENERGY, Energy, format_energy
from energy_ls.cost.algebra.formulas import Formula, Number, Symbol, Term, TooComplexError
from energy_ls.cost.algebra.notation import Smoother, growth, plain, pretty, term_growth
from energy_ls.cost.work.amounts import Amount

Inputs = Mapping[str, float]

TYPICAL_SIZE = 10
"""What an input that nobody has fixed counts as, where costs must be ranked or shared out."""

_UNITS = (("J", 1e9), ("mJ", 1e6), ("µJ", 1e3))
_SHOWN_TERMS = 4
_LARGE_SIZE = 1000


class Bound:
    def __init__(self, amount: Amount, *, is_upper: bool) -> None:
        self.amount = amount
        self.is_upper = is_upper

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        return tuple(sorted({symbol.name for count in self.amount for symbol in count.symbols}))

    @property
    def expression(self) -> str:
        """In nanojoules, at the model's usual prices."""
        return plain(self._smoothed[0])

    @property
    def needs(self) -> list[Formula]:
        """What must not be negative for `expression` to hold. The figures of `at` hold regardless."""
        return self._smoothed[1]

    @cached_property
    def pretty(self) -> str:
        """Two digits and the leading terms only. Terms of very different sizes each get their own unit."""
        formula = _with_namesakes_added(self._smoothed[0])
        terms = {term: float(factor) for term, factor in formula.terms.items() if not _is_dwarfed(term, formula)}
        if not any(terms):
            return format_energy(terms.get((), 0))
        ranked = sorted(terms, key=lambda term: (term_growth(term), abs(terms[term]), term), reverse=True)
        shown, rest = ranked[:_SHOWN_TERMS], " + …" if len(ranked) > _SHOWN_TERMS else ""
        shown += [()] if rest and terms.get((), 0) > max(abs(terms[term]) for term in shown) else []
        sizes = [abs(terms[term]) for term in shown]
        unit, scale = next((each for each in _UNITS if min(sizes) >= each[1]), ("nJ", 1))
        if max(sizes) < 1000 * scale:
            scaled = Formula({term: Fraction(terms[term] / scale) for term in shown})
            return f"{pretty(scaled, rounded=True)}{rest} {unit}"
        shown.sort(key=lambda term: (terms[term] < 0, -abs(terms[term]) * TYPICAL_SIZE ** len(term)))
        parts = (f" {'-' if terms[term] < 0 else '+'} {_with_own_unit(term, abs(terms[term]))}" for term in shown)
        return "".join(parts).removeprefix(" + ").strip() + rest

    @property
    def shows_symbols(self) -> bool:
        """False if the inputs make no difference that `pretty` would show."""
        formula = _with_namesakes_added(self._smoothed[0])
        return any(term and not _is_dwarfed(term, formula) for term in formula.terms)

    @property
    def degree(self) -> float | None:
        """None for an exponential."""
        degree, _ = growth(self._smoothed[0])
        return None if math.isinf(degree) else int(degree) if degree == int(degree) else round(degree, 3)

    @property
    def log_degree(self) -> int:
        return growth(self._smoothed[0])[1]

    def fixed_part(self) -> "Bound":
        """The work that no input changes."""
        return Bound(
            {count: tally for count, tally in self.amount.items() if not count.symbols}, is_upper=self.is_upper
        )

    def at(self, inputs: Inputs) -> Energy | None:
        """None unless the inputs fix every symbol."""
        return self.typical(inputs) if all(name in inputs for name in self.symbols) else None

    def typical(self, inputs: Inputs) -> Energy:
        spent = (Energy(*tally[:3]) * typical_count(count, inputs) for count, tally in self.amount.items())
        return sum(spent, NO_ENERGY)

    @property
    def typical_nj(self) -> float:
        return self.typical({}).nj

    def operations(self, inputs: Inputs) -> dict[str, float] | None:
        """How often each operation runs on the costliest path or, for a lower bound, on the cheapest."""
        if not all(name in inputs for name in self.symbols):
            return None
        return dict(sorted((str(part), count) for part, count in self.typical_parts(inputs).items()))

    def typical_parts(self, inputs: Inputs) -> dict[Hashable, float]:
        parts: dict[Hashable, float] = {}
        for count, tally in self.amount.items():
            if times := typical_count(count, inputs):
                for part, each in tally.parts.items():
                    parts[part] = parts.get(part, 0) + each * times
        return parts

    @cached_property
    def _smoothed(self) -> tuple[Formula, list[Formula]]:
        smoother = Smoother()
        terms: dict[Term, float] = {}
        for count, tally in self.amount.items():
            try:
                smooth = smoother.smooth(count, upper=self.is_upper)
            except TooComplexError:
                smooth = count
            for term, factor in smooth.terms.items():
                terms[term] = terms.get(term, 0) + float(factor) * tally.nj
        kept = {term: Fraction(f"{factor:.12g}") for term, factor in terms.items() if 1e-9 < abs(factor) < math.inf}
        return Formula(kept, limit=math.inf), list(smoother.needs)


def _with_own_unit(term: Term, nj: float) -> str:
    """The unit comes last, as it does after a whole formula."""
    figure, unit = format_energy(nj).split()
    scaled = Formula({term: Fraction(figure.replace(",", ""))})
    return f"{pretty(scaled, rounded=True)} {unit}"


def _with_namesakes_added(formula: Formula) -> Formula:
    """Like-named fields of several implementations read as one input, and are fixed as one."""
    firsts: dict[Hashable, Term] = {}
    terms: dict[Term, Number] = {}
    for term, factor in sorted(formula.terms.items()):
        names = sorted(atom.name if isinstance(atom, Symbol) else atom for atom in term)
        first = firsts.setdefault((factor > 0, *names), term)
        terms[first] = terms.get(first, 0) + factor
    return Formula(terms, limit=math.inf)


def _is_dwarfed(term: Term, formula: Formula) -> bool:
    """Whether it would not show in two digits of the constant, even for large inputs."""
    at_large = Formula({term: formula.terms[term]}).evaluate(lambda _: _LARGE_SIZE)
    return bool(term) and 0 < at_large * 200 < formula.offset


def typical_count(count: Formula, inputs: Inputs, size: int = TYPICAL_SIZE) -> float:
    """`to - from` would come to nothing if both were typical, so a symbol that only lowers a count is 0."""
    value = count.value
    return max(float(count.evaluate(valuation(inputs, count, size)) if value is None else value), 0.0)


def valuation(inputs: Inputs, count: Formula, size: int = TYPICAL_SIZE) -> Callable[[Symbol], Number]:
    fixed = {each: _exact(inputs[each.name]) for each in count.symbols if each.name in inputs}
    free = sorted(count.symbols - fixed.keys())
    values: dict[Symbol, Number] = {**dict.fromkeys(free, size), **fixed}
    for symbol in free if len(count.symbols) > 1 else ():
        if count.evaluate({**values, symbol: 0}.__getitem__) > count.evaluate(values.__getitem__):
            values[symbol] = 0
    return values.__getitem__


def _exact(value: float) -> Number:
    return int(value) if value == int(value) else Fraction(value)
