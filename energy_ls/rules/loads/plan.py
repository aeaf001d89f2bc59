"""Decides whether and how a resource that is built on every frame can be built once."""

from collections.abc import Iterable
from dataclasses import dataclass

from energy_ls.flow.conditions import Holds, conditions_at
from energy_ls.flow.method_flow import MethodFlow
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Assign, Binary, Call, Conditional, FieldAccess, Lambda, Local, New, Node, This
from energy_ls.ir.statements import Declare, Evaluate, ForEach, If, Jump, JumpKind, Loop, Statement, Try
from energy_ls.ir.traversal import find_all, walk
from energy_ls.ir.types import NULL, UNKNOWN, VOID, is_in_project
from energy_ls.program.callbacks import is_set_up
from energy_ls.program.fields import FieldWrite, writes_of
from energy_ls.program.program import Program
from energy_ls.program.repeated_loads import RepeatedLoad
from energy_ls.program.resources import find_asset, loads_file
from energy_ls.program.surroundings import surroundings_of
from energy_ls.rules.loads.owner import Owner, Placement, Where
from energy_ls.rules.loads.recipe import Recipe, recipe_for
from energy_ls.rules.loads.refusal import NotHoistableError
from energy_ls.rules.loads.uses import Uses, uses_of_resource
from energy_ls.symbols.knowledge import library_facts


@dataclass(frozen=True, slots=True)
class Plan:
    """`built` is the construction or a plain wrapper around it, and `statement` the one that holds it.

    `replaced` is a local that the field takes the place of; `kept_in`, a field that can go on holding the resource.
    """

    method: MethodId
    built: Call
    is_wrapped: bool
    statement: Statement
    replaced: Declare | None
    kept_in: FieldAccess | None
    recipe: Recipe
    uses: Uses
    owner: Owner
    placement: Placement
    caveat: str


def plan_hoist(program: Program, load: RepeatedLoad) -> Plan:
    method_id, call = load.site
    flow = program.flow(method_id)
    if program.place_of(method_id)[0].syntax_errors:
        raise NotHoistableError("build it once and keep it; a fix is offered when the file has no syntax errors")
    if _is_built_when_empty(flow, call):
        raise NotHoistableError("its field is emptied again on every frame: leave it there")
    recipe = recipe_for(program, method_id, call)
    owner = Owner(program, flow.body.method)
    uses = uses_of_resource(program, method_id, call, load.construction.resource)
    built, recipe = _with_wrapper(program, method_id, call, uses) or (call, recipe)
    statement, parent = flow.statement_of(built), flow.parents[built]
    replaced = (
        parent
        if isinstance(parent, Declare) and flow.stands_alone(parent) and parent.variable.type == built.type
        else None
    )
    kept_in = _field_to_keep(program, method_id, built)
    if built.type in (UNKNOWN, VOID) or (isinstance(built, New) and built.type.name != built.owner.name):
        raise NotHoistableError("build it once and keep it in a field")
    if isinstance(parent, Evaluate):
        raise NotHoistableError("nothing uses it: remove the statement")
    if uses.owner_releases and not kept_in and not load.construction.resource.is_texture:
        raise NotHoistableError("its field also holds others: build each once, and dispose each with its owner")
    if (
        kept_in
        and owner.is_used_after_disposal()
        and not all(owner.releases_plainly(each) for each in uses.owner_releases)
    ):
        raise NotHoistableError(f"{owner.declared.name} may be used after dispose(): build it once each time it is")
    is_observed = kept_in is not None and (uses.is_compared or len(writes_of(program, kept_in.field.key)) > 1)
    if owner.may_be_disposed_between(built.end, uses.last_use):
        raise NotHoistableError(f"{owner.declared.name} may be disposed before the last use: return after disposing")
    placement = _early_placement(program, load, owner, recipe, built, is_observed=is_observed)
    if kept_in and _is_built_already(program, method_id, kept_in, owner):
        placement = Placement(Where.ALREADY)
    if placement is None and not _can_build_before(flow.ancestors(built), statement):
        raise NotHoistableError("build it once and keep it in a field")
    caveat = _caveat(load, recipe, uses, owner) or _frame_buffer_caveat(flow, call)
    return Plan(
        method_id,
        built,
        built is not call,
        statement,
        replaced,
        kept_in,
        recipe,
        uses,
        owner,
        placement or Placement(Where.FIRST_USE),
        caveat,
    )


def _is_built_when_empty(flow: MethodFlow, call: Call) -> bool:
    """A second lazy field around one that does not hold would be reported and fixed again, without end."""
    targets = (each.target for each, _ in flow.ancestors(call) if isinstance(each, Assign))
    filled = {each.field.key for each in targets if isinstance(each, FieldAccess)}
    for condition in conditions_at(flow, call):
        match condition:
            case Holds(Binary(operator="==", left=FieldAccess(field=tested), right=right), True) if (
                right.type == NULL and tested.key in filled
            ):
                return True
    return False


def _with_wrapper(program: Program, method_id: MethodId, call: Call, uses: Uses) -> tuple[Call, Recipe] | None:
    wrapper = program.flow(method_id).parents[call]
    is_plain = isinstance(wrapper, New) and str(wrapper.type) in library_facts("resources")["plain-wrappers"]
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
            is_only = all(_is_same_set_up(program, each, program.text_of(method_id, built)) for each in others)
            return target if is_own and is_only and not (others and find_all(built, Local)) else None
    return None


def _is_same_set_up(program: Program, write: FieldWrite, built: str) -> bool:
    """Whether a field is given, at the start, null or the very thing that each frame builds again."""
    value, flow = write.assignment.value, program.flow(write.method)
    if not is_set_up(program, write.method):
        return False
    if value.type == NULL:
        return flow.body.method.is_initialising
    return program.text_of(write.method, value) == built and not find_all(value, Local)


def _is_built_already(program: Program, method_id: MethodId, kept_in: FieldAccess, owner: Owner) -> bool:
    others = [each for each in writes_of(program, kept_in.field.key) if each.method != method_id]
    return not owner.is_called_in_set_up(method_id) and any(
        assignment.value.type != NULL
        and not program.flow(each).is_conditional(assignment)
        and owner.always_runs_first(program.flow(each).body.method)
        for each, assignment in others
    )


def _early_placement(
    program: Program, load: RepeatedLoad, owner: Owner, recipe: Recipe, built: Call, *, is_observed: bool
) -> Placement | None:
    method_id, resource = load.site.caller, load.construction.resource
    flow = program.flow(method_id)
    is_conditional = any(
        (around := surroundings_of(program, each)) and around.is_conditional for each in load.repetition.chain
    )
    # Loading early must not fail where the game would never have tried.
    may_be_missing = loads_file(load.construction) and not (load.file and find_asset(program, method_id, load.file))
    is_in_try = any(isinstance(each, Try) for each, _ in flow.ancestors(built))
    is_configured = resource.type in program.settings.java.resource_types or is_in_project(built.type.name)
    if is_observed or is_in_try or is_configured or recipe.reads_changing_file or (is_conditional and may_be_missing):
        return None
    is_assignment = _field_to_keep(program, method_id, built) is not None
    placement = owner.early_placement(
        needs_statements=bool(recipe.statements) or recipe.needs_constructed_owner or is_assignment
    )
    if placement and placement.method and (target := program.body(placement.method)):
        taken = {
            each.name
            for each in (
                *target.parameters,
                *(each.variable for each in find_all(target.root, Declare, into_lambdas=True)),
            )
        }
        taken |= {each.variable.name for each in find_all(target.root, ForEach)}
        moved = [flow.parents[built] if is_assignment else built, *recipe.statements]
        named = {name for root in moved for node in walk(root) if (name := _name_in(node))}
        is_read_there = {each.field.name for each in find_all(target.root, FieldAccess, into_lambdas=True)}
        declared = {each.variable.name for each in recipe.statements if isinstance(each, Declare)}
        if taken & named or declared & is_read_there:
            return None
    return placement


def _name_in(node: Node) -> str | None:
    if isinstance(node, Local | Declare):
        return node.variable.name
    return node.field.name if isinstance(node, FieldAccess) else None


def _can_build_before(ancestors: Iterable[tuple[Node, Node]], statement: Statement) -> bool:
    """Whether running the statement always runs the construction, and code can stand in front of it."""
    enclosing = [parent for parent, _ in ancestors]
    position = enclosing.index(statement)
    is_optional = any(isinstance(each, Conditional | Lambda | Binary) for each in enclosing[:position])
    outer = enclosing[position + 1] if position + 1 < len(enclosing) else None
    is_in_header = isinstance(outer, Loop | Try) and statement is not outer.body
    is_implied = isinstance(statement, Jump) and statement.kind is JumpKind.YIELD
    return isinstance(statement, Evaluate | Declare | Jump | If) and not (is_optional or is_in_header or is_implied)


def _caveat(load: RepeatedLoad, recipe: Recipe, uses: Uses, owner: Owner) -> str:
    resource = load.construction.resource
    if resource.takes_window_size and "setProjectionMatrix" not in uses.setters:
        return "it takes the window's size when it is built, so set its projection again in resize()"
    if resource.is_texture and not loads_file(load.construction):
        return "a texture that is not loaded from a file does not come back after a lost GL context"
    if recipe.reads_changing_file:
        return "the file could change while the game runs"
    if uses.is_kept_elsewhere and owner.is_used_after_disposal():
        return f"another object keeps it, and may go on using it after {owner.declared.name}.dispose()"
    if owner.is_kept_statically:
        return f"{owner.declared.name} is kept in a static field, which on Android can outlive the GL context"
    return ""


def _frame_buffer_caveat(flow: MethodFlow, built: Call) -> str:
    later = {each.name for each in find_all(flow.body.root, Call) if each.start > built.end}
    is_stale = str(built.type) == "FrameBuffer" and later.isdisjoint(("glClear", "clear"))
    return "a kept FrameBuffer still holds the last frame, so clear it after begin()" if is_stale else ""
