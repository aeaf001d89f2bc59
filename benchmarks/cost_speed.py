"""Time from an edit to a hover, as a multiple of one full parse of the edited file. All times are CPU times.

python benchmarks/cost_speed.py FILE [--edits N]
"""

import argparse
import gc
import random
import re
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from energy_ls.core.limits import run_deep
from energy_ls.java.syntax import parse
from energy_ls.report.hover import hover_at
from energy_ls.workspace.disk import absolute
from energy_ls.workspace.selection import select


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="a Java file; the project around it is read")
    parser.add_argument("--edits", type=int, default=100)
    arguments = parser.parse_args()
    gc.set_threshold(200_000, 20, 50)
    path, chance = absolute(arguments.file), random.Random(1)
    snapshot = select([path])[0].snapshot
    source = Path(path).read_bytes()
    snapshot.set_buffer(path, source)
    one_parse = min(_timed(parse, source) for _ in range(10))
    places = [each.end() for each in re.finditer(rb"\n\t\t+(?=if ?\(|return |[a-z]\w*[.(]| *for ?\()", source)]
    chosen = [chance.choice(places) for _ in range(arguments.edits)]
    first = [_timed(hover_at, snapshot.program, path, at) for at in chosen]
    again = [_timed(hover_at, snapshot.program, path, at + 3) for at in chosen]
    edited = []
    for count in range(len(chosen)):
        at, added = chosen[count], b"int added%d = %d * hashCode(); " % (count, count)
        source, chosen = source[:at] + added + source[at:], [each + len(added) * (each >= at) for each in chosen]
        snapshot.set_buffer(path, source)
        edited.append(_timed(hover_at, snapshot.program, path, at + len(added)))
    print(f"one parse: {one_parse * 1000:.1f} ms; the very first hover: {first[0] / one_parse:.0f} parses")
    print("| Hover | Median | p95 | Most |\n|---|---|---|---|")
    for name, times in (("first in a method", first), ("no edit since", again), ("straight after an edit", edited)):
        figures = (statistics.median(times), statistics.quantiles(times, n=20)[-1], max(times))
        print(f"| {name} | {' | '.join(f'{each / one_parse:.2f}' for each in figures)} |")


def _timed(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


if __name__ == "__main__":
    run_deep(main)
