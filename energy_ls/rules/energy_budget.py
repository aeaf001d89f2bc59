"""The rule that checks energy budgets, and the annotations that they rest on."""

from collections.abc import Iterator

from energy_ls.core.findings import Finding, Severity
from energy_ls.program.program import Program
from energy_ls.rules.catalogue import rule
from energy_ls.rules.suppression.comments import suppressions_in


@rule("energy-budget", severity=Severity.ERROR)
def energy_budget(program: Program) -> Iterator[Finding]:
    """Under the chosen model, an energy budget is broken or undecided.

    ## Why it costs energy

    A budget is a limit that you set: on a function with `// energy: check`, or on every frame with
    `java.frame-budget` in `energy-ls.toml`. The rule tells for which inputs the code keeps to it.

    | Verdict | When | Severity |
    |---|---|---|
    | holds | the upper bound, at the model's high costs, is proved to fit for all that the premise allows | none |
    | broken | for one such input, the lower bound, at the model's low costs, exceeds it | error |
    | undecided | the upper bound exceeds it or needs more than the premise gives, or there is no proof | warning |
    | undecided | a part has no bound or no cost, and the rest fits | info |

    An annotation that cannot be read, that stands in the wrong place, or that a syntax error keeps from being checked
    is a warning.

    A screen is judged on its typical frame, as `energy-ls frames` gives it: broken if that is over the budget, and
    undecided if it fits but is not complete. A callback that has none, such as an Android view's, is broken only if it
    is over the budget whatever its lists hold; otherwise the finding tells up to what size it fits.

    ## Evidence

    Operation counts are bounded, but their joules are a model's estimates, so a verdict names its model.
    The approach is that of the ENTRA project (Eder et al., "ENTRA: Whole-systems energy transparency").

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
    paths = (path for path in program.index.annotated_paths if _has_more_than_suppressions(program, path))
    if any(paths) or program.settings.java.frame_budget_nj is not None:
        # Most projects have no budget, and need not wait for the cost analysis to be imported.
        from energy_ls.rules.budgets.findings import budget_findings

        yield from budget_findings(program)


def _has_more_than_suppressions(program: Program, path: str) -> bool:
    outline = program.outline(path)
    return outline is not None and len(outline.annotations) > len(suppressions_in(program, path))
