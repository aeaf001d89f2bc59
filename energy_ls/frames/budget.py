"""Judges typical frames against `java.frame-budget`."""

from typing import NamedTuple

from energy_ls.core.energy import format_energy
from energy_ls.core.platforms import Platform
from energy_ls.core.queries import lasting, query
from energy_ls.cost.budgets import CheckedBudget, frame_limit
from energy_ls.cost.verdicts import Budget, Judgement
from energy_ls.frames.figures import TypicalFrame
from energy_ls.frames.typical import typical_frames
from energy_ls.games.screens import screen_of
from energy_ls.ir.declarations import MethodId
from energy_ls.program.program import Program


class JudgedFrame(NamedTuple):
    """`method` is the screen's own `render`, if it has one."""

    frame: TypicalFrame
    method: MethodId | None
    checked: CheckedBudget


@lasting
@query
def judged_frames(program: Program) -> tuple[JudgedFrame, ...]:
    """With no budget there is no rehearsal."""
    frames = typical_frames(program) if frame_limit(program) is not None else ()
    return tuple(
        JudgedFrame(each, _own_frame_method(program, each), checked)
        for each in frames
        if (checked := frame_verdict(program, each))
    )


def frame_verdict(program: Program, frame: TypicalFrame) -> CheckedBudget | None:
    limit, limit_nj = frame_limit(program), program.settings.java.frame_budget_nj
    if limit is None or limit_nj is None:
        return None
    takes = f"a typical frame takes ≈ {format_energy(frame.energy.nj)}{'' if frame.is_complete else ' + unknown'}"
    if frame.energy.nj > limit_nj:
        judgement = Judgement("broken", None, takes, is_mapped=True)
    elif frame.is_complete:
        judgement = Judgement("holds", is_mapped=True)
    else:
        judgement = Judgement("undecided", "unknown", takes, is_mapped=True)
    return CheckedBudget(None, Budget(None, None, limit), judgement, program.model(Platform.JVM).name)


def _own_frame_method(program: Program, frame: TypicalFrame) -> MethodId | None:
    screen = screen_of(program, frame.screen)
    methods = filter(None, map(program.method, screen.frame_methods if screen else ()))
    own = [each.id for each in methods if each.owner == frame.screen]
    return own[0] if len(own) == 1 else None
