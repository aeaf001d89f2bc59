"""Compiles cases and runs them in `Harness.java`."""

import os
import subprocess
from collections import defaultdict
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from energy_ls.core.errors import EnergyLsError
from energy_ls.measure.calibration.counting import counting_copy
from energy_ls.measure.jdk import jdk_tool

COMPILERS = {
    "first-tier": ("-XX:TieredStopAtLevel=1", "-XX:CompileThresholdScaling=0.05"),
    "optimising": ("-XX:-TieredCompilation", "-XX:CompileThresholdScaling=0.1"),
}
"""Low thresholds only shorten the warm-up."""

METERED_COMPILER = "first-tier"

# Compiling in the foreground makes sure that a warm case is a compiled one, however busy the machine is.
_COMMON_FLAGS = ("-Xbatch", "-XX:+UseSerialGC", "-Xms512m", "-Xmx512m", "-Xmn8m", "-XX:ReservedCodeCacheSize=240m")


class Slice(NamedTuple):
    """Some runs of one case. `start` and `end` are seconds since the epoch."""

    runs: int
    cpu_ns: int
    start: float
    end: float


class Workloads:
    """The Java classes `names`, which extend `Case` and are somewhere in `sources`, in a scratch directory."""

    def __init__(
        self, directory: Path, sources: Mapping[str, bytes], names: Sequence[str], class_path: Sequence[Path] = ()
    ) -> None:
        self._directory = directory
        self._sources = {"Case.java": support_source("Case.java"), **sources}
        self._class_path = [str(each.absolute()) for each in class_path]
        (directory / "names").write_text("\n".join(names))
        self._compile("timed", self._sources)

    def count(self, runs: int = 4) -> dict[str, dict[str, float]]:
        """The operations of one run of each case: the mean of `runs`, which follow one that is not counted."""
        copy = counting_copy(self._sources)
        self._compile("counted", copy.sources)
        counts = {}
        for line in self._run("counted", ("-XX:TieredStopAtLevel=1",), "count", len(copy.operations), runs):
            name, *pairs = line.split()
            hits = {int(counter): int(times) for counter, _, times in (each.partition("=") for each in pairs)}
            counts[name] = {operation: total / runs for operation, total in copy.totals(hits).items()}
        return counts

    def time(self, compiler: str, rounds: int, slice_ns: int, warm_up_ns: int) -> dict[str, list[Slice]]:
        """Time every case `rounds` times in one fresh virtual machine."""
        slices = defaultdict(list)
        for line in self._run("timed", (*COMPILERS[compiler], *_COMMON_FLAGS), "time", rounds, slice_ns, warm_up_ns):
            name, runs, cpu_ns, start, end = line.split()
            slices[name].append(Slice(int(runs), int(cpu_ns), int(start) / 1e6, int(end) / 1e6))
        return slices

    def _compile(self, variant: str, sources: Mapping[str, bytes]) -> None:
        directory = self._directory / variant
        directory.mkdir()
        everything = {**sources, **{name: support_source(name) for name in ("Harness.java", "Counters.java")}}
        for name, text in everything.items():
            (directory / name).write_bytes(text)
        # Release 8 joins strings with a StringBuilder, as Android's build tools do.
        options = ["-J-XX:TieredStopAtLevel=1", "--release", "8", "-proc:none", "-nowarn", "-encoding", "UTF-8"]
        _call("javac", [*options, "-cp", os.pathsep.join([".", *self._class_path]), *everything], directory)

    def _run(self, variant: str, flags: Sequence[str], mode: str, *numbers: int) -> list[str]:
        class_path = os.pathsep.join([variant, *self._class_path])
        command = [*flags, "-cp", class_path, "Harness", mode, "names", *map(str, numbers)]
        return _call("java", command, self._directory).splitlines()


def support_source(name: str) -> bytes:
    return (files(__package__) / "java" / name).read_bytes()


def java_version() -> str:
    """As `OpenJDK 64-Bit Server VM (build 17.0.15+6)`."""
    return _call("java", ["--version"], Path.cwd()).splitlines()[-1].partition(",")[0].rstrip(")") + ")"


def _call(tool: str, arguments: Sequence[str], directory: Path) -> str:
    program = jdk_tool(tool)
    result = subprocess.run([program, *arguments], cwd=directory, capture_output=True, errors="replace", check=False)
    if result.returncode:
        lines = (result.stderr + result.stdout).strip().splitlines() or [f"exit status {result.returncode}"]
        cause = next((line for line in lines if "error" in line.lower() or "Exception" in line), lines[0])
        raise EnergyLsError(f"{tool} failed: {cause}")
    return result.stdout
