"""The steps that `energy-ls profile` takes whether it samples or counts."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from energy_ls.cli.meter_options import read_log
from energy_ls.cli.output import print_json, warn
from energy_ls.cli.projects import load_projects, print_problems
from energy_ls.core.errors import EnergyLsError
from energy_ls.frames.typical import typical_frames
from energy_ls.measure.meters.cpu_time import busy_watts
from energy_ls.measure.meters.rapl import RaplRecorder, rapl_is_readable
from energy_ls.measure.meters.trace import EnergyTrace
from energy_ls.measure.profiling.kept_readings import keep_readings, kept_readings
from energy_ls.measure.profiling.plan import PlannedMethod
from energy_ls.models.model import Model
from energy_ls.models.profile import PROFILE_DIRECTORY, PROFILE_FILE, Profile, profile_file
from energy_ls.program.program import Program
from energy_ls.report.frames_profiled import ProfiledFrame, profiled_frame
from energy_ls.report.profile_html import profile_html
from energy_ls.report.profile_json import profile_json
from energy_ls.report.profile_text import profile_text
from energy_ls.workspace.disk import absolute, refuse_if_outside, relative, write_atomically
from energy_ls.workspace.snapshot import Snapshot


def java_sources(tree: str, copy: Path) -> tuple[Program, list[str]]:
    """The project under `tree` and its files, without those of the instrumented copy."""
    snapshot, paths = _originals(tree, copy, ())
    print_problems(each for each in snapshot.unreadable() if each.path in paths)
    return snapshot.program, paths


def _originals(tree: str, copy: Path, models: Sequence[str]) -> tuple[Snapshot, list[str]]:
    selections = load_projects([tree], models)
    if not selections:
        raise EnergyLsError(f"{relative(tree)} has no Java method to profile")
    # Settings further down make projects of their own, but one build compiles them all.
    snapshot = min(selections, key=lambda each: len(each.snapshot.project.root)).snapshot
    found = {path for each in selections for path in each.paths}
    paths = sorted(path for path in found if not Path(path).is_relative_to(copy))
    for path in found - set(paths):
        snapshot.program.index.replace(path, None)
    snapshot.load(path for path in paths if snapshot.program.outline(path) is None)
    return snapshot, paths


def rapl_for(arguments: argparse.Namespace, model: Model) -> RaplRecorder | None:
    """Fails before the run if it would have no source of energy."""
    finds_rapl = not (arguments.power_log or arguments.cpu_time) and rapl_is_readable()
    rapl = RaplRecorder(arguments.rapl) if arguments.rapl else RaplRecorder() if finds_rapl else None
    if not (rapl or arguments.power_log):
        busy_watts(model)
    return rapl


def keep_rapl(arguments: argparse.Namespace, rapl: RaplRecorder | None, recording: Path) -> None:
    try:
        if rapl:
            keep_readings(rapl.trace(), recording)
    except EnergyLsError as failure:
        if arguments.rapl:
            raise
        warn(f"using CPU time: {failure}")


def chosen_meter(
    arguments: argparse.Namespace, kept: Path | None, started: float, seconds: float
) -> EnergyTrace | None:
    """`kept` is the file beside which RAPL's readings may lie."""
    if arguments.power_log:
        return read_log(arguments.power_log, arguments, (started, started + seconds))
    return kept_readings(kept) if kept and not arguments.cpu_time else None


def publish(arguments: argparse.Namespace, tree: str, profile: Profile, methods: Sequence[PlannedMethod]) -> None:
    """Writes the profile for the editor, and prints the report."""
    make_profile_directory(tree)
    write_atomically(f"{tree}/{PROFILE_FILE}", profile_file(profile).encode())
    texts = {(each.path, each.line, each.digest): each.text for each in methods}
    predicted = _predicted(arguments, tree) if profile.screens else []
    if arguments.format == "json":
        print_json(profile_json(profile, tree, predicted))
    elif arguments.format == "html":
        sys.stdout.buffer.write(profile_html(profile, tree, texts, predicted).encode())
    else:
        print(profile_text(profile, tree, texts, arguments.by or ("method", "line"), arguments.top, predicted))


def _predicted(arguments: argparse.Namespace, tree: str) -> list[ProfiledFrame]:
    """For the sources as they are today. A run is reported even if they are gone."""
    copy = Path(absolute(arguments.copy or f"{tree}/{PROFILE_DIRECTORY}"))
    try:
        program = _originals(tree, copy, [arguments.model] if arguments.model else [])[0].program
    except EnergyLsError as failure:
        warn(f"no frame is predicted: {failure}")
        return []
    return list(filter(None, (profiled_frame(program, each) for each in typical_frames(program, use_profile=True))))


def make_profile_directory(tree: str) -> None:
    try:
        refuse_if_outside(f"{tree}/{PROFILE_FILE}", tree)
    except EnergyLsError as refusal:
        raise EnergyLsError(f"{PROFILE_FILE} is not written: {refusal}") from refusal
    directory = Path(tree, PROFILE_DIRECTORY)
    if not directory.exists():
        directory.mkdir()
        (directory / ".gitignore").write_text("*\n")
