"""Access paths, such as `this.ship.x`, that see through simple getters and setters."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from energy_ls.analysis.dependence.places import Kind, Place, Places
from energy_ls.analysis.dependence.roles import aspects_of
from energy_ls.core.queries import query
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Assign, Call, Element, Expression, FieldAccess, Local, Node, This, unconverted
from energy_ls.ir.statements import Jump
from energy_ls.ir.traversal import find_all, walk
from energy_ls.library.facts import NAMING
from energy_ls.program.program import Program

_MAX_ACCESSOR_NODES = 80


@lru_cache(maxsize=64)  # A chain of calls asks for each link in turn, which would take quadratic time.
def access_path_of(expression: Expression | None) -> str:
    match expression and unconverted(expression):
        case This():
            return "this"
        case Local(variable=variable):
            return variable.name
        case FieldAccess(receiver=receiver, field=field):
            return f"{access_path_of(receiver) if receiver else field.owner}.{field.name}"
        case Element(array=array):
            return f"{access_path_of(array)}.[]"
        case Call(receiver=receiver, name=name):
            # Chained mutators return their receiver.
            is_chained = receiver is not None and expression is not None and expression.type == receiver.type
            is_getter = name.startswith(NAMING.getters) or not is_chained
            return f"{access_path_of(receiver)}.{aspects_of(name)[0]}" if is_getter else access_path_of(receiver)
    return "?"


def as_places(access_paths: Iterable[str]) -> Places:
    return frozenset(Place(Kind.ACCESS_PATH, each) for each in access_paths)


def set_by(call: Call) -> list[str]:
    """What a library's setter sets."""
    receiver = access_path_of(call.receiver)
    return [f"{receiver}.{aspect}" if aspect else receiver for aspect in aspects_of(call.name)]


def reads_own(written: Iterable[str], sources: Places, *, or_part: bool = False) -> bool:
    """Whether a value was computed from one of the places that it is written to or, if asked, from a part of one."""
    read = [each.owner for each in sources if each.kind is Kind.ACCESS_PATH]
    return any(one == other or (or_part and other.startswith(f"{one}.")) for one in written for other in read)


def seen_from(receiver: Expression | None, access_path: str) -> str:
    """A callee's access path in its caller's terms."""
    return (
        access_path_of(receiver) + access_path.removeprefix("this") if access_path.startswith("this.") else access_path
    )


@query
def returned_by(program: Program, method_id: MethodId) -> tuple[str, ...]:
    """What a short method with one `return` computes its result from."""
    body = program.body(method_id)
    if body is None or not _is_short(body.root):
        return ()
    values = [jump.value for jump in find_all(body.root, Jump) if jump.value]
    if len(values) != 1:
        return ()
    read = (node for node in walk(values[0]) if isinstance(node, FieldAccess | Call | Element))
    return tuple(sorted({each for each in map(access_path_of, read) if each.startswith("this.") or "@" in each}))


@query
def stored_by(program: Program, method_id: MethodId) -> tuple[tuple[int, str], ...]:
    """Each parameter of a short method, by its number, with where the method stores it."""
    body = program.body(method_id)
    if body is None or not _is_short(body.root):
        return ()
    stores: list[tuple[list[str], Expression]] = []
    for node in walk(body.root):
        if isinstance(node, Assign) and not node.operator and not isinstance(node.target, Local):
            stores.append(([access_path_of(node.target)], node.value))
        elif isinstance(node, Call) and node.name.startswith(NAMING.setters) and not node.is_to_project:
            receiver = access_path_of(node.receiver)
            parts = [f"{receiver}.{axis}" for axis in "xyz"] if node.name in NAMING.setters else []
            stores += [([*set_by(node), *parts], argument) for argument in node.arguments]
    return tuple(
        (number, access_path)
        for access_paths, value in stores
        for use in find_all(value, Local)
        for number, parameter in enumerate(body.parameters)
        if use.variable is parameter
        for access_path in access_paths
    )


def _is_short(root: Node) -> bool:
    return not any(islice(walk(root), _MAX_ACCESSOR_NODES, None))
