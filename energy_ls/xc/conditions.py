"""Evaluates the expression of an `#if`."""

import re
from collections.abc import Callable
from functools import lru_cache

from energy_ls.xc.arithmetic import apply_binary, apply_unary, character_code, integer_literal
from energy_ls.xc.macros import Macros, tokens_of

_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS, 1) for sign in signs.split()}
_DEFINED = re.compile(r"\bdefined\b\s*(?:\(\s*(\w+)\s*\)|(\w+))")
_HAS_INCLUDE = re.compile(r"\b__has_include\s*\(\s*([\"<][^\">]*[\">])\s*\)")


def holds(condition: str, macros: Macros, has_include: Callable[[str], bool]) -> bool:
    """A condition that makes no sense, often for want of a vendor's macro, does not hold."""
    condition = _HAS_INCLUDE.sub(lambda found: str(int(has_include(found[1]))), condition)
    condition = _DEFINED.sub(lambda found: f" {int((found[1] or found[2]) in macros.defined)} ", condition)
    expanded = " ".join(each.text for each in macros.expand(list(tokens_of(condition))))
    # A macro may itself expand to `defined(NAME)`, by when a name that is defined has been replaced.
    return _value_of(_DEFINED.sub(lambda found: str(int((found[1] or found[2]).isdigit())), expanded))


@lru_cache(maxsize=4096)
def _value_of(condition: str) -> bool:
    tokens = [each.text for each in reversed(tokens_of(condition))]
    try:
        return bool(_conditional(tokens)) and not tokens
    except (IndexError, RecursionError):
        return False


def _conditional(tokens: list[str]) -> int:
    value = _binary(tokens, 1)
    if not tokens or tokens[-1] != "?":
        return value
    tokens.pop()
    then = _conditional(tokens)
    tokens.pop()
    otherwise = _conditional(tokens)
    return then if value else otherwise


def _binary(tokens: list[str], lowest: int) -> int:
    value = _operand(tokens)
    while tokens and (level := _PRECEDENCE.get(tokens[-1], 0)) >= lowest:
        sign = tokens.pop()
        value = int(apply_binary(sign, value, _binary(tokens, level + 1)) or 0)
    return value


def _operand(tokens: list[str]) -> int:
    token = tokens.pop()
    if token == "(":
        value = _conditional(tokens)
        tokens.pop()
        return value
    if token in ("!", "~", "-", "+"):
        return int(apply_unary(token, _operand(tokens)) or 0)
    if literal := integer_literal(token):
        return literal.value
    if token.isidentifier() and tokens and tokens[-1] == "(":
        _skip_arguments(tokens)
    return character_code(token) or 0


def _skip_arguments(tokens: list[str]) -> None:
    depth = 0
    while depth := depth + {"(": 1, ")": -1}.get(tokens.pop(), 0):
        pass
