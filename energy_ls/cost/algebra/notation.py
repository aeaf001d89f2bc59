"""Writes formulas for people and for JSON, and reads off how fast they grow."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import groupby

from energy_ls.core.energy import two_digits
from energy_ls.cost.algebra.formulas import (
    ZERO,
    Applied,
    Atom,
    Formula,
    Number,
    Rate,
    Symbol,
    Term,
    apply,
    clamped,
    number,
    of,
    positive,
    product,
    total,
)

Growth = tuple[float, int]
"""A degree, which is infinite for an exponential, and a power of the logarithm."""

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SMALL_INPUT = 3


class Smoother:
    """Takes rounding out of a formula, erring to one side, and `max(x, 0)` where only tiny inputs need it.

    `needs` collects what must not be negative for the results to hold.
    """

    def __init__(self) -> None:
        self.needs: dict[Formula, None] = {}

    def smooth(self, formula: Formula, *, upper: bool) -> Formula:
        return total(
            product(self._atom(atom, upper == (factor > 0), is_alone=len(term) == 1) for atom in term) * factor
            for term, factor in sorted(formula.terms.items())
        )

    def _atom(self, atom: Atom, upper: bool, *, is_alone: bool) -> Formula:
        if not isinstance(atom, Applied):
            return of(atom)
        inner = [self.smooth(each, upper=upper) for each in atom.arguments]
        first = inner[0]
        if clamped(atom) is not None:
            return self._unclamped(first, is_safe=is_alone and not upper)
        if atom.function in ("floor", "truncate"):
            if atom.function == "truncate":
                self.needs[first] = None
            rounded = first if upper else first - rounding_slack(atom.arguments[0])
            return rounded if upper or is_alone or not atom.is_natural else self._unclamped(rounded)
        if atom.function == "digits":
            return self._logarithm(first, upper) / Fraction(math.log2(atom.base)) + int(upper)
        if atom.function == "exp" and (power := _as_power(atom.base, first)) is not None:
            return power
        return self._logarithm(first, upper) if atom.function == "log2" else apply(atom.function, inner, atom.base)

    def _unclamped(self, formula: Formula, *, is_safe: bool = False) -> Formula:
        """`is_safe` if the result may as well be negative."""
        formula = _ungrouped(formula)
        varying = formula - formula.offset
        rises = any(factor > 0 for factor in varying.terms.values())
        is_opposed = any(each - each.offset == -varying for each in self.needs)
        if not rises or is_opposed or formula.offset < -_SMALL_INPUT:
            return positive(formula)
        if not is_safe:
            self.needs[formula] = None
        return _grouped(varying) + formula.offset

    def _logarithm(self, formula: Formula, upper: bool) -> Formula:
        formula = _ungrouped(formula)
        scale = max((abs(Fraction(factor)) for term, factor in formula.terms.items() if term), default=Fraction(1))
        self.needs[formula - 1] = None
        formula /= scale
        formula -= min(formula.offset, 0) if upper else max(formula.offset, 0) * (formula - formula.offset).is_natural
        return apply("log2", (formula,)) + Fraction(math.log2(scale))


def _grouped(formula: Formula) -> Formula:
    """`hi - lo` reads best as one quantity, not multiplied out."""
    if len(formula.terms) < 2 or all(factor > 0 for factor in formula.terms.values()):
        return formula
    scale = max(formula.terms.values())
    return apply("group", (formula / scale,)) * scale


def _ungrouped(formula: Formula) -> Formula:
    return formula.replace_atoms(
        lambda atom: atom.arguments[0] if isinstance(atom, Applied) and atom.function == "group" else of(atom)
    )


def _as_power(base: Number, exponent: Formula) -> Formula | None:
    """`2 ^ (log2(n) + 1)` is `2 * n`."""
    varying = exponent - exponent.offset
    logarithm = next(iter(varying.atoms)) if len(varying.terms) == 1 else None
    slope = varying.slope(logarithm) if logarithm else None
    if not slope or not isinstance(logarithm, Applied) or logarithm.function != "log2":
        return None
    degree, inner = Fraction(round(float(slope) * math.log2(base), 6)), logarithm.arguments[0]
    inner = _grouped(inner - inner.offset) + inner.offset
    raised = inner ** int(degree) if degree.denominator == 1 else apply("power", (inner,), degree)
    return raised * apply("exp", (number(exponent.offset),), base)


def rounding_slack(formula: Formula) -> Number:
    """The most that rounding can take off."""
    if not all(atom.is_integer for atom in formula.atoms):
        return 1
    return 1 - Fraction(1, math.lcm(*(factor.denominator for factor in formula.terms.values())))


def growth(formula: Formula) -> Growth:
    return max(map(term_growth, formula.terms), default=(0, 0))


def term_growth(term: Term) -> Growth:
    parts = [_atom_growth(atom) for atom in term]
    return sum(degree for degree, _ in parts), sum(logs for _, logs in parts)


def plain(formula: Formula) -> str:
    """In the notation of the JSON report."""
    return _Writer(lambda value: f"{value:.12g}" if value < 1e12 else f"{value:.0f}", "*").write(formula)


def pretty(formula: Formula, *, rounded: bool = False) -> str:
    return _Writer(two_digits if rounded else _short, "·").write(formula)


def conditions(needs: Iterable[Formula]) -> list[str]:
    """Each `x >= 0` as people would write it, without those that another implies."""
    tightest: dict[Formula, Number] = {}
    for need in needs:
        if need.value is None and not need.is_natural:
            need = _ungrouped(Smoother().smooth(need, upper=False)) if _is_rounded(need) else _ungrouped(need)
            need /= min(abs(Fraction(factor)) for term, factor in need.terms.items() if term)
            varying = need - need.offset
            tightest[varying] = min(need.offset, tightest.get(varying, need.offset))
    return sorted(_condition(varying, offset) for varying, offset in tightest.items())


def _is_rounded(formula: Formula) -> bool:
    return any(
        isinstance(atom, Applied) and atom.function in ("floor", "truncate", "digits", "exp") for atom in formula.atoms
    )


def _condition(varying: Formula, offset: Number) -> str:
    left = Formula({term: factor for term, factor in varying.terms.items() if factor > 0})
    offset = math.floor(offset) if varying.is_integer else offset
    if left == ZERO:
        return f"{plain(-varying)} {'<' if varying.is_integer else '<='} {plain(number(offset + varying.is_integer))}"
    return f"{plain(left)} >= {plain(left - varying - offset)}"


def _atom_growth(atom: Atom) -> Growth:
    if not isinstance(atom, Applied):
        return 0 if isinstance(atom, Rate) else 1, 0
    inner = [growth(each) for each in atom.arguments]
    degree, logs = min(inner) if atom.function == "min" else max(inner)
    if atom.function in ("digits", "log2"):
        return (1, 0) if math.isinf(degree) else (0, int(bool(degree or logs)))
    if atom.function == "exp":
        return (math.inf, 0) if degree else (math.log2(atom.base) * logs, 0)
    return (degree * float(atom.base), logs) if atom.function == "power" else (degree, logs)


def _short(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 and value < 1e12 else f"{value:.3g}"


class _Writer:
    def __init__(self, digits: Callable[[float], str], times: str) -> None:
        self._digits = digits
        self._times = times
        self._is_pretty = times != "*"

    def write(self, formula: Formula) -> str:
        if len(formula.terms) - bool(formula.offset) == 1 and (formula - formula.offset).atom:
            formula = _ungrouped(formula)
        ordered = sorted(formula.terms.items(), key=lambda item: (item[1] < 0, item[0]))
        ordered.sort(key=lambda item: (term_growth(item[0]), bool(item[0])), reverse=True)
        if len(ordered) == 2 and ordered[0][1] < 0 < ordered[1][1]:
            ordered.reverse()
        text = "".join(
            f" {'-' if factor < 0 else '+'} {self._term(term, max(factor, -factor))}" for term, factor in ordered
        )
        return ("-" if text.startswith(" -") else "") + text[3:] or "0"

    def _term(self, term: Term, factor: Number) -> str:
        atoms = sorted(term, key=lambda atom: (isinstance(atom, Applied), atom))
        parts = [self._power(self._atom(atom), len(list(same))) for atom, same in groupby(atoms)]
        written = self._digits(float(factor))
        return self._times.join(parts if parts and written == "1" else [written, *parts])

    def _power(self, base: str, exponent: int) -> str:
        if exponent == 1:
            return base
        return base + str(exponent).translate(_SUPERSCRIPTS) if self._is_pretty else f"{base}^{exponent}"

    def _atom(self, atom: Atom) -> str:
        if not isinstance(atom, Applied):
            return atom.name if isinstance(atom, Symbol) else atom
        inner = (_Writer(_short, self._times) if self._is_pretty else self).write
        first = inner(atom.arguments[0])
        grouped = first if isinstance(atom.arguments[0].atom, Symbol) else f"({first})"
        if atom.function == "exp":
            return f"{inner(number(atom.base))}^{grouped}"
        if atom.function == "power":
            return f"{grouped}^{inner(number(atom.base))}"
        if atom.function in ("floor", "truncate", "group"):
            return grouped
        return f"{atom.function}({', '.join(map(inner, atom.arguments))})"
