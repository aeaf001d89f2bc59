"""What makes a bound of the usual price of a timed call. `library/data/complexity.toml` is the source."""

from functools import cache
from typing import NamedTuple

from energy_ls.cost.algebra.arithmetic_text import Reader
from energy_ls.cost.algebra.formulas import Formula
from energy_ls.cost.facts.library import Pattern, first_fitting, pattern_of
from energy_ls.ir.expressions import Call
from energy_ls.library.facts import LIBRARY
from energy_ls.library.schema.costs import TimedCall
from energy_ls.program.program import Program


class Completion(NamedTuple):
    """What a call may do beyond its price: `once`, and `units` times its `unit` and `each`."""

    pattern: Pattern
    once: tuple[str, ...]
    units: Formula | None
    unit: str | None
    each: tuple[str, ...]
    assumes: frozenset[str]


def completion_of(program: Program, call: Call) -> Completion | None:
    return first_fitting(program, call, _completions(call.name))


@cache
def _completions(method_name: str) -> tuple[Completion, ...]:
    return tuple(_completion(each) for each in LIBRARY.complexity.timed if method_name in each.methods)


def _completion(entry: TimedCall) -> Completion:
    facts = LIBRARY.complexity
    once, each = (tuple(name for turn in turns for name in facts.turns[turn]) for turns in (entry.once, entry.each))
    units = Reader(entry.units).formula() if entry.units else None
    assumes = frozenset(facts.assumptions[key] for key in entry.assumes)
    return Completion(pattern_of(entry), once, units, entry.unit, each, assumes)
