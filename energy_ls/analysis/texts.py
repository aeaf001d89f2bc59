"""The texts that a string, a number or a file handle can stand for."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import product
from typing import NamedTuple

from energy_ls.analysis.constants import constant_value
from energy_ls.analysis.definitions import Context, Origin
from energy_ls.analysis.origins import Origins, is_setting, is_store
from energy_ls.assets.patterns import ANY, EACH, is_pattern
from energy_ls.ir.declarations import CONSTRUCTOR, TypeKind
from energy_ls.ir.expressions import (
    Assign,
    Binary,
    Call,
    Expression,
    FieldAccess,
    Length,
    Literal,
    Local,
    New,
    unconverted,
)
from energy_ls.ir.statements import Declare, Loop
from energy_ls.ir.types import CHAR, STRING, is_in_project, simple_name
from energy_ls.library.facts import LIBRARY, OBJECTS, TYPES
from energy_ls.program.fields import writes_of

_MAX_TEXTS = 512
_MAX_LENGTH = 300
_FORMAT_FIELD = re.compile(r"%(0?\d*)[sd]")
_CHANGES: dict[str, Callable[[str], str]] = {"lower": str.lower, "upper": str.upper, "strip": str.strip, "none": str}


class Text(NamedTuple):
    value: str
    variant: str = ""
    """The value of a setting that went into it, such as a screen density. Two variants are never in use together."""
    is_guess: bool = False
    """It joins two parts that each have several values, which may not all go together."""


_UNKNOWN = frozenset({Text(ANY)})


class Texts:
    def __init__(self, origins: Origins) -> None:
        self._origins = origins
        self._program = origins.program
        self._found: dict[Origin, frozenset[Text]] = {}

    def of(self, expression: Expression, context: Context) -> frozenset[Text]:
        """Never empty: what cannot be worked out is a wildcard."""
        origins, is_complete = self._origins.of(expression, context)
        found = frozenset[Text]().union(*map(self._of_origin, origins), () if is_complete else _UNKNOWN)
        return found if 0 < len(found) <= _MAX_TEXTS else _UNKNOWN

    def _of_origin(self, origin: Origin) -> frozenset[Text]:
        if origin not in self._found:
            self._found[origin] = _UNKNOWN  # A text that is built from itself has no fixed value.
            self._found[origin] = frozenset(self._evaluate(*origin))
        return self._found[origin]

    def _evaluate(self, expression: Expression, context: Context) -> Iterable[Text]:
        match expression:
            case Literal(value=value):
                return [Text(chr(value) if expression.type == CHAR and isinstance(value, int) else str(value))]
            case Local():
                return [Text(dict(context.bound).get(expression.variable, ANY))]
            case FieldAccess() if is_setting(expression):
                return self._of_setting(expression)
            case Binary(operator="+") if expression.type == STRING:
                return _joined(self.of(expression.left, context), self.of(expression.right, context))
            case Binary(operator="+" | "-" | "*"):
                pairs = product(self.of(expression.left, context), self.of(expression.right, context))
                return [Text(_calculated(a.value, expression.operator, b.value), is_guess=True) for a, b in pairs]
            case Assign(target=Local()) if expression.type.is_primitive:
                return self._of_counter(expression, context)
            case Call():
                return self._of_call(expression, context)
        return _UNKNOWN

    def _of_setting(self, access: FieldAccess) -> Iterable[Text]:
        writes = writes_of(self._program, access.field.key)
        found = {text for method_id, assignment in writes for text in self.of(assignment, Context(method_id))}
        if len(found) > 1:
            return [each._replace(variant=each.variant or each.value) for each in found]
        return found or _UNKNOWN

    def _of_counter(self, step: Assign, context: Context) -> Iterable[Text]:
        loop = self._program.flow(context.method).parents.get(step)
        if not isinstance(loop, Loop):
            return _UNKNOWN
        match loop.setup, loop.condition, step:
            case (
                [Declare(variable=counter, value=Expression() as first)],
                Binary(operator="<" | "<=" as test, left=Local(variable=tested), right=bound),
                Assign(operator="+", value=Literal(value=1)),
            ) if counter is tested and not isinstance(bound, Length):
                low, high = (constant_value(self._program, context.method, each) for each in (first, bound))
                if isinstance(low, int) and isinstance(high, int) and high - low < _MAX_TEXTS:
                    return [Text(str(each)) for each in range(low, high + (test == "<="))]
        return [Text(EACH)]

    def _of_call(self, call: Call, context: Context) -> Iterable[Text]:
        owner, arguments, receiver = simple_name(call.owner.name), call.arguments, call.receiver
        facts = LIBRARY.images.paths
        if is_in_project(call.owner.name):
            return self._of_enum_constant(call, context)
        if is_store(call):
            return self._of_all(
                arguments if call.name == facts.adding_all or len(arguments) != 2 else arguments[1:], context
            )
        if owner == str(STRING) and call.name == facts.formatting:
            return self._formatted([each for each in arguments if str(each.type) != TYPES.locale.simple], context)
        if receiver and call.name in facts.changes and owner in (str(STRING), TYPES.file.simple):
            change = _CHANGES[facts.changes[call.name]]
            return [each._replace(value=change(each.value)) for each in self.of(receiver, context)]
        if receiver and call.name in facts.joining and len(arguments) == 1:
            between = frozenset({Text(facts.joining[call.name])})
            return reduce(_joined, (self.of(receiver, context), between, self.of(arguments[0], context)))
        if receiver and owner == TYPES.file.simple and call.name == facts.listing:
            return _joined(self.of(receiver, context), frozenset({Text(f"/{ANY}")}))
        is_made_from_argument = receiver is None or owner in facts.resolvers
        if owner in facts.made_from_first_argument and is_made_from_argument and arguments:
            return self.of(arguments[0], context)
        if facts.collections.covers(self._program.symbols, call.owner.name) and not call.type.is_primitive:
            if call.name == CONSTRUCTOR or receiver is None:
                return self._of_all([each for each in arguments if not each.type.is_primitive], context)
            return self.of(receiver, context)
        return _UNKNOWN

    def _of_enum_constant(self, call: Call, context: Context) -> Iterable[Text]:
        """Its name, unless the enum spells its constants in a way of its own."""
        declared = self._program.symbols.declaration(call.owner.name)
        if (
            isinstance(call, New)
            and declared
            and declared.kind is TypeKind.ENUM
            and OBJECTS.text not in declared.methods
        ):
            match self._program.flow(context.method).parents.get(call):
                case Assign(target=FieldAccess(field=constant)):
                    return [Text(constant.name)]
        return _UNKNOWN

    def _of_all(self, expressions: Iterable[Expression], context: Context) -> Iterator[Text]:
        return (text for each in expressions for text in self.of(each, context))

    def _formatted(self, arguments: list[Expression], context: Context) -> Iterator[Text]:
        for template in self._of_all(arguments[:1], context):
            first, *rest = _FORMAT_FIELD.split(template.value)
            result = frozenset({Text(first)}) if len(rest) == 2 * len(arguments[1:]) else _UNKNOWN
            for width, after, argument in zip(rest[::2], rest[1::2], arguments[1:], strict=False):
                values = self.of(unconverted(argument), context)
                padded = (each._replace(value=_padded(each.value, width) + after) for each in values)
                result = _joined(result, frozenset(padded))
            yield from result


def _joined(left: frozenset[Text], right: frozenset[Text]) -> frozenset[Text]:
    if len(left) * len(right) > _MAX_TEXTS * 4:
        left, right = (_UNKNOWN, right) if len(left) > len(right) else (left, _UNKNOWN)
    is_guess = all(len(side) > len({each.variant for each in side}) for side in (left, right))
    return frozenset(
        Text(
            joined if len(joined) <= _MAX_LENGTH else ANY, a.variant or b.variant, is_guess or a.is_guess or b.is_guess
        )
        for a, b in product(left, right)
        for joined in [a.value + b.value]
    )


def _calculated(left: str, operator: str, right: str) -> str:
    if left.isdecimal() and right.isdecimal():
        return str({"+": int.__add__, "-": int.__sub__, "*": int.__mul__}[operator](int(left), int(right)))
    return EACH if EACH in (left, right) else ANY


def _padded(value: str, width: str) -> str:
    if is_pattern(value) or not 0 < len(width) < 4:
        return value
    return value.rjust(int(width), "0" if width[0] == "0" else " ")
