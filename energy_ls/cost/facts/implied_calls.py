"""Calls that Java makes with no call in the source, so that the call graph does not have them."""

from energy_ls.ir.expressions import Assign, Binary, Node, unconverted
from energy_ls.ir.statements import Declare, Try
from energy_ls.ir.types import STRING, Type, is_in_project, simple_name
from energy_ls.program.program import Program
from energy_ls.symbols.hierarchy import ancestors


def implied_calls(program: Program, node: Node) -> list[str]:
    """The `close` of each resource of a `try`, and the project's own `toString` of what is joined to a string."""
    if isinstance(node, Try):
        return [f"{simple_name(each.name)}.close" for each in _resource_types(node)]
    if isinstance(node, Binary | Assign) and node.operator == "+" and node.type == STRING:
        types = (
            unconverted(each).type for each in ((node.value,) if isinstance(node, Assign) else (node.left, node.right))
        )
        return [f"{simple_name(each.name)}.toString" for each in types if _has_own_text(program, each)]
    return []


def closes_own_resource(node: Try) -> bool:
    """The project's `close` can change anything."""
    return any(is_in_project(each.name) for each in _resource_types(node))


def _resource_types(node: Try) -> list[Type]:
    return [each.variable.type for each in node.resources if isinstance(each, Declare)]


def _has_own_text(program: Program, type_: Type) -> bool:
    if type_.dimensions or not is_in_project(type_.name):
        return False
    own = filter(is_in_project, ancestors(program.symbols, type_.name))
    return any(each and "toString" in each.methods for each in map(program.symbols.declaration, own))
