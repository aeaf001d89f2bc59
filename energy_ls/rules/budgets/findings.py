"""The findings on energy budgets, and on the annotations that they rest on."""

from collections.abc import Iterator
from heapq import nlargest

from energy_ls.analysis.callbacks import frame_callbacks
from energy_ls.core.energy import format_energy
from energy_ls.core.findings import Finding, Severity, Step
from energy_ls.core.platforms import Platform
from energy_ls.core.spans import Location, Span
from energy_ls.core.wording import some_of
from energy_ls.cost.algebra.arithmetic_text import MalformedError
from energy_ls.cost.budgets import CheckedBudget, budgets_of, values_in_words
from energy_ls.cost.facts.annotations import Assertion, Typical, meaning_of
from energy_ls.cost.facts.attachment import attached
from energy_ls.cost.views import step_costs
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.outline import Annotation, FileOutline
from energy_ls.program.program import Program
from energy_ls.rules.budgets.power import power_findings
from energy_ls.rules.isolation import isolated

_SHOWN_GAPS = 3


def budget_findings(program: Program) -> Iterator[Finding]:
    for path in program.index.annotated_paths:
        with isolated(program, path):
            yield from _findings_in(program, path)
    if program.settings.java.frame_budget_nj is not None:
        yield from _frame_findings(program)


def _frame_findings(program: Program) -> Iterator[Finding]:
    from energy_ls.rules.budgets.frames import screen_findings  # Slow to import, and only this budget needs it.

    findings, rehearsed = screen_findings(program)
    yield from findings
    for callback in frame_callbacks(program):
        with isolated(program, callback):
            for checked in () if callback in rehearsed else budgets_of(program, callback):
                if checked.annotation is None and checked.verdict != "holds":
                    yield _verdict(program, callback, checked, program.locate_name(callback))


def _findings_in(program: Program, path: str) -> Iterator[Finding]:
    outline = program.outline(path)
    assert outline is not None
    for each in power_findings(program, outline):
        yield each if isinstance(each, Finding) else _malformed(outline, each[0], 0, each[1])
    placed, damaged = set[int](), set[int]()
    for method_id, place in outline.places.items():
        unit, shift = outline.units[place.unit], outline.places[place.unit].start
        if not any(meaning_of(each.text) for each in unit.annotations):
            continue
        # Half-typed code may have lost the very statement that an annotation is about.
        if unit.broken:
            damaged.update(each.start + shift for each in unit.annotations)
            continue
        placed.update(each.start + shift for each in attached(program, method_id).seen)
        with isolated(program, method_id):
            yield from _findings_of(program, outline, method_id, shift)
    for annotation in outline.annotations:
        meaning = meaning_of(annotation.text)
        is_shared = annotation.is_included or path.lower().endswith(".h")
        is_external = isinstance(meaning, Assertion) and meaning.function and (meaning.is_trusted or is_shared)
        if isinstance(meaning, MalformedError):
            yield _malformed(outline, annotation, 0, meaning)
        elif (
            meaning is None
            or isinstance(meaning, Typical)
            or annotation.start in placed
            or (is_external and annotation.start not in damaged)
        ):
            continue
        elif not outline.syntax_errors and annotation.start not in damaged:
            yield _malformed(outline, annotation, 0, _misplaced(annotation, meaning))
        elif isinstance(meaning, Assertion) and not meaning.is_trusted:
            location = Location(path, annotation.start, annotation.end)
            yield Finding(location, "this budget was not checked, because of a syntax error", severity=Severity.WARNING)


def _findings_of(program: Program, outline: FileOutline, method_id: MethodId, shift: int) -> Iterator[Finding]:
    for annotation, message, start, end in attached(program, method_id).misuses:
        yield _malformed(outline, annotation, shift, MalformedError(message, start, end))
    for checked in _budgets(program, outline, method_id):
        if checked.annotation and checked.verdict != "holds":
            is_in_header = checked.annotation.is_included
            where = program.locate_name(method_id) if is_in_header else program.locate(method_id, checked.annotation)
            yield _verdict(program, method_id, checked, where)


def _budgets(program: Program, outline: FileOutline, method_id: MethodId) -> tuple[CheckedBudget, ...]:
    if program.platform_of(outline.path) is not Platform.XCORE:
        return budgets_of(program, method_id)
    from energy_ls.firmware.waiting import budgets_with_waiting  # Slow to import, and of no use to the JVM.

    return budgets_with_waiting(program, method_id)


def _misplaced(annotation: Annotation, meaning: object) -> MalformedError:
    if not isinstance(meaning, Assertion):
        message = "this has to stand inside a function"
    elif meaning.function:
        message = f"no function `{meaning.function}` is defined in this file"
    else:
        message = "this has to stand just before a function"
    return MalformedError(message, 0, len(annotation.text))


def _malformed(outline: FileOutline, annotation: Annotation, shift: int, error: MalformedError) -> Finding:
    start, end = (len(annotation.text[:each].encode()) + annotation.start + shift for each in (error.start, error.end))
    limit = annotation.end + shift
    location = Location(outline.path, min(start, limit), min(max(end, start + 1), limit))
    return Finding(location, f"malformed energy annotation: {error.message}", severity=Severity.WARNING)


def _verdict(program: Program, method_id: MethodId, checked: CheckedBudget, location: Location) -> Finding:
    judgement, is_broken = checked.judgement, checked.verdict == "broken"
    is_mild = judgement.doubt in ("unknown", "sizes")
    gaps = judgement.caveats.gaps if judgement.caveats and is_mild else ()
    shown = sorted(gaps, key=lambda gap: (not gap.is_unbounded, gap.start, gap.reason))[:_SHOWN_GAPS]
    return Finding(
        location,
        f"{program.name_of(method_id)}: {checked.text}",
        chain=tuple(Step(program.locate(method_id, Span(gap.start, gap.end)), gap.reason) for gap in shown),
        notes=tuple(_notes(program, method_id, checked)),
        severity=Severity.ERROR if is_broken else Severity.INFO if is_mild else Severity.WARNING,
    )


def _notes(program: Program, method_id: MethodId, checked: CheckedBudget) -> Iterator[str]:
    judgement, is_frame = checked.judgement, checked.annotation is None
    inputs, sizes = values_in_words(judgement.witness), set(judgement.witness.values())
    if judgement.caveats:
        where = f"with sizes of {min(sizes):,} " if is_frame and len(sizes) == 1 else f"at {inputs} " if inputs else ""
        least, most = format_energy(judgement.least_nj), format_energy(judgement.most_nj)
        yield f"{where}it costs from ≈ {least} to ≈ {most}{' + unknown' if judgement.caveats.gaps else ''}"
    elif inputs:
        yield f"the premise allows {inputs}"
    if is_frame and (checked.verdict == "broken" or judgement.doubt == "exceeded"):
        for span, nj in nlargest(1, step_costs(program, method_id).steps, key=lambda step: step[1]):
            line = program.line_number(program.locate(method_id, span))
            yield f"its costliest step is on line {line}, at ≈ {format_energy(nj)}"
    if judgement.assumes:
        yield f"this assumes {some_of(judgement.assumes)}"
