"""Typical frames in lenses, hints and hovers."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from energy_ls.analysis.callbacks import frame_callbacks
from energy_ls.core.energy import format_energy
from energy_ls.core.platforms import Platform
from energy_ls.core.spans import Location, Span, Spanned, contains
from energy_ls.core.wording import capitalised, counted, first_of
from energy_ls.cost.estimates import loops_in
from energy_ls.cost.facts.attachment import attached
from energy_ls.cost.views import largest_call_nj
from energy_ls.cost.work.loops import header_of
from energy_ls.frames.savings import presenting_price
from energy_ls.frames.shares import LEAST_OF_A_FRAME
from energy_ls.ir.declarations import MethodId
from energy_ls.program.program import Program
from energy_ls.report.frames_report import ScreenReport, amount_of
from energy_ls.report.frames_text import note_words, short_place
from energy_ls.report.markdown import code, escaped, with_code
from energy_ls.report.rehearsed import InFrame, Rehearsed

_SHOWN = 3


class NamedScreen(NamedTuple):
    name: Location
    report: ScreenReport


def screens_in(program: Program, rehearsed: Rehearsed, path: str) -> list[NamedScreen]:
    """Those that a file still declares."""
    outline = program.outline(path)
    names = outline.type_names if outline else {}
    declared = (each for each in rehearsed.screens if each.frame.screen in names)
    return [NamedScreen(Location(path, *names[each.frame.screen]), each) for each in declared]


def frame_lens(rehearsed: Rehearsed, method_id: MethodId) -> str | None:
    """None for a method that has no share of a typical frame worth a lens."""
    if screens := rehearsed.entries.get(method_id):
        if len(screens) == 1:
            return screens[0].headline
        return f"{screens[0].figure} in {screens[0].name}, the costliest of {len(screens)} screens"
    found = rehearsed.methods.get(method_id)
    return _share_words(found, found.share.nj) if found and found.is_notable(found.share.nj) else None


def is_negligible(program: Program, rehearsed: Rehearsed | None, method_id: MethodId) -> bool:
    """By its share of a typical frame or else, in a project that draws frames, by its bound beside presenting one."""
    if _has_budget(program, method_id):
        return False
    if rehearsed and (found := rehearsed.methods.get(method_id)):
        return method_id not in rehearsed.entries and not found.is_notable(found.share.nj)
    least_nj = least_call_nj(program, method_id)
    return least_nj > 0 and largest_call_nj(program, method_id) < least_nj


def least_call_nj(program: Program, method_id: MethodId) -> float:
    """Below this, a call is negligible beside presenting a frame. It is 0 for a callback, and where there are none."""
    body, callbacks = program.body(method_id), frame_callbacks(program)
    if body is None or body.platform is not Platform.JVM or not callbacks or method_id in callbacks:
        return 0
    return LEAST_OF_A_FRAME * presenting_price(program).nj


def frame_hints(program: Program, rehearsed: Rehearsed, method_id: MethodId) -> dict[int, str]:
    """By line, counted from 0."""
    found, spent = rehearsed.methods[method_id], defaultdict[int, float](float)
    for span, nj in rehearsed.moved(program, method_id, found.share.places).items():
        spent[program.line_number(program.locate(method_id, span)) - 1] += nj
    return {line: f"≈ {format_energy(nj)} a frame" for line, nj in spent.items() if found.is_notable(nj)}


def frame_loop_hints(program: Program, rehearsed: Rehearsed, method_id: MethodId) -> tuple[tuple[Span, str], ...]:
    """Each with its loop's header."""
    spent = ((loop, _spent_in(program, rehearsed, method_id, loop)) for loop in loops_in(program, method_id))
    notable = ((loop, nj) for loop, nj in spent if rehearsed.methods[method_id].is_notable(nj))
    return tuple((header_of(loop), f"≈ {format_energy(nj)} a frame in this loop") for loop, nj in notable)


def screen_hover(screens: Sequence[ScreenReport]) -> str:
    """The first in full."""
    first, *others = screens
    _, _, power = first.headline.partition(" · ")
    lines = [f"**{first.figure}** · {power}", escaped(first.shares_line)]
    if first.profiled:
        lines.append(escaped(f"Profiled: {first.profiled.words}"))
    for saving in first.savings[:_SHOWN]:
        place = f" ({short_place(saving.line)})" * (saving.line != first.line)
        lines.append(escaped(f"{capitalised(first.saving_words(saving))}{place}"))
    if first.budget:
        lines.append(escaped(capitalised(first.budget.text)))
    if unknown := first_of(list(map(note_words, first.unknown)), _SHOWN):
        lines.append(f"Unknown: {'; '.join(map(with_code, unknown))}")
    if assumes := first_of([each.text for each in first.assumes], _SHOWN):
        lines.append(f"Assumes {'; '.join(map(with_code, assumes))}")
    if others:
        rest = first_of([f"{code(each.name)} {format_energy(each.nj)}" for each in others], _SHOWN)
        lines.append(
            f"That is {code(first.name)}. {capitalised(counted(len(others), 'other screen'))}: {', '.join(rest)}"
        )
    return "  \n".join(lines)


def share_hover(program: Program, rehearsed: Rehearsed, method_id: MethodId, node: Spanned | None) -> list[str]:
    """A line for a part of a method or, with None, for all of it, if a typical frame runs that."""
    if (found := rehearsed.methods.get(method_id)) is None:
        return []
    nj = found.share.nj if node is None else _spent_in(program, rehearsed, method_id, node)
    if not nj or (node is None and method_id in rehearsed.entries):
        return []
    calls = f", in {amount_of(found.share.times, 'call')}" if node is None else ""
    share = f"{found.screen.share_of(nj)} of {code(found.screen.name)}"
    return [f"**≈ {format_energy(nj)} a typical frame**{calls} · {found.screen.power(nj)} · {share}"]


def _share_words(found: InFrame, nj: float) -> str:
    return f"≈ {format_energy(nj)} a frame · {found.screen.share_of(nj)} of {found.screen.name}"


def _has_budget(program: Program, method_id: MethodId) -> bool:
    return any(not each.is_trusted for _, each in attached(program, method_id).assertions)


def _spent_in(program: Program, rehearsed: Rehearsed, method_id: MethodId, node: Spanned) -> float:
    """What a typical frame spends on a part of a method that it runs, callees included."""
    places = rehearsed.moved(program, method_id, rehearsed.methods[method_id].share.places)
    return sum(nj for span, nj in places.items() if contains(node, span))
