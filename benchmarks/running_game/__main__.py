"""CPU time of examples/gems before and after each fix: python -m benchmarks.running_game

This is the time of the whole process, Mesa's software rasteriser included. It is not energy.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import mean, median

from benchmarks.running_game import variants
from benchmarks.running_game.harness import build, play

WARM_UP_TICKS = 180
CASES = (
    ("board", variants.original),
    ("board", variants.hoisted),
    ("board", variants.hoisted_and_packed),
    ("idle title", variants.original),
    ("idle title", variants.on_demand),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ticks", type=int, default=300, help="how many turns of the loop to time, at 60 a second")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    first, end = WARM_UP_TICKS, WARM_UP_TICKS + arguments.ticks
    with tempfile.TemporaryDirectory() as scratch:
        games = {make: make(Path(scratch, make.__name__)) for make in dict.fromkeys(make for _, make in CASES)}
        for game in games.values():
            build(game, game / "classes")
        opening = {"board": [f"2:{variants.PLAY_BUTTON}"], "idle title": []}
        times: dict[object, list[float]] = {case: [] for case in CASES}
        # The cases take turns, so that a busy spell on the machine does not fall on one of them alone.
        for screen, make in CASES * arguments.runs:
            script = [*opening[screen], f"{first}:cpu", f"{end}:cpu", f"{end}:exit"]
            used = play(games[make], games[make] / "classes", script, inspect=False, paced=True).cpu_seconds
            times[screen, make].append((used[end] - used[first]) * 1000 / arguments.ticks)
        print("| Screen | Variant | Frames in 60 ticks | Uploads a frame | Binds a frame | CPU ms a tick | Ratio |")
        print("|---|---|---|---|---|---|---|")
        for screen, make in CASES:
            frames = play(games[make], games[make] / "classes", [*opening[screen], "120:exit"]).between(60, 120)
            counts = [f"{mean(each[at] for each in frames):g}" if frames else "–" for at in (1, 2)]
            own = times[screen, make]
            spread = f"{median(own):.2f} ({min(own):.2f}–{max(own):.2f})"
            ratio = f"{median(own) / median(times[screen, variants.original]):.2f}"
            print(
                "|",
                " | ".join((screen, make.__name__.replace("_", " "), str(len(frames)), *counts, spread, ratio)),
                "|",
            )


main()
