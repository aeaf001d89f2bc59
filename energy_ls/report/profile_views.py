"""What the editor shows of a profile: in hovers, lenses and heat maps."""

from typing import NamedTuple

from energy_ls.core.energy import format_energy
from energy_ls.core.wording import counted, percent
from energy_ls.ir.declarations import MethodId
from energy_ls.models.profile import LineProfile, Profile
from energy_ls.program.profiles import Profiled, profiled_methods
from energy_ls.program.program import Program
from energy_ls.report.markdown import escaped

_TOO_LITTLE_DATA = "The run had too little data to tell this from other code, so the model decided its share."


class ProfiledLine(NamedTuple):
    """`line` counts from 1, and `share` is of its method's energy. A stale method has one, on its name."""

    line: int
    nj: float
    share: float
    executions: int
    is_stale: bool
    label: str


def profile_hover(program: Program, path: str, offset: int) -> str | None:
    """Markdown to go below the estimate."""
    methods = profiled_methods(program, path)
    found = program.method_at(path, offset) if methods else None
    if found is None or (ran := methods.get(found[0])) is None:
        return None
    profile, method = ran.profile, ran.method
    number = program.lines(path).line_of(offset) + 1 - ran.moved
    body = program.body(found[0])
    is_in_body = body is not None and found[1] > body.root.start and not ran.is_stale
    if line := next((each for each in method.lines if each.line == number and is_in_body), None):
        parts = _line_words(profile, line)
    else:
        spent = _spent(profile, method.nj, method.calls, "call")
        parts = [f"**Profile{', stale' if ran.is_stale else ''}**: this method's own code {spent}"]
        if ran.is_stale:
            parts.append("It has changed since that run.")
        elif method.too_little_data:
            parts.append(_TOO_LITTLE_DATA)
    return "  \n".join([*parts, f"*{escaped(profile.source)}*"])


def profile_lens(program: Program, path: str, method_id: MethodId) -> str | None:
    ran = profiled_methods(program, path).get(method_id)
    return _method_label(ran) if ran else None


def profiled_lines(program: Program, path: str) -> list[ProfiledLine]:
    """Empty if nothing in the file ran."""
    found = []
    for method_id, ran in profiled_methods(program, path).items():
        whole = ran.method.nj
        if ran.is_stale:
            line = program.line_number(program.locate_name(method_id))
            found.append(ProfiledLine(line, whole, 1.0, ran.method.calls, True, _method_label(ran)))
            continue
        for each in ran.method.lines:
            if each.count:
                label = f"{format_energy(each.nj)} {ran.profile.how} · {each.count:,}×"
                share = each.nj / whole if whole else 0.0
                found.append(ProfiledLine(each.line + ran.moved, each.nj, share, each.count, False, label))
    return sorted(found)


def _method_label(ran: Profiled) -> str:
    label = f"run: ≈ {format_energy(ran.method.nj)} {ran.profile.how}, {counted(ran.method.calls, 'call')}"
    return f"{label} (stale)" if ran.is_stale else label


def _line_words(profile: Profile, line: LineProfile) -> list[str]:
    if not line.count:
        return ["**Profile**: this line never ran"]
    parts = [f"**Profile**: this line {_spent(profile, line.nj, line.count, 'execution')}"]
    if line.library_nj:
        parts.append(f"≈ {format_energy(line.library_nj)} of that was inside library calls.")
    if line.tail_nj:
        parts.append(f"≈ {format_energy(line.tail_nj)} of that was the radio's tail.")
    return [*parts, _TOO_LITTLE_DATA] if line.too_little_data else parts


def _spent(profile: Profile, nj: float, count: int, noun: str) -> str:
    each = f" (≈ {format_energy(nj / count)} each)" if count > 1 else ""
    share = percent(nj, profile.totals.attributed_nj)
    return f"took ≈ {format_energy(nj)} in {counted(count, noun)}{each}, {share} of the run"
