"""Joins two neighbouring `if`s that test the same thing."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from energy_ls.core.spans import Span
from energy_ls.fixes.refactor.candidate import Candidate, Cursor, operations_in
from energy_ls.fixes.refactor.stability import CodeEffects
from energy_ls.ir.statements import Block, Declare, Evaluate, If, statements_of
from energy_ls.languages.editing import SourceEditor
from energy_ls.languages.tokens import count_of_word


def merge_ifs(cursor: Cursor) -> Iterator[Candidate]:
    here = next((each for each in cursor.path if isinstance(each, If)), None)
    block = cursor.flow.parents[here] if here else None
    for first, second in pairwise(block.statements) if isinstance(block, Block) else ():
        if (
            here in (first, second)
            and isinstance(first, If)
            and isinstance(second, If)
            and _can_merge(cursor, first, second)
        ):
            saved = operations_in([second.condition]) + Counter(["branch"])
            yield Candidate(
                "Merge the two ifs with the same condition", "run", saved, partial(_write, cursor, first, second)
            )
            return


def _can_merge(cursor: Cursor, first: If, second: If) -> bool:
    if first.otherwise or second.otherwise or cursor.tokens(first.condition) != cursor.tokens(second.condition):
        return False
    statements = statements_of(first.then)
    # After any other kind of statement, the second body could be unreachable, which does not compile.
    ends_plainly = bool(statements) and isinstance(statements[-1], Evaluate | Declare)
    declared = (each.variable.name for each in statements if isinstance(each, Declare))
    both = Span(first.start, second.end)
    dropped = Span(first.end, second.then.start), Span(first.start, first.then.start)
    return (
        ends_plainly
        and cursor.has_only(both, (first, second))
        and cursor.reader.can_be_indented(cursor.at(both))
        and not cursor.reader.declares_unlowered_name(cursor.at(first.then))
        and not any(map(cursor.has_comment, dropped))
        and CodeEffects(cursor.program, first.then, cursor.flow.body.method.owner).keeps(first.condition)
        and not any(count_of_word(cursor.source(second.then), name) for name in declared)
    )


def _write(cursor: Cursor, first: If, second: If, editor: SourceEditor) -> None:
    editor.join_bodies(*map(cursor.at, (first, first.then, second, second.then)))
