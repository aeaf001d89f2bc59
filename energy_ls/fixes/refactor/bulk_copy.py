"""Replaces a loop that copies an array element by element with `System.arraycopy`."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from energy_ls.core.spans import Span, contains
from energy_ls.fixes.refactor.candidate import Candidate, Cursor, operations_in
from energy_ls.fixes.refactor.counted_loops import CountedLoop, counted_loop
from energy_ls.fixes.refactor.stability import CodeEffects
from energy_ls.fixes.spelling import spell_qualifier
from energy_ls.ir.expressions import Assign, Binary, Element, Expression, Length, Literal, Local, NewArray, Variable
from energy_ls.ir.operations import turn_operations
from energy_ls.ir.statements import Declare, Evaluate, Try
from energy_ls.ir.types import INT
from energy_ls.languages.editing import SourceEditor
from energy_ls.languages.tokens import count_of_word
from energy_ls.library.facts import TYPES, WRITTEN

_BULK_COPY = "array.copy"


def bulk_copy(cursor: Cursor) -> Iterator[Candidate]:
    shape = counted_loop(cursor)
    match shape.statements if shape else None:
        case [
            Evaluate(expression=Assign(target=Element() as into, operator=None, value=Element() as out_of) as copy)
        ] if shape:
            if not _is_plain_copy(cursor, shape, into, out_of):
                return
        case _:
            return
    loop, is_fresh = shape.loop, _is_fresh(cursor, into.array, shape)
    is_shifted = cursor.tokens(into.index) != cursor.tokens(out_of.index)
    # Within one array, a loop that copies upward repeats the first elements, and the bulk call does not.
    if is_shifted and not is_fresh:
        return
    is_unseen = is_fresh and not any(isinstance(each, Try) for each in cursor.path)
    caveat = "" if is_unseen else "if an index is out of range, nothing is copied before the exception"
    saved = operations_in([copy, *loop.step, *filter(None, [loop.condition])]) + Counter(turn_operations(loop))
    write = partial(_write, cursor, shape, into, out_of)
    added, once = Counter([f"{_BULK_COPY}.element"]), Counter([_BULK_COPY])
    yield Candidate("Copy with System.arraycopy", "element", saved, write, added, once, caveat)


def _is_plain_copy(cursor: Cursor, shape: CountedLoop, into: Element, out_of: Element) -> bool:
    region = CodeEffects(cursor.program, shape.loop, cursor.flow.body.method.owner)
    offsets = [_offset(each.index, shape.counter) for each in (into, out_of)]
    fixed = [into.array, out_of.array, shape.first, shape.limit, *(each for each in offsets if each)]
    return (
        into.array.type == out_of.array.type
        and into.array.type.dimensions > 0
        and all(
            offset or _is_counter(each.index, shape.counter)
            for offset, each in zip(offsets, (into, out_of), strict=True)
        )
        and all(map(region.keeps, fixed))
        and not cursor.has_comment(shape.loop)
    )


def _offset(index: Expression, counter: Variable) -> Expression | None:
    if isinstance(index, Binary) and index.operator == "+" and index.type == INT:
        return (
            index.right
            if _is_counter(index.left, counter)
            else index.left
            if _is_counter(index.right, counter)
            else None
        )
    return None


def _is_counter(expression: Expression, counter: Variable) -> bool:
    return isinstance(expression, Local) and expression.variable is counter


def _is_fresh(cursor: Cursor, array: Expression, shape: CountedLoop) -> bool:
    """A new array that nothing else can refer to yet."""
    if not isinstance(array, Local) or not isinstance(value := cursor.flow.value_of(array), NewArray):
        return False
    declaration = cursor.flow.parents[value]
    if not isinstance(declaration, Declare) or cursor.flow.parents[declaration] is not cursor.flow.parents[shape.loop]:
        return False
    uses, before = cursor.flow.uses(declaration), Span(declaration.end, shape.loop.start)
    if count_of_word(cursor.source(before), array.variable.name) > sum(contains(before, each) for each in uses):
        return False  # A local class has captured it.
    earlier = (each for each in uses if each.start < shape.loop.end and each is not array)
    return all(isinstance(cursor.flow.parents[each], Length) for each in earlier)


def _write(cursor: Cursor, shape: CountedLoop, into: Element, out_of: Element, editor: SourceEditor) -> None:
    syntax = editor.syntax

    def operand(expression: Expression) -> bytes:
        text = b" ".join(cursor.source(expression).split())
        return syntax.grouped(text) if isinstance(expression, Binary) else text

    is_from_zero = isinstance(shape.first, Literal) and shape.first.value == 0
    first, limit = operand(shape.first), operand(shape.limit)

    def start(element: Element) -> bytes:
        offset = _offset(element.index, shape.counter)
        if offset is None:
            return first
        return operand(offset) if is_from_zero else syntax.operation(first, "+", operand(offset))

    count = limit if is_from_zero else syntax.operation(limit, "-", first)
    arguments = [operand(out_of.array), start(out_of), operand(into.array), start(into), count]
    system = spell_qualifier(cursor.program, editor, cursor.flow.body.method.owner, TYPES.system)
    call = syntax.evaluation(syntax.call(system, WRITTEN.array_copy, *arguments))
    cursor.take_annotation(shape.loop, editor)
    # The call checks its arrays even when it has nothing to copy; the loop did not.
    editor.replace_statement(cursor.at(shape.loop), syntax.if_then(syntax.operation(first, "<", limit), call))
