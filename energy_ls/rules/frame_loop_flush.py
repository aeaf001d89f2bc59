from collections.abc import Iterator

from energy_ls.analysis.constants import constant_value
from energy_ls.analysis.effects import may_effects
from energy_ls.core.findings import Finding, Severity, Step
from energy_ls.core.queries import query
from energy_ls.core.recall import stored_query
from energy_ls.core.spans import contains
from energy_ls.flow.conditions import completes
from energy_ls.frames.savings import draw_call_price
from energy_ls.games.repetition import repetition_of
from energy_ls.games.screens import screen_kind
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Binary, Call, Conditional, Element, Lambda, Local, NewArray, Node
from energy_ls.ir.statements import Catch, ForEach, If, Loop, Switch
from energy_ls.ir.traversal import walk
from energy_ls.ir.types import simple_name
from energy_ls.languages.front_end import Use
from energy_ls.library.facts import DRAWING, LIBRARY, OBJECTS, TYPES
from energy_ls.program.call_graph import CallSite, callers, calls_by_name
from energy_ls.program.program import Program
from energy_ls.program.references import units_using_name
from energy_ls.rules.catalogue import rule
from energy_ls.rules.isolation import isolated
from energy_ls.rules.savings_wording import least_waste

_MAX_CALLS_TO_LOOP = 3
_MAX_CALLS_TO_STATE = 2
_FEW_TURNS = 4

Trail = tuple[CallSite, ...]
"""A flush, then the calls that lead to it, innermost first."""


@rule("frame-loop-flush", severity=Severity.INFO)
def frame_loop_flush(program: Program) -> Iterator[Finding]:
    """A batch is flushed inside a per-frame loop.

    ## Why it costs energy
    A batch exists to send many sprites to the GPU in one draw call. Ending or flushing it for each entity uploads
    vertices and issues a draw call for each, and `begin` sets up the shader again.

    The loop may be a few calls above the flush. The rule is silent where a flush is needed or rare: beside a change
    of frame buffer, shader, blending, camera, transform, viewport or scissors, behind a condition, in a loop of up
    to four turns, and in a loop over layers, passes or screens.

    ## Evidence
    Kim, Kroening and Kwiatkowska saved up to 15.7 % of a phone's energy by packing textures, which removes the same
    flushes. A finding states the driver's CPU time for one draw call, and `energy-ls frames` counts the turns.

    ## Example
    ```java
    class Swarm extends ScreenAdapter {
        private final SpriteBatch batch = new SpriteBatch();
        private final Array<Sprite> bees = new Array<>();

        @Override
        public void render(float delta) {
            for (Sprite bee : bees) {
                batch.begin();
                bee.draw(batch);
                batch.end();
            }
        }
    }
    ```

    ## Use instead
    ```java
    class Swarm extends ScreenAdapter {
        private final SpriteBatch batch = new SpriteBatch();
        private final Array<Sprite> bees = new Array<>();

        @Override
        public void render(float delta) {
            batch.begin();
            for (Sprite bee : bees) {
                bee.draw(batch);
            }
            batch.end();
        }
    }
    ```
    """
    for method_id in _flushing_methods(program):
        with isolated(program, method_id):
            for chain, loop_method, advice in _flushes_in_loops(program, method_id):
                flush = chain[-1]
                where = "a loop" if loop_method == method_id else f"a loop in {program.name_of(loop_method)}"
                yield Finding(
                    program.locate(*flush),
                    f"The {flush.call.owner} is flushed on every turn of {where}, on every frame",
                    tuple(Step(program.locate(*each), program.name_of(each.caller)) for each in chain),
                    least_waste(program, draw_call_price(program), "a draw call, for each turn but one"),
                    notes=(advice,),
                )


@stored_query
def _flushing_methods(program: Program) -> tuple[MethodId, ...]:
    units = {
        each for name in LIBRARY.batches.flushing.method_names for each in units_using_name(program, name, Use.CALL)
    }
    return tuple(each for unit in sorted(units) for each in program.bodies(unit) if _flushes(program, each))


def _flushes(program: Program, method_id: MethodId) -> list[Call]:
    calls = calls_by_name(program, method_id)
    named = (call for name in LIBRARY.batches.flushing.method_names for call in calls.get(name, ()))
    found = (call for call in named if LIBRARY.batches.flushing.covers_call(program.symbols, call))
    return sorted(found, key=lambda call: call.start)


@query
def _flushes_in_loops(program: Program, method_id: MethodId) -> tuple[tuple[Trail, MethodId, str], ...]:
    """The first flush for each loop: the chain to it, the loop's method, and what to do about it."""
    found: dict[Node, tuple[Trail, MethodId, str]] = {}
    for flush in _flushes(program, method_id):
        for trail, loop in _loops_around(program, (CallSite(method_id, flush),)):
            repetition = repetition_of(program, trail)
            if repetition and repetition.is_every_frame:
                in_turn = [each for each in _flushes(program, method_id) if trail[1:] or contains(loop, each)]
                found.setdefault(loop, (repetition.chain, trail[-1].caller, _advice(in_turn)))
                break
    return tuple(found.values())


def _advice(flushes: list[Call]) -> str:
    if len({each.owner for each in flushes}) > 1:
        return "draw the sprites in one loop and the shapes in another"
    if all(each.name == DRAWING.send for each in flushes):
        return "leave it out: `end` sends everything at once"
    if len(flushes) > 1 and str(flushes[0].owner) == TYPES.shapes.simple:
        return "draw each type of shape in a loop of its own, between one begin and one end"
    return "begin before the loop and end after it"


def _loops_around(program: Program, trail: Trail) -> Iterator[tuple[Trail, Node]]:
    method_id, call = trail[-1]
    flow = program.flow(method_id)
    if flow.body.broken or (trail[1:] and _is_on_a_pass(program, call)):
        return
    for parent, child in flow.ancestors(call):
        taker = flow.parents[parent] if isinstance(parent, Lambda) else None
        is_each = isinstance(taker, Call) and taker.name == OBJECTS.for_each
        if is_each or (isinstance(parent, Loop | ForEach) and child is parent.body):
            if _changes_state(program, child) or not completes(child):
                return
            if not _has_few_turns(program, method_id, parent):
                yield trail, parent
                return
        elif isinstance(parent, If | Switch | Conditional | Catch | Lambda):
            return
    if len(trail) <= _MAX_CALLS_TO_LOOP and not _changes_state(program, flow.body.root):
        for site in callers(program, method_id):
            if site not in trail:
                yield from _loops_around(program, (*trail, site))


def _is_on_a_pass(program: Program, call: Call) -> bool:
    """A call on one of several layers or screens. A renderer that is handed each entity is no such thing."""
    is_element = isinstance(call.receiver, Local | Element | Call)
    return is_element and (_is_pass(call.owner.name) or screen_kind(program, call.owner.name) is not None)


def _is_pass(type_id: str) -> bool:
    return simple_name(type_id).endswith(LIBRARY.batches.passes)


def _has_few_turns(program: Program, method_id: MethodId, loop: Node) -> bool:
    match loop:
        case ForEach(collection=NewArray(elements=[_, *rest])):
            return len(rest) < _FEW_TURNS
        case ForEach():
            return _is_pass(loop.variable.type.name)
        case Loop(condition=Binary(operator="<" | "<=", right=bound)):
            turns = constant_value(program, method_id, bound)
            return isinstance(turns, int) and turns <= _FEW_TURNS
    return False


def _changes_state(program: Program, code: Node) -> bool:
    effects = may_effects(program, code, _MAX_CALLS_TO_STATE)
    return effects.runs_unread or any(_is_state_change(program, each) for each in effects.library_calls)


def _is_state_change(program: Program, call: Call) -> bool:
    facts = LIBRARY.batches
    if facts.applying.covers_call(program.symbols, call):
        return True
    if call.name == DRAWING.project:
        # Each entity may set the same camera again, which changes nothing. One picked by an index is another.
        return any(_is_picked(node) for each in call.arguments for node in walk(each))
    return call.name in facts.state_methods or facts.state_owners.covers(program.symbols, call.owner.name)


def _is_picked(node: Node) -> bool:
    return isinstance(node, Element) or (isinstance(node, Call) and bool(node.arguments))
