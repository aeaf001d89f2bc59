"""Writes execution cases: loops over random statements, each with a mix of operations of its own."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from random import Random
from typing import NamedTuple

_HOLE = re.compile(r"\$(\$?)([a-z]+)")
_NESTING_CHANCE = 0.3
_CASE = """\
final class {name} extends {world} {{
    void run() {{
        int[] in = ints, out = outInts;
        int sum = 0;
        long total = 0;
        for (int k = 0; k < SIZE; k++) {{
            Thing t = things[k], u = t.next, o = outputs[k];
            int a = t.int0, b = u.int1;
            float x = t.float0, y = u.float1;
            {statements}
        }}
        outLongs[0] = total + sum;
    }}
}}
"""
_PROPS = "Props p = props[k], q = props[63 - k], s = spare;"


class Production(NamedTuple):
    """A statement, or an expression of the type `kind`, with holes in it."""

    kind: str
    text: str
    needs_libgdx: bool = False


class _Grammar(NamedTuple):
    leaves: Mapping[str, Sequence[str]]
    sinks: Mapping[str, Sequence[str]]
    common: Sequence[Production]
    rare: Sequence[Production]


def generated_cases(*, libgdx: bool, quick: bool = False) -> dict[str, str]:
    """Java classes by name; always the same ones. `quick` keeps only the commonest operations.

    Every production leads several cases, on changing backgrounds, so that each fold of a validation still sees it.
    """
    grammar, random = _load_grammar(libgdx), Random(1)
    common = [[each] for each in grammar.common for _ in range(8)]
    mixed = [random.sample(grammar.common, 4) for _ in range(160)]
    rare = [[each] for each in grammar.rare for _ in range(4)]
    kept = common if quick else [*common, *mixed, *rare]
    return {f"Case{at}": _write_case(f"Case{at}", leads, grammar, random) for at, leads in enumerate(kept)}


def _write_case(name: str, leads: Sequence[Production], grammar: _Grammar, random: Random) -> str:
    background = random.sample(grammar.common, 8)
    chosen = [*random.choices(leads, k=random.randint(3, 7)), *random.choices(background, k=random.randint(2, 10))]
    random.shuffle(chosen)
    statements = [_statement(each, background, grammar, random) for each in chosen]
    uses_libgdx = any(each.needs_libgdx for each in leads)
    lines = [_PROPS, *statements] if uses_libgdx else statements
    world = "GdxWorld" if uses_libgdx else "World"
    return _CASE.format(name=name, world=world, statements="\n            ".join(lines))


def _statement(production: Production, background: Sequence[Production], grammar: _Grammar, random: Random) -> str:
    def fill(text: str, depth: int) -> str:
        return _HOLE.sub(lambda hole: expression(hole[2], 0 if hole[1] else depth), text)

    def expression(kind: str, depth: int) -> str:
        nested = [each.text for each in background if each.kind == kind]
        if depth and nested and random.random() < _NESTING_CHANCE:
            return fill(random.choice(nested), depth - 1)
        return random.choice(grammar.leaves[kind])

    sink = "@" if production.kind == "statement" else random.choice(grammar.sinks[production.kind])
    return re.sub("#", lambda _: str(random.randrange(4)), sink.replace("@", fill(production.text, 2)))


def _load_grammar(libgdx: bool) -> _Grammar:
    language, jdk, gdx = map(_read, ("language", "jdk", "libgdx"))
    rare = [*_productions(language["rare"]), *_productions(jdk["rare"])]
    if libgdx:
        rare += _productions(gdx["rare"], needs_libgdx=True)
    leaves = {**language["leaves"], **gdx["leaves"]}
    return _Grammar(leaves, language["sinks"], list(_productions(language["common"])), rare)


def _productions(table: Mapping[str, Sequence[str]], *, needs_libgdx: bool = False) -> Iterator[Production]:
    return (Production(kind, text, needs_libgdx) for kind, texts in table.items() for text in texts)


def _read(name: str) -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((files(__package__) / "grammar" / f"{name}.toml").read_text(encoding="utf-8"))
