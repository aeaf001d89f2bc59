"""Works out before a loop what is the same on every turn: an expression, or a field."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from energy_ls.core.spans import Span
from energy_ls.core.wording import capitalised, shortened
from energy_ls.fixes.refactor.candidate import Candidate, Cursor, operations_in
from energy_ls.fixes.refactor.constancy import may_be_constant
from energy_ls.fixes.refactor.stability import CodeEffects, can_run_anywhere
from energy_ls.ir.expressions import (
    Binary,
    Call,
    Conditional,
    Convert,
    Expression,
    FieldAccess,
    Local,
    Node,
    Unary,
    is_implied_conversion,
)
from energy_ls.ir.operations import evaluated_children, library_operation
from energy_ls.ir.statements import ForEach, If, Loop, Statement, Switch, Try
from energy_ls.ir.traversal import find_all, walk
from energy_ls.ir.types import PRIMITIVES
from energy_ls.languages.editing import SourceEditor

_MAX_TITLE_CODE = 30


def hoist_invariants(cursor: Cursor) -> Iterator[Candidate]:
    loop = cursor.loop
    if loop is None:
        return
    # A loop with no step of its own may be waiting for another thread, and would then wait for ever.
    may_spin = isinstance(loop, Loop) and not loop.step
    occurrences: dict[bytes, list[Expression]] = {}
    owner = cursor.flow.body.method.owner
    region = CodeEffects(cursor.program, loop, owner)
    pending = [loop.body] if isinstance(loop, ForEach) else [each for each in loop.children() if each not in loop.setup]
    while pending:
        node = pending.pop()
        if (
            _is_worth_a_local(node)
            and isinstance(node, Expression)
            and region.keeps(node)
            and can_run_anywhere(node, owner)
            and not may_be_constant(cursor, node)
            and not (isinstance(node, Call) and cursor.may_be_a_statement(node))
        ):
            if not (may_spin and any(not each.field.is_final for each in find_all(node, FieldAccess))):
                occurrences.setdefault(cursor.source(node), []).append(node)
        else:
            pending += evaluated_children(node)
    for _, nodes in sorted(occurrences.items()):
        certain = [each for each in nodes if _runs_on_every_turn(cursor, each, loop)]
        shown = shortened(cursor.text(nodes[0]), _MAX_TITLE_CODE)
        once = _work(nodes[:1]) + Counter(["local.write"])
        write = partial(_write, cursor, loop, nodes)
        yield Candidate(f"Move `{shown}` out of the loop", "turn", _work(certain), write, once=once)


def _is_worth_a_local(node: Node) -> bool:
    """An implied conversion has no text of its own, and only primitives and their arrays are sure to be nameable."""
    is_implied = is_implied_conversion(node)
    has_work = isinstance(node, Binary | Unary | Call | FieldAccess | Convert) and not is_implied
    return has_work and isinstance(node, Expression) and node.type.name in PRIMITIVES


def _work(nodes: list[Expression]) -> Counter[str]:
    calls = (call.target for node in nodes for call in find_all(node, Call))
    return operations_in(nodes) + Counter(library_operation(each) for each in calls if each)


def _runs_on_every_turn(cursor: Cursor, node: Node, loop: Statement) -> bool:
    for parent, child in cursor.flow.ancestors(node):
        if parent is loop:
            break
        is_short_circuit = isinstance(parent, Binary) and parent.operator in ("&&", "||")
        is_branching = is_short_circuit or isinstance(parent, If | Conditional | Switch | Try | Loop | ForEach)
        if is_branching and child is not parent.children()[0]:
            return False
    return True


def _write(cursor: Cursor, loop: Statement, nodes: list[Expression], editor: SourceEditor) -> None:
    first = nodes[0]
    name = cursor.free_name(_name_for(first))
    local = editor.syntax.local(str(first.type).encode(), name, editor.code_of(cursor.at(first)))
    editor.insert_before_statement(cursor.at(cursor.with_labels(loop)), local + cursor.take_annotation(loop, editor))
    for node in nodes:
        follows_keyword = cursor.source(Span(node.start - 1, node.start)).isalpha()  # As in `return-n;`.
        editor.replace(cursor.at(node), b" " * follows_keyword + name)


def _name_for(expression: Expression) -> str:
    names = [name for node in walk(expression) if (name := _name_in(node))]
    if isinstance(expression, FieldAccess):
        names.insert(0, "local")
    elif len(names) == 1:
        names.append("value")
    first, *rest = (each.strip("_").lower() if each.isupper() else each.strip("_") for each in names[:3])
    name = first + "".join(map(capitalised, rest))
    return name if first.isidentifier() else f"local{capitalised(name)}"


def _name_in(node: Node) -> str | None:
    if isinstance(node, Local):
        return node.variable.name
    return node.field.name if isinstance(node, FieldAccess) else node.name if isinstance(node, Call) else None
