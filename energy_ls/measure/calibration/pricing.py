"""Turns measurements into models: one fit for each compiler, scaled for each device."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files

import cattrs
import numpy as np

from energy_ls.core.energy import significant
from energy_ls.core.errors import EnergyLsError
from energy_ls.core.platforms import Platform
from energy_ls.measure.calibration import textures
from energy_ls.measure.calibration.drawing import with_drawing
from energy_ls.measure.calibration.jvm import COMPILERS, METERED_COMPILER
from energy_ls.measure.calibration.kinship import fit_merged
from energy_ls.measure.calibration.measurements import Measurements, Observation
from energy_ls.measure.fitting import FOLDS, Fit, Matrix, correlation, nmae
from energy_ls.models.conversion import STATED_CONVERSION, with_library
from energy_ls.models.library_table import LibraryTable, shipped_table
from energy_ls.models.model import MODEL_FORMAT, Basis, HeldOut, Model, Price
from energy_ls.program.call_kinds import LIBRARY

_BATTERY_VOLTS = 3.85
_METHOD = "Robust non-negative least squares on the operation counts of {cases:,} generated Java execution cases"


@dataclass(frozen=True, slots=True)
class Device:
    """A phone has `coremark_microjoules`; without it, time on the calibrating machine counts as it is."""

    device: str
    compiler: str
    watts: float
    range: tuple[float, float]
    power_source: str
    screen: tuple[int, int]
    coremark_microjoules: float | None = None
    battery_mah: float | None = None
    battery_source: str = ""


@dataclass(frozen=True, slots=True)
class OperationFit:
    operations: Sequence[str]
    fit: Fit
    held_out: HeldOut | None

    def prices(self, scale: float, low: float, high: float, basis: Basis) -> dict[str, Price]:
        columns = zip(self.operations, self.fit.costs * scale, self.fit.low * low, self.fit.high * high, strict=True)
        prices = {
            name: Price(_rounded(cost), _rounded(least), _rounded(most), basis, "cases")
            for name, cost, least, most in columns
        }
        # Such a call never runs without the library's method, whose price therefore includes it.
        merged = {
            f"call.{each}{LIBRARY}": Price(0, 0, 0, basis, "cases") for each in ("direct", "virtual", "interface")
        }
        return dict(sorted({**prices, **merged}.items()))


def models_from(
    measurements: Measurements, table: LibraryTable | None = None, fitted: OperationFit | None = None
) -> list[Model]:
    """The desktop model; with a CoreMark score, the phones; with a meter's readings, the machine itself.

    `fitted` is the first-tier compiler's fit, if that has been made already.
    """
    text = (files(__package__) / "devices.toml").read_text(encoding="utf-8")
    devices = cattrs.structure(tomllib.loads(text), dict[str, Device])
    usable = {
        name: each for name, each in devices.items() if measurements.coremark_score or not each.coremark_microjoules
    }
    fits = {METERED_COMPILER: fitted} if fitted else {}
    fits |= {each: fit_times(measurements, each) for each in {each.compiler for each in usable.values()} - fits.keys()}
    models = [(_time_derived(name, each, fits[each.compiler], measurements), each) for name, each in usable.items()]
    models += [(_measured(measurements), devices["desktop"])] if measurements.meter else []
    table = table or shipped_table()
    return [with_drawing(with_library(model, table), table, device.screen) for model, device in models]


def fit_times(measurements: Measurements, compiler: str) -> OperationFit:
    return _fit(measurements, lambda each: each.ns.get(compiler))


def count_matrix(observations: Sequence[Observation], operations: Sequence[str]) -> Matrix:
    return np.array([[each.counts.get(name, 0.0) for name in operations] for each in observations])


def _fit(measurements: Measurements, value: Callable[[Observation], float | None]) -> OperationFit:
    cases, programs = ([each for each in group if value(each)] for group in (measurements.cases, measurements.programs))
    operations = sorted({name for each in cases for name in each.counts if not name.endswith(LIBRARY)})
    if len(cases) < max(2 * len(operations), 2 * FOLDS):
        raise EnergyLsError(f"{len(cases)} measured cases are too few to price {len(operations)} operations")
    fit = fit_merged(operations, count_matrix(cases, operations), np.array([value(each) for each in cases]))
    if not programs:
        return OperationFit(operations, fit, None)
    predicted, measured = count_matrix(programs, operations) @ fit.costs, np.array([value(each) for each in programs])
    held_out = HeldOut(len(programs), _rounded(nmae(predicted, measured)), _rounded(correlation(predicted, measured)))
    return OperationFit(operations, fit, held_out)


def _time_derived(name: str, device: Device, fitted: OperationFit, measurements: Measurements) -> Model:
    validation = fitted.fit.validation
    score, microjoules = measurements.coremark_score, device.coremark_microjoules
    # A nanosecond here is `score` billionths of a CoreMark iteration; a watt is a nanojoule each nanosecond.
    factor, figure = (score * 1e-6, microjoules) if score and microjoules else (1.0, device.watts)
    model = Model(
        format=MODEL_FORMAT,
        name=name,
        language=Platform.JVM.value,
        device=device.device,
        runtime=_runtime(measurements, device.compiler),
        method=f"{_METHOD.format(cases=validation.cases)} against CPU time, times a published power",
        basis="time-derived",
        sources={"cases": f"{measurements.timing}, on {measurements.processor}", "power": device.power_source},
        operations=fitted.prices(factor * figure, factor * device.range[0], factor * device.range[1], "time-derived"),
        validation=replace(validation, nmae=_rounded(validation.nmae), r=_rounded(validation.r)),
        held_out=fitted.held_out,
        parameters={"watts": device.watts, STATED_CONVERSION: _rounded(factor * figure)},
    )
    if not (score and microjoules and device.battery_mah):
        return model
    return replace(
        model,
        runtime=f"{model.runtime}; not measured on Android's runtime",
        method=f"{_METHOD.format(cases=validation.cases)} against CPU time relative to CoreMark, "
        "times the phone's published energy for a CoreMark iteration",
        sources={
            **model.sources,
            "coremark": f"{score:,.0f} iterations a second on the same machine ({measurements.coremark_flags})",
            "battery": device.battery_source,
            textures.SOURCE_KEY: textures.SOURCE,
        },
        battery_mwh=round(device.battery_mah * _BATTERY_VOLTS),
        texture_upload=textures.fit_texture_upload(),
        parameters={**model.parameters, "coremark_score": score, "coremark_microjoules": microjoules},
    )


def _measured(measurements: Measurements) -> Model:
    fitted = _fit(measurements, lambda each: each.nj)
    validation = fitted.fit.validation
    powers = [each.nj / each.ns[METERED_COMPILER] for each in measurements.cases if each.nj]
    return Model(
        format=MODEL_FORMAT,
        name="this-machine",
        language=Platform.JVM.value,
        device=measurements.processor,
        runtime=_runtime(measurements, METERED_COMPILER),
        method=f"{_METHOD.format(cases=validation.cases)} against a meter, idle power included",
        basis="measured",
        sources={"cases": f"{measurements.meter}, on {measurements.processor}"},
        operations=fitted.prices(1, 1, 1, "measured"),
        validation=replace(validation, nmae=_rounded(validation.nmae), r=_rounded(validation.r)),
        held_out=fitted.held_out,
        parameters={"watts": _rounded(float(np.median(powers)))},
    )


def _runtime(measurements: Measurements, compiler: str) -> str:
    return f"{measurements.virtual_machine}, {compiler} compiler ({COMPILERS[compiler][0]})"


def _rounded(value: float) -> float:
    """Four digits, so that the last bits of another machine's arithmetic do not show in the file."""
    return significant(round(value, 6), 4)
