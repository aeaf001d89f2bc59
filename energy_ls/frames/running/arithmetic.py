"""The JVM's operators. Floats keep Python's precision, and only products and shifts of integers wrap."""

import math
import operator
from collections.abc import Callable
from typing import Any

from energy_ls.ir.types import Type
from energy_ls.library.stand_ins.runtime import UNKNOWN, whole

Operator = Callable[[Any, Any], Any]

FAILURES = (TypeError, ValueError, ArithmeticError)
"""What an operator raises for operands that the game's real values would not be."""

_BITS = {"byte": 8, "short": 16, "int": 32, "long": 64}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_PLAIN = {**_COMPARISONS, "==": operator.eq, "!=": operator.ne, "-": operator.sub}
_BITWISE = {"&": operator.and_, "|": operator.or_, "^": operator.xor}


def operator_for(sign: str, result: Type) -> Operator:
    """A leading `+` refuses a string or an array, which Python would repeat or join without limit."""
    bits = 32 if result.name in ("int", "char", "short", "byte") else 64
    is_float = result.name in ("float", "double")
    match sign:
        case "+":
            return lambda a, b: +a + b
        case "*":
            return (lambda a, b: +a * +b) if is_float else lambda a, b: _wrapped(+a * +b, bits)
        case "/":
            return _quotient if is_float else lambda a, b: int(a / b) if type(a) is type(b) is int else _quotient(a, b)
        case "%":
            return lambda a, b: a - b * int(a / b) if type(a) is type(b) is int else math.fmod(a, b)
        case "<<":
            return lambda a, b: _wrapped(a << b % bits, bits)
        case ">>":
            return lambda a, b: a >> b % bits
        case ">>>":
            return lambda a, b: _wrapped(a % (1 << bits) >> b % bits, bits)
    return _PLAIN.get(sign) or _BITWISE.get(sign) or (lambda *_: UNKNOWN)


def conversion_to(target: Type) -> Callable[[Any], Any] | None:
    """None where a value stays as it is."""
    if not target.is_primitive or target.name == "boolean":
        return None
    if target.name in ("float", "double"):
        return lambda value: float(value) if type(value) is int else value
    if target.name == "char":
        return lambda value: whole(value) & 0xFFFF if type(value) in (int, float) else UNKNOWN
    bits = _BITS.get(target.name, 64)

    def narrowed(value: Any) -> Any:
        if type(value) is float:
            value = int(value) if bits == 64 and abs(value) < 2**63 else whole(value)
        return _wrapped(value, bits) if type(value) is int else UNKNOWN

    return narrowed


def default_of(declared: Type) -> Any:
    if not declared.is_primitive:
        return None
    return {"boolean": False, "float": 0.0, "double": 0.0}.get(declared.name, 0)


def _quotient(a: Any, b: Any) -> Any:
    return a / b if b != 0 else math.copysign(math.inf, a) if a else math.nan


def _wrapped(value: Any, bits: int) -> Any:
    half = 1 << bits - 1
    return value if type(value) is not int or -half <= value < half else (value + half) % (2 * half) - half
