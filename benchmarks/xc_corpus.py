"""How many .xc files parse with no error, and whether `cost` gets through all of their projects.

python -m benchmarks.xc_corpus PROJECT...
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from energy_ls.core.limits import run_deep
from energy_ls.core.settings import Settings
from energy_ls.report.cost_json import function_json
from energy_ls.report.cost_report import function_reports
from energy_ls.report.cost_text import function_text
from energy_ls.workspace.project import Project
from energy_ls.workspace.snapshot import Snapshot


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("projects", type=Path, nargs="+")
    totals = Counter[str]()
    for root in parser.parse_args().projects:
        counts = measure(root.resolve())
        totals.update(counts)
        print(f"{root.name}: {summary(counts)}", flush=True)
    print(f"all: {summary(totals)}")


def measure(root: Path) -> Counter[str]:
    started = time.process_time()
    snapshot = Snapshot(Project(root.as_posix()), Settings())
    firmware = sorted(each.as_posix() for each in root.rglob("*.xc"))
    snapshot.load(sorted({*snapshot.discover(), *firmware}))
    counts = Counter(files=len(firmware))
    for path in firmware:
        outline = snapshot.program.outline(path)
        if outline is None or outline.syntax_errors:
            print(f"  does not parse: {path}")
        else:
            counts["parsed"] += 1
    for report in function_reports(snapshot.program, firmware):
        function_json(report)
        function_text(report, in_detail=True)
        counts[report.estimate.status] += 1
    for problem in snapshot.problems():
        print(f"  {problem.path}: {problem.message}")
    counts["milliseconds"] = round(1000 * (time.process_time() - started))
    return counts


def summary(counts: Counter[str]) -> str:
    functions = ", ".join(f"{counts[status]} {status}" for status in ("bounded", "endless", "unknown"))
    return f"{counts['parsed']} of {counts['files']} parse; functions: {functions}; {counts['milliseconds']} ms of CPU"


if __name__ == "__main__":
    run_deep(main)
