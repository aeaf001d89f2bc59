"""Turns the short names that scenes and rules are written with into operations."""

from collections import defaultdict
from functools import cache

from energy_ls.symbols.signatures import library_type, library_type_names

PRICED_PACKAGES = ("java.", "com.badlogic.", "box2dLight.")


def qualified(short: str) -> str:
    """`Label.draw.glyph` with its package. A name in lower case, such as `draw.call`, is no method's."""
    parts = short.partition("(")[0].split(".")
    last_type = max(
        (at for at, part in enumerate(parts[:-1]) if _types_ending(".".join(parts[: at + 1]))), default=None
    )
    if last_type is None:
        if short[0].isupper():
            raise ValueError(f"{short}: no such type")
        return short
    written, method = ".".join(parts[: last_type + 1]), parts[last_type + 1]
    owners = [each for each in _types_ending(written) if (found := library_type(each)) and method in found.methods]
    if len(owners) != 1:
        raise ValueError(f"{short}: {len(owners)} types of that name declare {method}")
    return owners[0] + short.removeprefix(written)


def priced_types() -> list[str]:
    return [name for name in library_type_names() if name.startswith(PRICED_PACKAGES)]


def _types_ending(written: str) -> list[str]:
    return [each for each in _by_simple_name()[written.rpartition(".")[2]] if f".{each}".endswith(f".{written}")]


@cache
def _by_simple_name() -> dict[str, list[str]]:
    found = defaultdict(list)
    for name in priced_types():
        found[name.rpartition(".")[2]].append(name)
    return found
