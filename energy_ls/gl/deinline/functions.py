"""Makes functions with parameters from the repeated runs in a program of straight-line statements.

Every argument is a constant. A statement that uses a variable takes the variable's *index* as its argument and looks
it up when it runs, so moving statements into a function cannot change what any of them reads or writes.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from energy_ls.gl.deinline.grammar import Grammar, find_grammar

# What every C compiler has to accept.
MAX_PARAMETERS = 127


class Operation(NamedTuple):
    """What a statement does, apart from its arguments, and the type of each."""

    form: str
    types: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Parameter:
    position: int


@dataclass(eq=False, slots=True)
class Function:
    types: tuple[str, ...]
    body: "list[Statement]"


class Statement(NamedTuple):
    callee: Operation | Function
    arguments: tuple[Hashable, ...] = ()


@dataclass(frozen=True, slots=True)
class Listing:
    """A function comes after those that it calls."""

    frames: list[list[Statement]]
    functions: list[Function] = field(default_factory=list)

    @property
    def statements(self) -> int:
        return sum(map(len, self.frames)) + sum(len(function.body) for function in self.functions)


def deinline(frames: Sequence[Sequence[Statement]], max_parameters: int = MAX_PARAMETERS) -> Listing:
    symbols: dict[Operation | Function, int] = {}
    sequences = [[symbols.setdefault(each.callee, len(symbols)) for each in frame] for frame in frames]
    grammar = find_grammar(sequences, len(symbols))
    return _Builder(grammar, [each for frame in frames for each in frame], max_parameters).program()


def expand(body: Sequence[Statement], arguments: Sequence[Hashable] = ()) -> Iterator[Statement]:
    """The statements that running `body` comes to: the inverse of `deinline`."""
    for callee, written in body:
        values = tuple(arguments[each.position] if isinstance(each, Parameter) else each for each in written)
        if isinstance(callee, Function):
            yield from expand(callee.body, values)
        else:
            yield Statement(callee, values)


class _Builder:
    """Works from the innermost rules outwards. A use of a rule is known by the index of its first statement."""

    def __init__(self, grammar: Grammar, statements: list[Statement], max_parameters: int) -> None:
        self._grammar, self._statements, self._max_parameters = grammar, statements, max_parameters
        self._lengths: dict[int, int] = {}
        # A rule that would take too many parameters is written out in its users.
        self._written_out: dict[int, list[int]] = {}
        self._functions: dict[int, Function] = {}
        self._arguments: dict[int, dict[int, tuple[Hashable, ...]]] = {}

    def program(self) -> Listing:
        for rule, body in self._grammar.rules.items():
            self._lengths[rule] = sum(self._lengths.get(symbol, 1) for symbol in body)
        starts = self._starts()
        for rule, body in self._grammar.rules.items():
            self._define(rule, self._flat(body), starts[rule])
        frames, start = [], 0
        for top in self._grammar.tops:
            frames.append([self._statement(symbol, at) for symbol, at in self._placed(self._flat(top), start)])
            start += sum(self._lengths.get(symbol, 1) for symbol in top)
        return Listing(frames, list(self._functions.values()))

    def _starts(self) -> dict[int, list[int]]:
        rules = self._grammar.rules
        starts: dict[int, list[int]] = defaultdict(list)
        for symbol, start in self._placed([symbol for top in self._grammar.tops for symbol in top], 0):
            starts[symbol].append(start)
        for rule, body in reversed(rules.items()):
            for symbol, offset in self._placed(body, 0):
                if symbol in rules:
                    starts[symbol] += [start + offset for start in starts[rule]]
        return starts

    def _define(self, rule: int, body: list[int], starts: list[int]) -> None:
        """A column holds what one argument is in each use. If it is constant it stays; equal ones share a parameter."""
        parameters: dict[tuple[str, tuple[Hashable, ...]], Parameter] = {}
        statements = []
        for symbol, offset in self._placed(body, 0):
            uses = [self._statement(symbol, start + offset) for start in starts]
            columns = zip(*(each.arguments for each in uses), strict=True)
            arguments = tuple(
                column[0]
                if column.count(column[0]) == len(column)
                else parameters.setdefault((kind, column), Parameter(len(parameters)))
                for kind, column in zip(uses[0].callee.types, columns, strict=True)
            )
            statements.append(Statement(uses[0].callee, arguments))
            if len(parameters) > self._max_parameters:
                self._written_out[rule] = body
                return
        self._functions[rule] = Function(tuple(kind for kind, _ in parameters), statements)
        rows = zip(*(column for _, column in parameters), strict=True) if parameters else [()] * len(starts)
        self._arguments[rule] = dict(zip(starts, rows, strict=True))

    def _statement(self, symbol: int, start: int) -> Statement:
        if symbol in self._functions:
            return Statement(self._functions[symbol], self._arguments[symbol][start])
        return self._statements[start]

    def _placed(self, body: list[int], start: int) -> Iterator[tuple[int, int]]:
        for symbol in body:
            yield symbol, start
            start += self._lengths.get(symbol, 1)

    def _flat(self, body: list[int]) -> list[int]:
        return [each for symbol in body for each in self._written_out.get(symbol, (symbol,))]
