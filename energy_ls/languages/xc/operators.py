"""Types the results of operators, and folds constants as a compiler does at any level."""

from energy_ls.ir.c_arithmetic import Number, apply_binary, apply_unary
from energy_ls.ir.c_nodes import Comma, Repeated
from energy_ls.ir.expressions import Binary, Convert, Expression, Literal, Opaque, Unary
from energy_ls.ir.operators import COMPARISONS
from energy_ls.languages.xc.c_types import BOOLEAN, INT, UNKNOWN, CType, Kind, common_type, fitted, pointer_to, promoted
from energy_ls.languages.xc.scope import Typed

Range = tuple[int, int]

_MAX_REPEATS = 4096


def binary(span: Range, operator: str, left: Typed, right: Typed) -> Typed:
    if operator in ("&&", "||"):
        return _logical(span, operator, left, right)
    if right.type.is_address and operator == "+":
        left, right = right, left
    if left.type.is_address or right.type.is_address:
        is_distance = operator == "-" and right.type.is_address
        result = BOOLEAN if operator in COMPARISONS else INT if is_distance else pointer_to(left.type.inner)
        return Typed(Binary(*span, result.ir, operator, left.node, right.node), result)
    is_shift = operator in ("<<", ">>")
    common = promoted(left.type) if is_shift else common_type(left.type, right.type)
    first, second = converted(left, common), right.node if is_shift else converted(right, common)
    result = BOOLEAN if operator in COMPARISONS else common
    values = number_in(first), number_in(second)
    if values[0] is not None and values[1] is not None:
        folded = apply_binary(operator, values[0], values[1])
        if literal := constant(span, folded, INT if result is BOOLEAN else result):
            return literal
    combined = Binary(*span, result.ir, operator, first, second)
    if operator == "&" and left.type == BOOLEAN and isinstance(values[1], int) and not values[1] & 1:
        # As in `!status & READY`: a truth has only its lowest bit, so this is 0 whatever it evaluates.
        return Typed(Comma(*span, result.ir, (combined, Literal(*span, result.ir, 0))), result)
    return Typed(combined, result)


def unary(span: Range, operator: str, operand: Typed) -> Typed:
    result = INT if operator == "!" else promoted(operand.type)
    value = number_in(operand.node)
    if value is not None and (literal := constant(span, apply_unary(operator, value), result)):
        return literal
    if operator == "!":
        return Typed(Unary(*span, BOOLEAN.ir, operator, operand.node), BOOLEAN)
    return Typed(Unary(*span, result.ir, operator, converted(operand, result)), result)


def converted(value: Typed, target: CType) -> Expression:
    node = value.node
    if node.type == target.ir or not (target.is_arithmetic and value.type.is_arithmetic):
        return node
    literal = constant((node.start, node.end), number_in(node), target)
    return literal.node if literal else Convert(node.start, node.end, target.ir, node)


def constant(span: Range, value: Number | None, declared: CType) -> Typed | None:
    held = None if value is None else fitted(value, declared)
    return None if held is None else Typed(Literal(*span, declared.ir, held), declared)


def number_in(node: Expression) -> Number | None:
    return node.value if isinstance(node, Literal) and isinstance(node.value, int | float) else None


def unknown_value(at: int, declared: CType = UNKNOWN) -> Expression:
    """What a variable holds after something else has written it."""
    return Opaque(at, at, declared.ir, "")


def implied(at: int, operation: str, times: int = 1) -> Expression:
    """An operation that the source does not spell, such as a wait."""
    return Repeated(at, at, UNKNOWN.ir, operation, (), min(times, _MAX_REPEATS))


def is_scalar(declared: CType) -> bool:
    return declared.kind not in (Kind.ARRAY, Kind.RECORD)


def _logical(span: Range, operator: str, left: Typed, right: Typed) -> Typed:
    first, second = number_in(left.node), number_in(right.node)
    if first is not None and bool(first) == (operator == "||"):
        return Typed(Literal(*span, INT.ir, int(bool(first))), INT)
    if first is not None and second is not None:
        return Typed(Literal(*span, INT.ir, int(bool(second))), INT)
    return Typed(Binary(*span, BOOLEAN.ir, operator, left.node, right.node), BOOLEAN)
