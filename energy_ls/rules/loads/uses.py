"""Follows a resource to all its uses, to see whether one object can stand in for a new one on each frame."""

from dataclasses import dataclass, field

from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import (
    Assign,
    Binary,
    Call,
    Conditional,
    Convert,
    Element,
    Expression,
    FieldAccess,
    Local,
    New,
    This,
    Variable,
)
from energy_ls.ir.statements import Declare, Evaluate, Jump, JumpKind, Statement
from energy_ls.ir.types import NULL, VOID, TypeId, is_in_project
from energy_ls.program.call_graph import CallSite, callers, calls_named, targets
from energy_ls.program.fields import uses_of, writes_of
from energy_ls.program.program import Program
from energy_ls.rules.loads.recipe import is_captured
from energy_ls.rules.loads.refusal import NotHoistableError
from energy_ls.rules.loads.state import Calls, is_always_ended, is_set_before_use
from energy_ls.symbols.hierarchy import is_subtype
from energy_ls.symbols.knowledge import Resource, library_facts

_MAX_STEPS = 400
_GETTERS = ("get", "is", "has")
_CHANGED = "it is changed after it is built: build and set it up once, and set again what a frame changes"
_ESCAPES = "it is handed to code that may keep or dispose it: build it once where it is owned, and pass that in"


@dataclass(slots=True)
class Uses:
    """`releases` dispose it in its own method; `owner_releases`, in the `dispose` of its class."""

    releases: list[Statement] = field(default_factory=list)
    owner_releases: list[CallSite] = field(default_factory=list)
    shares_variable: bool = False
    """A variable that holds it may hold another resource at other times."""
    is_kept_elsewhere: bool = False
    last_use: int = 0
    """Where its own method last names it, other than to dispose it."""
    is_compared: bool = False
    is_wrapper_changed: bool = False
    setters: set[str] = field(default_factory=set)


def uses_of_resource(program: Program, method_id: MethodId, built: Call, resource: Resource) -> Uses:
    follower = _Follower(program, method_id, resource)
    follower.follow(method_id, built, is_wrapper=False)
    follower.require_same_state_each_frame(built)
    return follower.uses


class _Follower:
    def __init__(self, program: Program, method_id: MethodId, resource: Resource) -> None:
        self.uses = Uses()
        self._program = program
        self._home = method_id
        self._resource = resource
        is_configured = resource.type in program.settings.java.resource_types
        self._used_by = library_facts("resources")["configured-used-by"] if is_configured else resource.used_by
        self._seen: set[Expression] = set()
        self._setting: list[CallSite] = []
        self._working: list[CallSite] = []

    def follow(self, method_id: MethodId, value: Expression, *, is_wrapper: bool) -> None:
        if value in self._seen:
            return
        self._seen.add(value)
        flow = self._program.flow(method_id)
        if len(self._seen) > _MAX_STEPS or flow.body.broken:
            raise NotHoistableError(_ESCAPES)
        onward: list[tuple[MethodId, Expression]] = []
        is_release = isinstance(user := flow.parents[value], Call) and user.name == self._resource.release
        if method_id == self._home and not is_release:
            self.uses.last_use = max(self.uses.last_use, value.start)
        match parent := flow.parents[value]:
            case Evaluate():
                return
            case Binary():
                self.uses.is_compared = True
            case Convert() | Conditional():
                self.uses.shares_variable |= isinstance(parent, Conditional)
                onward = [(method_id, parent)]
            case Declare() | Assign(target=Local()):
                uses = flow.uses(parent)
                self._require_not_captured(method_id, parent)
                self.uses.shares_variable |= any(len(flow.definitions(each)) > 1 for each in uses)
                onward = [(method_id, each) for each in (*uses, *([parent] if isinstance(parent, Assign) else []))]
            case Assign(target=FieldAccess() as target) if value is parent.value:
                onward = [(method_id, parent), *self._field_reads(target)]
            case Jump(kind=JumpKind.RETURN):
                onward = list(callers(self._program, method_id))
            case Call() if parent.receiver is value:
                self._called_on(method_id, parent, is_wrapper=is_wrapper)
            case Call():
                onward = self._passed_to(method_id, parent, parent.arguments.index(value))
            case Element() if is_wrapper and not flow.is_overwritten(parent):
                onward = [(method_id, parent)]
            case FieldAccess() if is_wrapper and parent.type.is_primitive:
                self.uses.is_wrapper_changed |= isinstance(flow.parents[parent], Assign)
            case _:
                raise NotHoistableError(_ESCAPES)
        for each in onward:
            self.follow(*each, is_wrapper=is_wrapper)

    def require_same_state_each_frame(self, built: Call) -> None:
        self.uses.setters = {each.call.name for each in self._setting}
        if self.uses.releases and self.uses.shares_variable:
            raise NotHoistableError(
                "one dispose() serves it and others: build each once, and dispose each with its owner"
            )
        if not is_set_before_use(self._program, self._home, built, Calls(self._setting, self._working)):
            raise NotHoistableError(_CHANGED)
        if not is_always_ended(self._program, self._working):
            raise NotHoistableError("end() does not follow begin() on every path: see to that, then build it once")

    def _field_reads(self, target: FieldAccess) -> list[tuple[MethodId, Expression]]:
        if not isinstance(target.receiver, This) or not is_in_project(target.field.owner):
            raise NotHoistableError(_ESCAPES)
        program, key = self._program, target.field.key
        self.uses.is_kept_elsewhere |= not self._is_owner(target.field.owner)
        self.uses.shares_variable |= sum(each.assignment.value.type != NULL for each in writes_of(program, key)) > 1
        return [
            (method, access)
            for method, access in uses_of(program, key)
            if not program.flow(method).is_overwritten(access)
        ]

    def _called_on(self, method_id: MethodId, call: Call, *, is_wrapper: bool) -> None:
        name = call.name
        if name == self._resource.release and not is_wrapper:
            self._released(method_id, call)
        elif is_wrapper and name == "getTexture":
            self.follow(method_id, call, is_wrapper=False)
        elif is_wrapper:
            self.uses.is_wrapper_changed |= not (name.startswith(_GETTERS) and call.type.is_primitive)
            self._working += [CallSite(method_id, call)] if name.startswith("draw") else []
        elif name.startswith("set") and not targets(self._program, call):
            self._setting.append(CallSite(method_id, call))
        elif name.startswith(_GETTERS) or name in self._used_by:
            is_part = not (call.type.is_primitive or call.type == VOID or name == "draw" or str(call.type) == "String")
            if is_part:
                self.follow(method_id, call, is_wrapper=name.startswith("create"))
            else:
                self._working.append(CallSite(method_id, call))
        else:
            raise NotHoistableError(_CHANGED)

    def _released(self, method_id: MethodId, call: Call) -> None:
        flow = self._program.flow(method_id)
        statement, method = flow.parents[call], flow.body.method
        if method_id == self._home and isinstance(statement, Evaluate):
            self.uses.releases.append(statement)
        elif method.name == "dispose" and self._is_owner(method.owner):
            self.uses.owner_releases.append(CallSite(method_id, call))
        else:
            raise NotHoistableError(
                f"{self._program.name_of(method_id)} disposes it: build it once, and dispose it with its owner"
            )

    def _passed_to(self, method_id: MethodId, call: Call, position: int) -> list[tuple[MethodId, Expression]]:
        self._working.append(CallSite(method_id, call))
        if (
            isinstance(call, New)
            and not is_in_project(call.type.name)
            and str(call.type) in library_facts("resources")["wrappers"]
        ):
            self.follow(method_id, call, is_wrapper=True)
            return []
        called = targets(self._program, call)
        if not called:
            return self._passed_to_library(method_id, call)
        bodies = [self._program.body(each) for each in called]
        if isinstance(call, New) or not all(each and position < len(each.parameters) for each in bodies):
            raise NotHoistableError(_ESCAPES)
        flows = [self._program.flow(each) for each in called]
        for flow in flows:
            self._require_not_captured(flow.body.method.id, flow.body.parameters[position])
        return [(flow.body.method.id, use) for flow in flows for use in flow.uses(flow.body.parameters[position])]

    def _passed_to_library(self, method_id: MethodId, call: Call) -> list[tuple[MethodId, Expression]]:
        facts, is_known = library_facts("resources"), call.is_to_library
        if is_known and call.name in facts["copying"]:
            return [(method_id, call)]
        if is_known and call.name in facts["wrapping"]:
            self.follow(method_id, call, is_wrapper=True)
        elif is_known and call.name in facts["holding"]:
            self._follow_holder(call)
        elif not (call.name.startswith(("draw", "texImage")) or (is_known and call.name in facts["reading"])):
            raise NotHoistableError(_ESCAPES)
        return []

    def _follow_holder(self, call: Call) -> None:
        """After `sprite.setTexture(it)`, any `getTexture()` that could be on that sprite may give it."""
        program, holder = self._program, call.receiver
        if not isinstance(holder.receiver if isinstance(holder, FieldAccess) else holder, This):
            raise NotHoistableError(_ESCAPES)
        self.uses.shares_variable = True
        for caller, getter in calls_named(program, "getTexture"):
            other = getter.receiver
            is_other_field = (
                isinstance(other, FieldAccess)
                and isinstance(holder, FieldAccess)
                and other.field.key != holder.field.key
            )
            is_related = is_subtype(program.symbols, call.owner.name, getter.owner.name) or is_subtype(
                program.symbols, getter.owner.name, call.owner.name
            )
            if is_related and not is_other_field and not targets(program, getter):
                self.follow(caller, getter, is_wrapper=False)

    def _require_not_captured(self, method_id: MethodId, definition: Declare | Assign | Variable) -> None:
        place = definition.target if isinstance(definition, Assign) else definition
        variable = place.variable if isinstance(place, Local | Declare) else place
        if isinstance(variable, Variable) and is_captured(self._program, method_id, variable):
            raise NotHoistableError(_ESCAPES)

    def _is_owner(self, type_id: TypeId) -> bool:
        symbols, owner = self._program.symbols, self._program.flow(self._home).body.method.owner
        return is_subtype(symbols, type_id, owner) or is_subtype(symbols, owner, type_id)
