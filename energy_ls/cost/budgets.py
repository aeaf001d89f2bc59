"""The budgets that a method has, from its annotations and from the settings, each with its verdict."""

from fractions import Fraction
from typing import NamedTuple

from energy_ls.core.energy import format_energy
from energy_ls.core.queries import query
from energy_ls.cost.algebra.conditions import rewritten
from energy_ls.cost.algebra.formulas import Formula, TooComplexError, number
from energy_ls.cost.facts.attachment import attached
from energy_ls.cost.values.methods import values_of
from energy_ls.cost.verdicts import Budget, Judgement, Verdict, judge
from energy_ls.cost.work.bounds import Inputs
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.outline import Annotation
from energy_ls.program.callbacks import is_frame_callback
from energy_ls.program.program import Program


class CheckedBudget(NamedTuple):
    """The budget for a frame has no annotation."""

    annotation: Annotation | None
    budget: Budget
    judgement: Judgement
    model: str

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def text(self) -> str:
        """The verdict, which is always one under a model."""
        high = self.budget.high
        amount = f" of {format_energy(float(high.value))}" if high is not None and high.value is not None else ""
        subject = f"the {'budget' if self.annotation else 'frame budget'}{amount}"
        ranges = self.judgement.ranges or self.verdict
        return f"under {self.model}, {subject} {'' if ranges.startswith('holds') else 'is '}{ranges}"

    def limit_at(self, inputs: Inputs) -> float | None:
        return self.budget.limit_at(inputs)


@query
def budgets_of(program: Program, method_id: MethodId) -> tuple[CheckedBudget, ...]:
    checks = [(annotation, each) for annotation, each in attached(program, method_id).assertions if not each.is_trusted]
    per_frame = program.settings.java.frame_budget_nj
    has_frame_budget = per_frame is not None and is_frame_callback(program, method_id)
    body = program.body(method_id) if checks or has_frame_budget else None
    if body is None:
        return ()
    budgets: list[tuple[Annotation | None, Budget]] = []
    for annotation, assertion in checks:

        def on_entry(formula: Formula, annotation: Annotation = annotation) -> Formula:
            return values_of(program, method_id).on_entry(formula, annotation)

        try:
            low, high = (None if each is None else on_entry(each) for each in (assertion.low, assertion.high))
            budgets.append((annotation, Budget(rewritten(assertion.premise, on_entry), low, high)))
        except TooComplexError:
            continue
    if per_frame is not None and has_frame_budget:
        budgets.append((None, Budget(None, None, number(Fraction(per_frame)))))
    model = program.model(body.language).name
    return tuple(CheckedBudget(annotation, each, judge(program, body, each), model) for annotation, each in budgets)
