"""How far the deinliner shrinks a list of statement names, and how its time grows with the length of the list.

    python -m benchmarks.traces.deinlining NAMES.tsv.gz

The file has a header, then a function's name and a statement's name on each line. As glparse does, this counts the
statements inside functions, the dispatcher's too, and neither declarations nor signatures.
"""

import argparse
import gzip
import random
import time
from collections import defaultdict

from energy_ls.gl.deinline.functions import Operation, Statement, deinline, expand


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names")
    functions = _read(parser.parse_args().names)
    print(f"{'input':<22}{'before':>10}{'after':>9}{'ratio':>8}{'CPU s':>8}{'µs each':>9}")
    _measure("as it is", functions)
    for times in (1, 2, 4, 8):
        _measure(f"{times} varied cop{'ies' if times > 1 else 'y'}", _varied_copies(functions, times))


def _read(path: str) -> list[list[Statement]]:
    functions = defaultdict(list)
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        next(lines)
        for line in lines:
            function, name = line.rstrip("\n").split("\t")
            functions[function].append(Statement(Operation(name)))
    return list(functions.values())


def _varied_copies(functions: list[list[Statement]], times: int) -> list[list[Statement]]:
    """Exact copies would be too easy, so each loses one statement in a hundred."""
    chance = random.Random(0)
    return [[each for each in body if chance.random() > 0.01] for _ in range(times) for body in functions]


def _measure(label: str, functions: list[list[Statement]]) -> None:
    start = time.process_time()
    program = deinline(functions)
    seconds = time.process_time() - start
    assert [list(expand(body)) for body in program.frames] == functions
    before, after = sum(map(len, functions)), program.statements
    print(f"{label:<22}{before:>10,}{after:>9,}{before / after:>7.1f}×{seconds:>8.2f}{seconds / before * 1e6:>9.1f}")


if __name__ == "__main__":
    main()
