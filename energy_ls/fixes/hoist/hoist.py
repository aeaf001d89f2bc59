"""The fix that builds a per-frame resource once: for one finding, or for many at a time."""

from collections.abc import Iterable, Iterator
from functools import partial

from energy_ls.core.edits import Edit, Fix, MergedFix
from energy_ls.fixes.hoist.caveats import caveat_of
from energy_ls.fixes.hoist.ending import ending_of
from energy_ls.fixes.hoist.placement import names_in
from energy_ls.fixes.hoist.plan import HoistPlan, plan_hoist
from energy_ls.fixes.hoist.refusal import NotHoistableError
from energy_ls.fixes.hoist.writer import HoistWriter
from energy_ls.games.repeated_loads import RepeatedLoad
from energy_ls.ir.traversal import walk
from energy_ls.program.program import Program
from energy_ls.symbols.hierarchy import ancestors


def hoist_fix(program: Program, load: RepeatedLoad) -> tuple[Fix | None, tuple[str, ...]]:
    """The fix and what its user should know; or, where no fix is sound, what to do instead."""
    try:
        plan = plan_hoist(program, load)
    except NotHoistableError as refusal:
        return None, (f"no fix: {refusal}",)
    caveat = caveat_of(program, plan)
    title = f"{'Load' if load.file else 'Build'} it once, {plan.placement.where.value}"
    return Fix(title, partial(_edits, program, [plan]), not caveat, caveat), ending_of(program, plan).notes


def hoist_together(program: Program, loads: Iterable[RepeatedLoad]) -> Iterator[MergedFix]:
    """One fix for each file. Every load has a fix of its own; one that gets in another's way is left for later."""
    plans = [plan_hoist(program, each) for each in loads]
    owners = {each.owner.id for each in plans}
    by_file: dict[str, list[HoistPlan]] = {}
    for plan in plans:
        # A subclass waits for the `dispose` that its superclass may get, which its own has to call.
        if owners.isdisjoint(list(ancestors(program.symbols, plan.owner.id))[1:]):
            by_file.setdefault(plan.owner.path, []).append(plan)
    for chosen in map(_independent, by_file.values()):
        yield MergedFix(Fix("Build each resource once", _edits(program, chosen)), len(chosen))


def _edits(program: Program, plans: list[HoistPlan]) -> tuple[Edit, ...]:
    writer = HoistWriter(program, plans[0].owner.path)
    for plan in plans:
        writer.add(plan)
    return writer.finish()


def _independent(plans: list[HoistPlan]) -> list[HoistPlan]:
    """Those that move no code of another, and bring no two things of one name into one method."""
    claimed: set[object] = set()
    meanings: dict[tuple[str, str], object] = {}
    chosen = []
    for plan in plans:
        moved = [plan.built, *plan.recipe.moved, *plan.uses.releases]
        claims = {*(node for each in moved for node in walk(each)), *(each.key for each in plan.uses.fields)}
        building = [plan.built, *plan.recipe.statements, *([plan.kept_in] if plan.kept_in else [])]
        target = plan.placement.method
        names = {(target, name): meaning for name, meaning in names_in(building)} if target else {}
        if claimed.isdisjoint(claims) and all(meanings.get(key, each) == each for key, each in names.items()):
            claimed |= claims
            meanings |= names
            chosen.append(plan)
    return chosen
