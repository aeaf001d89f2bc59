"""Calls that run with no call in the source: those that Java makes, and those that the library makes of the project."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from energy_ls.core.queries import query
from energy_ls.cost.algebra.formulas import ONE, Formula
from energy_ls.cost.algebra.unknowns import LENGTH
from energy_ls.cost.facts.callbacks import (
    Callback,
    Part,
    callbacks_of,
    comparator_type,
    given_comparator,
    is_built_with_comparator,
    own_implementation,
)
from energy_ls.cost.facts.library import behaviour_of, is_text, not_stand_in, size_slot, stand_ins
from energy_ls.ir.declarations import Method, MethodId, TypeKind
from energy_ls.ir.expressions import Assign, Binary, Call, Dispatch, Expression, Lambda, Node, unconverted
from energy_ls.ir.statements import Declare, Evaluate, ForEach, Try
from energy_ls.ir.traversal import walk
from energy_ls.ir.types import NULL, OBJECT, STRING, UNKNOWN, Type, TypeId, is_in_project, simple_name
from energy_ls.library.facts import LIBRARY, OBJECTS
from energy_ls.program.call_graph import targets
from energy_ls.program.program import Program
from energy_ls.symbols.hierarchy import erased, is_interface, is_subtype, subtypes_by_name
from energy_ls.symbols.members import find_field, find_methods, overridden_by

UNKNOWN_CLASS = "an object of unknown class is no long string, collection or record"
NATURAL_ORDER = " is in natural order"

_MAX_RECORD_DEPTH = 4
_MAX_CALLS = 40


@dataclass(slots=True, eq=False)
class ImpliedCall(Call):
    """Its operands are those of the node that implies it, or parts of them, so it evaluates none."""

    times: Formula
    """In the names of our library facts, for the call that implies it."""


@dataclass(slots=True, eq=False)
class Implied:
    """`left_out` names the code that may run but is not followed, and `notes` what is taken not to run."""

    calls: list[ImpliedCall] = field(default_factory=list)
    left_out: set[str] = field(default_factory=set)
    notes: set[str] = field(default_factory=set)


@query
def implied_in(program: Program, method_id: MethodId) -> Mapping[Node, Implied]:
    body, found = program.body(method_id), dict[Node, Implied]()
    for node in walk(body.root, into_lambdas=True) if body else ():
        if (isinstance(node, Call) and not node.is_to_project) or isinstance(node, Try | ForEach) or is_joining(node):
            implied = _Finder(program, node).implied
            if implied.calls or implied.left_out or implied.notes:
                found[node] = implied
    return found


def is_joining(node: Node) -> bool:
    if type(node) is Assign:
        return node.operator == "+" and STRING in (node.type, node.value.type)
    return type(node) is Binary and node.operator == "+" and node.type == STRING


def closes_own_resource(node: Try) -> bool:
    """The project's `close` can change anything."""
    return any(is_in_project(each.name) for each in _resource_types(node))


def unconverted_type(operand: Expression) -> Type:
    """That of a number before it was boxed; for an object, what its cast says."""
    inner = unconverted(operand).type
    return inner if inner.is_primitive else operand.type


def _is_plain(program: Program, type_: Type) -> bool:
    """A number, a box or an enum constant."""
    if type_.dimensions or type_.is_primitive or type_ == NULL:
        return not type_.dimensions
    return LIBRARY.callbacks.types.plain.covers(program.symbols, type_.name)


def _resource_types(node: Try) -> list[Type]:
    declared = [each.variable.type for each in node.resources if isinstance(each, Declare)]
    return [*declared, *(each.expression.type for each in node.resources if isinstance(each, Evaluate))]


class _Finder:
    def __init__(self, program: Program, node: Node) -> None:
        self.implied = Implied()
        self._program, self._symbols, self._node = program, program.symbols, node
        if isinstance(node, Try):
            self.implied.left_out.update(f"{simple_name(each.name)}.close" for each in _resource_types(node))
            # The virtual machine or the library may have built it, stack trace and all.
            self.implied.left_out.update(f"new {simple_name(each.variable.type.name)}" for each in node.catches)
        elif isinstance(node, ForEach):
            self._walk_through(node.collection.type, is_by_iterator=True)
        elif isinstance(node, Call):
            self._library_call(node)
        else:
            for operand in node.children():
                if isinstance(operand, Expression):
                    self._add(Callback(operand, OBJECTS.text, (), ONE))

    def _library_call(self, call: Call) -> None:
        program, comparator = self._program, given_comparator(call)
        callbacks = list(callbacks_of(program, call))
        for callback in callbacks:
            if comparator is None or callback.name != OBJECTS.own_order:
                self._add(callback, call.owner)
            elif not isinstance(comparator, Lambda):
                self._add(
                    Callback(comparator, OBJECTS.given_order, (callback.receiver, *callback.arguments), callback.times)
                )
        for other in stand_ins(call.owner):
            self._add_as(call, other, {each.name for each in callbacks})
        if call.receiver and call.target and call.target.owner == OBJECT.name and call.dispatch is not Dispatch.DIRECT:
            self._add_inherited(Callback(call.receiver, call.name, tuple(call.arguments), ONE), call.owner, 0)
        if (behaviour := behaviour_of(program, call)) and behaviour.work is not None:
            for operand in call.children():
                if isinstance(operand, Expression) and size_slot(program, operand.type):
                    self._walk_through(operand.type, is_by_iterator=False)

    def _add_as(self, call: Call, other: Type, known: set[str]) -> None:
        """A `Map` may be a `TreeMap`, which calls other methods of its keys."""
        is_used = bool(self._program.index.mentions[simple_name(other.name)])
        for callback in callbacks_of(self._program, replace(call, owner=other)):
            implied = None if callback.name in known else self._call(callback)
            if implied and implied.owner.name != STRING.name and targets(self._program, implied):
                if is_used:
                    self._add(callback, other)
                else:
                    self.implied.notes.add(not_stand_in(call.owner, other))
            elif callback.is_sorted and is_used and is_built_with_comparator(self._program, other.name):
                self.implied.left_out.add(f"the comparator of a {simple_name(other.name)}")

    def _walk_through(self, type_: Type, *, is_by_iterator: bool) -> None:
        if size_slot(self._program, type_) == LENGTH or type_ == STRING:
            return
        name = erased(type_).name
        if own := name if is_in_project(name) and is_by_iterator else own_implementation(self._program, name):
            self.implied.left_out.add(
                f"the {'iterator' if is_by_iterator else 'code'} of {self._program.type_name(own)}"
            )

    def _add(self, callback: Callback, collection: Type = UNKNOWN, depth: int = 0) -> None:
        if callback.is_sorted and callback.name == OBJECTS.own_order:
            self._note_order(collection)
        type_ = erased(unconverted_type(callback.receiver))
        is_copied = callback.name == OBJECTS.text and not isinstance(callback.receiver, Part)
        if type_.is_primitive or type_.dimensions or type_ == NULL or (is_copied and is_text(self._program, type_)):
            return
        call = self._call(callback)
        if call is None or len(self.implied.calls) >= _MAX_CALLS:
            if call or callback.name in LIBRARY.callbacks.methods.universal:
                self.implied.left_out.add(f"{simple_name(type_.name)}.{callback.name}")
            return
        if type_ == STRING or targets(self._program, call):
            self.implied.calls.append(call)
        if call.owner.name == comparator_type():
            self.implied.left_out.add("a comparator")
        elif type_ != STRING and call.is_to_library:
            self._add_inherited(callback, type_, depth)

    def _add_inherited(self, callback: Callback, type_: Type, depth: int) -> None:
        """What runs if no class of the project has the method: a record's, or the library's own."""
        symbols, name = self._symbols, callback.name
        if name not in LIBRARY.callbacks.methods.universal or type_.dimensions:
            return
        if _is_plain(self._program, type_):
            return
        if is_in_project(type_.name):
            for each in (type_.name, *sorted(subtypes_by_name(symbols, type_.name))):
                if (header := symbols.header(each)) and header.kind is TypeKind.RECORD and name != OBJECTS.own_order:
                    self._add_components(callback, type_ if each == type_.name else Type(each), depth)
        method = self._method(type_, name, len(callback.arguments))
        is_collection = type_ != UNKNOWN and bool(size_slot(self._program, type_))
        is_open = type_ in (OBJECT, UNKNOWN) or (is_interface(symbols, type_.name) and not is_in_project(type_.name))
        if is_collection or (method and method.owner != OBJECT.name and not method.is_abstract):
            self.implied.left_out.add(f"{simple_name(type_.name)}.{name}")
        elif name != OBJECTS.text and is_open:
            self.implied.notes.add(UNKNOWN_CLASS)

    def _add_components(self, callback: Callback, record: Type, depth: int) -> None:
        declared = self._symbols.declaration(record.name)
        own = self._method(record, callback.name, len(callback.arguments))
        if declared is None or (own and is_in_project(own.owner)):
            return
        if depth >= _MAX_RECORD_DEPTH:
            self.implied.left_out.add(f"{simple_name(record.name)}.{callback.name}")
            return
        for name in declared.fields:
            if (component := find_field(self._symbols, record, name)) and not component.is_static:
                wholes = (callback.receiver, *callback.arguments)
                mine, *others = (Part(each.start, each.end, component.type, each, component) for each in wholes)
                self._add(Callback(mine, callback.name, tuple(others), callback.times), depth=depth + 1)

    def _note_order(self, collection: Type) -> None:
        if is_built_with_comparator(self._program, collection.name) or is_in_project(collection.name):
            self.implied.left_out.add(f"the comparator of a {simple_name(collection.name)}")
        else:
            self.implied.notes.add(f"a {simple_name(collection.name)}{NATURAL_ORDER}")

    def _call(self, callback: Callback) -> ImpliedCall | None:
        receiver, name, arguments, times, _ = callback
        owner = erased(unconverted_type(receiver))
        if owner.is_primitive or owner.dimensions:
            return None
        if (target := self._method(owner, name, len(arguments))) is None:
            general: TypeId = LIBRARY.callbacks.declared_in.get(name, OBJECT.name)
            if not self._may_be(owner, general):
                return None
            owner = Type(general)
            target = self._method(owner, name, len(arguments))
        owner = OBJECT if owner == UNKNOWN else owner
        span = self._node.start, self._node.end
        return target and ImpliedCall(
            *span, target.returns, receiver, name, arguments, target, Dispatch.VIRTUAL, owner, times
        )

    def _may_be(self, type_: Type, general: TypeId) -> bool:
        if not is_in_project(type_.name):
            return not _is_plain(self._program, type_) and type_ != STRING
        return any(is_subtype(self._symbols, each, general) for each in subtypes_by_name(self._symbols, type_.name))

    def _method(self, type_: Type, name: str, arity: int) -> Method | None:
        """Of the overloads, the one that the library knows."""
        for method in find_methods(self._symbols, type_, name):
            is_known = not is_in_project(method.owner) or any(
                not is_in_project(each.owner)
                for each in overridden_by(self._symbols, _as_declared(self._program, method))
            )
            if len(method.parameters) == arity and is_known and not method.is_static:
                return method
        return None


def _as_declared(program: Program, method: Method) -> Method:
    return program.method(method.id) or method
