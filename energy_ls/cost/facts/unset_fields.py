"""A field that is given one value still holds zero until then, and for good in an object that skips the assignment."""

from collections.abc import Iterator

from energy_ls.analysis.constants import library_constant
from energy_ls.analysis.definitions import only_value
from energy_ls.ir.declarations import CONSTRUCTOR, INITIALISER, Field, MethodId
from energy_ls.ir.expressions import Assign, Call, Expression, FieldAccess, New, Node, This, unconverted
from energy_ls.ir.traversal import find_all, walk
from energy_ls.ir.types import TypeId, is_in_project
from energy_ls.program.call_graph import targets
from energy_ls.program.program import Program
from energy_ls.symbols.hierarchy import ancestors, superclass
from energy_ls.symbols.members import declared_methods

_MAX_METHODS = 100


def may_be_read_unset(program: Program, field: Field) -> bool:
    """Of a field with an `only_value`, or of any that the value is worked out from."""
    fields = [field]
    for each in fields:
        if (found := only_value(program, each)) is None:
            continue
        setter, value = found
        parts = [part.field for part in find_all(value, FieldAccess) if library_constant(part.field) is None]
        is_copied_by_compiler = all(part.is_final and part.initialiser for part in (each, *parts))
        if not is_copied_by_compiler and not _is_set_first(program, each, setter, value):
            return True
        fields += [part for part in parts if part not in fields]
    return False


def _is_set_first(program: Program, field: Field, setter: MethodId, value: Expression) -> bool:
    body = program.known_body(setter)
    write = next((each for each in find_all(body.root, Assign) if each.value is value), None)
    if write is None or not isinstance(write.target, FieldAccess) or body.method.is_static != field.is_static:
        return False
    if field.is_static:
        starts = [_static_initialisers(program, field.owner)]
    elif isinstance(write.target.receiver, This):
        starts = _ways_to_build(program, field.owner)
    else:
        return False
    for methods in starts:
        earlier: list[Node] = []
        for node in _in_order(program, methods, ()):
            if isinstance(node, Assign) and isinstance(node.target, FieldAccess) and node.target.field.key == field.key:
                break
            earlier.append(node)
        else:
            return False
        if _may_read(program, [*earlier, *walk(value)], field):
            return False
    return True


def _in_order(program: Program, methods: list[MethodId], open_methods: tuple[MethodId, ...]) -> Iterator[Node]:
    """With `this(...)`, `super(...)` and the initialisers of the object replaced by their bodies."""
    for method_id in methods:
        body = None if method_id in open_methods else program.body(method_id)
        for node in walk(body.root, into_lambdas=True) if body else ():
            if isinstance(node, Call) and not isinstance(node, New) and node.name in (CONSTRUCTOR, INITIALISER):
                yield from (part for each in node.arguments for part in walk(each, into_lambdas=True))
                if node.target and node.is_to_project:
                    yield from _in_order(program, [node.target.id], (*open_methods, method_id))
            else:
                yield node


def _may_read(program: Program, nodes: list[Node], field: Field) -> bool:
    followed: set[MethodId] = set()
    for node in nodes:
        onward: list[MethodId] = []
        if isinstance(node, FieldAccess) and node.field.key == field.key:
            return True
        if isinstance(node, Call):
            # The library may call back what it is given.
            if not node.is_to_project and any(isinstance(unconverted(each), This) for each in node.arguments):
                return True
            onward += targets(program, node)
        if field.is_static and isinstance(node, Call | FieldAccess):
            used = node.owner.name if isinstance(node, Call) else node.field.owner
            onward += _static_initialisers(program, used) if used != field.owner else []
        for method_id in onward:
            if method_id not in followed and (body := program.body(method_id)):
                followed.add(method_id)
                nodes += walk(body.root, into_lambdas=True)
        if len(followed) > _MAX_METHODS:
            return True
    return False


def _ways_to_build(program: Program, type_id: TypeId) -> list[list[MethodId]]:
    symbols = program.symbols
    if own := declared_methods(symbols, type_id, CONSTRUCTOR):
        return [[each.id] for each in own]
    # An anonymous class has none of its own.
    parent = superclass(symbols, type_id).name
    inherited = declared_methods(symbols, parent, CONSTRUCTOR) if is_in_project(parent) else ()
    initialisers = [each.id for each in declared_methods(symbols, type_id, INITIALISER) if not each.is_static]
    return [[each.id, *initialisers] for each in inherited] or [initialisers]


def _static_initialisers(program: Program, type_id: TypeId) -> list[MethodId]:
    owners = [each for each in ancestors(program.symbols, type_id) if is_in_project(each)]
    declared = (each for owner in reversed(owners) for each in declared_methods(program.symbols, owner, INITIALISER))
    return [each.id for each in declared if each.is_static]
