"""The operators that mean the same on constants in every language."""

import operator
from collections.abc import Callable
from typing import Any

Operator = Callable[[Any, Any], Any]

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def _quotient(left: Any, right: Any) -> Any:
    """Whole numbers round toward zero, where Python's round down."""
    if isinstance(left, float) or isinstance(right, float):
        return left / right
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


def _remainder(left: Any, right: Any) -> Any:
    """It has the sign of the dividend."""
    return abs(left) % abs(right) * (-1 if left < 0 else 1)


COMMON_OPERATORS: dict[str, Operator] = {
    **COMPARISONS,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _quotient,
    "%": _remainder,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
}
