"""Builds a library's sources with and without probes, and compares what a driver prints with each.

python -m benchmarks.profiling.same_output SOURCES DRIVER.java [--class-path JARS]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.command import energy_ls


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path)
    parser.add_argument("driver", type=Path)
    parser.add_argument("--class-path", default=".")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        copy, outputs = Path(scratch, "copy"), []
        print(energy_ls("profile", "instrument", arguments.sources, "--copy", copy), end="")
        for at, tree in enumerate((arguments.sources, copy)):
            classes = f"{scratch}/{at}"
            options = "-J-XX:TieredStopAtLevel=1", "-nowarn", "-encoding", "UTF-8", "-cp", arguments.class_path
            subprocess.run(["javac", *options, "-d", classes, arguments.driver, *tree.rglob("*.java")], check=True)
            class_path = os.pathsep.join((classes, arguments.class_path))
            outputs.append(subprocess.check_output(["java", "-cp", class_path, arguments.driver.stem]))
    print(f"{len(outputs[0]):,} bytes of output are {'the same' if outputs[0] == outputs[1] else 'DIFFERENT'}")
    return outputs[0] != outputs[1]


if __name__ == "__main__":
    sys.exit(main())
