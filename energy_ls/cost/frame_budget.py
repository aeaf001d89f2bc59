"""Judges a frame callback that has no typical frame, such as a view's, against `java.frame-budget` by its bounds.

That budget has no premise, and no game's lists are as long as their type allows. So a frame is broken only if it is
over the budget whatever they hold. Otherwise the verdict tells up to what size the frame fits.
"""

from collections.abc import Sequence

from energy_ls.core.energy import format_energy
from energy_ls.core.wording import some_of
from energy_ls.cost.algebra.conditions import Condition
from energy_ls.cost.algebra.formulas import Formula, Symbol, of
from energy_ls.cost.algebra.notation import conditions
from energy_ls.cost.algebra.solver import ALWAYS, Answer, Point, all_of, not_negative, opposite, solve
from energy_ls.cost.budget_cases import Aliases, Limits, general_case, spent, type_ranges
from energy_ls.cost.doubts import doubted_assumptions, in_doubt
from energy_ls.cost.overflows import overflows
from energy_ls.cost.verdicts import STEPS_FOR_A_DETAIL, Judgement, first_value
from energy_ls.cost.work.bounds import TYPICAL_SIZE
from energy_ls.ir.statements import Body
from energy_ls.program.program import Program

_NAMED_SIZES = 3


def judge_frame(program: Program, body: Body, limit: Formula) -> Judgement:
    return _Frame(program, body, limit).judgement()


class _Frame:
    def __init__(self, program: Program, body: Body, limit: Formula) -> None:
        self._program, self._body, self._aliases = program, body, Aliases()
        self._checkpoint = program.database.checkpoint
        self._case = case = general_case(program, body, self._aliases)
        self._types = type_ranges(case.formulas)
        self._largest = max((high for _, high in self._types.values()), default=0)
        self._needs = all_of(map(not_negative, case.needs))
        self._outcomes = case.outcomes(Limits(None, (limit,)), case.needs)

    def judgement(self) -> Judgement:
        exceeded, has_gaps = self._outcomes.exceeded, bool(self._case.upper.caveats.gaps)
        has_inputs = self._up_to(ALWAYS, self._largest).point is not None
        if has_inputs and self._up_to(opposite(self._outcomes.broken), self._largest).is_impossible:
            smallest = first_value(lambda size: self._up_to(ALWAYS, size), 0, self._largest + 1)[1]
            return self._with_figures(Judgement("broken", is_mapped=True), smallest or {})
        if (point := self._up_to(exceeded, TYPICAL_SIZE).point) is not None:
            point = first_value(lambda size: self._up_to(exceeded, size), 0, TYPICAL_SIZE)[1] or point
            most = format_energy(spent(self._case.upper.amount, point, "high_nj"))
            size = max(point.values(), default=0)
            sizes = f" with {self._sizes(point)} at {size}" if size else ""
            reason = f"its costliest path may take ≈ {most}{' + unknown' * has_gaps}{sizes}"
            return self._with_figures(Judgement("undecided", "exceeded", reason, is_mapped=True), point)
        if has_inputs and self._up_to(exceeded, self._largest).is_impossible:
            if not has_gaps:
                doubted = self._doubted()
                found = Judgement("undecided", "unknown", in_doubt(doubted)) if doubted else Judgement("holds")
                return found._replace(assumes=self._assumes(), is_mapped=True)
            found = Judgement("undecided", "unknown", "the known part of the cost fits, but a part is unknown")
            return self._with_figures(found, dict.fromkeys(self._types, TYPICAL_SIZE))
        passing, _ = first_value(lambda size: self._up_to(exceeded, size), 0, self._largest)
        if passing <= 1 or not has_inputs:
            return Judgement(
                "undecided", "unknown" if has_gaps else "unproved", "no size was found up to which it fits"
            )
        point = dict.fromkeys(self._types, passing - 1)
        subject = "the known part of the cost" if has_gaps else "the frame"
        reason = f"{subject} fits with {self._sizes(point)} up to {passing - 1:,}"
        return self._with_figures(Judgement("undecided", "sizes", reason), dict.fromkeys(self._types, TYPICAL_SIZE))

    def _up_to(self, condition: Condition, size: int) -> Answer:
        """With every input from 0 to a size, and as the bounds need it."""
        box = {symbol: (0, min(high, size)) for symbol, (_, high) in self._types.items()}
        return solve(all_of((self._needs, condition)), box, STEPS_FOR_A_DETAIL, self._checkpoint)

    def _doubted(self) -> list[str]:
        """A value that may overflow with small inputs is the code's doing."""
        doubted = doubted_assumptions(self._program, self._body, self._case.upper.caveats.notes)
        for overflow in overflows(self._program, self._body.method.id, self._aliases.formula):
            small = dict.fromkeys(type_ranges(overflow.formulas), (0, TYPICAL_SIZE))
            if not solve(overflow.happens, small, STEPS_FOR_A_DETAIL, self._checkpoint).is_impossible:
                doubted.append(overflow.assumption)
        return doubted

    def _assumes(self) -> tuple[str, ...]:
        signed = [of(symbol) for symbol, (low, _) in self._types.items() if low < 0]
        return *conditions([*signed, *self._case.needs]), *sorted(self._case.upper.caveats.notes)

    def _with_figures(self, judgement: Judgement, point: Point) -> Judgement:
        upper, lower = self._case.upper, self._case.lower
        return judgement._replace(
            assumes=self._assumes(),
            witness={symbol.name: point[symbol] for symbol in self._costliest(point)},
            least_nj=spent(lower.amount, point, "low_nj"),
            most_nj=spent(upper.amount, point, "high_nj"),
            caveats=upper.caveats,
        )

    def _sizes(self, point: Point) -> str:
        names = list(dict.fromkeys(symbol.name for symbol in self._costliest(point)))
        return some_of(names, _NAMED_SIZES) or "its sizes"

    def _costliest(self, point: Point) -> Sequence[Symbol]:
        """The inputs of the upper bound, by how much of it goes with each."""
        amount = self._case.upper.amount
        used = sorted({symbol for count in amount for symbol in count.symbols} & point.keys())
        return sorted(used, key=lambda symbol: spent(amount, {**point, symbol: 0}, "high_nj"))
