"""The language of `energy:` comments and pragmas."""

import re
from difflib import get_close_matches
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from energy_ls.cost.algebra.arithmetic_text import MalformedError, Reader, Token
from energy_ls.cost.algebra.conditions import Condition
from energy_ls.cost.algebra.formulas import ZERO, Formula, TooComplexError, maximum, minimum
from energy_ls.cost.algebra.unknowns import LENGTH, SIZE

_FIRST_WORD = re.compile(r"\s*([A-Za-z]+)\b")
_FUNCTION = re.compile(r"\s*+(\w++)\s*+(?:\(([^()]*+)\))?\s*+:")
_KEYWORDS = ("loop", "loopbound", "probability", "taken", "check", "trust", "typical")
_TYPICAL = re.compile(r"\s*+([\w.$]++(?:\(\))?)\s*+==?\s*+(\d[\d_]*+(?:\.\d++)?)(?![\w.,])")


class LoopLimit(NamedTuple):
    most: Formula
    least: Formula
    names: dict[str, Token]


class Probability(NamedTuple):
    value: Fraction


class BranchLimit(NamedTuple):
    """How often the next branch can be taken in one call."""

    most: Formula
    names: dict[str, Token]


class Assertion(NamedTuple):
    """`low <= energy <= high`, in nanojoules, wherever `premise` holds. A pragma names `function` and `parameters`."""

    is_trusted: bool
    premise: Condition | None
    low: Formula | None
    high: Formula | None
    names: dict[str, Token]
    function: str = ""
    parameters: tuple[str, ...] = ()


class Typical(NamedTuple):
    """A size or a number in a typical frame. No bound uses it."""

    name: str
    value: float


Meaning = Typical | LoopLimit | Probability | BranchLimit | Assertion | MalformedError


@lru_cache(maxsize=4096)
def meaning_of(text: str) -> Meaning | None:
    """None for what is not ours to judge: a suppression, another tool's pragma, or prose about a game's energy."""
    first = _FIRST_WORD.match(text)
    if first is None:
        return None
    word = first[1].lower()
    if word not in _KEYWORDS:
        nearest = get_close_matches(word, _KEYWORDS, n=1, cutoff=0.8)
        is_misspelt = nearest and re.search(r"\d", text)
        message = f"unknown annotation `{first[1]}`; did you mean `{''.join(nearest)}`?"
        return MalformedError(message, *first.span(1)) if is_misspelt else None
    if word == "check" and re.match(r"\s+power\s*<", text[first.end() :]):
        return None  # `firmware` reads it.
    if word == "typical":
        return _typical(text, first.end())
    if word == "loop" and re.match(r"\s*(unroll|no_\w+)\b", text[first.end() :]):
        return None
    try:
        return (
            _assertion(text, first.end(), word == "trust") if word in ("check", "trust") else _simple(text, first, word)
        )
    except MalformedError as error:
        return error
    except TooComplexError:
        return MalformedError("this formula is too large", 0, len(text))


def typical_name(written: str) -> str:
    """The field or variable in `world.enemies.size()`."""
    *before, last = written.strip().removesuffix("()").split(".")
    return before[-1] if before and (f"{last}()" == SIZE or last == LENGTH) else last


def _typical(text: str, start: int) -> Typical | MalformedError | None:
    if found := _TYPICAL.match(text, start):
        return Typical(typical_name(found[1]), float(found[2].replace("_", "")))
    message = "expected a name and its typical value, as in `typical enemies.size() = 40`"
    return MalformedError(message, start, len(text)) if re.search(r"[=\d]", text) else None


def _simple(text: str, first: re.Match[str], word: str) -> Meaning:
    reader, least = Reader(text, first.end()), ZERO
    if word == "loopbound":
        least = reader.formula() if reader.take("min") else ZERO
        reader.expect("max")
    start = reader.next.start
    formula = reader.formula()
    if word == "probability" and reader.take("%"):
        formula /= 100
    end = reader.next.start
    # Words may follow a figure, to say where it comes from.
    if reader.units or reader.next.kind not in ("end", "name") or (word == "loopbound" and reader.next.kind != "end"):
        reader.fail("a count, and nothing after it but words")
    if word == "probability":
        if formula.value is None or not 0 <= formula.value <= 1:
            raise MalformedError("a probability is a number from 0 to 1", start, end)
        return Probability(Fraction(formula.value))
    if ((formula - least).value or 0) < 0:
        raise MalformedError(
            "the most cannot be less than the least" if least.value else "a count cannot be negative", start, end
        )
    return BranchLimit(formula, reader.names) if word == "taken" else LoopLimit(formula, least, reader.names)


def _assertion(text: str, start: int, is_trusted: bool) -> Assertion:
    function = _FUNCTION.match(text, start)
    reader = Reader(text, function.end() if function else start)
    premise = None
    if reader.comes("==>"):
        premise = reader.condition()
        reader.expect("==>")
    limits = _all_limits(reader)
    reader.take(";")
    if reader.next.kind != "end":
        reader.fail("the end of the annotation")
    if is_trusted and "high" not in limits:
        raise MalformedError("a trusted cost needs an upper limit, such as `energy <= 40 nJ`", start, len(text))
    listed = re.findall(r"\b(\w++)\s*+(?:\[[^\[\]]*+\]\s*+)*+(?:,|$)", function[2] or "") if function else ()
    names = {name: token for name, token in reader.names.items() if name != "energy"}
    own = (function[1], tuple(listed)) if function else ("", ())
    return Assertion(is_trusted, premise, limits.get("low"), limits.get("high"), names, *own)


def _all_limits(reader: Reader) -> dict[str, Formula]:
    limits = _limits(reader)
    while reader.take("&&"):
        limits = _tightest(limits, _limits(reader))
    return limits


def _tightest(first: dict[str, Formula], second: dict[str, Formula]) -> dict[str, Formula]:
    """Of two limits on one side, both have to hold."""
    tighter = {"low": maximum, "high": minimum}
    return first | second | {side: tighter[side](first[side], second[side]) for side in first.keys() & second.keys()}


def _limits(reader: Reader) -> dict[str, Formula]:
    """`energy <= x`, `x <= energy`, or `x <= energy <= y`, in any number of brackets."""
    position = reader.position
    if reader.take("("):
        try:
            limits = _all_limits(reader)
            reader.expect(")")
            return limits
        except MalformedError:
            if reader.position - position < 2 or reader.has_read("energy", position):
                raise
            reader.position = position
    limits = {}
    if not reader.take("energy"):
        amount = _energy(reader)
        limits["low" if reader.expect("<=", "<", ">=", ">")[0] == "<" else "high"] = amount
        reader.expect("energy")
        if reader.next.text not in ("<=", "<", ">=", ">"):
            return limits
    side = "high" if reader.expect("<=", "<", ">=", ">")[0] == "<" else "low"
    return _tightest(limits, {side: _energy(reader)})


def _energy(reader: Reader) -> Formula:
    units, start = reader.units, reader.next.start
    amount = reader.formula()
    if reader.units == units and amount != ZERO:
        if reader.next.kind == "name":
            reader.fail("a unit: pJ, nJ, uJ, mJ or J")
        raise MalformedError("an energy needs a unit: pJ, nJ, uJ, mJ or J", start, max(reader.next.start, start + 1))
    return amount
