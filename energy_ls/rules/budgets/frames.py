"""The findings on screens whose typical frames do not keep to `java.frame-budget`."""

from posixpath import basename

from energy_ls.core.energy import format_energy
from energy_ls.core.findings import Finding, Severity
from energy_ls.frames.budget import JudgedFrame, judged_frames
from energy_ls.frames.shares import method_shares, parts_words
from energy_ls.ir.declarations import MethodId
from energy_ls.program.program import Program

_SHOWN_GAPS = 3


def screen_findings(program: Program) -> tuple[list[Finding], set[MethodId | None]]:
    """With the methods that those frames run, which need no verdict of their own."""
    judged = judged_frames(program)
    findings = [_finding(program, each) for each in judged if each.checked.verdict != "holds"]
    return findings, {run.method for each in judged for run in each.frame.root.runs()}


def _finding(program: Program, judged: JudgedFrame) -> Finding:
    frame, method, checked = judged
    location = program.locate_name(method) if method else program.locate_type(frame.screen)
    message = f"{program.name_of(method) if method else program.type_name(frame.screen)}: {checked.text}"
    if checked.verdict != "broken":
        unknown = tuple(f"unknown: {each.text}" for each in frame.unknown[:_SHOWN_GAPS])
        return Finding(location, message, notes=unknown, severity=Severity.INFO)
    notes = [parts_words(frame)]
    places = ((nj, each, span) for each, share in method_shares(frame).items() for span, nj in share.own.items())
    if costliest := max(places, default=None):
        nj, at = costliest[0], program.locate(*costliest[1:])
        notes.append(f"its costliest step is at {basename(at.path)}:{program.line_number(at)}: ≈ {format_energy(nj)}")
    return Finding(location, message, notes=tuple(notes), severity=Severity.ERROR)
