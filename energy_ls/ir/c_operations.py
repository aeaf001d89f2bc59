"""The operations of C and XC. They are finer than Java's, since here each stands for a few instructions."""

from energy_ls.ir.c_nodes import UNDEFINED, CheckedElement, Repeated, StackSlot, is_aggregate
from energy_ls.ir.concurrency import Par, Replicated, Select
from energy_ls.ir.expressions import (
    Assign,
    Binary,
    Call,
    Conditional,
    Convert,
    Element,
    Expression,
    FieldAccess,
    Intrinsic,
    Literal,
    Local,
    Node,
    Unary,
    is_power_of_two,
)
from energy_ls.ir.statements import Body, Declare, ForEach, If, Jump, JumpKind, Loop, Switch
from energy_ls.ir.types import BOOLEAN, POINTER, Type

COPY_SIZES = tuple(1 << bits for bits in range(3, 17))
"""A copy of a struct or an array is priced as one of the next of these sizes, in bytes."""

_FLOAT_ROUTINES = (
    f"runtime.float.{action}-{kind}"
    for action in ("add", "multiply", "divide", "compare", "convert")
    for kind in ("single", "double")
)

UNPRICED = {
    "wait.channel": "time spent waiting on a channel",
    "wait.port": "time spent waiting on a port",
    "wait.timer": "time spent waiting on a timer",
    "wait.select": "time spent waiting in select",
    "traffic.channel": "traffic on a channel",
    **dict.fromkeys(("runtime.float", *_FLOAT_ROUTINES), "floating point, which a library routine computes"),
    "runtime.divide": "64-bit division, which a library routine computes",
    **dict.fromkeys(
        ("runtime.copy", *(f"runtime.copy({size})" for size in COPY_SIZES)),
        "copying or clearing memory, which a library routine does",
    ),
    "runtime.interface": "the protocol of an interface call",
    "runtime.par": "starting and joining threads",
}
"""Terms that are no instructions of the code itself, which a model may have no figure for, and what to call them."""

_NAMES = {"+": "add", "-": "add", "*": "multiply", "/": "divide", "%": "divide", "<<": "shift", ">>": "shift"}
_NAMES |= dict.fromkeys("&|^", "bitwise")
_FLOATS = ("float", "double")
_BYTES = {"byte": 1, "short": 2, "long": 8, "double": 8}
_LARGEST_IMMEDIATE = 11


def operations_of(node: Node) -> tuple[str, ...]:
    """What one execution of a node does, apart from `evaluated_children` and the body of a callee."""
    operands = evaluated_children(node) if isinstance(node, Expression | Declare | Jump) else ()
    loads = (
        each for operand in operands if isinstance(operand, Literal) for each in _per_word("constant", operand.type)
    )
    return *loads, *_own_operations(node)


def evaluated_children(node: Node) -> list[Node]:
    """The children whose own operations run. A small constant is part of the instruction that uses it."""
    match node:
        case StackSlot():
            return []
        case Assign():
            value = [] if _is_immediate(node.operator, node.value) else [node.value]
            return [*evaluated_children(node.target), *value]
        case Unary(operator="&") if not isinstance(node.operand, Assign):
            return evaluated_children(node.operand)
        case Binary() if _is_immediate(node.operator, node.right):
            return [node.left]
        case Element() if _is_immediate("+", node.index):
            return [node.array]
    return list(node.children())


def turn_operations(loop: Loop | ForEach) -> tuple[str, ...]:
    """What each turn of a loop does besides its condition, body and step."""
    if isinstance(loop, Replicated):
        return ()
    is_tested = isinstance(loop, Loop) and loop.condition is not None and not isinstance(loop.condition, Literal)
    return ("loop.turn", "loop.test") if is_tested else ("loop.turn",)


def has_no_test(loop: Loop) -> bool:
    return loop.condition is None or (isinstance(loop.condition, Literal) and bool(loop.condition.value))


def entry_operations(body: Body) -> tuple[str, ...]:
    """What a function does once for each call, besides its statements."""
    return ("function.entry", *(each for variable in body.parameters for each in _per_word("parameter", variable.type)))


def copying(size: int | None) -> str:
    return next((f"runtime.copy({each})" for each in COPY_SIZES if size and size <= each), "runtime.copy")


def with_size(aggregate: Type, size: int | None) -> Type:
    """The type of an assignment that copies so many bytes."""
    return aggregate._replace(arguments=(Type("bytes", dimensions=size or 0),))


def _own_operations(node: Node) -> tuple[str, ...]:
    match node:
        case Local() | FieldAccess() | Element() | Unary(operator="*"):
            return _access(node, "read")
        case Binary():
            return _binary(node.operator, node.left.type, node.right)
        case Assign():
            return _assignment(node)
        case Unary():
            return _unary(node)
        case Convert():
            return _conversion(node.operand.type, node.type)
        case Call():
            return ("call.direct", *["call.argument"] * len(node.arguments))
        case Repeated():
            return (node.operation,) * node.times
        case Intrinsic():
            return (node.operation,)
        case Conditional():
            return "branch", "branch.value"
        case If():
            return ("branch", "branch.else") if node.otherwise else ("branch",)
        case Declare():
            return _per_word("local.write", node.variable.type) if node.value else ()
        case Jump():
            return ("return",) if node.kind is JumpKind.RETURN else ("jump",)
        case Par():
            return ("runtime.par",)
        case Switch() if not isinstance(node, Select):
            return ("switch",)
    return ()


def _access(place: Expression, action: str) -> tuple[str, ...]:
    if is_aggregate(place.type):
        return _address(place)
    if isinstance(place, Local | StackSlot):
        return _per_word(f"local.{action}", place.type)
    if isinstance(place, FieldAccess) and UNDEFINED in place.field.modifiers:
        return ("constant",)
    if isinstance(place, FieldAccess):
        return _per_word(f"{'field' if place.receiver else 'static'}.{action}", place.type)
    narrow = ("access.narrow",) if _size(place.type) < 4 else ()
    if isinstance(place, Element):
        return *_per_word(f"array.{action}", place.type), *narrow, *_indexing(place)
    return *_per_word(f"pointer.{action}", place.type), *narrow


def _address(place: Expression) -> tuple[str, ...]:
    if isinstance(place, Element):
        return "address.element" if isinstance(place.index, Literal) else "address.scaled", *_check(place)
    is_named = isinstance(place, Local) or (isinstance(place, FieldAccess) and place.receiver is None)
    return ("address",) if is_named else ()


def _indexing(element: Element) -> tuple[str, ...]:
    return () if isinstance(element.index, Literal) else ("array.index", *_check(element))


def _check(element: Element) -> tuple[str, ...]:
    return ("array.check",) if isinstance(element, CheckedElement) else ()


def _assignment(node: Assign) -> tuple[str, ...]:
    if is_aggregate(node.type):
        return *_address(node.target), "copy", copying(next((each.dimensions for each in node.type.arguments), None))
    store = _access(node.target, "write")
    if node.operator is None:
        return store
    load = tuple(each.replace(".write", ".read") for each in store if ".write" in each)
    computed_as = node.value.type if node.value.type.name in _FLOATS else node.type
    return *load, *_binary(node.operator, computed_as, node.value), *store


def _binary(operator: str, operand: Type, right: Expression) -> tuple[str, ...]:
    if operator in ("&&", "||"):
        return ("branch.logical",)
    name = _NAMES.get(operator, "compare")
    if operand.name in _FLOATS and not operand.dimensions:
        return f"arithmetic.{operand.name}", _float_routine(name, operand)
    if operand.name == POINTER or operand.dimensions:
        return (
            ("compare.int",) if name == "compare" else ("add.int",) if isinstance(right, Literal) else ("add.pointer",)
        )
    if operand.name == "long":
        return ("divide.long", "runtime.divide") if name == "divide" else (f"{name}.long",)
    if operator in ("==", "!=") and isinstance(right, Literal) and right.value == 0:
        return ("compare.zero",)
    if name in ("multiply", "divide") and is_power_of_two(right) and (name == "multiply" or operand.is_unsigned):
        return ("shift.int",)
    if name == "divide" and isinstance(right, Literal):
        return ("divide.int.power-of-two",) if is_power_of_two(right) else ("divide.int.constant",)
    return (f"{name}.int",)


def _unary(node: Unary) -> tuple[str, ...]:
    if node.operator == "&":
        return _address(node.operand)
    if node.operator == "!":
        return ("not",)
    return () if node.operator == "+" else _per_word("negate", node.type)


def _conversion(source: Type, target: Type) -> tuple[str, ...]:
    if source.name == target.name or not (source.is_primitive and target.is_primitive) or target.name == "void":
        return ()
    if source.name in _FLOATS or target.name in _FLOATS:
        return "convert.float", _float_routine("convert", source, target)
    if source == BOOLEAN:
        return ("convert.boolean",)
    if _size(target) <= _size(source):
        return ()
    return ("convert.long",) if target.name == "long" else ("convert.narrow",)


def _float_routine(action: str, *types: Type) -> str:
    return f"runtime.float.{action}-{'double' if any(_size(each) == 8 for each in types) else 'single'}"


def _is_immediate(operator: str | None, operand: Expression) -> bool:
    if not isinstance(operand, Literal) or not isinstance(operand.value, int):
        return False
    if operator in ("+", "-", "==", "!="):
        return abs(operand.value) <= _LARGEST_IMMEDIATE
    return operator in ("<<", ">>") or (operator in ("*", "/", "%") and is_power_of_two(operand))


def _per_word(operation: str, value: Type) -> tuple[str, ...]:
    return (operation, operation) if _size(value) == 8 else (operation,)


def _size(value: Type) -> int:
    return 4 if value.dimensions else _BYTES.get(value.name, 4)
