"""The places that values flow between."""

from enum import IntEnum, auto
from typing import NamedTuple


class Kind(IntEnum):
    FIELD = auto()
    """One field of all objects of a class, with the elements or the library object that it holds."""
    PARAMETER = auto()
    RESULT = auto()
    ALIAS = auto()
    """The object behind a parameter or a result. What is put into it flows on to the fields that hold it."""
    CARRIED = auto()
    """What one turn of a loop leaves in a local for the next."""
    CONDITION = auto()
    CONDITIONS = auto()
    """Several conditions in one, so that what lies behind many of them has few sources."""
    RUNS = auto()
    """Whether a method is called."""
    ANSWER = auto()
    """What one library call, such as a clock's, returns."""
    OUTSIDE = auto()
    ACCESS_PATH = auto()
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
