"""What it takes to build a resource, and whether that is the same on every frame."""

from dataclasses import dataclass, field

from energy_ls.core.spans import contains
from energy_ls.core.wording import shortened
from energy_ls.ir.declarations import MethodId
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
from energy_ls.ir.traversal import find_all
from energy_ls.ir.types import Type, is_in_project, qualified_name
from energy_ls.program.call_graph import returned_expression, targets
from energy_ls.program.constants import only_value
from energy_ls.program.program import Program
from energy_ls.program.resources import is_android_resource, resource_built_by
from energy_ls.rules.loads.refusal import NotHoistableError
from energy_ls.symbols.knowledge import library_facts

_IMMUTABLE = ("String", "FileHandle")
_ANDROID_HANDLES = ("android.content.Context", "android.content.res.Resources")
_ANDROID_CONTEXT = ("getResources", "getContext")
_PURE_OWNERS = ("java.lang.String", "com.badlogic.gdx.files.FileHandle", "com.badlogic.gdx.graphics.Color")
_MAX_FACTORY_DEPTH = 3
_MAX_QUOTED = 40


@dataclass(slots=True)
class Recipe:
    """`moved` statements serve only the resource; `copied` ones declare plain values that stay in use."""

    moved: list[Statement] = field(default_factory=list)
    copied: list[Statement] = field(default_factory=list)
    needs_constructed_owner: bool = False
    reads_changing_file: bool = False

    @property
    def statements(self) -> list[Statement]:
        return sorted([*self.moved, *self.copied], key=lambda each: each.start)


def recipe_for(program: Program, method_id: MethodId, built: Expression) -> Recipe:
    reader = _Reader(program, method_id, Recipe(), _MAX_FACTORY_DEPTH)
    reader.require(built)
    reader.sort_plain_locals(built)
    reader.require_no_use_left_behind(built)
    return reader.recipe


def is_captured(program: Program, method_id: MethodId, variable: Variable) -> bool:
    """Whether an anonymous or local class uses a local. Its methods are bodies of their own."""
    home = program.index.homes[method_id]
    others = (body for each, body in program.bodies(home.unit).items() if each != method_id) if home else ()
    return any(
        local.variable.start == variable.start
        for body in others
        for local in find_all(body.root, Local, into_lambdas=True)
    )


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
        return is_captured(self._program, self._method_id, declaration.variable) or not all(
            any(contains(each, use) for each in leaving) for use in self._flow.uses(declaration)
        )

    def _require_parts(self, expression: Expression) -> None:
        for part in expression.children():
            assert isinstance(part, Expression)
            self.require(part)

    def _require_field(self, access: FieldAccess) -> None:
        declared = access.field
        if not is_in_project(declared.owner) and declared.is_static:
            return
        is_fixed = declared.is_final or only_value(self._program, declared) is not None
        is_immutable = _is_immutable(access.type) or "enum" in declared.modifiers
        if not (is_fixed and is_immutable and (access.receiver is None or isinstance(access.receiver, This))):
            raise self._varies(access)
        self.recipe.needs_constructed_owner |= not declared.is_static and declared.initialiser is None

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
        self.recipe.reads_changing_file |= call.name == "decodeFile" or (
            isinstance(call, New) and str(call.type) == "FileHandle"
        )
        if owner == "com.badlogic.gdx.Files":
            self.recipe.reads_changing_file |= call.name not in library_facts("resources")["read-only-files"]
        elif call.name in _ANDROID_CONTEXT and not targets(program, call):
            if is_on_this:
                return
        elif is_on_this and self._depth and (returned := returned_expression(program, call)):
            _Reader(program, returned[0], self.recipe, self._depth - 1).require(returned[1])
            for argument in call.arguments:
                self.require(argument)
            return
        elif not (resource or owner in _PURE_OWNERS or (isinstance(call, New) and not is_in_project(call.type.name))):
            raise self._varies(call)
        self._require_parts(call)

    def _varies(self, expression: Expression) -> NotHoistableError:
        text = shortened(self._program.text_of(self._method_id, expression), _MAX_QUOTED)
        return NotHoistableError(f"`{text}` can vary: build each variant once, keep them, and choose among them")


def _is_immutable(value: Type) -> bool:
    return value.is_primitive or str(value) in _IMMUTABLE or qualified_name(value.name) in _ANDROID_HANDLES
