"""Compares the xCORE models' instruction counts with clang's, on C programs that played no part in the fit.

    python -m benchmarks.xcore_instructions tacle-bench/bench/kernel

Each directory under the path is one program with a `main`. Both counts are for the same run of it.
"""

import argparse
from pathlib import Path
from statistics import mean, median

from energy_ls.core.limits import run_deep
from energy_ls.models.store import load_model
from tools.xcore.counting import LEVELS, measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("programs", type=Path)
    models = {level: load_model(f"xs1-o{level}") for level in LEVELS}
    errors: dict[int, list[float]] = {level: [] for level in LEVELS}
    print(f"{'program':16}", *(f"{f'-O{level} clang':>12} {'model':>12} {'error':>7}" for level in LEVELS))
    for program in sorted(each for each in parser.parse_args().programs.resolve().iterdir() if each.is_dir()):
        try:
            (measured,) = measure(sorted(program.glob("*.c")), [("main",)])
        except (LookupError, ValueError) as failure:
            print(f"{program.name:16} not measured: {failure}")
            continue
        cells = []
        for level, model in models.items():
            counts = measured.operations.items()
            predicted = sum(model.parameters.get(f"instructions.{name}", 0) * times for name, times in counts)
            executed = measured.runs[level].instructions
            errors[level].append(abs(predicted / executed - 1))
            cells.append(f"{executed:12,} {predicted:12,.0f} {predicted / executed - 1:+7.1%}")
        print(f"{program.name:16}", *cells, flush=True)
    for level, found in errors.items():
        print(f"-O{level}: mean error {mean(found):.1%}, median {median(found):.1%}, on {len(found)} programs")


if __name__ == "__main__":
    run_deep(main)
