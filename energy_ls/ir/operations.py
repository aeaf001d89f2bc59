"""The vocabulary of typed operations that estimates, profiles and models share."""

from energy_ls.ir.declarations import Method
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
)
from energy_ls.ir.statements import Declare, ForEach, If, Jump, JumpKind, Loop, Switch
from energy_ls.ir.types import STRING, Type, qualified_name

_ARITHMETIC = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "remainder"}
_BITS = {"&": "bitwise", "|": "bitwise", "^": "bitwise", "<<": "shift", ">>": "shift", ">>>": "shift"}
_WIDE = ("long", "float", "double")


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
        case Binary():
            return _binary(node.operator, node.left.type, node.type)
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
            return ("allocate.array", *["array.write"] * len(node.elements))
        case Lambda():
            return ("allocate.lambda",)
        case Switch():
            return ("switch",)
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
    """The name under which a model prices the work inside a library method, whatever the overload."""
    return f"{qualified_name(method.owner)}.{method.name}"


def _access(place: Expression, action: str) -> tuple[str, ...]:
    if isinstance(place, Element):
        return (f"array.{action}",)
    if isinstance(place, Unary):
        return (f"pointer.{action}",)
    if not isinstance(place, FieldAccess):
        return ("local.write",) if action == "write" else ()
    if not place.field.is_static:
        return (f"field.{action}",)
    is_inlined = place.field.is_final and (place.type.is_primitive or place.type == STRING)
    return () if is_inlined and action == "read" else (f"static.{action}",)


def _assignment(node: Assign) -> tuple[str, ...]:
    store = _access(node.target, "write")
    if node.operator is None:
        return store
    return *_access(node.target, "read"), *_binary(node.operator, node.type, node.type), *store


def _binary(operator: str, operand: Type, result: Type) -> tuple[str, ...]:
    if operator in ("&&", "||"):
        return ("branch",)
    if result == STRING:
        return ("string.concat",)
    if name := _ARITHMETIC.get(operator) or _BITS.get(operator):
        return (f"{name}.{_width(result)}",)
    return (f"compare.{_width(operand) if operand.is_primitive else 'reference'}",)


def _unary(node: Unary) -> tuple[str, ...]:
    if node.operator == "*":
        return _access(node, "read")
    if node.operator == "-" and not isinstance(node.operand, Literal):
        return (f"negate.{_width(node.type)}",)
    if node.operator == "~":
        return (f"bitwise.{_width(node.type)}",)
    return ("not",) if node.operator == "!" else ()


def _call(node: Call) -> tuple[str, ...]:
    if isinstance(node, New):
        return "allocate.object", "call.direct"
    return () if node.dispatch is Dispatch.INLINE else (f"call.{node.dispatch.value}",)


def _conversion(source: Type, target: Type) -> tuple[str, ...]:
    if source.is_primitive and target.is_primitive:
        return () if source == target else (f"convert.{_width(source)}.{_width(target)}",)
    if source.is_primitive:
        return ("box",)
    return ("unbox",) if target.is_primitive else ("cast",)


def _width(value: Type) -> str:
    """Narrower integers and booleans are computed as `int`."""
    return value.name if value.name in _WIDE else "int"
