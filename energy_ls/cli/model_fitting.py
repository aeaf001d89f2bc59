"""`energy-ls model fit` and `energy-ls model calibrate`."""

import argparse
import os
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from energy_ls.cli.meter_options import decimal_mark, read_log
from energy_ls.cli.output import print_json, tell_terminal, warn
from energy_ls.core.errors import EnergyLsError
from energy_ls.core.platforms import Platform
from energy_ls.core.settings import Settings
from energy_ls.measure.calibration.jvm import COMPILERS, METERED_COMPILER
from energy_ls.measure.calibration.library.measurements import CODE_FILE, SCENES_FILE, read_code, read_scenes
from energy_ls.measure.calibration.library.table import library_table
from energy_ls.measure.calibration.measurements import Measurements, measurements_file, read_measurements
from energy_ls.measure.calibration.observing import Regime, metered_span, observe, with_energies
from energy_ls.measure.calibration.pricing import OperationFit, fit_times, models_from
from energy_ls.measure.case_table import read_case_table, spelled_as
from energy_ls.measure.meters.rapl import RaplRecorder, rapl_is_readable
from energy_ls.measure.table_model import completed, fit_table, table_model
from energy_ls.models.library_table import TABLE_FILE, LibraryTable
from energy_ls.models.model import Basis
from energy_ls.models.store import load_model, model_file
from energy_ls.report.fit_report import fit_json, fit_plot, fit_text
from energy_ls.report.model_text import accuracy
from energy_ls.report.terminal import aligned
from energy_ls.workspace.disk import write_atomically

_DEFAULT_WINDOW = 0.05


def fit(arguments: argparse.Namespace) -> None:
    cases, output = arguments.cases, arguments.output
    plot = arguments.plot or output.parent / f"{output.stem}.fit.svg"
    if len({os.path.realpath(each) for each in (cases, output, plot)}) < 3:
        raise EnergyLsError("the table, the model and the plot must be three different files")
    base = load_model(arguments.base) if arguments.base else None
    table = read_case_table(cases, arguments.target, arguments.unit, arguments.ignore, decimal_mark(arguments))
    table = spelled_as(table, (base or load_model(Settings().model_for(Platform(arguments.language)))).operations)
    stated_basis: Basis = "time-derived" if "time-derived" in table.target.casefold() else "measured"
    fitted = fit_table(table, arguments.basis or stated_basis)
    model = table_model(fitted, output.stem, cases.name, arguments.language, arguments.device)
    _write(output, model_file(completed(model, base) if base else model))
    _write(plot, fit_plot(fitted, cases.name))
    for warning in fitted.warnings:
        warn(f"warning: {warning}")
    if arguments.format == "json":
        print_json(fit_json(fitted))
    else:
        print(f"{fit_text(fitted)}\nwrote {output} and {plot}")


def calibrate(arguments: argparse.Namespace) -> None:
    kept = arguments.output / "measurements" / "java.json"
    if arguments.measurements and arguments.rapl:
        raise EnergyLsError("--rapl reads the counters while the cases run, and --from runs none")
    source = read_measurements(arguments.measurements) if arguments.measurements else _plan(arguments)
    kept.parent.mkdir(parents=True, exist_ok=True)
    plan = source if isinstance(source, Regime) else None
    measurements = observe(source, tell_terminal) if isinstance(source, Regime) else source
    if arguments.coremark_score:
        measurements = replace(
            measurements, coremark_score=arguments.coremark_score, coremark_flags=arguments.coremark_flags
        )
    # Minutes of work are saved before the meter is read, so that an unreadable log loses none of it.
    _keep(measurements, kept)
    try:
        measurements = _metered(measurements, plan, arguments)
    except EnergyLsError as error:
        raise EnergyLsError(f"{error} (the run is kept: go on with --from {kept})") from error
    _keep(measurements, kept)
    fitted = fit_times(measurements, METERED_COMPILER)
    for model in models_from(measurements, _library_table(measurements, fitted, arguments), fitted):
        _write(file := arguments.output / f"{model.name}.json", model_file(model))
        print(aligned([(str(file), f"{len(model.operations)} prices, {model.basis}"), *accuracy(model)]), end="\n\n")
    if arguments.compare_compilers:
        _compare_compilers(measurements)
    if not measurements.coremark_score:
        print("The phone models need this machine's CoreMark score: add --coremark-score N.")
    if not measurements.libgdx:
        print("LibGDX's calls are priced by their times on another machine: add --libgdx JAR.")
    print(f"The measurements are in {kept}.")


def _keep(measurements: Measurements, file: Path) -> None:
    """A file that holds them already stays as it is."""
    with suppress(OSError, EnergyLsError):
        if read_measurements(file) == measurements:
            return
    _write(file, measurements_file(measurements))


def _library_table(
    measurements: Measurements, fitted: OperationFit, arguments: argparse.Namespace
) -> LibraryTable | None:
    """Made again if the libraries' measurements lie beside the cases', as those of the shipped models do."""
    directory = arguments.measurements.parent if arguments.measurements else None
    if not (directory and (directory / SCENES_FILE).is_file() and (directory / CODE_FILE).is_file()):
        return None
    content = library_table(measurements, fitted, read_scenes(directory), read_code(directory))
    write_atomically(arguments.output / TABLE_FILE, content)
    return LibraryTable(content)


def _plan(arguments: argparse.Namespace) -> Regime:
    if arguments.libgdx and not zipfile.is_zipfile(arguments.libgdx):
        raise EnergyLsError(f"--libgdx: {arguments.libgdx} is not a jar file")
    rapl = RaplRecorder(arguments.rapl) if arguments.rapl else None
    if not (rapl or arguments.power_log or arguments.window or arguments.quick) and rapl_is_readable():
        rapl = RaplRecorder()
    return Regime(
        compilers=list(COMPILERS) if arguments.compare_compilers else Regime().compilers,
        libgdx=arguments.libgdx,
        quick=arguments.quick,
        window=arguments.window or (_DEFAULT_WINDOW if rapl or arguments.power_log else None),
        rapl=rapl,
    )


def _metered(measurements: Measurements, plan: Regime | None, arguments: argparse.Namespace) -> Measurements:
    if plan and plan.rapl:
        return with_energies(measurements, plan.rapl.trace())
    if not arguments.power_log:
        return measurements
    trace = read_log(arguments.power_log, arguments, metered_span(measurements))
    return with_energies(measurements, trace)


def _compare_compilers(measurements: Measurements) -> None:
    fits = {compiler: fit_times(measurements, compiler) for compiler in measurements.cases[0].ns}
    rows = [
        (compiler, f"{each.fit.validation.nmae:.1%}", f"{each.held_out.nmae:.1%}" if each.held_out else "-")
        for compiler, each in fits.items()
    ]
    print(aligned([("compiler", "NMAE on cases", "on whole programs"), *rows]), end="\n\n")


def _write(path: Path, text: str) -> None:
    write_atomically(path, text.encode())
