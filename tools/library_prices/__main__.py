"""`python -m tools.library_prices`: measures the libraries again. `make models` then turns that into prices."""

import argparse
import subprocess
import sys
from pathlib import Path

from energy_ls.measure.calibration.jvm import METERED_COMPILER
from energy_ls.measure.calibration.library.measurements import CODE_FILE, SCENES_FILE, code_file, read_scenes
from energy_ls.measure.calibration.library.table import case_times, timed_entries
from energy_ls.measure.calibration.measurements import measurements_file, read_measurements
from energy_ls.measure.calibration.pricing import fit_times
from tools.library_prices.bytecode import Classes, disassembled
from tools.library_prices.public_methods import derive_code
from tools.library_prices.timing import time_scenes

_REPOSITORY = Path(__file__).parent.parent.parent
_MEASUREMENTS = _REPOSITORY / "models" / "measurements"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", type=Path, metavar="GAMES", help="time the scenes too, loading these games' files")
    games = parser.parse_args().time
    jars, cases = _fetched_jars(), read_measurements(_MEASUREMENTS / "java.json")
    if games:
        (_MEASUREMENTS / SCENES_FILE).write_text(measurements_file(time_scenes(jars, games, cases)))
    known = case_times(fit_times(cases, METERED_COMPILER))
    entries = known | timed_entries(read_scenes(_MEASUREMENTS), known)
    sys.setrecursionlimit(20_000)
    code = derive_code(
        Classes(disassembled(jars)), {name: sum(each.by_part.values()) for name, each in entries.items()}
    )
    (_MEASUREMENTS / CODE_FILE).write_bytes(code_file(code))
    print(f"derived {len(code.methods):,} operations")


def _fetched_jars() -> list[Path]:
    directory, pom = _REPOSITORY / "build" / "priced-jars", Path(__file__).parent / "pom.xml"
    goal = ["dependency:copy-dependencies", f"-DoutputDirectory={directory}"]
    subprocess.run(["mvn", "--quiet", "--batch-mode", "--file", pom, *goal], check=True)
    return sorted(directory.iterdir())


if __name__ == "__main__":
    main()
