"""Reads the JSON files that energy-ls writes for itself, each of which states the version of its format."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar, get_args, get_origin

from energy_ls.core.errors import EnergyLsError

if TYPE_CHECKING:
    import cattrs

Stored = TypeVar("Stored")

Signed = Annotated[float, "may be negative"]
"""Any other number in a stored file is a count, a time or an energy, and is refused if it is below 0."""

LARGEST_FIGURE = 1e30
"""Far above any real figure, and low enough that products of a few stay finite."""

_LITERAL: object = Literal
_LISTS: tuple[object, ...] = (list, Sequence)


class _FaultError(ValueError):
    pass


def parse_stored(
    text: bytes, name: object, kind: str, version: int, shape: type[Stored], key: str = "format"
) -> Stored:
    """`name` and `kind`, such as "a profile", are for the message. Keys that `shape` lacks are ignored."""
    import cattrs  # Slow to import, and a check with no findings reads no such file.

    content = parse_versioned(text, name, kind, version, key)
    try:
        return _converter().structure(content, shape)
    except cattrs.BaseValidationError as error:
        cause = cattrs.transform_error(error, format_exception=_cause)[0]
        raise EnergyLsError(f"{name}: not {kind}: {cause}") from error


def parse_versioned(text: bytes, name: object, kind: str, version: int, key: str = "format") -> dict[str, Any]:
    try:
        content = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise EnergyLsError(f"{name}: not {kind}: {cause}") from error
    if not isinstance(content, dict) or key not in content:
        raise EnergyLsError(f'{name}: not {kind}: it has no "{key}"')
    if fault := version_fault(content[key], version, key):
        raise EnergyLsError(f"{name}: {fault}")
    return content


def version_fault(found: object, version: int, key: str = "format") -> str | None:
    if isinstance(found, bool) or not isinstance(found, int | float) or found % 1 or found < 1:
        return f"{key}: expected {version}, found {_shown(found)}"
    if found > version:
        return f"{key} {found} is from a later energy-ls, and this one reads {key} {version}; upgrade energy-ls"
    return None


@cache
def _converter() -> "cattrs.Converter":
    """By itself cattrs would read "false" as true, 2.5 as 2 and a string as a list of letters."""
    import cattrs

    converter = cattrs.Converter()
    converter.register_structure_hook(str, _text)
    converter.register_structure_hook(bool, _checked(lambda value: type(value) is bool, "true or false"))
    converter.register_structure_hook(int, _count)
    converter.register_structure_hook(float, lambda value, _: _figure(value, 0))
    converter.register_structure_hook_func(lambda kind: kind == Signed, _signed_figure)
    converter.register_structure_hook_func(lambda kind: get_origin(kind) is _LITERAL, _choice)

    @converter.register_structure_hook_factory(lambda kind: get_origin(kind) in _LISTS)
    def listed(kind: Any) -> Callable[[Any, Any], Any]:
        each, as_list = cattrs.cols.list_structure_factory(kind, converter), _checked(_is_list, "a list")
        return lambda value, kind: each(as_list(value, kind), kind)

    return converter


def _checked(is_valid: Callable[[Any], bool], expected: str) -> Callable[[Any, Any], Any]:
    def check(value: Any, kind: Any) -> Any:
        if not is_valid(value):
            raise _FaultError(f"expected {expected}, found {_shown(value)}")
        return value

    return check


def _is_list(value: Any) -> bool:
    return type(value) is list


def _text(value: Any, kind: Any) -> str:
    """Half of a surrogate pair, which JSON can spell, could not be printed."""
    if type(value) is not str:
        raise _FaultError(f"expected a string, found {_shown(value)}")
    return value if value.isascii() else value.encode(errors="replace").decode()


def _count(value: Any, kind: Any) -> int:
    """As the key of a table, it is a string."""
    is_whole = value.isdecimal() if type(value) is str else type(value) is float and value.is_integer()
    count = int(value) if is_whole else value
    if type(count) is not int or not 0 <= count < 2**63:
        raise _FaultError(f"expected a whole number, 0 or more, found {_shown(value)}")
    return count


def _choice(value: Any, kind: Any) -> Any:
    if value not in get_args(kind):
        raise _FaultError(f"expected one of {', '.join(get_args(kind))}, found {_shown(value)}")
    return value


def _signed_figure(value: Any, kind: Any) -> float:
    return _figure(value, -LARGEST_FIGURE)


def _figure(value: Any, lowest: float) -> float:
    if type(value) not in (int, float) or not lowest <= value <= LARGEST_FIGURE:
        raise _FaultError(f"expected a number from {lowest:g} to {LARGEST_FIGURE:g}, found {_shown(value)}")
    return float(value)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        raise ValueError(f"{_shown(Counter(key for key, _ in pairs).most_common(1)[0][0])} is given twice")
    return table


def _cause(error: BaseException, kind: Any) -> str:
    from cattrs.v import format_exception

    return str(error) if isinstance(error, _FaultError) else format_exception(error, kind)


def _shown(value: object) -> str:
    if isinstance(value, dict | list):
        return "a list" if _is_list(value) else "a table"
    return json.dumps(value, default=str)[:60]
