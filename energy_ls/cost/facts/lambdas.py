"""Which calls may run a lambda, whose body the call graph does not know."""

from energy_ls.core.queries import query
from energy_ls.cost.algebra.unknowns import is_pointer
from energy_ls.ir.expressions import Call, Lambda, Unary
from energy_ls.ir.traversal import walk
from energy_ls.ir.types import TypeId, is_in_project, simple_name
from energy_ls.program.call_graph import callers
from energy_ls.program.program import Program
from energy_ls.symbols.hierarchy import ancestors, is_interface

_NEVER_LAMBDAS = ("iterator", "compareTo", "close", "dispose")


def may_run_lambda(program: Program, call: Call) -> bool:
    """In C, a call through a pointer counts as one."""
    if call.target is None:
        return not call.name or is_through_pointer(call)
    return call.target.is_abstract and call.name not in _NEVER_LAMBDAS and _has_lambdas(program, call.owner.name)


def is_through_pointer(call: Call) -> bool:
    callee = call.receiver
    is_pointed_at = isinstance(callee, Unary) and callee.operator == "*"
    return call.target is None and callee is not None and (is_pointed_at or is_pointer(callee.type))


@query
def _has_lambdas(program: Program, type_id: TypeId) -> bool:
    symbols = program.symbols
    if not is_interface(symbols, type_id):
        return False
    declarations = [each for each in map(symbols.declaration, ancestors(symbols, type_id)) if each]
    methods = (method for each in declarations for same in each.methods.values() for method in same)
    if len({(each.name, len(each.parameters)) for each in methods if each.is_abstract and each.name != "equals"}) != 1:
        return False
    if not is_in_project(type_id):
        return True
    # A lambda stands where its type is named, or in a call of a method that names it.
    naming = program.bodies_mentioning(simple_name(type_id))
    takers = [body.method.id for body in naming if any(each.name == type_id for each in body.method.parameters)]
    roots = [*(body.root for body in naming), *(site.call for each in takers for site in callers(program, each))]
    nodes = (node for root in roots for node in walk(root, into_lambdas=True))
    return any(isinstance(node, Lambda) and node.type.name == type_id for node in nodes)
