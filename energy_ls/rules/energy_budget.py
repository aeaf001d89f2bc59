"""The rule that checks energy budgets, and the annotations that they rest on."""

from collections.abc import Iterator

from energy_ls.core.energy import format_energy
from energy_ls.core.findings import Finding, Severity, Step
from energy_ls.core.spans import Location, Span
from energy_ls.cost.algebra.arithmetic_text import MalformedError
from energy_ls.cost.budgets import CheckedBudget, budgets_of
from energy_ls.cost.facts.annotations import Assertion, meaning_of
from energy_ls.cost.facts.attachment import attached
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.outline import Annotation, FileOutline
from energy_ls.program.callbacks import frame_callbacks
from energy_ls.program.program import Program
from energy_ls.rules.catalogue import rule
from energy_ls.rules.isolation import isolated

_SHOWN_GAPS = 3


@rule("energy-budget", severity=Severity.ERROR)
def energy_budget(program: Program) -> Iterator[Finding]:
    """Under the chosen model, an energy budget is broken or undecided.

    ## Why it costs energy

    A budget is a limit that you set: on a function with `// energy: check`, or on every frame with
    `java.frame-budget` in `energy-ls.toml`. The rule tells for which inputs the code keeps to it.

    | Verdict | When | Severity |
    |---|---|---|
    | holds | the upper bound, at the model's high costs, fits the budget | not reported |
    | broken | the lower bound, at the model's low costs, exceeds it | error |
    | undecided | otherwise, or if a part has no bound or no cost | info |

    An annotation that cannot be read, or that stands in the wrong place, is a warning.

    ## Evidence

    Operation counts are bounded, but their joules are a model's estimates, so a verdict names its model and is no
    proof. The approach is that of the ENTRA project (Eder et al., "ENTRA: Whole-systems energy transparency").

    ## Example

    ```java
    class Sums {
        // energy: check (n <= 10000) ==> (energy <= 500 uJ)
        static long pairs(int[] values, int n) {
            long sum = 0;
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++)
                    sum += (long) values[i] * values[j];
            return sum;
        }
    }
    ```

    ## Use instead

    Do less work or, if the budget was wrong, change it.

    ```java
    class Sums {
        // energy: check (n <= 10000) ==> (energy <= 500 uJ)
        static long pairs(int[] values, int n) {
            long sum = 0;
            for (int i = 0; i < n; i++)
                sum += values[i];
            return sum * sum;
        }
    }
    ```
    """
    for path in program.index.annotated_paths:
        with isolated(program, path):
            yield from _findings_in(program, path)
    for callback in frame_callbacks(program) if program.settings.java.frame_budget_nj is not None else ():
        with isolated(program, callback):
            for checked in budgets_of(program, callback):
                if checked.annotation is None and checked.verdict != "holds":
                    yield _verdict(program, callback, checked, program.locate_name(callback))


def _findings_in(program: Program, path: str) -> Iterator[Finding]:
    outline = program.outline(path)
    assert outline is not None
    placed = set[int]()
    for method_id, place in outline.places.items():
        unit, shift = outline.units[place.unit], outline.places[place.unit].start
        if not any(meaning_of(each.text) for each in unit.annotations):
            continue
        # Half-typed code may have lost the very statement that an annotation is about.
        seen = unit.annotations if unit.broken else attached(program, method_id).seen
        placed.update(each.start + shift for each in seen)
        with isolated(program, method_id):
            yield from () if unit.broken else _findings_of(program, outline, method_id, shift)
    for annotation in outline.annotations:
        meaning = meaning_of(annotation.text)
        is_shared = annotation.is_included or path.lower().endswith(".h")
        is_external = isinstance(meaning, Assertion) and meaning.function and (meaning.is_trusted or is_shared)
        if isinstance(meaning, MalformedError):
            yield _malformed(outline, annotation, 0, meaning)
        elif meaning and not is_external and annotation.start not in placed and not outline.syntax_errors:
            yield _malformed(outline, annotation, 0, _misplaced(annotation, meaning))


def _findings_of(program: Program, outline: FileOutline, method_id: MethodId, shift: int) -> Iterator[Finding]:
    for annotation, message, start, end in attached(program, method_id).misuses:
        yield _malformed(outline, annotation, shift, MalformedError(message, start, end))
    for checked in budgets_of(program, method_id):
        if checked.annotation and checked.verdict != "holds":
            is_in_header = checked.annotation.is_included
            where = program.locate_name(method_id) if is_in_header else program.locate(method_id, checked.annotation)
            yield _verdict(program, method_id, checked, where)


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
    judgement = checked.judgement
    gaps = sorted(judgement.caveats.gaps, key=lambda gap: (not gap.is_unbounded, gap.start, gap.reason))
    gaps = gaps[:_SHOWN_GAPS] if checked.verdict == "undecided" else []
    inputs = ", ".join(f"{name} = {value:,}" for name, value in judgement.witness.items())
    least, most = format_energy(judgement.least_nj), format_energy(judgement.most_nj)
    cost = f"at least ≈ {least}" if judgement.caveats.gaps else f"from ≈ {least} to ≈ {most}"
    return Finding(
        location,
        f"{program.name_of(method_id)}: {checked.text}",
        chain=tuple(Step(program.locate(method_id, Span(gap.start, gap.end)), gap.reason) for gap in gaps),
        notes=(f"{f'at {inputs} it' if inputs else 'it'} costs {cost}",),
        severity=Severity.ERROR if checked.verdict == "broken" else Severity.INFO,
    )
