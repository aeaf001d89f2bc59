"""Follows a resource to all its uses, to see whether one object can stand in for a new one on each frame."""

from dataclasses import dataclass, field
from enum import Enum

from energy_ls.analysis.callbacks import overrides_library
from energy_ls.analysis.calls_above import calls_into
from energy_ls.fixes.hoist.exposure import unread_user, unseen_user
from energy_ls.fixes.hoist.recipe import is_captured
from energy_ls.fixes.hoist.refusal import CHANGED, NotHoistableError
from energy_ls.flow.conditions import precedes
from energy_ls.flow.method_flow import MethodFlow
from energy_ls.ir.declarations import Field, MethodId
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
    Local,
    New,
    Node,
    This,
    Variable,
)
from energy_ls.ir.statements import Declare, Evaluate, Jump, JumpKind, Statement
from energy_ls.ir.traversal import walk
from energy_ls.ir.types import NULL, STRING, TypeId, is_in_project
from energy_ls.library.facts import DRAWING, LIBRARY, LIFE_CYCLE, NAMING, OBJECTS, PACKAGES
from energy_ls.library.schema.games import Resource
from energy_ls.program.call_graph import CallSite, calls_named, targets
from energy_ls.program.fields import uses_of, writes_of
from energy_ls.program.program import Program
from energy_ls.symbols.hierarchy import is_subtype
from energy_ls.symbols.members import functional_method

_MAX_STEPS = 400
_ESCAPES = "it is handed to code that may keep or dispose it: build it once where it is owned, and pass that in"
_IS_TOLD_APART = "the code tells one such object from the next: build it once, and see to that comparison"

_REUSES_LAYOUT = "a kept font reuses the layout that draw() gives: build it once, and copy what you need of that"

_Value = tuple[MethodId, Expression]


class _Role(Enum):
    RESOURCE = "the resource"
    PART = "what it holds, such as a font's data"
    WRAPPER = "a cheap object around it, such as a sprite"


@dataclass(slots=True)
class Uses:
    last_use: Expression
    """Where its own method last names it, other than to dispose it."""
    releases: list[Statement] = field(default_factory=list)
    """Those in its own method."""
    owner_releases: list[CallSite] = field(default_factory=list)
    """Those in the `dispose` of its class."""
    setting: list[CallSite] = field(default_factory=list)
    part_setting: list[CallSite] = field(default_factory=list)
    working: list[CallSite] = field(default_factory=list)
    part_choices: list[CallSite] = field(default_factory=list)
    """The calls that pick a part by an argument."""
    fields: set[Field] = field(default_factory=set)
    shares_variable: bool = False
    """A variable that holds it may hold another resource at other times."""
    outlives_call: bool = False
    """Something may use it after its method has returned."""
    is_aliased: bool = False
    """Its field is copied elsewhere, where it may stay while the method runs again."""
    users: set[MethodId] = field(default_factory=set)
    """The methods that do more with it than dispose it or test it for null."""
    is_tested_for_null: bool = False
    is_wrapper_changed: bool = False
    unseen: str = ""
    """What else may use it, that could not be followed."""


def uses_of_resource(program: Program, method_id: MethodId, built: Call, resource: Resource) -> Uses:
    follower = _Follower(program, method_id, built, resource)
    follower.follow(method_id, built, _Role.RESOURCE)
    if follower.uses.releases and follower.uses.shares_variable:
        raise NotHoistableError("one dispose() serves it and others: build each once, and dispose each with its owner")
    return follower.uses


class _Follower:
    def __init__(self, program: Program, method_id: MethodId, built: Call, resource: Resource) -> None:
        self.uses = Uses(built)
        self._program = program
        self._home = method_id
        self._built = built
        self._resource = resource
        is_configured = resource.type in program.settings.java.resource_types
        self._used_by = LIBRARY.resources.configured_used_by if is_configured else resource.used_by
        self._seen: set[Expression] = set()
        self._has_parts = False

    def follow(self, method_id: MethodId, value: Expression, role: _Role) -> None:
        if value in self._seen:
            return
        self._seen.add(value)
        flow = self._program.flow(method_id)
        if len(self._seen) > _MAX_STEPS or flow.body.broken:
            raise NotHoistableError(_ESCAPES)
        onward: list[_Value] = []
        parent = flow.parents[value]
        if not (isinstance(parent, Call) and parent.name == self._resource.release):
            self._note_use(method_id, value)
        match parent:
            case Evaluate():
                return
            case Binary(operator="==" | "!=") if NULL in (parent.left.type, parent.right.type):
                self.uses.is_tested_for_null = True
            case Binary():
                raise NotHoistableError(_IS_TOLD_APART)
            case Convert() | Conditional():
                self.uses.shares_variable |= isinstance(parent, Conditional)
                onward = [(method_id, parent)]
            case Declare() | Assign(target=Local()):
                uses = flow.uses(parent)
                self._require_not_captured(method_id, parent)
                self.uses.shares_variable |= any(len(flow.definitions(each)) > 1 for each in uses)
                onward = [(method_id, each) for each in (*uses, *([parent] if isinstance(parent, Assign) else []))]
            case Assign(target=FieldAccess() as target) if value is parent.value:
                onward = [(method_id, parent), *self._field_reads(method_id, target)]
            case Jump(kind=JumpKind.RETURN):
                onward = self._results_of(method_id, parent)
            case Call() if parent.receiver is value and role is _Role.WRAPPER:
                self._called_on_wrapper(method_id, parent)
            case Call() if parent.receiver is value:
                self._called_on(method_id, parent, role)
            case Call():
                onward = self._passed_to(method_id, parent, parent.arguments.index(value))
            case Element() if role is _Role.WRAPPER and not flow.is_overwritten(parent):
                onward = [(method_id, parent)]
            case FieldAccess() if role is _Role.WRAPPER and parent.type.is_primitive:
                self.uses.is_wrapper_changed |= isinstance(flow.parents[parent], Assign)
            case _:
                raise NotHoistableError(_ESCAPES)
        for each in onward:
            self.follow(*each, role)

    def _note_use(self, method_id: MethodId, value: Expression) -> None:
        around = (each for each, _ in self._program.flow(method_id).ancestors(value) if isinstance(each, Lambda))
        is_home = method_id == self._home
        if not isinstance(self._program.flow(method_id).parents[value], Binary):
            self.uses.users.add(method_id)
        self.uses.outlives_call |= any(not (is_home and each.start <= self._built.start < each.end) for each in around)
        if is_home and value.start > self.uses.last_use.start:
            self.uses.last_use = value

    def _field_reads(self, method_id: MethodId, target: FieldAccess) -> list[_Value]:
        if not isinstance(target.receiver, This) or not is_in_project(target.field.owner):
            raise NotHoistableError(_ESCAPES)
        program, key, uses = self._program, target.field.key, self.uses
        reads = [each for each in uses_of(program, key) if not program.flow(each.method).is_overwritten(each.access)]
        uses.fields.add(target.field)
        uses.unseen = uses.unseen or unseen_user(program, target.field)
        late = [each for each in reads if not self._is_read_in_time(*each)]
        uses.outlives_call |= bool(late)
        uses.is_aliased |= not all(_is_used_at_once(program.flow(method).parents[read], read) for method, read in late)
        uses.shares_variable |= (
            method_id != self._home
            or sum(each.assignment.value.type != NULL for each in writes_of(program, key)) > 1
            or any(not isinstance(each.access.receiver, This) for each in reads)
        )
        return [(method, access) for method, access in reads]

    def _is_read_in_time(self, method_id: MethodId, read: FieldAccess) -> bool:
        """Whether a read only disposes or tests its field, or sees what this run of the method has built."""
        flow = self._program.flow(method_id)
        if method_id == self._home:
            return precedes(flow, flow.statement_of(self._built), read)
        user = flow.parents[read]
        is_release = isinstance(user, Call) and user.name == self._resource.release
        return flow.body.method.name == LIFE_CYCLE.end and (is_release or isinstance(user, Binary))

    def _results_of(self, method_id: MethodId, jump: Jump) -> list[_Value]:
        flow = self._program.flow(method_id)
        method = flow.body.method
        if overrides_library(self._program, method) or any(
            isinstance(each, Lambda) for each, _ in flow.ancestors(jump)
        ):
            raise NotHoistableError(_ESCAPES)
        self.uses.outlives_call = True
        self.uses.shares_variable |= method_id != self._home
        if "private" not in method.modifiers:
            self.uses.unseen = self.uses.unseen or unread_user(self._program, method.name)
        return list(calls_into(self._program, method_id))

    def _called_on_wrapper(self, method_id: MethodId, call: Call) -> None:
        if call.name == DRAWING.texture_of:
            self.follow(method_id, call, _Role.RESOURCE)
            return
        if call.name in LIBRARY.hoisting.identifying or call.name == OBJECTS.equality:
            raise NotHoistableError(_IS_TOLD_APART)
        self.uses.is_wrapper_changed |= not (
            call.name.startswith((*NAMING.getters, *NAMING.tests)) and call.type.is_primitive
        )
        self.uses.working += [CallSite(method_id, call)] if call.name.startswith(DRAWING.draw) else []
        if LIBRARY.hoisting.wrapper_parts.covers(self._program.symbols, call.type.name):
            # A drawable gives back the very region that it was made from.
            self.follow(method_id, call, _Role.PART if self._has_parts else _Role.WRAPPER)

    def _called_on(self, method_id: MethodId, call: Call, role: _Role) -> None:
        name, site, facts = call.name, CallSite(method_id, call), LIBRARY.hoisting
        if name == self._resource.release:
            self._released(method_id, call)
        elif name in facts.identifying:
            raise NotHoistableError(_IS_TOLD_APART)
        elif name.startswith(NAMING.setters) and not targets(self._program, call):
            (self.uses.setting if role is _Role.RESOURCE else self.uses.part_setting).append(site)
            if not call.type.is_primitive:
                self.follow(method_id, call, role)
        elif not name.startswith((*NAMING.getters, *NAMING.tests)) and name not in self._used_by:
            raise NotHoistableError(CHANGED)
        elif call.type.is_primitive or call.type == STRING:
            self.uses.working.append(site)
        elif name == DRAWING.draw:
            # A font gives the same layout back each time, filled anew.
            if not _is_only_measured(self._program.flow(method_id), call):
                raise NotHoistableError(_REUSES_LAYOUT)
            self.uses.working.append(site)
        elif name.startswith(NAMING.factories):
            self.uses.working.append(site)
            self.follow(method_id, call, _Role.WRAPPER)
        elif call.type.name.startswith(PACKAGES.standard):
            raise NotHoistableError(CHANGED)
        else:
            self._has_parts = True
            self.uses.part_choices += [site] if call.arguments else []
            self.follow(method_id, call, _Role.PART)

    def _released(self, method_id: MethodId, call: Call) -> None:
        flow = self._program.flow(method_id)
        statement, method = flow.parents[call], flow.body.method
        has_effects = any(
            isinstance(each, Assign | New) or (isinstance(each, Call) and not each.is_to_library)
            for each in walk(call.receiver or call)
        )
        if method_id == self._home and isinstance(statement, Evaluate) and not has_effects:
            self.uses.releases.append(statement)
        elif method.name == LIFE_CYCLE.end and self._is_owner(method.owner):
            self.uses.owner_releases.append(CallSite(method_id, call))
        else:
            raise NotHoistableError(
                f"{self._program.name_of(method_id)} disposes it: build it once, and dispose it with its owner"
            )

    def _passed_to(self, method_id: MethodId, call: Call, position: int) -> list[_Value]:
        program = self._program
        self.uses.working.append(CallSite(method_id, call))
        if isinstance(call, New):
            if is_in_project(call.type.name) or str(call.type) not in LIBRARY.resources.wrappers:
                raise NotHoistableError(_ESCAPES)
            self.follow(method_id, call, _Role.WRAPPER)
            return []
        onward = [] if call.is_to_project else self._passed_to_library(method_id, call)
        if call.target and call.is_to_project:
            # A lambda may stand behind it.
            if call.target.is_abstract and functional_method(program.symbols, call.owner):
                raise NotHoistableError(_ESCAPES)
            if call.target.is_overridable:
                self.uses.unseen = self.uses.unseen or unread_user(program, call.name)
        for callee in targets(program, call):
            body = program.body(callee)
            if body is None or position >= len(body.parameters):
                raise NotHoistableError(_ESCAPES)
            self._require_not_captured(callee, body.parameters[position])
            onward += [(callee, use) for use in program.flow(callee).uses(body.parameters[position])]
        return onward

    def _passed_to_library(self, method_id: MethodId, call: Call) -> list[_Value]:
        facts, is_known = LIBRARY.resources, call.is_to_library
        is_drawn = call.name.startswith(LIBRARY.hoisting.uploading) and LIBRARY.hoisting.plain_drawers.covers(
            self._program.symbols, call.owner.name
        )
        if is_known and call.name in facts.copying:
            return [(method_id, call)]
        if is_known and call.name in facts.wrapping:
            self.follow(method_id, call, _Role.WRAPPER)
        elif is_known and call.name in facts.holding:
            self._follow_holder(call)
        elif not (is_drawn or (is_known and call.name in facts.reading)):
            raise NotHoistableError(CHANGED if call.name.startswith(DRAWING.draw) and is_known else _ESCAPES)
        return []

    def _follow_holder(self, call: Call) -> None:
        """After `sprite.setTexture(it)`, any `getTexture()` that could be on that sprite may give it."""
        program, holder = self._program, call.receiver
        if not isinstance(holder.receiver if isinstance(holder, FieldAccess) else holder, This):
            raise NotHoistableError(_ESCAPES)
        self.uses.shares_variable = self.uses.outlives_call = True
        self.uses.unseen = self.uses.unseen or unread_user(program, DRAWING.texture_of)
        for caller, getter in calls_named(program, DRAWING.texture_of):
            other = getter.receiver
            is_other_field = (
                isinstance(other, FieldAccess)
                and isinstance(holder, FieldAccess)
                and other.field.key != holder.field.key
                and all(isinstance(each.assignment.value, New) for each in writes_of(program, other.field.key))
                and all(isinstance(each.assignment.value, New) for each in writes_of(program, holder.field.key))
            )
            is_related = is_subtype(program.symbols, call.owner.name, getter.owner.name) or is_subtype(
                program.symbols, getter.owner.name, call.owner.name
            )
            if is_related and not is_other_field and not getter.is_to_project:
                self.follow(caller, getter, _Role.RESOURCE)

    def _require_not_captured(self, method_id: MethodId, definition: Declare | Assign | Variable) -> None:
        place = definition.target if isinstance(definition, Assign) else definition
        variable = place.variable if isinstance(place, Local | Declare) else place
        if isinstance(variable, Variable) and is_captured(self._program, method_id, variable):
            raise NotHoistableError(_ESCAPES)

    def _is_owner(self, type_id: TypeId) -> bool:
        symbols, owner = self._program.symbols, self._program.flow(self._home).body.method.owner
        return is_subtype(symbols, type_id, owner) or is_subtype(symbols, owner, type_id)


def _is_used_at_once(user: Node, value: Expression) -> bool:
    return isinstance(user, Binary) or (isinstance(user, Call) and (user.receiver is value or user.is_to_library))


def _is_only_measured(flow: MethodFlow, value: Expression) -> bool:
    match user := flow.parents[value]:
        case Declare() if flow.stands_alone(user):
            return all(_is_only_measured(flow, each) for each in flow.uses(user))
        case FieldAccess():
            return user.type.is_primitive
    return isinstance(user, Evaluate | Lambda)
