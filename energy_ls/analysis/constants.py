"""The values of expressions that are the same on every run."""

import operator
from typing import NamedTuple

from energy_ls.analysis.definitions import Context, Origin, definition_of, only_value
from energy_ls.core.queries import query
from energy_ls.ir.declarations import Field, MethodId
from energy_ls.ir.expressions import (
    Binary,
    Conditional,
    Convert,
    Expression,
    FieldAccess,
    Literal,
    Local,
    Unary,
)
from energy_ls.ir.operators import COMMON_OPERATORS, Operator
from energy_ls.ir.types import CHAR, STRING, Type, is_in_project, qualified_name
from energy_ls.library.facts import LIBRARY
from energy_ls.program.program import Program

Value = bool | int | float | str

_MAX_REFERENCES = 12
_MAX_STRING = 4096
_BITS = {"byte": 8, "short": 16, "int": 32, "long": 64}
_OPERATORS: dict[str, Operator] = {
    **COMMON_OPERATORS,
    "&&": operator.and_,
    "||": operator.or_,
    "<<": operator.lshift,
    ">>": operator.rshift,
}


def constant_value(program: Program, where: MethodId | Context, expression: Expression) -> Value | None:
    """Folds literals and whatever has one definition, the arguments of a context too. None means "not known"."""
    context = where if isinstance(where, Context) else Context(where)
    return _Folder(program, context, _MAX_REFERENCES, {}).fold(expression)


def library_constant(field: Field) -> int | None:
    return LIBRARY.complexity.constants.get(f"{qualified_name(field.owner)}.{field.name}")


@query
def _field_constant(program: Program, field: Field, references: int) -> Value | None:
    """`references` counts down, which ends a cycle of fields that name each other."""
    if not is_in_project(field.owner):
        return library_constant(field)
    found = only_value(program, field) if references else None
    return _Folder(program, Context(found[0]), references - 1, {}).fold(found[1]) if found else None


class _Folder(NamedTuple):
    program: Program
    context: Context
    references: int
    definitions: dict[Origin, Value | None]

    def fold(self, expression: Expression) -> Value | None:
        match expression:
            case Literal():
                return expression.value
            case FieldAccess() if expression.type.is_primitive or expression.type == STRING:
                return _field_constant(self.program, expression.field, self.references)
            case Local():
                return self._fold_local(expression)
            case Convert():
                return _fitted(self.fold(expression.operand), expression.type)
            case Unary():
                return _fitted(_unary(expression.operator, self.fold(expression.operand)), expression.type)
            case Binary():
                return self._fold_binary(expression)
            case Conditional() if (condition := self.fold(expression.condition)) is not None:
                return self.fold(expression.then if condition else expression.otherwise)
        return None

    def _fold_local(self, local: Local) -> Value | None:
        given = definition_of(self.program, Origin(local, self.context))
        if given and given not in self.definitions:
            self.definitions[given] = None  # A value that reaches itself round a loop is no constant.
            self.definitions[given] = self._replace(context=given.context).fold(given.expression)
        return self.definitions[given] if given else None

    def _fold_binary(self, expression: Binary) -> Value | None:
        left = self.fold(expression.left)
        right = self.fold(expression.right) if left is not None else None
        if left is None or right is None:
            return None
        if expression.type == STRING:
            joined = _as_text(left, expression.left.type) + _as_text(right, expression.right.type)
            return joined if len(joined) <= _MAX_STRING else None
        if expression.operator in ("<<", ">>") and isinstance(right, int):
            right %= 64 if expression.type.name == "long" else 32
        try:
            return _fitted(_OPERATORS[expression.operator](left, right), expression.type)
        except (KeyError, TypeError, ArithmeticError):
            return None


def _unary(sign: str, value: Value | None) -> Value | None:
    if value is None or isinstance(value, str):
        return None
    if sign == "~":
        return ~value if type(value) is int else None
    return {"!": not value, "-": -value, "+": value}.get(sign)


def _fitted(value: Value | None, target: Type) -> Value | None:
    """A number as a variable of the type would hold it."""
    if value is None or isinstance(value, bool | str) or not target.is_primitive:
        return value
    if target.name in ("float", "double"):
        return float(value)
    if isinstance(value, float) and not abs(value) < 2**31:
        return None
    if target == CHAR:
        return int(value) & 0xFFFF
    if target.is_unsigned:
        return int(value) % (1 << _BITS.get(target.name, 64))
    half = 1 << (_BITS.get(target.name, 64) - 1)
    return (int(value) + half) % (2 * half) - half


def _as_text(value: Value, source: Type) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return chr(value) if source == CHAR and isinstance(value, int) else str(value)
