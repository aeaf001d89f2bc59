"""Which of a bound's assumptions a budget cannot rest on.

A budget may hold "assuming" something only if that is proved, or is purely about what comes from outside the checked
code: its arguments, the state on entry, or the user's word. An assumption that is not listed here is in doubt.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial

from energy_ls.analysis.constants import constant_value
from energy_ls.core.graphs import reachable
from energy_ls.core.wording import some_of
from energy_ls.cost.facts.hidden_state import capacity_notes, hidden_state_notes
from energy_ls.cost.facts.implied_calls import NATURAL_ORDER, UNKNOWN_CLASS, implied_in
from energy_ls.cost.facts.initialisers import is_about_initialisation
from energy_ls.cost.facts.library import behaviour_of, is_text, not_stand_in, size_slot
from energy_ls.cost.facts.reach import methods_within_reach
from energy_ls.cost.values.methods import NO_ALIASES, NO_OVERFLOW
from energy_ls.cost.work.c_routines import NO_DEBUGGER
from energy_ls.ir.declarations import MethodId, TypeKind
from energy_ls.ir.expressions import Assign, Call, Expression, FieldAccess, Literal, Local, New, Node, This, unconverted
from energy_ls.ir.statements import Body, Evaluate, ForEach
from energy_ls.ir.traversal import find_all, walk
from energy_ls.ir.types import NULL, STRING, UNKNOWN, Type, is_in_project, simple_name
from energy_ls.library.facts import LIBRARY, OBJECTS
from energy_ls.program.call_graph import targets
from energy_ls.program.fields import writes_of
from energy_ls.program.program import Program
from energy_ls.program.unread import may_run_unread
from energy_ls.symbols.hierarchy import ancestor_names, erased

_ALL_READ = "source that was not read overrides nothing that it calls"
_ABOUT_A_PRICE = "the cost "
_SHORT_TEXT = 64
_WIDE_FORMAT = re.compile(r"%[-#+ 0,(.\d]*(?:\d{3}|[$<])")
_PLAIN_PATTERN = re.compile(r"(?:\\.|[^\\*+?{(])*|(?:\\.|\[[^]]*]|[^\\*+?{(])\+")
"""Without repetition, or one character repeated."""

_Site = tuple[MethodId, Expression]


def doubted_assumptions(program: Program, body: Body, notes: Iterable[str]) -> list[str]:
    """Those that the method, or code that it runs, may itself make untrue. Overflow has a search of its own."""
    code = _CheckedCode(program, body)
    doubted = [note for note in sorted(notes) if code.may_contradict(note)]
    return [*doubted, _ALL_READ] if any(may_run_unread(program, call) for _, call in code.calls) else doubted


def in_doubt(doubted: Sequence[str]) -> str:
    """Why a budget is undecided."""
    return f"the bound assumes that {some_of(doubted)}, which the code does not ensure"


class _CheckedCode:
    def __init__(self, program: Program, body: Body) -> None:
        self._program, self._body = program, body
        self._methods = methods_within_reach(program, body.method.id)
        self._sites = list(self._expressions_in(self._methods))
        self.calls = [(method_id, each) for method_id, each in self._sites if isinstance(each, Call)]

    def may_contradict(self, note: str) -> bool:
        # Amortising can fail only by the one copy that a collection which is full on entry needs.
        if note in (NO_OVERFLOW, NO_DEBUGGER, LIBRARY.complexity.assumptions["growth"]):
            return False
        if is_about_initialisation(note) or note.startswith(_ABOUT_A_PRICE) or note.endswith(NATURAL_ORDER):
            return False
        return note not in self._tests or self._tests[note]()

    @cached_property
    def _tests(self) -> dict[str, Callable[[], bool]]:
        facts, words = LIBRARY.complexity, LIBRARY.complexity.assumptions
        makers: dict[str, list[str]] = {words["reflection"]: list(LIBRARY.hoisting.reflection.constructing)}
        for entry in facts.hidden:
            if entry.if_used:
                makers.setdefault(words[entry.assumes], []).extend(entry.if_used)
        for interface, others in facts.stand_ins.items():
            makers |= {not_stand_in(Type(interface), Type(each)): [simple_name(each)] for each in others}
        return {
            **{note: partial(self._may_hold_one_made_by, names) for note, names in makers.items()},
            UNKNOWN_CLASS: self._may_pass_on_a_large_object,
            NO_ALIASES: self._may_rename_a_collection,
            words["hashing"]: lambda: self._chooses_keys() or self._runs_own_hash(),
            words["capacity"]: lambda: self._chooses_keys() or self._chooses_a_capacity(),
            words["widths"]: partial(
                self._has_text_that, words["widths"], lambda text: bool(_WIDE_FORMAT.search(text))
            ),
            words["pattern"]: partial(
                self._has_text_that, words["pattern"], lambda text: not _PLAIN_PATTERN.fullmatch(text)
            ),
        }

    def _expressions_in(self, methods: Iterable[MethodId]) -> Iterator[_Site]:
        for method_id in methods:
            body = self._program.body(method_id)
            nodes = walk(body.root, into_lambdas=True) if body else ()
            yield from ((method_id, each) for each in nodes if isinstance(each, Expression))

    @cached_property
    def _object_fields(self) -> list[FieldAccess]:
        fields = (each for _, each in self._sites if isinstance(each, FieldAccess) and is_in_project(each.field.owner))
        return [each for each in fields if not each.type.is_primitive]

    @cached_property
    def _sites_and_stores(self) -> list[_Site]:
        """With the values that the project gives, anywhere, to the fields that are read."""
        keys = dict.fromkeys(each.field.key for each in self._object_fields)
        writes = (write for key in keys for write in writes_of(self._program, key))
        stored = ((method_id, node) for method_id, each in writes for node in walk(each.value))
        return [*self._sites, *((method_id, each) for method_id, each in stored if isinstance(each, Expression))]

    def _is_given(self, method_id: MethodId, value: Expression) -> bool:
        """Whether it is a parameter of the checked method, as the caller gave it."""
        value, body = unconverted(value), self._body
        if method_id != body.method.id or not isinstance(value, Local) or value.variable not in body.parameters:
            return False
        is_recursive = any(method_id in targets(self._program, call) for _, call in self.calls)
        assigned = (each.target for each in find_all(body.root, Assign, into_lambdas=True))
        return not is_recursive and not any(isinstance(to, Local) and to.variable is value.variable for to in assigned)

    def _is_only_used(self, method_id: MethodId, value: Node) -> bool:
        """Whether the object stays where it is: it is asked by the library's own code, or gone through."""
        parent = self._program.flow(method_id).parents.get(value)
        is_asked = isinstance(parent, Call) and parent.receiver is value and not targets(self._program, parent)
        is_replaced = isinstance(parent, Assign) and parent.target is value
        return is_asked or is_replaced or isinstance(parent, FieldAccess | ForEach | Evaluate)

    def _may_hold_one_made_by(self, names: list[str]) -> bool:
        """`names` are those of classes and methods. A field may hold whatever the project makes."""
        symbols = self._program.symbols
        if self._object_fields and any(self._program.index.mentions[each] for each in names):
            return True
        types = {part.name for _, each in self._sites for part in _parts(each.type)}
        seen = {simple_name(name) for each in types for name in ancestor_names(symbols, each)}
        return not seen.union(call.name for _, call in self.calls).isdisjoint(names)

    def _may_pass_on_a_large_object(self) -> bool:
        def is_large(type_: Type) -> bool:
            header = self._program.symbols.header(type_.name)
            is_sized = type_ != UNKNOWN and bool(is_text(self._program, type_) or size_slot(self._program, type_))
            return is_sized or (header is not None and header.kind is TypeKind.RECORD)

        return any(
            is_large(part) and not (part == each.type and self._is_only_used(method_id, each))
            for method_id, each in self._sites_and_stores
            if not (isinstance(each, Literal) and len(str(each.value)) <= _SHORT_TEXT)
            for part in _parts(each.type)
            if not part.dimensions
        )

    def _may_rename_a_collection(self) -> bool:
        def is_collection(type_: Type) -> bool:
            return not type_.dimensions and type_ not in (STRING, NULL) and bool(size_slot(self._program, type_))

        def is_renamed(method_id: MethodId, value: Expression) -> bool:
            parent = self._program.flow(method_id).parents.get(value)
            if isinstance(value, Local | FieldAccess | This):
                return not self._is_only_used(method_id, value)
            return not isinstance(value, New) and not isinstance(parent, Evaluate | ForEach)

        return any(is_collection(each.type) and is_renamed(method_id, each) for method_id, each in self._sites)

    def _chooses_keys(self) -> bool:
        """Whether it puts anything into a hash table but what it was given."""
        growth = LIBRARY.complexity.assumptions["growth"]
        return any(
            call.receiver and capacity_notes(self._program, call.receiver) and growth in self._notes_of(call)
            for method_id, call in self.calls
            if call.arguments and not self._is_given(method_id, call.arguments[0])
        )

    def _chooses_a_capacity(self) -> bool:
        return any(
            capacity_notes(self._program, each) and any(argument.type.is_primitive for argument in each.arguments)
            for _, each in self._sites_and_stores
            if isinstance(each, New)
        )

    def _runs_own_hash(self) -> bool:
        """Of what a collection asks of a key, only its hash and its text take no argument."""
        implied = (each for method_id in self._methods for each in implied_in(self._program, method_id).values())
        return any(
            call.name != OBJECTS.text and not call.arguments and targets(self._program, call)
            for each in implied
            for call in each.calls
        )

    def _has_text_that(self, note: str, is_costly: Callable[[str], bool]) -> bool:
        """Of the calls that assume it, whether one has a format or a pattern that is neither given nor harmless."""
        for method_id, call in self.calls:
            if note in self._notes_of(call):
                is_own = call.receiver is not None and call.target is not None and call.target.is_variadic
                operands = (call.receiver,) if is_own and call.target and not call.target.is_static else call.arguments
                text = next((each for each in operands if each and each.type == STRING), None)
                value = constant_value(self._program, method_id, text) if text else None
                if is_costly(value) if isinstance(value, str) else not (text and self._is_given(method_id, text)):
                    return True
        return False

    def _notes_of(self, call: Call) -> set[str]:
        behaviour = behaviour_of(self._program, call)
        return hidden_state_notes(self._program, call, behaviour).union(behaviour.assumes if behaviour else ())


def _parts(type_: Type) -> Iterator[Type]:
    """The type, and those of what it holds."""
    return reachable([type_], lambda each: (each.element,) if each.dimensions else (erased(each), *each.arguments))
