"""The loop that two refactorings take apart."""

from typing import NamedTuple

from energy_ls.ir.expressions import Assign, Binary, Expression, Literal, Local, Variable
from energy_ls.ir.statements import Block, Declare, ForEach, Loop, Statement
from energy_ls.ir.traversal import find_all
from energy_ls.ir.types import INT


class CountedLoop(NamedTuple):
    """`for (int counter = first; counter < limit; counter++)`, whose body leaves the counter alone."""

    loop: Loop
    counter: Variable
    first: Expression
    limit: Expression
    statements: list[Statement]


def counted(loop: Loop | ForEach | None) -> CountedLoop | None:
    match loop:
        case Loop(
            setup=[Declare(variable=counter, value=Expression() as first)],
            condition=Binary(operator="<", left=Local(variable=tested), right=limit),
            step=[Assign(target=Local(variable=stepped), operator="+", value=Literal(value=1))],
        ) if counter is tested is stepped and counter.type == first.type == limit.type == INT:
            written = (each.target for each in find_all(loop.body, Assign, into_lambdas=True))
            if not any(isinstance(each, Local) and each.variable is counter for each in written):
                statements = list(loop.body.statements) if isinstance(loop.body, Block) else [loop.body]
                return CountedLoop(loop, counter, first, limit, statements)
    return None
