"""Counts the operations that a case really runs, in the vocabulary that estimates use.

A copy of the source gets a counter on each condition and after each jump. Every node runs a number of times that is
a sum or difference of counters, so each counter stands for a fixed number of each operation.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from energy_ls.core.edits import with_insertions
from energy_ls.core.errors import EnergyLsError
from energy_ls.core.queries import Database
from energy_ls.core.settings import Settings
from energy_ls.ir.declarations import INITIALISER, Method, MethodId
from energy_ls.ir.expressions import Binary, Call, Conditional, Expression, Lambda, Literal, Node, Opaque
from energy_ls.ir.operations import evaluated_children, library_operation, operations_of, turn_operations
from energy_ls.ir.statements import Block, ForEach, If, Jump, Loop, Switch, Try, is_prologue
from energy_ls.ir.traversal import walk
from energy_ls.ir.types import is_in_project
from energy_ls.languages.front_end import ProjectView
from energy_ls.languages.registry import LANGUAGES
from energy_ls.program.call_kinds import call_operations
from energy_ls.program.program import Program

UNCOUNTED = "uncounted"
"""Stands for a name that did not resolve, or a lambda with no block to put a counter in."""

_Times = Mapping[int, int]
"""How often something runs, as a weight for each counter."""


@dataclass
class CountingCopy:
    sources: dict[str, bytes] = field(default_factory=dict)
    operations: list[Counter[str]] = field(default_factory=list)
    """What one hit of each counter stands for."""

    def totals(self, hits: Mapping[int, int]) -> dict[str, int]:
        found: dict[str, int] = defaultdict(int)
        for counter, times in hits.items():
            for operation, each in self.operations[counter].items():
                found[operation] += each * times
        return {operation: total for operation, total in sorted(found.items()) if total}


def counting_copy(sources: Mapping[str, bytes]) -> CountingCopy:
    """Instrument Java files, given by name. Static initialisers are left alone: they never run while counting."""
    language = LANGUAGES["java"]
    front_end = language.front_end(language, ProjectView("/", _NoFiles(), Settings()))
    program = Program(Database(), "/", _NoFiles(), Settings(), lambda _: front_end)
    outlines = {name: front_end.outline(f"/{name}", text, is_open=False) for name, text in sources.items()}
    for outline in outlines.values():
        program.index.replace(outline.path, outline)
    copy = CountingCopy()
    for name, outline in outlines.items():
        insertions: list[tuple[int, str]] = []
        for method_id, place in outline.places.items():
            body = program.body(method_id)
            if body and not _is_folded_into_callers(body.method):
                instrumenter = _Instrumenter(program, method_id, copy.operations)
                instrumenter.statement(body.root, None)
                insertions += [(outline.places[place.unit].start + at, text) for at, text in instrumenter.insertions]
        copy.sources[name] = with_insertions(outline.source, insertions)
    if program.failures:
        raise EnergyLsError(next(iter(program.failures.values())).message)
    return copy


class _Instrumenter:
    def __init__(self, program: Program, method_id: MethodId, operations: list[Counter[str]]) -> None:
        self._program = program
        self._method_id = method_id
        self._operations = operations
        self.insertions: list[tuple[int, str]] = []

    def statement(self, node: Node, times: _Times | None) -> None:
        """With no `times`, the statement gets a counter of its own."""
        if isinstance(node, Block):
            self._block(node, times)
        elif times is None:
            self.insertions.append((node.start, "{"))
            self._visit(node, self._count_at(node.start))
            self.insertions.append((node.end, "}"))
        else:
            self._visit(node, times)

    def _block(self, block: Block, times: _Times | None) -> None:
        for at, statement in enumerate(block.statements):
            if times is None:
                written = (each.start for each in block.statements[at:] if not is_prologue(each))
                times = self._count_at(next(written, block.end - 1))
            self.statement(statement, times)
            if any(isinstance(each, Jump) for each in walk(statement)):
                times = None

    def _visit(self, node: Node, times: _Times) -> None:
        self._add(call_operations(self._program, node) if isinstance(node, Call) else operations_of(node), times)
        match node:
            case If() | Conditional():
                held, failed = self._test(node.condition, times)
                self.statement(node.then, {held: 1})
                if node.otherwise:
                    self.statement(node.otherwise, {failed: 1})
            case Binary(operator="&&" | "||"):
                held, failed = self._test(node.left, times)
                self._visit(node.right, {held if node.operator == "&&" else failed: 1})
            case Loop():
                self._loop(node, times)
            case ForEach():
                self._visit(node.collection, times)
                self._counted_turns(node)
            case Switch():
                self._visit(node.subject, times)
                for case in node.cases:
                    self.statement(case.body, None)
            case Try():
                self.statement(node.body, times)
                for part in (*(each.body for each in node.catches), *filter(None, [node.cleanup])):
                    self.statement(part, None)
            case Lambda(body=Block()):
                self.statement(node.body, None)
            case Lambda():
                self._add((UNCOUNTED,), times)
            case _:
                for child in evaluated_children(node):
                    self.statement(child, times)
                if isinstance(node, Call) and node.target:
                    self._callee(node, node.target, times)
                elif isinstance(node, Call | Opaque):
                    self._add((UNCOUNTED,), times)

    def _loop(self, loop: Loop, entries: _Times) -> None:
        for each in loop.setup:
            self.statement(each, entries)
        if loop.condition is None or isinstance(loop.condition, Literal):
            # A test around `true` would change what the compiler takes to be reachable.
            steps = self._counted_turns(loop)
        else:
            held, failed = self._test(loop.condition, None)
            turns = {held: 1} if loop.tests_first else {held: 1, **entries}
            self._add(turn_operations(loop), turns)
            self.statement(loop.body, turns)
            steps = {held: 1, failed: 1, **{counter: -weight for counter, weight in entries.items()}}
        for step in loop.step:
            self._visit(step, steps)

    def _counted_turns(self, loop: Loop | ForEach) -> _Times:
        self.insertions.append((loop.body.start, "{"))
        turns = self._count_at(loop.body.start)
        self._add(turn_operations(loop), turns)
        self.statement(loop.body, turns)
        self.insertions.append((loop.body.end, "}"))
        return turns

    def _test(self, condition: Expression, times: _Times | None) -> tuple[int, int]:
        held, failed = self._new_counter(), self._new_counter()
        self.insertions.append((condition.start, f"Counters.test({held}, "))
        self._visit(condition, times or {held: 1, failed: 1})
        self.insertions.append((condition.end, ")"))
        return held, failed

    def _callee(self, call: Call, target: Method, times: _Times) -> None:
        if library_operation(target) == "java.lang.System.arraycopy":
            length, elements = call.arguments[-1], self._new_counter()
            self.insertions += [(length.start, f"Counters.add({elements}, "), (length.end, ")")]
            self._add(("array.copy",), times)
            self._add(("array.copy.element",), {elements: 1})
        elif not is_in_project(target.owner):
            self._add((library_operation(target),) if operations_of(call) else (), times)
        elif _is_folded_into_callers(target) and (body := self._program.body(target.id)):
            inner = _Instrumenter(self._program, target.id, self._operations)
            inner.statement(body.root, times)
            if inner.insertions:
                raise EnergyLsError(f"{self._program.name_of(target.id)}: cannot count an initialiser that branches")

    def _count_at(self, offset: int) -> _Times:
        counter = self._new_counter()
        self.insertions.append((offset, f"Counters.add({counter}, 1); "))
        return {counter: 1}

    def _new_counter(self) -> int:
        self._operations.append(Counter())
        return len(self._operations) - 1

    def _add(self, operations: Sequence[str], times: _Times) -> None:
        for counter, weight in times.items():
            for operation in operations:
                self._operations[counter][operation] += weight


def _is_folded_into_callers(method: Method) -> bool:
    """These have no block to put a counter in."""
    return method.name == INITIALISER or method.is_implicit


class _NoFiles:
    def read(self, path: str) -> bytes | None:
        return None

    def size(self, path: str) -> int | None:
        return None

    def entries(self, directory: str) -> Sequence[str]:
        return ()
