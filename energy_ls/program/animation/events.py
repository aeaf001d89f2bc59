"""What one body does to the picture: events under conditions, and flows of values between places."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Expression, Node
from energy_ls.program.animation.library import Role


class Kind(IntEnum):
    FIELD = auto()
    """One field of all objects of a class, with the elements or the library object that it holds."""
    PARAMETER = auto()
    RESULT = auto()
    ALIAS = auto()
    """The object behind a parameter or a result. What is put into it flows on to the fields that hold it."""
    CONDITION = auto()
    RUNS = auto()
    """Whether a method is called."""
    ANSWER = auto()
    """What one library call, such as a clock's, returns."""
    OUTSIDE = auto()
    SPELLING = auto()
    """How a value was reached, as in `this.ship.x`. It tells `a.x = a.x + 1` from `a.x = b.x + 1`, and never flows."""


class Place(NamedTuple):
    kind: Kind
    owner: str
    name: str | int = ""


DRAWN = Place(Kind.OUTSIDE, "drawn")
FRAME_TIME = Place(Kind.OUTSIDE, "frame time")
INPUT_EVENT = Place(Kind.OUTSIDE, "input event")
HELD_INPUT = Place(Kind.OUTSIDE, "held input")
RETURNED = -1

Places = frozenset[Place]
NOWHERE: Places = frozenset()


class Value(NamedTuple):
    """`sources` are what a value was computed from; `holders` are where it is kept, if it is an object."""

    sources: Places = NOWHERE
    holders: Places = NOWHERE


class Shape(Enum):
    CHOICE = auto()
    LOOP = auto()
    LATER = auto()
    """The body of a lambda that is kept for later."""


@dataclass(slots=True, eq=False)
class Branch:
    """In a two-way choice, arm 0 is taken if the condition holds."""

    shape: Shape
    place: Place
    sources: Places
    condition: Expression | None
    arms: int = 2


class Arm(NamedTuple):
    branch: Branch
    number: int


Path = tuple[Arm, ...]
"""The arms that lead to an event, outermost first. What follows `if (c) return;` lies in that `if`'s other arm."""


@dataclass(slots=True, eq=False)
class Event:
    """`statement` is the innermost one around the event, or None if that can run without the event."""

    role: Role
    method: MethodId
    node: Node
    path: Path
    statement: Node | None
    sources: Places = NOWHERE
    written: Places = NOWHERE
    targets: tuple[MethodId, ...] = ()
    spellings: Places = NOWHERE
    """Of what is written."""
    is_scratch: bool = False
    """What it updates was reset earlier in the method, so it carries nothing over from the frame before."""

    @property
    def is_deferred(self) -> bool:
        return any(arm.branch.shape is Shape.LATER for arm in self.path)


@dataclass(slots=True, eq=False)
class Effects:
    """`flows` maps a place to those that it takes values from."""

    events: list[Event]
    flows: dict[Place, set[Place]]
    created: list[str]
