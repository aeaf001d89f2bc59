"""`energy-ls profile report` as one HTML page."""

from collections.abc import Sequence
from posixpath import basename, join

from energy_ls.core.energy import format_energy
from energy_ls.core.lines import LineIndex
from energy_ls.core.wording import counted, percent
from energy_ls.models.profile import MethodProfile, Profile
from energy_ls.report.frames_profiled import ProfiledFrame
from energy_ls.report.html.listing import Heat, listing
from energy_ls.report.html.page import Function, Group, Page, render_page
from energy_ls.report.profile_report import Texts, how_often, overview, screen_frames, too_little_data
from energy_ls.workspace.disk import relative

_MOST_METHODS = 500


def profile_html(profile: Profile, tree: str, texts: Texts, predicted: Sequence[ProfiledFrame] = ()) -> str:
    functions = [_function(profile, each, tree, texts) for each in profile.methods[:_MOST_METHODS]]
    basis = [*overview(profile), *(f"{each}." for each in screen_frames(profile, predicted))]
    if len(profile.methods) > _MOST_METHODS:
        basis.append(f"These are the costliest {_MOST_METHODS} of {counted(len(profile.methods), 'method')}.")
    groups = [Group(f"Whole run, {profile.how}", functions)]
    footnotes = (
        "A method's figure is for the whole run, with its library calls but without the program's other methods. A "
        "line is shaded by its share of its method, and followed by "
        + ("its samples." if profile.sampling else "how often it ran."),
        f"A ? marks a line with too little data: {too_little_data(profile)}.",
    )
    return render_page(Page(f"Profile of {basename(tree)}", basis, groups, footnotes))


def _function(profile: Profile, method: MethodProfile, tree: str, texts: Texts) -> Function:
    text = "\n" * (method.line - 1) + texts[method.path, method.line, method.digest]
    lines = LineIndex(text.encode())
    heat = {each.line: Heat(each.nj, each.nj / method.nj) for each in method.lines if each.nj}
    notes = {each.line: how_often(each.count, each.samples) or "never ran" for each in method.lines}
    doubts = {each.line: too_little_data(profile) for each in method.lines if each.too_little_data}
    calls = "Library calls" if profile.sampling else "Timed library calls"
    facts = {
        "Calls": f"{method.calls:,}" if method.calls else "",
        "Each call": format_energy(method.nj / method.calls) if method.calls and method.calls > 1 else "",
        "Samples": f"{method.samples:,}" if method.samples else "",
        "Share of the run": percent(method.nj, profile.totals.attributed_nj),
        calls: _energy(sum(each.library_nj for each in method.lines)),
        "Radio tails": _energy(sum(each.tail_nj for each in method.lines)),
    }
    return Function(
        name=method.name,
        signature=method.signature,
        place=f"{relative(join(tree, method.path))}:{method.line}",
        nj=method.nj,
        label=f"≈ {format_energy(method.nj)} {profile.how}",
        source=listing(lines, method.line, len(lines), heat, notes, doubts),
        operations={name: each.nj for name, each in method.operations.items()},
        facts=[(term, value) for term, value in facts.items() if value],
    )


def _energy(nj: float) -> str:
    return format_energy(nj) if nj else ""
