"""Soaks the language server in random work on a copy of a project. Exits with 1 if it finds a fault.

python -m benchmarks.soak PROJECT [--edits N] [--rounds N] [--seed N] [--keep DIRECTORY]
"""

import argparse
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.soak.rounds import soak


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--edits", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=20, help="how often to compare with a fresh start")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="work here, and stop at the first fault")
    arguments = parser.parse_args()
    rounds = []
    with tempfile.TemporaryDirectory() as temporary:
        scratch = arguments.keep or Path(temporary)
        for each in soak(
            arguments.project, scratch, edits=arguments.edits, rounds=arguments.rounds, seed=arguments.seed
        ):
            rounds.append(each)
            summary = f"{each.done['edit']:6,} edits {each.results:5} results compared {each.megabytes:5.0f} MB"
            print(summary, *each.faults, sep="\n", flush=True)
            if each.faults and arguments.keep:
                break
    last, quarter = rounds[-1], max(len(rounds) // 4, 1)
    print(", ".join(f"{times:,} {action}" for action, times in last.done.most_common()), end="; ")
    print(f"{last.cancelled:,} requests were cancelled in time")
    if len(rounds) >= 4:
        early, late = (
            median(each.megabytes for each in part) for part in (rounds[quarter:][:quarter], rounds[-quarter:])
        )
        print(f"memory: {late:.0f} MB in the last quarter, {late / early:.2f} times that of the second")
    faults = sum(len(each.faults) for each in rounds)
    print(f"{faults} faults")
    return int(faults > 0)


raise SystemExit(main())
