"""Joins the execution cases, the timed scenes and the counts from bytecode into one table of times."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from energy_ls.core.energy import significant
from energy_ls.ir.operations import general_operation
from energy_ls.measure.calibration.jvm import METERED_COMPILER
from energy_ls.measure.calibration.library.measurements import Code, MethodCode, Scenes
from energy_ls.measure.calibration.library.scene_fit import fit_scenes
from energy_ls.measure.calibration.measurements import Measurements
from energy_ls.measure.calibration.pricing import fit_times
from energy_ls.models.library_table import Times, table_file

_CASES, _SCENES, _DRIVER, _CODE = "library-cases", "library-scenes", "library-driver", "library-code"
_GL_CALL, _SHADER = "gl.call", "shader.compile"
# `draw.call` and `upload` were timed with the GL calls that these make.
_IN_DRIVER_PRICES = ("SpriteBatch.flush", "ShapeRenderer.flush", ".Texture.<init>", ".Texture.dispose")
_TELLING_NS = 1.0
"""Cheaper operations hide behind other work, and their prices are mostly noise."""


class DerivedError(NamedTuple):
    """Timed over derived, for the methods that have both."""

    ratios: Mapping[str, float]

    def share_within(self, factor: float) -> float:
        return float(np.mean([1 / factor <= each <= factor for each in self.ratios.values()]))

    def quantile(self, share: float) -> float:
        return significant(float(np.quantile(list(self.ratios.values()), share)), 2)


def library_table(cases: Measurements, scenes: Scenes, code: Code) -> bytes:
    known = case_times(cases)
    timed = known | timed_entries(scenes, known)
    error = derived_error(code, timed)
    low, high = error.quantile(0.05), error.quantile(0.95)
    shared = {
        other + name.removeprefix(original): times
        for other, original in code.same_as.items()
        for name, times in timed.items()
        if name.startswith(original) and name[len(original) :][:1] in ("", ".", "(")
    }
    with_units = {name.rpartition(".")[0] for name in shared | timed}
    calls = {name: times for name, times in timed.items() if name not in known or not name.islower()}
    entries = {name: _derived(each, timed, low, high) for name, each in code.methods.items() if each.counts}
    entries = {name: times for name, times in entries.items() if name.partition("(")[0] not in shared}
    for name, times in (shared | calls).items():
        own = code.methods.get(general_operation(name) or name)
        entries[name] = times._replace(is_bounded=bool(own and own.longest) and name not in with_units)
    language = {name: each.library for name, each in known.items() if name.islower()}
    yardsticks = {name: significant(ns, 4) for name, ns in language.items() if ns >= _TELLING_NS}
    return table_file(entries, _sources(cases, scenes, error), yardsticks)


def case_times(cases: Measurements) -> dict[str, Times]:
    prices = fit_times(cases, METERED_COMPILER).prices(1, 1, 1, "time-derived")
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


def derived_error(code: Code, timed: Mapping[str, Times]) -> DerivedError:
    """On the methods whose price has no unit. Their code was read with other methods' prices, never their own."""
    with_units = {name.rpartition(".")[0] for name in timed}
    compared = {
        name: timed[name].library / derived
        for name, each in code.methods.items()
        if name in timed and name not in with_units and timed[name].library >= _TELLING_NS and name not in each.counts
        if (derived := _derived(each, timed, 1, 1).library)
    }
    return DerivedError(compared)


def _derived(code: MethodCode, timed: Mapping[str, Times], low: float, high: float) -> Times:
    library = loads = driver = 0.0
    for name, times in code.counts.items():
        each = timed[name]
        library, loads, driver = (
            library + each.library * times,
            loads + each.loads * times,
            driver + each.driver * times,
        )
    return Times(library, loads, driver, low, max(high, code.longest or 1), _CODE, code.longest is not None)


def _sources(cases: Measurements, scenes: Scenes, error: DerivedError) -> dict[str, str]:
    scale = f"{scenes.timing}, scaled to the execution cases by {len(cases.programs)} reference programs"
    return {
        _CASES: f"{cases.timing}, on {cases.processor}",
        _SCENES: f"Scenes on a stub GL20, with {', '.join(scenes.libraries)}. {scale}",
        _DRIVER: "Scenes on Mesa with nothing rasterised, uploads on its llvmpipe, and sound on OpenAL Soft's null "
        f"device; no GPU's work is included. {scale}",
        _CODE: "Not timed: the operations on the usual path through the method's bytecode, times their prices. Of "
        f"{len(error.ratios)} methods that were also timed, {error.share_within(2):.0%} are within a factor of two "
        f"and {error.share_within(3):.0%} within three; the range covers nine in ten",
    }
