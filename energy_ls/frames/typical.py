"""The typical frame of each screen of a project."""

from energy_ls.core.platforms import Platform
from energy_ls.core.queries import query
from energy_ls.frames.figures import TypicalFrame
from energy_ls.frames.launching import games
from energy_ls.frames.pricing import Prices, priced
from energy_ls.frames.profiled import NO_VALUES, profiled_values
from energy_ls.frames.rehearsal import Rehearsal
from energy_ls.frames.running.typicals import Typicals
from energy_ls.program.program import Program


def typical_frames(
    program: Program, at: tuple[tuple[str, float], ...] = (), *, use_profile: bool = False
) -> tuple[TypicalFrame, ...]:
    """`at` states sizes and numbers as an annotation does, and outweighs one. Both outweigh a profile."""
    return _typical_frames(program, at, use_profile and any(profiled_values(program)))


@query
def _typical_frames(program: Program, at: tuple[tuple[str, float], ...], use_profile: bool) -> tuple[TypicalFrame, ...]:
    profiled = profiled_values(program) if use_profile else NO_VALUES
    prices, typicals = Prices(program, program.model(Platform.JVM)), Typicals(program, at, profiled)
    plays = (Rehearsal(program, each, typicals, prices.operation_for).play() for each in games(program))
    return tuple(priced(prices, screen, performance) for play in plays for screen, performance in play.items())
