"""C's operators on constants."""

from energy_ls.ir.operators import COMMON_OPERATORS, Operator

Number = int | float

_OPERATORS: dict[str, Operator] = {
    **COMMON_OPERATORS,
    "&&": lambda left, right: bool(left and right),
    "||": lambda left, right: bool(left or right),
    "<<": lambda value, by: value << min(by, 64),
    ">>": lambda value, by: value >> min(by, 64),
}


def apply_binary(sign: str, left: Number, right: Number) -> Number | None:
    """None where C leaves the result undefined."""
    try:
        result: Number = _OPERATORS[sign](left, right)
    except (KeyError, TypeError, ValueError, ArithmeticError):
        return None
    return int(result) if isinstance(result, bool) else result


def apply_unary(sign: str, value: Number) -> Number | None:
    if sign == "~":
        return ~value if isinstance(value, int) else None
    return {"!": int(not value), "-": -value, "+": value}.get(sign)
