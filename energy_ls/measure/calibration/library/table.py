"""Joins the execution cases, the timed scenes and the counts from bytecode into one table of times."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from energy_ls.core.energy import significant
from energy_ls.core.errors import EnergyLsError
from energy_ls.ir.operations import general_operation
from energy_ls.measure.calibration.library.measurements import CODE_FILE, Code, MethodCode, Scenes
from energy_ls.measure.calibration.library.scene_fit import fit_scenes
from energy_ls.measure.calibration.measurements import Measurements
from energy_ls.measure.calibration.pricing import OperationFit
from energy_ls.models.library_table import FROM_CODE, Times, table_file

_CASES, _SCENES, _DRIVER = "library-cases", "library-scenes", "library-driver"
_GL_CALL, _SHADER = "gl.call", "shader.compile"
# `draw.call` and `upload` were timed with the GL calls that these make.
_IN_DRIVER_PRICES = ("SpriteBatch.flush", "ShapeRenderer.flush", ".Texture.<init>", ".Texture.dispose")
_TELLING_NS = 1.0
"""Cheaper operations hide behind other work, and their prices are mostly noise."""


class Errors(NamedTuple):
    """Timed over predicted."""

    ratios: Sequence[float]

    def share_within(self, factor: float) -> float:
        return float(np.mean([1 / factor <= each <= factor for each in self.ratios]))

    @property
    def range(self) -> tuple[float, float]:
        """It covers nine in ten."""
        low, high = np.quantile(self.ratios, (0.05, 0.95))
        return significant(low, 2), significant(high, 2)


def library_table(cases: Measurements, fitted: OperationFit, scenes: Scenes, code: Code) -> bytes:
    known = case_times(fitted)
    timed = known | timed_entries(scenes, known)
    if lacking := {name for each in code.methods.values() for name in each.counts} - timed.keys():
        raise EnergyLsError(f"{CODE_FILE} counts {min(lacking)}, which the measurements beside it do not time")
    errors = {is_bounded: derived_errors(code, timed, is_bounded=is_bounded) for is_bounded in (True, False)}
    ranges = {is_bounded: each.range for is_bounded, each in errors.items()}
    entries = {
        name: _derived(each, timed, *ranges[each.longest is not None])
        for name, each in code.methods.items()
        if each.counts
    }
    language = {name: each.library for name, each in known.items() if name.islower()}
    calls = _with_namesakes({name: each for name, each in timed.items() if name not in language}, code.same_as)
    with_units = {name.rpartition(".")[0] for name in calls}
    for name, times in calls.items():
        own = code.methods.get(general_operation(name) or name)
        entries[name] = times._replace(is_bounded=bool(own and own.longest) and name not in with_units)
    yardsticks = {name: significant(ns, 4) for name, ns in language.items() if ns >= _TELLING_NS}
    return table_file(entries, _sources(cases, scenes, errors[True], errors[False]), yardsticks)


def case_times(fitted: OperationFit) -> dict[str, Times]:
    prices = fitted.prices(1, 1, 1, "time-derived")
    return {
        name: Times(each.nj, 0, 0, each.low_nj / each.nj, each.high_nj / each.nj, _CASES, is_bounded=False)
        for name, each in prices.items()
        if each.nj
    }


def timed_entries(scenes: Scenes, known: Mapping[str, Times]) -> dict[str, Times]:
    """The GL calls and shaders that the stub counted are priced as the real driver's."""
    timed = fit_scenes(scenes, {name: each.library for name, each in known.items()})
    entries = {}
    for name, each in timed.items():
        gl_calls = 0 if any(part in name for part in _IN_DRIVER_PRICES) else each.gl_calls
        ns = {"library": 0.0, "loads": 0.0, "driver": gl_calls * timed[_GL_CALL].ns + each.shaders * timed[_SHADER].ns}
        ns[each.part] += each.ns
        source = _DRIVER if each.part == "driver" else _SCENES
        entries[name] = Times(ns["library"], ns["loads"], ns["driver"], each.low, each.high, source, is_bounded=False)
    return entries


def derived_errors(code: Code, timed: Mapping[str, Times], *, is_bounded: bool) -> Errors:
    """On the timed methods that have no unit. Their code was read with other methods' prices, never their own."""
    with_units = {name.rpartition(".")[0] for name in timed}
    return Errors(
        [
            timed[name].library / derived
            for name, each in code.methods.items()
            if name in timed and name not in with_units and name not in each.counts
            if timed[name].library >= _TELLING_NS and (each.longest is not None) == is_bounded
            if (derived := _derived(each, timed, 1, 1).library)
        ]
    )


def _with_namesakes(timed: Mapping[str, Times], same_as: Mapping[str, str]) -> dict[str, Times]:
    """A method that does another's work has its price, its overloads' and its units'."""
    shared = {
        other + name.removeprefix(original): times
        for other, original in same_as.items()
        for name, times in timed.items()
        if name.startswith(original) and name[len(original) :][:1] in ("", ".", "(")
    }
    return {**shared, **timed}


def _derived(code: MethodCode, timed: Mapping[str, Times], low: float, high: float) -> Times:
    library = loads = driver = 0.0
    for name, times in code.counts.items():
        each = timed[name]
        library, loads, driver = (
            library + each.library * times,
            loads + each.loads * times,
            driver + each.driver * times,
        )
    return Times(library, loads, driver, low, max(high, code.longest or 1), FROM_CODE, code.longest is not None)


def _sources(cases: Measurements, scenes: Scenes, bounded: Errors, others: Errors) -> dict[str, str]:
    scale = f"{scenes.timing}, scaled to the execution cases by {len(cases.programs)} reference programs"
    return {
        _CASES: f"{cases.timing}, on {cases.processor}",
        _SCENES: f"Scenes on a stub GL20, with {', '.join(scenes.libraries)}. {scale}",
        _DRIVER: "Scenes on Mesa with nothing rasterised, uploads on its llvmpipe, and sound on OpenAL Soft's null "
        f"device; no GPU's work is included. {scale}",
        FROM_CODE: "Not timed: the operations on the usual path through the method's bytecode, times their prices. "
        f"Among methods that were also timed, this is within a factor of two for {bounded.share_within(2):.0%} of "
        f"{len(bounded.ratios)} with a bound, and {others.share_within(2):.0%} of {len(others.ratios)} others",
    }
