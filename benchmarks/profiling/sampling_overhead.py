"""What recording adds to a command: `python -m benchmarks.profiling.sampling_overhead DIR -- COMMAND...`.

Runs the command in pairs, plain and as `profile run` starts it, with the order alternating. Linux only: the CPU time
is that of every process that the command starts, so give Gradle `--no-daemon`.
"""

import argparse
import ctypes
import os
import resource
import statistics
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from energy_ls.measure.flight.builds import recorded_command
from energy_ls.measure.flight.launching import DEFAULT_PERIOD_MS, recorder_options

PR_SET_CHILD_SUBREAPER = 36


class Taken(NamedTuple):
    cpu: float
    wall: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("command", nargs="+")
    parser.add_argument("--pairs", type=int, default=5)
    arguments = parser.parse_args()
    os.chdir(arguments.directory)
    # Processes that their parents leave behind then become ours, and their time is counted.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    pairs = [timed_pair(arguments.command, at % 2 == 1) for at in range(arguments.pairs)]
    for at, clock in enumerate(Taken._fields):
        added = [100 * (recorded[at] / plain[at] - 1) for plain, recorded in pairs]
        usual = statistics.median(plain[at] for plain, _ in pairs)
        print(f"{clock}: {usual:.1f} s, {statistics.median(added):+.1f} % ({min(added):+.1f} to {max(added):+.1f})")


def timed_pair(command: Sequence[str], is_recorded_first: bool) -> tuple[Taken, Taken]:
    with TemporaryDirectory() as scratch:
        runs = [(command, os.environ), recorded_command(command, recorder_options(Path(scratch), DEFAULT_PERIOD_MS))]
        order = -1 if is_recorded_first else 1
        plain, recorded = [timed(*each) for each in runs[::order]][::order]
        jvms = len(list(Path(scratch).rglob("*.jfr")))
    print(f"{jvms} JVMs; CPU {plain.cpu:.1f} and {recorded.cpu:.1f} s; wall {plain.wall:.1f} and {recorded.wall:.1f} s")
    return plain, recorded


def timed(command: Sequence[str], environment: Mapping[str, str]) -> Taken:
    before, started = children_cpu(), time.perf_counter()
    subprocess.run(command, env=environment, capture_output=True, check=True)
    wall = time.perf_counter() - started
    with suppress(ChildProcessError):
        while True:
            os.wait()
    return Taken(children_cpu() - before, wall)


def children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


if __name__ == "__main__":
    main()
