"""Follows a resource to all its uses, to see whether one object can stand in for a new one on each frame."""

from dataclasses import dataclass, field
from typing import NamedTuple

from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import (
    Assign,
    Binary,
    Call,
    Conditional,
    Convert,
    Expression,
    FieldAccess,
    Local,
    New,
    This,
)
from energy_ls.ir.statements import Declare, Evaluate, Jump, JumpKind, Statement
from energy_ls.ir.types import NULL, VOID, is_in_project
from energy_ls.program.call_graph import callers, targets
from energy_ls.program.fields import uses_of, writes_of
from energy_ls.program.program import Program
from energy_ls.rules.loads.refusal import NotHoistableError
from energy_ls.symbols.knowledge import Resource, library_facts

_MAX_STEPS = 400
_GETTERS = ("get", "is", "has")
_CHANGED = "it is changed after it is built: build and set it up once, and set again what a frame changes"
_ESCAPES = "it is handed to code that may keep or dispose it: build it once where it is owned, and pass that in"


@dataclass(slots=True)
class Uses:
    """`releases` are the statements of its own method that dispose it."""

    releases: list[Statement] = field(default_factory=list)
    is_released_by_owner: bool = False
    is_compared: bool = False
    is_wrapper_changed: bool = False
    setters: set[str] = field(default_factory=set)


class _Use(NamedTuple):
    method: MethodId
    call: Call


def uses_of_resource(program: Program, method_id: MethodId, built: Call, resource: Resource) -> Uses:
    follower = _Follower(program, method_id, resource)
    follower.follow(method_id, built, is_wrapper=False)
    follower.require_same_state_each_frame()
    return follower.uses


class _Follower:
    def __init__(self, program: Program, method_id: MethodId, resource: Resource) -> None:
        self.uses = Uses()
        self._program = program
        self._home = method_id
        self._resource = resource
        self._seen: set[Expression] = set()
        self._setting: list[_Use] = []
        self._working: list[_Use] = []
        self._shares_variable = False

    def follow(self, method_id: MethodId, value: Expression, *, is_wrapper: bool) -> None:
        if value in self._seen:
            return
        self._seen.add(value)
        flow = self._program.flow(method_id)
        if len(self._seen) > _MAX_STEPS or flow.body.broken:
            raise NotHoistableError(_ESCAPES)
        onward: list[tuple[MethodId, Expression]] = []
        match parent := flow.parents[value]:
            case Evaluate():
                return
            case Binary():
                self.uses.is_compared = True
            case Convert() | Conditional():
                self._shares_variable |= isinstance(parent, Conditional)
                onward = [(method_id, parent)]
            case Declare() | Assign(target=Local()):
                uses = flow.uses(parent)
                self._shares_variable |= any(len(flow.definitions(each)) > 1 for each in uses)
                onward = [(method_id, each) for each in (*uses, *([parent] if isinstance(parent, Assign) else []))]
            case Assign(target=FieldAccess() as target) if value is parent.value:
                onward = [(method_id, parent), *self._field_reads(target)]
            case Jump(kind=JumpKind.RETURN):
                onward = list(callers(self._program, method_id))
            case Call() if parent.receiver is value:
                self._called_on(method_id, parent, is_wrapper=is_wrapper)
            case Call():
                onward = self._passed_to(method_id, parent, parent.arguments.index(value))
            case _:
                raise NotHoistableError(_ESCAPES)
        for each in onward:
            self.follow(*each, is_wrapper=is_wrapper)

    def require_same_state_each_frame(self) -> None:
        """A setter does no harm if, on every frame, one of its name comes before all the work."""
        flow = self._program.flow(self._home)
        work = [each.call for each in self._working if each.method == self._home]
        self.uses.setters = {each.call.name for each in self._setting}
        for name in self.uses.setters:
            own = (each.call for each in self._setting if each.method == self._home and each.call.name == name)
            if not any(all(flow.dominates(first, each) for each in work if each.name != "begin") for first in own):
                raise NotHoistableError(_CHANGED)
        is_set_elsewhere = any(each.method != self._home for each in self._setting)
        names = [each.call.name for each in self._working]
        if (
            is_set_elsewhere
            or names.count("begin") > names.count("end")
            or (self.uses.releases and self._shares_variable)
        ):
            raise NotHoistableError(_CHANGED if not self.uses.releases else _ESCAPES)

    def _field_reads(self, target: FieldAccess) -> list[tuple[MethodId, Expression]]:
        if not isinstance(target.receiver, This) or not is_in_project(target.field.owner):
            raise NotHoistableError(_ESCAPES)
        program, key = self._program, target.field.key
        self._shares_variable |= sum(each.assignment.value.type != NULL for each in writes_of(program, key)) > 1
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
            self._working += [_Use(method_id, call)] if name.startswith("draw") else []
        elif name.startswith("set") and not targets(self._program, call):
            self._setting.append(_Use(method_id, call))
        elif name.startswith(_GETTERS) or name in self._resource.used_by:
            is_part = not (call.type.is_primitive or call.type == VOID or name == "draw" or str(call.type) == "String")
            if is_part:
                self.follow(method_id, call, is_wrapper=name.startswith("create"))
            else:
                self._working.append(_Use(method_id, call))
        else:
            raise NotHoistableError(_CHANGED)

    def _released(self, method_id: MethodId, call: Call) -> None:
        statement = self._program.flow(method_id).parents[call]
        if method_id == self._home and isinstance(statement, Evaluate):
            self.uses.releases.append(statement)
        elif self._program.name_of(method_id).endswith(".dispose"):
            self.uses.is_released_by_owner = True
        else:
            raise NotHoistableError(
                f"{self._program.name_of(method_id)} disposes it: build it once, and dispose it with its owner"
            )

    def _passed_to(self, method_id: MethodId, call: Call, position: int) -> list[tuple[MethodId, Expression]]:
        self._working.append(_Use(method_id, call))
        if (
            isinstance(call, New)
            and not is_in_project(call.type.name)
            and str(call.type) in library_facts("resources")["wrappers"]
        ):
            self.follow(method_id, call, is_wrapper=True)
            return []
        called = targets(self._program, call)
        if not called and call.name.startswith(("draw", "texImage")):
            return []
        bodies = [self._program.body(each) for each in called]
        if isinstance(call, New) or not bodies or not all(each and position < len(each.parameters) for each in bodies):
            raise NotHoistableError(_ESCAPES)
        flows = [self._program.flow(each) for each in called]
        return [(flow.body.method.id, use) for flow in flows for use in flow.uses(flow.body.parameters[position])]
