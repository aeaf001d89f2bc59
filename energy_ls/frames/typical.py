"""The typical frame of each screen of a project."""

from energy_ls.core.platforms import Platform
from energy_ls.core.queries import query
from energy_ls.frames.figures import TypicalFrame
from energy_ls.frames.launching import games
from energy_ls.frames.pricing import Prices, priced
from energy_ls.frames.rehearsal import Rehearsal
from energy_ls.frames.running.typicals import Typicals
from energy_ls.program.program import Program


def typical_frames(program: Program, at: tuple[tuple[str, float], ...] = ()) -> tuple[TypicalFrame, ...]:
    """`at` states sizes and numbers as an annotation does, and outweighs one."""
    return _typical_frames(program, at)


@query
def _typical_frames(program: Program, at: tuple[tuple[str, float], ...]) -> tuple[TypicalFrame, ...]:
    prices, typicals = Prices(program, program.model(Platform.JVM)), Typicals(program, at)
    plays = (Rehearsal(program, each, typicals, prices.operation_for).play() for each in games(program))
    return tuple(priced(prices, screen, performance) for play in plays for screen, performance in play.items())
