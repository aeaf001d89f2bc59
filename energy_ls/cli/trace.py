"""`energy-ls trace`."""

import argparse
import re
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

from energy_ls.cli.arguments import add_command, comma_separated
from energy_ls.cli.output import print_json, warn
from energy_ls.core.errors import EnergyLsError
from energy_ls.gl.replay import SYNC_METHODS
from energy_ls.gl.trace import Trace
from energy_ls.report.terminal import wants_colour

_EXTRA = {"glad": "glad2", "PIL": "Pillow", "google": "protobuf"}
_USUAL_ASSETS = ("assets", "android/assets", "core/assets")
_LARGEST_SIDE = 16384


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    def action(name: str, work: Callable[..., int], summary: str, *formats: str) -> argparse.ArgumentParser:
        command = add_command(actions, name, summary)
        command.add_argument("file", metavar="FILE", help="an apitrace file, or Android's .gltrace or .gltrace.gz")
        command.add_argument("--format", choices=("text", "json", *formats), default="text")
        command.set_defaults(work=work)
        return command

    action("stats", _stats, "count each frame's calls, draws, binds and bytes uploaded")

    check = action("check", _check, "find repeated uploads, needless binds and identical frames", "concise", "sarif")
    for flag, meaning in (("--select", "report only these rules"), ("--ignore", "leave out these rules")):
        check.add_argument(flag, type=_rule_ids, action="extend", default=[], metavar="R,..", help=meaning)
    assets = "the app's images, by which uploads are named and priced (default: java.assets, or ./assets)"
    check.add_argument("--assets", type=Path, action="append", metavar="DIR", help=assets)
    check.add_argument("--model", metavar="M", help="a shipped model or a model file")
    check.add_argument("--exit-zero", action="store_true", help="exit with 0 even if there are findings")

    to_c = action("to-c", _to_c, "turn a trace of OpenGL ES 2 into a CMake project that replays it")
    to_c.add_argument("--output", type=Path, required=True, metavar="DIR", help="where to write the project")

    replay = action("replay", _replay, "build that project, run it and show the time of each frame")
    replay.add_argument("--size", type=_size, metavar="WxH", help="the resolution (default: the trace's)")
    replay.add_argument("--window", action="store_true", help="draw in a window, not offscreen")
    replay.add_argument("--sync", choices=SYNC_METHODS, default="finish", help="how to wait for each frame")
    replay.add_argument("--plot", type=Path, metavar="FILE.svg", help="write a plot of the frame times")
    replay.add_argument("--frames", type=Path, metavar="DIR", help="write every frame as a PNG image")
    replay.add_argument("--output", type=Path, metavar="DIR", help="keep the project and its build here")
    for command in (to_c, replay):
        command.add_argument("--no-deinline", action="store_true", help="write out every call of every frame")


def run(arguments: argparse.Namespace) -> int:
    trace = Trace(arguments.file)
    try:
        status: int = arguments.work(trace, arguments)
    except ModuleNotFoundError as error:
        if (package := _EXTRA.get((error.name or "").partition(".")[0])) is None:
            raise
        raise EnergyLsError(f"this needs {package}; run pip install '.[trace]' in a checkout of energy-ls") from error
    sys.stdout.flush()
    for warning in trace.warnings:
        warn(f"warning: {trace.path}: {warning}")
    return status


def _stats(trace: Trace, arguments: argparse.Namespace) -> int:
    from energy_ls.gl.stats import trace_stats
    from energy_ls.report.trace_stats import stats_json, stats_text

    with trace_stats(trace) as stats:
        for line in stats_json(stats, trace.warnings) if arguments.format == "json" else stats_text(stats):
            print(line)
    return 0


def _check(trace: Trace, arguments: argparse.Namespace) -> int:
    from energy_ls.core.lines import LineIndex
    from energy_ls.gl.check.checker import check_trace
    from energy_ls.gl.check.image_files import ImageFiles
    from energy_ls.models.store import load_model
    from energy_ls.report.check_formats import format_check
    from energy_ls.report.check_report import CheckedFile, CheckReport, ReportedFinding
    from energy_ls.workspace.disk import absolute
    from energy_ls.workspace.project import project_around
    from energy_ls.workspace.settings_file import load_settings

    if absent := [each for each in arguments.assets or () if not each.is_dir()]:
        raise EnergyLsError(f"--assets {absent[0]}: no such directory")
    flags = {key: ids for key in ("select", "ignore") if (ids := getattr(arguments, key))}
    settings = load_settings(project_around(absolute(trace.path)), flags)
    model = cache(lambda: load_model(arguments.model or settings.java.model))
    if arguments.model:
        model()  # A wrong name is an error even if nothing needs a price.
    images = ImageFiles(arguments.assets or list(filter(Path.is_dir, map(Path, settings.java.assets or _USUAL_ASSETS))))
    report = CheckReport(files=[CheckedFile(trace.path, 0)])
    for finding in check_trace(trace, images, model):
        if (not settings.select or settings.names_rule(finding.rule)) and finding.rule not in settings.ignore:
            report.findings.append(ReportedFinding(finding, lambda _: LineIndex(b"")))
    print(format_check(report, arguments.format, colour=wants_colour(sys.stdout)))
    return int(report.fails and not arguments.exit_zero)


def _to_c(trace: Trace, arguments: argparse.Namespace) -> int:
    from energy_ls.gl.c.project import write_project
    from energy_ls.report.trace_project import project_json, project_text, shortfall_warnings

    project = write_project(trace, arguments.output, deinlined=not arguments.no_deinline)
    if arguments.format == "json":
        print_json(project_json(project, trace.warnings))
    else:
        print(project_text(project, str(arguments.output)))
    trace.warnings += shortfall_warnings(project)
    return 0


def _replay(trace: Trace, arguments: argparse.Namespace) -> int:
    from energy_ls.gl.c.project import write_project
    from energy_ls.gl.replay import build, earlier_frames, save_frames, time_frames
    from energy_ls.measure.meters.rapl import RaplRecorder, rapl_is_readable
    from energy_ls.report.trace_project import shortfall_warnings
    from energy_ls.report.trace_replay import Replay, replay_json, replay_plot, replay_text
    from energy_ls.workspace.disk import write_atomically

    if arguments.plot and arguments.plot.suffix.lower() != ".svg":
        raise EnergyLsError(f"--plot {arguments.plot}: the plot is an SVG image, so its name must end in .svg")
    if arguments.frames:
        earlier_frames(arguments.frames)  # To refuse before the build.
    with tempfile.TemporaryDirectory(prefix="energy-ls-") as scratch:
        directory = arguments.output or Path(scratch)
        project = write_project(trace, directory, deinlined=not arguments.no_deinline)
        if not project.frames:
            raise EnergyLsError(f"{trace.path}: has no swap of buffers, so there is no frame to replay")
        size = arguments.size or (project.width, project.height)
        program, options = build(directory), ["--size", f"{size[0]}x{size[1]}", "--sync", arguments.sync]
        meter = RaplRecorder() if rapl_is_readable() else None
        timing = time_frames(program, options + ["--window"] * arguments.window, trace.warn, meter)
        if arguments.frames:
            save_frames(program, options, arguments.frames, trace.warn)
    replay = Replay(project, timing, size, arguments.window, arguments.sync)
    if arguments.format == "json":
        print_json(replay_json(replay, trace.warnings))
    else:
        print("\n".join(replay_text(replay)))
    if arguments.plot:
        arguments.plot.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(arguments.plot, replay_plot(replay).encode())
    trace.warnings += shortfall_warnings(project)
    return 0


def _rule_ids(written: str) -> list[str]:
    from energy_ls.gl.check.findings import RULES

    ids = comma_separated(written)
    if unknown := [each for each in ids if each not in RULES]:
        raise argparse.ArgumentTypeError(f"no rule {unknown[0]!r} for traces; there are {', '.join(RULES)}")
    return ids


def _size(written: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,5})\s*[xX×]\s*(\d{1,5})\s*", written)
    if not match or not all(0 < int(side) <= _LARGEST_SIDE for side in match.groups()):
        raise argparse.ArgumentTypeError(
            f"{written!r} is not a size such as 1280x720, with sides up to {_LARGEST_SIDE}"
        )
    return int(match[1]), int(match[2])
