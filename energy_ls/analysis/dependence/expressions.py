"""Reads expressions: what each value is computed from, and what is written on the way."""

from abc import ABC, abstractmethod

from energy_ls.analysis.dependence.access_paths import access_path_of, as_places, reads_own
from energy_ls.analysis.dependence.calls import read_call, written_through
from energy_ls.analysis.dependence.paths import Shape
from energy_ls.analysis.dependence.places import NOWHERE, Kind, Place, Places, Value
from energy_ls.analysis.dependence.recorder import Recorder
from energy_ls.analysis.dependence.roles import Role, role_of
from energy_ls.flow.definitions import Definition, defined_by
from energy_ls.ir.declarations import TypeKind
from energy_ls.ir.expressions import (
    Assign,
    Binary,
    Call,
    Conditional,
    Convert,
    Element,
    Expression,
    FieldAccess,
    Lambda,
    Literal,
    Local,
    Node,
    StatementValue,
    This,
    Variable,
    unconverted,
)
from energy_ls.ir.statements import Statement
from energy_ls.ir.types import is_in_project
from energy_ls.library.facts import LIBRARY, PACKAGES

_NOTHING = Value()


class ExpressionReader(ABC):
    """One pass in source order. A local has what its reaching definitions gave it, and what was put into its object."""

    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self._flow = recorder.program.flow(recorder.method)
        self._defined: dict[Definition, Value] = {}
        self._carried: dict[Definition, Place] = {}
        self._contents: dict[Variable, Places] = {}
        self._depths: dict[Variable, int] = {}

    @abstractmethod
    def nested(self, node: Statement) -> Value:
        """Read the statement of a lambda or of a switch expression, and give what it yields."""

    def define(self, definition: Definition, value: Value) -> Value:
        variable = definition if isinstance(definition, Variable) else defined_by(definition)
        assert variable is not None
        if not isinstance(definition, Assign):
            self._depths[variable] = len(self.recorder.path)
        value = Value(self._chosen(variable, value.sources), NOWHERE if variable.type.is_primitive else value.holders)
        self._defined[definition] = value
        if carried := self._carried.get(definition):
            self.recorder.flow(value.sources - {carried}, carried)
        return value

    def value(self, node: Node | None) -> Value:
        match node:
            case None | Literal():
                return _NOTHING
            case Local():
                return self._local(node)
            case FieldAccess():
                return self._field(node)
            case Call():
                return self._call(node)
            case Convert():
                return self.value(node.operand)
            case Assign():
                return self._assign(node)
            case Binary(operator="&&" | "||"):
                left = self.value(node.left).sources
                with self.recorder.inside(self.recorder.branch(Shape.CHOICE, left, node.left), node.operator == "||"):
                    return Value(left | self.value(node.right).sources)
            case Conditional():
                return self._conditional(node)
            case Element():
                array = self.value(node.array)
                sources = array.sources | self.value(node.index).sources | as_places([access_path_of(node)])
                return Value(sources, array.holders)
            case Lambda():
                return self._lambda(node, Shape.LATER, _NOTHING)
            case StatementValue(statement=Statement() as statement):
                return self.nested(statement)
        return Value(NOWHERE.union(*(self.value(child).sources for child in node.children())))

    def _local(self, node: Local) -> Value:
        given = [self._given_by(each) for each in self._flow.definitions(node)]
        sources = self._contents.get(node.variable, NOWHERE).union(*(each.sources for each in given))
        return Value(self.recorder.merged(sources), NOWHERE.union(*(each.holders for each in given)))

    def _given_by(self, definition: Definition) -> Value:
        """An assignment that has not been read yet reaches its use round a loop."""
        if definition in self._defined or not isinstance(definition, Assign):
            return self._defined.get(definition, _NOTHING)
        if definition not in self._carried:
            self._carried[definition] = self.recorder.new_place(Kind.CARRIED)
        return Value(frozenset({self._carried[definition]}))

    def _field(self, node: FieldAccess) -> Value:
        field, receiver = node.field, self.value(node.receiver)
        if field.is_final and field.type.is_primitive and field.is_static:
            return _NOTHING
        sources = {each for each in receiver.sources if each.kind is not Kind.ACCESS_PATH}
        sources.add(Place(Kind.ACCESS_PATH, access_path_of(node)))
        if not is_in_project(field.owner) and not isinstance(node.receiver, This):
            return Value(frozenset(sources), receiver.holders)
        place = Place(Kind.FIELD, *field.key)
        return Value(frozenset((*sources, place)), NOWHERE if field.type.is_primitive else frozenset({place}))

    def _conditional(self, node: Conditional) -> Value:
        sources, holders = self.value(node.condition).sources, NOWHERE
        branch = self.recorder.branch(Shape.CHOICE, sources, node.condition)
        for number, part in enumerate((node.then, node.otherwise)):
            with self.recorder.inside(branch, number):
                value = self.value(part)
            sources, holders = sources | value.sources, holders | value.holders
        return Value(sources, holders)

    def _call(self, node: Call) -> Value:
        receiver = self.value(node.receiver)
        runs_now = node.name in LIBRARY.frames.immediate_lambdas
        arguments = [
            self._lambda(each, Shape.LOOP, receiver) if runs_now and isinstance(each, Lambda) else self.value(each)
            for each in node.arguments
        ]
        result = read_call(self.recorder, node, receiver, arguments)
        is_library = not node.is_to_project
        if isinstance(node.receiver, Local) and is_library and self._fills_receiver(node):
            self._put_into(node.receiver.variable, result.sources)
        return result

    def _fills_receiver(self, node: Call) -> bool:
        role = role_of(self.recorder.program, node.owner.name, node.name)
        return role in (Role.SET, Role.RESET, Role.GROW, Role.ACCUMULATE)

    def _lambda(self, node: Lambda, shape: Shape, element: Value) -> Value:
        with self.recorder.inside(self.recorder.branch(shape, element.sources, node), 0):
            for parameter in node.parameters:
                self.define(parameter, element)
            return self.nested(node.body) if isinstance(node.body, Statement) else self.value(node.body)

    def _assign(self, node: Assign) -> Value:
        target, value = node.target, self.value(node.value)
        if isinstance(target, Local):
            before = self._local(target).sources if node.operator else NOWHERE
            return self.define(node, value._replace(sources=value.sources | before))
        container = target.array if isinstance(target, Element) else None
        if isinstance(target, FieldAccess) and not is_in_project(target.field.owner):
            container = None if isinstance(target.receiver, This) else target.receiver
        if container is not None:
            written = written_through(self.recorder, container, self.value(container).holders)
            self.value(target.index if isinstance(target, Element) else None)
            if isinstance(container, Local):
                self._put_into(container.variable, value.sources)
        elif isinstance(target, FieldAccess):
            self.value(target.receiver)
            written = frozenset({Place(Kind.FIELD, *target.field.key)})
        else:
            written = NOWHERE
        access_paths = [access_path_of(target)]
        if node.operator or self._is_from_itself(node, access_paths, value):
            role = Role.ACCUMULATE
        else:
            role = Role.SET if container is not None and not isinstance(target, Element) else Role.ASSIGN
        self.recorder.write(role, node, value.sources, written, access_paths)
        return Value(value.sources | written if node.operator else value.sources, value.holders)

    def _is_from_itself(self, node: Assign, access_paths: list[str], value: Value) -> bool:
        """An object counts only as in `node = node.next`: handing one round, as a swap or a pool does, is no update."""
        declared = self.recorder.program.symbols.declaration(node.type.name)
        is_plain = declared is None or declared.kind is TypeKind.ENUM or declared.id.startswith(PACKAGES.core)
        if is_plain and not node.type.dimensions and not node.type.is_variable:
            return reads_own(access_paths, value.sources) and not self._is_restored(node, access_paths[0])
        return _is_step_from(unconverted(node.value), access_paths[0])

    def _is_restored(self, node: Assign, access_path: str) -> bool:
        """As in `int saved = lives; …; lives = saved;`."""
        value = unconverted(node.value)
        saved = self._flow.value_of(value) if isinstance(value, Local) else None
        return saved is not None and access_path_of(saved) == access_path

    def _put_into(self, variable: Variable, sources: Places) -> None:
        self._contents[variable] = self._chosen(variable, self._contents.get(variable, NOWHERE) | sources)

    def _chosen(self, variable: Variable, sources: Places) -> Places:
        """With the conditions between the variable's declaration and here."""
        return self.recorder.merged(sources | self.recorder.conditions(self._depths.get(variable, 0)))


def _is_step_from(value: Expression, access_path: str) -> bool:
    return isinstance(value, Call | FieldAccess) and access_path_of(value.receiver) == access_path
