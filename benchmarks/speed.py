"""Times energy-ls on a large Java project, beside tree-sitter alone, in one run.

    python benchmarks/speed.py PROJECT FILE

P is the time that tree-sitter takes to parse the project's files in one process. FILE is the one that changes
between two checks, and that `server.py` then edits through a real server.
"""

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from energy_ls.java.syntax import parse

COMMAND = [sys.executable, "-m", "energy_ls"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("file", type=Path)
    arguments = parser.parse_args()
    project, file = arguments.project.resolve(), arguments.file.resolve()
    sources = [path.read_bytes() for path in project.rglob("*.java")]
    whole = median_time(lambda: all(parse(source) for source in sources), 3)
    print(f"P = {whole:.2f} s for {len(sources)} files; {os.cpu_count()} cores")

    check = [*COMMAND, "check", "--no-cache", "--exit-zero", "--format=json"]
    cold = median_time(lambda: subprocess.run(check, cwd=project, stdout=subprocess.DEVNULL, check=True), 3)
    print(f"cold check            {cold / whole:5.1f} P  {cold:.2f} s, {peak_megabytes()} MB")
    warm = warm_check_time(project, file)
    print(f"check, a file changed {warm / whole:5.1f} P  {warm:.2f} s")
    subprocess.run([sys.executable, Path(__file__).with_name("server.py"), project, file], check=True)


def warm_check_time(project: Path, file: Path) -> float:
    """On a copy of the sources, since the file has to change on disk."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(project, Path(scratch, "project"), ignore=shutil.ignore_patterns(".git"))
        changed, environment = copy / file.relative_to(project), {**os.environ, "ENERGY_LS_CACHE": scratch}

        def check() -> None:
            changed.write_bytes(changed.read_bytes().replace(b");", b"); ", 1))
            command = [*COMMAND, "check", "--exit-zero", "--format=json"]
            subprocess.run(command, cwd=copy, env=environment, stdout=subprocess.DEVNULL, check=True)

        check()
        return median_time(check, 3)


def median_time(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def peak_megabytes() -> int:
    """Of the largest process that has ended so far."""
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024


if __name__ == "__main__":
    main()
