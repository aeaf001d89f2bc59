"""Scores the resource rules on a table of model-labelled cases from public games.

    python -m benchmarks.gdx_cases CASES.tsv CHECKOUTS

The table has the columns repo, commit, path, line and expected. CHECKOUTS holds each commit, named as corpus.py says.
"""

import argparse
import sys
from functools import cache
from pathlib import Path

from benchmarks.command import json_report
from benchmarks.corpus import checkout, read_table

RULES = ("per-frame-resource", "per-spawn-resource")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("checkouts", type=Path)
    arguments = parser.parse_args()
    rows = read_table(arguments.cases)
    right = 0
    for row in rows:
        game = checkout(arguments.checkouts, row["repo"], row["commit"])
        found = reported(game).get((row["path"], int(row["line"])), "none")
        is_right = found == row["expected"] or (row["expected"] == "either rule" and found in RULES)
        right += is_right
        print(f"{'ok   ' if is_right else 'WRONG'} {row['repo']} {Path(row['path']).name}:{row['line']} {found}")
    print(f"{right} of {len(rows)} as expected")
    return int(right < len(rows))


@cache
def reported(game: Path) -> dict[tuple[str, int], str]:
    report = json_report("check", f"--select={','.join(RULES)}", cwd=game)
    return {(finding["path"], finding["line"]): finding["rule"] for finding in report["findings"]}


if __name__ == "__main__":
    sys.exit(main())
