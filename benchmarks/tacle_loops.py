"""Loop bounds for TACLeBench's kernels with their pragmas removed, beside the maxima that the pragmas state.

python benchmarks/tacle_loops.py TACLE/bench/kernel [--list]
"""

import argparse
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from energy_ls.core.limits import run_deep
from energy_ls.cost.algebra.notation import Smoother, plain
from energy_ls.cost.estimates import loop_costs
from energy_ls.cost.views import methods_in
from energy_ls.workspace.selection import select

_PRAGMA = re.compile(rb'_Pragma\s*\(\s*"([^"]*)"\s*\)')
_BOUND = re.compile(rb"loopbound\s+min\s+\d+\s+max\s+(\d+)")


class Loop(NamedTuple):
    place: str
    stated: int | None
    number: int | None
    formula: str | None
    reason: str


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", type=Path)
    parser.add_argument("--list", action="store_true", help="print every loop")
    arguments = parser.parse_args()
    found = {each.name: _loops_of(each) for each in sorted(arguments.kernels.iterdir()) if each.is_dir()}
    everything = [loop for loops in found.values() for loop in loops]
    print("| Kernel | Loops | Numeric | Equal to the pragma | Symbolic | No bound | Below the pragma |")
    print("|---|---|---|---|---|---|---|")
    for name, loops in (*found.items(), ("all", everything)):
        numeric = [each for each in loops if each.number is not None]
        unbounded = sum(each.formula is None for each in loops)
        equal = sum(each.number == each.stated for each in numeric)
        row = len(loops), len(numeric), equal, len(loops) - len(numeric) - unbounded, unbounded
        print(f"| {name} | {' | '.join(map(str, row))} | {sum(map(_is_below, loops))} |")
    print(f"\n{sum(each.formula is not None for each in everything) / len(everything):.1%} of the loops have a bound.")
    for loop in everything:
        if arguments.list or _is_below(loop):
            print(f"{loop.place}: pragma {loop.stated}, ours {loop.formula or loop.reason}")


def _is_below(loop: Loop) -> bool:
    return loop.number is not None and loop.stated is not None and loop.number < loop.stated


def _loops_of(kernel: Path) -> list[Loop]:
    loops = []
    with tempfile.TemporaryDirectory() as directory:
        originals = {each.name: each.read_bytes() for each in kernel.iterdir() if each.suffix in (".c", ".h")}
        for name, source in originals.items():
            Path(directory, name).write_bytes(_PRAGMA.sub(lambda found: re.sub(rb"\S", b" ", found[0]), source))
        (selection,) = select([directory])
        program = selection.snapshot.program
        for path in selection.paths:
            for method_id in methods_in(program, path):
                for loop in loop_costs(program, method_id):
                    start, name = program.locate(method_id, loop.node).start, Path(path).name
                    most, place = loop.most, f"{kernel.name}/{name}:{program.lines(path).line_of(start) + 1}"
                    number = int(most.value) if most is not None and most.value is not None else None
                    formula = None if most is None else plain(Smoother().smooth(most, upper=True))
                    loops.append(Loop(place, _stated(originals[name][:start]), number, formula, loop.reason))
    return loops


def _stated(before: bytes) -> int | None:
    """The maximum in the pragma just before a loop."""
    last = list(_PRAGMA.finditer(before))[-1:]
    bound = _BOUND.search(last[0][1]) if last and not re.search(rb"[;{}]", before[last[0].end() :]) else None
    return int(bound[1]) if bound else None


if __name__ == "__main__":
    run_deep(main)
