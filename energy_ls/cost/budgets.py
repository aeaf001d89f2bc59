"""The budgets that a method has, from its annotations and from the settings, each with its verdict in words."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from energy_ls.analysis.callbacks import is_frame_callback
from energy_ls.core.energy import format_energy
from energy_ls.core.queries import query
from energy_ls.core.wording import first_of, some_of
from energy_ls.cost.algebra.formulas import Formula, Symbol, TooComplexError, number, of
from energy_ls.cost.algebra.unknowns import Input, Unknown
from energy_ls.cost.facts.annotations import Assertion
from energy_ls.cost.facts.attachment import attached
from energy_ls.cost.frame_budget import judge_frame
from energy_ls.cost.values.methods import values_of
from energy_ls.cost.verdicts import Budget, Judgement, Stretch, Verdict, judge
from energy_ls.cost.work.bounds import Inputs
from energy_ls.games.screens import screens
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.outline import Annotation
from energy_ls.ir.statements import Body
from energy_ls.library.facts import TYPES
from energy_ls.program.program import Program
from energy_ls.symbols.hierarchy import ancestor_names

_SHOWN_INPUTS = 5
_SYNTAX_ERROR = Judgement("undecided", "unchecked", "the function has a syntax error")
_TOO_LARGE = Judgement("undecided", "unchecked", "its formulas grow too large")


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
        return (
            f"under {self.model}, the {'' if self.annotation else 'frame '}budget{amount} {_predicate(self.judgement)}"
        )

    def limit_at(self, inputs: Inputs) -> float | None:
        return self.budget.limit_at(inputs)


@query
def budgets_of(program: Program, method_id: MethodId) -> tuple[CheckedBudget, ...]:
    checks = [(annotation, each) for annotation, each in attached(program, method_id).assertions if not each.is_trusted]
    per_frame = frame_limit(program)
    has_frame_budget = per_frame is not None and _is_judged_by_bounds(program, method_id)
    body = program.body(method_id) if checks or has_frame_budget else None
    if body is None:
        return ()
    found = [_checked(program, body, annotation, assertion) for annotation, assertion in checks]
    if per_frame is not None and has_frame_budget:
        found.append(_checked_frame(program, body, per_frame))
    return tuple(found)


def frame_limit(program: Program) -> Formula | None:
    nj = program.settings.java.frame_budget_nj
    return None if nj is None else number(Fraction(f"{nj:.12g}"))


def values_in_words(witness: Mapping[str, int]) -> str:
    return ", ".join(first_of([f"{name} = {value:,}" for name, value in witness.items()], _SHOWN_INPUTS))


def _is_judged_by_bounds(program: Program, method_id: MethodId) -> bool:
    """A game's screens and actors are judged by their typical frames. Other callbacks, such as a view's, have none."""
    method = program.method(method_id)
    if method is None or not is_frame_callback(program, method_id):
        return False
    is_in_games = not ancestor_names(program.symbols, method.owner).isdisjoint(
        (TYPES.screen, TYPES.application, TYPES.actor)
    )
    return not (is_in_games and screens(program))


def _checked(program: Program, body: Body, annotation: Annotation, assertion: Assertion) -> CheckedBudget:
    def on_entry(formula: Formula) -> Formula:
        return formula.substitute({name: _input_named(program, body, annotation, name) for name in formula.symbols})

    budget = Budget(None, None, None)
    try:
        budget = Budget(assertion.premise, assertion.low, assertion.high).rewritten(on_entry)
        judgement = _SYNTAX_ERROR if body.broken else judge(program, body, budget)
    except TooComplexError:
        judgement = _TOO_LARGE
    return CheckedBudget(annotation, budget, judgement, program.model(body.platform).name)


def _input_named(program: Program, body: Body, annotation: Annotation, name: Symbol) -> Formula:
    """`rows[].length` is the greatest over all rows. What is no input, such as a volatile field, stays a free name."""
    value = values_of(program, body.method.id).on_entry(of(name), annotation)
    if not isinstance(unknown := value.atom, Unknown):
        return value
    greatest = unknown.highs[0].formula if "[]" in name.name and unknown.highs else None
    return greatest if greatest is not None and isinstance(greatest.atom, Input) else of(name)


def _checked_frame(program: Program, body: Body, limit: Formula) -> CheckedBudget:
    try:
        judgement = _SYNTAX_ERROR if body.broken else judge_frame(program, body, limit)
    except TooComplexError:
        judgement = _TOO_LARGE
    return CheckedBudget(None, Budget(None, None, limit), judgement, program.model(body.platform).name)


def _predicate(judgement: Judgement) -> str:
    if judgement.doubt == "unchecked":
        return f"was not checked: {judgement.reason}"
    stretches, verdict = judgement.stretches, judgement.verdict
    has_more = len(stretches) > 1 or not judgement.is_mapped
    parts = [_words(each, judgement.symbol, opens=has_more and not at) for at, each in enumerate(stretches)]
    if verdict == "holds":
        text = ", ".join(parts) or ("holds" if judgement.is_mapped else "holds for all inputs that meet its premise")
        return f"{text}, assuming {some_of(judgement.assumes)}" if judgement.assumes else text
    if not (judgement.is_mapped and parts):
        has_place = judgement.witness and not judgement.is_mapped and judgement.doubt in (None, "exceeded")
        parts.append(f"{verdict} at {values_in_words(judgement.witness)}" if has_place else verdict)
    reason = judgement.reason
    return f"{'' if parts[0].startswith('holds') else 'is '}{', '.join(parts)}{': ' * bool(reason)}{reason}"


def _words(stretch: Stretch, name: str, *, opens: bool) -> str:
    verdict, first, last = stretch
    if last is None:
        return f"{verdict} for every {name}" if first is None else f"{verdict} from {name} = {first:,}"
    if first == last:
        return f"{verdict} for {name} = {last:,}"
    is_from_start = first is None or (first in (0, 1) and verdict == "holds" and opens)
    return f"{verdict} for {name} ≤ {last:,}" if is_from_start else f"{verdict} for {first:,} ≤ {name} ≤ {last:,}"
