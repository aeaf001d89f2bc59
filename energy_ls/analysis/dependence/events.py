"""What one body does: events under conditions, and flows of values between places."""

from dataclasses import dataclass

from energy_ls.analysis.dependence.paths import Path
from energy_ls.analysis.dependence.places import NOWHERE, Place, Places
from energy_ls.analysis.dependence.roles import Role
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Node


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
    access_paths: Places = NOWHERE
    """Of what is written."""
    is_scratch: bool = False
    """What it updates was reset earlier in the method, so it carries nothing over from the frame before."""

    @property
    def is_deferred(self) -> bool:
        return self.path.is_deferred


@dataclass(slots=True, eq=False)
class Dependences:
    """`flows` maps a place to those that it takes values from."""

    events: list[Event]
    flows: dict[Place, set[Place]]
    created: list[str]
