"""Edits that insert the annotation which a loop or a call without a bound needs."""

from collections.abc import Iterator

from energy_ls.core.edits import Fix
from energy_ls.core.platforms import Platform
from energy_ls.core.spans import Location, Span, overlaps
from energy_ls.cost.estimates import loops_in, method_cost
from energy_ls.cost.values.methods import values_of
from energy_ls.cost.work.caveats import Gap, GapKind
from energy_ls.cost.work.loops import header_of
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Call
from energy_ls.ir.traversal import find_all
from energy_ls.languages.comments import comment_before
from energy_ls.program.call_graph import targets
from energy_ls.program.program import Program

_CAVEAT = "The figure is a placeholder. Put in the true one: it is trusted, not checked."


def annotation_fixes(program: Program, path: str, start: int, end: int) -> list[Fix]:
    """For the gaps in a range of a file. None is safe, since only the programmer knows the figure."""
    found = program.method_at(path, start)
    estimate = method_cost(program, found[0]) if found else None
    if found is None or estimate is None:
        return []
    method_id, inner = found
    asked = Span(inner - 1, inner + end - start + 1)
    gaps = (gap for gap in estimate.gaps if overlaps(gap, asked))
    return list(dict.fromkeys(fix for gap in gaps for fix in _fixes_for(program, method_id, gap)))


def _fixes_for(program: Program, method_id: MethodId, gap: Gap) -> Iterator[Fix]:
    body = program.body(method_id)
    if body is None or gap.kind is GapKind.ENDLESS:
        return
    for loop in loops_in(program, method_id):
        if header_of(loop) == gap[:2] and values_of(program, method_id).turns(loop).most is None:
            yield _inserting(program, program.locate(method_id, loop), "loop 100", "State how often this loop can turn")
    for call in find_all(body.root, Call):
        if (call.start, call.end) == gap[:2]:
            yield from _trusting(program, method_id, call, gap, body.platform)


def _trusting(program: Program, caller: MethodId, call: Call, gap: Gap, platform: Platform) -> Iterator[Fix]:
    found = targets(program, call)
    callee = found[0] if len(found) == 1 else call.target.id if call.target else None
    title = f"State what {program.name_of(callee) if callee in found else call.name} costs"
    has_body = callee is not None and program.body(callee) is not None
    if callee and program.index.homes[callee] and (gap.is_unbounded or not has_body):
        outline, place = program.place_of(callee)
        if (method := program.method(callee)) and not method.is_implicit and (has_body or platform.has_classes):
            yield _inserting(program, Location(outline.path, place.start, place.end), "trust energy <= 1 uJ", title)
            return
    if not platform.has_classes and call.name and not has_body:
        outline, place = program.place_of(caller)
        text = f"trust {call.name}() : (energy <= 1 uJ)"
        yield _inserting(program, Location(outline.path, place.start, place.end), text, title)


def _inserting(program: Program, before: Location, annotation: str, title: str) -> Fix:
    words = b"energy: %s" % annotation.encode()
    edit = comment_before(before.path, program.lines(before.path), before.start, words, is_adjacent=True)
    return Fix(title, (edit,), safe=False, caveat=_CAVEAT)
