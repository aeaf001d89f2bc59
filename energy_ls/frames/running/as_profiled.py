"""Gives a rehearsal's loops and conditions the sizes and odds of a real run."""

from typing import TYPE_CHECKING, Any

from energy_ls.core.energy import two_digits
from energy_ls.frames.profiled import AS_PROFILED, place_of
from energy_ls.frames.running.typicals import MOST_ELEMENTS, resized
from energy_ls.ir.expressions import Call, Expression, FieldAccess, Local
from energy_ls.ir.traversal import find_all, walk
from energy_ls.library.facts import TYPES
from energy_ls.library.stand_ins.runtime import UNKNOWN, Instance

if TYPE_CHECKING:
    from energy_ls.frames.running.expressions import Code, Variables
    from energy_ls.frames.running.routines import Routine


def with_profiled_size(routine: "Routine", node: FieldAccess | Local | Call, code: "Code") -> "Code":
    """The collection is cut or filled as the loop starts, which is when the profile saw it."""
    machine, typicals = routine.machine, routine.machine.typicals
    if not (sizes := typicals.profiled.sizes.get(place_of(routine.method.id, node))):
        return code
    name = f"`{node.field.name}`" if isinstance(node, FieldAccess) else machine.quoted(routine.method.id, node)

    def read(variables: "Variables") -> Any:
        value, size = code(variables), min(sizes.get(machine.screen, 0), MOST_ELEMENTS)
        if size and machine.weight and isinstance(value, Instance) and value not in typicals.stated_collections:
            resized(machine, value, node.type, size)
            machine.resized_at[value] = machine.frame
            if len(value.elements() or ()) == size:
                machine.assume_at(node, f"{name} holds {size:,}, {AS_PROFILED}")
        return value

    return read


def with_profiled_odds(routine: "Routine", condition: Expression, code: "Code") -> "Code":
    """A condition that polls input, or whose value is not known, becomes a chance."""
    machine, typicals = routine.machine, routine.machine.typicals
    odds = typicals.profiled.odds.get(place_of(routine.method.id, condition))
    named = (each for each in walk(condition) if isinstance(each, FieldAccess | Local))
    if not odds or any(typicals.stated(routine, each) is not None for each in named):
        return code
    polls = any(each.owner.name == TYPES.input for each in find_all(condition, Call))
    quoted = machine.quoted(routine.method.id, condition)

    def test(variables: "Variables") -> Any:
        holds, share = code(variables), odds.get(machine.screen)
        if share is None or not machine.weight or not (holds is UNKNOWN or (polls and share != bool(holds))):
            return holds
        words = {0.0: "does not hold", 1.0: "holds"}.get(share, f"holds {two_digits(100 * share)} % of the time")
        machine.assume_at(condition, f"{quoted} {words}, {AS_PROFILED}")
        machine.site = condition
        return machine.random() < share if 0 < share < 1 else bool(share)

    return test
