"""What is known at one point while a task is followed: constants, resources, and times."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from energy_ls.firmware.exits import End
from energy_ls.firmware.work import NEVER, Count, Resource, Site, Work
from energy_ls.ir.expressions import Node, Variable
from energy_ls.ir.statements import Body


class Part(NamedTuple):
    """A member or a fixed element of a local, or with no `whole` a global. Only a time is followed through one."""

    whole: Variable | None
    step: Hashable


Place = Variable | Part


@dataclass(slots=True, eq=False)
class Head:
    """Whatever a variable holds when a turn of a loop starts."""

    variable: Place


@dataclass(slots=True, eq=False)
class Reading:
    """The time at which a timer or a port's counter was read: after so many instructions of one `State.epoch`.

    `awaited` is the time that the same statement waited for.
    """

    epoch: object
    instructions: Count
    awaited: "Offset | None" = None


@dataclass(frozen=True, slots=True)
class Offset:
    base: Head | Reading
    amount: int = 0


@dataclass(frozen=True, slots=True)
class Awaited:
    """A wait for a time that a loop carries round. `scale` is the timer ticks in one of its units."""

    time: Offset
    scale: float
    site: Site


Value = int | Offset | Resource | None


class Reached(NamedTuple):
    """How far past a reading the code has waited, and its instructions by then."""

    amount: int = 0
    instructions: Count = NEVER


class Frame(NamedTuple):
    """One call. `trail` tells it from other calls of the same function, and `inputs` are its constant arguments."""

    body: Body
    trail: tuple[Hashable, ...]
    inputs: dict[str, float]

    def site(self, node: Node) -> Site:
        return Site(self.body.method.id, node.start, node.end)


def constant_inputs(body: Body, arguments: Iterable[Value]) -> dict[str, float]:
    return {each.name: value for each, value in zip(body.parameters, arguments, strict=False) if isinstance(value, int)}


@dataclass(slots=True)
class State:
    """`work` counts from the start of the epoch: of the task, or of the turn or case that is being followed.

    `reached` has the latest wait from each reading, and every wait for a time that a loop carries round.
    `last_used` has its instructions at the latest word on each channel.
    """

    values: dict[Hashable, Value] = field(default_factory=dict)
    work: Work = field(default_factory=Work)
    reached: dict[Reading | Offset, Reached] = field(default_factory=dict)
    last_used: dict[Resource, Count] = field(default_factory=dict)
    epoch: object = field(default_factory=object)

    def copy(self) -> "State":
        return State(dict(self.values), Work(self.work), dict(self.reached), dict(self.last_used), self.epoch)

    def forget_parts(self, whole: Variable | None) -> None:
        for key in [each for each in self.values if type(each) is Part and each.whole is whole]:
            del self.values[key]

    def afresh(self) -> "State":
        return State(dict(self.values))

    def become(self, other: "State") -> None:
        self.values, self.work, self.reached = other.values, other.work, other.reached
        self.last_used = other.last_used

    def either(self, other: "State", chance: float | None = None) -> "State":
        values = {key: value for key, value in self.values.items() if other.values.get(key) == value}
        reached = {key: max(each, other.reached.get(key, each)) for key, each in self.reached.items()}
        work, last_used = self.work.either(other.work, chance), {**other.last_used, **self.last_used}
        return State(values, work, {**other.reached, **reached}, last_used, self.epoch)


RESULT = "result"
"""The key of the value that a function returns."""

Exits = dict[End, State]
