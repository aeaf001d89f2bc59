"""Who disposes a resource once it is kept."""

from enum import Enum
from typing import NamedTuple

from energy_ls.fixes.hoist.disposal import disposal_of
from energy_ls.fixes.hoist.exposure import exposure_of
from energy_ls.fixes.hoist.owner import is_run_by_library, own_method
from energy_ls.fixes.hoist.plan import HoistPlan
from energy_ls.fixes.new_methods import new_method
from energy_ls.library.facts import LIFE_CYCLE
from energy_ls.program.program import Program
from energy_ls.symbols.members import find_methods


class Way(Enum):
    NOBODY = "the fix adds no disposal"
    ALREADY = "its owner disposes the field already"
    WITH_OWNER = "the fix has its owner dispose it"


class Ending(NamedTuple):
    way: Way
    notes: tuple[str, ...] = ()


def ending_of(program: Program, plan: HoistPlan) -> Ending:
    owner, end = plan.owner, LIFE_CYCLE.end
    is_disposable = plan.is_wrapped or plan.uses.releases or find_methods(program.symbols, plan.built.type, end)
    if plan.load.construction.resource.release != end or not is_disposable:
        return Ending(Way.NOBODY)
    if plan.kept_in and plan.uses.owner_releases:
        return Ending(Way.ALREADY)
    if plan.harm_of_disposing and not plan.uses.owner_releases:
        note = f"{owner.name}.dispose() leaves it alone, as {plan.harm_of_disposing}: dispose it when you are done"
        return Ending(Way.NOBODY, (note,))
    if not own_method(program, owner.id, end) and (
        exposure_of(program, owner.id).has_fixed_methods or not new_method(program, owner.id, end)
    ):
        return Ending(Way.NOBODY, (f"{owner.name} has no dispose(): dispose the new field when you are done with it",))
    # The library disposes the application, but never a screen.
    if disposal_of(program, owner.id).is_called or is_run_by_library(program, owner.id):
        return Ending(Way.WITH_OWNER)
    return Ending(Way.WITH_OWNER, (f"nothing calls {owner.name}.dispose(): call it when you are done with it",))
