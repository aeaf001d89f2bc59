"""What it takes to build a resource, and whether that is the same on every frame."""

from dataclasses import dataclass, field

from energy_ls.analysis.definitions import only_value
from energy_ls.core.queries import query
from energy_ls.core.spans import contains
from energy_ls.core.wording import shortened
from energy_ls.fixes.hoist.exposure import unseen_writer
from energy_ls.fixes.hoist.refusal import NotHoistableError
from energy_ls.fixes.new_methods import family_of
from energy_ls.games.resources import is_android_resource, resource_built_by
from energy_ls.ir.declarations import Field, MethodId
from energy_ls.ir.expressions import (
    Assign,
    Binary,
    Call,
    Conditional,
    Convert,
    Expression,
    FieldAccess,
    Literal,
    Local,
    New,
    This,
    Unary,
    Variable,
)
from energy_ls.ir.statements import Block, Declare, Evaluate, Statement
from energy_ls.ir.traversal import find_all, walk
from energy_ls.ir.types import Type, is_in_project, qualified_name
from energy_ls.library.facts import LIBRARY, OBJECTS, TYPES
from energy_ls.program.call_graph import returned_expression, targets
from energy_ls.program.fields import writes_of
from energy_ls.program.mentions import words_of
from energy_ls.program.program import Program

_MAX_FACTORY_DEPTH = 3
_MAX_QUOTED = 40


@dataclass(slots=True)
class Recipe:
    """`moved` statements serve only the resource; `copied` ones declare plain values that stay in use."""

    moved: list[Statement] = field(default_factory=list)
    copied: list[Statement] = field(default_factory=list)
    is_self_contained: bool = True
    """It reads constants only, and runs none of the project's code, so it can be followed at any time."""
    reads_own_fields: bool = False
    reads_changing_file: bool = False
    queries_files: bool = False
    """It asks what a file holds, or whether it is there."""
    unseen: str = ""
    """What may change one of its inputs, that could not be followed."""

    @property
    def statements(self) -> list[Statement]:
        return sorted([*self.moved, *self.copied], key=lambda each: each.start)


def recipe_for(program: Program, method_id: MethodId, built: Expression) -> Recipe:
    reader = _Reader(program, method_id, Recipe(), _MAX_FACTORY_DEPTH)
    reader.require(built)
    reader.sort_plain_locals(built)
    reader.require_no_use_left_behind(built)
    return reader.recipe


def is_invariant(program: Program, method_id: MethodId, expression: Expression) -> bool:
    reader = _Reader(program, method_id, Recipe(), _MAX_FACTORY_DEPTH)
    try:
        reader.require(expression)
    except NotHoistableError:
        return False
    return not (reader.recipe.moved or reader.recipe.unseen)


def reads_only_constants(program: Program, expression: Expression) -> bool:
    nodes = list(walk(expression))
    fields = (each.field for each in nodes if isinstance(each, FieldAccess) and is_in_project(each.field.owner))
    is_constant = all(_is_compile_time_constant(program, each, _MAX_FACTORY_DEPTH) for each in fields)
    return is_constant and not any(isinstance(each, Local) for each in nodes)


def is_captured(program: Program, method_id: MethodId, variable: Variable) -> bool:
    """Whether an anonymous or local class uses a local. Its methods are bodies of their own."""
    return variable.start in _captured_in(program, method_id)


def is_asserted(program: Program, method_id: MethodId, variable: Variable) -> bool:
    """Whether an `assert` may name a local. It is lowered to an empty block, since it is off by default."""
    return variable.name.encode() in _words_in_empty_blocks(program, method_id)


@query
def _words_in_empty_blocks(program: Program, method_id: MethodId) -> set[bytes]:
    empty = (program.text_of(method_id, each) for each in program.flow(method_id).blocks if not each.statements)
    return words_of(" ".join(empty).encode())


@query
def _captured_in(program: Program, method_id: MethodId) -> frozenset[int]:
    """The offsets at which those locals are declared."""
    home = program.index.homes[method_id]
    others = (body for each, body in program.bodies(home.unit).items() if each != method_id) if home else ()
    return frozenset(each.variable.start for body in others for each in find_all(body.root, Local, into_lambdas=True))


class _Reader:
    def __init__(self, program: Program, method_id: MethodId, recipe: Recipe, depth: int) -> None:
        self.recipe = recipe
        self._program = program
        self._method_id = method_id
        self._flow = program.flow(method_id)
        self._depth = depth
        self._plain: list[Declare] = []
        self._seen: set[Variable] = set()

    def require(self, expression: Expression) -> None:
        match expression:
            case Literal() if len(self._program.source_of(self._method_id, expression).splitlines()) > 1:
                raise NotHoistableError("moving a text block could change it: build this once, and keep it in a field")
            case Literal():
                return
            case Binary() | Unary() | Convert() | Conditional():
                self._require_parts(expression)
            case FieldAccess():
                self._require_field(expression)
            case Local():
                self._require_local(expression)
            case Call():
                self._require_call(expression)
            case _ if not is_android_resource(expression):
                raise self._varies(expression)

    def sort_plain_locals(self, built: Expression) -> None:
        for declaration in sorted(self._plain, key=lambda each: -each.start):
            (self.recipe.copied if self._stays(declaration, built) else self.recipe.moved).append(declaration)

    def require_no_use_left_behind(self, built: Expression) -> None:
        for statement in self.recipe.moved:
            if isinstance(statement, Declare) and self._stays(statement, built):
                raise NotHoistableError(f"`{statement.variable.name}` has other uses: build both once, and keep them")

    def _stays(self, declaration: Declare, built: Expression) -> bool:
        leaving = [built, *self.recipe.moved]
        if any(is_used(self._program, self._method_id, declaration.variable) for is_used in (is_captured, is_asserted)):
            return True
        return not all(any(contains(each, use) for each in leaving) for use in self._flow.uses(declaration))

    def _require_parts(self, expression: Expression) -> None:
        for part in expression.children():
            assert isinstance(part, Expression)
            self.require(part)

    def _require_field(self, access: FieldAccess) -> None:
        declared = access.field
        if not is_in_project(declared.owner) and declared.is_static:
            return
        program, recipe = self._program, self.recipe
        is_plain_enum = "enum" in declared.modifiers and not any(
            program.symbols.methods(each, OBJECTS.text) for each in family_of(program, declared.owner)
        )
        is_own = access.receiver is None or isinstance(access.receiver, This)
        if not (is_own and (_is_immutable(access.type) or is_plain_enum) and _is_set_once(program, declared)):
            raise self._varies(access)
        given = only_value(program, declared)
        recipe.unseen = recipe.unseen or unseen_writer(program, declared)
        recipe.reads_changing_file |= str(access.type) == TYPES.file.simple and not (
            given and _is_read_only_file(given[1])
        )
        if not _is_compile_time_constant(program, declared, _MAX_FACTORY_DEPTH):
            recipe.is_self_contained = False
            recipe.reads_own_fields |= not declared.is_static

    def _require_local(self, local: Local) -> None:
        is_factory = self._depth < _MAX_FACTORY_DEPTH
        if local.variable in self._seen or (is_factory and local.variable in self._flow.body.parameters):
            return
        self._seen.add(local.variable)
        match self._flow.definitions(local):
            case [Declare(value=Expression() as value) as declaration] if self._flow.stands_alone(declaration):
                self.require(value)
            case _:
                raise self._varies(local)
        if _is_immutable(local.type):
            self._plain.append(declaration)
        else:
            self._require_preparation(declaration, local)

    def _require_preparation(self, declaration: Declare, use: Local) -> None:
        """A pixmap or a parameter object: all else that is done with it must be plain set-up or its disposal."""
        block, consumer = self._flow.parents[declaration], self._flow.statement_of(use)
        if (
            not isinstance(declaration.value, New)
            or not isinstance(block, Block)
            or self._flow.parents[consumer] is not block
        ):
            raise self._varies(use)
        self.recipe.moved.append(declaration)
        for other in self._flow.uses(declaration):
            statement = self._flow.statement_of(other)
            if statement is consumer:
                continue
            if self._flow.parents[statement] is not block or not isinstance(statement, Evaluate):
                raise self._varies(use)
            match statement.expression:
                case Call(receiver=receiver) as call if receiver is other and not targets(self._program, call):
                    values = list(call.arguments)
                case Assign(target=FieldAccess(receiver=receiver), value=value) if receiver is other:
                    values = [value]
                case _:
                    raise self._varies(use)
            for value in values:
                self.require(value)
            self.recipe.moved.append(statement)

    def _require_call(self, call: Call) -> None:
        program, owner = self._program, qualified_name(call.owner.name)
        resource = resource_built_by(program, call)
        is_on_this = call.receiver is None or isinstance(call.receiver, This)
        if resource and resource.captures_screen:
            raise NotHoistableError("it captures the screen: draw into one FrameBuffer that you keep instead")
        self.recipe.reads_changing_file |= bool(resource and resource.reads_any_file) or (
            isinstance(call, New) and str(call.type) == TYPES.file.simple
        )
        if owner == TYPES.files:
            self.recipe.reads_changing_file |= not _is_read_only_file(call)
        elif call.name in LIBRARY.hoisting.context_getters and not targets(program, call):
            if is_on_this:
                return
        elif is_on_this and self._depth and (returned := returned_expression(program, call)):
            self.recipe.is_self_contained = False
            _Reader(program, returned[0], self.recipe, self._depth - 1).require(returned[1])
            for argument in call.arguments:
                self.require(argument)
            return
        elif not (resource or _only_reads(call) or _is_plain_creation(call)):
            raise self._varies(call)
        is_on_file = str(call.owner) == TYPES.file.simple and not isinstance(call, New)
        self.recipe.queries_files |= is_on_file and call.name not in LIBRARY.hoisting.naming_files
        self._require_parts(call)

    def _varies(self, expression: Expression) -> NotHoistableError:
        text = shortened(self._program.text_of(self._method_id, expression), _MAX_QUOTED)
        return NotHoistableError(f"`{text}` can vary: build each variant once, keep them, and choose among them")


def _is_set_once(program: Program, declared: Field) -> bool:
    """A constructor that writes a static field, or another object's, writes it again for each new object."""
    if declared.is_final:
        return True
    if only_value(program, declared) is None:
        return False
    (method_id, assignment), *_ = writes_of(program, declared.key)
    if declared.is_static:
        return program.flow(method_id).body.method.is_static
    return isinstance(assignment.target, FieldAccess) and isinstance(assignment.target.receiver, This)


def _is_compile_time_constant(program: Program, declared: Field, steps: int) -> bool:
    """Reading one runs no initialiser, and cannot come too early."""
    given = only_value(program, declared) if declared.is_final and declared.initialiser and steps else None
    home = program.index.homes[given[0]] if given else None
    # The constant of a local class cannot be named outside its method.
    return (
        given is not None
        and home is not None
        and home.unit == given[0]
        and all(
            _is_compile_time_constant(program, each.field, steps - 1)
            if isinstance(each, FieldAccess)
            else isinstance(each, Literal | Binary | Unary | Convert | This)
            for each in walk(given[1])
        )
    )


def _is_read_only_file(value: Expression) -> bool:
    is_from_files = isinstance(value, Call) and qualified_name(value.owner.name) == TYPES.files
    return isinstance(value, Call) and is_from_files and value.name in LIBRARY.resources.read_only_files


def _only_reads(call: Call) -> bool:
    return call.owner.name in LIBRARY.hoisting.pure_owners and call.name not in LIBRARY.hoisting.not_only_reading


def _is_plain_creation(call: Call) -> bool:
    facts, name = LIBRARY.hoisting, call.type.name
    is_known = name.startswith(facts.frameworks) or name in facts.plain_values
    return isinstance(call, New) and is_known and not is_in_project(name)


def _is_immutable(value: Type) -> bool:
    return value.is_primitive or (not value.dimensions and value.name in LIBRARY.hoisting.immutable)
