"""Decides whether and how a resource that is built on every frame can be built once."""

from dataclasses import dataclass

from energy_ls.analysis.callbacks import is_set_up
from energy_ls.fixes.hoist.disposal import (
    disposal_of,
    harm_of_disposing,
    is_disposed_between,
    may_be_used_after_disposal,
)
from energy_ls.fixes.hoist.owner import own_method, owner_of
from energy_ls.fixes.hoist.placement import Placement, Where, always_runs_first, can_build_early, early_placement
from energy_ls.fixes.hoist.recipe import Recipe, is_asserted, reads_only_constants, recipe_for
from energy_ls.fixes.hoist.refusal import NotHoistableError
from energy_ls.fixes.hoist.state import require_fresh_state
from energy_ls.fixes.hoist.uses import Uses, uses_of_resource
from energy_ls.flow.conditions import Holds, conditions_at
from energy_ls.flow.method_flow import MethodFlow
from energy_ls.games.repeated_loads import RepeatedLoad
from energy_ls.ir.declarations import MethodId, TypeDeclaration
from energy_ls.ir.expressions import Assign, Binary, Call, Conditional, FieldAccess, Lambda, Local, New, This
from energy_ls.ir.statements import Declare, Evaluate, If, Jump, JumpKind, Loop, Statement, Try
from energy_ls.ir.traversal import find_all
from energy_ls.ir.types import NULL, UNKNOWN, VOID
from energy_ls.languages.tokens import tokens_of
from energy_ls.library.facts import LIBRARY, LIFE_CYCLE
from energy_ls.program.call_graph import CallSite
from energy_ls.program.fields import FieldWrite, writes_of
from energy_ls.program.program import Program

_KEEP_IT = "build it once and keep it in a field"


@dataclass(frozen=True, slots=True)
class HoistPlan:
    """`built` is the construction or a plain wrapper around it, and `statement` the one that holds it.

    `replaced` is a local that the field takes the place of; `kept_in`, a field that can go on holding the resource.
    """

    load: RepeatedLoad
    built: Call
    statement: Statement
    replaced: Declare | None
    kept_in: FieldAccess | None
    recipe: Recipe
    uses: Uses
    owner: TypeDeclaration
    placement: Placement
    is_used_after_disposal: bool
    harm_of_disposing: str
    """Why the owner's `dispose` had better leave it alone."""

    @property
    def method(self) -> MethodId:
        return self.load.site.caller

    @property
    def is_wrapped(self) -> bool:
        return self.built is not self.load.site.call


def plan_hoist(program: Program, load: RepeatedLoad) -> HoistPlan:
    method_id, call = load.site
    flow, resource = program.flow(method_id), load.construction.resource
    if program.place_of(method_id)[0].syntax_errors:
        raise NotHoistableError("build it once and keep it; a fix is offered when the file has no syntax errors")
    if _is_built_when_empty(flow, call):
        raise NotHoistableError("its field is emptied again on every frame: leave it there")
    recipe = recipe_for(program, method_id, call)
    owner = owner_of(program, flow.body.method)
    if disposal_of(program, owner.id).is_on_every_frame:
        raise NotHoistableError(f"{owner.name} is disposed on every frame: dispose it once, and build this once")
    uses = uses_of_resource(program, method_id, call, resource)
    require_fresh_state(program, load.site, uses)
    built, recipe = _with_wrapper(program, method_id, call, uses) or (call, recipe)
    statement, parent = flow.statement_of(built), flow.parents[built]
    replaced = parent if isinstance(parent, Declare) and _can_replace(program, method_id, parent, built) else None
    kept_in = _field_to_keep(program, method_id, built)
    if built.type in (UNKNOWN, VOID) or (isinstance(built, New) and built.type.name != built.owner.name):
        raise NotHoistableError(_KEEP_IT)
    if isinstance(parent, Evaluate):
        raise NotHoistableError("nothing uses it: remove the statement")
    if uses.owner_releases and not kept_in and not resource.is_texture:
        raise NotHoistableError("its field also holds others: build each once, and dispose each with its owner")
    is_reused = may_be_used_after_disposal(program, method_id, uses)
    if is_reused and not all(_can_empty_field_at(program, owner, each) for each in uses.owner_releases):
        raise NotHoistableError(f"{owner.name} may be used after dispose(): build it once each time it is")
    if is_disposed_between(program, method_id, built.end, uses.last_use.start):
        raise NotHoistableError(f"{owner.name} may be disposed before the last use: return after disposing")
    placement = Placement(Where.FIRST_USE) if is_reused else _placement(program, load, recipe, built, kept_in, uses)
    if placement.where is Where.FIRST_USE and not _can_build_before(flow, built):
        raise NotHoistableError(_KEEP_IT)
    harm = harm_of_disposing(program, load.site, uses)
    return HoistPlan(load, built, statement, replaced, kept_in, recipe, uses, owner, placement, is_reused, harm)


def _placement(
    program: Program, load: RepeatedLoad, recipe: Recipe, built: Call, kept_in: FieldAccess | None, uses: Uses
) -> Placement:
    method_id, first_use = load.site.caller, Placement(Where.FIRST_USE)
    if kept_in is None:
        return early_placement(program, load, recipe, built) or first_use
    others = [each for each in writes_of(program, kept_in.field.key) if each.method != method_id]
    if can_build_early(program, load, recipe) and any(_fills_field_first(program, kept_in, each) for each in others):
        return Placement(Where.ALREADY)
    if others or uses.is_tested_for_null:
        return first_use
    return early_placement(program, load, recipe, program.flow(method_id).parents[built]) or first_use


def _can_replace(program: Program, method_id: MethodId, local: Declare, built: Call) -> bool:
    is_whole = program.flow(method_id).stands_alone(local) and local.variable.type == built.type
    return is_whole and not is_asserted(program, method_id, local.variable)


def _can_empty_field_at(program: Program, owner: TypeDeclaration, release: CallSite) -> bool:
    """Whether a call is a statement `field.dispose();` in the owner's own `dispose()`."""
    own = own_method(program, owner.id, LIFE_CYCLE.end)
    is_statement = isinstance(program.flow(release.caller).parents[release.call], Evaluate)
    is_own = own is not None and own.method.id == release.caller
    return is_own and is_statement and isinstance(release.call.receiver, FieldAccess)


def _is_built_when_empty(flow: MethodFlow, call: Call) -> bool:
    """A second lazy field around one that does not hold would be reported and fixed again, without end."""
    targets = (each.target for each, _ in flow.ancestors(call) if isinstance(each, Assign))
    filled = {each.field.key for each in targets if isinstance(each, FieldAccess)}
    for condition in conditions_at(flow, call) if filled else ():
        match condition:
            case Holds(Binary(operator="==", left=FieldAccess(field=tested), right=right), True) if (
                right.type == NULL and tested.key in filled
            ):
                return True
    return False


def _with_wrapper(program: Program, method_id: MethodId, call: Call, uses: Uses) -> tuple[Call, Recipe] | None:
    wrapper = program.flow(method_id).parents[call]
    is_plain = isinstance(wrapper, New) and str(wrapper.type) in LIBRARY.resources.plain_wrappers
    if not isinstance(wrapper, New) or not is_plain or uses.is_wrapper_changed:
        return None
    try:
        return wrapper, recipe_for(program, method_id, wrapper)
    except NotHoistableError:
        return None


def _field_to_keep(program: Program, method_id: MethodId, built: Call) -> FieldAccess | None:
    flow = program.flow(method_id)
    match assignment := flow.parents[built]:
        case Assign(target=FieldAccess(receiver=This()) as target) if isinstance(flow.parents[assignment], Evaluate):
            is_own = target.field.owner == flow.body.method.owner and target.type == built.type
            others = [each for each in writes_of(program, target.field.key) if each.assignment is not assignment]
            code = tokens_of(program.source_of(method_id, built))
            is_only = all(_is_same_set_up(program, each, code) for each in others)
            is_rebuilt = any(each.assignment.value.type != NULL for each in others)
            return target if is_own and is_only and not (is_rebuilt and find_all(built, Local)) else None
    return None


def _is_same_set_up(program: Program, write: FieldWrite, built: list[bytes]) -> bool:
    """Whether a field is given, at the start, null or the very thing that each frame builds again."""
    value, flow = write.assignment.value, program.flow(write.method)
    target = write.assignment.target
    is_own = isinstance(target, FieldAccess) and target.field.owner == flow.body.method.owner
    # In `title = font = new BitmapFont()`, the first one goes where its field's uses do not show.
    if not is_own or not isinstance(flow.parents[write.assignment], Evaluate) or not is_set_up(program, write.method):
        return False
    if value.type == NULL:
        return flow.body.method.is_initialising
    return tokens_of(program.source_of(write.method, value)) == built and reads_only_constants(program, value)


def _fills_field_first(program: Program, kept_in: FieldAccess, write: FieldWrite) -> bool:
    flow = program.flow(write.method)
    is_certain = write.assignment.value.type != NULL and not flow.is_conditional(write.assignment)
    return is_certain and always_runs_first(program, kept_in.field.owner, flow.body.method)


def _can_build_before(flow: MethodFlow, built: Call) -> bool:
    """Whether running its statement always runs the construction, and code can stand in front of that."""
    statement, enclosing = flow.statement_of(built), [parent for parent, _ in flow.ancestors(built)]
    position = enclosing.index(statement)
    is_optional = any(
        isinstance(each, Conditional | Lambda) or (isinstance(each, Binary) and each.operator in ("&&", "||"))
        for each in enclosing[:position]
    )
    outer = enclosing[position + 1] if position + 1 < len(enclosing) else None
    is_in_header = isinstance(outer, Loop | Try) and statement is not outer.body
    is_implied = isinstance(statement, Jump) and statement.kind is JumpKind.YIELD
    return isinstance(statement, Evaluate | Declare | Jump | If) and not (is_optional or is_in_header or is_implied)
