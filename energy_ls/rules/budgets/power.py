"""The findings of `energy-budget` on the annotations of firmware."""

from collections.abc import Iterator

from energy_ls.core.findings import Finding, Severity
from energy_ls.core.platforms import Platform
from energy_ls.core.spans import Location
from energy_ls.cost.algebra.arithmetic_text import MalformedError
from energy_ls.firmware.annotations import PowerLimit, Rate, firmware_meaning, stated_rates
from energy_ls.ir.outline import Annotation, FileOutline
from energy_ls.languages.registry import platform_of
from energy_ls.program.program import Program


def power_findings(program: Program, outline: FileOutline) -> Iterator[Finding | tuple[Annotation, MalformedError]]:
    """A budget that does not hold, or an annotation with what is wrong with it."""
    meanings = {each: meaning for each in outline.annotations if (meaning := firmware_meaning(each.text))}
    placed = set[int]()
    for method_id, place in outline.places.items() if meanings and platform_of(outline.path) is Platform.XCORE else ():
        from energy_ls.firmware.budgets import budgets_on  # Slow to import, and of no use to the JVM.

        placed.update(place.start + each.start for each, _ in stated_rates(program, method_id).values())
        for annotation, budget in budgets_on(program, method_id):
            placed.update([place.start + annotation.start] if budget else ())
            if budget and budget.verdict != "holds":
                yield Finding(
                    Location(outline.path, place.start + annotation.start, place.start + annotation.end),
                    f"{budget.subject}: {budget.text}",
                    notes=(f"it draws {budget.figures}",),
                    severity=Severity.ERROR if budget.verdict == "broken" else Severity.INFO,
                )
    for annotation, meaning in meanings.items():
        # In Java, "rate" and "tune" may be prose about a game's energy.
        if platform_of(outline.path) is not Platform.XCORE and not annotation.text.startswith("check"):
            continue
        if isinstance(meaning, MalformedError):
            yield annotation, meaning
        elif isinstance(meaning, Rate | PowerLimit) and annotation.start not in placed and not outline.syntax_errors:
            subject = "a wait, a case or a loop" if isinstance(meaning, Rate) else "a main or a task of firmware"
            yield annotation, MalformedError(f"this has to stand before {subject}", 0, len(annotation.text))
