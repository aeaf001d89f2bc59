"""Typed expressions. Nodes compare by identity, and nothing changes one after lowering."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from energy_ls.ir.declarations import Field, Method
from energy_ls.ir.types import Type, is_in_project

Constant = bool | int | float | str | None


@dataclass(slots=True, eq=False)
class Node:
    start: int
    end: int

    def children(self) -> Sequence["Node"]:
        """The parts, in the order in which they run."""
        return ()


@dataclass(slots=True, eq=False)
class Variable:
    """A local or a parameter. The span is that of its name where it is declared."""

    start: int
    end: int
    name: str
    type: Type
    is_final: bool = False
    """Told only of a method's parameters and of what a `Declare` declares."""


@dataclass(slots=True, eq=False)
class Expression(Node):
    type: Type


@dataclass(slots=True, eq=False)
class Literal(Expression):
    """A character is its code; a class literal is its type's id."""

    value: Constant


@dataclass(slots=True, eq=False)
class Local(Expression):
    variable: Variable


@dataclass(slots=True, eq=False)
class This(Expression):
    """The current object or, by its type, an enclosing one. It has no width where it is implied."""


@dataclass(slots=True, eq=False)
class FieldAccess(Expression):
    """A static field or a global has no receiver."""

    receiver: Expression | None
    field: Field

    def children(self) -> Sequence[Node]:
        return (self.receiver,) if self.receiver else ()


@dataclass(slots=True, eq=False)
class Element(Expression):
    array: Expression
    index: Expression

    def children(self) -> Sequence[Node]:
        return self.array, self.index


@dataclass(slots=True, eq=False)
class Length(Expression):
    array: Expression

    def children(self) -> Sequence[Node]:
        return (self.array,)


@dataclass(slots=True, eq=False)
class Unary(Expression):
    """`-`, `+`, `!` or `~`; in C also `&` and `*`."""

    operator: str
    operand: Expression

    def children(self) -> Sequence[Node]:
        return (self.operand,)


@dataclass(slots=True, eq=False)
class Binary(Expression):
    """Arithmetic, comparison, `&&` and `||`. Numeric operands are already converted to a common type."""

    operator: str
    left: Expression
    right: Expression

    def children(self) -> Sequence[Node]:
        return self.left, self.right


@dataclass(slots=True, eq=False)
class Conditional(Expression):
    condition: Expression
    then: Expression
    otherwise: Expression

    def children(self) -> Sequence[Node]:
        return self.condition, self.then, self.otherwise


@dataclass(slots=True, eq=False)
class Assign(Expression):
    """`x = v` has no operator, `x += v` has "+", and `x++` is `x += 1` that yields the old value."""

    target: Expression
    operator: str | None
    value: Expression
    yields_old_value: bool = False

    def children(self) -> Sequence[Node]:
        return self.target, self.value


class Dispatch(Enum):
    DIRECT = "direct"
    VIRTUAL = "virtual"
    INTERFACE = "interface"
    INLINE = "inline"
    """No call at run time: how a constructor runs its class's initialisers."""


@dataclass(slots=True, eq=False)
class Call(Expression):
    """`target` is what the static types select; None if that is unknown or cannot be decided."""

    receiver: Expression | None
    name: str
    arguments: Sequence[Expression]
    target: Method | None
    dispatch: Dispatch
    owner: Type
    """The type that the name was looked up in, which is known even where the method is not."""

    @property
    def is_to_project(self) -> bool:
        """Its target is known, and is declared in the project."""
        return self.target is not None and is_in_project(self.target.owner)

    @property
    def is_to_library(self) -> bool:
        """Its target is known, and is a library's. A call with no known target is neither."""
        return self.target is not None and not is_in_project(self.target.owner)

    def children(self) -> Sequence[Node]:
        return (self.receiver, *self.arguments) if self.receiver else self.arguments


@dataclass(slots=True, eq=False)
class New(Call):
    """Allocates an object of `type` and calls its constructor."""


@dataclass(slots=True, eq=False)
class NewArray(Expression):
    sizes: Sequence[Expression]
    elements: Sequence[Expression]

    def children(self) -> Sequence[Node]:
        return (*self.sizes, *self.elements)


@dataclass(slots=True, eq=False)
class Convert(Expression):
    """A cast, or an implied widening, boxing or unboxing, to `type`."""

    operand: Expression

    def children(self) -> Sequence[Node]:
        return (self.operand,)


@dataclass(slots=True, eq=False)
class Lambda(Expression):
    """A lambda or a method reference. Its body is no child, because it does not run where it stands."""

    parameters: Sequence[Variable]
    body: Node


@dataclass(slots=True, eq=False)
class StatementValue(Expression):
    """A statement that yields a value, as a switch expression does."""

    statement: Node

    def children(self) -> Sequence[Node]:
        return (self.statement,)


@dataclass(slots=True, eq=False)
class Intrinsic(Expression):
    """One operation of the vocabulary that needs no node of its own: `instanceof`, a channel send."""

    operation: str
    operands: Sequence[Expression]

    def children(self) -> Sequence[Node]:
        return self.operands


@dataclass(slots=True, eq=False)
class InstanceOf(Intrinsic):
    """A test of an object's type, which may also give the object a name."""

    tested: Type
    variable: Variable | None = None


@dataclass(slots=True, eq=False)
class Opaque(Expression):
    """A name that did not resolve, or text that did not parse, with whatever could be made of its parts."""

    text: str
    parts: Sequence[Node] = ()
    is_syntax_error: bool = False

    def children(self) -> Sequence[Node]:
        return self.parts


def unconverted(expression: Expression) -> Expression:
    while isinstance(expression, Convert):
        expression = expression.operand
    return expression


def is_implied_conversion(node: Node) -> bool:
    """A conversion that has no cast in the source."""
    return isinstance(node, Convert) and node.start == node.operand.start


def is_power_of_two(expression: Expression) -> bool:
    value = expression.value if isinstance(expression, Literal) else None
    return isinstance(value, int) and value > 0 and value.bit_count() == 1
