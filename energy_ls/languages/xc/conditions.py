"""Evaluates the expression of an `#if`."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from energy_ls.ir.c_arithmetic import apply_binary, apply_unary
from energy_ls.languages.xc.arithmetic import character_code, integer_literal
from energy_ls.languages.xc.macros import Macros, tokens_of

_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS, 1) for sign in signs.split()}
_TESTS = frozenset({"||", "&&", "==", "!=", "<", "<=", ">", ">="})
_DEFINED = re.compile(r"\bdefined\b\s*(?:\(\s*(\w+)\s*\)|(\w+))")
_HAS_INCLUDE = re.compile(r"\b__has_include\s*\(\s*([\"<][^\"<>]*[\">])\s*\)")
_VALUES = 2**64


class _Integer(NamedTuple):
    """The preprocessor counts in 64 bits."""

    value: int
    is_unsigned: bool


def holds(condition: str, macros: Macros, has_include: Callable[[str], bool]) -> bool:
    """A condition that makes no sense, often for want of a vendor's macro, does not hold."""
    condition = _HAS_INCLUDE.sub(lambda found: str(int(has_include(found[1]))), condition)
    condition = _DEFINED.sub(lambda found: f" {int((found[1] or found[2]) in macros.defined)} ", condition)
    expanded = " ".join(each.text for each in macros.expand_directive(condition))
    # A macro may itself expand to `defined(NAME)`, by when a name that is defined has been replaced.
    return _value_of(_DEFINED.sub(lambda found: str(int((found[1] or found[2]).isdigit())), expanded))


@lru_cache(maxsize=4096)
def _value_of(condition: str) -> bool:
    tokens = [each.text for each in reversed(tokens_of(condition))]
    try:
        return bool(_conditional(tokens).value) and not tokens
    except (IndexError, ValueError, RecursionError):
        return False


def _conditional(tokens: list[str]) -> _Integer:
    test = _binary(tokens, 1)
    if not tokens or tokens[-1] != "?":
        return test
    tokens.pop()
    then = _conditional(tokens)
    _expect(tokens, ":")
    otherwise = _conditional(tokens)
    return _wrapped((then if test.value else otherwise).value, then.is_unsigned or otherwise.is_unsigned)


def _binary(tokens: list[str], lowest: int) -> _Integer:
    left = _operand(tokens)
    while tokens and (level := _PRECEDENCE.get(tokens[-1], 0)) >= lowest:
        sign = tokens.pop()
        right = _binary(tokens, level + 1)
        is_unsigned = left.is_unsigned or (right.is_unsigned and sign not in ("<<", ">>"))
        result = apply_binary(sign, *(_wrapped(each.value, is_unsigned).value for each in (left, right)))
        left = _wrapped(result, is_unsigned and sign not in _TESTS)
    return left


def _operand(tokens: list[str]) -> _Integer:
    token = tokens.pop()
    if token == "(":
        inner = _conditional(tokens)
        _expect(tokens, ")")
        return inner
    if token in ("!", "~", "-", "+"):
        inner = _operand(tokens)
        return _wrapped(apply_unary(token, inner.value), inner.is_unsigned and token != "!")
    if literal := integer_literal(token):
        return _wrapped(literal.value, "u" in literal.suffix or literal.value >= _VALUES // 2)
    if token.isidentifier() and tokens and tokens[-1] == "(":
        _skip_arguments(tokens)
    return _wrapped(character_code(token), False)


def _wrapped(value: float | None, is_unsigned: bool) -> _Integer:
    lowest = 0 if is_unsigned else -_VALUES // 2
    return _Integer((int(value or 0) - lowest) % _VALUES + lowest, is_unsigned)


def _expect(tokens: list[str], sign: str) -> None:
    if tokens.pop() != sign:
        raise ValueError(sign)


def _skip_arguments(tokens: list[str]) -> None:
    depth = 0
    while depth := depth + {"(": 1, ")": -1}.get(tokens.pop(), 0):
        pass
