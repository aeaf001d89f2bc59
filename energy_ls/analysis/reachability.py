"""Reachability: the methods that some entry points may run, and the classes that those create."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

from energy_ls.core.queries import query
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Call, Lambda, New, Node, This
from energy_ls.ir.traversal import walk
from energy_ls.ir.types import TypeId
from energy_ls.library.facts import LIBRARY
from energy_ls.program.call_graph import targets
from energy_ls.program.program import Program
from energy_ls.program.unread import may_run_unread


class Link(NamedTuple):
    """A call of the project's methods. One that `is_deferred` stands in a lambda that is kept for later."""

    targets: tuple[MethodId, ...]
    owner: TypeId
    is_on_this: bool
    is_deferred: bool


class Calls(NamedTuple):
    """What one method calls and creates. It holds no nodes, so most edits leave it, and each `Reach`, as it was."""

    links: tuple[Link, ...] = ()
    library: frozenset[tuple[TypeId, str]] = frozenset()
    """The type and name of each call that may go to a library."""
    created: tuple[TypeId, ...] = ()
    is_complete: bool = True
    """It has no syntax error, and calls no source that was not read."""


Follow = Callable[[MethodId, Link], Iterable[MethodId]]
"""Which targets of a caller's link count."""


class Reach:
    """It grows with each `enter`, in breadth-first order, until it has more than `limit` methods.

    `called_back` gives the methods that run because an object of a class exists. With `defers`, what only a kept
    lambda calls is listed in `deferred` and not entered.
    """

    def __init__(
        self,
        program: Program,
        follow: Follow = lambda _, link: link.targets,
        *,
        called_back: Callable[[TypeId], Iterable[MethodId]] = lambda _: (),
        defers: bool = False,
        limit: float = float("inf"),
        widest_call: float = float("inf"),
    ) -> None:
        self.methods: dict[MethodId, None] = {}
        self.deferred: dict[MethodId, None] = {}
        self.created: dict[TypeId, None] = {}
        self.is_cut_short = False
        self._program = program
        self._follow = follow
        self._called_back = called_back
        self._defers = defers
        self._limit = limit
        self._widest_call = widest_call

    @property
    def is_complete(self) -> bool:
        """No limit was met, and all the code on the way was read."""
        return not self.is_cut_short and all(calls_in(self._program, each).is_complete for each in self.methods)

    def enter(self, entry_points: Iterable[MethodId]) -> Self:
        pending = self._new_among(entry_points)
        for method_id in pending:
            calls = calls_in(self._program, method_id)
            self.is_cut_short |= any(len(each.targets) > self._widest_call for each in calls.links)
            if self.is_cut_short:
                break
            for link in calls.links:
                if link.is_deferred and self._defers:
                    self.deferred.update(dict.fromkeys(self._follow(method_id, link)))
                else:
                    pending += self._new_among(self._follow(method_id, link))
            for type_id in (each for each in calls.created if each not in self.created):
                self.created[type_id] = None
                pending += self._new_among(self._called_back(type_id))
        return self

    def _new_among(self, methods: Iterable[MethodId]) -> list[MethodId]:
        """A method counts when it is first seen, so a large program is refused long before that many are read."""
        new = dict.fromkeys(each for each in methods if each not in self.methods)
        self.methods |= new
        self.is_cut_short |= len(self.methods) > self._limit
        return list(new)


@query
def calls_in(program: Program, method_id: MethodId) -> Calls:
    body = program.body(method_id)
    if body is None:
        return Calls()
    calls = sorted(_calls_under(body.root, is_deferred=False), key=lambda each: each[0].end)
    links = (link_for(call, targets(program, call), is_deferred=is_deferred) for call, is_deferred in calls)
    return Calls(
        tuple(dict.fromkeys(each for each in links if each.targets)),
        frozenset((call.owner.name, call.name) for call, _ in calls if not call.is_to_project),
        tuple(dict.fromkeys(call.type.name for call, _ in calls if isinstance(call, New))),
        not body.broken and not any(may_run_unread(program, call) for call, _ in calls),
    )


def link_for(call: Call, called: tuple[MethodId, ...], *, is_deferred: bool) -> Link:
    return Link(called, call.owner.name, isinstance(call.receiver, This), is_deferred)


def _calls_under(root: Node, *, is_deferred: bool) -> list[tuple[Call, bool]]:
    found: list[tuple[Call, bool]] = []
    run_at_once: set[Node] = set()
    for node in walk(root):
        if isinstance(node, Call):
            found.append((node, is_deferred))
            run_at_once.update(node.arguments if node.name in LIBRARY.frames.immediate_lambdas else ())
        elif isinstance(node, Lambda):
            found += _calls_under(node.body, is_deferred=is_deferred or node not in run_at_once)
    return found
