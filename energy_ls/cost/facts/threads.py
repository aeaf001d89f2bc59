"""The tasks that a `par` starts, and the threads that they take on each tile."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from energy_ls.core.graphs import reachable
from energy_ls.core.queries import query
from energy_ls.core.spans import contains
from energy_ls.core.wording import shortened
from energy_ls.ir.c_arithmetic import apply_binary
from energy_ls.ir.concurrency import Par, Replicated, Task
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import (
    Assign,
    Binary,
    Call,
    Convert,
    Expression,
    FieldAccess,
    Literal,
    Local,
    Node,
    Variable,
)
from energy_ls.ir.statements import Block, Declare
from energy_ls.ir.traversal import find_all
from energy_ls.program.call_graph import callers, targets
from energy_ls.program.program import Program

UNPLACED = "the tile"

_MAX_COPIES = 256
_MAX_CALLERS = 64

Bindings = Mapping[Variable, int]


class Started(NamedTuple):
    """One copy of a task. Those with the same `shared` key run on one thread; a distributed one takes none."""

    task: Task
    tile: str
    threads: int
    shared: object = None
    is_counted: bool = True
    """False where a replicator's count is not known, so that this copy stands for several."""


class Placement(NamedTuple):
    starter: MethodId
    tile: str
    threads: int


def started_by(program: Program, par: Par) -> list[Started]:
    return list(_Starts(program).of_par(par, UNPLACED, {}))


def threads_by_tile(started: list[Started]) -> dict[str, int]:
    threads, seen = Counter[str](), set()
    for each in started:
        if each.shared is None or (each.tile, each.shared) not in seen:
            seen.add((each.tile, each.shared))
            threads[each.tile] += each.threads
    return {tile: max(count, 1) for tile, count in sorted(threads.items())}


def outermost_pars(root: Node) -> list[Par]:
    pars = find_all(root, Par)
    inner = {each for par in pars for task in par.tasks for each in find_all(task, Par)}
    return [each for each in pars if each not in inner]


def placements_in(program: Program, method_id: MethodId, node: Node) -> list[Placement]:
    """The tiles on which a function's own `par` runs one of its nodes."""
    body = program.body(method_id)
    pars = [par for par in outermost_pars(body.root) if contains(par, node)] if body else []
    started = [each for par in pars for each in started_by(program, par)]
    tiles = threads_by_tile(started)
    return [Placement(method_id, each.tile, tiles[each.tile]) for each in started if contains(each.task, node)]


def busiest(placements: Iterable[Placement | None]) -> Placement | None:
    return max(filter(None, placements), key=lambda each: (each.threads, each.tile != UNPLACED, each), default=None)


@query
def placement_of(program: Program, method_id: MethodId) -> Placement | None:
    """The busiest tile on which some `par` runs a function, directly or through calls."""
    above = reachable([method_id], lambda each: (site.caller for site in callers(program, each)))
    sites = (site for each in islice(above, _MAX_CALLERS) for site in callers(program, each))
    return busiest([each for caller, call in sites for each in placements_in(program, caller, call)])


def task_name(program: Program, method_id: MethodId, task: Task) -> str:
    """A task in braces usually sets things up and then calls what it is about."""
    calls = find_all(task, Call)
    outermost = [call for call in calls if not any(other.start < call.start < other.end for other in calls)]
    if outermost:
        return outermost[-1].name
    text = program.text_of(method_id, task)
    return shortened(text, 24)


def lone_statement(task: Task) -> Node | None:
    """The one statement of a task, without its braces. None if it is empty."""
    statements = task.statements
    while len(statements) == 1 and type(statements[0]) is Block:
        statements = statements[0].statements
    return Block(task.start, task.end, statements) if len(statements) > 1 else next(iter(statements), None)


class _Starts:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._threads: dict[MethodId, int] = {}
        self._copies_left = _MAX_COPIES

    def of_par(self, par: Par, tile: str, bindings: Bindings) -> Iterator[Started]:
        for part in par.tasks:
            for each in self._of_part(part, tile, bindings):
                if "distribute" in par.attributes:
                    yield each._replace(threads=0, shared=None)
                else:
                    yield each._replace(threads=1, shared=par) if "combine" in par.attributes else each

    def _of_part(self, part: Node, tile: str, bindings: Bindings) -> Iterator[Started]:
        if isinstance(part, Replicated) and isinstance(part.body, Par):
            copies = self._copies(part, bindings)
            for own in [bindings] if copies is None else copies:
                for each in self.of_par(part.body, tile, own):
                    yield each._replace(is_counted=False) if copies is None else each
        elif isinstance(part, Task):
            task, inner = part, lone_statement(part)
            if task.tile_name:
                tile = task.tile_name + (f"[{_index(task.tile_index, bindings)}]" if task.tile_index else "")
            if isinstance(inner, Par):
                yield from self.of_par(inner, tile, bindings)
            elif isinstance(inner, Task):
                yield from self._of_part(inner, tile, bindings)
            elif inner is not None:
                core = _value(task.core_index, bindings)
                yield Started(task, tile, self._threads_in(task) if core is None else 1, core)

    def _copies(self, loop: Replicated, outer: Bindings) -> list[Bindings] | None:
        match loop.setup, loop.step:
            case [Declare() as counter], [Assign(operator=str(sign)) as step]:
                value, copies = _value(counter.value, outer), list[Bindings]()
            case _:
                return None
        while value is not None and self._copies_left > 0:
            bindings = {**outer, counter.variable: value}
            if not (goes_on := _value(loop.condition, bindings)):
                return None if goes_on is None else copies
            copies.append(bindings)
            self._copies_left -= 1
            value = _applied(sign, value, _value(step.value, bindings))
        return None

    def _threads_in(self, code: Node) -> int:
        """The most threads that run at once, those of callees included."""
        called = [call for call in find_all(code, Call) if call.target]
        if len(called) == 1 and called[0].target and "distributable" in called[0].target.modifiers:
            return 0
        own = (sum(threads_by_tile(list(self.of_par(par, UNPLACED, {}))).values()) for par in outermost_pars(code))
        return max([1, *own, *(self._threads_of(each) for call in called for each in targets(self._program, call))])

    def _threads_of(self, method_id: MethodId) -> int:
        if method_id not in self._threads:
            self._threads[method_id] = 1
            if body := self._program.body(method_id):
                self._threads[method_id] = self._threads_in(body.root)
        return self._threads[method_id]


def _index(expression: Expression, bindings: Bindings) -> int | str:
    """Macros of an absent header are taken to name different tiles."""
    if isinstance(expression, Convert):
        return _index(expression.operand, bindings)
    value = expression.field.name if isinstance(expression, FieldAccess) else _value(expression, bindings)
    return "?" if value is None else value


def _value(expression: Expression | None, bindings: Bindings) -> int | None:
    match expression:
        case Literal(value=int(value)):
            return value
        case Local():
            return bindings.get(expression.variable)
        case Convert():
            return _value(expression.operand, bindings)
        case Binary():
            return _applied(expression.operator, _value(expression.left, bindings), _value(expression.right, bindings))
    return None


def _applied(sign: str, left: int | None, right: int | None) -> int | None:
    result = None if left is None or right is None else apply_binary(sign, left, right)
    return None if result is None else int(result)
