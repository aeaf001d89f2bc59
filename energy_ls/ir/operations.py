"""The vocabulary of typed operations that estimates, profiles and models share.

A name may end in a refinement, as `array.write.reference` refines `array.write`. A model need not price those:
`Model.price` falls back to the general name.
"""

from energy_ls.ir.declarations import CONSTRUCTOR, Method
from energy_ls.ir.expressions import (
    Assign,
    Binary,
    Call,
    Conditional,
    Convert,
    Dispatch,
    Element,
    Expression,
    FieldAccess,
    Intrinsic,
    Lambda,
    Length,
    Literal,
    Local,
    New,
    NewArray,
    Node,
    Unary,
    is_power_of_two,
    unconverted,
)
from energy_ls.ir.statements import Declare, ForEach, If, Jump, JumpKind, Loop, Switch
from energy_ls.ir.types import NULL, NUMERIC_RANK, STRING, Type, qualified_name, simple_name

_ARITHMETIC = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "remainder"}
_BITS = {"&": "bitwise", "|": "bitwise", "^": "bitwise", "<<": "shift", ">>": "shift", ">>>": "shift"}
_WIDE = ("long", "float", "double")
_BOXES = {
    f"java.lang.{box}": primitive
    for box, primitive in (
        ("Integer", "int"),
        ("Short", "int"),
        ("Byte", "int"),
        ("Long", "long"),
        ("Float", "float"),
        ("Double", "double"),
        ("Boolean", "boolean"),
        ("Character", "char"),
    )
}
_REFINEMENTS = ("power-of-two", "inlined", "polymorphic", "library")
# Their overloads differ severalfold in cost: printing a float is long work, and `min` must mind NaN.
_UNLIKE_OVERLOADS = frozenset(
    f"java.lang.{name}" for name in ("Math.min", "Math.max", "Math.abs", "String.valueOf", "StringBuilder.append")
)
_OBJECT_CONSTRUCTOR = f"java.lang.Object.{CONSTRUCTOR}"
_MAX_FOLDED_DEPTH = 64


def operations_of(node: Node) -> tuple[str, ...]:
    """What one execution of a node does, apart from its children and the body of a callee.

    An assignment's target is stored to, not read: count `evaluated_children`, not `children`. A loop's own
    work is in `turn_operations`.
    """
    match node:
        case Local() | Literal():
            return ()
        case FieldAccess() | Element():
            return _access(node, "read")
        case Binary() | Unary() | Convert() if _is_folded(node, _MAX_FOLDED_DEPTH):
            return ()
        case Binary():
            return _binary(node.operator, node.left, node.right, node.type)
        case Call():
            return _call(node)
        case Assign():
            return _assignment(node)
        case Unary():
            return _unary(node)
        case Convert():
            return _conversion(node.operand.type, node.type)
        case If() | Conditional():
            return ("branch",)
        case Declare():
            return ("local.write",) if node.value else ()
        case Length():
            return ("array.length",)
        case NewArray():
            allocation = "allocate.array.nested" if len(node.sizes) > 1 else "allocate.array"
            return (allocation, *[f"array.write{_stored(node.type.element)}"] * len(node.elements))
        case Lambda():
            return ("allocate.lambda",)
        case Switch():
            return (_switch(node.subject.type),)
        case Jump(kind=JumpKind.THROW):
            return ("throw",)
        case Intrinsic():
            return (node.operation,)
    return ()


def evaluated_children(node: Node) -> list[Node]:
    """The children whose own operations run."""
    if isinstance(node, Assign):
        return [*node.target.children(), node.value]
    return list(node.children())


def turn_operations(loop: Loop | ForEach) -> tuple[str, ...]:
    """What each turn of a loop does besides its condition, body and step."""
    if isinstance(loop, Loop):
        return ("loop.turn",)
    if loop.collection.type.dimensions:
        return "loop.turn", "compare.int", "add.int", "array.read", "local.write"
    return "loop.turn", "iterator.next", "local.write"


def library_operation(method: Method) -> str:
    """The name under which a model prices the work inside a library method. Most overloads share one."""
    name = f"{qualified_name(method.owner)}.{method.name}"
    first = str(method.parameters[0]) if name in _UNLIKE_OVERLOADS and method.parameters else ""
    return f"{name}({first})" if first in _WIDE else name


def overload_operation(method: Method) -> str:
    """The refinement that names one overload, as `java.lang.String.indexOf(String,int)`."""
    parameters = (simple_name(each.name).lstrip("'") + "[]" * each.dimensions for each in method.parameters)
    return f"{qualified_name(method.owner)}.{method.name}({','.join(parameters)})"


def general_operation(operation: str) -> str | None:
    """The operation that this one refines, if there is one."""
    if operation.endswith(")"):
        return operation.partition("(")[0]
    general, _, refinement = operation.rpartition(".")
    is_refined = general in ("box", "unbox", "switch", "runtime.float") or general.endswith(
        (".read", ".write", ".array")
    )
    return general if is_refined or refinement in _REFINEMENTS else None


def _is_folded(node: Expression, depth: int) -> bool:
    """Whether the compiler works the value out, so that nothing is left to run."""
    if not depth or not (node.type.is_primitive or node.type == STRING):
        return False
    match node:
        case Literal():
            return True
        case FieldAccess():
            return node.field.is_static and node.field.is_final
        case Binary():
            return _is_folded(node.right, depth - 1) and _is_folded(node.left, depth - 1)
        case Convert() | Unary(operator="-" | "+" | "~" | "!"):
            return _is_folded(node.operand, depth - 1)
    return False


def _access(place: Expression, action: str) -> tuple[str, ...]:
    refinement = _stored(place.type) if action == "write" else ""
    if isinstance(place, Element):
        return (f"array.{action}{refinement}",)
    if isinstance(place, Unary):
        return (f"pointer.{action}",)
    if not isinstance(place, FieldAccess):
        return ("local.write",) if action == "write" else ()
    if action == "read" and _is_folded(place, 1):
        return ()
    if "volatile" in place.field.modifiers:
        refinement = ".volatile"
    return (f"{'static' if place.field.is_static else 'field'}.{action}{refinement}",)


def _stored(value: Type) -> str:
    """Storing a reference also tells the garbage collector."""
    if not value.is_primitive:
        return ".reference"
    return f".{value.name}" if value.name in _WIDE else ""


def _assignment(node: Assign) -> tuple[str, ...]:
    store = _access(node.target, "write")
    if node.operator is None:
        return store
    if boxed := _BOXES.get(node.type.name):
        update = f"unbox.{boxed}", *_binary(node.operator, node.target, node.value, Type(boxed)), f"box.{boxed}"
        return *_access(node.target, "read"), *update, *store
    return *_access(node.target, "read"), *_binary(node.operator, node.target, node.value, node.type), *store


def _binary(operator: str, left: Expression, right: Expression, result: Type) -> tuple[str, ...]:
    if operator in ("&&", "||"):
        return ("branch",)
    if result == STRING:
        return _concatenation(left, right)
    if operator in ("/", "%") and result.name in ("int", "long") and is_power_of_two(unconverted(right)):
        return (f"{_ARITHMETIC[operator]}.{result.name}.power-of-two",)
    if name := _ARITHMETIC.get(operator) or _BITS.get(operator):
        return (f"{name}.{_width(result)}",)
    return (f"compare.{_width(left.type) if left.type.is_primitive else 'reference'}",)


def _concatenation(left: Expression, right: Expression) -> tuple[str, ...]:
    """A chain of `+` builds one string, and appends each operand to it."""
    if isinstance(left, Binary) and left.type == STRING and not _is_folded(left, _MAX_FOLDED_DEPTH):
        return (_append(right.type),)
    return "string.concat", _append(left.type), _append(right.type)


def _append(value: Type) -> str:
    if value.is_primitive:
        return f"string.append.{_boxed_kind(value)}"
    if value in (STRING, NULL):
        return "string.append.string"
    return f"string.append.{_BOXES.get(value.name, 'object')}"


def _unary(node: Unary) -> tuple[str, ...]:
    if node.operator == "*":
        return _access(node, "read")
    if node.operator == "-":
        return (f"negate.{_width(node.type)}",)
    if node.operator == "~":
        return (f"bitwise.{_width(node.type)}",)
    return ("not",) if node.operator == "!" else ()


def _call(node: Call) -> tuple[str, ...]:
    if isinstance(node, New):
        return "allocate.object", "call.direct"
    if node.dispatch is Dispatch.INLINE or (node.target and library_operation(node.target) == _OBJECT_CONSTRUCTOR):
        return ()
    return (f"call.{node.dispatch.value}",)


def _switch(subject: Type) -> str:
    if subject == STRING:
        return "switch.string"
    return "switch" if subject.is_primitive or subject.name in _BOXES else "switch.enum"


def _conversion(source: Type, target: Type) -> tuple[str, ...]:
    if source.is_primitive and target.is_primitive:
        is_free = source == target or (target.name == "int" and NUMERIC_RANK.get(source.name, 0) < NUMERIC_RANK["int"])
        return () if is_free else (f"convert.{_width(source)}.{_width(target)}",)
    if source.is_primitive:
        return (f"box.{_boxed_kind(source)}",)
    return (f"unbox.{_BOXES.get(source.name) or _boxed_kind(target)}",) if target.is_primitive else ("cast",)


def _boxed_kind(value: Type) -> str:
    return value.name if value.name in ("boolean", "char") else _width(value)


def _width(value: Type) -> str:
    """Narrower integers and booleans are computed as `int`."""
    return value.name if value.name in _WIDE else "int"


def without_package(operation: str) -> str:
    """`SpriteBatch.draw`, for a library's method. An operation of the language stays as it is."""
    return operation[next((at for at, letter in enumerate(operation) if letter.isupper()), 0) :]
